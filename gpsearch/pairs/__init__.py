"""Files to text/hypothesis pairs."""

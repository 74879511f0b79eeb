"""Feature tables, in memory and as CSV."""

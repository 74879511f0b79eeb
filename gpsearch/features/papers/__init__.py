"""The measures of the two papers."""

"""A rule and a table to metrics and significance."""

"""A run to one HTML page that opens offline."""

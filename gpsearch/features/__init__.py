"""Pairs to a table of numbers."""

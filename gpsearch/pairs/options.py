"""The options of the readers. They are defined one layer down, because tables take them too."""

from gpsearch.reading.options import DEFAULT_OPTIONS, ReadOptions, parse_labels

__all__ = ["DEFAULT_OPTIONS", "ReadOptions", "parse_labels"]

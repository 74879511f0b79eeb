"""The command line: thin commands over the public Python API."""

from gpsearch.cli.app import main

__all__ = ["main"]

"""Every published accuracy figure: `python -m benchmarks.accuracy --help`."""

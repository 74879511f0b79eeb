"""A rule in other languages: one module for each target, listed in `targets`."""

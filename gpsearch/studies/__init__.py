"""A study: a grid of searches over data sets, options and seeds, with tables of their results."""

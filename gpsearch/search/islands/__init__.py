"""Populations that evolve apart, in rounds, and the best formulas that each has found."""

"""Columns from a neural entailment (NLI) model. Only `classifier` and `deberta` import PyTorch."""

"""A table to rules, by gene expression programming."""

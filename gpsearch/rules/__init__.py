"""The formula language: parse, evaluate, simplify, print and export."""

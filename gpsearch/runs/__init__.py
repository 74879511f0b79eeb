"""A run over time: its clock, its stops, and the folder that it is saved in."""

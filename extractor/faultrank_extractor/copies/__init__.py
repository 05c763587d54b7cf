"""Functions that are copies of each other, whatever their names and literals."""

"""Rank the classes most likely to need a bug fix."""

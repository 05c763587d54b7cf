"""Numeric tables in, scores out."""

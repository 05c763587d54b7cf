"""Comparing methods on labelled tables: measures, significance tests and plots."""

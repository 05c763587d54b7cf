"""Comparing methods on labelled tables."""

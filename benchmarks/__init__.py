"""Measurements of speed and quality. Each takes checkouts as arguments."""

"""Findings about places in the source, and the formats in which CI services take them."""

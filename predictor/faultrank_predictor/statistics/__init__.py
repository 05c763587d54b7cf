"""Tests of whether methods differ. Scores are datasets by methods, and higher is better."""

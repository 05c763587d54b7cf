"""Ranking past releases, and holding each ranking against the bug fixes that followed."""

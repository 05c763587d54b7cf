"""A project over time: every release's metrics, trends, and what changed between two revisions."""

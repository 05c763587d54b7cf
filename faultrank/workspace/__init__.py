"""An open project: its settings, its revisions, and notices on how they were read."""

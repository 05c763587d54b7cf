"""Where a project is, which files it has, and which of them are read."""

"""Where source comes from, and which of it is read."""

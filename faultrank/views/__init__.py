"""Each command's result as lines for a terminal."""

"""Each metric, computed once for every language from linked facts."""

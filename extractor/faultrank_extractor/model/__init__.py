"""Plain data that every other part uses: facts, units, hashed words and limits."""

"""How often `faultrank check` blocks real commits, and how long it takes."""

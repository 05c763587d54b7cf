"""How far the default engine agrees with independent oracles, on any checkout."""

"""Exact mode: running libclang over a compilation database, and the project that results."""

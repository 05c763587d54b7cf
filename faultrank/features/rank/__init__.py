"""Putting a project's rows in order of risk, and saying why."""

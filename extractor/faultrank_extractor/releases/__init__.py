"""Measuring many releases of one project."""

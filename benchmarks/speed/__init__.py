"""Whole-process time and memory: beside the peers, of every command, and at ten times the size."""

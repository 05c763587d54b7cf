"""The metric definitions, computed from CPython's syntax tree without the engine's code."""

"""The metric definitions, computed from CPython's own syntax tree with none of the engine's code."""

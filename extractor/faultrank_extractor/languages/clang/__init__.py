"""Exact mode: libclang says what the names in C++ mean, and the token engine does the counting."""

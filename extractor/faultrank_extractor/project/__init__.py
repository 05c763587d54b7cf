"""One revision's files, linked into rows of classes, functions and files."""

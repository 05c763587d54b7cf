"""Following classes, functions and files from one revision to another."""

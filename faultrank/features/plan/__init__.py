"""`plan`: the few actions that buy most for the least work, and what became of earlier ones."""

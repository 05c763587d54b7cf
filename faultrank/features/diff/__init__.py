"""`diff`: what got worse or better between two revisions."""

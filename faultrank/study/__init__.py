"""For researchers: their own tables, evaluation and plots."""

"""Source code in, metric tables out."""

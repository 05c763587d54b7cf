"""What git's history says about where the work is."""

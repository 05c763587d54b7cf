"""Plots of predictors and their comparison. All but `formats` need the `papers` extra."""

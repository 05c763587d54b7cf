"""Reruns of the studies that the predictors come from."""

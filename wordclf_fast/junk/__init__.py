"""Fitting the junk score to examples."""

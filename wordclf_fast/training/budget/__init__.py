"""Fit the most accurate model that a file size allows."""

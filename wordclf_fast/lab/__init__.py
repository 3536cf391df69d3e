"""Evaluation, tuning and plots."""

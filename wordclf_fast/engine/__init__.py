"""Inputs of every kind, and the kernel's jobs run over them in batches."""

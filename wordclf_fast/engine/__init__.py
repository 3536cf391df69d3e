"""Inputs of every type, and the kernel's jobs run over them in batches."""

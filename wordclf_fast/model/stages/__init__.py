"""The stages that a model is made of.

A stage holds its stored fields, checks them, and derives from them the tables that the kernel
reads. The kernel trusts those tables, so whatever a file can get wrong is caught here.
"""

"""Batches of records: files, pages and lines of text, and the rows of JSON, Parquet and tables."""

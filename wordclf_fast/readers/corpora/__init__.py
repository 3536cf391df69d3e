"""Corpora as batches of documents: running text, JSON Lines, Parquet, ALTO and hOCR."""

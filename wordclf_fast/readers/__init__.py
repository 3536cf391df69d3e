"""Files as people save them: word lists, tables and corpora."""

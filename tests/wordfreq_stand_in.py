"""Small lists in the format of wordfreq's."""

import gzip

import pytest


def write_list(folder, code, words_by_zipf):
    msgpack = pytest.importorskip("msgpack")
    bands = {round(100 * (9 - zipf)): words for zipf, words in words_by_zipf.items()}
    listed = [{"format": "cB", "version": 1}, *(bands.get(n, []) for n in range(max(bands) + 1))]
    (folder / f"small_{code}.msgpack.gz").write_bytes(gzip.compress(msgpack.packb(listed), 1))

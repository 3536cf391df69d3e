"""Compression, formats that are not text, folders, and independence from where reads fall."""

import io
import os
import random
import tarfile
import zipfile
import zlib

import numpy as np
import pytest
from processes import posix_only

from wordclf_fast._native import text_lines
from wordclf_fast.readers import streams
from wordclf_fast.readers.batches import text
from wordclf_fast.readers.compression import compression_for
from wordclf_fast.readers.files import Input, count_lines, line_bounds
from wordclf_fast.readers.folders import files_in

SUFFIXES = [".gz", ".bz2", ".xz", ".zst"]
LINES = b"".join(b"%d\n" % random.Random(row).getrandbits(40) for row in range(90_000))


@pytest.fixture
def opened(tmp_path):
    def open_bytes(data, encoding="utf-8"):
        (tmp_path / "file").write_bytes(data)
        return Input(tmp_path / "file", encoding)

    return open_bytes


def compressed(suffix, data):
    try:
        return compression_for(suffix).compress(data)
    except ImportError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("block", [1, 7, streams.BLOCK])
def test_joined_archives_are_read_by_their_content(opened, monkeypatch, suffix, block):
    monkeypatch.setattr(streams, "BLOCK", block)
    data = compressed(suffix, b"cat\nd") + compressed(suffix, b"") + compressed(suffix, b"og\n")
    assert b"".join(opened(data).pieces()) == b"cat\ndog\n"
    with pytest.raises(ValueError, match="cut short or damaged"):
        list(opened(data + b"more" * 9).pieces())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_archive_gives_its_whole_lines_first(opened, suffix):
    data, pieces = compressed(suffix, LINES)[:-2000], []
    with pytest.raises(ValueError, match="cut short"):
        pieces += opened(data).pieces()
    found = b"".join(pieces)
    assert LINES.startswith(found)
    assert found.endswith(b"\n")
    if suffix == ".gz":
        assert found.count(b"\n") == zlib.decompressobj(31).decompress(data).count(b"\n")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_padding_between_streams_is_passed_over(opened, suffix):
    data = compressed(suffix, LINES) + bytes(200_000) + compressed(suffix, b"dog\n") + bytes(8)
    assert b"".join(opened(data).pieces()) == LINES + b"dog\n"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("size", [streams.BLOCK, 3 * streams.BLOCK + 1])
def test_a_small_archive_may_hold_much(opened, suffix, size):
    assert b"".join(opened(compressed(suffix, b"\n" * size) * 2).pieces()) == b"\n" * 2 * size


def test_zstandard_may_have_the_widest_window(opened):
    compressed(".zst", b"")
    zstd = compression_for(".zst")
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = packer.compress(b"cat\n") + packer.flush()
    with pytest.raises(zstd.ZstdError, match="memory"):
        zstd.decompress(data)
    assert b"".join(opened(data).pieces()) == b"cat\n"


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, "cat\n")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"%PDF-1.4\n", "PDF"),
        (zipped("words.txt"), "zip"),
        (zipped("[Content_Types].xml"), "DOCX"),
        (tarfile.TarInfo("words.txt").tobuf(), "tar"),
        (b"\x89PNG\r\n\x1a\n", "image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(opened, data, name):
    for form in data, compressed(".gz", data):
        with pytest.raises(ValueError, match=f"file is an? .*{name}"):
            opened(form).blocks()


@pytest.mark.parametrize("data", [b"PAR1\n", b"BZh9\n", b"PK\n", b"GIF\n", b"%PDF\n", b"a\0\n"])
def test_words_that_look_like_magic_are_text(opened, data):
    assert list(opened(data).pieces()) == [data]


@posix_only
def test_links_are_followed_but_not_in_circles(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    (tmp_path / "b" / "file").touch()
    (tmp_path / "a" / "across").symlink_to(tmp_path / "b")
    (tmp_path / "a" / "up").symlink_to(tmp_path / "a")
    assert files_in([str(tmp_path / "a")]) == [os.fspath(tmp_path / "a/across/file")]


def split(source, unit):
    """Each document's number, problem and pieces."""
    found, pieces = [], []
    for batch in text.text_batches(source, unit, False):
        batch.parse()
        if isinstance(batch, text.Piece):
            pieces.append(batch.text[batch.overlap :])
            if batch.is_last:
                found.append((batch.first, next(iter(batch.reported_problems()), None), pieces))
                pieces = []
            continue
        for row, whole in enumerate(batch.texts):
            whole = whole.encode("utf-8", "surrogateescape")
            found.append((batch.first + row, batch.problems.get(row), [whole]))
    return found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("unit", [None, text.LINES, text.PAGES], ids=["file", "lines", "pages"])
@pytest.mark.parametrize("seed", range(10))
def test_documents_do_not_depend_on_the_reads(opened, monkeypatch, encoding, unit, seed):
    monkeypatch.setattr(text, "PIECE", 64)
    monkeypatch.setattr(text, "_OVERLAP", 8)
    chosen = random.Random(seed).choices(
        ["é", "ab", " ", "\r", "\n", "\r\n", "\f", "\udcff"], [40, 40, seed, 1, 1, 1, 1, 1], k=900
    )
    content = "".join(["start", *chosen, "end"])
    data = content.encode(encoding, "surrogatepass")
    results = []
    for block in 1, 2, 5, 31:
        monkeypatch.setattr(streams, "BLOCK", block)
        results.append(split(opened(data, encoding), unit))
    assert results == results[:1] * 4
    documents = [b"".join(pieces) for _, _, pieces in results[0]]
    if encoding == "utf-8":
        assert b"".join(documents) == data
        assert unit is not text.LINES or documents == data.splitlines(keepends=True)


@pytest.mark.kernel
@pytest.mark.parametrize("size", [0, 1, 64, 65, 200, 40_000])
def test_lines_and_validity_agree_with_python(size):
    rng = random.Random(size)
    for _ in range(20):
        data = bytes(rng.choices(b"ab\r\n", k=size))
        assert np.diff(line_bounds(data)).tolist() == list(map(len, data.splitlines(True)))
        assert count_lines(data) == data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
        data = "".join(rng.choices("aé€😀", [60, 1, 1, 1], k=size)).encode()
        at = rng.randint(0, len(data))
        data = data[:at] + rng.choice([b"", b"\xed\xa0\x80", b"\xc0\x80"]) + data[at + 1 :]
        assert text_lines.is_utf8(data) == (data.decode(errors="ignore").encode() == data)

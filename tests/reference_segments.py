"""A slow, obvious way to cut text without spaces, from the table that docs/file-format.md gives."""

import re
import struct
import unicodedata
from functools import cache

from reference import normalise

from wordclf_fast import Verdict

RUN = b"\x1f"  # stands for each byte of a run, which the other rules see as white space
SILENT = re.compile("[\u0e46\u0ec6\u17d7\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
UNLISTED_COST = 72  # in eighths of a Zipf value, from 9


def commonness(table, word):
    """In eighths of a Zipf value; 0 if the table lacks the word."""
    hashed = 0
    for char in word:
        hashed = (hashed + ord(char)) * 0x9E3779B97F4A7C15 % 2**64
        hashed ^= hashed >> 32
    first = (hashed >> 32) * (len(table) // 4 - 15) >> 32
    for entry in struct.unpack_from("<16I", table, 4 * first):
        if entry >> 11 == hashed % 2**32 >> 11:
            return entry >> 5 & 63
    return 0


def likeliest(points, rate):
    """The listed words and unlisted points of the cheapest cut. A tie goes to the longer word."""

    @cache
    def best(at):
        options = [
            (UNLISTED_COST - rate(word) + best(end)[0], -len(word), (word, *best(end)[1]))
            for end in range(at + 1, min(at + 15, len(points)) + 1)
            if rate(word := points[at:end]) or len(word) == 1
        ]
        return min(options)[::2] if options else (0, ())

    for at in reversed(range(len(points))):  # so that the recursion stays shallow
        best(at)
    return best(0)[1]


def classes(text, scripts):
    """Each character as L or K, which start a cluster; j or m, which may join one; or itself.

    K is kana or Han, j a Hangul vowel or final, and m a mark: M if it is a Japanese one.
    """

    def of(char):
        normal = normalise(char)
        if char in "\r\n":
            return char
        if char.isspace() or normal == "'":
            return " "
        if not (char.isalpha() and unicodedata.category(normal[0]) in ("Lo", "Ll", "Lu")):
            if (
                unicodedata.category(char) in ("Lm", "Lo", "Mn", "Mc", "Me")
                or char in "\u200c\u200d"
            ):
                return "M" if char >= "\u3000" else "m"
            return " " if normal else "m"
        if unicodedata.name(normal[0]).split()[0] not in scripts:
            return " "
        if "\u1160" <= normal <= "\u11ff":
            return "j"
        return "K" if "\u3040" <= normal < "\ua000" else "L"

    return "".join(map(of, text))


def cut_runs(model, text):
    """Each segment's start and end in bytes, and its verdict; and the text without its runs."""
    if not model.segmenter:
        return [], text
    added = {word for stage in (model.listed, model.denied) if stage for word in stage.keys}
    denied = set(model.denied.keys) if model.denied else set()

    def rate(word):
        return 63 if word in added else commonness(model.segmenter.table, word)

    def in_bytes(place):
        return len(text[:place].encode())

    segments, rest = [], bytearray(text.encode())
    outline = classes(text, model.segmenter.scripts.split())
    for run in re.finditer(r"[LKj](?:[LKjmM]|(?<=[KM])\r?\n(?=K))*", outline):
        points, clusters = "", []  # each point's cluster, or None if it is not the first of one
        for found in re.compile("[LKj][jmM]*").finditer(outline, *run.span()):
            given = text[slice(*found.span())]
            normal = SILENT.sub("", normalise(given)) if len(given.encode()) <= 16 else "\ufffd"
            points += normal
            clusters += [found.start(), *[None] * (len(normal) - 1)]
        at, starts, listed = 0, [], []
        for word in likeliest(points, rate):
            more_unlisted = listed[-1:] == [False] and not rate(word) and word < "\u3000"
            if clusters[at] is None or more_unlisted:
                listed[-1] = False
            else:
                starts.append(clusters[at])
                listed.append(bool(rate(word)))
            at += len(word)
        for start, end, known in zip(starts, [*starts[1:], run.end()], listed, strict=True):
            given = text[start:end].rstrip("\r\n")
            verdict = Verdict.WORD if known else Verdict.PLAUSIBLE
            verdict = Verdict.JUNK if normalise(given) in denied else verdict
            first, last = in_bytes(start), in_bytes(start + len(given))
            segments.append([first, last, verdict])
            rest[first:last] = RUN * (last - first)
    return segments, rest.decode()

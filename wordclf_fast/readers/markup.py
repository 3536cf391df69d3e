"""The text of ALTO and hOCR files, laid out as pdftotext does: with line ends and form feeds.

Neither parser expands an entity that the file declares, or opens anything that it refers to.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html.parser import HTMLParser
from itertools import chain
from typing import TypeAlias
from xml.parsers import expat

from wordclf_fast.readers.files import Input, encoding_error

_MARKUP = re.compile(r"\ufeff?\s*<(?:\?xml|!doctype|!--|html|div|(?:\w+:)?alto)", re.IGNORECASE)
_MARKUP_START = 1 << 16
_ALTO = re.compile(rb"<(?:\w+:)?alto[\s>]", re.IGNORECASE)
_HOCR = re.compile(rb"""class=["']?ocr_page""")
_HOCR_LINES = {
    f"ocr_{kind}"
    for kind in ("line", "par", "carea", "header", "footer", "caption", "textfloat", "title")
} | {"ocrx_line", "ocrx_block"}
_HTML_LINES = {"p", "br", "div"}
_NOT_READ = {"title", "script", "style", "del"}  # del holds a reading that the engine turned down
_BAD_BYTE = re.compile("[\udc80-\udcff]")

TextOf: TypeAlias = Callable[[Iterable[bytes]], Iterator[bytes]]
"""Turns the blocks of a file of markup into its text, in UTF-8."""


def recognise(source: Input) -> tuple[TextOf | None, Iterator[bytes]]:
    """How to get the file's text, or None if it is no markup; and all the file's blocks."""
    blocks, start = source.blocks(), b""
    if _MARKUP.match(source.head.decode(source.encoding, "ignore")):
        while len(start) < _MARKUP_START and (block := next(blocks, None)) is not None:
            start += block
    blocks = chain([start], blocks)
    for sign, text_of in (_ALTO, alto_text), (_HOCR, hocr_text):
        if sign.search(start, 0, _MARKUP_START):
            return partial(text_of, source), blocks
    return None, blocks


class _Layout:
    """Words, gathered into lines and pages."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._done: list[str] = []
        self._in_page = False

    def end_line(self, is_hyphenated: bool = False) -> None:
        if line := " ".join("".join(self.words).split()):
            self._done.append(line + "-" * (is_hyphenated and line[-1].isalnum()) + "\n")
        self.words.clear()

    def end_page(self, another: bool) -> None:
        self.end_line()
        self._done.append("\f" * self._in_page)
        self._in_page = another

    def take(self) -> bytes:
        done, self._done = self._done, []
        return "".join(done).encode("utf-8", "replace")


def alto_text(source: Input, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The words as they were read, with a hyphen wherever a line ends within one."""
    layout, is_hyphenated = _Layout(), False

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal is_hyphenated
        kind = name.rpartition(":")[2]
        if kind == "String":
            layout.words += " ", attributes.get("CONTENT", "")
            is_hyphenated = attributes.get("SUBS_TYPE") == "HypPart1"
        elif kind == "HYP":
            is_hyphenated = True
        elif kind in ("TextLine", "Page"):
            layout.end_line(is_hyphenated)
            if kind == "Page":
                layout.end_page(True)

    def refuse_entity(name: str, *_: object) -> None:
        raise expat.ExpatError(f"it declares an entity, {name}, and those are not expanded")

    # Unless the user has named an encoding, the file's own declaration holds.
    parser = expat.ParserCreate(None if source.encoding == "utf-8" else "utf-8")
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    try:
        for block in blocks:
            parser.Parse(block)
            yield layout.take()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        layout.end_line()
        yield layout.take()
        raise ValueError(f"{source.name} cannot be read as ALTO: {error}") from None
    layout.end_page(False)
    yield layout.take()


class _Hocr(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.layout = _Layout()
        self.bad_line = 0
        self._in_word = False
        self._skipped: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        kinds = set((attributes.get("class") or "").split())
        is_choice = (attributes.get("id") or "").startswith(("lstm_choices", "timestep"))
        if tag in (self._skipped[:1] or _NOT_READ) or (is_choice and not self._skipped):
            self._skipped.append(tag)
        elif "ocr_page" in kinds:
            self.layout.end_page(True)
        elif kinds & _HOCR_LINES or tag in _HTML_LINES:
            self.layout.end_line()
            self._in_word = False
        elif kinds & {"ocrx_word", "ocr_word"}:
            self.layout.words.append(" ")
            self._in_word = True

    def handle_endtag(self, tag: str) -> None:
        if tag in self._skipped:
            self._skipped.pop()

    def handle_data(self, data: str) -> None:
        if not self.bad_line and _BAD_BYTE.search(data):
            self.bad_line = self.getpos()[0]
        # Each letter of a word may have an element, on an indented line of its own.
        if not (self._skipped or (self._in_word and data.isspace())):
            self.layout.words.append(data)


def hocr_text(source: Input, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The words of the page. It is read as HTML, which XHTML also is."""
    parser, decoder = _Hocr(), codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    for block in blocks:
        parser.feed(decoder.decode(block))
        yield parser.layout.take()
    parser.close()
    parser.layout.end_page(False)
    yield parser.layout.take()
    if parser.bad_line:
        raise encoding_error(source.path, parser.bad_line, source.encoding)

"""The text of OCR files, TEI, HTML and other XML, with line ends and form feeds as in pdftotext."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

from wordclf_fast.readers.files import Input, encoding_error
from wordclf_fast.readers.streams import suffix_of

TextOf: TypeAlias = Callable[[Iterable[bytes]], Iterator[bytes]]  # from markup to text, in UTF-8
PIECE = 1 << 16  # bytes that tell a file's format, and that are parsed at a time
LONGEST_GAP = 16 << 20  # bytes from one tag of HTML to the next
_REOPENED = 64  # elements; any further out are forgotten
_PROLOG = r"\ufeff?(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->)*"
_XML = r"<\?xml|<!doctype|<(?:\w+:)?(?:alto|PcGts|TEI|teiCorpus)\b|<document\s[^<>]*abbyy"
_HTML = r"<(?:!doctype\s+html|html|head|body)[\s>]|(?:<div[^<>]*>\s*)*<div[^<>]*\bocr_page"
_MAY_BE_MARKUP = rf"(?i)<?\Z|<[?!]|<div|<doc|{_XML}|{_HTML}"
_SUFFIXES = {".xml": "XML", ".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".hocr": "HTML"}
_SIGNS = {"ALTO": "alto", "PAGE": "PcGts", "TEI": "TEI|teiCorpus", "ABBYY": "charParams|formatting"}
_BEFORE_LABEL = r"""\s[^<>]*?(?:encoding|charset)\s*=\s*["']?"""
_CHARSET = rf"(?i)<(?:\?xml|meta){_BEFORE_LABEL}([\w-]+)"
# Files that name one of these encodings often use the wider one, and browsers read them so.
_WIDER = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
_BAD_BYTE = re.compile("[\udc80-\udcff]")
# Elements by role, as NAME, PARENT/NAME or .CLASS. Of several readings, the printed one is kept.
_ROLES = {
    "XML": {"word": "*"},
    "ABBYY": {"page": "page", "ocr line": "line", "skip": "wordRecVariants charRecVariants"},
    "TEI": {
        "page": "pb sourceDoc/surface",
        "line": "ab cb cell closer div entry fw head item l lb line note opener p speaker stage u",
        "word": "gap s space w",
        "skip": "teiHeader facsimile standOff del desc rdg choice/corr choice/expan choice/reg",
    },
    "HTML": {
        "page": ".ocr_page",
        "line": "address article aside blockquote br caption dd div dt figcaption footer h1 h2 h3 "
        "h4 h5 h6 header hr legend li main nav ol option p section summary table tr ul .ocr_line "
        ".ocrx_line .ocr_par .ocr_header .ocr_footer .ocr_caption .ocr_textfloat .ocr_title",
        "verbatim": "pre textarea",
        "word": "button td th",
        "ocr word": ".ocrx_word .ocr_word",
        "skip": "del iframe noscript rp rt script style svg template title",
    },
}
_OUTERMOST = {"XML": "verbatim", "ABBYY": "no text"}  # the role of text that is in no other


def recognise(source: Input) -> tuple[TextOf | None, Iterator[bytes]]:
    """How to get the file's text, or None if it is no markup; and all the file's blocks."""
    blocks, start, suffix = source.blocks(), b"", suffix_of(source.path)
    first_line = source.head.decode(source.encoding, "ignore").lstrip("\ufeff").lstrip()
    # Plain text from a pipe must not be kept waiting for more.
    may_be_markup = first_line[:1] in "<" and re.match(_MAY_BE_MARKUP, first_line)
    if not (may_be_markup or suffix in _SUFFIXES):
        return None, blocks
    while len(start) < PIECE and (block := next(blocks, None)) is not None:
        start += block
    blocks = chain([start], blocks)
    head = start[:PIECE].decode("utf-8", "surrogateescape")
    # A whole page on the first line, with more below, is a corpus of one page a line.
    is_corpus = re.match(r"(?i).*</html>[ \t\r]*\n\s*(?!<!--)\S", head)
    if _SUFFIXES.get(suffix) == "HTML" or re.match(f"(?is){_PROLOG}(?:{_HTML})", head):
        return None if is_corpus else partial(_text, source, "HTML", head), blocks
    if re.match(f"(?is){_PROLOG}(?:{'<' if suffix == '.xml' else _XML})", head):
        found = (
            dialect for dialect in _SIGNS if re.search(rf"<(\w+:)?({_SIGNS[dialect]})[\s.>]", head)
        )
        return partial(_text, source, next(found, "XML"), head), blocks
    return None, blocks


class _Layout:
    """A target for lxml, which then builds no tree. It gathers text into lines and pages."""

    def __init__(self, dialect: str) -> None:
        self.done: list[str] = []
        self.last = self.gap = ""  # the line's last character, and the space that is due after it
        self.in_page = self.has_text = self.is_hyphenated = False

    def doctype(self, *_: object) -> None:
        """While a target has this method, lxml keeps no entity that the file declares."""

    def write(self, text: str) -> None:
        if words := " ".join(text.split()):
            self.done += self.last and (self.gap or " " * text[0].isspace()), words
            self.last, self.gap, self.has_text, self.is_hyphenated = words[-1], "", True, False
        if text[-1:].isspace():
            self.gap = " "

    def write_lines(self, text: str) -> None:
        for row, line in enumerate(text.split("\n")):
            if row:
                self.end_line()
            self.write(line)

    def end_line(self) -> None:
        if self.last:
            self.done.append(
                "-\n" if self.is_hyphenated and self.last not in "-\u2010¬⸗=" else "\n"
            )
        self.last = ""

    def start_page(self) -> None:
        self.end_line()
        self.done.append("\f" * (self.in_page or self.has_text))
        self.in_page = True

    def close(self) -> None:
        """lxml requires this method."""

    def take(self) -> bytes:
        done, self.done = self.done, []
        return "".join(done).encode()


class _Alto(_Layout):
    """ALTO has its words in attributes, so only start tags are heeded."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if name == "String":  # lxml leaves & escaped in attributes, if it expands no entities
            if word := attributes.get("CONTENT", "").replace("&#38;", "&").strip():
                self.done += self.last and " ", word.replace("\n", " ")
                self.last, self.has_text = word[-1], True
            self.is_hyphenated = attributes.get("SUBS_TYPE") == "HypPart1"
        elif name == "HYP":
            self.is_hyphenated = True
        elif name == "TextLine":
            self.end_line()
        elif name == "Page":
            self.start_page()


class _ByRole(_Layout):
    """Formats whose text stands between the tags, once and in order."""

    def __init__(self, dialect: str) -> None:
        super().__init__(dialect)
        self.roles = {
            name: role for role, names in _ROLES[dialect].items() for name in names.split()
        }
        self.open = [("", "", _OUTERMOST.get(dialect, ""))]  # name, role, and the role of its text
        self.other_role, self.starts = self.roles.get("*", ""), 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        (parent, _, within), name, roles = self.open[-1], tag.rpartition("}")[2], self.roles
        role = roles.get(f"{parent}/{name}") or roles.get(name, self.other_role)
        attributes = attributes or {}
        for style in attributes.get("class", "").split():
            role = roles.get(f".{style}", role)
        is_other_reading = attributes.get("id", "").startswith(("lstm_choices", "timestep"))
        if within == "skip" or (is_other_reading and self.in_page):  # as Tesseract marks them
            role = "skip"
        is_inherited = role in ("skip", "verbatim", "ocr line", "ocr word")
        self.open.append((name, role, role if is_inherited else within))
        self.starts += 1
        if role in ("page", "line", "ocr line", "verbatim"):
            self.is_hyphenated = attributes.get("break") == "no"
            self.end_line()
        if role == "page":
            self.start_page()
        elif role in ("word", "ocr word"):
            self.gap = " "

    def end(self, tag: str) -> None:
        if self.open.pop()[1] in ("line", "ocr line", "verbatim"):
            self.end_line()

    def data(self, text: str) -> None:
        if (within := self.open[-1][2]) == "verbatim":
            self.write_lines(text)
        elif within == "ocr line":  # here and in a word, each letter may have an indented element
            self.write(re.sub(r"\n\s*", "", text) if "\n" in text else text)
        elif not within or (within == "ocr word" and not text.isspace()):
            self.write(text)


class _PageXml(_Layout):
    """PAGE XML repeats its text at each level, so a page's text is known only at its end."""

    def __init__(self, dialect: str) -> None:
        super().__init__(dialect)
        self.elements: list[tuple[Mapping[str, str], list[tuple[int, str, str]]]] = [({}, [])]
        self.in_order: dict[str, str] = {}  # the text of each region that the reading order names

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.elements.append((attributes or {}, []))  # with each child's index, name and text

    def data(self, text: str) -> None:
        self.elements[-1][1].append((0, "", text))

    def end(self, tag: str) -> None:
        (attributes, children), name = self.elements.pop(), tag.rpartition("}")[2]
        children.sort(key=lambda child: child[0])
        own = next((text for _, child, text in children if child == "TextEquiv"), "")
        inner = [text for _, child, text in children if child not in ("", "TextEquiv")]
        text = {"Word": "", "TextLine": " "}.get(name, "\n").join(inner)
        # A line's own text has the true spacing, and a region's may lack the line ends.
        text = (own or text) if name in ("Word", "TextLine") else (text or own)
        if name == "Unicode":
            text = "".join(text for _, _, text in children).strip()
        elif "regionRef" in attributes and ("Group" in name or name.startswith("RegionRef")):
            text = f"{attributes['regionRef']} {text}"
        elif name == "ReadingOrder":
            self.in_order = dict.fromkeys(text.split(), "")
        elif name == "Page":
            self.start_page()
            self.write_lines("\n".join([*self.in_order.values(), text]))
        elif text and attributes.get("id") in self.in_order:
            self.in_order[attributes["id"]], text = text, "\n"  # nor may its parent repeat it
        if text and name not in ("ReadingOrder", "Page", "Layers", "Relations"):
            index = attributes.get("index", "")
            self.elements[-1][1].append((int(index) if index.isdecimal() else 0, name, text))


def _text(source: Input, dialect: str, head: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The file's text. After any damage, what came before it and then the error."""
    from lxml import etree

    if dialect != "HTML" and "<!ENTITY" in re.split(r"<[^!?]", head, maxsplit=1)[0]:
        raise ValueError(f"{source.name} declares an entity, and those are not expanded")
    layout: Any = {"ALTO": _Alto, "PAGE": _PageXml}.get(dialect, _ByRole)(dialect)
    settings: Any = {"target": layout, "encoding": "utf-8", "no_network": True}
    xml: Any = partial(etree.XMLParser, resolve_entities=False)
    parser = etree.HTMLParser(huge_tree=True, **settings) if dialect == "HTML" else xml(**settings)
    held = 0
    problem: Exception | None = None
    try:
        for piece in map(partial(_labelled_utf8, dialect), _pieces(source, head, blocks)):
            parser.feed(piece[:-1])
            starts, held = dialect == "HTML" and layout.starts, held + len(piece)
            parser.feed(piece[-1:])  # if this byte completes a start tag, a restart loses nothing
            if dialect == "HTML" and layout.starts > starts and layout.open[-1][2] != "skip":
                _restart(parser, layout)
                held = 0
            elif dialect == "HTML" and held > LONGEST_GAP:
                raise ValueError(f"{source.name}: no tag ends within {LONGEST_GAP >> 20} MiB")
            yield layout.take()
        parser.close()
        if lost := [entry for entry in parser.feed_error_log if "ENTITY" in entry.type_name]:
            raise SyntaxError(f"{lost[0].message} in the file itself, line {lost[0].line}")
        if dialect not in ("HTML", "TEI") and not (layout.has_text or layout.in_page):
            raise SyntaxError("it has no page, and no text between its tags")
    except SyntaxError as error:
        problem = ValueError(f"{source.name} cannot be read as {dialect}: {error.msg}")
    except (OSError, ValueError) as error:
        problem = error
    layout.end_line()
    yield layout.take() + b"\f" * layout.in_page
    if problem:
        raise problem


def _labelled_utf8(dialect: str, piece: bytes) -> bytes:
    """libxml2 2.11, which lxml has on Windows, heeds a file's label over what it was told."""
    tag = "<meta" if dialect == "HTML" else r"\A<\?xml"
    return re.sub(rf"(?i)({tag}{_BEFORE_LABEL})[\w-]+".encode(), rb"\1utf-8", piece)


def _restart(parser: Any, layout: _ByRole) -> None:
    """The HTML parser holds all its input, so close it and reopen the innermost elements."""
    outer = layout.open[1:][-_REOPENED:]
    layout.open = [("", "skip", "skip")] * len(layout.open)
    parser.close()
    parser.feed("".join(f"<{name}>" for name, _, _ in outer).encode())
    layout.open[-len(outer) :] = outer


def _pieces(source: Input, head: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The markup in UTF-8, cut after a start tag if there is one. A bad byte is raised last."""
    encoding, held, line, bad_line, has_begun = "utf-8", "", 1, 0, False
    # The file's own word holds, unless the user has named an encoding or it is plainly UTF-8.
    may_differ = source.may_declare_encoding and (head.isascii() or _BAD_BYTE.search(head[:-3]))
    if may_differ and (declared := re.search(_CHARSET, head)):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1]).name
            encoding = _WIDER.get(name, name) if "<".encode(name) == b"<" else encoding
    for text in codecs.iterdecode(blocks, encoding, "surrogateescape"):
        if bad := _BAD_BYTE.search(text):
            bad_line = bad_line or line + text.count("\n", 0, bad.start())
            text = _BAD_BYTE.sub("\ufffd", text)
        held += text if has_begun else text.lstrip("\ufeff").lstrip()
        line, has_begun = line + text.count("\n"), has_begun or bool(held)
        while (tag := re.match(r"(?s).*<\w[^<>]*>", held[:PIECE])) or len(held) > PIECE:
            piece, held = held[: tag.end() if tag else PIECE], held[tag.end() if tag else PIECE :]
            yield piece.encode()
    yield held.encode()
    if bad_line:
        named = source.encoding if encoding == "utf-8" else encoding
        raise encoding_error(source.path, bad_line, named)

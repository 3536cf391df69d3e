"""Parse a Hunspell .aff file.

It is parsed as bytes, because a flag is by default one byte, even in a file of UTF-8.
"""

from __future__ import annotations

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

Flags = frozenset[bytes]
Condition = tuple[tuple[str, bool], ...]
"""For each letter, some letters, and whether it must be none of them rather than one."""

_ANY = "", True
_FLAG_PATTERNS = {b"": rb".", b"long": rb"..?", b"num": rb"0*(\d+)", b"UTF-8": rb".[\x80-\xbf]*"}
_DEFINES_FLAG = re.compile(
    rb"[PS]FX|\w*COMPOUND\w*|NEEDAFFIX|FORBIDDENWORD|WARN|NOSUGGEST|KEEPCASE"
)
_CODEC_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}


class Rule(NamedTuple):
    """Where the condition holds at one end of a word, replace ``strip`` with ``add``."""

    flag: bytes
    is_suffix: bool
    crosses: bool  # may stand in one word with an affix of the other end
    strip: str
    add: str
    condition: Condition
    continuation: Flags

    def mirror(self) -> Rule:
        """The same rule, for words that are spelled backwards."""
        return self._replace(
            is_suffix=not self.is_suffix,
            strip=self.strip[::-1],
            add=self.add[::-1],
            condition=self.condition[::-1],
        )


class Grammar:
    """An .aff file's rules, its special flags (each a set, perhaps empty), and how it spells."""

    def __init__(self, path: Path) -> None:
        lines, marked_utf8 = read_lines(path)
        self._lines: dict[bytes, list[list[bytes]]] = defaultdict(list)
        for fields in filter(None, map(bytes.split, lines)):
            self._lines[fields[0]].append(fields[1:])
        with blaming(path):
            self.encoding = "utf-8" if marked_utf8 else _codec(self._value(b"SET") or b"ISO8859-1")
            if (kind := self._value(b"FLAG")) not in _FLAG_PATTERNS:
                raise ValueError(f"FLAG must be long, num or UTF-8, not {kind.decode('latin-1')}")
            self._ignored = dict.fromkeys(map(ord, self._value(b"IGNORE").decode(self.encoding)))
            self.shortest_part = int(self._value(b"COMPOUNDMIN") or 3)
        self._split_flags = re.compile(_FLAG_PATTERNS[kind]).findall
        self._aliases = [b"".join(fields[:1]) for fields in self._lines[b"AF"][1:]]
        self._flag_sets: dict[bytes, Flags] = {b"": frozenset()}

        self.declares_encoding = marked_utf8 or bool(self._value(b"SET"))
        self.language = self._value(b"LANG").decode("latin-1")
        self.needs_affix = self._special(b"NEEDAFFIX", b"PSEUDOROOT")
        self.circumfix = self._special(b"CIRCUMFIX")
        self.forbidding = self._special(b"FORBIDDENWORD")
        if self._lines[b"FORBIDWARN"]:
            self.forbidding |= self._special(b"WARN")
        self.bound = self._special(b"ONLYINCOMPOUND")
        self.first_members = self._special(b"COMPOUNDFLAG", b"COMPOUNDBEGIN")
        self.middle_members = self._special(b"COMPOUNDFLAG", b"COMPOUNDMIDDLE")
        self.last_members = self._special(b"COMPOUNDFLAG", b"COMPOUNDEND", b"COMPOUNDLAST")
        self.permits = self._special(b"COMPOUNDPERMITFLAG")
        self.stops_compound = self._special(b"COMPOUNDFORBIDFLAG")
        self.defines_flags = any(
            rows and _DEFINES_FLAG.fullmatch(keyword) for keyword, rows in self._lines.items()
        )
        self.full_strip = bool(self._lines[b"FULLSTRIP"])
        # Two prefixes and one suffix are two suffixes and one prefix of the word spelled backwards.
        self.mirrored = bool(self._lines[b"COMPLEXPREFIXES"])
        rules = _without_recasing(list(self._rules(path, lines)))
        self.rules = [rule.mirror() for rule in rules] if self.mirrored else rules

    def text(self, field: bytes, encoding: str) -> str:
        """A stem or an affix, without the characters that the dictionary ignores."""
        text = field.decode(encoding)
        return text.translate(self._ignored) if self._ignored else text

    def flags(self, field: bytes) -> Flags:
        """The flags after a slash, which are an alias's number if the file has aliases."""
        if field not in self._flag_sets:
            spelled = field
            if self._aliases:
                if not field.isdigit() or not 0 < int(field) <= len(self._aliases):
                    raise ValueError(f"no AF alias has the number {field.decode('latin-1')!r}")
                spelled = self._aliases[int(field) - 1]
            self._flag_sets[field] = frozenset(self._split_flags(spelled))
        return self._flag_sets[field]

    def _value(self, name: bytes) -> bytes:
        return next((fields[0] for fields in self._lines[name] if fields), b"")

    def _special(self, *names: bytes) -> Flags:
        return frozenset(f for name in names for f in self._split_flags(self._value(name))[:1])

    def _rules(self, path: Path, lines: list[bytes]) -> Iterator[Rule]:
        """A table of rules opens as in "SFX A Y 12", with whether it crosses and its size."""
        crosses: dict[tuple[bytes, bytes], bool] = {}
        awaited: Counter[tuple[bytes, bytes]] = Counter()
        condition = cache(_condition)
        for number, fields in enumerate(map(bytes.split, lines), 1):
            if not fields or fields[0] not in (b"PFX", b"SFX"):
                continue
            with blaming(path, number):
                if len(fields) < 4 or not (flags := self._split_flags(fields[1])):
                    raise ValueError("an affix needs a flag and at least two more fields")
                table = fields[0], flags[0]
                if awaited[table] <= 0 and fields[2] in (b"Y", b"N") and fields[3].isdigit():
                    crosses[table], awaited[table] = fields[2] == b"Y", int(fields[3])
                    continue
                if table not in crosses:
                    raise ValueError("an affix comes before the line that opens its table")
                awaited[table] -= 1
                add, _, continuation = fields[3].partition(b"/")
                yield Rule(
                    flags[0],
                    fields[0] == b"SFX",
                    crosses[table],
                    "" if fields[2] == b"0" else fields[2].decode(self.encoding),
                    "" if add == b"0" else self.text(add, self.encoding),
                    condition(b"".join(fields[4:5]).decode(self.encoding)),
                    self.flags(continuation),
                )


def read_lines(path: Path) -> tuple[list[bytes], bool]:
    """A file's lines, and whether it starts with the byte order mark of UTF-8."""
    data = path.read_bytes()
    text = data.removeprefix(codecs.BOM_UTF8)
    if b"\0" in text[:64]:
        raise ValueError(f"{path} is UTF-16 or no text: save it in the encoding that SET declares")
    if text[:512].lstrip().startswith(b"<"):
        raise ValueError(f"{path} is a web page or other markup: download the raw file")
    return text.splitlines(), len(text) < len(data)


@contextmanager
def blaming(path: Path, line: int | None = None) -> Iterator[None]:
    """Give a ValueError its file and line."""
    try:
        yield
    except ValueError as error:
        raise located(error, path, line) from None


def located(error: ValueError, path: Path, line: int | None) -> ValueError:
    reason = str(error)
    if isinstance(error, UnicodeDecodeError):
        reason = "the text is not in the encoding that SET declares in the .aff file"
    return ValueError(f"{path}, line {line}: {reason}" if line else f"{path}: {reason}")


def _without_recasing(rules: list[Rule]) -> list[Rule]:
    """Drop the prefixes that only spell another's forms with capitals, which no model heeds.

    Italian has L'a, l'A and L'A beside l'a, and they would be most of its forms.
    """
    plain = {
        (rule.flag, rule.continuation, rule.add): rule.condition or (_ANY,)
        for rule in rules
        if not rule.is_suffix and not rule.strip and len(rule.condition) <= 1
    }

    def repeats(rule: Rule) -> bool:
        add, strip = rule.add.lower(), rule.strip.lower()
        if rule.is_suffix or add == rule.add or not add.endswith(strip):
            return False
        condition = plain.get((rule.flag, rule.continuation, add.removesuffix(strip)))
        if condition and strip:
            letters, negated = condition[0]
            return (rule.strip[0] in letters) != negated
        return condition == (rule.condition or (_ANY,))

    return [rule for rule in rules if not repeats(rule)]


def _codec(declared: bytes) -> str:
    name = declared.decode("latin-1")
    codec = _CODEC_NAMES.get(name.lower(), name)
    try:
        "".encode(codec)
    except LookupError:
        raise ValueError(f"SET names the encoding {name}, which Python does not have") from None
    return codec


def _condition(pattern: str) -> Condition:
    if pattern == ".":
        return ()
    return tuple(
        _ANY if single == "." else (single or letters, bool(negated))
        for negated, letters, single in re.findall(r"\[(\^?)([^\]]*)\]?|(.)", pattern)
    )

"""A slow, obvious tokeniser, with the verdict that each token gets in running text.

It works on the bytes of UTF-8, as the kernel's limits do. Text must have no chunk so long that the
kernel would have to force a cut.
"""

import re
import unicodedata
from itertools import groupby, pairwise

import numpy as np
from reference import in_bloom, is_letter, is_word, normalise
from reference_junk import token_verdict
from reference_markup import Prose
from reference_segments import RUN, cut_runs

from wordclf_fast import Verdict
from wordclf_fast.engine.keys import hashes
from wordclf_fast.model.stages import text as stages

HYPHENS = "-=\xad¬\u2010\u2011\u2e17\ufe63\uff0d"
INVISIBLE = "\xad\u200b\ufeff"
PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff■□\ufffc]")
UNREADABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffd-\uffff]")
POINTING = re.compile(
    "[\u0591-\u05c7\u064b-\u065f\u06d6-\u06ed\u0300\u0301\u0640\u0670\u200c\u200d]"
)
OLD_FORMS = {
    "æ": "ae",
    "œ": "oe",
    "a\u0364": "ä",
    "o\u0364": "ö",
    "u\u0364": "ü",
    "ꝛ": "r",
}
PLAIN_LETTERS = str.maketrans("ٱѐѝ", "اеи")
GENDER_SIGN = re.compile(rb"(?<=%s)[:*_](?=[Ii]n(?:nen|(?!%s)))" % (2 * (rb"[A-Za-z0-9\x80]",)))

# These match an outline of a chunk, in which \x80 is any other byte of a token.
W = rb"[A-Za-z0-9\x80]"
ANYWHERE = re.compile(rb"\(cid:\d+\)|(?:GLYPH|glyph)(?:<%s|&lt;).*?(?:>|&gt;)" % W)
BETWEEN_WORDS = re.compile(rb"\?{3,8}|/(?:uni|gid|[CGg])(?=[A-Fa-f]*\d)[\dA-Fa-f]{2,5}(?!%s)" % W)
STRETCH = re.compile(rb"(?:%s|[-._+/\\~@:%%=?&#])*" % W)
URL = re.compile(rb"(?<![A-Za-z])(?:[A-Za-z]+:///?|www\.|WWW\.)%s" % W)
DOT = rb"(?<=%s)\.(?=[A-Za-z\x80])" % W
SLASH = rb"[/\\](?=%s)" % W


def is_capital(char):
    return is_letter(char) and char != char.lower()


def starts_token(char):
    return is_letter(char) or char.isdecimal() or bool(UNREADABLE.match(char))


def is_bullet(before, after):
    if before[-1:] == " " and PRIVATE.match(before[-2:-1]):
        return False
    if after[0] == " ":
        return not PRIVATE.match(after[1])
    return (
        is_capital(after[0])
        or after[0].isdecimal()
        or not (starts_token(after[0]) or PRIVATE.match(after[0]))
    )


def code_size(text):
    """Of the hash or base64 that the outline starts with, or 0."""
    body = re.match(rb"[\w+/-]*", text)[0]
    changes = len(re.findall(rb"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])", body))
    digits = re.sub(rb"^0x", b"0", body).replace(b"-", b"")
    if re.fullmatch(rb"[\dA-Fa-f]{16,}", digits) and changes >= 2:
        return len(body)
    padding = len(re.match(rb"={,2}", text[len(body) :])[0])
    if (len(body) + padding) % 4 or re.match(W, text[len(body) + padding :]):
        padding = 0
    mixed = re.search(rb"[a-z]", body) and re.search(rb"[A-Z]", body)
    if len(body) + 3 * padding < 20 or not mixed or not (padding or re.search(rb"[\d+]", body)):
        return 0
    enough = changes and changes + 2 * padding >= min(len(body) // 4, 4 + len(body) // 10)
    return len(body) + padding if enough else 0


def is_address(lead, core):
    host = re.match(rb"[^/:?#]*", core)[0]
    names = re.split(DOT, host)
    slashes = re.findall(SLASH, core)
    name = re.split(DOT, re.split(SLASH, core)[-1])
    return bool(
        (len(names) > 1 and names[-1].decode("latin-1") in stages.DOMAINS.split())
        or re.search(rb"@(?=%s).*%s" % (W, DOT), core)
        or len(lead) > 1
        or (slashes and (lead or re.match(rb"[A-Za-z]:[/\\]", core)))
        or slashes.count(b"\\") > 1
        or (slashes and len(name) > 1 and len(name[-1]) <= 4 and len(b".".join(name[:-1])) > 1)
    )


class Reading:
    """One text, read by one classifier."""

    def __init__(self, clf, text):
        self.clf, self.model = clf, clf.model
        self.rules = self.model.rules or stages.Rules()
        self.listed = set(self.model.listed.keys) if self.model.listed else set()
        self.common = set(self.model.common.keys) if self.model.common else None
        self.punctuation = set(self.model.language.punctuation).union(
            char for word in self.listed for char in word if not char.isalnum()
        )
        self.given = Prose(text.encode()).data
        text = self.given.decode()
        self.segments, text = cut_runs(self.model, text)
        self.run_ends = {end for _, end, _ in self.segments}
        self.data = bytearray(text.encode())
        self.inside = [False] * (len(self.data) + 1)  # whether each byte is in a token
        self.splits, self.shapes = set(), {}
        self.mark_characters(text)
        self.rejoin_lines(text)
        for chunk in re.finditer(r"\S+", text := self.data.decode()):
            start, end = (len(text[:at].encode()) for at in chunk.span())
            if not (self.keep_whole(start, end) or self.find_placeholders(start, end)):
                self.find_addresses(start, end)
                for sign in GENDER_SIGN.finditer(self.outline(start, end)):
                    if self.rules.gender_signs and start + sign.start() not in self.splits:
                        self.claim(start + sign.start(), start + sign.end())

    def knows(self, text):
        """Whether the dictionary holds a string, without the language's rules."""
        return is_word(self.model, text)

    def claim(self, start, end, verdict=None):
        self.inside[start:end] = [True] * (end - start)
        if verdict is not None:
            self.splits |= {start, end}
            self.shapes[start] = max(verdict, self.shapes.get(start, verdict))

    def text(self, start, end=None):
        return self.data[start:end].decode(errors="ignore")

    def outline(self, start, end):
        return bytes(
            0x80 if inside and not chr(byte).encode().isalnum() else min(byte, 0x7F)
            for byte, inside in zip(self.data[start:end], self.inside[start:], strict=False)
        )

    def mark_characters(self, text):
        at = run = 0
        for i, char in enumerate(text):
            end, after, joined = (
                at + len(char.encode()),
                text[i + 1 : i + 3] + "  ",
                self.inside[at - 1],
            )
            damaged = UNREADABLE.match(char) or (
                PRIVATE.match(char)
                and (joined or at in self.run_ends or not is_bullet(text[max(i - 2, 0) : i], after))
            )
            if damaged:
                self.shapes[at] = Verdict.JUNK
                self.splits |= {at} if run and run % 8 == 0 else set()
            run = run + 1 if damaged else 0
            attaches = unicodedata.category(char) in ("Mn", "Mc", "Me", "Lm", "Lo")
            attaches |= char in INVISIBLE + "\u200c\u200d"
            if normalise(char) == "'":
                attaches = starts_token(after[0]) or bool(char == "'" and self.opens(text, i + 1))
            if damaged or starts_token(char) or (joined and attaches):
                self.claim(at, end)
            at = end

    @staticmethod
    def opens(text, i):
        """Whether a private character that follows an ASCII apostrophe is in a token."""
        return PRIVATE.match(text[i : i + 1]) and not is_bullet("'", text[i + 1 : i + 3] + "  ")

    def run_end(self, at, step):
        while at >= 0 and self.inside[at]:
            at += step
        return at

    def rejoin_lines(self, text):
        for found in re.finditer(f"(?<![0-9])[{HYPHENS}]([ \t\r\n\f]+)(?![0-9])", text):
            hyphen, rest = (len(text[:at].encode()) for at in found.span())
            breaks = len(re.findall("\r\n|[\r\n\f]", found[1]))
            if not (
                breaks and rest - hyphen <= 64 and self.inside[hyphen - 1] and self.inside[rest]
            ):
                continue
            left = self.text(self.run_end(hyphen - 1, -1) + 1, hyphen)
            right = self.text(rest, self.run_end(rest, 1))
            if breaks > 1 or found[0][0] == "=":
                joins = self.knows(left + right) or not (
                    re.match("[A-Z]", right) or self.knows(right)
                )
                joins &= found[0][0] != "=" or len(left.encode()) <= 24
            else:
                apart = self.knows(left) and self.knows(right) and not self.knows(left + right)
                joins = found[0][0] == "\xad" or not apart
            if joins:
                odd = (rest - hyphen) % 2
                self.data[hyphen:rest] = (
                    "\u200b" * odd + "\xad" * ((rest - hyphen) // 2 - odd)
                ).encode()
                self.claim(hyphen, rest)

    def keep_whole(self, start, end):
        """The longest range of the chunk that the model knows, if it holds all the tokens."""
        chars, at = {}, start
        for char in self.text(start, end):
            chars[at], at = char, at + len(char.encode())
        loose = {at: char for at, char in chars.items() if not self.inside[at]}
        allowed = {at for at, char in loose.items() if normalise(char)[:1] in self.punctuation}
        if end - start > 256 or all(
            loose[at] in ".," and not self.inside[at + 1] for at in allowed
        ):
            return False
        inner = [at for at in range(start, end) if self.inside[at]] or [start, end - 1]
        for first in (at for at in chars if inner[0] - 6 <= at <= inner[0]):
            for last in (at for at in [end, *reversed(chars)] if inner[-1] < at <= inner[-1] + 7):
                between = {at for at in loose if first <= at < last}
                if between and between <= allowed and self.knows(self.text(first, last)):
                    self.claim(first, last)
                    return True
        return False

    def find_placeholders(self, start, end):
        outline, at, last = self.outline(start, end), 0, 0
        while at < len(outline):
            found = ANYWHERE.match(outline, at, at + 96)
            if not re.search(W, outline[last:at]):
                found = found or BETWEEN_WORDS.match(outline, at)
            if found:
                self.claim(start + at, start + found.end(), Verdict.JUNK)
                last = found.end()
            at = max(at + 1, last)
        return last > 0

    def find_addresses(self, start, end):
        while start < end:
            stretch = STRETCH.match(self.outline(start, end))[0]
            size = len(stretch)
            core = re.search(rb"([./\\~]*[/\\])?(%s(?:.*%s)?)[/\\]?" % (W, W), stretch)
            if url := URL.search(stretch):
                size = url.start() + self.url_size(self.outline(start + url.start(), end))
                self.claim(start + url.start(), start + size, Verdict.PLAUSIBLE)
            elif (
                core
                and is_address(core[1] or b"", core[2])
                and core.start() + code_size(stretch[core.start() :]) < core.end(2)
            ):
                self.claim(start + core.start(), start + core.end(), Verdict.PLAUSIBLE)
            elif core:
                self.find_initials(start + core.start(2), start + size)
                self.find_codes(start, stretch)
            start += size + 1

    @staticmethod
    def url_size(outline):
        size = depth = 0
        for at, byte in enumerate(re.match(rb"(?:%s|[][()/=._~:?#@!$&*+,;%%-])*" % W, outline)[0]):
            depth += (byte in b"([") - (byte in b")]")
            if depth < 0:
                break
            if re.match(rb"%s|[])/=]" % W, bytes([byte])):
                size = at + 1
        return size

    def find_initials(self, start, end):
        text, at, classes = self.text(start, end), start, ""
        for char in text:
            letter = "A" if is_capital(char) else "a" if is_letter(char) else "0"
            classes += letter if self.inside[at] else "." if char == "." else "-"
            at += len(char.encode())
        for found in re.finditer(r"(?<![\w.])(?:(?:A\.)+(?:A(?!\w|\.))|(?:[Aa]\.)+)", classes):
            if 2 <= len(found[0].replace(".", "")) <= (3 if "a" in found[0] else 6):
                self.claim(*(start + len(text[:at].encode()) for at in found.span()), Verdict.WORD)

    def find_codes(self, start, stretch):
        end = 0
        for run in re.finditer(rb"[\w+/-]+", stretch):
            if run.start() >= end and (size := code_size(stretch[run.start() :])):
                end = run.start() + size
                self.claim(start + run.start(), start + end, Verdict.JUNK)

    def tier(self, word):
        """From 1 for a rare word to 7 for one that is not rated; 0 if it does not count."""
        if not word or not self.knows(word):
            return 0
        if tiers := self.model.tiers:
            table, hashed = np.frombuffer(tiers.table, "<u4"), int(hashes([word])[0])
            for entry in table[(hashed >> 32) * (len(table) - 15) >> 32 :][:16].tolist():
                if entry >> 3 == hashed % 2**32 >> 3:
                    return entry & 7
        if word in self.listed:
            return 7
        if self.common is not None and len(word) <= 3 and word not in self.common:
            return 0
        return tiers.rest if tiers else 7

    def is_quoted(self, word):
        quoted = self.model.quoted and in_bloom(self.model.quoted, word)
        return quoted and self.tier(word) <= self.model.tiers.rest

    def stem(self, word):
        while (found := re.match("([^']*)'([aehiouy\x80-\U0010ffff].*)", word)) and (
            found[1] in self.rules.elided.split()
        ):
            word = found[2]
        stem, apostrophe, ending = word.rpartition("'")
        clitic = self.rules.any_enclitic or ending in self.rules.enclitic.split()
        return stem if apostrophe and clitic else word

    def is_member(self, member, whole):
        if len(member) < 3 or (len(member) == 3 and (len(whole) < 10 or self.tier(member) == 7)):
            return False
        return self.tier(member) >= {3: 5, 4: 4, 5: 3}.get(len(member), 2)

    def is_compound(self, word, start=0):
        return any(
            self.is_member(word[end + len(link) :], word) or self.is_compound(word, end + len(link))
            for end in range(start + 1, len(word))
            if self.is_member(word[start:end], word)
            for link in ["", *self.rules.links.split()]
            if word.startswith(link, end)
        )

    def is_variant(self, given):
        word = self.stem(normalise(given))
        if self.rules.gender_signs:
            word = re.sub(r"^((?:(?![*-:_]in).|^.)+?)[:*_](?=in)", r"\1", word, count=1)
        plain = POINTING.sub("", word).translate(PLAIN_LETTERS)
        for old, new in OLD_FORMS.items():
            plain = plain.replace(old, new)
        forms = [word, plain]
        forms += [word.replace("oe", "œ", 1)] * self.rules.ligature
        forms += [self.stem(normalise(given.replace("I", "ı")))] * self.rules.dotless
        if self.rules.compounds and (self.is_compound(word) or self.is_compound(plain)):
            return True
        forms = [form for form in forms if form != normalise(given)]
        return any(map(self.tier, forms)) or self.has_endings(word)

    def has_endings(self, word):
        stems = (word.removesuffix(ending) for ending in self.rules.endings.split())
        return any(self.tier(stem) or self.has_endings(stem) for stem in stems if stem != word)

    def judge(self, start, end):
        """The token's end, which a full stop may move, and its verdict."""
        given = self.text(start, end)
        word = normalise(given)
        verdict = Verdict.WORD if given in self.clf else token_verdict(self.model, given)
        shape = max((self.shapes.get(at, 0) for at in range(start, end)), default=0)
        stop = self.data[end : end + 1] == b"." and not self.inside[end]
        short = len(word.encode()) < 64
        if word in self.listed or (self.tier(word) and not shape and not self.is_quoted(word)):
            return end, Verdict.WORD
        if shape:
            foreign = shape == Verdict.WORD and verdict == Verdict.OTHER_SCRIPT
            return end, verdict if foreign else shape
        number = re.fullmatch("[0-9]+(.*)", word)
        if short and number and number[1] in ["", *stages.NUMBER_ENDINGS.split()]:
            return end, Verdict.NO_LETTERS
        if self.is_quoted(word) and is_capital(given[0]) and not is_capital(given[1:2] or "a"):
            return end, Verdict.WORD
        if short and self.is_variant(given):
            return end, Verdict.WORD
        if stop and len(given) == 1 and is_capital(given):
            return end, verdict if verdict == Verdict.OTHER_SCRIPT else Verdict.WORD
        if stop and short and "." in self.punctuation and self.tier(word + "."):
            return end + 1, Verdict.WORD
        return end, None if verdict == Verdict.WORD else verdict

    def spans(self):
        """In bytes. A verdict of None is any but WORD: a listed word that is too short to count."""
        spans = []
        for inside, run in groupby(range(len(self.data)), self.inside.__getitem__):
            first, *others = run
            edges = [first, *(at for at in others if at in self.splits), first + len(others) + 1]
            spans += [[start, *self.judge(start, end)] for start, end in pairwise(edges) if inside]
        spans = sorted(spans + self.segments)
        for run in zip(spans, spans[1:], spans[2:], strict=False):
            letters = [
                self.given[start:end].decode()
                if self.data[start] == RUN[0]
                else self.text(start, end)
                for start, end, _ in run
            ]
            gaps = [self.data[one[1] : other[0]] for one, other in pairwise(run)]
            if all(
                len(char) == len(normalise(char)) == 1 and is_letter(char) and char < "\u3000"
                for char in letters
            ) and all(len(gap) <= 8 and gap.decode().isspace() and 0x1E not in gap for gap in gaps):
                for span in run:
                    span[2] = span[2] if span[2] == Verdict.OTHER_SCRIPT else Verdict.JUNK
        return [tuple(span) for span in spans]


def disagreement(clf, text):
    """None, or what the kernel and this reference each make of a text on which they differ."""
    found, expected = clf.spans(text.encode()), Reading(clf, text).spans()
    if len(found) == len(expected) and all(
        span == wanted or (span[:2] == wanted[:2] and wanted[2] is None and span[2] != Verdict.WORD)
        for span, wanted in zip(found, expected, strict=True)
    ):
        return None
    return [
        [(text.encode()[a:b], verdict) for a, b, verdict in spans] for spans in (found, expected)
    ]


def repeated_share(words):
    seen, repeated = set(), set()
    for at in range(len(words) - 3):
        run = tuple(words[at : at + 4])
        repeated |= set(range(at, at + 4)) if run in seen else set()
        seen.add(run)
    return len(repeated) / len(words)


def plain_tokens(text):
    """Much quicker, for text that is only words and the punctuation between them."""
    return [match.span() for match in re.finditer(r"[^\W_]+(?:['’][^\W_]+)*", text)]

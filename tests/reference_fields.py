"""A slow, obvious score, verdict and reason for a whole field."""

import math
import re
from itertools import groupby

import reference_junk as tables
from reference import is_word, normalise
from reference_faults import count_mojibake
from reference_tokens import Reading

from wordclf_fast import Reason, Verdict
from wordclf_fast.model.stages import fields as lists

DOUBTFUL = 32  # eighths of a nat


def is_laughter(text):
    letters = [char for char in text if char.isalnum() or not char.isascii()]
    if len(set(letters)) > 1 and re.search(r"(.)\1\1", "".join(letters)):
        return False
    return len(letters) <= 24 and set(letters) in [set(normalise(it)) for it in lists.LAUGHS]


def unstretched(word):
    runs = [(char, len([*same])) for char, same in groupby(word)]
    stretches = [count for _, count in runs if count >= 3]
    if not 0 < len(stretches) <= 2 or max(stretches) > 10 or len(word) > 24:
        return []
    if re.search(r"\d", word) or (runs[0][1] >= 3 and (len(runs) == 1 or word[-1] != "h")):
        return []
    return ["".join(char * (n if n < 3 else kept) for char, n in runs) for kept in (1, 2)]


def run_of(data):
    """The start, end, period and turns of the first run that fills three quarters of the bytes."""
    sample = len(data) // 4
    for period in range(1, (len(data) + 2) // 3 + 1):
        start, end = sample, sample + period
        while start and data[start - 1] == data[start - 1 + period]:
            start -= 1
        while end < len(data) and data[end] == data[end - period]:
            end += 1
        missing = 2 * (b" " in data[start : start + period] and period > 2)
        turns = (end - start + missing) // period
        if end >= sample + period + 3 and 4 * (end - start) >= 3 * len(data) and turns >= 3:
            return start, end, period, turns
    return None


def is_loop(field, letterless, is_wide):
    data = field.encode()
    if len(data) < (7 if letterless or is_wide else 15) or not (run := run_of(data)):
        return False
    start, end, period, turns = run
    text = data[start:end].decode(errors="ignore")
    unit = text.encode()[:period].decode()
    if not any(map(tables.letter_script, unit)):
        if re.search("[0-9]", unit) and re.search("[^0-9]", unit):
            return text == field and turns >= 8
        return text == field and len(text) >= (7 if len(unit) == 1 else 9)
    if is_laughter(text):
        return False
    if len(unit) == 1:
        return text == field and len(text) >= 6
    return turns >= 4 if 0 < unit.count(" ") < 3 else len(text) >= 9 or turns >= 4


def is_placeholder(field):
    short = len(field.encode()) <= 128
    for opening, closing in lists.FRAMES:
        inside = re.fullmatch(f"{re.escape(opening)}(.*){re.escape(closing)}", field, re.DOTALL)
        names = inside and re.search(r"[a-z\x80-\U0010ffff]", inside[1])
        if inside and (not closing or (short and names and not re.search("[\"':;,]", inside[1]))):
            return True
    filler, companion = ("|".join(sorted(it)[::-1]) for it in (lists.FILLERS, lists.COMPANIONS))
    filled = re.fullmatch(rf"({filler})((?:{filler}|{companion}|[\0-`{{-\x7f])+)", field)
    if short and filled:
        return bool(re.search("^[0-9]|[a-z]", filled[2]) or "123" in re.sub(r"\D", "", filled[2]))
    return field in lists.STOCK or 0 < field.encode().find(b"lorem ipsum dolor sit") < 64


class Judge:
    def __init__(self, clf):
        self.model, self.tier = clf.model, Reading(clf, "").tier
        self.listed = set(self.model.listed.keys) if self.model.listed else set()
        self.mash = (set(self.model.mash.keys) if self.model.mash else set()) - self.listed
        first = tables.scorers(self.model.language, self.model.junk)[0]
        self.first_latin = first if "LATIN" in first.scripts else None
        self.has_rules = not (self.model.junk and self.model.junk.features == "ngrams-1")

    def rating(self, word):
        by_chance = not self.model.bloom and len(word.encode()) <= 3 and word not in self.listed
        return 0 if word in self.mash or by_chance else self.tier(word)

    def is_excused(self, scorer, part):
        if scorer is not self.first_latin and not part.is_repeated and part.unstretched >= 0:
            return True
        quotes = "".join(char for char in part.text if tables.codes(scorer, char) == [(1, 0)])
        text = part.text.strip(quotes)
        word = normalise(text)
        if not 0 < len(word.encode()) <= 128:
            return False
        laughs = is_laughter(word) or (re.fullmatch("[a-z]{7,}", word) and is_laughter(word[2:]))
        if laughs or part.is_repeated:
            return bool(laughs)
        name = word.rstrip("0123456789")
        surnames = [name[n:] for n in (1, 2) if re.fullmatch("[a-z]+", name[:n])]
        surnames = [it for it in surnames if len(it.encode()) >= 5 and self.rating(it)]
        if "LATIN" in scorer.scripts and part.rest >= -8 and surnames:
            return True
        is_stretched = any(self.rating(short) > 1 for short in unstretched(word))
        is_quoted = part.text[0] in quotes and part.text[-1] in quotes
        return is_stretched or ((is_quoted or not part.is_whole) and self.rating(word) > 0)

    def score(self, scorer, text, settled):
        parts = [*tables.parts_of(scorer, text)]
        score = tables.table_score(scorer, parts)
        if settled or not self.has_rules or score >= DOUBTFUL or not parts:
            return score
        stray = 24 * any(
            re.search(r"[;[]\Z", part.before) is not None
            and "a" <= part.text[0] <= "z"
            and not self.rating(normalise(part.text))
            for part in (parts if text.isascii() and scorer is self.first_latin else [])
        )
        if len(parts) == 1:
            return (0 if score < 0 and self.is_excused(scorer, parts[0]) else score) - stray
        fair = max(math.ceil(-tables.several_weight(scorer) / 2), 0)
        low = [part for part in parts if part.share < fair and self.is_excused(scorer, part)]
        return min(score + sum(fair - part.share for part in low), DOUBTFUL) - stray

    def ruled_out(self, text, disguised, letterless):
        if self.has_rules and ("\ufffd" in text or count_mojibake(text)):
            return Reason.ENCODING
        if disguised:
            return Reason.LOOK_ALIKE
        if self.has_rules and is_placeholder(normalise(text)):
            return Reason.PLACEHOLDER
        if self.has_rules and is_loop(normalise(text), letterless, not text.isascii()):
            return Reason.REPETITION
        return Reason.NONE

    def __call__(self, text):
        threshold, field = self.model.junk_below, normalise(text)
        even = math.ceil(8 * threshold) / 8 if self.has_rules else -math.inf
        scorer, disguised, unread = tables.reader_of(self.model, text)
        letterless = not (unread or disguised or tables.has_letters(scorer, text))
        score = (self.score(scorer, text, unread or letterless) + scorer.shift) / 8
        verdict = Verdict.PLAUSIBLE if scorer.own else Verdict.OTHER_SCRIPT
        if reason := self.ruled_out(text, disguised, letterless):
            score, verdict = -1000, Verdict.JUNK
        elif unread or letterless:
            score = even if self.has_rules else score
            verdict = Verdict.OTHER_SCRIPT if unread else Verdict.NO_LETTERS
        elif score < threshold:
            repeats = len(field.encode()) >= 6 and run_of(field.encode())
            verdict, reason = Verdict.JUNK, Reason.REPETITION if repeats else Reason.GIBBERISH
        if is_word(self.model, text) and (field not in self.mash or score >= even):
            return max(score, even), Verdict.WORD, Reason.NONE
        return score, verdict, reason

"""Damage clean text as OCR engines do, and count the edits."""

import math
import random
import re
import unicodedata

# Each group looks alike in print.
LOOK_ALIKES = (
    "e c o", "a o u s", "n u", "n ii ri", "u ii", "m rn in ni ra", "h b li k", "h n", "l i I 1 t",
    "l ! | ] j", "t f r", "f s", "s 5 8 3 a", "d cl ol", "w vv", "y v", "g q 9", "o 0 O", "r i",
    "B R E 8", "C G O", "H II N", "S 8 5", "T 7 I", "F P E", "fi h fl", ", .", "; : ,", "' `",
    "и н п й", "ш щ", "е с о", "л п д", "т г", "ь ъ ы", "в з 3", "б 6",
)  # fmt: skip
SPECKS = ".,.,''--;:*^~|•■\"`_«»"
# An engine's dictionary mends ordinary words, but not names, which are often in other type as well.
NAME_RISK = 2.5
SIGN = re.compile("[.,;:!?)]")
KINDS = {
    "look-alike": 38,
    "letter": 8,
    "accent": 5,
    "case": 4,
    "deletion": 10,
    "insertion": 4,
    "speck": 9,
    "split": 6,
    "loose sign": 5,
    "sign for letter": 4,
    "merge": 5,
    "broken line": 3,
    "debris": 4,
    "smudge": 4,
}
_ALIKE: dict[str, list[str]] = {}
for _group in map(str.split, LOOK_ALIKES):
    for _glyph in _group:
        _ALIKE.setdefault(_glyph, []).extend(other for other in _group if other != _glyph)


class Scanner:
    """One page's engine and print: it has an error rate, and faults that it is prone to."""

    def __init__(self, rng: random.Random, rate: float) -> None:
        self.rng, self.rate = rng, rate
        self.weights = [weight * rng.lognormvariate(0, 0.7) for weight in KINDS.values()]

    def read(self, text: str) -> tuple[str, int]:
        """The text as it is misread, and the number of edits that made it so."""
        rng, pieces, at, edits = self.rng, [], 0, 0
        burst = False
        letters = [char for char in text if char.islower()] or ["e"]
        while (fault := at + self._gap(burst)) < len(text):
            word = text.rfind(" ", 0, fault + 1) + 1
            if not text[word : word + 1].isupper() and rng.random() > 1 / NAME_RISK:
                pieces.append(text[at : fault + 1])
                at, burst = fault + 1, False
                continue
            kind = rng.choices(list(KINDS), self.weights)[0]
            if kind in ("merge", "debris") and (fault := text.find(" ", fault)) < 0:
                break
            if kind == "loose sign" and (sign := SIGN.search(text, fault, fault + 40)):
                fault = sign.start()
            taken, written = self._fault(kind, text[fault : fault + 8], letters)
            pieces += [text[at:fault], written]
            edits += max(taken, len(written)) * (written != text[fault : fault + taken])
            at, burst = fault + taken, True
        return "".join(pieces) + text[at:], edits

    def _gap(self, after_a_fault: bool) -> int:
        """Faults come in bursts, since a blot or a worn type spoils neighbouring letters."""
        close = after_a_fault and self.rng.random() < 0.35
        return math.floor(self.rng.expovariate(0.5 if close else self.rate * NAME_RISK))

    def _fault(self, kind: str, ahead: str, letters: list[str]) -> tuple[int, str]:
        """How many characters are misread, and as what."""
        rng, char = self.rng, ahead[0]
        if kind == "look-alike":
            glyph = ahead[:2] if ahead[:2] in _ALIKE and rng.random() < 0.5 else char
            return len(glyph), rng.choice(_ALIKE.get(glyph, [glyph]))
        if kind in ("debris", "smudge"):
            size = rng.randint(1, 3) if kind == "debris" else rng.randint(2, 6)
            debris = "".join(rng.choices([*letters[:30], *"iltrI1 ", *SPECKS[::2]], k=size))
            return (0, " " + debris) if kind == "debris" else (min(size, len(ahead)), debris)
        return {
            "letter": (1, rng.choice(letters)),
            "accent": (1, unicodedata.normalize("NFD", char)[0]),
            "case": (1, char.swapcase()),
            "deletion": (1, ""),
            "merge": (1, ""),
            "insertion": (0, rng.choice(letters)),
            "speck": (0, rng.choice(SPECKS)),
            "split": (0, " "),
            "loose sign": (0, " "),
            "sign for letter": (1, rng.choice(SPECKS)),
            "broken line": (0, "-"),
        }[kind]


def replace_letters(text: str, share: float, rng: random.Random) -> str:
    """Replace a share of the letters by others of the text, as the hardest damage to notice."""
    letters = [char.lower() for char in text if char.isalpha()]
    return "".join(
        rng.choice(letters) if char.isalpha() and rng.random() < share else char for char in text
    )

"""Two-part vowel signs compose in the kernel exactly as normalisation defines."""

import itertools
import unicodedata

from reference import normalise

import wordclf_fast as wf
from wordclf_fast.engine.keys import normal_forms


def test_halves_compose_where_they_meet_and_nowhere_else():
    decomposed = {unicodedata.normalize("NFD", chr(point)) for point in range(0x900, 0x20000)}
    signs = {
        text
        for text in decomposed
        if len(text) > 1 and not unicodedata.combining(text[1]) and not "\u1100" <= text < "\u1200"
    }
    assert "\u09c7\u09be" in signs
    halves = sorted({*"".join(signs), *(unicodedata.normalize("NFC", sign) for sign in signs)})
    between = ["", "\N{SOFT HYPHEN}", "\N{BENGALI SIGN NUKTA}", "a"]
    texts = ["".join(parts) for parts in itertools.product(halves, between, halves)]
    assert normal_forms(wf.pack(texts))[0].tolist() == [*map(normalise, texts)]

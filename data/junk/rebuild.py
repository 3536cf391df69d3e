"""Refit the shipped junk tables: python data/junk/rebuild.py [SCRIPT...]

It needs the `data` extra. OTHER, for scripts with no tables of their own, is fitted on the Latin
strings with no triples and with the pair table held at their bigram log-odds. A model in such a
script then puts its own list's bigrams there.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
from real import Writer

import wordclf_fast as wf
from wordclf_fast._native import constants as c
from wordclf_fast._native.junk_fit import Examples
from wordclf_fast.junk.descent import Floats, Rates, codes_of, descend, in_nats
from wordclf_fast.junk.keyboards import KEYBOARDS
from wordclf_fast.junk.noise import Masher, generated_junk
from wordclf_fast.model.stages.junk import GROUPS, OTHER, Scorer, letter_groups

MODELS = Path(wf.__file__).parent / "models"
STRINGS = {"LATIN": 2_500_000, "CYRILLIC": 600_000, "GREEK": 400_000}  # of each side
# How much worse a false alarm is than a miss. With bigrams alone, more names look odd.
CAUTION = {**dict.fromkeys(GROUPS, 3.2), OTHER: 15.0}
RATES = Rates(pairs=0.1, triples=0.15, patterns=0.2, sizes=0.3, parts=0.2)
PASSES = (1, 1, 0.5, 0.15)  # the rates fall, so that the last steps add little noise
FIELD_SHARE = 0.035  # of each side: fields that mix real parts with junk


def draw(makers: dict[Callable[[], str], float], count: int, rng: Random) -> list[str]:
    return [make() for make in rng.choices([*makers], [*makers.values()], k=count)]


def examples(script: str, count: int, seed: int) -> tuple[list[str], list[str]]:
    """Real strings and junk."""
    rng = Random(seed)
    writer, masher = Writer(script, rng), Masher(KEYBOARDS[script][0], rng)

    def beside(text: str, token: str) -> str:
        parts = text.split()
        parts.insert(rng.randint(0, len(parts)), token)
        return " ".join(parts)

    def sentence_with_an_odd_token() -> str:
        token = masher.token(rng.randint(5, 16))
        return beside(writer.phrase(len(token) // 2 + rng.randint(2, 6)), token)

    def half_mash() -> str:
        text = rng.choice(
            [writer.name, writer.name, writer.common_word, lambda: writer.phrase(2)]
        )()
        return beside(text, masher.token(max(6, round(len(text) * rng.uniform(0.6, 1.5)))))

    mixed = int(FIELD_SHARE * count)
    real = draw(writer.makers(), count - mixed, rng) + draw(
        {sentence_with_an_odd_token: 1}, mixed, rng
    )
    return real, generated_junk(script, count - mixed, seed + 1) + draw({half_mash: 1}, mixed, rng)


def bigram_log_odds(codes: wf.Packed) -> Floats:
    """Of letters in real strings, against letters drawn evenly. Other pairs get 0."""
    symbols = codes.data.astype(np.intp) % c.SYMBOLS
    counts = np.bincount(symbols[:-1] * c.SYMBOLS + symbols[1:], minlength=c.SYMBOLS**2)
    table = counts.reshape(c.SYMBOLS, -1) + 0.5
    letters = [s for s in range(c.FIRST_GROUP, c.SYMBOLS) if table[s].sum() > c.SYMBOLS]
    shares = table.sum(axis=0) / table.sum()
    noise = np.array([shares[c.EDGE], *[shares[letters].mean()] * len(letters)])
    cells = np.ix_([c.EDGE, *letters], [c.EDGE, *letters])
    odds = np.zeros(table.shape, np.float32)
    odds[cells] = np.log((table / table.sum(axis=1, keepdims=True))[cells] / noise)
    return odds.ravel()


def fit(name: str, real: list[str], junk: list[str]) -> bytes:
    script = "LATIN" if name == OTHER else name
    codes = codes_of(
        Scorer([script], letter_groups(script), bytes(c.WEIGHTS)), wf.pack(real + junk)
    )
    start = np.zeros(c.WEIGHTS, np.float32)
    start[c.PAIRS_AT : c.TRIPLES_AT] = bigram_log_odds(codes[: len(real)])
    start[c.FLOORS_AT : c.CAPS_AT], start[c.CAPS_AT : c.SEVERAL_AT] = -6, 2
    rates = RATES._replace(pairs=0, triples=0) if name == OTHER else RATES
    importance = np.repeat(np.array([1, -1 / CAUTION[name]], np.float32), [len(real), len(junk)])
    rng = np.random.default_rng(0)
    passes = [(rates.scaled(scale), rng.permutation(len(codes))) for scale in PASSES]
    rows = Examples(codes.data, codes.offsets)
    weights = descend(rows, start, importance, passes)
    if name != OTHER:
        return weights
    # Rounding has moved some weight into the pairs, which are dropped. The sizes make up for it.
    start[c.CASINGS_AT :] = in_nats(weights)[c.CASINGS_AT :]
    weights = descend(rows, start, importance, [(Rates(0, 0, 0, 0.1, 0), passes[0][1])])
    return bytes(c.CASINGS_AT) + weights[c.CASINGS_AT :]


if __name__ == "__main__":
    for script in sys.argv[1:] or GROUPS:
        strings = examples(script, STRINGS[script], seed=0)
        for name in [script, OTHER] if script == "LATIN" else [script]:
            (MODELS / f"junk-{name.lower()}.weights").write_bytes(fit(name, *strings))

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
from mixed import Mixer
from other_scripts import OtherWriter
from real import Writer

import wordclf_fast as wf
from wordclf_fast._native import constants as c
from wordclf_fast._native.junk_fit import Examples
from wordclf_fast.junk.descent import Floats, Rates, codes_of, descend, in_nats
from wordclf_fast.junk.noise import generated_junk
from wordclf_fast.model.stages.junk import OTHER, Scorer
from wordclf_fast.model.stages.junk_letters import GROUPS, letter_groups, unicode_scripts

MODELS = Path(wf.__file__).parent / "models"
STRINGS = dict.fromkeys(GROUPS, 500_000) | {"LATIN": 2_500_000, "CYRILLIC": 800_000}  # of each side
# How much worse a false alarm is than a miss. Outside Latin, real strings hold few codes and user
# names, which leaves room for more caution. Foreign names in Cyrillic need the most, and Arabic's
# home row, which has its commonest letters, allows the least. With bigrams alone, more names look
# odd.
CAUTION = dict.fromkeys(GROUPS, 16.0) | {
    "LATIN": 3.0,
    "CYRILLIC": 36.0,
    "ARABIC": 12.0,
    OTHER: 15.0,
}
# These tables see different short words as the same one, so a repeat of one must not count as junk.
COARSE, SHORT_PART = ("HANGUL", "KANA"), 2
RATES = Rates(pairs=0.1, triples=0.15, patterns=0.2, sizes=0.3, parts=0.2)
LATIN_PACE = 0.7  # it has the most strings, so it can take smaller steps
PASSES = (1, 1, 0.5, 0.15)  # the rates fall, so that the last steps add little noise


def draw(makers: dict[Callable[[], str], float], count: int, rng: Random) -> list[str]:
    return [make() for make in rng.choices([*makers], [*makers.values()], k=count)]


def writer_of(script: str, rng: Random) -> Writer:
    return (Writer if script == "LATIN" else OtherWriter)(script, rng)


def examples(script: str, count: int, seed: int) -> tuple[list[str], list[str]]:
    """Real strings and junk."""
    rng = Random(seed)
    writer = writer_of(script, rng)
    mixer = Mixer(script, writer, rng)
    mixed_real, mixed_junk = mixer.real_makers(), mixer.junk_makers()
    size = round(count * sum(mixed_real.values()))
    real = draw(writer.makers(), count - size, rng) + draw(mixed_real, size, rng)
    size = round(count * sum(mixed_junk.values()))
    junk = generated_junk(script, count - size, seed + 1) + draw(mixed_junk, size, rng)
    return real, junk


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
        Scorer(unicode_scripts(script), letter_groups(script), bytes(c.WEIGHTS)),
        wf.pack(real + junk),
    )
    start = np.zeros(c.WEIGHTS, np.float32)
    start[c.PAIRS_AT : c.TRIPLES_AT] = bigram_log_odds(codes[: len(real)])
    start[c.FLOORS_AT : c.CAPS_AT], start[c.CAPS_AT : c.SEVERAL_AT] = -6, 2
    if name in COARSE:
        start[c.FLOORS_AT : c.FLOORS_AT + SHORT_PART + 1] = 0
    rates = RATES._replace(pairs=0, triples=0) if name == OTHER else RATES
    rates = rates.scaled(LATIN_PACE if name == "LATIN" else 1)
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

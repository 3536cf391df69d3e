"""The scripts that have junk tables of their own, and the letters that each symbol stands for."""

import unicodedata
from functools import cache

# The letters that each symbol stands for, with their accented forms. There is room for 28 groups,
# so Cyrillic letters share one where they share a key or a sound.
GROUPS = {
    "LATIN": " ".join("abcdefghijklmnopqrstuvwxyz"),
    "CYRILLIC": "аә б в гґғ д еєэ ж зѕ иј кқ лљ м нњң оө п р с т уүұ ф хһ ц чћђџ шщ ыі ьъ ю я",
    "GREEK": "α β γ δ ε ζ η θ ι κ λ μ ν ξ ο π ρ σς τ υ φ χ ψ ω",
}
_ACCENTED = {
    "CYRILLIC": range(0x400, 0x500),
    "GREEK": [*range(0x370, 0x400), *range(0x1F00, 0x2000)],
}


@cache
def letter_groups(script: str) -> list[str]:
    groups = GROUPS[script].split()
    place = {letter: at for at, group in enumerate(groups) for letter in group}
    for char in map(chr, _ACCENTED.get(script, ())):
        if char not in place and (base := unicodedata.normalize("NFD", char)[0]) in place:
            groups[place[base]] += char
    return groups


def unicode_scripts(script: str) -> list[str]:
    """The scripts, as ``script_name`` gives them, whose letters one set of tables reads."""
    return ["HIRAGANA", "KATAKANA"] if script == "KANA" else [script]

"""Find a language's rules by its code."""

import re
from dataclasses import fields, replace
from typing import Any

from wordclf_fast.languages import LANGUAGES
from wordclf_fast.model.stages.text import Rules

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*|(compounds)")

# A ready language's other ISO 639 codes, and those of relatives that have the same rules.
_SAME_RULES = {
    "ar": "ara",
    "bg": "bul",
    "ca": "cat",
    "da": "dan",
    "de": "deu ger",
    "fa": "fas per",
    "fi": "fin compounds",
    "fr": "fra fre",
    "he": "heb yi yid",
    "is": "isl fo fao",
    "it": "ita",
    "ko": "kor",
    "mk": "mkd mac",
    "nb": "no nor nob nn nno",
    "nl": "nld dut af afr",
    "pt": "por gl glg",
    "ru": "rus be bel",
    "sv": "swe",
    "tr": "tur az aze",
    "uk": "ukr",
    "ur": "urd",
}
_RULES = {
    name: language.rules
    for code, language in LANGUAGES.items()
    for name in [code, *_SAME_RULES.get(code, "").split()]
}


def rules_for(language: str) -> Rules:
    """The rules of all the languages that ``language`` joins with plus signs."""
    if not isinstance(language, str):
        raise TypeError(f"language must be a str, not {type(language).__name__}")
    chosen = [Rules()]
    for name in language.lower().split("+"):
        if not (code := _CODE.fullmatch(name.strip())):
            raise ValueError(
                f"language must be a code such as fr, de_CH or en+fr, not {language!r}"
            )
        chosen.append(_RULES.get(code[1] or code[2], Rules()))
    merged = {
        field.name: _union([getattr(rules, field.name) for rules in chosen])
        for field in fields(Rules)
    }
    rules = Rules(**merged)
    return replace(rules, language=language, alone=rules.concern_single_words)


def _union(values: list[Any]) -> Any:
    if isinstance(values[0], bool):
        return any(values)
    return " ".join(dict.fromkeys(" ".join(values).split()))

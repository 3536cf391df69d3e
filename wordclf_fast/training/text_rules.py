"""Each language's rules for running text."""

import re
from dataclasses import fields, replace
from typing import Any

from wordclf_fast.model.stages.text import Rules

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*|(compounds)")

# By ISO 639 codes of two and three letters.
_RULES = {
    "fr fra fre": Rules(
        elided="c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu presqu entr", ligature=True
    ),
    "it ita": Rules(
        elided="c d l m n s t v ch gl un all coll dall dell nell sull quell quest bell sant tutt "
        "anch neanch com cos dov quand quant qual senz mezz grand buon nessun ciascun alcun "
        "qualcos nient vent trent quarant cent sott"
    ),
    "ca cat": Rules(elided="d l m n s t", enclitic="l ls m n ns s t"),
    "de deu ger": Rules(compounds=True, links="s es n en"),
    "nl nld dut af afr": Rules(compounds=True, links="s e en"),
    "da dan sv swe no nor nb nob nn nno": Rules(compounds=True, links="s e"),
    "is isl fo fao": Rules(compounds=True, links="s a ar u"),
    "fi fin compounds": Rules(compounds=True),
    "tr tur az aze": Rules(dotless=True, any_enclitic=True),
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
        chosen += [
            rules for codes, rules in _RULES.items() if (code[1] or code[2]) in codes.split()
        ]
    merged = {
        field.name: _union([getattr(rules, field.name) for rules in chosen])
        for field in fields(Rules)
    }
    return replace(Rules(**merged), language=language)


def _union(values: list[Any]) -> Any:
    if isinstance(values[0], bool):
        return any(values)
    return " ".join(dict.fromkeys(" ".join(values).split()))

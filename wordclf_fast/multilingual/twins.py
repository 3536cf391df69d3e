"""Languages so alike that one stands in for another, and the words that tell them apart.

Bosnian, Croatian and Serbian share one list, so each gets it with the others' own words made rarer.
"""

from __future__ import annotations

import re

CYRILLIC_SERBIAN = "sr-Cyrl"
"""It has a column of its own, since the models of Bosnian and Croatian cannot read it."""

_NAMES = {
    "bs": ("bs", "sh", "hr", "sr"),
    "hr": ("hr", "sh", "bs", "sr"),
    "sr": ("sr", "sh", "bs", "hr"),
    CYRILLIC_SERBIAN: ("sr", "sh"),
    "id": ("id", "ms"),
    "ms": ("ms", "id"),
}

RARER_BY = 1.5
"""In Zipf units. Writers do use their neighbours' words, perhaps one time in thirty."""

# The starts of words. A model wrote these lists for the project.
_CROATIAN = """
    (ne|ni|sva|i)?tko$ tisuć tjed(an|n) siječ(anj|nj) veljač ožuj trav(anj|nj) svib(anj|nj)
    lip(anj|nj) srp(anj|nj) kolovoz ruj(an|n) listopad prosin(ac|c) kruh vlak(a|om|ov.*)?$ glazb
    sveučiliš znanstv znanost povijes tvrtk obitelj sustav uvjet toč[kn] tijekom unatoč europ suradn
    sudjel gospodarst kazališ nogomet izvješć vjerojatn osobn priopć ravnatelj tajni[kc] udrug utjec
    natjec milijun računal organizir definir kontrolir inozem putovnic tvornic odvjetni liječni
    knjižnic obran obvez sigurnosn tisak tiskov pozornost
"""
_NOT_CROATIAN = """
    šta$ (ni)?ko$ hiljad sedmic januar februar mart(a|u)?$ april jun(a|u)?$ jul(a|u)?$ a[uv]gust
    septemb oktob novemb decemb voz(a|u|om)?$ muzi[kč] univerzitet nau(k[aeu]$|čn) h?istorij porodic
    porodičn uslov tač[kn] tokom uprkos evrop saradn učestv pozoriš fudbal vj?erovatn ličn(?!ost)
    saop[ćš] utica takmič milion računar organizov definis kontrolis inostran pasoš fabri[kč]
    advokat lj?ekar odbran bezbj?ed
"""
_SERBIAN = "(sa|u)?opšt takođe$ istorij avgust"
_NOT_SERBIAN = "(sa|u)?opć također$ historij kahv"

# Serbian has "e" where the others have "je" or "ije": vreme and vrijeme, mesto and mjesto.
_JAT = re.compile("(?<=[bcdlmnprstv])i?je(?=.)")
_JAT_GAP = 1.0  # in Zipf units: two forms that are further apart are likely different words


def neighbours_words(zipfs: dict[str, float]) -> dict[str, list[str]]:
    """For each of bs, hr and sr, the words of their shared list that it seldom uses."""
    with_je, with_e = [], []
    for word in filter(_JAT.search, zipfs):
        plain = _JAT.sub("e", word)
        if abs(zipfs.get(plain, 0) - zipfs[word]) < _JAT_GAP:
            with_je.append(word)
            with_e.append(plain)

    def starting(starts: str) -> list[str]:
        return list(filter(re.compile("|".join(starts.split())).match, zipfs))

    croatian, serbian = starting(_CROATIAN), starting(_SERBIAN) + with_e
    return {
        "bs": croatian + serbian,
        "hr": starting(_NOT_CROATIAN) + serbian,
        "sr": croatian + starting(_NOT_SERBIAN) + with_je,
    }


def stand_in(column: str, served: tuple[str, ...]) -> str:
    """What to call a column's text: by its own code or a twin's if that is served, or "und"."""
    return next((code for code in _NAMES.get(column, (column,)) if code in served), "und")

"""Rough spellings of Latin names in other scripts. Foreign names are the real strings that look
most like mash, and word lists hold few of them.

Japanese and Thai have dictionaries of such names, and Korean spells them in ordinary syllables.
"""

import re
from random import Random

from anyascii import anyascii

# Each entry is some Latin letters and their spellings, of which any may be chosen. ^ and $ stand
# for the ends of the name.
_SPELLINGS = {
    "CYRILLIC": (
        "a:а,а,а,а,э,ей b:б c:к d:д e:е,е,е,э f:ф g:г h:х,г i:и,и,и,ай j:ж,дж,й,х k:к l:л,л,ль m:м "
        "n:н o:о p:п q:к r:р s:с,с,з t:т u:у,у,ю v:в w:в,у x:кс y:и,й,ы z:з,ц ^e:э ch:ч,х,ш sh:ш "
        "sch:ш zh:ж kh:х th:т ph:ф ck:к ce:се,че ci:си,чи ts:ц tz:ц ya:я,ья ja:я yu:ю ju:ю ee:и "
        "oo:у ou:у,оу ai:ай,е ei:ей,ай oi:ой,уа ie:ье,и ia:ия,ья,иа oe:ё sz:ш,с cz:ч rz:ж,ш e$:е,"
    ),
    "GREEK": (
        "a:α b:μπ,β c:κ d:ντ,δ e:ε f:φ g:γκ,γ h:χ i:ι j:τζ,γι,ζ k:κ l:λ m:μ n:ν o:ο p:π q:κ r:ρ "
        "s:σ t:τ u:ου v:β w:ου,β,γου x:ξ y:ι,υ z:ζ ch:τσ,χ sh:σ sch:σ th:θ ph:φ ck:κ ce:σε ci:σι "
        "ee:ι oo:ου ou:ου s$:ς e$:ε,"
    ),
    "ARABIC": (
        "a:ا,ا,ا, b:ب c:ك d:د e:ي, f:ف g:غ,ج h:ه i:ي j:ج,ي k:ك l:ل m:م n:ن o:و p:ب,ب,ب,پ q:ك r:ر "
        "s:س t:ت u:و v:ف w:و,ف x:كس y:ي z:ز ^a:أ,ا,آ ^e:إي,إ,ا ^i:إي,اي ^o:أو,او ^u:أو,يو ch:تش,ش "
        "sh:ش sch:ش kh:خ th:ث,ت ph:ف ck:ك ce:سي,س ci:سي,تشي ee:ي oo:و ou:و ie:ي,يي ll:ل tt:ت nn:ن "
        "ss:س mm:م rr:ر ff:ف pp:ب a$:ا e$:ي,ه,"
    ),
    "HEBREW": (
        "a:א,, b:ב c:ק d:ד e:,,י f:פ g:ג h:ה i:י j:ג',י,ז' k:ק l:ל m:מ n:נ o:ו p:פ q:ק r:ר s:ס t:ט "
        "u:ו v:ב,ו w:ו,וו x:קס y:י z:ז,צ ^a:א ^e:א ^i:אי ^o:או ^u:או ch:צ',כ,ש sh:ש sch:ש kh:ח "
        "th:ת ph:פ ck:ק ce:ס ci:סי ee:י oo:ו ou:ו ei:יי ai:יי ll:ל tt:ט nn:נ ss:ס mm:מ rr:ר "
        "a$:ה e$:ה, m$:ם n$:ן f$:ף ch$:ץ',ך tz$:ץ"
    ),
    # A consonant is written with the mark that takes away its vowel. `_joined` tidies those up.
    "DEVANAGARI": (
        "a:ा,ा,अ,ै b:ब् c:क् d:ड्,द् e:े,े,अ f:फ़्,फ् g:ग् h:ह् i:ि,ि,ी j:ज् k:क् l:ल् m:म् n:न् o:ो,ो,ॉ "
        "p:प् q:क् r:र् s:स् t:ट्,ट्,त् u:ु,ू,अ v:व् w:व् x:क्स् y:ी z:ज़् ch:च् sh:श् sch:श् kh:ख् th:थ् "
        "ph:फ् ck:क् ce:स्अ ci:स्ि ee:ी oo:ू ia:िय्ा ya:य्ा ll:ल् tt:ट् nn:न् ss:स् rr:र् e$:े,अ i$:ी"
    ),
}
_TABLES = {
    script: {key: each.split(",") for key, each in (entry.split(":") for entry in table.split())}
    for script, table in _SPELLINGS.items()
}
_PATTERNS = {
    script: re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    for script, table in _TABLES.items()
}
SCRIPTS = frozenset(_TABLES)
_VOWEL_LETTERS = dict(zip("ािीुूेैोॉअ", "आइईउऊएऐओऑअ", strict=True))


def transliterated(name: str, script: str, rng: Random) -> str:
    letters = re.sub("[^a-z]", "", anyascii(name).lower())
    found = _PATTERNS[script].findall(f"^{letters}$")
    text = "".join(rng.choice(_TABLES[script][key]) for key in found)
    return _joined(text) if script == "DEVANAGARI" else text


def _joined(text: str) -> str:
    """A vowel is a sign after a consonant, where the short a is unwritten, and else a letter."""
    signs = "".join(_VOWEL_LETTERS)
    text = re.sub(f"(?<!्)[{signs}]", lambda found: _VOWEL_LETTERS[found[0]], text)
    return re.sub(f"्अ|्(?=[{signs}]|$)", "", text)

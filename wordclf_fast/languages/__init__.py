"""Ready languages: models that are built at run time from the user's own wordfreq."""

from __future__ import annotations

from typing import NamedTuple

from wordclf_fast.languages import spellings
from wordclf_fast.languages.spellings import Respelling

# Lower-case letters, as ranges of a regular expression.
_LATIN = "a-z\xdf-\xf6\xf8-\u024f\u1e00-\u1eff"
_ARABIC = "\u0620-\u063f\u0641-\u064a\u0671-\u06d3\u06d5"
_CYRILLIC = "\u0430-\u045f\u0491"
_HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff"
_HANGUL = "\uac00-\ud7a3"
_KANA = "\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe"


class ReadyLanguage(NamedTuple):
    """All that sets one language apart."""

    name: str
    letters: str = _LATIN
    punctuation: str = ""  # what may stand between its letters, besides an apostrophe
    shared_list: str = ""  # wordfreq's code for its list, if that is not its own code
    spellings: tuple[Respelling, ...] = ()  # each adds spellings that the list lacks


LANGUAGES = {
    "ar": ReadyLanguage("Arabic", _ARABIC),
    "bg": ReadyLanguage("Bulgarian", _CYRILLIC),
    "bn": ReadyLanguage("Bengali", "\u0980-\u09e3"),
    "bs": ReadyLanguage("Bosnian", shared_list="sh"),
    "ca": ReadyLanguage("Catalan", punctuation="·"),
    "cs": ReadyLanguage("Czech"),
    "da": ReadyLanguage("Danish"),
    "de": ReadyLanguage("German"),
    "el": ReadyLanguage("Greek", "\u0390-\u03ce\u1f00-\u1fff"),
    "en": ReadyLanguage("English"),
    "es": ReadyLanguage("Spanish"),
    "fa": ReadyLanguage("Persian", _ARABIC, spellings=spellings.PERSIAN),
    "fi": ReadyLanguage("Finnish", punctuation=":"),
    "fil": ReadyLanguage("Filipino"),
    "fr": ReadyLanguage("French"),
    "he": ReadyLanguage(
        "Hebrew", "\u05d0-\u05ea", punctuation='"\u05f3\u05f4', spellings=spellings.HEBREW
    ),
    "hi": ReadyLanguage("Hindi", "\u0900-\u0963"),
    "hr": ReadyLanguage("Croatian", shared_list="sh"),
    "hu": ReadyLanguage("Hungarian"),
    "id": ReadyLanguage("Indonesian"),
    "is": ReadyLanguage("Icelandic"),
    "it": ReadyLanguage("Italian"),
    "ja": ReadyLanguage("Japanese", _HAN + _KANA),
    "ko": ReadyLanguage("Korean", _HANGUL),
    "lt": ReadyLanguage("Lithuanian"),
    "lv": ReadyLanguage("Latvian"),
    "mk": ReadyLanguage("Macedonian", _CYRILLIC),
    "ms": ReadyLanguage("Malay"),
    "nb": ReadyLanguage("Norwegian Bokmål"),
    "nl": ReadyLanguage("Dutch"),
    "pl": ReadyLanguage("Polish"),
    "pt": ReadyLanguage("Portuguese"),
    "ro": ReadyLanguage("Romanian", spellings=spellings.ROMANIAN),
    "ru": ReadyLanguage("Russian", _CYRILLIC),
    "sh": ReadyLanguage("Serbo-Croatian", spellings=spellings.SERBIAN),
    "sk": ReadyLanguage("Slovak"),
    "sl": ReadyLanguage("Slovenian"),
    "sr": ReadyLanguage("Serbian", shared_list="sh", spellings=spellings.SERBIAN),
    "sv": ReadyLanguage("Swedish", punctuation=":"),
    "ta": ReadyLanguage("Tamil", "\u0b82-\u0bd7"),
    "tr": ReadyLanguage("Turkish"),
    "uk": ReadyLanguage("Ukrainian", _CYRILLIC),
    "ur": ReadyLanguage("Urdu", _ARABIC),
    "vi": ReadyLanguage("Vietnamese"),
    "zh": ReadyLanguage("Chinese", _HAN, spellings=spellings.CHINESE),
}
"""The languages that ``load`` serves, by their codes."""

_ALIASES = {"no": "nb", "tl": "fil"}


def codes_in(name: str) -> tuple[str, ...]:
    """The languages of a name such as "en+fr", sorted; or none, if any part is no language."""
    codes = {_ALIASES.get(part, part) for part in name.lower().split("+")}
    return tuple(sorted(codes)) if codes <= LANGUAGES.keys() else ()

"""Ready languages: models that are built at run time from the user's own wordfreq."""

from __future__ import annotations

from typing import NamedTuple

from wordclf_fast.languages import spellings
from wordclf_fast.languages.spellings import Respelling
from wordclf_fast.model.stages.text import Rules

# Lower-case letters, as ranges of a regular expression.
_LATIN = "a-z\xdf-\xf6\xf8-\u024f\u1e00-\u1eff"
_ARABIC = "\u0620-\u063f\u0641-\u064a\u0671-\u06d3\u06d5"
_CYRILLIC = "\u0430-\u045f\u0491"
_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff"
_HANGUL = "\uac00-\ud7a3"
_KANA = "\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe"

_FRENCH = Rules(
    elided="c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu presqu entr", ligature=True
)
_ITALIAN = Rules(
    elided="c d l m n s t v ch gl un all coll dall dell nell sull quell quest bell sant tutt "
    "anch neanch com cos dov quand quant qual senz mezz grand buon nessun ciascun alcun "
    "qualcos nient vent trent quarant cent sott"
)
# Particles and verb endings, and then the morphemes that may stand before one.
_KOREAN = Rules(
    endings="이 가 은 는 을 를 의 에 에서 에게 에게서 께 한테 로 으로 로서 으로서 로써 으로써 "
    "로부터 으로부터 와 과 랑 도 만 나 이나 까지 부터 보다 처럼 마다 라 라고 라는 란 라도 "
    "인 일 임 입니다 들 적 다 고 며 으며 면 으면 면서 어 아 여 어서 아서 어야 아야 여야 게 "
    "지 기 음 던 지만 는데 는지 거나 도록 려고 다고 다는 다면 는다 습니다 습니까 어요 아요 "
    "세요 십시오 요 한 할 함 해 해서 해야 한다 합니다 된 될 됨 된다 됩니다 "
    "하 되 했 됐 었 았 였 겠 시키 받"
)
_POINTED = Rules(pointing=True)
_SCANDINAVIAN = Rules(compounds=True, links="s e")


class ReadyLanguage(NamedTuple):
    """What sets one language apart. Its fitted scale of quality is in models/scales.json."""

    name: str
    letters: str = _LATIN
    punctuation: str = ""  # what may stand between its letters, besides an apostrophe
    shared_list: str = ""  # wordfreq's code for its list, if that is not its own code
    spellings: tuple[Respelling, ...] = ()  # each adds spellings that the list lacks
    rules: Rules = Rules()
    segmented: bool = False  # whether its text is cut into words by the list


LANGUAGES = {
    "ar": ReadyLanguage("Arabic", _ARABIC, rules=_POINTED),
    "bg": ReadyLanguage("Bulgarian", _CYRILLIC, rules=_POINTED),
    "bn": ReadyLanguage("Bengali", "\u0980-\u09e3"),
    "bs": ReadyLanguage("Bosnian", shared_list="sh"),
    "ca": ReadyLanguage(
        "Catalan", punctuation="·", rules=Rules(elided="d l m n s t", enclitic="l ls m n ns s t")
    ),
    "cs": ReadyLanguage("Czech"),
    "da": ReadyLanguage("Danish", rules=_SCANDINAVIAN),
    "de": ReadyLanguage(
        "German", rules=Rules(compounds=True, links="s es n en", gender_signs=True)
    ),
    "el": ReadyLanguage("Greek", "\u0390-\u03ce\u1f00-\u1fff"),
    "en": ReadyLanguage("English"),
    "es": ReadyLanguage("Spanish"),
    "fa": ReadyLanguage("Persian", _ARABIC, spellings=spellings.PERSIAN, rules=_POINTED),
    "fi": ReadyLanguage("Finnish", punctuation=":", rules=Rules(compounds=True)),
    "fil": ReadyLanguage("Filipino"),
    "fr": ReadyLanguage("French", rules=_FRENCH),
    "he": ReadyLanguage(
        "Hebrew",
        "\u05d0-\u05ea",
        punctuation='"\u05f3\u05f4',
        spellings=spellings.HEBREW,
        rules=_POINTED,
    ),
    "hi": ReadyLanguage("Hindi", "\u0900-\u0963"),
    "hr": ReadyLanguage("Croatian", shared_list="sh"),
    "hu": ReadyLanguage("Hungarian"),
    "id": ReadyLanguage("Indonesian"),
    "is": ReadyLanguage("Icelandic", rules=Rules(compounds=True, links="s a ar u")),
    "it": ReadyLanguage("Italian", rules=_ITALIAN),
    "ja": ReadyLanguage("Japanese", _HAN + _KANA, segmented=True),
    "ko": ReadyLanguage("Korean", _HANGUL, rules=_KOREAN, segmented=True),
    "lt": ReadyLanguage("Lithuanian"),
    "lv": ReadyLanguage("Latvian"),
    "mk": ReadyLanguage("Macedonian", _CYRILLIC, rules=_POINTED),
    "ms": ReadyLanguage("Malay"),
    "nb": ReadyLanguage("Norwegian Bokmål", rules=_SCANDINAVIAN),
    "nl": ReadyLanguage("Dutch", rules=Rules(compounds=True, links="s e en")),
    "pl": ReadyLanguage("Polish"),
    "pt": ReadyLanguage("Portuguese", rules=Rules(elided="d n sant minh pel")),
    "ro": ReadyLanguage("Romanian", spellings=spellings.ROMANIAN),
    "ru": ReadyLanguage("Russian", _CYRILLIC, rules=_POINTED),
    "sh": ReadyLanguage("Serbo-Croatian", spellings=spellings.SERBIAN),
    "sk": ReadyLanguage("Slovak"),
    "sl": ReadyLanguage("Slovenian"),
    "sr": ReadyLanguage("Serbian", shared_list="sh", spellings=spellings.SERBIAN),
    "sv": ReadyLanguage("Swedish", punctuation=":", rules=_SCANDINAVIAN),
    "ta": ReadyLanguage("Tamil", "\u0b82-\u0bd7"),
    "tr": ReadyLanguage("Turkish", rules=Rules(dotless=True, any_enclitic=True)),
    "uk": ReadyLanguage("Ukrainian", _CYRILLIC, rules=_POINTED),
    "ur": ReadyLanguage("Urdu", _ARABIC, rules=_POINTED),
    "vi": ReadyLanguage("Vietnamese"),
    "zh": ReadyLanguage("Chinese", _HAN, spellings=spellings.CHINESE, segmented=True),
}
"""The languages that ``load`` serves, by their codes."""

_ALIASES = {"no": "nb", "tl": "fil"}


def codes_in(name: str) -> tuple[str, ...]:
    """The languages of a name such as "en+fr", sorted; or none, if any of them is no language."""
    codes = {_ALIASES.get(code, code) for code in name.lower().split("+")}
    return tuple(sorted(codes)) if codes <= LANGUAGES.keys() else ()

"""Strings that people mean, in the scripts other than Latin."""

import unicodedata
from collections.abc import Callable
from random import Random

import sources
import transliteration
from real import Writer

# The units of laughter and crying, which are typed several times over.
_LAUGHTER = {
    "CYRILLIC": "ха ах хе хи хах",
    "GREEK": "χα αχ χε χι",
    "ARABIC": "ه ه ه ها خ",
    "HEBREW": "ח ח חה",
    "DEVANAGARI": "हा ही हे",
    "THAI": "ฮ่า ฮา อิ ฮิ ๆ 5",
    "HANGUL": "ㅋ ㅋ ㅋ ㅎ ㅎ ㅠ ㅠ ㅜ ㅜㅠ ㅋㅎ ㄷ 하 흐 히",
    "KANA": "は ふ へ ハ ｗ",
}
# Korean chat shortens words to their initials, and draws faces with the vowels.
_BARE_JAMO = (
    "ㅇㅋ ㄱㄱ ㅇㅇ ㄴㄴ ㄱㅅ ㅈㅅ ㅊㅋ ㅅㄱ ㅂㅂ ㅂㅇ ㅎㅇ ㄹㅇ ㅇㅈ ㄷㄷ ㅁㄹ ㄱㅊ ㅇㄷ "
    "ㅉㅉ ㅎㄷㄷ ㅡㅡ ㅠㅠ ㅜㅜ ㅠ ㅜ ㅋ ㅋㅋ ㅎ ㅎㅎ ㅇㅅㅇ ㅇㅁㅇ ㄱㄱㄱ ㅇㅋㅇㅋ "
    "ㄱㅅㄱㅅ ㅊㅋㅊㅋ"
)
_WITHOUT_SPACES = ("THAI", "KANA")
_HALF_WIDTH = {ord(unicodedata.normalize("NFKC", chr(p))): p for p in range(0xFF66, 0xFF9E)}


class OtherWriter(Writer):
    def __init__(self, script: str, rng: Random) -> None:
        super().__init__(script, rng)
        self.script, self.space = script, "" if script in _WITHOUT_SPACES else " "
        self.messages = sources.messages(script)
        self.vocabularies = [sorted(set(" ".join(texts).split())) for texts in self.messages]

    def foreign_name(self) -> str:
        rng = self.rng
        if self.script not in transliteration.SCRIPTS:
            return self.name()
        names = (rng.choice(sources.latin_names()) for _ in range(rng.choice([1, 1, 1, 2])))
        text = " ".join(transliteration.transliterated(name, self.script, rng) for name in names)
        return self._cased(text.strip() or self.name())

    def message(self) -> str:
        """A sentence or a few of its words, in any language that is written in the script."""
        tokens = self.rng.choice(self.rng.choice(self.messages)).split()
        start = self.rng.randrange(len(tokens))
        text = " ".join(tokens[start : start + self.rng.choice([1, 1, 2, 3, 5, 12])])
        return text if sources.scripts_of(text) else self.word()

    def message_word(self) -> str:
        """Many languages that share the script have no list of words."""
        return self._cased(self.rng.choice(self.rng.choice(self.vocabularies)))

    def counted(self) -> str:
        """Numbers set against their units or endings, as in dates and prices."""
        pieces = [self._common(self.short_words) for _ in range(self.rng.choice([1, 1, 2]))]
        text = "".join(self._digits() + piece for piece in pieces)
        return self.rng.choice(["", "", self._common(self.home) + self.space]) + text

    def sentence(self) -> str:
        words = self._language()
        return self.space.join(self._common(words) for _ in range(self.rng.randint(2, 8)))

    def laughter(self) -> str:
        unit = self.rng.choice(_LAUGHTER[self.script].split())
        text = unit * self.rng.randint(2, 7 if len(unit) == 1 else 4)
        return self._cased(text) if unit != "5" else self.common_word() + text

    def lively_chat(self) -> str:
        """A few words, with a letter held, a word doubled, or laughter after them."""
        rng = self.rng
        words = [self._common(self.home, 5) for _ in range(rng.choice([1, 1, 2, 3, 4]))]
        word = words[at := rng.choice([-1, rng.randrange(len(words))])]
        held = rng.choice([len(word), len(word), rng.randint(1, len(word))])
        endings = [self.laughter(), " " + self.laughter(), self.space + word]
        if self.script == "HANGUL":
            endings += rng.sample(_BARE_JAMO.split(), 2)
        elif self.script == "THAI":
            endings += ["ๆ" * rng.choice([1, 1, 2, 3])]
        elif self.script == "KANA":
            endings += [rng.choice("ーーぁぃぇぉっ") * rng.randint(1, 4)]
        stretched = word[:held] + word[held - 1] * int(5 ** rng.random()) + word[held:]
        words[at] = stretched if rng.random() < 0.5 else word + rng.choice(endings)
        return self.space.join(words)

    def bare_jamo(self) -> str:
        return self.rng.choice(["", " "]).join(
            self.rng.sample(_BARE_JAMO.split(), self.rng.choice([1, 1, 1, 2]))
        )

    def other_form(self) -> str:
        """As some systems store text: decomposed, or with katakana in half width."""
        text = self.rng.choice([self.name, self.sentence])()
        return unicodedata.normalize("NFD", text).translate(_HALF_WIDTH)

    def coded(self) -> str:
        """A plate or a part number, in the script's own capitals."""
        return "".join(
            self.rng.choice(self.home[:5000])[0].upper() if char.isalpha() else char
            for char in self.rng.choice([self.coder.plate, self.coder.part_number])()
        )

    def makers(self) -> dict[Callable[[], str], float]:
        shares = {
            self.word: 24,
            self.common_word: 4,
            self.name: 16,
            self.foreign_name: 40,
            self.short_name: 3,
            self.full_name: 8,
            self.phrase: 3,
            self.sentence: 8,
            self.message: 10,
            self.message_word: 14,
            self.counted: 2,
            self.quoted: 1.5,
            self.chat: 3,
            self.lively_chat: 6,
            self.laughter: 0.5,
            self.other_form: 1,
            self.bare_jamo: 4 * (self.script == "HANGUL"),
        }
        if self.script in ("CYRILLIC", "GREEK"):
            shares |= {self.unlisted_name: 8, self.slip: 2, self.acronym: 2.5, self.handle: 8}
            shares |= {self.short_handle: 4, self.short_answer: 3, self.coded: 2}
        return shares

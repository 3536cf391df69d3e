"""Strings that people mean: words, names, handles, identifiers, addresses and short answers."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random

import sources
from codes import Coder

# Other spellings of the same sounds, in names that come from other scripts.
_RESPELLINGS = re.findall(
    r"(\S+)>(\S*)",
    "kh>h kh>ch zh>j zh>sh ya>ia ya>ja yu>iu yu>ju iy>y iy>ij ov>off ev>eff ch>tch ch>tsch "
    "sh>sch ts>tz ts>c v>w y>j i>y u>ou u>oo i>ee k>q g>gh d>dh b>bh j>dj j>dzh '>",
)
_VOWELS = "aeiouyаеиоуыэюяієαεηιουω"
_SYLLABLE = re.compile(rf"[^\W{_VOWELS}]*[{_VOWELS}]+(?:[^\W{_VOWELS}]+\b)?")
_SEPARATORS = [" "] * 14 + [", ", ", ", ". ", "-", "/", " - ", " & ", " (", "! "]
_CHAT = re.findall(
    r"\w+",
    "afaik afk asap bc bday bf bff brb btw cya dm dw fb ffs ftw fwiw fyi gf gg gl glhf gm gn gr8 "
    "gtg hbd hbu hf hmu idc idk iirc ikr ily imho imo irl jk k kk l8r lmao lmk msg nbd ngl np nvm "
    "ofc ok omg omw pls plz ppl rly rn rofl smh sry tbd tbh tfw thx tks tldr tmrw tnx ttyl txt ty "
    "tysm u ur wbu wdym wfh wp wtf wth wyd xd xoxo xx yw",
)
_DOMAINS = "com org net edu io io io io co me ai tv dev app ru de fr uk nl pl br jp cn in it eu"
# How the names of software packages start and end.
_PACKAGE_STARTS = "lib lib lib lib python3- py node- ruby- golang- rust- php- r- perl- x g k q"
_PACKAGE_ENDS = "-dev -dev -doc -data -utils -tools -common -bin -cli -perl -java -js .js -rs d"


class Writer:
    """Each method without an underscore returns one sort of real string."""

    def __init__(self, script: str, rng: Random) -> None:
        self.rng, self.latin = rng, script == "LATIN"
        self.languages = sources.word_lists(script)
        self.names = sources.name_lists(script)
        # A long list gets more draws, but far fewer than in proportion.
        self.name_weights = list(accumulate(len(names) ** 0.6 for names in self.names))
        self.home = sources.common_words("en") if self.latin else self.languages[-1]
        self.short_words = [word for word in self.home[:12_000] if len(word) <= 4]
        self.shortest_words = [word for word in self.home[:8000] if len(word) <= 3]
        self.coder = Coder(self._initials, rng)

    def _language(self) -> list[str]:
        return self.home if self.rng.random() < 0.4 else self.rng.choice(self.languages)

    def _common(self, words: Sequence[str], commonest: int = 0) -> str:
        """Drawn about as often as it is used, by Zipf's law."""
        span = min(len(words), 30_000)
        return words[int((commonest + 1) * (span / (commonest + 1)) ** self.rng.random()) - 1]

    def _cased(self, text: str) -> str:
        return self.rng.choices([str.lower, str.title, str.upper], [9, 8, 3])[0](text)

    def _digits(self) -> str:
        return str(int(10 ** self.rng.uniform(0, 4.2)))

    def _initials(self, most: int = 4) -> str:
        words = self.rng.choice([self._language(), self._language(), self.rng.choice(self.names)])
        firsts = (self.rng.choice(words[:5000])[0] for _ in range(self.rng.randint(2, most)))
        return "".join(firsts).lower()

    def _short_form(self, word: str) -> str:
        if self.rng.random() < 0.6:
            return word[: self.rng.randint(3, 4)]
        return (word[0] + re.sub("[aeiou]", "", word[1:]))[: self.rng.randint(3, 4)]

    def _any_name(self) -> str:
        return self.rng.choice(self.rng.choices(self.names, cum_weights=self.name_weights)[0])

    def word(self) -> str:
        return self._cased(self.rng.choice(self.rng.choice([*self.languages, *[self.home] * 4])))

    def common_word(self) -> str:
        return self._cased(self._common(self._language(), 30))

    def rare_word(self) -> str:
        return self.rng.choice(sources.english_list())

    def romanised(self) -> str:
        lists = sources.romanised_lists()
        word = (
            self._any_name() if self.rng.random() < 0.4 else self.rng.choice(self.rng.choice(lists))
        )
        word = word.lower()
        for old, new in self.rng.sample(_RESPELLINGS, 4):
            word = word.replace(old, new, 1)
        return self._cased(word)

    def name(self) -> str:
        name = self._any_name()
        return name if self.rng.random() < 0.6 else self._cased(name)

    def short_name(self) -> str:
        """These look most like a few stray keys, so they need more weight than their number."""
        while (
            not 2
            < len(name := self.rng.choice([self.name, self.romanised][: 1 + self.latin])())
            < 5
        ):
            pass
        return name.title()

    def unlisted_name(self) -> str:
        """The start of one name and the end of another of its list, or a syllable said twice."""
        names = self.rng.choices(self.names, cum_weights=self.name_weights)[0]
        start, end = (_SYLLABLE.findall(self.rng.choice(names).lower()) or [""] for _ in range(2))
        if self.rng.random() < 0.04:
            start = start[:1] * 2
        elif self.latin and self.rng.random() < 0.25:
            start = _SYLLABLE.findall(self.romanised().lower()) or start
        name = "".join(start[: self.rng.randint(1, 2)] + end[-self.rng.randint(1, 2) :])
        return self.rng.choice([str.title, str.title, str.lower])(name or self._any_name())

    def full_name(self) -> str:
        makers = [self._any_name, self.short_name, self.unlisted_name, self.romanised]
        chosen = self.rng.choices(
            makers, [4, 1, 3, 3 * self.latin], k=self.rng.choice([2, 2, 2, 3])
        )
        names = [make().title() for make in chosen]
        if self.rng.random() < 0.15:
            names[0] = self.rng.choice([names[0][:1] + ".", self._initials(3).upper()])
        name = self.rng.choice([" ", " ", " ", "-", ", "]).join(names)
        return name if self.rng.random() < 0.6 else self._cased(name)

    def slip(self) -> str:
        """A typo, or a letter held for effect."""
        word = self._common(self._language(), 50)
        at = self.rng.randrange(len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        held = letter * (self.rng.randint(2, 4) if letter in "aeoumhsyzаоео" else 2)
        if len(word) < 5:
            return self._cased(head + held + tail)
        return self._cased(head + self.rng.choice([held, "", tail[:1] + letter]) + tail)

    def acronym(self) -> str:
        initials = self._initials(5 if self.rng.random() < 0.3 else 4).upper()
        if self.rng.random() < 0.3:
            return self._cased(self.rng.choice("./&").join(initials[:3]))
        return initials + self.rng.choice(["", "", "", "", "", "s" * self.latin, self._digits()])

    def styled_acronym(self) -> str:
        """Its minor words are in small letters, as in IoT, SaaS and iOS. It is seldom alone."""
        letters = [*self._initials().upper()]
        at = self.rng.randrange(len(letters) + 1)
        letters.insert(at, self.rng.choice("aooiehtp"))
        words = [self.common_word() for _ in range(self.rng.randint(0, 2))]
        return " ".join(self.rng.sample([*words, "".join(letters)], len(words) + 1))

    def short_handle(self) -> str:
        """Initials or a short word, perhaps with a number: a firm, a product or a postcode."""
        letters = self.rng.choice(
            [self._initials(5), self._initials(), self.rng.choice(self.short_words)]
        )
        at = self.rng.choice([0, 1, len(letters), len(letters)])
        letters = letters[: self.rng.choice([1, 2, 5, 5, 5, 5])]
        digits = self._digits() * (len(letters) < 3 or self.rng.random() < 0.3)
        return self.rng.choice([str, str, str, str.upper])(letters[:at] + digits + letters[at:])

    def handle(self) -> str:
        """A user name or a domain: pieces run together."""
        words = self._language()
        makers: list[Callable[[], str]] = [
            lambda: self._common(words, 60),
            lambda: re.sub(r"\W", "", self._any_name()),
            lambda: self._initials(4),
            lambda: self._short_form(self._common(words, 200)),
        ]
        count = self.rng.choice([1, 2, 2, 2, 2, 3, 3, 4])
        pieces = [make() for make in self.rng.choices(makers, [12, 4, 5, 2], k=count - 1)]
        pieces.insert(self.rng.randrange(count), self.rng.choices(makers[:2], [3, 1])[0]())
        if self.rng.random() < (0.9 if count == 1 else 0.2):
            number = self.rng.choice([self._digits(), self._digits(), *"24"])
            pieces.insert(self.rng.choice([0, 1, count, count]), number)
        case = self.rng.choices([str.lower, str.title, str.upper], [14, 5, 1])[0]
        return self.rng.choice([""] * 8 + [*"-_."]).join(map(case, pieces))

    def user_name(self) -> str:
        """Initials and a surname, as employers and schools hand them out."""
        rng = self.rng
        names = rng.choices(self.names, cum_weights=self.name_weights)[0]
        surname = rng.choice(rng.choice([names, names, sources.english_surnames()]))
        surname = re.sub(r"\W", "", surname.split()[-1])
        initials = "".join(rng.choice(names)[0] for _ in range(rng.choice([1, 1, 1, 2, 2])))
        pieces = [initials, surname][:: rng.choice([1, 1, 1, 1, 1, -1])]
        name = rng.choice([""] * 10 + [*"._"]).join(pieces) + self._digits() * (rng.random() < 0.3)
        return name.lower() if rng.random() < 0.9 else name

    def _numeronym(self) -> str:
        """A word with its inner letters counted, as in i18n, or two initials about a number."""
        word = self._common(self.home, 200)
        return word[0] + str(self.rng.choice([len(word[1:-1]), 2])) + word[-1]

    def package(self) -> str:
        rng = self.rng
        makers: list[Callable[[], str]] = [
            lambda: rng.choice(sources.identifier_words()),
            lambda: self._common(self.home, 200),
            self._initials,
            lambda: self._short_form(self._common(self.home, 200)),
            self._numeronym,
        ]
        chosen = rng.choices(makers, [5, 4, 3, 2, 0.5], k=rng.choice([1, 2, 2, 3]))
        pieces = [make() for make in chosen]
        name = "".join(piece + rng.choice(["", "", "", "-", "-", "-", "2"]) for piece in pieces[1:])
        name += pieces[0] + rng.choice(["", "", "", str(rng.randrange(13))])
        start, end = (rng.choice(each.split()) for each in (_PACKAGE_STARTS, _PACKAGE_ENDS))
        return rng.choice([start + name, start + name, start + name + end, name + end])

    def product(self) -> str:
        """A title with a part number or two in it."""
        makers = [lambda: self._common(self.home, 200).title(), self.name, self.acronym]
        tokens = [make() for make in self.rng.choices(makers, [6, 1, 1], k=self.rng.randint(1, 5))]
        for _ in range(self.rng.choice([1, 1, 2])):
            tokens.insert(self.rng.randint(1, len(tokens)), self.coder.part_number())
        return " ".join(tokens)

    def chat_initials(self) -> str:
        """The initials of everyday phrases, and words without their vowels: brb, ty, pls."""
        makers: list[Callable[[], str]] = [
            lambda: "".join(self._common(self.home, 3)[0] for _ in range(self.rng.randint(2, 3))),
            lambda: self.rng.choice(_CHAT),
            lambda: self._common(self.home, 10),
        ]
        count = self.rng.choice([1, 2, 2, 3])
        return " ".join(make() for make in self.rng.choices(makers, [1, 6, 2], k=count))

    def identifier(self) -> str:
        return self.rng.choice(sources.identifiers())

    def made_identifier(self) -> str:
        makers: list[Callable[[], str]] = [
            lambda: self._common(self.home, 60).title(),
            lambda: self._short_form(self._common(self.home, 200)).title(),
            lambda: self._initials().upper(),
            lambda: self.rng.choice(sources.identifier_words()).title(),
            lambda: self._initials(2)[: self.rng.randint(1, 2)].title(),
            self._digits,
        ]
        pieces = [
            make()
            for make in self.rng.choices(makers, [7, 4, 3, 6, 1, 1], k=self.rng.randint(1, 7))
        ]
        pieces.insert(self.rng.randint(0, len(pieces)), self.rng.choice([makers[0], makers[3]])())
        if self.rng.random() < 0.25:  # the prefix of a library or a type
            pieces.insert(0, self._initials()[: self.rng.randint(1, 4)])
        style = self.rng.random()
        if style < 0.6:
            return (pieces[0].lower() if style < 0.35 else pieces[0]) + "".join(pieces[1:])
        return (str.lower if style < 0.85 else str.upper)("_".join(pieces))

    def phrase(self, size: int = 0) -> str:
        words = self._language()
        makers = [lambda: self._common(words), self.name, self.acronym, self._digits, self.slip]
        makers += [self.handle]
        count = size or self.rng.choice([2, 2, 2, 3, 3, 4, 5, 7])
        tokens = [make() for make in self.rng.choices(makers, [40, 4, 3, 2, 1, 2], k=count)]
        text = "".join(token + self.rng.choice(_SEPARATORS) for token in tokens).strip(" ,-/&(")
        return self.rng.choice([str, str, str, str.capitalize, str.title, str.upper])(text)

    def quoted(self) -> str:
        """A straight quotation mark reads as an apostrophe, and may be a part of its own."""
        text = self.rng.choice([self.name, self.word, self.phrase])()
        text = "'" + text + self.rng.choice(["'", "'", "'", "!'", ".'", ")' '", ""])
        return self.rng.choice([text, text, f"{self.common_word()} {text}"])

    def short_answer(self) -> str:
        """Initials and short forms, as in job titles, chat and lists of tools."""
        makers = [self.acronym, lambda: self.rng.choice(self.short_words), self.common_word]
        tokens = [make() for make in self.rng.choices(makers, [2, 4, 1], k=self.rng.randint(1, 3))]
        return self.rng.choice(_SEPARATORS).join(tokens)

    def chat(self) -> str:
        """Common words and short forms of under four letters, which mash also hits on."""
        words = [self.rng.choice(self.shortest_words) for _ in range(self.rng.choice([1, 2, 2]))]
        return self.rng.choice([str, str, str.capitalize])(" ".join(words))

    def site(self) -> str:
        """A bare domain. Its ending is short, and must not pass for two stray keys."""
        name = self.rng.choice([self.handle, self.slip, self.common_word])()
        return f"{name}.{self.rng.choice(_DOMAINS.split())}".lower()

    def unshifted_answer(self) -> str:
        """Acronyms that were typed without the shift key, beside one another or a word."""
        makers = [self._initials, self._initials, self.common_word]
        return " ".join(make() for make in self.rng.sample(makers, 2)).lower()

    def address(self) -> str:
        ending = self.rng.choice(["com", "com", "org", "net", "io", "co.uk", self._initials(2)])
        site = f"{self.handle().lower()}.{ending}"
        if self.rng.random() < 0.4:
            return f"{self.handle().lower()}@{site}"
        path = [self.handle() for _ in range(self.rng.choice([0, 0, 1, 2]))]
        return self.rng.choice(["", "", "www.", "https://", "http://www."]) + "/".join(
            [site, *path]
        )

    def makers(self) -> dict[Callable[[], str], float]:
        """Each maker's share. Names get the most, since rejecting one is the worst fault."""
        return {
            self.word: 16,
            self.common_word: 4,
            self.name: 60,
            self.short_name: 12,
            self.unlisted_name: 36,
            self.full_name: 21,
            self.slip: 1,
            self.acronym: 2,
            self.styled_acronym: 1,
            self.short_handle: 1,
            self.handle: 14,
            self.phrase: 7,
            self.quoted: 1.5,
            self.short_answer: 4,
            self.chat: 1.5,
            self.rare_word: 2,
            self.romanised: 39,
            self.site: 4,
            self.unshifted_answer: 2,
            self.address: 3,
            self.identifier: 4,
            self.made_identifier: 7,
            self.user_name: 16,
            self.package: 24,
            self.product: 1,
            self.chat_initials: 2,
            **self.coder.makers(),
        }

"""Generated junk: keyboard mash, repetition and machine strings."""

import base64
import math
import string
import uuid
from collections.abc import Callable
from itertools import cycle
from random import Random

from wordclf_fast.junk.keyboards import HOME_ROW, KEYBOARDS, STAGGER, Keyboard, types_letter

_FAVOURITES = string.ascii_lowercase + "aeiu" * 3 + "dghjkoprsty" + "aers"  # on a Latin keyboard
_LONGEST_ACRONYM = 4  # up to this many capitals could stand for anything
_LONGER_THAN_CODES = 28  # of capitals and digits, only a few countries' IBANs are as long


def generated_junk(script: str, count: int, seed: int) -> list[str]:
    """Junk of every sort from the script's keyboards, in the shares that the shipped tables saw."""
    rng = Random(seed)
    shares = {
        (keyboard.typed, make): keyboard.share * share
        for keyboard in KEYBOARDS[script]
        for make, share in Masher(keyboard, rng).makers(script).items()
    }
    return [typed(make()) for typed, make in rng.choices([*shares], [*shares.values()], k=count)]


class Masher:
    """Each method without an underscore returns the keys pressed for one sort of junk."""

    def __init__(self, keyboard: Keyboard, rng: Random) -> None:
        self.rng, self.rows, self.letters = rng, keyboard.rows, keyboard.letters()
        self.home_row = keyboard.letters(HOME_ROW)

    def _size(self, median: float, least: int = 3) -> int:
        return min(max(round(self.rng.lognormvariate(math.log(median), 0.55)), least), 60)

    def _cased(self, text: str) -> str:
        """Phones put a capital first."""
        return self.rng.choices([text, text.capitalize(), text.upper()], [15, 3, 2])[0]

    def _hand(self, rows: list[str], column: float, spread: float) -> Callable[[], str]:
        """A Gaussian over the keys near where the hand rests. Its fingers may fall in turn."""
        rng = self.rng
        x, y = rng.gauss(column, 0.8 * spread), rng.gauss(HOME_ROW - 0.1, 0.4 * spread)
        width, height = spread * rng.uniform(0.8, 1.5), spread * rng.uniform(0.3, 0.7)
        rolling, drumming = rng.choice([0, 0, 0.3, 0.5]), rng.choice([0, 0, 0, 0.6, 0.8])
        first = min(max(round(x - 1.5), 0), 6)
        fingers = cycle(rows[rng.choice([1, 2, 2, 2])][first : first + rng.randint(3, 4)])

        def press() -> str:
            if rng.random() < drumming:
                return next(fingers)
            while True:
                row = round(rng.gauss(y, height))
                if 0 <= row < len(rows):
                    at = round(rng.gauss(x, width) - STAGGER[row])
                    on_row = 0 <= at < len(rows[row])
                    if on_row and (types_letter(rows[row][at]) or rng.random() < 0.2):
                        keys = rows[row][at :: rng.choice([1, 1, -1])]
                        return keys[: rng.randint(2, 3) if rng.random() < rolling else 1]

        return press

    def _mash(self, size: int, spaces: float) -> str:
        rng, rows = self.rng, self.rows
        columns = rng.choice([[1.5], [2.5], [3.5], [4.5], [6.0], *[[2.2, 6.3]] * 5])
        spread = rng.choice([0.8, 1, 1, 1, 1.4, 1.6])
        hands = [self._hand(rows, column, spread) for column in columns]
        switch = rng.choice([0.25, 0.4, 0.6, 0.95])  # two thumbs take turns
        retype, doubles = rng.choice([0, 0, 0.1, 0.25]), rng.choice([0.1, 0.3, 1])
        hand, text = rng.randrange(len(hands)), ""
        while len(text) < size:
            if len(text) >= 2 and rng.random() < retype:
                text += text[-rng.randint(2, 4) :]
            elif (keys := hands[hand]())[0] != text[-1:] or rng.random() < doubles:
                text += keys + " " * (rng.random() < spaces)
                hand = (hand + (rng.random() < switch)) % len(hands)
        return text[:size].strip()

    def mash(self) -> str:
        text = self._mash(self._size(8), 0)
        return self._cased(text) if len(text) > _LONGEST_ACRONYM else text

    def spaced_mash(self) -> str:
        text = self._mash(self._size(16, 6), self.rng.uniform(0.08, 0.35))
        return self._cased(text.replace(" ", "-") if self.rng.random() < 0.03 else text)

    def short_mash(self) -> str:
        """The least that gets past a required field."""
        text = self._mash(self.rng.randint(3, 6), 0)
        return text.capitalize() if self.rng.random() < 0.25 else text

    def broken_mash(self) -> str:
        """A thumb on the space bar cuts it into pieces of a few keys."""
        return self._mash(self.rng.randint(4, 20), self.rng.uniform(0.25, 0.5))

    def home_keys(self) -> str:
        """Any keys of the home row, in any order."""
        return self._cased("".join(self.rng.choices(self.home_row, k=self._size(8, 6))))

    def numbered_mash(self) -> str:
        """As typed where a user name must be new, or must hold a digit."""
        rng, size = self.rng, self._size(8, 5)
        letters = self._mash(size, 0) if rng.random() < 0.5 else self._drawn(self.letters, 9, 7)
        number = rng.choice([str(int(10 ** rng.uniform(0, 4.5)))] * 4 + ["123"])
        return rng.choice([letters, letters, letters, letters.capitalize()]) + number

    def rolls(self) -> str:
        """Fingers rolled along the rows."""
        rng, rows = self.rng, self.rows
        size, text = self._size(8, 4), ""
        while len(text) < size:
            row = rng.choices(rows, [0.3, 3, 5, 2])[0][:: rng.choice([1, 1, 1, -1])]
            start = rng.choice([0, rng.randrange(8)])
            run = row[start : start + rng.choice([2, 3, 3, 4, 4, 5, 6, 10])]
            text += (run + " " * (rng.random() < 0.12)) * rng.choice([1, 1, 2, 3])
        return self._cased(text[: size + 2].strip())

    def repetition(self) -> str:
        rng, size = self.rng, self.rng.choice([1, 1, 2, 2, 3, 3, 4])
        unit = (
            self._mash(size, 0)
            if rng.random() < 0.5
            else "".join(rng.choices(self.letters, k=size))
        )
        text = (unit * 60)[: self._size(10, 3 * size)]
        if rng.random() < 0.3:
            at = rng.randrange(len(text) + 1)
            text = text[:at] + self._mash(rng.randint(1, 3), 0) + text[at:]
        return self._cased(text)

    def few_keys(self) -> str:
        keys = self._mash(self.rng.randint(2, 4), 0)
        return self._cased("".join(self.rng.choices(keys, k=self._size(12, 8))))

    def _drawn(self, characters: list[str] | str, median: float, least: int) -> str:
        return "".join(self.rng.choices(characters, k=self._size(median, least)))

    def random_letters(self) -> str:
        return self._cased(self._drawn(self.letters, 12, 7))

    def favourite_letters(self) -> str:
        """A touch typist's fingers go to the letters that they type most, in any order."""
        return self._cased(self._drawn(_FAVOURITES, 12, 8))

    def random_case(self) -> str:
        return self._drawn(self.letters + [char.upper() for char in self.letters], 9.5, 7)

    def random_characters(self) -> str:
        """Never only capitals and digits, since part numbers and references look just so."""
        capitals = [char.upper() for char in self.letters]
        letters = self.rng.choice([self.letters, self.letters + capitals])
        signs = "!@#$%^&*_-+=" * (self.rng.random() < 0.1)
        return self._drawn([*letters, *string.digits, *signs], 13, 8)

    def hexadecimal(self) -> str:
        if self.rng.random() < 0.1:
            return str(uuid.UUID(int=self.rng.getrandbits(128)))
        digits = self._drawn("0123456789abcdef", 13, 8)
        is_hash = len(digits) >= _LONGER_THAN_CODES
        return digits.upper() if is_hash and self.rng.random() < 0.25 else digits

    def encoded(self) -> str:
        size = self._size(14, 6)
        text = self._drawn(string.ascii_lowercase + "eeta   ", size, 6).encode()
        return base64.b64encode(self.rng.choice([text, self.rng.randbytes(size)])).decode()

    def token(self, size: int) -> str:
        """One part, to stand among real ones."""
        makers = [self.rolls, self.random_letters, self.random_case, self.repetition]
        text = self._mash(size, 0) if self.rng.random() < 0.5 else ""
        while len(text) < size:
            text += self.rng.choice(makers)().replace(" ", "")
        return text[:size]

    def makers(self, script: str) -> dict[Callable[[], str], float]:
        """Each maker's share. Other scripts get few machine strings, and more of the home row."""
        if script != "LATIN":
            has_case = self.letters[0].upper() != self.letters[0]
            return {
                self.mash: 62,
                self.spaced_mash: 30,
                self.rolls: 16,
                self.repetition: 7,
                self.few_keys: 3,
                # Foreign names in Cyrillic and Greek are so varied that fewer would go uncaught.
                self.random_letters: 120 if has_case else 6,
                self.random_case: 20 * has_case,
                self.random_characters: 4,
                self.home_keys: 50,
            }
        return {
            self.mash: 87,
            self.short_mash: 14,
            self.spaced_mash: 30,
            self.broken_mash: 14,
            self.numbered_mash: 6,
            self.home_keys: 2,
            self.rolls: 4,
            self.repetition: 10,
            self.few_keys: 4,
            self.favourite_letters: 4,
            self.random_letters: 3,
            self.random_case: 20,
            self.random_characters: 4,
            self.hexadecimal: 3,
            self.encoded: 2,
        }

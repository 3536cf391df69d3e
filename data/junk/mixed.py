"""Fields that hold both real parts and mash. They teach how much one part may count."""

from collections.abc import Callable
from random import Random

from real import Writer

from wordclf_fast.junk.keyboards import KEYBOARDS
from wordclf_fast.junk.noise import Masher

_MAIL_HOSTS = ["gmail", "yahoo", "hotmail", "outlook", "mail", "email", "aol", "icloud"]
_FIELD_WORDS = ["Street", "St", "Road", "Rd", "Avenue", "Lane", "Ltd", "Inc", "LLC", "GmbH", "Co"]


class Mixer:
    def __init__(self, script: str, writer: Writer, rng: Random) -> None:
        keyboard = KEYBOARDS[script][0]
        self.writer, self.rng, self.latin = writer, rng, script == "LATIN"
        self.masher, self.typed = Masher(keyboard, rng), keyboard.typed

    def _token(self, size: int) -> str:
        return self.typed(self.masher.token(size))

    def _beside(self, text: str, token: str) -> str:
        parts = text.split()
        parts.insert(self.rng.randint(0, len(parts)), token)
        return " ".join(parts)

    def _mail(self, user: str) -> str:
        host = self.rng.choice([self.rng.choice(_MAIL_HOSTS), self.writer.common_word().lower()])
        return f"{user}@{host}.{self.rng.choice(['com', 'com', 'com', 'org', 'net', 'de'])}"

    def _street_or_firm(self, name: str) -> str:
        number = f"{self.rng.randrange(1, 300)} " * (self.rng.random() < 0.5)
        return f"{number}{name} {self.rng.choice(_FIELD_WORDS)}"

    def sentence_with_an_odd_token(self) -> str:
        token = self._token(self.rng.randint(5, 16))
        return self._beside(self.writer.phrase(len(token) // 2 + self.rng.randint(2, 6)), token)

    def real_address(self) -> str:
        if self.rng.random() < 0.5:
            return self._mail(self.rng.choice([self.writer.user_name, self.writer.handle])())
        return self._street_or_firm(self.rng.choice([self.writer.name, self.writer.acronym])())

    def half_mash(self) -> str:
        writer, rng = self.writer, self.rng
        text = rng.choice(
            [writer.name, writer.name, writer.common_word, lambda: writer.phrase(2)]
        )()
        return self._beside(text, self._token(max(6, round(len(text) * rng.uniform(0.6, 1.5)))))

    def mashed_address(self) -> str:
        token = self._token(self.rng.randint(6, 12))
        if self.rng.random() < 0.5:
            return self._mail(token.lower())
        return self._street_or_firm(self.rng.choice([token, token.capitalize()]))

    def real_makers(self) -> dict[Callable[[], str], float]:
        """Each maker's share of all the real strings."""
        if self.latin:
            return {self.sentence_with_an_odd_token: 0.035, self.real_address: 0.015}
        return {self.sentence_with_an_odd_token: 0.05}

    def junk_makers(self) -> dict[Callable[[], str], float]:
        if self.latin:
            return {self.half_mash: 0.015, self.mashed_address: 0.012}
        return {self.half_mash: 0.05}

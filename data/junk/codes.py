"""Codes that people copy into forms, made from their formats: postcodes, part numbers and more."""

import string
from collections.abc import Callable
from random import Random

import pycountry

# In a format, @ is a capital, # a digit, and * either. Commas part the formats.
_POSTCODES = (
    "@#@ #@#,@#@ #@#,@#@#@#,@#@-#@#,"  # Canada
    "@# #@@,@## #@@,@@# #@@,@@## #@@,@#@ #@@,@@#@ #@@,@@##@@,@@###@@,"  # the United Kingdom
    "#### @@,####@@,@## ****,@##****,"  # the Netherlands and Ireland
    "@####@@@,@@@ ####,@@####,@@-####,@-#####,@@#-####,@@ ##,@@ #####,@@@@ #@@"
)
_PLATES = (
    "@@## @@@,@@##@@@,#@@@###,@@@-####,@@@ ###,@@-###-@@,@@ ### @@,@-@@ ####,#### @@@,"
    "##-@@@-#,@@@#@##,@@##@@####,@### @@@,@@ #####"
)
_REFERENCES = (
    "@@######@,@########,@@#######,@@#########,@@#########@@,@@@@#######,"  # papers, VAT, freight
    "#@******##########,@@##@@@@##############,@@####################,"  # parcels and IBANs
    "@@@@@@**,@@@@@@**###,@@@@@####@,##@@@@@####@#@*,@@@@@@##@##@###@,"  # BICs and tax numbers
    "@#********,******,******,********,***@@*#*#@@######,#@@@@##@#@@######,"  # bookings and VINs
    "@##.#,@@@-####-######,@@####,#@####"
)
_EXCHANGES = "L TO V AX NS BO HK T DE F PA AS MI MC SW ST OL CO HE SA MX KS SS SZ TW SI NZ JK A B"
_COUNTRIES = [country.alpha_2 for country in pycountry.countries]
# SEDOLs and FIGIs have no vowels, and part numbers few.
_CONSONANTS = "BCDFGHJKLMNPQRSTVWXYZ"


class Coder:
    """Each method without an underscore returns one sort of code."""

    def __init__(self, initials: Callable[[int], str], rng: Random) -> None:
        self.initials, self.rng = initials, rng

    def _filled(self, form: str, capitals: str = string.ascii_uppercase) -> str:
        choices = {"@": capitals, "#": string.digits, "*": capitals + 2 * string.digits}
        return "".join(self.rng.choice(choices.get(char, char)) for char in form)

    def _any_of(self, forms: str) -> str:
        return self._filled(self.rng.choice(forms.split(",")))

    def _letters(self, size: int) -> str:
        """Often the initials of something, and else as good as random."""
        if self.rng.random() < 0.4 and (initials := self.initials(6)[:size]).isascii():
            return initials.upper()
        return self._filled("@" * size, string.ascii_uppercase + _CONSONANTS)

    def postcode(self) -> str:
        return self._any_of(_POSTCODES)

    def typed_postcode(self) -> str:
        """People do not always reach for the shift key."""
        spaced = [form for form in _POSTCODES.split(",") if " " in form]
        return self._filled(self.rng.choice(spaced)).lower()

    def plate(self) -> str:
        return self._any_of(_PLATES)

    def reference(self) -> str:
        return self._any_of(_REFERENCES)

    def security(self) -> str:
        """An ISIN, or the national number within one, such as a CUSIP, SEDOL or WKN."""
        rng = self.rng
        padded = self._letters(rng.randint(3, 6)).rjust(9, "0")
        forms = ["#########", "#####@###", "#####*@@#", "@###**###", "00@*****#", "000@#****"]
        form = rng.choice([*forms, "@###@####", "@@@@#####", "@#####**#", "*********", padded])
        number = self._filled(form, rng.choice([_CONSONANTS, string.ascii_uppercase]))
        if rng.random() < 0.15:
            return number.lstrip("0")
        return rng.choice(_COUNTRIES) + number + self._filled("#")

    def ticker(self) -> str:
        rng = self.rng
        symbol = self._letters(rng.choice([2, 3, 3, 3, 4, 4, 4]))
        symbol += rng.choice(["", "", "", "", "", "", *"FUWY", "-" + self._letters(1)])
        if rng.random() < 0.1:
            symbol = self._filled(rng.choice(["#@@", "@#@", "@@#", "@@@@#", "####", "#@#@"]))
        return symbol + ("." + rng.choice(_EXCHANGES.split())) * (rng.random() < 0.5)

    def part_number(self) -> str:
        """Capitals and digits in turn: a series, a size, a variant, a colour."""
        rng, pieces = self.rng, []
        first = rng.random() < 0.15
        for place in range(first, first + rng.choice([2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6])):
            if place % 2:
                digits = self._filled("#" * rng.choice([1, 1, 2, 2, 2, 3, 3, 4]))
                pieces.append(digits + rng.choice(["", "", "", "0", "00"]))
            else:
                pieces.append(self._letters(rng.choice([1, 1, 2, 2, 3] + [3, 4, 5] * (not place))))
            pieces.append(rng.choice("---/ .") * (rng.random() < 0.12))
        return "".join(pieces[:-1])

    def scientific_name(self) -> str:
        """A compound, gene or standard, whose capitals and number may have a small suffix."""
        number = self._filled("#" * self.rng.randint(1, 4))
        suffix = self._filled(self.rng.choice(["@", "@", "@#", "@#"]), "aabbcdeiprsvx")
        return self._letters(self.rng.randint(1, 4)) + number + suffix

    def makers(self) -> dict[Callable[[], str], float]:
        return {
            self.postcode: 2,
            self.typed_postcode: 0.2,
            self.plate: 0.5,
            self.reference: 1,
            self.security: 2,
            self.ticker: 4,
            self.part_number: 4,
            self.scientific_name: 0.6,
        }

"""The shipped junk tables, on strings that are generated here and not by their own generators."""

import random
import string

import pytest
from strings import noise

from wordclf_fast import Verdict
from wordclf_fast._native import constants as c
from wordclf_fast.junk.keyboards import HOME_ROW, KEYBOARDS
from wordclf_fast.model.stages.junk_letters import GROUPS, letter_groups

EVERY_KEYBOARD = [keyboard for keyboards in KEYBOARDS.values() for keyboard in keyboards]
REAL = [
    *(
        "ㅠㅠ",
        "ㅇㅋ",
        "ㄱㄱ",
        "좋아요ㅋㅋㅋ",
        "4월18일",
        "블라디미르 나보코프",
        "ๆ",
        "มากๆๆ",
        "อร่อยมากกกก",
    ),
    *("私の父の兄の家", "ありがとー", "やまだ はなこ", "ドストエフスキー", "ﾔﾏﾀﾞ ﾀﾛｳ", "'さくら'"),
    *("شكسبير", "خیلی ممنون", "بہت شکریہ", "ג'ורג' וושינגטון", "תודה רבה", "फ़्रैंकलिन", "धन्यवाद"),
    *("шварценеггер", "Нұрсұлтан", "Ђорђевић", "Τσόρτσιλ", "ευχαριστώωω"),
]


def junk_share(clf, strings):
    return (clf.classify(strings) == Verdict.JUNK).mean()


def any_keys(row, size, rng):
    return "".join(rng.choices(row, k=size))


def rolled_keys(row, size, rng):
    keys = []
    while len(keys) < size:
        start = rng.randrange(len(row) - 2)
        keys += row[:: rng.choice([1, -1])][start : start + rng.randint(3, 9)]
    return "".join(keys[:size])


@pytest.mark.parametrize(("press", "least"), [(any_keys, 0.87), (rolled_keys, 0.97)])
@pytest.mark.parametrize("keyboard", EVERY_KEYBOARD, ids=lambda keyboard: keyboard.name)
def test_home_row_mash_is_junk_on_every_keyboard(en, keyboard, press, least):
    rng, row = random.Random(1), keyboard.letters(HOME_ROW)
    mash = [keyboard.typed(press(row, rng.randint(6, 14), rng)) for _ in range(1000)]
    assert junk_share(en, mash) >= least


@pytest.mark.parametrize("script", ["CYRILLIC", "GREEK", "ARABIC", "HEBREW"])
def test_random_letters_are_junk(en, script):
    assert junk_share(en, noise(2000, 4, KEYBOARDS[script][0].letters())) > 0.95


def test_real_text_in_other_scripts_is_not_junk(en):
    verdicts = zip(REAL, en.classify(REAL), strict=True)
    assert [text for text, verdict in verdicts if verdict == Verdict.JUNK] == []


@pytest.mark.parametrize(
    ("form", "most"),
    [
        ("@#@ #@#", 0.005),
        ("@@## #@@", 0.005),
        ("@@##########", 0.01),
        ("@@@##@###", 0.02),
        ("@@@.TO", 0.03),
        ("Sony @@@-@###@ Camera", 0.005),
    ],
)
def test_codes_of_capitals_and_digits_are_not_junk(en, form, most):
    rng, choices = random.Random(2), {"@": string.ascii_uppercase, "#": string.digits}
    codes = ["".join(rng.choice(choices.get(char, char)) for char in form) for _ in range(2000)]
    assert junk_share(en, codes) <= most


@pytest.mark.parametrize("form", ["{}275", "{}@example.com", "12 {} Street"])
def test_mash_is_junk_with_digits_after_it_or_in_an_address(en, form):
    assert junk_share(en, [*map(form.format, noise(1000, 3, "asdfghjkl", (7, 12)))]) > 0.8


@pytest.mark.parametrize("script", GROUPS)
def test_each_letter_has_one_symbol_and_the_symbols_fit(script):
    groups = letter_groups(script)
    assert len(groups) <= c.SYMBOLS - c.FIRST_GROUP
    assert len(set(letters := "".join(groups))) == len(letters)

from collections import Counter

import pytest

from wordclf_fast._native.unicode import is_letter, script_name
from wordclf_fast.junk import input_methods as ime
from wordclf_fast.junk.keyboards import KEYBOARDS
from wordclf_fast.junk.noise import generated_junk
from wordclf_fast.model.stages.junk_letters import GROUPS, unicode_scripts


def test_every_script_with_tables_has_a_keyboard():
    assert set(GROUPS) <= set(KEYBOARDS)


@pytest.mark.parametrize("script", KEYBOARDS)
def test_generated_junk_is_seeded_varied_and_in_its_script(script):
    junk = generated_junk(script, 300, 1)
    assert junk == generated_junk(script, 300, 1) != generated_junk(script, 300, 2)
    assert len(junk) == 300
    assert len(set(junk)) > 270
    scripts = Counter(map(script_name, filter(is_letter, "".join(junk))))
    assert scripts.most_common(1)[0][0] in unicode_scripts(script)


@pytest.mark.parametrize(
    ("method", "keys", "text"),
    [
        (ime.hangul_syllables, "ㅎㅏㄴㄱㅡㄹ", "한글"),
        (ime.hangul_syllables, "ㅇㅣㄹㄱㅇㅓ ㄷㅏㄹㄱㅣ ㅇㅗㅐ", "읽어 달기 왜"),
        (ime.hangul_syllables, "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ", "ㅁㄴㅇㄹ호ㅓㅏㅣ"),
        (ime.kana_from_romaji, "gakkou shinbun", "がっこう しんぶん"),
        (ime.kana_from_romaji, "asdfasd", "あｓｄふぁｓｄ"),
        (ime.voiced_kana, "か゛な゛", "がな゛"),
        (ime.katakana, "て゛す", "デス"),
    ],
)
def test_input_methods_join_keys_as_real_ones_do(method, keys, text):
    assert method(keys) == text

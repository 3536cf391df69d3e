"""The scripts that have junk tables of their own, and the letters that each symbol stands for."""

import unicodedata
from functools import cache

import numpy as np

# The letters that each symbol stands for. There is room for 28 groups, so letters share one where
# they share a key, a sound or a role in spelling. The keys of a home row are kept apart, since mash
# is mostly made of those. Fitted weights depend on these groups, so they must not change.
GROUPS = {
    "LATIN": " ".join("abcdefghijklmnopqrstuvwxyz"),
    "CYRILLIC": "аә б в гґғ д еєэ ж зѕ иј кқ лљ м нњң оө п р с т уүұ ф хһ ц чћђџ шщ ыі ьъ ю я",
    "GREEK": "α β γ δ ε ζ η θ ι κ λ μ ν ξ ο π ρ σς τ υ φ χ ψ ω",
    "ARABIC": (
        "اٱ أإآ ب تٹټ ثذظ جچځڅ ح خغ دڈډ رڑړڕ زژږ س شښ صض ط ع فڤپ ق كکڪ گګڭ لڵ م نںڼ "
        "هہھە ةۃىےۓۀۂ وۆۇۈۋ يیېۍێ ءؤئ"
    ),
    "HEBREW": "א ב ג ד ה וװױ ז ח ט יײ ך כ ל ם מ ן נ ס ע ף פ ץ צ ק ר ש ת ׳״",
    "DEVANAGARI": (
        "ा ि ी ुूृ ेॆॅ ोॊॉ ैौ ् ंँः अआइईउऊऋएऐओऔऑऍॲ क खगघ च छजझ ट ठडढ त थदध नणङञ प फबभ म य र लळ व शषस ह"
    ),
    "THAI": ("ฟฝ หฮ ก ดฎ เ ้๊๋ ่ าๅ สศษ ว ง แโใไ ะ ำ ั็ ิี ึื ุู ์ ๆฯ อ นณ ม ยญ รลฬฤ บปพผภ ตทถธฐฑฒฏ คขฆจชฉซฌ"),
    # These are the bare jamo. `_syllable_groups` adds the composed syllables.
    "HANGUL": (
        "ㅁ ㄴ ㅇ ㄹ ㅎ ㅗ ㅓㅏㅣ ㅋ ㅠㅜ ㅡ ㄱㄲ ㄷㄸ ㅂㅃ ㅅㅆ ㅈㅉ ㅊ ㅌㅍ "
        "ㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ ㅐㅑㅒㅔㅕㅖㅘㅙㅚㅛㅝㅞㅟㅢ"
    ),
    # Mash is mostly hiragana, so katakana gets few groups. The last is for the Latin letters that
    # romaji input leaves among the kana.
    "KANA": (
        "ち と し は き く ま の り れ け む あ いう えお ん っ ゃゅょ ぁぃぅぇぉゎ "
        "がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽゔ たてすかなにらせ "
        "つさそひこみもねるめろぬふやゆよわほへを "
        "チトシハキクマノリレケム ァィゥェォャュョッンー アイウエオルス "
        "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポヴ "
        "タテカナニラセツサソヒコミモネメロヌフヤユヨワホヘヲ "
        "ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ"
    ),
}
# Accented letters in these ranges join the group of their base letter.
_ACCENTED = {
    "CYRILLIC": range(0x400, 0x500),
    "GREEK": [*range(0x370, 0x400), *range(0x1F00, 0x2000)],
    "DEVANAGARI": range(0x929, 0x960),
}

# A syllable's number counts its initial, then its vowel, then its final. These strings give the
# class of each vowel and each final, in that order. Vowels: on the home row, common, or rare.
# Finals: none, common, or rare.
_VOWEL_CLASSES = "012201120222212222120"
_FINAL_CLASSES = "0122122212222222112111222222"
_INITIALS = 19


@cache
def letter_groups(script: str) -> list[str]:
    groups = GROUPS[script].split()
    place = {letter: at for at, group in enumerate(groups) for letter in group}
    for char in map(chr, _ACCENTED.get(script, ())):
        if char not in place and (base := unicodedata.normalize("NFD", char)[0]) in place:
            groups[place[base]] += char
    return groups + _syllable_groups() if script == "HANGUL" else groups


def _syllable_groups() -> list[str]:
    """Hangul's 11,172 syllables, in a group for each class of vowel and of final."""
    vowels, finals = (np.array([*map(int, each)]) for each in (_VOWEL_CLASSES, _FINAL_CLASSES))
    groups = np.tile(3 * vowels[:, None] + finals, (_INITIALS, 1)).ravel()
    points = np.arange(ord("가"), ord("힣") + 1, dtype="<u2")
    return [points[groups == group].tobytes().decode("utf-16-le") for group in range(9)]


def unicode_scripts(script: str) -> list[str]:
    """The scripts, as ``script_name`` gives them, whose letters one set of tables reads."""
    return ["HIRAGANA", "KATAKANA"] if script == "KANA" else [script]

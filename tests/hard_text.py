"""Text that puts the tokeniser's rules next to each other, and models that switch them all on."""

from dataclasses import replace
from functools import cache

import wordclf_fast as wf
from wordclf_fast._native import constants, kernel
from wordclf_fast.engine.keys import hashes
from wordclf_fast.model.stages.words import Quoted
from wordclf_fast.training.bloom import fit_bloom

WORDS = (
    "the exam ple example well known parlia ment homme océan sœur oeuvre garten zaun farbe amt weg "
    "ışık kapı für über שלום كتب हिन्दी привет мир kubectl approx Hale NASA McCoy xkqzvbwp blorf"
)
UNSPACED = (
    "中 国 中国 中国人 人民 民 中华人民共和国 華 人々 データ デー タ の が ガイド 𠮷野 "
    "학교 학 에서 에 서 น้ำ น้ำตาล ตา ตาก กลม ลม ที่ กุ้ง ทำ"
)
SCRAPS = (
    "a e l I é я U S g x l' qu’ d' 's 'da ' ’ - - -- = ¬ ⸗ \xad . . , : ; / / \\ @ _ + ( ) [ ] < > "
    '? ?? " ~ ^ & % # ! « — ± 1 10 2024 th km st 0x .com .txt www. https:// C: .. (cid: (cid:7) '
    "GLYPH< glyph&lt; &gt; /G55 /uniFB01 /gid \ufffd \ufffd\ufffd\ufffd\ufffd\ufffd \0 \x1b \x92 "
    "\uf0b7 \ue001 ■ \u0301 \u200b \u200d 🙂 漢 한 ß ﬁ ſ fu\u0364r œuvre soeur IŞIK KAPI "
    "שָׁלוֹם كَتَبَ C++ e-mail node.js 9f86d081884c 7d659a2f aGVsbG8gd29y bGQhIQ 550e8400-e29b == "
    "ー 々 ｶﾞ か\u3099 \u1112\u1161\u11a8 \u11a8 \ufe0f ๆ ้ ำ กุ้ ก\u0e49\u0e38ง "
    "เ 。 鬱 * in innen ѝ и Not not"
)
GAPS = [" "] * 12 + [
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\f",
    "\t",
    "  ",
    "\xa0",
    "\x1e",
    "-\n",
    "-\n",
    ". ",
]
PIECES = WORDS.split() * 2 + UNSPACED.split() + SCRAPS.split(" ")


def hard_text(rng, pieces):
    """A few pieces are favoured in each text, so that runs and rare neighbours come up."""
    pool = rng.sample(PIECES, rng.choice([3, 8, len(PIECES)]))
    spacing = rng.choice([0.1, 0.4, 0.9])
    return "".join(
        rng.choice(pool) + (rng.choice(GAPS) if rng.random() < spacing else "")
        for _ in range(pieces)
    )


@cache
def readers():
    words = [word for word in WORDS.split()[:-6] if word != "ple"] + ["a", "e", "l", "approx."]
    counts = [10 ** (9 - at % 9) for at in range(len(words))]
    mixed = words + UNSPACED.split() + ["gartenin", "amtinnen", "и", "not"]
    rated = wf.train(
        mixed,
        error_rate=1e-7,
        counts=[10 ** (at % 7) for at in range(len(mixed))],
        language="de+ko",
    )
    quoted = Quoted(**vars(fit_bloom(hashes([word for word in mixed if word.isascii()]), 1e-7)))
    return [
        wf.load().with_words(["C++", "e-mail", "node.js", "kubectl"]),
        wf.load("en-64k"),
        wf.train(words, error_rate=1e-7, language="fr+ca"),
        wf.train(words, error_rate=1e-7, counts=counts, language="de+tr"),
        wf.Classifier(replace(rated.model, quoted=quoted)),
        wf.train(mixed, error_rate=1e-7).with_words(["国人", "鬱ー"]).without_words(["人民", "ลม"]),
    ]


def adds_up(clf, data, end):
    """Whether a text, cut at its last safe place before ``end``, gives the sums of the whole.

    Only in a long text does the cut keep clear of markup, so one that has any is not held to this.
    A piece also cannot see that a line ends just after it.
    """
    cut = kernel.last_cut(data[:end])
    whole, first, second = clf.scan([data, data[:cut], data[cut:]])._counts[:, :-1]  # not repeats
    has_markup = any(counts[constants.PASSED_OVER] for counts in (whole, first, second))
    lost = whole - first - second
    lost[constants.SPACED_STOPS] *= not data[cut:].startswith((b"\n", b"\r", b"\v", b"\f"))
    return has_markup or not lost.any()

"""What is no prose is passed over, and damage is not."""

import random

import numpy as np
import pytest
from reference_markup import Prose
from reference_tokens import disagreement

from wordclf_fast import Verdict
from wordclf_fast._native import constants, kernel

pytestmark = pytest.mark.kernel

SIGNS = r"""
` `` ``` ~~~ ~ $ $$ \ \\ \( \) \[ \] { } [ ] ( ) ]( < > </ /> <!-- --> & ; &# &#x &amp; @
# ## | - -- --- . ... , : _ * + = == <- / // :// ' " % ^ ! ? x X XX xxxx s th e n a I 4 12
233 °C ° α δω λόγος ≤ → 𝑥 é “ 中文字符 \n \t \u00e9 \u4e2d \' \item \ref \emph \begin \end
{align} {align*} {proof} <b> <p </p> <pre> </pre> <!DOCTYPE a="b" a=b &apos; &eacute;
&nbsp; &lt; &#39; &#xFFFD; amp :ref: km/h C: (cid:7) GLYPH /G55 /uniFB01 f(x) snake_case
--help http www.a.com Word
"""
PIECES = [
    *SIGNS.split(),
    *["\ufffd", "\x01", "\ue000", "\x1e", "\t", "\r\n", "\f", "\n\n", "\n```\n", "\n```c\n"],
    *["the", "word", "tlie", "one more word here", "\n", " ", " ", " "] * 8,
]
DAMAGED = "tlie qnick brovvn fox jurnps ovcr tbe lazv dog"


def soup(rng, count):
    """Few kinds of piece at a time, so that they meet in every order."""
    pieces = [*rng.sample(PIECES, rng.choice([4, 10, 40])), " ", "\n", "word"]
    return "".join(rng.choices(pieces, k=count))


def judged(clf, text):
    return " ".join(text[start:end] for start, end, _ in clf.spans(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run `xs.map(f)`, then stop.", "Run then stop"),
        ("one\n```python\nimport zqx\n\nzqx\n```\ntwo\n~~~\nzqx\n~~~", "one two"),
        ("one\r\n```\r\nzqx\r\n```\r\ntwo", "one two"),
        ("See :ref:`zqx` and [the *guide*](docs/zqx.md).", "See and the guide"),
        ("## Head\n- first\n> quoted\n|a cell|more|\n|:--|--:|", "Head first quoted a cell more"),
        ("Preface . . . . 3\nIndex......9", "Preface 3 Index 9"),
        (r"The $n$th term, $$\sum_i zq_i$$ and \(zq\) or \[zq\].", "The term and or"),
        (r"\item \emph{Very {\bf good}} in~\cite[p. 3]{zqx}", "Very good in"),
        (
            "so\n\\begin{align*}\nzq &= 1\n\\end{align*}\n\\begin{proof}Clear\\end{proof}",
            "so Clear",
        ),
        ('<a href="zq">Go</a><br/><!-- zq --><script>var zq</script>on', "Go on"),
        ("We start.\nzq <- read.csv(f)\n$ tar -xzf zq.tgz\nWe end.", "We start We end"),
        ("You may call zq.get(k) with --dry-run or max_zq here", "You may call with or here"),
        ("It holds for all θm with zq1 ≤ 3 as well", "It holds for all with as well"),
        ("At 180°C and 90 km/h in a 4x4", "At 180 and 90 in a 4 4"),
        ("@zqx paid XXXX on XX/XX #zqxday", "paid on"),
        (r"Stop.\nGo\tnow", "Stop Go now"),
        (
            r"Open C:\new\table or http://a.org/f(x)?b=1",
            r"Open C:\new\table or http://a.org/f(x)?b=1",
        ),
        ("ο λόγος και η πόλη", "ο λόγος και η πόλη"),
    ],
)
def test_only_the_prose_makes_tokens(en, text, expected):
    assert judged(en, text) == expected


@pytest.mark.parametrize(
    "word",
    ["doesn&apos;t", "doesn&amp;#39;t", r"doesn\'t", r"doesn\u2019t", "caf&eacute;", "&#x65;nd"],
)
def test_an_entity_or_escape_reads_as_its_character(en, word):
    assert en.spans(f"é {word}\nso")[1:] == [
        (2, 2 + len(word), Verdict.WORD),
        (3 + len(word), 5 + len(word), Verdict.WORD),
    ]


@pytest.mark.parametrize(
    "frame",
    [
        "${}$",
        "$${}$$",
        "`{}`",
        "``{}''",
        "<{}>",
        "<b>{}</b>",
        "**{}**",
        "[{}](a.md)",
        "|{}|",
        "\\emph{{{}}}",
        "\\ref{{{}}}",
        "\\[{}\\]",
        "f({})",
        "x={}",
        "```\n{}",
        "```c\n{}\n```c",
        "<!--{}",
        "\\begin{{align}}{}",
    ],
)
def test_markup_hides_no_misread_sentence(en, frame):
    text = frame.format(f" {DAMAGED} ".strip(" " * ("$" in frame or "`" in frame)))
    assert DAMAGED in judged(en, text)
    assert en.scan([text]).quality[0] < 0.5


@pytest.mark.parametrize("glyph", ["(cid:12)", "\ufffd", "\ue001a", "GLYPH<12>", "/uniFB01"])
@pytest.mark.parametrize("frame", ["`a {} b`", "$a {} b$", "```\na {} b\n```", "f(a) = {} + 1"])
def test_a_lost_glyph_counts_wherever_it_stands(en, frame, glyph):
    assert en.scan([frame.format(glyph)]).junk[0] == 1


def test_prose_share_counts_characters(en):
    scan = en.scan(["All prose.", "café `naïve`", "```\nonly code\n```", "", None])
    assert scan.prose_share.tolist() == pytest.approx([1, 5 / 12, 0, 0, 0])


def test_a_space_before_stops_is_forgiven_only_if_it_is_throughout(en):
    text = "We came, we saw, we ate, we left, and then we all slept."
    clean, spaced, once = en.scan(
        [text, text.replace(",", " ,").replace(".", " ."), text.replace(",", " ,", 1)]
    ).quality
    assert spaced == clean > once
    printed = text.replace(" we", "\nwe").replace(",", " , and").replace(".", " .")
    assert en.scan([printed]).quality[0] < once


def test_tokens_agree_with_the_reference(en):
    rng = random.Random(1)
    for _ in range(400):
        text = soup(rng, rng.choice([5, 20, 60]))
        assert disagreement(en, text) is None, text


def test_what_is_passed_over_agrees_with_the_reference(en):
    rng = random.Random(2)
    texts = [soup(rng, rng.choice([8, 30, 200])) for _ in range(1500)]
    texts += ["".join(soup(rng, 300) for _ in range(20)) for _ in range(4)]
    found = en.scan(texts)._counts[:, constants.PASSED_OVER]
    for text, passed in zip(texts, found, strict=True):
        assert passed == Prose(text.encode()).passed, text


def test_a_document_has_the_same_counts_among_others_as_alone(en):
    rng = random.Random(4)
    scraps = ["", "α", "λόγος", "Ã", "©", "Ã©", "-", "..", "x", "ha" * 49, "ha" * 51, "a ,", "a\n"]
    texts = [rng.choice([soup(rng, 3), soup(rng, 40), *scraps]) for _ in range(2000)]
    assert en.scan(texts)._counts.tolist() == [en.scan([t])._counts[0].tolist() for t in texts]


def test_no_result_depends_on_where_the_buffer_is_cut(en):
    rng = random.Random(3)
    blocks = ["\n```\n" + "zq " * size + "\n```\n" for size in (10, 1360, 1364, 3000)]
    text = "".join(soup(rng, 100) + rng.choice([*blocks, *[" "] * 20]) for _ in range(300))
    expected, spans = en.scan([text])._counts[0, :-1], en.spans(text)  # not the repeats
    assert len(spans) == expected[0]
    for before in range(0, 9000, 333):
        for given in (text, text.encode()):
            assert (en.scan(["a " * before, given])._counts[1, :-1] == expected).all()
        tokens = en.tokens(["é " * before, text])
        assert tokens.start[before:].tolist() == [span.start for span in spans]


@pytest.mark.parametrize("opener", ["<a ", "<!-- ", "\\[ ", "\\a{ ", "\\begin{align} ", "<pre> "])
def test_what_is_never_closed_hides_nothing(en, opener):
    text = f"{opener}tlie " * 20_000
    assert judged(en, text).count("tlie") == 20_000


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_pieces_of_a_long_document_split_no_construct(en, newline):
    block = "Let $a +\nzq$ be.\n\n```c\nint zq\n\nint zx\n```\n\n$$\nzq\n$$\n\n"
    data = (block.replace("\n", newline) * 1000).encode()
    whole = en.scan([data])
    for end in range(20_000, 20_000 + len(block) + 20):
        cut = kernel.last_cut(data[:end])
        pieces = en.scan([data[:cut], data[cut:]])
        assert cut > end - 100
        assert np.array_equal(pieces._counts[:, :6].sum(axis=0), whole._counts[0, :6])

import base64
import hashlib
import json
import random
import uuid

import pytest
from conftest import DATA
from hard_text import adds_up, hard_text, readers
from reference_tokens import disagreement
from strings import alphabet, noise

import wordclf_fast as wf
from wordclf_fast import Verdict
from wordclf_fast._native import kernel

pytestmark = pytest.mark.kernel

CASES = list(map(json.loads, (DATA / "documents.jsonl").read_text("utf-8").splitlines()))


def judged(clf, text):
    return [(text[start:end], verdict.name) for start, end, verdict in clf.spans(text)]


def unknown(clf, text):
    return [token for token, verdict in judged(clf, text) if verdict != "WORD"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_documents_get_their_share(case):
    if case["model"] != "en":
        pytest.importorskip("wordfreq")
    clf = wf.load(case["model"]).with_words(case.get("with_words", []))
    low, high = case["known_share"]
    assert low <= clf.scan([case["text"]]).known_share[0] <= high


@pytest.mark.parametrize("reader", range(6))
def test_hard_text_agrees_with_the_reference(reader):
    rng, clf = random.Random(reader), readers()[reader]
    for text in [hard_text(rng, 20) for _ in range(100)]:
        assert not disagreement(clf, text), text


@pytest.mark.parametrize("start", [0x80, 0x280, *range(0x380, 0xC00, 0x80), 0x1E80, 0x1F80])
def test_text_in_one_alphabet_agrees_with_the_reference(en, start):
    for text in noise(5, start, alphabet(start) + " " * 20 + "a.", (100, 200)):
        assert not disagreement(en, text), text


@pytest.mark.parametrize("point", [0xD800, 0xDC80, 0xDFFF])
def test_a_lone_surrogate_is_a_lost_glyph(en, point):
    text = f"the caf{chr(point)} door"
    scan = en.scan([text, text.encode(errors="surrogatepass")])
    assert scan.words.tolist() == [2, 2]
    assert scan.junk.tolist() == [1, 1]


def test_a_text_of_many_buffers_agrees_with_the_reference():
    rng = random.Random(5)
    assert not disagreement(readers()[0], " ".join(hard_text(rng, 10) for _ in range(400)))


def test_pieces_cut_at_a_safe_place_add_up_to_the_whole():
    rng = random.Random(6)
    for _ in range(3000):
        data = hard_text(rng, 20).encode()
        assert adds_up(rng.choice(readers()), data, rng.randrange(len(data) + 1)), data


@pytest.mark.parametrize("unit", ["a ", "я ", "\ue001 "])
def test_a_run_of_lone_characters_can_be_cut(en, unit):
    data = (unit * 20).encode()
    assert kernel.last_cut(data) > len(data) / 2
    assert all(adds_up(en, data, end) for end in range(len(data)))


@pytest.mark.parametrize(
    "address",
    [
        "https://en.wikipedia.org/wiki/Mercury_(planet)?a=1&b=%20#top",
        "www.example.co.nz/über/",
        "file:///tmp/x",
        "example.com/docs",
        "first.last+tag@mail.example.nz",
        "/usr/lib/x86_64-linux-gnu",
        "../src/main",
        "~/notes",
        "docs/guide.md",
        r"C:\Users\me",
        r"\\server\share",
    ],
)
@pytest.mark.parametrize(
    "context", ["see {} now", "see ({}). Now", 'see "{}", now', "[see] ({}) now"]
)
def test_an_address_is_one_plausible_token(en, address, context):
    assert judged(en, context.format(address))[1:-1] == [(address, "PLAUSIBLE")]


@pytest.mark.parametrize("text", ["and/or", "he/she/they", "12/03/2024", "end.Start", "Get_user"])
def test_other_slashes_and_stops_split(en, text):
    assert len(en.spans(text)) > 1


def test_hashes_and_base64_are_single_junk_tokens(en):
    rng = random.Random(7)
    codes = [str(uuid.UUID(int=rng.getrandbits(128))) for _ in range(100)]
    codes += [hashlib.sha1(rng.randbytes(8)).hexdigest() for _ in range(100)]
    codes += [base64.b64encode(rng.randbytes(rng.randint(40, 900))).decode() for _ in range(300)]
    assert [code for code in codes if unknown(en, f"key: {code}.") != [code]] == []
    assert (en.scan(codes).junk == 1).all()
    names = ["setOnItemClickListener", "sha256WithRSAEncryption", "isInTheListOfUserIds"]
    assert en.tokens(names).verdict.tolist() == en.classify(names).tolist()


@pytest.mark.parametrize(
    "unit",
    [
        "(cid:55)",
        "GLYPH<55>",
        "GLYPH&lt;c=3&gt;",
        "/G55",
        "/uni0041",
        "\ufffd",
        "\ue001",
        "\0",
        "?",
    ],
)
@pytest.mark.parametrize("name", ["en", "en-64k"])
def test_a_broken_layer_fails_even_without_spaces(name, unit):
    scan = wf.load(name).scan([f"{unit * 300} Annual report, page 3", f"{unit * 100_000} report"])
    assert (scan.known_share < 0.1).all()
    assert (scan.quality < 0.1).all()
    assert (scan.tokens - scan.junk).tolist() == [4, 1]


def test_a_private_character_is_a_bullet_unless_it_stands_for_letters(en):
    assert unknown(en, "\uf0b7Check it \uf0a7 twice \uf0b7\tand ■ again") == []
    assert unknown(en, "\uf001nd the of\uf001ce") == ["\uf001nd", "of\uf001ce"]
    assert unknown(en, "\ue001 \ue002 \ue003 page") == ["\ue001", "\ue002", "\ue003"]


def test_spaced_letters_are_junk_to_every_model(en64):
    text = "a a r d v a r k s  e a t\na n t s"
    stored = [wf.load(path) for path in (DATA / "stored").glob("*.wclf")]
    for clf in [en64, wf.train([*"abcdefghijklmnopqrstuvwxyz", "ant"]), *stored]:
        assert clf.scan([text]).words[0] == 0
    assert unknown(wf.train(["il", "y", "a", "un"]), "il y a un, a, y, a") == []
    assert unknown(wf.train([*"그한번"]), "그 한 번") == []


def test_numbers_initials_and_their_look_alikes(en):
    assert judged(en, "J. R. Hale, U.S.-born, e.g. 21st 1990's 5kg") == [
        *((token, "WORD") for token in ["J", "R", "Hale", "U.S.", "born", "e.g."]),
        *((token, "NO_LETTERS") for token in ["21st", "1990's", "5kg"]),
    ]
    scan = en.scan(["1ike 0f 1n 3lst t.h.e.q.u.i.c.k. А.С."])
    assert (scan.words[0], scan.no_letters[0]) == (1, 0)  # the i


def test_a_doubtful_hyphen_joins_only_what_belongs_together(en):
    assert unknown(en, "total=\nvalue or-\n\nthen") == []
    assert len(en.spans("total=\nvalue stop-\n\nXqzk")) == 4


def test_an_abbreviation_that_is_listed_with_its_stop_takes_it():
    clf = wf.train(["usw.", "ende"])
    assert judged(clf, "usw., Ende. usw")[:2] == [("usw.", "WORD"), ("Ende", "WORD")]
    assert unknown(clf, "usw., Ende. usw") == ["usw"]


@pytest.mark.parametrize(
    ("language", "words", "right", "wrong"),
    [
        ("fr", "homme il chat cœur oeuf", "L’homme jusqu'il COEUR l'œuf", "l'chat x'il"),
        ("it", "uomo ottima", "dell'uomo Un’ottima", "del'uomo"),
        ("ca", "home porta", "l'home porta'l", "porta'x"),
        ("de_CH", "garten zaun arbeit", "Gartenzaun Arbeitsgartenzaun", "Gartenzaum Gartenxzaun"),
        ("et+compounds", "raamatu kogu", "raamatukogu", "raamatuskogu"),
        ("tr", "ışık ankara", "IŞIK Işık'ta Ankara’da", "İŞİK işik"),
    ],
)
def test_a_language_picks_its_rules_and_the_file_keeps_them(language, words, right, wrong):
    clf = wf.Classifier.from_bytes(wf.train(words.split(), language=language).to_bytes())
    assert unknown(clf, f"{right} {wrong}") == wrong.split()
    assert unknown(wf.train(words.split()), right)


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        ("wissen", "wiſſen"),
        ("für", "fu\u0364r"),
        ("order", "oꝛder"),
        ("encyclopaedia", "Encyclopædia"),
        ("שלום", "שָׁלוֹם"),
        ("كتب", "كَتَـبَ"),
        ("замок", "за\u0301мок"),
        ("हिन्दी", "हिन्दी"),
        ("বাংলা", "বাংলা"),
        ("தமிழ்நாடு", "தமிழ்நாடு"),
        ("கொடு", "க\u0bc6\u0bbeடு"),
    ],
)
def test_marks_and_old_forms_stay_in_their_word_and_it_is_found(word, printed):
    assert wf.train([word]).spans(f"({printed})") == [(1, 1 + len(printed), Verdict.WORD)]


@pytest.mark.parametrize("language", ["French", "", "fr+", "f"])
def test_a_language_must_be_a_code(language):
    with pytest.raises(ValueError, match="a code such as fr"):
        wf.train(["mot"], language=language)

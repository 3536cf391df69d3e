"""What ``detect`` calls texts as people have them."""

import random
import unicodedata

import pytest
from conftest import labelled_sentences

import wordclf_fast as wf

CODES, SENTENCES = map(list, zip(*labelled_sentences(), strict=True))
IN = dict(labelled_sentences())
LATIN_SERBIAN = SENTENCES[CODES.index("sr")]
SCRIPT = (
    "<script>function go(a) { if (a > 1) { return document.getElementById('main'); } }</script>"
)


def detect(texts, languages=None):
    return wf.Multilingual(languages).detect(texts).tolist()


def test_every_served_language_is_named_and_others_are_not():
    assert set(CODES) == {*wf.Multilingual().languages, "und"}
    assert detect(SENTENCES) == CODES


@pytest.mark.parametrize("repeats", [3, 12, 100, 20_000])
def test_long_texts(repeats):
    assert detect(f"{sentence} " * repeats for sentence in SENTENCES) == CODES


@pytest.mark.parametrize("change", [str.upper, str.title, str.lower])
def test_letter_case_decides_nothing(change):
    assert detect([change(sentence) for sentence in SENTENCES]) == CODES


@pytest.mark.parametrize(
    ("neighbour", "text"),
    [
        ("nl", "Ek weet nie of hulle die kinders vandag na die stad sal bring nie."),
        ("nb", "Eg veit ikkje kva dei gjer når barna kjem heim frå skulen."),
        ("is", "Eg veit ikki hvussu tey fara at koma heim við bátinum í dag."),
        ("es", "Non sei cando van chegar os libros que pedimos para a biblioteca da cidade."),
        ("es", "Nun sé si esti llibru ye pa los neños, pero tamién ye mui interesante."),
        ("es", "Ista casa ye muito gran y tien una finestra ta o río dende fa anyos."),
        ("ca", "Sabi pas quand los enfants seràn dins la sala, mas aquò es fòrça important."),
        ("tr", "Onıñ içün bu kitap çoq yañı degil, lâkin daa bir kere oqumaq kerek edi."),
    ],
)
def test_a_close_relative_does_not_pass_for_its_neighbour(neighbour, text):
    texts = [text, f"{text} " * 20, IN[neighbour]]
    assert detect(texts) == detect(texts, [neighbour]) == ["und", "und", neighbour]
    assert (wf.Multilingual([neighbour]).scan(texts).quality[:2] <= 0.5).all()


def test_decomposed_text_keeps_its_language():
    assert detect([unicodedata.normalize("NFD", sentence) for sentence in SENTENCES]) == CODES


@pytest.mark.parametrize("place", [0, 0.3, 0.5, 1])
@pytest.mark.parametrize("foreign", ["en", "ru", "und"])
def test_a_foreign_header_or_quotation_decides_nothing(place, foreign):
    pages = [(f"{sentence} " * 99)[:1400] for sentence in SENTENCES]
    at, quotation = int(1400 * place), (f"{IN[foreign]} " * 99)[:500]
    assert detect([f"{page[:at]}\n{quotation}\n{page[at:]}" for page in pages]) == CODES


def test_markup_code_addresses_and_numbers_decide_nothing():
    link = '<li class="first item of the list"><a href="https://example.com/this/is/it">{}</a></li>'
    assert detect([SCRIPT * 5 + link.format(text) * 12 for text in SENTENCES]) == CODES
    extras = " www.the.best.com/of_all_the_world 1,234 56% user@this.is.it is_a_name_of=the_thing"
    assert detect([text + extras for text in SENTENCES]) == CODES


def test_texts_without_words_are_undetermined():
    rng = random.Random(0)
    texts = [None, "", " \n", "12 345.6", "?!", "😀", "https://example.com/the/best", b"\xff\xfe"]
    texts += [
        "asdfgh jklqwe zxcvb",
        rng.randbytes(900).hex(),
        IN["de"].encode()[:80].decode("utf-16"),
    ]
    assert detect(texts) == ["und"] * len(texts)


def test_very_short_texts():
    texts = {"Hello": "en", "OK": "en", "Merci": "fr", "Danke!": "de", "谢谢": "zh", "안녕": "ko"}
    assert detect(texts) == list(texts.values())


def test_vowel_points_and_stress_marks_are_passed_over():
    texts = [
        "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ",
        "הַיֶּלֶד הָלַךְ אֶל הַבַּיִת",
        "Она\u0301 о\u0301чень хорошо\u0301 говори\u0301т",
    ]
    assert detect(texts) == ["ar", "he", "ru"]


@pytest.mark.parametrize("code", ["en", "de", "fr", "ru"])
def test_a_damaged_page_keeps_its_language(code):
    rng, letters = random.Random(0), [char for char in IN[code] if char.islower()]
    page = "".join(rng.choice(letters) if rng.random() < 0.1 else char for char in IN[code] * 20)
    assert detect([page]) == [code]


def test_languages_that_are_not_served_are_undetermined():
    assert detect(SENTENCES, ["de", "FR"]) == [c if c in ("de", "fr") else "und" for c in CODES]


@pytest.mark.parametrize(
    ("served", "names"),
    [
        ("sh", "sh sh sh sh und"),
        ("hr", "hr hr hr und und"),
        ("hr mk", "hr hr hr und und"),
        ("sr", "sr sr sr sr und"),
        ("hr sr id", "hr hr sr sr id"),
    ],
)
def test_a_served_twin_stands_in_if_it_reads_the_script(served, names):
    texts = [IN["bs"], IN["hr"], LATIN_SERBIAN, IN["sr"], IN["ms"]]
    assert detect(texts, served.split()) == names.split()


@pytest.mark.parametrize(
    ("languages", "error", "message"),
    [
        ("de", TypeError, "list of codes"),
        ([], ValueError, "no languages"),
        (["de", "xx"], ValueError, "'xx' is no ready language"),
        (["de+fr"], ValueError, "is no ready language"),
        ([None], ValueError, "None is no ready language"),
    ],
)
def test_bad_languages_are_refused(languages, error, message):
    with pytest.raises(error, match=message):
        wf.Multilingual(languages)


def test_bad_input_is_refused():
    with pytest.raises(TypeError, match="not one string"):
        detect("Guten Morgen")
    with pytest.raises(TypeError, match="row 1 has type dict"):
        detect(["a", {}])

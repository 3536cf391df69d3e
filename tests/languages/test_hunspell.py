"""The Hunspell reader. Where the hunspell program is installed, it checks the answers too."""

import itertools
import os
import random
import re
import shutil
import subprocess
from typing import NamedTuple

import pytest

import wordclf_fast as wf
from wordclf_fast.cli import main
from wordclf_fast.readers.hunspell import is_hunspell, read_hunspell

needs_hunspell = pytest.mark.skipif(not shutil.which("hunspell"), reason="needs hunspell")


def write(folder, aff, dic, encoding="utf-8", name="mine"):
    """Lines are separated by semicolons."""
    stems = dic.split(";")
    (folder / f"{name}.aff").write_bytes(aff.replace(";", "\n").encode(encoding) + b"\n")
    (folder / f"{name}.dic").write_bytes("\n".join([str(len(stems)), *stems, ""]).encode(encoding))
    return folder / f"{name}.dic"


def forms(path):
    return sorted(read_hunspell(path).words)


def hunspell_accepts(path, words):
    done = subprocess.run(
        ["hunspell", "-G", "-i", "utf-8", "-d", path.with_suffix("")],
        input="\n".join(words) + "\n",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return sorted(done.stdout.split())


class Case(NamedTuple):
    aff: str
    dic: str
    words: str
    others: str
    encoding: str = "utf-8"


PLURAL = "SFX S Y 1;SFX S 0 s ."
CASES = {
    "conditions": Case(
        "SFX S Y 3;SFX S y ies [^aeiou]y;SFX S 0 s [aeiou]y;SFX S 0 s [^y]",
        "city/S;day/S;cat/S;sheep",
        "city cities day days cat cats sheep",
        "citys daies sheeps",
    ),
    "any letter in a condition": Case(
        "SFX S Y 1;SFX S 0 s a..", "bank/S;cat/S;at/S", "bank banks cat at", "cats ats"
    ),
    "cross products": Case(
        f"PFX U Y 1;PFX U 0 un .;PFX R N 1;PFX R 0 re .;{PLURAL};SFX D N 1;SFX D 0 ed .",
        "lock/URSD",
        "lock unlock relock locks locked unlocks",
        "relocks unlocked relocked reunlock",
    ),
    "two suffixes": Case(
        f"SFX A Y 1;SFX A 0 able/S .;{PLURAL};PFX U Y 1;PFX U 0 un .",
        "drink/AU",
        "drink drinkable drinkables undrink undrinkable undrinkables",
        "drinks undrinks",
    ),
    "a suffix allows a prefix": Case(
        "SFX A Y 1;SFX A 0 able/U .;PFX U Y 1;PFX U 0 un .",
        "think/A",
        "think thinkable unthinkable",
        "unthink",
    ),
    "a prefix allows a suffix": Case(
        f"PFX E Y 1;PFX E 0 en/S .;{PLURAL}", "rich/E", "rich enrich enrichs", "richs"
    ),
    "two prefixes": Case(
        "SET UTF-8;COMPLEXPREFIXES;PFX A Y 1;PFX A 0 ké/B m;PFX B Y 1;PFX B 0 wa .;" + PLURAL,
        "möt/AS;tom/A",
        "möt kémöt wakémöt möts kémöts wakémöts tom",
        "wamöt kétom",
    ),
    "circumfix": Case(
        "CIRCUMFIX X;PFX G Y 1;PFX G 0 ge/X .;SFX T Y 2;SFX T en t/GX en;SFX T n 0/G en",
        "sagen/T",
        "sagen gesagt sage",
        "sagt gesagen gesage",
    ),
    "a stem or an affix needs an affix": Case(
        f"NEEDAFFIX N;{PLURAL};SFX I Y 1;SFX I 0 ing/NS .",
        "scissor/NS;belong/I",
        "scissors belong belongings",
        "scissor belonging",
    ),
    "forbidden words": Case(
        f"FORBIDDENWORD !;{PLURAL}",
        "foot/S;foots/!;mew/!S;new/!S;news;Paris;paris/!",
        "foot news Paris",
        "foots mew mews new paris",
    ),
    "warnings that forbid": Case(
        "WARN W;FORBIDWARN", "calender/W;calendar", "calendar", "calender"
    ),
    "only in compounds": Case(
        f"ONLYINCOMPOUND O;{PLURAL};SFX F Y 1;SFX F 0 en/O .",
        "schul/OS;auto/SF",
        "auto autos",
        "schul schuls autoen",
    ),
    "a whole stem is not stripped": Case("SFX P Y 1;SFX P go went go", "go/P", "go", "went"),
    "unless that is allowed": Case("FULLSTRIP;SFX P Y 1;SFX P go went go", "go/P", "go went", "g"),
    "long flags": Case(
        "FLAG long;SFX Ab Y 1;SFX Ab 0 s .;SFX bA Y 1;SFX bA 0 ed .",
        "walk/AbAc;talk/bAAb",
        "walk walks talk talks talked",
        "walked",
    ),
    "numeric flags": Case(
        "FLAG num;SFX 1 Y 1;SFX 1 0 s .;SFX 10 Y 1;SFX 10 0 er/1 .",
        "walk/10;talk/01,200",
        "walk walker walkers talk talks",
        "walks talker",
    ),
    "flags in UTF-8": Case(
        "SET UTF-8;FLAG UTF-8;SFX é Y 1;SFX é 0 s .;SFX è Y 1;SFX è 0 ed .",
        "walk/é;talk/è",
        "walk walks talk talked",
        "walked talks",
    ),
    "aliases": Case(
        f"AF 2;AF S # 1;AF RS # 2;{PLURAL};SFX R Y 1;SFX R 0 er/1 .",
        "cat/1;walk/2",
        "cat cats walk walks walker walkers",
        "cater",
    ),
    "Latin-1 by default": Case(PLURAL, "café/S", "café cafés", "cafe", "latin-1"),
    "Latin-2": Case(
        "SET ISO8859-2;SFX ą Y 1;SFX ą a ą [łż]a",
        "róża/ą;mapa/ą",
        "róża różą mapa",
        "mapą",
        "iso8859-2",
    ),
    "KOI8-R": Case("SET KOI8-R;SFX S Y 1;SFX S 0 ы т", "кот/S", "кот коты", "коти", "koi8-r"),
    "ignored characters": Case(f"IGNORE x;{PLURAL}", "caxt/S", "cat cats", "cas"),
    "descriptions and comments": Case(
        "# a comment;SFX S Y 1 # plural;SFX S 0 s . is:plural",
        "\tCopyright notice;cat/S po:noun;dog\t12;;cow st:cow",
        "cat cats dog cow",
        "dogs noun notice",
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_forms(case, tmp_path):
    assert forms(write(tmp_path, case.aff, case.dic, case.encoding)) == sorted(case.words.split())


COMPOUNDS = {
    "one flag": Case(
        f"COMPOUNDFLAG C;{PLURAL}",
        "sun/CS;day/CS;ox/C;moon",
        "sunday sundays daysunday",
        "sunsday sunmoon sunox sundy",
    ),
    "short parts": Case("COMPOUNDFLAG C;COMPOUNDMIN 2", "ox/C;cart/C;a/C", "oxcart", "acart"),
    "places": Case(
        "COMPOUNDBEGIN B;COMPOUNDMIDDLE M;COMPOUNDEND E;ONLYINCOMPOUND O",
        "schul/BO;bus/M;halt/E",
        "schulhalt schulbushalt",
        "schul bushalt schulbus haltschul schulschulhalt",
    ),
    "a linking suffix": Case(
        "COMPOUNDBEGIN B;COMPOUNDEND E;COMPOUNDPERMITFLAG P;ONLYINCOMPOUND O;"
        "SFX L Y 1;SFX L 0 s/BPO .",
        "arbeit/LE;zeit/E",
        "arbeitszeit arbeitsarbeit",
        "arbeits arbeitzeit arbeitsarbeits",
    ),
    "German, as hunspell(5) does it": Case(
        "COMPOUNDBEGIN U;COMPOUNDMIDDLE V;COMPOUNDEND W;COMPOUNDPERMITFLAG P;ONLYINCOMPOUND X;"
        "FORBIDDENWORD Z;SFX A Y 3;SFX A 0 s/UPX .;SFX A 0 s/VPDX .;SFX A 0 0/WXD .;"
        "SFX B Y 2;SFX B 0 0/UPX .;SFX B 0 0/VWXDP .;SFX C Y 1;SFX C 0 n/WD .;"
        "PFX D Y 2;PFX D A a/PX A;PFX D C c/PX C",
        "Arbeit/A;Computer/BC;Arbeitsnehmer/Z",
        "Computerarbeit Arbeitscomputer Arbeitscomputern Computerarbeitscomputer "
        "Arbeitscomputerarbeit",
        "Arbeits Arbeitcomputer Computerarbeitcomputer Arbeitscomputerarbeits Arbeitsnehmer",
    ),
    "a prefix only at the start": Case(
        "COMPOUNDFLAG C;PFX U Y 1;PFX U 0 un .", "tie/CU;pin/C", "untiepin", "pinuntie"
    ),
    "a forbidden compound": Case(
        f"COMPOUNDFLAG C;FORBIDDENWORD !;{PLURAL}",
        "sun/CS;day/CS;daysun/!S",
        "sunday",
        "daysun daysuns",
    ),
    "a suffix that forbids compounds": Case(
        "COMPOUNDFLAG C;COMPOUNDFORBIDFLAG F;COMPOUNDPERMITFLAG P;SFX S Y 1;SFX S 0 ny/FP .",
        "sun/CS;day/C",
        "sunny daysun",
        "sunnyday",
    ),
}


@pytest.mark.parametrize("case", COMPOUNDS.values(), ids=COMPOUNDS)
def test_compounds_in_running_text_and_alone(case, tmp_path):
    clf = wf.load(write(tmp_path, case.aff, case.dic, name="de_DE"))
    words = f"{case.words} {case.others}".split()
    known = itertools.compress(words, clf.scan(words).known_share)
    assert " ".join(known) == case.words
    assert " ".join(itertools.compress(words, clf.predict(words))) == case.words


def test_a_form_that_normalisation_makes_too_long_is_left_out(tmp_path):
    assert forms(write(tmp_path, "SET UTF-8", f"น้ำ;{'ทำ' * 20}")) == ["น้ำ"]


@needs_hunspell
@pytest.mark.parametrize("case", [*CASES.values(), *COMPOUNDS.values()], ids=[*CASES, *COMPOUNDS])
def test_hunspell_gives_the_same_answers(case, tmp_path):
    path = write(tmp_path, case.aff, case.dic, case.encoding)
    words = case.words.split()
    assert hunspell_accepts(path, words + case.others.split()) == sorted(words)


class Affix(NamedTuple):
    kind: str
    flag: str
    crosses: bool
    strip: str
    add: str
    flags: str
    condition: str


STRINGS = ["".join(word) for size in range(1, 8) for word in itertools.product("aé", repeat=size)]


def random_dictionary(seed, folder):
    """N needs an affix, and X is the circumfix."""
    rng = random.Random(seed)

    def flags(choices):
        return "".join(flag for flag in choices if rng.random() < 0.3)

    affixes, lines = [], ["SET UTF-8", "NEEDAFFIX N", "CIRCUMFIX X"]
    # A prefix and a suffix that allow each other would fit every stem, which we do not follow.
    tables = {"P": "TNX", "Q": "NX", "S": "PQSTNX", "T": "QSTNX"}
    for flag, continuations in tables.items():
        kind, crosses = "PFX" if flag < "S" else "SFX", rng.random() < 0.8
        lines.append(f"{kind} {flag} {'NY'[crosses]} 2")
        for _ in range(2):
            # No dot beside other letters: hunspell miscounts it over a letter of two bytes.
            strip = rng.choice(["", "", "a", "é"])
            condition = strip or rng.choice([".", ".", "a", "[^a]", "éa", "[^é][aé]"])
            add, more = rng.choice(STRINGS[:6]), flags(continuations)
            affixes.append(Affix(kind, flag, crosses, strip, add, more, condition))
            lines.append(f"{kind} {flag} {strip or 0} {add}{'/' * bool(more)}{more} {condition}")
    stems = {stem: flags("PQSTPQSTN") + "Z" for stem in rng.sample(STRINGS[:14], 3)}
    dic = ";".join(f"{stem}/{flags}" for stem, flags in stems.items())
    return write(folder, ";".join(lines), dic + ";z"), affixes, stems


def take_off(word, affixes, kind):
    for affix in affixes:
        if affix.kind == kind and len(word) > len(affix.add):
            if kind == "PFX" and word.startswith(affix.add):
                rest = affix.strip + word.removeprefix(affix.add)
                yield from [(affix, rest)] * bool(re.match(affix.condition, rest))
            if kind == "SFX" and word.endswith(affix.add):
                rest = word.removesuffix(affix.add) + affix.strip
                yield from [(affix, rest)] * bool(re.search(affix.condition + "$", rest))


def analyses(word, affixes, stems):
    """Check a word the slow way, by taking its affixes off. Yield whether each attempt works."""

    def has_suffix(word, prefix, second):
        for first, stem in take_off(word, affixes, "SFX"):
            own, before = stems.get(stem, ""), prefix.flags if prefix else ""
            complete = "N" not in first.flags or (prefix and "N" not in before)
            yield (
                stem in stems
                and first.flag in own + before
                and (not prefix or (first.crosses and prefix.flag in own + first.flags))
                and ("X" in first.flags) == ("X" in before)
                and (second.flag in first.flags if second else complete)
            )

    yield "N" not in stems.get(word, "N")
    for prefix, rest in [(None, word), *take_off(word, affixes, "PFX")]:
        yield prefix and prefix.flag in stems.get(rest, "") and "N" not in prefix.flags
        if not prefix or prefix.crosses:
            yield from has_suffix(rest, prefix, None)
            for second, inner in take_off(rest, affixes, "SFX"):
                if not prefix or second.crosses:
                    free = prefix and prefix.flag in second.flags
                    yield from has_suffix(inner, None if free else prefix, second)


def short_forms(path):
    return [word for word in forms(path) if len(word) < 8 and word != "z"]


def test_random_dictionaries_agree_with_a_slow_checker(tmp_path):
    for seed in range(150):
        path, affixes, stems = random_dictionary(seed, tmp_path)
        expected = sorted(word for word in STRINGS if any(analyses(word, affixes, stems)))
        assert short_forms(path) == expected, seed


@needs_hunspell
def test_random_dictionaries_agree_with_hunspell(tmp_path):
    for seed in range(150):
        path, _, _ = random_dictionary(seed, tmp_path)
        assert short_forms(path) == hunspell_accepts(path, STRINGS), seed


def test_a_prefix_is_dropped_only_if_it_repeats_another_in_capitals(tmp_path):
    aff = "PFX L Y 5;PFX L 0 l' [ae];PFX L 0 L' [ae];PFX L a l'A a;PFX L o l'O o;PFX L 0 Mc e"
    path = write(tmp_path, aff, "ami/L;eau/L;or/L")
    assert forms(path) == sorted(["ami", "eau", "or", "l'ami", "l'eau", "l'Or", "Mceau"])


def test_slashes_phrases_numerals_and_overlong_words(tmp_path):
    path = write(tmp_path, PLURAL, f"and\\/or;New York/S;12/S;%;{'a' * 128}/S;{'b' * 129}")
    assert forms(path) == ["New York", "New Yorks", "a" * 128, "and/or"]


def test_an_encoding_that_python_names_otherwise(tmp_path):
    assert forms(write(tmp_path, "SET microsoft-cp1251", "кот", "cp1251")) == ["кот"]


def test_files_as_windows_saves_them(tmp_path):
    path = write(tmp_path, f"SET UTF-8;{PLURAL} ", "café/S ;thé")
    for file in path, path.with_suffix(".aff"):
        saved = b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n")
        file.unlink()
        file.with_name(file.name.upper()).write_bytes(saved)
    assert forms(tmp_path / "MINE.DIC") == ["café", "cafés", "thé"]


@pytest.mark.parametrize(
    ("name", "aff", "language"),
    [
        ("fr_FR", "", "fr"),
        ("de-DE-frami", "", "de"),
        ("index", "LANG tr_TR", "tr"),
        ("mine", "", None),
        ("mine", "COMPOUNDFLAG C", "compounds"),
        ("et_EE", "COMPOUNDFLAG C", "et+compounds"),
        ("hr_HR", "COMPOUNDFLAG U", "hr"),
    ],
)
def test_language(name, aff, language, tmp_path):
    path = write(tmp_path, f"{aff};{PLURAL}", "sun/C", name=name)
    assert read_hunspell(path).language == language


@pytest.mark.parametrize(
    ("aff", "dic", "message"),
    [
        ("SET ISCII-DEVANAGARI", "cat", r"mine.aff: .*ISCII-DEVANAGARI"),
        ("SET UTF-8", "cat;café", r"mine.dic, line 3: .*encoding that SET declares"),
        ("SET UTF-8;SFX S Y 1;SFX S 0 é .", "cat", r"mine.aff, line 3: .*encoding"),
        ("", "cafÃ©", "seems to be UTF-8.*SET UTF-8"),
        ("FLAG short", "cat", "FLAG must be long, num or UTF-8, not short"),
        ("SFX S 0 s .", "cat", "line 1: an affix comes before the line that opens its table"),
        ("SFX S Y", "cat", "line 1: an affix needs a flag"),
        ("AF 1;AF S", "cat/2", "line 2: no AF alias has the number '2'"),
        ("NEEDAFFIX N", "cat/N", "holds no words"),
    ],
)
def test_damage_is_named(aff, dic, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read_hunspell(write(tmp_path, aff, dic, "latin-1"))


@pytest.mark.parametrize(
    ("aff", "message"),
    [
        (b"", "is empty, cut short or no .aff file"),
        (b"404: Not Found", "is empty, cut short or no .aff file"),
        (b"SET UTF-8\nTRY esia\nREP 1\nREP f ph\n", "is empty, cut short or no .aff file"),
        (b"\n\n<!DOCTYPE html>\n<pre>\nSFX S Y 1\nSFX S 0 s .\n</pre>", "is a web page"),
        *(
            ("SFX S Y 1\nSFX S 0 s .\n".encode(encoding), "is UTF-16")
            for encoding in ("utf-16", "utf-16-be", "utf-32")
        ),
    ],
)
def test_an_aff_that_would_lose_the_inflections_is_refused(aff, message, tmp_path):
    path = write(tmp_path, "", "cat/S;sheep")
    path.with_suffix(".aff").write_bytes(aff)
    with pytest.raises(ValueError, match=f"mine.aff {message}"):
        wf.load(path)


def test_a_list_with_no_flags_needs_no_rules(tmp_path):
    assert forms(write(tmp_path, "", "cat;dog")) == ["cat", "dog"]


def test_a_dic_in_utf16_is_refused(tmp_path):
    path = write(tmp_path, PLURAL, "cat/S")
    path.write_text("1\ncat/S\n", "utf-16")
    with pytest.raises(ValueError, match=r"mine\.dic is UTF-16"):
        read_hunspell(path)


def test_which_files_are_dictionaries(tmp_path):
    path = write(tmp_path, PLURAL, "cat/S")
    path.write_text("cat/S\n")
    assert is_hunspell(path)
    with pytest.raises(ValueError, match="must start with the number of its stems"):
        read_hunspell(path)
    path.with_suffix(".aff").unlink()
    path.write_text("cat\ndog\n")
    assert not is_hunspell(path)
    path.write_text("1\ncat/S\n")
    assert is_hunspell(path)
    with pytest.raises(ValueError, match=r"\.aff file is missing: put mine\.aff beside it"):
        read_hunspell(path)


@pytest.mark.parametrize("limit", ["MOST_FORMS", "MOST_BYTES", "MOST_TRIES"])
def test_limits(limit, tmp_path, monkeypatch):
    aff = "SFX A Y 10;" + ";".join(f"SFX A 0 {letter}/A ." for letter in "abcdefghij")
    path = write(tmp_path, aff, "stem/A")
    assert len(forms(path)) == 111
    monkeypatch.setattr(f"wordclf_fast.readers.hunspell.forms.{limit}", 100)
    with pytest.raises(ValueError, match="expands past the limit"):
        read_hunspell(path)


def test_every_way_in_gives_one_model(tmp_path):
    path = write(tmp_path, f"COMPOUNDFLAG C;{PLURAL}", "garden/CS;fence/CS")
    clf = wf.load(path)
    assert sorted(wf.read_words(path)) == ["fence", "fences", "garden", "gardens"]
    assert clf.predict(["Gardens", "garden/CS", "2"]).tolist() == [True, False, False]
    assert clf.scan(["gardenfences", "gardenfense"]).known_share.tolist() == [1, 0]
    assert main(["train", str(path), "-o", str(tmp_path / "model")]) == 0
    assert (tmp_path / "model").read_bytes() == clf.to_bytes()


def test_load_says_that_the_aff_is_missing(tmp_path):
    path = write(tmp_path, PLURAL, "cat/S")
    path.with_suffix(".aff").unlink()
    with pytest.raises(ValueError, match=r"\.aff file is missing"):
        wf.load(path)

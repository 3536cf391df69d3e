"""Both kinds of page in Chromium, used as a reader would use them."""

import csv
import json
import os
import subprocess
import sysconfig
import time

import pytest
from browser import NEEDS, emulate, open_chromium
from conftest import wordclf
from report_inputs import AWKWARD, MARKUP, SENTENCE, documents, values, write_corpus, write_table

import wordclf_fast as wf

TAB, END, HOME, LEFT, RIGHT = "\ue004\ue010\ue011\ue012\ue014"  # WebDriver's codes for keys
FILE = '-it\'s <img onerror=x> "$HOME" `a` ;é'
COLUMN = "<img onerror=x> 'job'"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture(scope="module")
def chromium():
    try:
        opened = open_chromium()
    except ImportError:
        if os.environ.get("WORDCLF_REQUIRE_BROWSER"):
            raise
        pytest.skip(NEEDS)
    with opened:
        yield opened


class Page:
    """A report, which is made in ``folder`` and saves its lists there."""

    def __init__(self, chromium, folder):
        self.chromium, self.folder = chromium, folder
        downloads = {"behavior": "allow", "downloadPath": str(folder)}
        chromium.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
        permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        chromium.execute_cdp_cmd("Browser.grantPermissions", permissions)
        emulate(chromium, 1200, 900)

    def open(self, *arguments):
        wordclf("report", "-o", "report.html", *arguments, cwd=self.folder, check=True)
        self.chromium.get_log("performance")
        self.chromium.get((self.folder / "report.html").as_uri())

    def all(self, selector, within=None):
        return (within or self.chromium).find_elements("css selector", selector)

    def one(self, selector, within=None):
        return self.all(selector, within)[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return self.chromium.execute_script(script, selector)

    def count(self, selector):
        return int(self.one(selector).text.replace(",", ""))

    def drag(self, share):
        """Take the threshold by its handle, to this share of the axis."""
        from selenium.webdriver import ActionChains

        slider = self.one(".chart input")
        across = round((share - 0.5) * (slider.size["width"] - 24))
        drag = ActionChains(self.chromium, duration=0).click_and_hold(self.one(".handle"))
        drag.move_to_element_with_offset(slider, across, 0).release().perform()

    def show_all(self):
        for button in self.all("[data-more]"):
            while button.is_enabled():
                button.click()

    def run_copied(self, command):
        """Paste into a shell what the command's button copies."""
        self.one(f"{command} + button").click()
        copied = self.chromium.execute_script("return navigator.clipboard.readText()")
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        environment = {**os.environ, "PATH": path}
        subprocess.run(["bash", "-c", copied], cwd=self.folder, env=environment, check=True)

    def save(self, name):
        self.one(f"[data-save='{name}']").click()
        deadline, path = time.monotonic() + 60, self.folder / name
        while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.02)
        return json.loads(path.read_text("utf-8"))

    def check_is_sound(self):
        """The data made no element. The page fits a phone, has no errors and fetched nothing."""
        assert self.all("img") == []
        assert self.chromium.title.endswith("wordclf report")
        emulate(self.chromium, 320, 600)
        assert self.chromium.execute_script("return document.documentElement.scrollWidth") <= 320
        assert self.chromium.get_log("browser") == []
        events = [
            json.loads(it["message"])["message"] for it in self.chromium.get_log("performance")
        ]
        sent = [it["params"] for it in events if it["method"] == "Network.requestWillBeSent"]
        assert [it["request"]["url"] for it in sent] == [(self.folder / "report.html").as_uri()]


@pytest.fixture
def page(chromium, tmp_path):
    return Page(chromium, tmp_path)


def test_a_corpus(page, en):
    texts = [*documents(1500), *[f"{SENTENCE} Ask kubectl."] * 400, f"{MARKUP} fÃ¼r fÃ¼r fÃ¼r"]
    write_corpus(page.folder / f"{FILE}.jsonl", texts)
    page.open("--field", "text", "--", f"{FILE}.jsonl")
    assert (page.count("#read"), page.texts("h1")) == (len(texts), [f"{FILE}.jsonl"])

    slider, seen = page.one(".chart input"), []
    for move in (lambda: page.drag(0.35), lambda: slider.send_keys(END, LEFT * 3, RIGHT)):
        move()
        seen.append(threshold := float(page.one(".handle").text))
        page.run_copied("#command")
        kept = (page.folder / "kept.jsonl").read_text("utf-8").splitlines()
        assert 0 < page.count("#kept") == len(kept) < len(texts)
        for table in "#reasons", "#files":
            dropped = [int(it.replace(",", "")) for it in page.texts(f"{table} [data-show=under]")]
            assert sum(dropped) == len(texts) - len(kept)
        under, over = (page.texts(f"[data-side={it}] .about b") for it in ("under", "over"))
        assert threshold - 0.03 < float(under[0]) < threshold <= float(over[0]) < threshold + 0.03
    assert seen == [0.35, 0.98]

    page.one("[data-filter] [value=ENCODING]").click()
    assert page.texts(".sample .wordclf-text") == [texts[-1]]
    assert page.texts(".sample small") == [f"{FILE}.jsonl, line\xa0{len(texts)}"]

    assert not page.one("[data-save]").is_enabled()
    page.one(".words input").send_keys(" ", RIGHT * 3, LEFT, " ", TAB)
    assert page.chromium.switch_to.active_element == page.one("[data-save]")
    assert page.save("allow.json") == ["kubectl", page.texts(".words bdi")[2]]
    page.run_copied("#adapt")
    assert "kubectl" in wf.load(page.folder / "adapted.wclf")
    assert "kubectl" not in en
    page.check_is_sound()


def test_each_language_has_its_own_words(page):
    french = "Le chat de Zorglubin dort sur la table de la cuisine, et les enfants jouent."
    write_corpus(page.folder / "a.jsonl", [SENTENCE + " Ask kubectl."] * 2 + [french])
    page.open("a.jsonl", "--field", "text", "--model", "auto:en,fr")
    assert page.texts("#languages bdi") == ["English", "French"]
    page.one("#words [value=fr]").click()
    (word,) = [label for label in page.all(".words label") if label.is_displayed()]
    word.click()
    assert page.save("allow-fr.json") == ["zorglubin"]
    page.run_copied("#adaptfr")
    assert wf.load(page.folder / "adapted-fr.wclf").predict(["zorglubin", "cuisine"]).all()
    page.check_is_sound()


def test_a_table_at_each_threshold(page):
    cells = values(2400)
    write_table(page.folder / f"{FILE}.csv", {"name": cells[::2], COLUMN: cells[1::2]})
    page.open("--column", "name", "--column", COLUMN, "--", f"{FILE}.csv")
    assert page.texts("#columns a") == ["name", COLUMN]

    second, seen = page.all(".chart input")[1], []
    for move in (lambda: page.drag(0.8), lambda: second.send_keys(HOME, RIGHT * 25)):
        move()
        seen += set(page.texts(".handle"))
        page.run_copied("#command")
        with (page.folder / "flagged.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        assert 0 < page.count("#flagged") == len(rows) < 1200
        junk = [sum(row[f"{it}_verdict"] == "JUNK" for row in rows) for it in ("name", COLUMN)]
        assert list(map(int, page.texts("#columns [data-show=under]"))) == junk
        assert sum(map(int, page.texts("#column-1 tbody [data-show=under]"))) == junk[0]
    assert seen == ["5.0", "-2.5"]
    page.check_is_sound()


@pytest.mark.parametrize("labels", [("real", "junk"), ("junk", "real"), ("real",), ("junk",)])
def test_the_marks_on_a_table_go_through_adapt(page, labels):
    write_table(page.folder / "a.csv", {"answer": [f" {text} " for text in AWKWARD] + AWKWARD})
    page.open("a.csv", "--column", "answer", "--junk-below", "200")
    page.show_all()
    assert not page.one("#adapt").is_displayed()
    texts, lists = page.texts(".value .text"), {label: [] for label in labels}
    assert sorted(texts) == sorted(AWKWARD)
    for at, (row, text) in enumerate(zip(page.all(".value"), texts, strict=True)):
        label = labels[at % len(labels)]
        page.one("[value=junk]" if label == "real" else "[value=real]", row).click()
        page.one(f"[value={label}]", row).send_keys(" ")  # a second thought replaces the first
        lists[label].append(text)
    assert {label: page.save(f"{label}.json") for label in labels} == lists

    page.run_copied("#adapt")
    assert ("--real real.json --junk junk.json" in page.one("#adapt").text) == (len(labels) == 2)
    adapted = wf.load(page.folder / "adapted.wclf")
    for label, marked in lists.items():
        assert wf.read_words(page.folder / f"{label}.json").tolist() == marked
        assert set(adapted.classify(marked) == wf.Verdict.JUNK) == {label == "junk"}
    page.check_is_sound()


def test_values_too_long_for_a_deny_list_are_only_fitted(page):
    write_table(page.folder / "a.csv", {"answer": ["xkqzvbwp" * 300, "sdfgh", "Wojtczyk"]})
    page.open("a.csv", "--column", "answer", "--junk-below", "200")
    page.one("[data-mark-rest=junk]").click()
    assert not page.one("#adapt").is_displayed()
    page.all(".value [value=real]")[page.texts(".value .text").index("Wojtczyk")].click()
    assert page.save("real.json") == ["Wojtczyk"]
    assert sorted(page.save("junk.json")) == ["sdfgh", "xkqzvbwp" * 125]
    page.run_copied("#adapt")
    verdicts = wf.load(page.folder / "adapted.wclf").classify(["Wojtczyk", "sdfgh"])
    assert (verdicts == wf.Verdict.JUNK).tolist() == [False, True]
    page.check_is_sound()

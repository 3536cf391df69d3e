"""Draw docs/report.png: the report on a made-up archive of scanned pages.

python bench/studies/report_picture.py

It needs Chromium, chromedriver and the `browser` extra.
"""

import io
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "data"), str(ROOT / "tests" / "report")]
from browser import emulate, open_chromium  # noqa: E402
from ocr_noise import Scanner  # noqa: E402

SENTENCES = [
    "The harbour commissioners met on Tuesday to consider the state of the northern pier.",
    "A heavy sea had carried away forty feet of the railing, and part of the signal house.",
    "The engineer reported that the foundations were sound, but advised against further delay.",
    "Several owners of fishing boats attended, and complained of the want of a light.",
    "It was agreed that tenders for the work should be invited before the end of the month.",
    "The evening train was held for two hours at the junction, owing to snow in the cutting.",
    "Passengers were given tea in the waiting room, and reached the town shortly after midnight.",
    "The annual show of the horticultural society drew a larger company than in any former year.",
    "The prize for early potatoes again went to the schoolmaster, whose garden faces south.",
    "A new reading room has been opened above the market, with seats for sixty persons.",
    "Wheat was in short supply at the exchange, and good samples fetched a shilling more.",
    "The keeper of the lighthouse has retired, after thirty years without a night's absence.",
]
VOLUMES, PAGES = 12, 400
WIDTH, HEIGHT, COLOURS = 1100, 765, 96


def write_archive(folder):
    rng = random.Random(0)
    folder.mkdir()
    for year in range(1880, 1880 + VOLUMES):
        pages = []
        for _ in range(PAGES):
            scanner = Scanner(rng, rng.lognormvariate(-4.4, 0.9))
            pages.append(scanner.read(" ".join(rng.sample(SENTENCES, 3)))[0])
        (folder / f"{year}.txt").write_text("\f".join(pages), "utf-8")


def main():
    with tempfile.TemporaryDirectory() as folder, open_chromium() as chromium:
        write_archive(Path(folder, "gazette"))
        command = [sys.executable, "-m", "wordclf_fast", "report", "gazette", "--pages"]
        subprocess.run([*command, "-o", "report.html"], cwd=folder, check=True)
        emulate(chromium, WIDTH, HEIGHT)
        chromium.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        chromium.get(Path(folder, "report.html").as_uri())
        picture = Image.open(io.BytesIO(chromium.get_screenshot_as_png())).convert("RGB")
    picture = picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    picture.save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    main()

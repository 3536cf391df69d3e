"""Accuracy against size: python bench/studies/budgets.py [LIST:SIZE...] [--plot FILE]"""

import argparse
import sys
import time
from pathlib import Path

import wordclf_fast as wf
from wordclf_fast.cli.shared import size
from wordclf_fast.lab import plots

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import word_list

ENGLISH = [f"american:{kib}KiB" for kib in (16, 32, 48, 64, 128, 256, 512, 1024)]
WINNER = 0.8367
UNSEEN_SEED = 20160501


def measure(name, budget):
    started = time.process_time()
    clf = wf.train(word_list(name), budget=budget)
    seconds = time.process_time() - started
    result = wf.evaluate(clf, *wf.contest_cases(word_list(name), 1_000_000, UNSEEN_SEED))
    print(
        f"| {name} | {len(clf.to_bytes()):,} | {result.accuracy:.2%} "
        f"| {result.false_negative_rate:.2%} | {result.false_positive_rate:.2%} "
        f"| {result.calibration_error:.4f} | {seconds:.0f} s |",
        flush=True,
    )
    return result.accuracy


def draw(path, accuracies):
    """``accuracies`` is by size in KiB."""
    figure, (panel,) = plots.new_figure(1, 1, "Accuracy against model size", width=7)
    panel.plot(list(accuracies), list(accuracies.values()), "o-", color=plots.BLUE)
    for kib, accuracy in accuracies.items():
        shift = {
            "textcoords": "offset points",
            "xytext": (-2, 7),
            "ha": "right" if kib < 256 else "center",
        }
        panel.annotate(f"{accuracy:.2%}", (kib, accuracy), color=plots.BLUE, fontsize=9, **shift)
    panel.plot(64, WINNER, "D", color=plots.ORANGE)
    label = f"  winner of the 2016 Hola contest, {WINNER:.2%}"
    panel.annotate(label, (66, WINNER), color=plots.ORANGE, va="center")
    panel.set(xscale="log", xlabel="model file (KiB)", ylabel="accuracy on contest-style cases")
    panel.set_xticks(list(accuracies), map(str, accuracies))
    panel.margins(0.13, 0.1)
    panel.minorticks_off()
    panel.yaxis.set_major_formatter(plots.PercentFormatter(1, 0))
    plots.save(figure, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fits", nargs="*", default=[*ENGLISH, "german:64KiB", "ukrainian:64KiB"])
    parser.add_argument("--plot")
    options = parser.parse_args()
    print("| list | bytes | accuracy | missed words | accepted non-words | calibration | time |")
    english = {}
    for name, budget in (fit.split(":") for fit in options.fits):
        accuracy = measure(name, size(budget))
        if name == "american":
            english[size(budget) // 1024] = accuracy
    if options.plot:
        draw(options.plot, english)


if __name__ == "__main__":
    main()

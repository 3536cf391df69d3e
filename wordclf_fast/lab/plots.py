"""Pictures of an evaluation and of a search."""

from __future__ import annotations

import os
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.packed import Packed
from wordclf_fast.lab.evaluation import Evaluation, lengths
from wordclf_fast.lab.junk_evaluation import JunkEvaluation
from wordclf_fast.model.frame import write_atomically

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, PercentFormatter
except ImportError as error:
    raise ImportError(f"plots need {error.name}: install wordclf_fast with its lab extra") from None

if TYPE_CHECKING:
    from wordclf_fast.lab.tuning import Tuning

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#777777"
_MOST_DOTS = 6000


def check_format(path: str) -> str:
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in ("png", "svg", "pdf"):
        raise ValueError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return extension


def new_figure(
    count: int, columns: int, title: str, width: float = 5.2
) -> tuple[Figure, list[Axes]]:
    rows = -(-count // columns)
    figure = Figure(figsize=(width * columns, 3.7 * rows + 0.4), layout="constrained", dpi=110)
    figure.suptitle(title, fontweight="bold")
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def save(figure: Figure, path: str) -> None:
    picture = BytesIO()
    figure.savefig(picture, format=check_format(path))
    write_atomically(path, [picture.getvalue()])


def draw_evaluation(
    path: str,
    result: Evaluation,
    clf: Classifier,
    words: Packed,
    labels: NDArray[np.bool_],
    alone: Evaluation | None,
) -> None:
    """``alone`` is the model's result, if ``result`` is a learner's."""
    title = f"Accuracy {result.accuracy:.2%} on {result.cases:,} cases"
    figure, panels = new_figure(4, 2, title)
    some = slice(None, None, len(words) // _MOST_DOTS + 1)
    _draw_scores(panels[0], clf, words[some], labels[some])
    if result.by_source:
        names = ["noise" if source == 0 else str(source) for source in result.by_source]
        panels[1].bar(names, [row.rate for row in result.by_source.values()], color=ORANGE)
        panels[1].set(
            title="Non-words accepted, by source", xlabel="noise, or order of Markov chain"
        )
        panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    else:
        panels[1].bar(
            ["words", "non-words"],
            [result.false_negative_rate, result.false_positive_rate],
            color=[BLUE, ORANGE],
        )
        panels[1].set(title="Errors, by label")
        panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    _draw_calibration(panels[2], result)
    if alone:
        _draw_learning(panels[3], result, alone)
    else:
        panels[3].bar(
            list(result.by_length), [row.rate for row in result.by_length.values()], color=GREY
        )
        panels[3].set(title="Errors, by length", xlabel="characters")
    panels[3].yaxis.set_major_formatter(PercentFormatter(1))
    save(figure, path)


def _draw_scores(panel: Axes, clf: Classifier, words: Packed, labels: NDArray[np.bool_]) -> None:
    scores, sizes = clf.plausibility(words), lengths(words)
    spread = np.random.default_rng(0).uniform(0.03, 0.4, len(words))
    for rows, side, colour, name in (labels, -1, BLUE, "words"), (~labels, 1, ORANGE, "non-words"):
        places = sizes[rows] + side * spread[rows]
        panel.scatter(places, scores[rows], s=4, color=colour, alpha=0.45, linewidths=0, label=name)
    panel.axhline(clf.junk_below, color=GREY, linestyle="--", linewidth=1, label="junk threshold")
    panel.set(title="Junk score, by length", xlabel="characters", ylabel="plausibility (nats)")
    panel.set_xlim(0, min(sizes.max(), 30) + 1)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.legend(markerscale=3, loc="lower left", frameon=False)


def _draw_calibration(panel: Axes, result: Evaluation) -> None:
    cases, promised, found = np.array(result.calibration).T
    panel.plot([0, 1], [0, 1], color=GREY, linewidth=1, linestyle="--")
    panel.scatter(promised, found, s=8 + 400 * cases / cases.sum(), color=BLUE)
    panel.set(
        title=f"Calibration (error {result.calibration_error:.4f})",
        xlabel="probability given (a dot's area shows its cases)",
        ylabel="share that are words",
    )


def _draw_learning(panel: Axes, result: Evaluation, alone: Evaluation) -> None:
    cases, errors = np.array(result.curve).T
    panel.plot(cases.cumsum(), 1 - errors / cases, color=BLUE, label="learner, latest cases")
    panel.plot(
        cases.cumsum(), 1 - errors.cumsum() / cases.cumsum(), color=ORANGE, label="learner, so far"
    )
    panel.axhline(alone.accuracy, color=GREY, linestyle="--", linewidth=1, label="model alone")
    panel.set(title="Learning curve", xlabel="cases seen", ylabel="accuracy")
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panel.legend(frameon=False)


def draw_junk_evaluation(path: str, result: JunkEvaluation) -> None:
    title = f"The JUNK verdict on {len(result.real):,} real and {len(result.junk):,} junk strings"
    figure, (by_threshold, trade) = new_figure(2, 2, title)
    listed = result.listed_thresholds()
    thresholds = np.linspace(listed[0], listed[-1], 400)
    false_alarms, caught = result.rates(thresholds)
    by_threshold.plot(thresholds, caught, color=ORANGE, label="junk caught")
    by_threshold.plot(thresholds, false_alarms, color=BLUE, label="false alarms")
    by_threshold.axvline(
        result.junk_below, color=GREY, linestyle="--", linewidth=1, label="the model's threshold"
    )
    by_threshold.set(title="By threshold", xlabel="junk_below (nats)", ylim=(-0.02, 1.02))
    by_threshold.legend(frameon=False)

    trade.plot(false_alarms, caught, color=ORANGE)
    trade.scatter(*result.rates(listed), s=12, color=ORANGE, label="the thresholds in the table")
    own = result.rates(np.array([result.junk_below]))
    trade.scatter(*own, color="black", zorder=3, label=f"the model's, {result.junk_below:+.2f}")
    trade.set_xscale("symlog", linthresh=1e-3, linscale=0.3)  # logarithmic, but with room for 0
    trade.set(title="The trade", xlabel="false alarms", ylabel="junk caught", xlim=(-2e-4, 1))
    trade.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    trade.grid(alpha=0.3)
    trade.legend(frameon=False, loc="lower right")
    for panel in by_threshold, trade:
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    save(figure, path)


def draw_tuning(path: str, result: Tuning) -> None:
    from wordclf_fast.lab.tuning import AXES

    axes = AXES[result.start.filter]
    title = f"{len(result.points)} trials, and the fitted surface through the proposal"
    figure, panels = new_figure(len(axes) + 1, (len(axes) + 2) // 2, title, width=3.6)
    places = np.linspace(0, 1, 60)
    for number, (axis, panel) in enumerate(zip(axes, panels, strict=False)):
        line = np.tile(result.best_point, (len(places), 1))
        line[:, number] = places
        mean, deviation = result.fitted(line)
        values = axis.value(places)
        panel.scatter(
            axis.value(result.points[:, number]),
            result.accuracies,
            s=14,
            color=GREY,
            label="trials",
        )
        panel.plot(values, mean, color=BLUE, label="fitted, with 2 s.d.")
        panel.fill_between(
            values, mean - 2 * deviation, mean + 2 * deviation, color=BLUE, alpha=0.15
        )
        panel.axvline(getattr(result.proposed, axis.name), color=ORANGE, label="proposal")
        panel.set(xlabel=axis.name, xscale="log" if axis.log else "linear")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.xaxis.set_minor_formatter("")
        if axis.log and axis.high < 100 * axis.low:
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        if number:
            panel.sharey(panels[0])
    panels[0].set_ylabel("accuracy")
    panels[-1].axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="upper left", frameon=False)
    medians = np.median(result.baseline), np.median(result.confirmed)
    panels[-1].text(0.05, 0.4, "On fresh cases:\nstart {:.2%}\nproposal {:.2%}".format(*medians))
    save(figure, path)

"""Push three logits until their exponentials overflow or underflow: naive beside stable."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREY, ORANGE, RED

NAMES = "ABC"
MARKERS = (("o", BLUE), ("s", ORANGE), ("^", "black"))


def explore_floats(
    stable_softmax: Function | None = None, log_softmax: Function | None = None
) -> Explorer:
    """Show the explorer; a student's functions fill the last two columns of the stable table."""
    explorer = Explorer("floats", _("Floating point: where softmax breaks"), height=3.6)
    sliders = [
        explorer.slider(_("Logit {name}").format(name=name), start, -150, 150)
        for name, start in zip(NAMES, (1, 3, 4), strict=True)
    ]
    shift = explorer.slider(_("Add to all"), 0, -800, 800, 10)
    precision = explorer.choice(_("Precision"), {"float32": np.float32, "float64": np.float64})
    explorer.preset(_("Start again"), [*sliders, shift], 1, 3, 4, 0)
    explorer.preset(_("Far apart"), [*sliders, shift], -60, 58, 60, 0)

    line = explorer.figure.add_axes((0.11, 0.64, 0.86, 0.27))
    line.set(ylim=(1.6, -0.6), xlabel=_("the number given to exp"))
    line.set_yticks([0, 1], [_("naive"), _("stable")])
    line.set_facecolor(RED + "22")
    safe = Rectangle((0, -1), 0, 3, color="#D9F0EA")
    line.add_patch(safe)
    for x, side, zone in (
        (0, "left", _("underflow: exp gives 0")),
        (0.5, "center", _("exp fits")),
        (1, "right", _("overflow: exp gives inf")),
    ):
        line.text(x, 1.06, zone, ha=side, transform=line.transAxes)
    dots = [
        line.plot([0, 0], [up, 1 + up], marker, color=colour, clip_on=False, label=name)[0]
        for name, (marker, colour), up in zip(NAMES, MARKERS, (-0.25, 0, 0.25), strict=True)
    ]
    naive = _table(explorer.figure, 0.02, _("Naive: as they come"))
    stable = _table(explorer.figure, 0.52, _("Stable: the largest moved to 0"))
    explorer.moving(*dots, *naive, *stable)

    def draw() -> str:
        kind = precision.value
        logits = np.array([slider.value + shift.value for slider in sliders], dtype=kind)
        _mark_limits(line, safe, kind)
        given = np.array([logits, logits - max(logits)])  # A row for each table.
        for dot, places in zip(dots, given.T, strict=True):
            dot.set_xdata(places.clip(*line.get_xlim()))
        powers = np.exp(given)
        totals = powers.sum(axis=1, keepdims=True)
        chances = powers / totals
        logs = np.array([np.log(chances[0]), given[1] - np.log(totals[1])])
        if stable_softmax is not None:
            chances[1] = call(stable_softmax, "stable_softmax", logits, shape=(3,), finite=False)
        if log_softmax is not None:
            logs[1] = call(log_softmax, "log_softmax", logits, shape=(3,), finite=False)
        first = _("Naive: probabilities {chances}; logarithms {logs}.")
        second = (
            _("Stable: probabilities {chances}; logarithms {logs}.")
            if stable_softmax is None and log_softmax is None
            else _("With your functions: probabilities {chances}; logarithms {logs}.")
        )
        lines = []
        for row, (cells, text) in enumerate([(naive, first), (stable, second)]):
            _fill(cells, [given[row], powers[row], chances[row], logs[row]])
            lines.append(
                text.format(chances=numbers(chances[row], ".3g"), logs=numbers(logs[row], ".3g"))
            )
        explorer.describe(
            _(
                "A number line, on which exp fits from {low:.2f} to {high:.2f}, and two tables. "
                "The naive way gives exp {naive}, and gets {naive_powers}. The stable way gives it "
                "{stable}, and gets {stable_powers}."
            ),
            low=safe.get_x(),
            high=safe.get_x() + safe.get_width(),
            naive=numbers(given[0]),
            naive_powers=numbers(powers[0], ".3g"),
            stable=numbers(given[1]),
            stable_powers=numbers(powers[1], ".3g"),
        )
        return "\n".join([*lines, _diagnosis(totals[0, 0], chances[0])])

    return explorer.show(draw)


def _mark_limits(line: Axes, safe: Rectangle, kind: type[np.floating]) -> None:
    """Show where exp fits in this kind of float."""
    info = np.finfo(kind)
    low, high = float(np.log(info.smallest_subnormal)) - np.log(2), float(np.log(info.max))
    if safe.get_x() != low:  # Setting them again would have the whole figure painted again.
        safe.set(x=low, width=high - low)
        line.set_xlim(2.1 * low, -2.1 * low)
        line.set_xticks([low, 0, high], [f"{low:.2f}", "0", f"{high:.2f}"])


def _table(figure: Figure, left: float, title: str) -> list[Text]:
    """Draw a table's headings, and return its empty cells, column by column."""
    axes = figure.add_axes((left, 0.02, 0.46, 0.44), xlim=(0, 1), ylim=(4.6, -0.6))
    axes.axis("off")
    axes.text(0.5, 0, title, ha="center", va="center", weight="bold")
    axes.axhline(1.5, color=GREY, lw=0.8)
    columns = {0.22: _("input"), 0.47: "exp", 0.77: _("probability"), 1: _("its log")}
    for x, heading in columns.items():
        axes.text(x, 1, heading, ha="right", va="center", color=GREY)
    for y, (name, (marker, colour)) in enumerate(zip(NAMES, MARKERS, strict=True), 2):
        axes.plot(0.02, y, marker, color=colour)
        axes.text(0.05, y, name, va="center")
    return [axes.text(x, y, "", ha="right", va="center") for x in columns for y in (2, 3, 4)]


def _fill(cells: list[Text], columns: list[np.ndarray]) -> None:
    for cell, value in zip(cells, np.concatenate(columns), strict=True):
        broken = not np.isfinite(value)
        text = f"{value:.3g}"
        cell.set(text=text, color=RED if broken else "black", weight="bold" if broken else "normal")


def _diagnosis(total: float, chances: np.ndarray) -> str:
    if np.isinf(total):
        return _("Overflow: the naive sum of exponentials is inf.")
    if total == 0:
        return _("Underflow: every naive exponential is 0, and 0 / 0 is nan.")
    if not chances.all():
        return _("Underflow: a naive probability was rounded to 0, and its logarithm is -inf.")
    return _("The naive way gives finite numbers here.")

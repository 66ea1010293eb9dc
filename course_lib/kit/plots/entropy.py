"""Figures and tables for the assignment `entropy`."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from IPython.display import Markdown, display
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from course_lib.kit.decimals import localised
from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import HATCHED, chart, page
from course_lib.kit.plots.style import BLUE, GREEN, GREY, RED, STRIPES

_PER_ROW = 6


def show_boxes(boxes: Mapping[str, tuple[int, int]]) -> None:
    """Draw each named box of `(red, green)` marbles. The green ones are striped as well."""
    with page((3 * len(boxes), 2.9)) as figure:
        told = [_("Boxes of marbles, which are plain red or striped green.")]
        panels = figure.subplots(1, len(boxes), squeeze=False, gridspec_kw={"wspace": 0.15})[0]
        for axes, (name, (red, green)) in zip(panels, boxes.items(), strict=True):
            for marble, place in enumerate(np.random.default_rng(0).permutation(red + green)):
                row, column = divmod(int(place), _PER_ROW)
                colour, hatch = (RED, "") if marble < red else (GREEN, "///")
                disc = Circle((column, row), 0.44, fc=colour, ec=STRIPES, lw=0, hatch=hatch)
                axes.add_patch(disc)
            contents = _("red: {red}, green (striped): {green}").format(red=red, green=green)
            axes.set(title=name, xlabel=contents, aspect="equal", xticks=[], yticks=[])
            axes.autoscale()
            axes.spines[:].set(color=GREY, linewidth=3)
            axes.spines["top"].set_visible(False)
            told.append(f"{name} ({contents}).")
        describe(figure, " ".join(told), is_whole=True)


def show_boxes_on_curve(
    shares: ArrayLike, entropies: ArrayLike, boxes: Mapping[str, tuple[float, float]]
) -> None:
    """Plot entropy against the share of red marbles, with each box at its `(share, entropy)`."""
    with chart((7, 3.8), _("probability of drawing red"), _("entropy (nats)")) as axes:
        describe(axes.figure, _("The entropy of every box of two colours, with some boxes marked."))
        axes.axhline(np.log(2), color=GREY, linestyle=":", label="ln 2")
        axes.plot(shares, entropies, color=BLUE, linewidth=2, label=_("your function"))
        for (name, point), marker in zip(boxes.items(), cycle("osD^")):
            axes.plot(*point, marker, color=RED, markersize=9, label=name)
        axes.legend(loc="lower center")


def show_costs(costs: Mapping[str, Sequence[float]]) -> None:
    """Draw what each photograph costs to each named model, with the model's mean in the legend."""
    with chart((7, 3.8), _("photograph"), _("cross-entropy (nats)"), grid=False) as axes:
        describe(axes.figure, _("What each photograph costs to each model, as bars."))
        width = 0.8 / len(costs)
        for rank, ((name, values), style) in enumerate(zip(costs.items(), cycle(HATCHED))):
            photographs = np.arange(len(values))
            label = _("{name} (mean {mean:.2f})").format(name=name, mean=np.mean(values))
            places = photographs + (rank + 0.5) * width - 0.4
            bars = axes.bar(places, values, width, label=label, **style)
            axes.bar_label(bars, fmt="{:.2f}", fontsize=9)
            axes.set_xticks(photographs)
        axes.margins(y=0.1)
        axes.legend()


def show_float32_steps(logits: Sequence[float], subtract: float = 0) -> None:
    """Tabulate the steps from logits to log-probabilities, as float32 really computes them."""
    with np.errstate(all="ignore"):
        exponents = np.array([logit - subtract for logit in logits], np.float32)
        powers = np.exp(exponents)
        total = sum(powers, np.float32(0))
        chances = powers / total
        classes = [_("class {k}").format(k=k) for k in range(len(logits))]
        rows = [
            [_("in float32"), *classes, _("total")],
            [":--", *["--:"] * (len(logits) + 1)],
            [_("logit"), *map(_cell, logits), ""],
            [_("minus {shift:g}").format(shift=subtract), *map(_cell, exponents), ""],
            [_("exponential"), *map(_cell, powers), _cell(total)],
            [_("probability"), *(_cell(percent, "{:.3f} %") for percent in 100 * chances), ""],
            [_("its logarithm"), *(_cell(log, "{:.3f}") for log in np.log(chances)), ""],
        ]
    if not subtract:
        del rows[3]
    display(Markdown(localised("\n".join(f"| {' | '.join(row)} |" for row in rows))))


def _cell(value: float | np.floating, form: str = "{:.4g}") -> str:
    return form.format(value) if np.isfinite(value) else f"**{value}**"

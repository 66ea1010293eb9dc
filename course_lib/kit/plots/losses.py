"""Figures for the assignment `losses`. They draw the numbers that they are given."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import DASHED, chart, page
from course_lib.kit.plots.style import BLUE, GREEN, GREY, ORANGE, SKY, STRIPES

_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])  # of a pixel


def show_sweep(x: ArrayLike, curves: Mapping[str, ArrayLike], xlabel: str, ylabel: str) -> None:
    """Draw named curves over a grid fine enough to read values from."""
    with chart((7, 3.8), xlabel, ylabel) as axes:
        describe(axes.figure, _("How each quantity changes as one setting varies."))
        for (name, y), style in zip(curves.items(), cycle(DASHED)):
            axes.plot(x, y, linewidth=2, label=name, **style)
        axes.xaxis.set_major_locator(MaxNLocator(12, steps=[1, 2, 5, 10]))
        axes.legend()


def rectangle(top: int, left: int, height: int, width: int, shape: tuple[int, int]) -> np.ndarray:
    """A mask of floats: 1 inside the rectangle, 0 around it."""
    mask = np.zeros(shape)
    mask[top : top + height, left : left + width] = 1
    return mask


def show_masks(reference: np.ndarray, estimates: Mapping[str, np.ndarray]) -> None:
    """Lay each named binary estimate over the binary reference, pixel by pixel."""
    with page((max(7, 3.1 * len(estimates)), 3.7)) as figure:
        panels = figure.subplots(1, len(estimates), squeeze=False)[0]
        told = [_("Estimated masks, each laid over the reference. Their pixels, counted:")]
        for axes, (title, estimate) in zip(panels, estimates.items(), strict=True):
            counts = _overlay(axes, reference + 2 * estimate)
            axes.set_title(title, fontsize=11)
            told.append(f"{title} ({', '.join(f'{n} {name}' for name, n in counts.items())}).")
        figure.legend(handles=axes.patches, loc="outside lower center", ncols=4, frameon=False)
        describe(figure, " ".join(told), is_whole=True)


def _overlay(axes: Axes, kinds: np.ndarray) -> dict[str, int]:
    """Each mask has stripes of its own, which cross where they overlap. Gives each kind's count."""
    looks = {
        _("in neither"): ("#e8e8e8", ""),
        _("reference only"): (SKY, "///"),
        _("estimate only"): (ORANGE, "\\" * 3),
        _("in both"): (GREEN, "xxx"),
    }
    counts = {}
    for kind, (name, (colour, hatch)) in enumerate(looks.items()):
        places = np.argwhere(kinds == kind)[:, None, ::-1]
        pixels = Path.make_compound_path_from_polys(places + _CORNERS)
        axes.add_artist(PathPatch(pixels, fc=colour, ec=STRIPES, lw=0, hatch=hatch, label=name))
        counts[name] = len(places)
    rows, columns = kinds.shape
    grid = {"colors": "white", "linewidth": 16 / columns}
    axes.hlines(np.arange(rows) + 0.5, -0.5, columns - 0.5, **grid)
    axes.vlines(np.arange(columns) + 0.5, -0.5, rows - 0.5, **grid)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.set(aspect="equal", xlabel=_("column"), ylabel=_("row"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    return counts


def show_scores(classes: Sequence[str], logits: ArrayLike, probabilities: ArrayLike) -> None:
    """Draw each class's logit beside its probability."""
    with page((8, 3.2)) as figure:
        describe(figure, _("Two bar charts: the logit of each class, then its probability."))
        left, right = figure.subplots(1, 2)
        left.bar_label(left.bar(classes, logits, color=ORANGE), fmt="{:g}")
        left.axhline(0, color=GREY, linewidth=0.8)
        left.set(xlabel=_("class"), ylabel=_("logit"))
        left.margins(y=0.15)
        right.bar_label(right.bar(classes, probabilities, color=BLUE), fmt="{:.1%}")
        right.set(xlabel=_("class"), ylabel=_("probability"), ylim=(0, 1.1))
        right.yaxis.set_major_formatter(PercentFormatter(1))

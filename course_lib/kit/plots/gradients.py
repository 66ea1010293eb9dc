"""Figures for the lab on gradients. They draw the numbers that they are given."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import DASHED, abreast, chart
from course_lib.kit.plots.style import BLUE, GREY, ORANGE


def show_gaps(sizes: ArrayLike, gaps: ArrayLike) -> None:
    """Draw the error of a finite difference against h, both on logarithmic scales."""
    with chart((7, 3.6), _("size h of the nudge"), _("largest error on a slope")) as axes:
        describe(axes.figure, _("The error of a finite difference, on logarithmic scales."))
        axes.loglog(sizes, gaps, "o-", color=BLUE)


def show_gradient_check(formula: ArrayLike, measured: ArrayLike) -> None:
    """Draw a gradient from a formula as bars, and one from finite differences as crosses."""
    derived, nudged = np.asarray(formula, dtype=float), np.asarray(measured, dtype=float)
    places = np.arange(len(derived))
    with chart((7, 3), _("index of the logit"), _("slope of the loss"), grid=False) as axes:
        describe(axes.figure, _("Slopes from your formula as bars, and measured ones as crosses."))
        bars = axes.bar(places, derived, color=ORANGE, label=_("your formula"))
        (crosses,) = axes.plot(places, nudged, "kx", ms=9, mew=2, label=_("finite differences"))
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set_xticks(places)
        axes.set_title(_("Largest gap: {gap:.0e}").format(gap=np.max(np.abs(derived - nudged))))
        axes.figure.legend(handles=[bars, crosses], loc="outside right center", frameon=False)


def show_runs(panels: Mapping[str, Mapping[str, ArrayLike]], measure: str) -> None:
    """Plot `measure` from step 0: `panels` maps each panel's title to its named curves."""
    with abreast((2 + 4 * len(panels), 3.8), panels, one_scale=True) as row:
        describe(row[0].figure, _("A curve for each descent, step by step."))
        for axes, curves in zip(row, panels.values(), strict=True):
            for (name, curve), style in zip(curves.items(), cycle(DASHED)):
                values = np.asarray(curve, dtype=float)
                label = _("{name}: ends at {last:g}").format(name=name, last=values[-1])
                axes.plot(values, linewidth=2, label=label, **style)
            axes.set_xlabel(_("steps taken"))
            axes.grid(alpha=0.3)
            axes.legend(loc="center right")
        row[0].set(ylabel=measure, ylim=(0, None))


def show_scan(scan: ArrayLike, mask: ArrayLike) -> None:
    """Draw a noisy image beside the mask of the object that it hides."""
    with abreast((7.5, 3.3), [_("The scan"), _("The reference mask")]) as (left, right):
        text = _(
            "A noisy scan, beside the mask of the object that it hides. The object has {count} of "
            "the {total} pixels."
        )
        about = text.format(count=np.count_nonzero(mask), total=np.size(mask))
        describe(left.figure, about, is_whole=True)
        left.figure.colorbar(left.imshow(scan, cmap="gray"), ax=left, label=_("brightness"))
        right.imshow(mask, cmap="gray")
        left.set(xlabel=_("column"), ylabel=_("row"))
        right.set(xlabel=_("column"), ylabel=_("row"))


def show_thresholds(thresholds: ArrayLike, scores: ArrayLike, learned: Mapping[str, float]) -> None:
    """Draw the Dice that each threshold gives, with a line at each named model's threshold."""
    with chart((8, 3.6), _("threshold on the brightness"), _("Dice of the mask")) as axes:
        describe(axes.figure, _("The Dice of each threshold, and where each model put its own."))
        best = _("every threshold (best: {dice:.2f})").format(dice=np.max(np.asarray(scores)))
        axes.plot(thresholds, scores, color="black", label=best)
        for (name, place), style in zip(learned.items(), cycle(DASHED)):
            axes.axvline(place, linewidth=2, label=name, **style)
        axes.figure.legend(loc="outside right center", frameon=False)

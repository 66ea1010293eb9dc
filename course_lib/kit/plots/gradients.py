"""Figures for the lab on gradients. They draw the numbers that they are given."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREY, ORANGE, PALETTE

_LINE_STYLES = ("-", "--", "-.", ":")


def show_gaps(sizes: ArrayLike, gaps: ArrayLike) -> None:
    """Draw the error of a finite difference against h, both on logarithmic scales."""
    axes = plt.figure(figsize=(7, 3.6), layout="constrained").subplots()
    axes.loglog(sizes, gaps, "o-", color=BLUE)
    axes.set(xlabel=_("size h of the nudge"), ylabel=_("largest error on a slope"))
    axes.grid(alpha=0.3)
    plt.show()


def show_gradient_check(formula: ArrayLike, measured: ArrayLike) -> None:
    """Draw a gradient from a formula as bars, and one from finite differences as crosses."""
    derived, nudged = np.asarray(formula, dtype=float), np.asarray(measured, dtype=float)
    places = np.arange(len(derived))
    figure = plt.figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(places, derived, color=ORANGE, label=_("your formula"))
    (crosses,) = axes.plot(places, nudged, "kx", ms=9, mew=2, label=_("finite differences"))
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel=_("index of the logit"), ylabel=_("slope of the loss"), xticks=places)
    axes.set_title(_("Largest gap: {gap:.0e}").format(gap=np.max(np.abs(derived - nudged))))
    figure.legend(handles=[bars, crosses], loc="outside right center", frameon=False)
    plt.show()


def show_runs(panels: Mapping[str, Mapping[str, ArrayLike]], measure: str) -> None:
    """Plot `measure` from step 0: `panels` maps each panel's title to its named curves."""
    figure = plt.figure(figsize=(2 + 4 * len(panels), 3.8), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, curves) in zip(row, panels.items(), strict=True):
        for (name, curve), colour, style in zip(
            curves.items(), cycle(PALETTE), cycle(_LINE_STYLES)
        ):
            values = np.asarray(curve, dtype=float)
            label = _("{name}: ends at {last:g}").format(name=name, last=values[-1])
            axes.plot(values, style, color=colour, linewidth=2, label=label)
        axes.set(title=title, xlabel=_("steps taken"))
        axes.grid(alpha=0.3)
        axes.legend(loc="center right")
    row[0].set(ylabel=measure, ylim=(0, None))
    plt.show()


def show_scan(scan: ArrayLike, mask: ArrayLike) -> None:
    """Draw a noisy image beside the mask of the object that it hides."""
    figure = plt.figure(figsize=(7.5, 3.3), layout="constrained")
    left, right = figure.subplots(1, 2)
    figure.colorbar(left.imshow(scan, cmap="gray"), ax=left, label=_("brightness"))
    right.imshow(mask, cmap="gray")
    left.set(title=_("The scan"), xlabel=_("column"), ylabel=_("row"))
    right.set(title=_("The reference mask"), xlabel=_("column"), ylabel=_("row"))
    plt.show()


def show_thresholds(thresholds: ArrayLike, scores: ArrayLike, learned: Mapping[str, float]) -> None:
    """Draw the Dice that each threshold gives, with a line at each named model's threshold."""
    figure = plt.figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    best = _("every threshold (best: {dice:.2f})").format(dice=np.max(np.asarray(scores)))
    axes.plot(thresholds, scores, color="black", label=best)
    for (name, place), colour, style in zip(learned.items(), cycle(PALETTE), cycle(_LINE_STYLES)):
        axes.axvline(place, color=colour, linestyle=style, linewidth=2, label=name)
    axes.set(xlabel=_("threshold on the brightness"), ylabel=_("Dice of the mask"))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    plt.show()

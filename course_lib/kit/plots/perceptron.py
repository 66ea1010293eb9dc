"""A perceptron in the plane: its boundary among the examples, and its updates by epoch."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import DASHED_AND_MARKED, chart, tiled
from course_lib.kit.plots.style import BLUE, ORANGE, RED

TICKS = (-1, 0, 1, 2)
LOW, HIGH = -1.2, 2.2  # a little beyond the ticks, so that no line hides in the frame
PER_LINE = 5
MOST_PANELS = 30


def show_plane(
    data: ArrayLike, labels: ArrayLike, w: ArrayLike | None = None, marks: ArrayLike | None = None
) -> None:
    """Draw examples (1, x1, x2), the boundary of `w`, and a cross on each (x1, x2) of `marks`."""
    with chart((6.2, 3.6), "x₁", "x₂", grid=False) as axes:
        describe(axes.figure, _examples() if w is None else f"{_examples()} {_boundary()}")
        _draw_plane(axes, data, labels, w)
        if w is not None:
            axes.set_title(_weights(w), fontsize=10)
        if marks is not None:
            x1, x2 = np.asarray(marks, dtype=float).T
            axes.plot(x1, x2, "x", color=RED, markersize=9, mew=2, label=_("your points"))
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def show_planes(
    data: ArrayLike,
    labels: ArrayLike,
    weights: Sequence[ArrayLike],
    titles: Sequence[str],
    ringed: Sequence[int | None] | None = None,
) -> None:
    """Draw one panel for each of `weights`, with a ring on the example that `ringed` names."""
    count = min(len(weights), MOST_PANELS)
    if count < len(weights):
        print(_("Only the first {count} panels are drawn.").format(count=count))
    side = min(2.8, 10 / min(count, PER_LINE))
    with tiled(count, PER_LINE, (side, side + 0.3), margin=(0, 0.3)) as tiles:
        told = [_examples(), _boundary()]
        for index, (axes, w) in enumerate(zip(tiles, weights, strict=False)):
            _draw_plane(axes, data, labels, w)
            axes.set_title(f"{titles[index]}\n{_weights(w)}", fontsize=9)
            told.append(f"{titles[index]} ({_weights(w)}).")
            if ringed is not None and ringed[index] is not None:
                x1, x2 = np.asarray(data)[ringed[index], 1:]
                axes.plot(x1, x2, "o", color=RED, markersize=16, fillstyle="none", mew=2)
                told.append(_("The example at ({x1:g}, {x2:g}) is ringed.").format(x1=x1, x2=x2))
        describe(axes.figure, " ".join(told), is_whole=True)
        axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)


def show_updates(runs: Mapping[str, ArrayLike]) -> None:
    """Plot each named run's number of updates against the epoch, counted from 1."""
    with chart((7.5, 3.2), _("epoch"), _("updates in the epoch")) as axes:
        describe(axes.figure, _("How many updates each run makes, epoch by epoch."))
        for (name, updates), style in zip(runs.items(), cycle(DASHED_AND_MARKED)):
            counts = np.asarray(updates)
            axes.plot(range(1, len(counts) + 1), counts, label=name, **style)
        _whole_ticks(axes)
        axes.set_ylim(bottom=-0.2)
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def show_durations(durations: ArrayLike) -> None:
    """Count the runs by their number of epochs with an update."""
    with chart((6, 3.2), _("epochs with an update"), _("number of runs")) as axes:
        describe(axes.figure, _("A histogram of how long the runs take."))
        axes.bar_label(axes.bar(*np.unique(durations, return_counts=True), color=BLUE))
        axes.margins(y=0.12)
        _whole_ticks(axes)


def _draw_plane(axes: Axes, data: ArrayLike, labels: ArrayLike, w: ArrayLike | None) -> None:
    points, signs = np.asarray(data)[:, 1:], np.asarray(labels)
    axes.plot(*points[signs == 1].T, "o", color=BLUE, markersize=8, label=_("label +1"))
    axes.plot(*points[signs == -1].T, "s", color=ORANGE, markersize=8, label=_("label −1"))
    if w is not None:
        # The score is linear, so its values at the four corners are enough to contour it.
        x1, x2 = np.meshgrid([LOW, HIGH], [LOW, HIGH])
        heights = np.dstack([np.ones((2, 2)), x1, x2]) @ np.asarray(w, dtype=float)
        if heights.max() > 0:
            axes.contourf(x1, x2, heights, [0, 2 * heights.max()], colors=BLUE, alpha=0.15)
        if heights.min() < 0 < heights.max():
            axes.contour(x1, x2, heights, [0], colors="black")
        axes.fill([], [], color=BLUE, alpha=0.15, label=_("positive score"))
    axes.set(xlim=(LOW, HIGH), ylim=(LOW, HIGH), xticks=TICKS, yticks=TICKS, aspect="equal")
    axes.set_xlabel("x₁", labelpad=0)
    axes.set_ylabel("x₂", labelpad=0)


def _examples() -> str:
    return _("Examples in the plane: discs have the label +1, and squares −1.")


def _boundary() -> str:
    return _("The side of the boundary where the score is positive is tinted.")


def _weights(w: ArrayLike) -> str:
    return "w = ({})".format(", ".join(f"{weight:.3g}" for weight in np.asarray(w, dtype=float)))


def _whole_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(nbins=20, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    axes.set_axisbelow(True)

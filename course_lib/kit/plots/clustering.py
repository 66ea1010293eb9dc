"""Pictures of clusters: in the plane, among the digits, and over several runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.kit.data import SIDE
from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import chart, page, tiled
from course_lib.kit.plots.style import BLUE, GREY, PALETTE

MARKERS = "os^DvP<>*"  # not the centres' cross; one more than colours, so that no pair repeats


def clouds(middles: ArrayLike, count: int, spread: float | ArrayLike, seed: int) -> np.ndarray:
    """Simulated points, `count` scattered around each of the `middles`, in a random order."""
    rng = np.random.default_rng(seed)
    return rng.permutation(rng.normal(np.repeat(middles, count, axis=0), np.asarray(spread)))


def show_points(points: ArrayLike) -> None:
    """Draw points of the plane, all alike."""
    with chart((3.6, 3.4), "x₁", "x₂", grid=False) as axes:
        axes.plot(*np.asarray(points).T, "o", color=GREY, markersize=3.5)
        axes.set_aspect("equal")
        describe(axes.figure, _("Points in the plane, all drawn alike."))


def show_clusters(points: ArrayLike, panels: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """Draw the same points of the plane under each title, with its (centres, assignments)."""
    with tiled(len(panels), 3, (3.2, 3.2)) as tiles:
        text = _("Clusters in the plane, each with its own marker and a cross at its centre.")
        describe(tiles[0].figure, text)
        for axes, (title, (centres, assignments)) in zip(tiles, panels.items(), strict=True):
            styles = zip(np.asarray(centres), cycle(PALETTE), cycle(MARKERS))
            for cluster, (centre, colour, marker) in enumerate(styles):
                members = np.asarray(points)[np.asarray(assignments) == cluster]
                name = _("cluster {index}").format(index=cluster)
                axes.plot(*members.T, marker, color=colour, markersize=4.5, alpha=0.8, label=name)
                name = _("its centre")
                axes.plot(*centre, "X", color=colour, ms=13, mec="black", zorder=3, label=name)
            axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
            axes.set_title(title, fontsize=11)


def show_scores(x: Sequence[int], scores: Mapping[str, ArrayLike], xlabel: str) -> None:
    """Plot each named score against the whole numbers `x`, in panels side by side."""
    with page((2 + 4 * len(scores), 3.4)) as figure:
        describe(figure, _("How each score changes, with a panel for each."))
        row = figure.subplots(1, len(scores), squeeze=False)[0]
        for axes, (name, values) in zip(row, scores.items(), strict=True):
            axes.plot(x, values, "o-", color=BLUE)
            axes.set(xlabel=xlabel, ylabel=name)
            axes.update_datalim([(x[0], 0)])
            axes.set_ylim(bottom=0)
            axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
            axes.grid(alpha=0.3)


def show_contents(centres: ArrayLike, assignments: ArrayLike, labels: ArrayLike) -> None:
    """Draw each centre of 784 pixels as an image, above the digits that its cluster holds."""
    pictures = np.reshape(centres, (-1, SIDE, SIDE))
    columns, lines = min(len(pictures), 5), -(-len(pictures) // 5)
    with page((2 * columns, 3.1 * lines)) as figure:
        grid = figure.add_gridspec(2 * lines, columns, hspace=0.12)
        bars = None
        told = [_("The centre of each cluster as an image, above a count of its images by label.")]
        for cluster, picture in enumerate(pictures):
            line, column = divmod(cluster, columns)
            above = figure.add_subplot(grid[2 * line, column])
            above.imshow(picture, cmap="gray")
            above.set_title(_("cluster {index}").format(index=cluster), fontsize=10)
            above.set_axis_off()
            bars = figure.add_subplot(grid[2 * line + 1, column], sharey=bars)
            members = np.asarray(labels)[np.asarray(assignments) == cluster]
            bars.bar(*np.unique(members, return_counts=True), color=BLUE)
            bars.set(xlabel=_("label"), xticks=range(10), xlim=(-0.7, 9.7))
            bars.set_ylabel("" if column else _("images"))
            bars.tick_params(labelsize=8)
            told.append(_contents(cluster, members))
        describe(figure, " ".join(told), is_whole=True)


def _contents(cluster: int, labels: np.ndarray) -> str:
    if not len(labels):
        return _("Cluster {index} is empty.").format(index=cluster)
    ((label, count),) = Counter(labels.tolist()).most_common(1)
    text = _("Cluster {index}: the commonest label is {label}, with {count} of {total}.")
    return text.format(index=cluster, label=label, count=count, total=len(labels))


def show_starts(inertias: Sequence[float], purities: Sequence[float]) -> None:
    """Place each run by its inertia and its purity. Runs are numbered from 0."""
    with chart((7, 3.8), _("inertia"), _("purity")) as axes:
        describe(axes.figure, _("A point for each start of k-means, from start 0 on."))
        axes.plot(inertias, purities, "o", color=BLUE)
        for index, place in enumerate(zip(inertias, purities, strict=True)):
            name = _("start {index}").format(index=index)
            axes.annotate(name, place, (0, 6), textcoords="offset points", ha="center")
        axes.margins(0.12)

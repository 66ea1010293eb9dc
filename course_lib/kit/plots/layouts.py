"""The layouts that figures share. Each shows its figure at the end of the `with` block."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from course_lib.kit.plots.defaults import dash_by_default
from course_lib.kit.plots.style import DASHES, HATCHES, MARKERS, PALETTE, STRIPES

Size = tuple[float, float]  # in inches
MARKED = cycler(color=PALETTE, marker=list(MARKERS))
DASHED = cycler(color=PALETTE, linestyle=DASHES)
DASHED_AND_MARKED = MARKED + cycler(linestyle=DASHES)
HATCHED: list[dict[str, Any]] = [
    {"color": colour, "hatch": hatch, "edgecolor": STRIPES, "linewidth": 0}
    for colour, hatch in zip(PALETTE, HATCHES, strict=True)
]

dash_by_default()  # Whoever takes the course's figures has asked for its style, even in a grader.


@contextmanager
def page(size: Size) -> Iterator[Figure]:
    yield plt.figure(figsize=size, layout="constrained")
    plt.show()


@contextmanager
def chart(size: Size, xlabel: str, ylabel: str, grid: bool = True) -> Iterator[Axes]:
    with page(size) as figure:
        axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
        if grid:
            axes.grid(alpha=0.3)
        yield axes


@contextmanager
def abreast(size: Size, titles: Collection[str], one_scale: bool = False) -> Iterator[list[Axes]]:
    """A panel under each title."""
    with page(size) as figure:
        row = figure.subplots(1, len(titles), sharey=one_scale, squeeze=False)[0]
        for axes, title in zip(row, titles, strict=True):
            axes.set_title(title)
        yield list(row)


@contextmanager
def tiled(count: int, per_line: int, tile: Size, margin: Size = (0, 0)) -> Iterator[list[Axes]]:
    """So many panels of the size `tile`, in reading order. `margin` is room for a key."""
    columns, lines = min(count, per_line), ceil(count / per_line)
    with page((tile[0] * columns + margin[0], tile[1] * lines + margin[1])) as figure:
        yield [figure.add_subplot(lines, columns, index + 1) for index in range(count)]

"""A figure in words, for a reader who cannot see it: what it is about, then what it holds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from course_lib.kit.decimals import apart, localised
from course_lib.kit.i18n import _, ngettext

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.container import BarContainer
    from matplotlib.figure import Figure, FigureBase
    from matplotlib.lines import Line2D

_LONGEST, _MOST_LISTED = 2000, 10
_said: WeakKeyDictionary[FigureBase, tuple[str, bool]] = WeakKeyDictionary()


def describe(figure: FigureBase, text: str, is_whole: bool = False) -> None:
    """Say what a figure shows. Its titles, axes and series follow, unless the text `is_whole`."""
    _said[figure] = (text, is_whole)


def description_of(figure: Figure) -> str:
    with suppress(Exception):  # A student can draw anything, and the figure matters more.
        if text := _described(figure):
            return text
    return _("A figure.")


def _described(figure: Figure) -> str:
    about, is_whole = _said.get(figure, ("", False))
    parts = [about]
    if not is_whole:
        parts += [text.get_text() for text in figure.texts]
        axes_told = ""
        for axes in (one for one in figure.axes if one.get_label() != "<colorbar>"):
            titles = [axes.get_title(side) for side in ("left", "center", "right")]
            named = _axes(axes)
            parts += [*titles, named * (named != axes_told), *_series(axes, bool(about))]
            axes_told = named or axes_told
    sentences = (_sentence(part) for part in parts if part.strip())
    text = localised(" ".join(sentences))
    return text if len(text) <= _LONGEST else text[:_LONGEST].rpartition(" ")[0] + "…"


def _sentence(text: str) -> str:
    text = re.sub(r"\$([^$]+)\$", lambda found: found[1].replace("\\", ""), text.strip())
    return text.replace("\n", ". ") + "." * (text[-1:] not in ".?!")


def _axes(axes: Axes) -> str:
    x, y = axes.get_xlabel(), axes.get_ylabel()
    named = [_("Horizontal axis: {name}.").format(name=x)] * bool(x)
    return " ".join(named + [_("Vertical axis: {name}.").format(name=y)] * bool(y))


def _series(axes: Axes, is_introduced: bool) -> Iterator[str]:
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer

    if axes.images and not is_introduced:
        height, width = axes.images[0].get_size()
        yield _("An image of {height} by {width} pixels.").format(height=height, width=width)
    for line in axes.lines:
        if line.get_visible() and not (is_introduced and _is_unnamed(line) and axes.lines[1:]):
            yield _named(line, _line(axes, line))
    for cloud in (one for one in axes.collections if isinstance(one, PathCollection)):
        yield _named(cloud, _points(_finite(cloud.get_offsets())))
    for bars in (one for one in axes.containers if isinstance(one, BarContainer)):
        yield _named(bars, _bars(axes, bars))


def _is_unnamed(series: Artist | BarContainer) -> bool:
    return str(series.get_label() or "_").startswith("_")


def _named(series: Artist | BarContainer, text: str) -> str:
    if _is_unnamed(series) or not text:
        return text[:1].upper() + text[1:]
    return _("{series}: {content}").format(series=series.get_label(), content=text)


def _finite(points: ArrayLike) -> np.ndarray:
    pairs: np.ndarray = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, 2)
    return pairs[np.isfinite(pairs).all(axis=1)]


def _number(value: float) -> str:
    return f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"


def _places(points: Iterable[Iterable[float]]) -> list[str]:
    return [_("({x}, {y})").format(x=_number(x), y=_number(y)) for x, y in points]


def _line(axes: Axes, line: Line2D) -> str:
    if not len(points := _finite(line.get_xydata())):
        return ""
    if line.get_transform() is axes.get_yaxis_transform("grid"):
        return _("a horizontal line at {value}").format(value=_number(points[0, 1]))
    if line.get_transform() is axes.get_xaxis_transform("grid"):
        return _("a vertical line at {value}").format(value=_number(points[0, 0]))
    if line.get_linestyle() == "None" or len(points) == 1:
        return _points(points)
    first, last = _places(points[[0, -1]])
    text = _("a curve from {first} to {last}").format(first=first, last=last)
    heights = points[:, 1]
    turns = (
        (heights.argmin(), _("lowest at {point}")),
        (heights.argmax(), _("highest at {point}")),
    )
    for place, turn in turns:
        if heights[place] not in (heights[0], heights[-1]):
            text += ", " + turn.format(point=_places([points[place]])[0])
    return text


def _points(points: np.ndarray) -> str:
    if (count := len(points)) <= _MOST_LISTED:
        text = ngettext("a point at {places}", "points at {places}", count)
        return text.format(places=", ".join(_places(points))) if count else ""
    low, high = _places([points.min(axis=0), points.max(axis=0)])
    return _("{count} points between {low} and {high}").format(count=count, low=low, high=high)


def _bars(axes: Axes, bars: BarContainer) -> str:
    if not len(bars) or bars.datavalues is None:
        return ""
    is_upright, values = bars.orientation != "horizontal", np.asarray(bars.datavalues, float)
    axis = axes.xaxis if is_upright else axes.yaxis
    ticks = axis.get_majorticklocs()
    names = axis.get_major_formatter().format_ticks([*ticks])

    def told(index: int) -> str:
        middle = bars[index].get_center()[0 if is_upright else 1]
        near = (name for at, name in zip(ticks, names, strict=True) if abs(at - middle) < 0.45)
        is_counted = all(tick == round(tick) for tick in ticks)
        place = (next(near, "") if is_counted else "") or _number(middle)
        return _("{value} at {place}").format(value=_number(values[index]), place=place)

    if len(bars) <= _MOST_LISTED:
        return _("bars of {values}").format(values=apart(map(told, range(len(bars)))))
    text = _("{count} bars, of which the longest is {value}")
    return text.format(count=len(bars), value=told(int(np.nan_to_num(values).argmax())))

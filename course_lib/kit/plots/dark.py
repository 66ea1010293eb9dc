"""A figure in a dark theme. The browser filters the one picture, so a theme needs no new run.

The paper turns dark and the ink light. Colours stay as they are, unlike under CSS's `invert`, and
so do images and their colour bars, where black and white are data. For a picture of your own:

    f"<style>{dark_rule('.my-picture', dark_filter(figure))}</style>"  # once it is drawn
"""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DARK_THEME = "body[data-jp-theme-light=false]"


def _blend(mode: str, first: str, second: str, result: str) -> str:
    return f"<feBlend mode='{mode}' in='{first}' in2='{second}' result='{result}'/>"


def _sum(first: str, second: str, weight: float, result: str) -> str:
    terms = f"in='{first}' in2='{second}' k2='1' k3='{weight}'"
    return f"<feComposite operator='arithmetic' {terms} result='{result}'/>"


def _mix(source: str, red: str, green: str, blue: str, result: str) -> str:
    values = f"{red} {green} {blue} 0 0 0 1 0"
    return f"<feColorMatrix in='{source}' values='{values}' result='{result}'/>"


def _line(source: str, slope: float, start: float, result: str) -> str:
    row = f"{slope} 0 0 0 {start}"
    return _mix(source, row, row, row, result)


_PICTURE, _R, _G, _B = "SourceGraphic", "1 0 0 0 0", "0 1 0 0 0", "0 0 1 0 0"
# A pixel's least channel is the paper that shows through it, and what its greatest lacks is ink.
# The more colour it has, the less of either is exchanged.
_EXCHANGE = (
    _mix(_PICTURE, _G, _B, _R, "gbr")
    + _mix(_PICTURE, _B, _R, _G, "brg")
    + _blend("darken", _PICTURE, "gbr", "least")
    + _blend("darken", "least", "brg", "least")
    + _blend("lighten", _PICTURE, "gbr", "most")
    + _blend("lighten", "most", "brg", "most")
    + _blend("difference", "most", "least", "colour")
    + _line("colour", -1.5, 0.933, "grey")
    + _blend("multiply", "least", "grey", "paper")
    + _blend("difference", _PICTURE, "paper", "bare")
    + _sum("most", "colour", 0.62, "light")
    + _line("light", -0.9, 0.9, "ink")
    + _sum("bare", "ink", 1, "dark")
)


def dark_rule(selector: str, effect: str) -> str:
    return f"@media screen{{{_DARK_THEME} {selector}{{filter:{effect}}}}}"


# For a picture of the class `course-figure`, whose own style sets `--course-dark` to its filter.
DARK_STYLE = f"<style>{dark_rule('.course-figure', 'var(--course-dark)')}</style>"


def dark_filter(figure: Figure | None = None) -> str:
    """A value for CSS's `filter`, for the figure as it was last drawn, or one with no image."""
    boxes = _images_of(figure) if figure else []
    kept = "".join(
        f"<feOffset in='{_PICTURE}' x='{x:.4f}' y='{y:.4f}' width='{width:.4f}' "
        f"height='{height:.4f}' result='{place}'/>"
        for place, (x, y, width, height) in enumerate(boxes)
    )
    layers = "".join(f"<feMergeNode in='{name}'/>" for name in ("dark", *range(len(boxes))))
    whole = "x='0' y='0' width='1' height='1'"
    svg = (
        f"<svg xmlns='http://www.w3.org/2000/svg'><filter id='f' {whole} "
        "primitiveUnits='objectBoundingBox' color-interpolation-filters='sRGB'>"
        f"{_EXCHANGE}{kept}<feMerge {whole}>{layers}</feMerge></filter></svg>"
    )
    address = quote(svg, safe=" '=/:")
    return f'url("data:image/svg+xml,{address}#f")'


def _images_of(figure: Figure) -> list[tuple[float, float, float, float]]:
    """The panels whose shades are data, from the top left, in shares of the picture."""
    from matplotlib.collections import QuadMesh

    width, height = figure.bbox.size
    boxes = (
        axes.bbox.padded(1)  # a rim of paper, to part a black image from the page
        for axes in figure.axes
        if axes.get_visible()
        and any(
            one.get_visible()
            for one in (*axes.images, *(c for c in axes.collections if isinstance(c, QuadMesh)))
        )
    )
    return [(b.x0 / width, 1 - b.y1 / height, b.width / width, b.height / height) for b in boxes]

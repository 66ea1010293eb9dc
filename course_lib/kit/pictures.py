"""Small SVG pictures for a card: an image, a boundary among its points, or the instructor's own.

The first two are drawn without matplotlib, which would take longer than the whole self-check.
"""

import io
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import cast

import numpy as np

from course_lib.kit.carried import ONE_AT_A_TIME, asked_of, function_in, run_carried
from course_lib.kit.cases import IN_A_CASE
from course_lib.kit.decimals import localised
from course_lib.kit.i18n import _, language
from course_lib.kit.plots.alternatives import description_of
from course_lib.kit.plots.dark import DARK_STYLE, dark_filter
from course_lib.kit.plots.style import BLUE, ORANGE, PURPLE, RED
from course_lib.kit.values import Plain, Stored, as_numbers, decode, encode

_SIDE = 170
_MOST_PIXELS = 4000
_MOST_IMAGES = 10
_INK = "currentColor"  # the page's own, in any theme


@dataclass(frozen=True)
class Shape:
    kind: str  # "rect", "path", "circle", "text" or "image"
    attributes: dict[str, str | int]
    text: str = ""


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    shapes: tuple[Shape, ...]
    description: str = ""

    def svg(self, label: str = "") -> str:
        def element(shape: Shape) -> str:
            pairs = shape.attributes.items()
            attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in pairs)
            return f"<{shape.kind}{attributes}>{shape.text}</{shape.kind}>"

        inside = "".join(map(element, self.shapes))
        name = escape(f"{label} {self.description}".strip() or _("A figure."))
        size = f'width="{self.width}" height="{self.height}"'
        style = DARK_STYLE * any("class" in shape.attributes for shape in self.shapes)
        return f'{style}<svg role="img" aria-label="{name}" {size}>{inside}</svg>'


Pictures = tuple[Picture, ...]


def _shape(kind: str, text: str = "", **attributes: str | int) -> Shape:
    return Shape(kind, {name.replace("_", "-"): value for name, value in attributes.items()}, text)


def draw(
    kind: str, arguments: Mapping[str, Plain], expected: Plain, obtained: Plain
) -> tuple[Pictures, Pictures]:
    """The expected and the obtained value as pictures; none for one that cannot be drawn."""
    if kind == "image":
        wanted, got = _stack(expected), _stack(obtained)
        if wanted is not None:
            known = [stack[np.isfinite(stack)] for stack in (wanted, got) if stack is not None]
            levels = np.concatenate([*known, [0.0]])
            scale = (levels.min(), max(levels.max() - levels.min(), 1e-12))
            return _images(wanted, wanted, *scale), _images(got, wanted, *scale)
    elif kind == "boundary":
        return _boundary(arguments, expected), _boundary(arguments, obtained)
    elif kind and not isinstance(expected, Stored):
        return _own(kind, arguments, expected), _own(kind, arguments, obtained)
    return (), ()


def _own(code: str, arguments: Mapping[str, Plain], value: Plain) -> Pictures:
    with suppress(Exception):  # that code was written for values of the right kind
        return (drawn_by(code, arguments, value),)
    return ()


def drawn_by(code: str, arguments: Mapping[str, Plain], value: Plain) -> Picture:
    """By the instructor's function, on axes of its own."""
    asked = asked_of(function_in(code), 2, arguments)
    return _drawn(code, json.dumps(encode([value, *asked.items()])), language())


@lru_cache(maxsize=256)
def _drawn(code: str, values: str, _language: str) -> Picture:
    """A class makes the same few mistakes, and matplotlib is slow."""
    from matplotlib.figure import Figure

    value, *asked = cast(list, decode(json.loads(values), IN_A_CASE))
    width, height, png = 300, 230, io.BytesIO()
    with ONE_AT_A_TIME:
        figure = Figure((width / 80, height / 80), 120)
        run_carried(code, figure.add_axes((0.17, 0.19, 0.79, 0.7)), value, **dict(asked))
        figure.savefig(png, format="png")
        description, look = description_of(figure), f"--course-dark:{dark_filter(figure)}"
    address = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
    marks = {"class": "course-figure", "style": look}
    image = _shape("image", "", href=address, width=width, height=height, **marks)
    return Picture(width, height, (image,), description)


def _stack(value: object) -> np.ndarray | None:
    array = as_numbers(value)
    if array is None or array.ndim not in (2, 3) or not 0 < array.size <= _MOST_PIXELS:
        return None
    return array[None] if array.ndim == 2 else array[:_MOST_IMAGES]


def _images(stack: np.ndarray | None, wanted: np.ndarray, low: float, span: float) -> Pictures:
    """Each image in grey levels, with a frame around the pixels that differ from `wanted`."""
    if stack is None:
        return ()
    count, rows, columns = stack.shape
    differs = ~np.isclose(stack, wanted) if stack.shape == wanted.shape else stack != stack
    pixel = max(2, min(22, (_SIDE if count == 1 else _SIDE // 2) // max(rows, columns)))
    pictures = []
    for image, wrong in zip(stack, differs, strict=True):
        shapes = []
        for (row, column), level in np.ndenumerate(image):
            grey = round(255 * (level - low) / span) if np.isfinite(level) else None
            fill = PURPLE if grey is None else f"rgb({grey},{grey},{grey})"
            edge, width = (RED, "2") if wrong[row, column] else ("#888", ".5")
            box = {
                "x": column * pixel + 1,
                "y": row * pixel + 1,
                "width": pixel - 1,
                "height": pixel - 1,
            }
            shapes.append(
                Shape("rect", {**box, "fill": fill, "stroke": edge, "stroke-width": width})
            )
            if grey is None:  # struck through, since its colour could pass for a grey
                stroke = f"M{box['x']} {box['y']}l{pixel - 1} {pixel - 1}"
                shapes.append(_shape("path", d=stroke, stroke="black"))
        told = _("An image of {height} by {width} pixels.").format(height=rows, width=columns)
        if wrong.any():
            text = _("Pixels that differ: {count}. The first is at row {row}, column {column}.")
            row, column = np.argwhere(wrong)[0]
            told += " " + text.format(count=wrong.sum(), row=row, column=column)
        pictures.append(Picture(columns * pixel + 1, rows * pixel + 1, tuple(shapes), told))
    return tuple(pictures)


def _boundary(arguments: Mapping[str, object], value: object) -> Pictures:
    weights = as_numbers(value[0] if isinstance(value, tuple) and value else value)
    points = as_numbers(arguments.get("data", arguments.get("x", [])))
    labels = np.ravel(np.asarray(arguments.get("labels", arguments.get("y", 1))))
    if weights is not None and weights.ndim == 0 and "x1" in arguments:
        points, weights = np.array([1, arguments["x1"], weights]), as_numbers(arguments.get("w"))
    if weights is None or weights.shape != (3,) or points is None or points.shape[-1:] != (3,):
        return ()
    plane = points.reshape(-1, 3)[:, 1:]
    if not (np.isfinite(weights).all() and np.isfinite(plane).all()):
        return ()
    reach = float(np.abs(plane).max(initial=1.0)) + 1.5
    zoom = _SIDE / (2 * reach)

    def at(x1: float, x2: float) -> tuple[str, str]:
        return f"{(x1 + reach) * zoom:.1f}", f"{(reach - x2) * zoom:.1f}"

    def line(start: Iterable[float], end: Iterable[float], **style: str) -> Shape:
        return _shape("path", d="M{} {}L{} {}".format(*at(*start), *at(*end)), **style)

    shapes = [
        _shape("rect", width=_SIDE, height=_SIDE, fill="none", stroke="#888"),
        line((-reach, 0), (reach, 0), stroke="#8887"),
        line((0, -reach), (0, reach), stroke="#8887"),
        _shape("text", "x₁", x=_SIDE - 16, y=_SIDE // 2 - 4, font_size=11, fill=_INK),
        _shape("text", "x₂", x=_SIDE // 2 + 4, y=12, font_size=11, fill=_INK),
    ]
    if length := float(np.hypot(*weights[1:])):
        normal = weights[1:] / length
        foot, along = -weights[0] / length * normal, 2 * reach * np.array([-normal[1], normal[0]])
        side = normal * reach  # the +1 side is tinted
        tint = {"stroke": BLUE, "stroke_opacity": ".22", "stroke_width": str(_SIDE)}
        shapes.append(line(foot - along + side, foot + along + side, **tint))
        shapes.append(line(foot - along, foot + along, stroke=_INK, stroke_width="2"))
    for point, label in zip(plane, np.resize(labels, len(plane)), strict=True):
        (x, y), hollow = at(*point), {"fill": "none", "stroke": ORANGE, "stroke_width": "2"}
        shapes.append(
            _shape("circle", cx=x, cy=y, r="4", **{"fill": BLUE} if label > 0 else hollow)
        )
    text = _("The boundary of w = ({weights}). Points on its positive side: {count} of {total}.")
    told = text.format(
        weights=", ".join(f"{weight:.3g}" for weight in weights),
        count=np.sum(weights[0] + plane @ weights[1:] > 0),
        total=len(plane),
    )
    return (Picture(_SIDE, _SIDE, tuple(shapes), localised(told)),)

"""Small SVG pictures for a card: an image, or a boundary among its points.

They are drawn without matplotlib, which would take longer than the whole self-check.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from course_lib.kit.plots.style import BLUE, GREY, ORANGE, PURPLE, RED
from course_lib.kit.values import as_numbers

_SIDE = 170
_MOST_PIXELS = 4000
_MOST_IMAGES = 10


def draw(kind: str, arguments: dict[str, Any], expected: Any, obtained: Any) -> tuple[str, str]:
    """The expected and the obtained value as pictures; "" for one that cannot be drawn."""
    if kind == "image":
        wanted, got = _stack(expected), _stack(obtained)
        if wanted is not None:
            known = [stack[np.isfinite(stack)] for stack in (wanted, got) if stack is not None]
            levels = np.concatenate([*known, [0.0]])
            scale = (levels.min(), max(levels.max() - levels.min(), 1e-12))
            return _images(wanted, wanted, *scale), _images(got, wanted, *scale)
    if kind == "boundary":
        return _boundary(arguments, expected), _boundary(arguments, obtained)
    return "", ""


def _stack(value: Any) -> np.ndarray | None:
    array = as_numbers(value)
    if array is None or array.ndim not in (2, 3) or not 0 < array.size <= _MOST_PIXELS:
        return None
    return array[None] if array.ndim == 2 else array[:_MOST_IMAGES]


def _images(stack: np.ndarray | None, wanted: np.ndarray, low: float, span: float) -> str:
    """Each image in grey levels, with a frame around the pixels that differ from `wanted`."""
    if stack is None:
        return ""
    count, rows, columns = stack.shape
    differs = ~np.isclose(stack, wanted) if stack.shape == wanted.shape else stack != stack
    pixel = max(2, min(22, (_SIDE if count == 1 else _SIDE // 2) // max(rows, columns)))
    pictures = []
    for image, wrong in zip(stack, differs, strict=True):
        shapes = []
        for (row, column), level in np.ndenumerate(image):
            grey = round(255 * (level - low) / span) if np.isfinite(level) else None
            fill = PURPLE if grey is None else f"rgb({grey},{grey},{grey})"
            edge = f'"{RED}" stroke-width="2"' if wrong[row, column] else '"#888" stroke-width=".5"'
            shapes.append(
                f'<rect x="{column * pixel + 1}" y="{row * pixel + 1}" width="{pixel - 1}" '
                f'height="{pixel - 1}" fill="{fill}" stroke={edge}/>'
            )
        pictures.append(_svg(columns * pixel + 1, rows * pixel + 1, shapes))
    return " ".join(pictures)


def _boundary(arguments: dict[str, Any], value: Any) -> str:
    weights = as_numbers(value[0] if isinstance(value, tuple) and value else value)
    points = as_numbers(arguments.get("data", arguments.get("x", [])))
    labels = np.ravel(arguments.get("labels", arguments.get("y", 1)))
    if weights is not None and weights.ndim == 0 and "x1" in arguments:
        points, weights = np.array([1, arguments["x1"], weights]), as_numbers(arguments.get("w"))
    if weights is None or weights.shape != (3,) or points is None or points.shape[-1:] != (3,):
        return ""
    plane = points.reshape(-1, 3)[:, 1:]
    if not (np.isfinite(weights).all() and np.isfinite(plane).all()):
        return ""
    reach = float(np.abs(plane).max(initial=1.0)) + 1.5
    zoom = _SIDE / (2 * reach)

    def at(x1: float, x2: float) -> tuple[str, str]:
        return f"{(x1 + reach) * zoom:.1f}", f"{(reach - x2) * zoom:.1f}"

    def line(start: Any, end: Any, style: str) -> str:
        return '<path d="M{} {}L{} {}" {}/>'.format(*at(*start), *at(*end), style)

    shapes = [
        f'<rect width="{_SIDE}" height="{_SIDE}" fill="white" stroke="{GREY}"/>',
        line((-reach, 0), (reach, 0), 'stroke="#ccc"'),
        line((0, -reach), (0, reach), 'stroke="#ccc"'),
        f'<text x="{_SIDE - 16}" y="{_SIDE // 2 - 4}" font-size="11" fill="{GREY}">x₁</text>',
        f'<text x="{_SIDE // 2 + 4}" y="12" font-size="11" fill="{GREY}">x₂</text>',
    ]
    if length := float(np.hypot(*weights[1:])):
        normal = weights[1:] / length
        foot, along = -weights[0] / length * normal, 2 * reach * np.array([-normal[1], normal[0]])
        side = normal * reach  # the +1 side is tinted
        tint = f'stroke="{BLUE}" stroke-opacity=".12" stroke-width="{_SIDE}"'
        shapes.append(line(foot - along + side, foot + along + side, tint))
        shapes.append(line(foot - along, foot + along, 'stroke="black" stroke-width="2"'))
    for point, label in zip(plane, np.resize(labels, len(plane)), strict=True):
        paint = (
            f'fill="{BLUE}"' if label > 0 else f'fill="white" stroke="{ORANGE}" stroke-width="2"'
        )
        shapes.append('<circle cx="{}" cy="{}" r="4" {}/>'.format(*at(*point), paint))
    return _svg(_SIDE, _SIDE, shapes)


def _svg(width: int, height: int, shapes: list[str]) -> str:
    return f'<svg role="img" width="{width}" height="{height}">{"".join(shapes)}</svg>'

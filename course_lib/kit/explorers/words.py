"""The wording that read-outs and text alternatives share."""

from collections.abc import Iterable
from html import escape

from course_lib.kit.i18n import _, language


def listed(items: Iterable[str]) -> str:
    """Where decimals take a comma, a semicolon parts a list."""
    return ("\u00a0; " if language() == "fr" else ", ").join(items)


def numbers(values: Iterable[float], form: str = "g") -> str:
    return listed(format(value, form) for value in values)


def places(points: Iterable[Iterable[float]], form: str = "g") -> str:
    return listed(f"({numbers(point, form)})" for point in points) or _("no place")


def as_html(text: str) -> str:
    return escape(text).replace("\n", "<br>")

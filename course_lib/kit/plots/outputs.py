"""A figure as a notebook's output. Its bitmap stays as matplotlib made it, on white paper.

JupyterLab gives a bitmap no `alt`, so it is shown through HTML. The description is also the
output's plain text, which a grader and a recording keep.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import description_of
from course_lib.kit.plots.dark import DARK_STYLE, dark_filter

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell
    from matplotlib.figure import Figure

PNG = "image/png"


def dress_figures_of(shell: InteractiveShell) -> None:
    """Around the formatters, since `%matplotlib` replaces those that are registered."""
    from matplotlib.figure import Figure

    formatter: Any = shell.display_formatter
    plain = formatter.format

    def dressed(shown: object, *more: Any, **options: Any) -> tuple[dict, dict]:
        if not isinstance(shown, Figure):
            return plain(shown, *more, **options)
        effects = [""]  # Margins are cropped only while it is drawn.
        watch = shown.canvas.mpl_connect("draw_event", lambda _: effects.append(_effect(shown)))
        try:
            data, metadata = plain(shown, *more, **options)
        finally:
            shown.canvas.mpl_disconnect(watch)
        if isinstance(data.get(PNG), str):
            alt = data["text/plain"] = description_of(shown)
            metadata[PNG] = {**metadata.get(PNG, {}), "alt": alt}
            data.setdefault("text/html", _html(data[PNG], metadata[PNG], effects[-1]))
        return data, metadata

    formatter.format = dressed


def _effect(figure: Figure) -> str:
    """None for a figure that has a background of its own."""
    from matplotlib.colors import to_rgba

    *colour, opacity = to_rgba(figure.get_facecolor())
    return dark_filter(figure) if colour == [1, 1, 1] or not opacity else ""


def _html(png: str, about: Mapping[str, object], effect: str) -> str:
    attributes = {name: about[name] for name in ("alt", "width") if name in about}
    attributes["style"] = f"max-width:100%;background:white;--course-dark:{effect or 'none'}"
    quoted = {name: escape(str(value)).replace("&#x27;", "'") for name, value in attributes.items()}
    written = "".join(f' {name}="{value}"' for name, value in quoted.items())
    return f'{DARK_STYLE}<img class="course-figure"{written} src="data:{PNG};base64,{png.strip()}">'


def alt_of(data: Mapping[str, object]) -> str:
    """The text alternative of an output's picture; "" where it has only Python's `<Figure ...>`."""
    text = data.get("text/plain", "")
    text = "".join(map(str, text)) if isinstance(text, list) else str(text)
    return "" if re.fullmatch(r"<.*>", text.strip(), re.DOTALL) else text.strip()


def metadata_of(data: Mapping[str, object]) -> dict[str, dict[str, str]]:
    """For an output that was kept without its metadata."""
    return {PNG: {"alt": alt_of(data) or _("A figure.")}} if PNG in data else {}

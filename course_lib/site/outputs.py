"""What a cell gave, as HTML that needs no kernel."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, cast

from bs4 import Tag

from course_lib.kit.i18n import _
from course_lib.notebook.cells import Output, joined, mapping
from course_lib.notebook.stills import WIDGET, is_moving
from course_lib.site import QUIZ, STILLS
from course_lib.site.lesson_text import Reader, add_class, blocks_in, cleaned, element
from course_lib.site.lessons import Lesson
from course_lib.site.rendering import render

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
_MOST_LINES = 200


class LessonOutputs:
    """Those of one lesson."""

    def __init__(self, lesson: Lesson, widgets: Mapping[str, Any], reader: Reader) -> None:
        self._lesson, self._widgets, self._reader = lesson, widgets, reader

    def shown(self, outputs: Sequence[Output]) -> Iterator[Tag]:
        """Warnings are left out: they are for the lesson's author."""
        for output in outputs:
            if output.get("name") == "stdout":
                yield from _printed(joined(output["text"]))
            elif output.get("output_type") == "error":
                yield from _printed(f"{output['ename']}: {output['evalue']}")
            elif "data" in output:
                yield from self._displayed(output["data"], mapping(output.get("metadata")))

    def _displayed(self, data: Mapping[str, Any], about: Mapping[str, object]) -> Iterator[Tag]:
        plain, html = joined(data.get("text/plain")), joined(data.get("text/html"))
        if QUIZ in data:
            yield element(render("quiz.html", questions=data[QUIZ]["questions"]))
        elif STILLS in data:
            return
        elif WIDGET in data and "image/png" in data:
            title, _break, said = plain.partition("\n")
            picture = _picture("image/png", data["image/png"], mapping(about.get("image/png")))
            yield self._still(title, [picture], said.splitlines())
        elif WIDGET in data:
            yield from self._own_widget(data[WIDGET]["model_id"])
        elif is_moving(data):
            return
        elif kind := next((kind for kind in _PICTURES if kind in data), None):
            picture = _picture(kind, data[kind], mapping(about.get(kind)))
            yield element(f'<figure class="output">{picture}</figure>')
        elif "<style" in html and "<input" in html and plain:  # nothing without its style sheet
            yield from _printed(plain)
        elif (page := cleaned(html)).text.strip() or page.select("[src]"):
            yield from _unwrapped(page)
        elif text := joined(data.get("text/markdown") or data.get("text/latex")):
            yield from _unwrapped(self._reader.read(text))
        elif "application/json" in data:
            yield from _printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
        elif re.search(r"<script|<iframe", html) or any(
            kind.startswith("application/vnd.") for kind in data
        ):
            yield self._still("", [], [])
        elif not re.fullmatch(r"\[?<[\w.]+[ :].*>\]?|Text\(.*\)", plain, re.DOTALL):
            yield from _printed(plain)

    def _still(self, title: str, parts: Sequence[object], lines: Sequence[str]) -> Tag:
        notebook = self._lesson.path.name
        return element(
            render("still.html", title=title, parts=parts, lines=lines, notebook=notebook)
        )

    def _own_widget(self, id: str) -> Iterator[Tag]:
        """What it had drawn, and where its controls stood. A progress bar leaves nothing."""
        models = [*self._models(id)]
        if any("Progress" in model["model_name"] for model in models):
            return
        parts, settings = list[object](), []
        for model in models:
            kind, state = model["model_name"], model["state"]
            if kind == "OutputModel":
                parts += self.shown(state.get("outputs", []))
            elif kind in ("HTMLModel", "HTMLMathModel", "LabelModel"):
                parts.append(self._reader.read(state.get("value", "")))
            elif kind == "ImageModel" and model.get("buffers"):
                media = "image/" + state.get("format", "png").replace("jpg", "jpeg")
                parts.append(_picture(media, model["buffers"][0]["data"], {}))
            elif (value := _setting(state)) and state.get("description"):
                settings.append(f"{state['description'].rstrip(': ')} = {value}")
        yield self._still("", parts, [" · ".join(settings)] * bool(settings))

    def _models(self, id: str) -> Iterator[dict[str, Any]]:
        if model := self._widgets.get(id):
            yield model
            for child in model["state"].get("children", []):
                yield from self._models(str(child).removeprefix("IPY_MODEL_"))


def replayed(outputs: Sequence[Output]) -> list[Tag | None]:
    """The explorer at its start, then for each answer that `stills` has. Raises ValueError."""
    told = mapping(mapping(outputs[-1].get("data")).get(STILLS)) if outputs else {}
    if "problem" in told:
        raise ValueError(told["problem"])
    return [
        still and element(f"<figure>{_picture('image/png', still['png'], still)}</figure>")
        for still in cast(list, told.get("stills", []))
    ]


def _setting(state: Mapping[str, Any]) -> str:
    if isinstance(state.get("index"), int) and state.get("_options_labels"):
        return state["_options_labels"][state["index"]]
    if isinstance(value := state.get("value", ""), bool):
        return _("True") if value else _("False")
    return f"{value:g}" if isinstance(value, float) else str(value)


def _picture(kind: str, data: object, about: Mapping[str, object]) -> Tag:
    text = joined(data)
    text = b64encode(text.encode()).decode() if text.lstrip().startswith("<") else text
    picture = element(f'<img src="data:{escape(kind)};base64,{escape("".join(text.split()))}">')
    picture.attrs |= {name: str(about[name]) for name in ("alt", "width") if about.get(name)}
    return picture


def _printed(text: str) -> Iterator[Tag]:
    """Without a terminal's colours, or lines that were written over."""
    lines = re.sub(r"(?m)\x1b\[[\d;]*\w|^.*\r(?=.)", "", text).rstrip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["⋮"]
    if lines:
        text = escape("\n".join(lines))
        yield element(f'<pre class="output">{text}</pre>')


def _unwrapped(page: Tag) -> Iterator[Tag]:
    """A table comes out of the box that pandas puts around it, so that slides can cut it."""
    for box in page.select("div:has(> table)"):
        box.unwrap()
    for part in blocks_in(page):
        add_class(part, "output")
        yield part

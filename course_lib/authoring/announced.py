"""The points that a notebook's headings announce, against those of the cells under them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from course_lib.authoring.source import SourceNotebook
from course_lib.notebook.markers import without_secrets
from course_lib.notebook.skeleton import Slot

_HEADING = re.compile(r"(?m)^(#{1,6}) +(.*)")
_POINTS = re.compile(r"(?i)(?<![\w.,])(\d+(?:[.,]\d+)?)\s*(?:points?|pts?|marks?)\W*(?:[,;].*)?$")
_SET_APART = re.compile(r"[(\[:,–—-]\W*$")  # "Fit a line to 3 points" announces nothing


@dataclass
class _Section:
    slot: Slot
    level: int
    title: str
    points: float = 0.0


def heading_notes(notebook: SourceNotebook) -> Iterator[str]:
    sections: list[_Section] = []
    open_: list[_Section] = []
    for slot in notebook.slots:
        text = "" if slot.is_code or slot.is_answer else without_secrets(slot.released)
        for marks, title in _HEADING.findall(re.sub(r"(?s)```.*?```", "", text)):
            sections.append(_Section(slot, len(marks), title.strip()))
            open_ = [*(one for one in open_ if one.level < len(marks)), sections[-1]]
        for section in open_ if slot.is_graded else ():
            section.points += slot.points
    for section in sections:
        found = _POINTS.search(section.title)
        is_announced = found and _SET_APART.search(section.title[: found.start()])
        if (
            found
            and is_announced
            and abs(float(found[1].replace(",", ".")) - section.points) > 1e-6
        ):
            worth = f"its cells are worth {section.points:g}"
            yield f"{notebook.place(section.slot)}: the heading says '{section.title}', but {worth}"

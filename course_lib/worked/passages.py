"""The cells of a source notebook as students may see them solved."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from course_lib.authoring.source import SourceNotebook
from course_lib.kit.cases import Item, Quiz
from course_lib.kit.counterexample import describe
from course_lib.notebook.attachments import bitmap, picture_names
from course_lib.notebook.markers import solved
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.notebook.statements import statements
from course_lib.worked.solved_run import Shown, run_solved

# Jupyter shows neither comments nor tags, and our renderer would show both as text.
_LAYOUT = re.compile(
    r"(?P<kept>(?s:```.*?```)|`[^`\n]*`|\$[^$\n]+\$)|(?s:<!--.*?-->|<style\b.*?</style>)"
    r"|</?(?:a|b|center|div|em|font|h[1-6r]|i|p|small|span|strong|u)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
    r"|<br\s*/>"
)


@dataclass(frozen=True)
class Passage:
    """A cell of the page."""

    notebook: str
    slot: Slot
    text: str
    shown: Shown
    pictures: Mapping[str, object]
    keys: list[tuple[Item, str]]  # each with its value, where the cell computes it


def passages_of(notebook: SourceNotebook, released: Skeleton) -> Iterator[Passage]:
    """A recap's code is another assignment's solution, and is left out."""
    for slot, shown in zip(notebook.slots, run_solved(notebook), strict=True):
        text = "" if slot.is_recap else solved(slot.released).rstrip()
        if not slot.is_code:
            text = _LAYOUT.sub(lambda found: found["kept"] or "", text)
        is_raw = slot.cell["cell_type"] == "raw" and not slot.is_answer
        if (text.strip() or slot.is_recap) and not (slot.is_check or slot.exercise or is_raw):
            pictures = {**_linked(text, released), **slot.cell.get("attachments", {})}
            yield Passage(notebook.name, slot, text, shown, pictures, _keys(slot, text, released))


def _keys(slot: Slot, text: str, released: Skeleton) -> list[tuple[Item, str]]:
    if not (slot.is_answer and isinstance(quiz := released.exercises.get(slot.id), Quiz)):
        return []
    spelled = {name for one in statements(text) if _is_spelled(one.source) for name in one.sets}
    return [(item, "" if item.name in spelled else describe(item.answer)) for item in quiz.items]


def _is_spelled(statement: str) -> bool:
    return bool(
        re.fullmatch(r"""\w+ = (True|False|["']\w["']|\[?-?[\d.]+(, -?[\d.]+)*\]?)""", statement)
    )


def _linked(text: str, released: Skeleton) -> dict[str, object]:
    files = released.files
    paths = {name: files.get(unquote(name).removeprefix("./")) for name in picture_names(text)}
    return {n: bitmap(b64encode(path.read_bytes()).decode()) for n, path in paths.items() if path}

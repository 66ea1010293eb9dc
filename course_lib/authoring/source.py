"""A source notebook: what its solutions define, and what is left of it for a student."""

from __future__ import annotations

import copy
import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_lib.folder import Course, CourseError
from course_lib.grading.skeleton import Skeleton, Slot
from course_lib.grading.statements import Statement, names_set, statements
from course_lib.kit.i18n import _

SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_MARKERS = [f"{edge} {kind}" for edge in ("BEGIN", "END") for kind in (SOLUTION, HIDDEN, SCHEME)]
_MARKER = re.compile(rf"\s*(?:#+|=+)\s*(BEGIN|END) ({SOLUTION}|{HIDDEN}|{SCHEME})\s*[#=]*\s*")
_KEPT_METADATA = ("nbgrader", "tags", "jupyter")


@dataclass
class Region:
    kind: str
    indent: str
    lines: list[str] = field(default_factory=list)


def split_regions(source: str) -> list[str | Region]:
    """Lines, and the regions between markers. Raises ValueError on a faulty marker."""
    parts: list[str | Region] = []
    region = None
    for line in source.split("\n"):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if _nearly_a_marker(line):
                raise ValueError(f"this looks like a mistyped marker: {line.strip()}")
            (region.lines if region else parts).append(line)
        elif marker[1] == "BEGIN" and not region:
            region = Region(marker[2], line[: len(line) - len(line.lstrip())])
            parts.append(region)
        elif marker[1] == "END" and region and region.kind == marker[2]:
            region = None
        else:
            raise ValueError(f"this marker has no partner: {line.strip()}")
    if region:
        raise ValueError(f"BEGIN {region.kind} has no END {region.kind}")
    return parts


def _nearly_a_marker(line: str) -> bool:
    if any(marker in line for marker in _MARKERS):
        return True
    words = " ".join(re.findall(r"[A-Z]+", line.upper()))
    if re.fullmatch(r"(BEGIN|START|END)( OF)?( THE)? ?(SOL|HIDDEN|MARK)\w*( \w+)?", words):
        return True
    marked = line.lstrip().startswith(("#", "=")) or line.isupper()
    return marked and bool(difflib.get_close_matches(words, _MARKERS, cutoff=0.84))


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), 4)
    except Exception as error:  # nbformat has no one error for a damaged file
        raise CourseError(f"{path} cannot be read as a notebook: {str(error)[:100]}") from error


class Source:
    """`source/<a>/<a>.ipynb`."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.assignment = assignment
        self.folder = course.source / assignment
        self.label = f"source/{assignment}/{assignment}.ipynb"
        if not (path := self.folder / f"{assignment}.ipynb").exists():
            raise CourseError(f"{self.label} is missing: name the notebook after its folder.")
        self.notebook = read_notebook(path)
        self.slots = Skeleton.of(assignment, self.notebook, {}).slots

    def place(self, slot: Slot) -> str:
        number = next(n for n, other in enumerate(self.slots, 1) if other is slot)
        return f"{self.label}, cell {number} ({slot.id or slot.cell.get('id', 'untagged')})"

    def place_of(self, grade_id: str) -> str:
        return next((self.place(s) for s in self.slots if s.id == grade_id), self.label)

    def code_for(self, names: list[str]) -> str:
        """The statements that define these names, with all that they use, and no others."""
        cells = [slot for slot in self.slots if slot.is_code and not slot.is_skipped]
        every = [s for slot in cells for s in statements(slot.released) if s.kind != "other"]
        wanted, chosen = set(names), list[Statement]()
        while more := [s for s in every if s.sets & wanted and s not in chosen]:
            chosen += more
            wanted.update(name for statement in more for name in statement.reads)
        return "\n\n".join(statement.source for statement in every if statement in chosen)

    def master(self) -> NotebookNode:
        """Without solutions, outputs or stray metadata, but with hidden tests and mark schemes."""
        kept = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
        notebook = nbformat.v4.new_notebook(metadata=kept)
        for number, slot in enumerate(self.slots, 1):
            cell = nbformat.from_dict(copy.deepcopy(slot.cell))
            cell.metadata = {k: v for k, v in cell.metadata.items() if k in _KEPT_METADATA and v}
            cell.setdefault("id", f"cell-{number}")
            cell.source = _stub(slot) if slot.is_answer else slot.released
            if slot.is_code:
                cell.outputs, cell.execution_count = [], None
            shown = without_secrets(cell.source)
            pictures = {k: v for k, v in cell.pop("attachments", {}).items() if k in shown}
            if pictures:
                cell.attachments = pictures
            notebook.cells.append(cell)
        return notebook


_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def without_secrets(source: str) -> str:
    parts = split_regions(source)
    lines = [part for part in parts if isinstance(part, str)]
    return source if len(lines) == len(parts) else "\n".join(lines).rstrip()


def solved(source: str) -> str:
    """An answer cell as a student who got it right would have it: with no markers."""
    return "\n".join(line for line in source.split("\n") if not _MARKER.fullmatch(line))


def _stub(slot: Slot) -> str:
    """Only a function's stub raises, so that Run All reaches the end of a blank notebook."""
    parts = split_regions(slot.released)
    here = "# " + _("YOUR CODE HERE") if slot.is_code else _("YOUR ANSWER HERE")
    if not any(isinstance(part, Region) for part in parts):
        return here
    lines: list[str] = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
        elif not slot.is_code:
            lines.append(here)
        elif part.indent:
            nested = _inside_def(lines, part.indent)
            lines += [
                part.indent + here,
                part.indent + ("raise NotImplementedError()" if nested else "pass"),
            ]
        else:
            code = "\n".join(part.lines)
            typed = not slot.is_skipped and not slot.is_graded and not names_set(code, "function")
            names = [
                name for s in statements(code) if s.kind != "import" for name in sorted(s.sets)
            ]
            lines += [f"{name} = None" for name in dict.fromkeys(names) if typed] or [here]
    return "\n".join(lines)


def _inside_def(lines: list[str], indent: str) -> bool:
    depth = len(indent)
    for line in reversed(lines):
        margin = len(line) - len(line.lstrip())
        if line.strip() and margin < depth and not line.lstrip().startswith(("#", ")")):
            if line.lstrip().startswith("def "):
                return True
            depth = margin
    return False

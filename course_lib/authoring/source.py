"""An assignment's source notebooks: what their solutions define, and what a student gets."""

import copy
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_lib.authoring import conventions
from course_lib.folder import Course, CourseError
from course_lib.notebook.borrowing import needs, touched_by
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.markers import stub, without_secrets
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import DEFINITIONS, Statement, statements

_KEPT_METADATA = ("nbgrader", "tags", "jupyter")
_SCHEMA = 3  # of nbgrader's tags
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def read_notebook(path: Path) -> NotebookNode:
    """In the form that nbgrader takes, with missing and repeated cell ids mended."""
    try:
        return nbformat.validator.normalize(nbformat.v4.to_notebook(read(path)))[1]
    except Exception as error:  # nbformat has no one error for a damaged file
        raise CourseError(f"{path} cannot be read as a notebook: {str(error)[:100]}") from error


class SourceNotebook:
    """One file of `source/<a>/`, between the course's header and footer."""

    def __init__(self, course: Course, path: Path) -> None:
        self.course, self.path, self.name = course, path, path.stem
        self.label = f"source/{path.parent.name}/{path.name}"
        own = read_notebook(path)
        ends = {end: read_notebook(file).cells for end, file in conventions.margins(course).items()}
        cells = [*ends.get("header", []), *own.cells, *ends.get("footer", [])]
        code = (text_of(cell) for cell in cells if cell.cell_type == "code")
        self.is_plain = not any("course_lib" in source for source in code)
        self.kernel = own.metadata.get("kernelspec") if self.is_plain else None
        self._first, ids = len(ends.get("header", [])), set[str]()
        for number, cell in enumerate(cells, 1):
            cell.source = conventions.with_usual_markers(course, text_of(cell), self.is_plain)
            if cell.setdefault("id", f"cell-{number}") in ids:
                cell.id = f"cell-{number}-{len(cells)}"
            ids.add(cell.id)
        self.slots = [Slot(cell, cell.source) for cell in cells]
        self.texts = [text_of(cell) for cell in own.cells]
        self.is_tagged = any(
            cell.metadata.get("nbgrader", {}).get("grade_id") for cell in own.cells
        )

    def place(self, slot: Slot) -> str:
        number = next(n for n, other in enumerate(self.slots, 1 - self._first) if other is slot)
        name = slot.id or slot.cell["id"]
        where = f"cell {number}" if 0 < number <= len(self.texts) else "its header or footer"
        return f"{self.label}, {where}" + f" ({name})" * (not re.fullmatch(r"cell-\d{1,4}", name))

    def code_for(self, names: Collection[str]) -> str:
        """The statements that define these names, with all that they use, and no others."""
        every = self._statements(self.slots)
        data = {n for s in every if s.kind not in ("import", *DEFINITIONS) for n in s.sets}
        data -= {name for s in every if s.kind in DEFINITIONS for name in s.sets}

        def gives(statement: Statement) -> frozenset[str]:
            return touched_by(statement) & data if statement.kind == "other" else statement.sets

        wanted, chosen = set(names), list[Statement]()
        while more := [s for s in every if gives(s) & wanted and s not in chosen]:
            chosen += more
            wanted.update(name for statement in more for name in statement.reads)
        return "\n\n".join(statement.source for statement in every if statement in chosen)

    def code_down_to(self, names: Collection[str]) -> str:
        """All that runs before the last of these answers is scored: a variable may rest on any."""
        last = max(n for n, slot in enumerate(self.slots) if {slot.id, slot.exercise} & {*names})
        return "\n".join(statement.source for statement in self._statements(self.slots[: last + 1]))

    def beneath(self, name: str, also: Collection[str]) -> set[str]:
        """The earlier names that this answer rests on, or those that are `also` given."""
        every = self._statements(self.slots)
        end = next((at for at, one in enumerate(every) if name in one.sets), 0)
        return needs([name, *also], every) & {n for one in every[:end] for n in one.sets}

    @staticmethod
    def _statements(slots: list[Slot]) -> list[Statement]:
        cells = (s for s in slots if s.is_code and not (s.is_skipped or s.is_test or s.is_check))
        return [statement for slot in cells for statement in statements(slot.released)]

    def master(self, variables: Collection[str] = ()) -> NotebookNode:
        """Without solutions, outputs or stray metadata, but with hidden tests and mark schemes."""
        if any(slot.tags and slot.tags.get("schema_version", 0) < _SCHEMA for slot in self.slots):
            raise CourseError("its tags are an older nbgrader's. Run: nbgrader update source")
        kept = {"kernelspec": self.kernel or _KERNEL, "language_info": {"name": "python"}}
        notebook = nbformat.v4.new_notebook(metadata=kept)
        notebook.cells = [_bare(slot) for slot in self.slots]
        if conventions.has_autotests(notebook):
            notebook = conventions.with_autotests(self.course, notebook, self.path.parent)
        if self.is_plain:
            notebook = conventions.cleared(self.course, notebook)
        for slot, cell in zip(self.slots, notebook.cells, strict=True):
            if slot.is_answer and not self.is_plain:
                cell.source = stub(slot, slot.id in variables)
            if slot.is_code:
                cell.outputs, cell.execution_count = [], None
            shown = without_secrets(cell.source)
            if pictures := {k: v for k, v in cell.pop("attachments", {}).items() if k in shown}:
                cell.attachments = pictures
        return notebook


def _bare(slot: Slot) -> NotebookNode:
    cell = nbformat.from_dict(copy.deepcopy(slot.cell))
    cell.metadata = {k: v for k, v in cell.metadata.items() if k in _KEPT_METADATA and v}
    return cell


class Source:
    """The notebooks of `source/<a>/`, but for drafts: any of those may hold a solution in clear."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment, self.folder = course, assignment, course.source / assignment
        paths = [path for path in sorted(self.folder.glob("[!.]*.ipynb")) if not _is_copy(path)]
        found = [SourceNotebook(course, path) for path in paths if not self._is_junk(path)]
        main = next((one for one in found if one.name == assignment), None)
        self.notebooks = [one for one in found if one is main or _belongs(one, main)]
        if not self.notebooks:
            raise CourseError(
                f"source/{assignment}/ has no notebook to release: none has a cell with an "
                f"nbgrader id, and none is called {assignment}.ipynb."
            )
        self.label = f"source/{assignment}" if self.notebooks[1:] else self.notebooks[0].label
        self.slots = [slot for notebook in self.notebooks for slot in notebook.slots]

    def _is_junk(self, path: Path) -> bool:
        """A damaged draft stops nothing, but a damaged part of the assignment must."""
        is_part = path.stem == self.assignment or b'"grade_id"' in path.read_bytes()
        return not is_part and not (self.course.release / self.assignment / path.name).exists()

    def holder(self, slot: Slot) -> SourceNotebook:
        return next(one for one in self.notebooks if any(slot is other for other in one.slots))

    def place(self, slot: Slot) -> str:
        return self.holder(slot).place(slot)

    def place_of(self, grade_id: str) -> str:
        return next((self.place(s) for s in self.slots if s.id == grade_id), self.label)

    def notebook_of(self, name: str) -> SourceNotebook:
        """Where this exercise is answered or, failing that, recapped."""
        slots = [s for s in self.slots if s.id == name] + [
            slot for slot in self.slots if name in slot.functions
        ]
        return self.holder(slots[0]) if slots else self.notebooks[0]

    def code_for(self, names: Collection[str]) -> str:
        return "\n\n".join(filter(None, (one.code_for(names) for one in self.notebooks)))

    @cached_property
    def code(self) -> list[str]:
        return [slot.released for slot in self.slots if slot.is_code]


def _is_copy(path: Path) -> bool:
    """As JupyterLab and file managers name them."""
    return bool(re.search(r"(?i)(?:-Copy\d+| (?:- )?(?:copy|copie)(?: \d+)?| \(\d+\))$", path.stem))


def _belongs(notebook: SourceNotebook, main: SourceNotebook | None) -> bool:
    """It has tagged cells, and is not another version of the one named after the assignment."""
    if not (main and notebook.is_tagged):
        return notebook.is_tagged
    ours, theirs = ({s.id for s in one.slots if s.is_graded} for one in (notebook, main))
    shared = sum(text in main.texts for text in notebook.texts)
    return not (2 * len(ours & theirs) > len(ours) and 2 * shared > len(notebook.texts))

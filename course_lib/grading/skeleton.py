"""The instructor's side of a notebook: the released cells, with their hidden tests back in."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course_lib.folder import Course, CourseError
from course_lib.grading.statements import names_set, statements
from course_lib.kit import cases
from course_lib.kit.cases import Frozen

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

Cell = dict[str, Any]
SKIP_TAG = "skip-execution"
_SCORE = re.compile(r"""^from course_lib\.grading import score\s+score\(["'](\w+)["']\)""", re.M)


def text_of(cell: Cell) -> str:
    source = cell.get("source")
    if isinstance(source, list):
        return "".join(line for line in source if isinstance(line, str))
    return source if isinstance(source, str) else ""


@dataclass
class Slot:
    """One cell of the released notebook."""

    cell: Cell  # as students got it
    master: str  # its source for grading: with hidden tests and mark schemes

    @cached_property
    def released(self) -> str:
        return text_of(self.cell)

    @property
    def tags(self) -> dict[str, Any]:
        return self.cell["metadata"].get("nbgrader", {})

    @property
    def id(self) -> str:
        return self.tags.get("grade_id", "")

    @property
    def points(self) -> float:
        return float(self.tags.get("points", 0))

    @property
    def is_code(self) -> bool:
        return self.cell["cell_type"] == "code"

    @property
    def is_answer(self) -> bool:
        return bool(self.tags.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.tags.get("grade") or self.tags.get("task"))

    @property
    def is_test(self) -> bool:
        return bool(self.tags.get("grade")) and self.is_code and not self.is_answer

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and bool(self.tags.get("locked") or self.is_graded)

    @property
    def is_skipped(self) -> bool:
        return SKIP_TAG in self.cell["metadata"].get("tags", [])

    @cached_property
    def exercise(self) -> str:
        """The exercise that this cell scores, if it is one of ours."""
        found = _SCORE.search(self.master) if self.is_test else None
        return found[1] if found else ""

    @cached_property
    def functions(self) -> set[str]:
        """The functions that the student is to write here."""
        return names_set(self.released, "function") if self.is_answer and self.is_code else set()

    @cached_property
    def variables(self) -> set[str]:
        """The typed answers that the student is to give here."""
        blanks = statements(self.released) if self.is_answer and self.is_code else ()
        return {name for s in blanks if s.source.endswith("= None") for name in s.sets}

    def answered_in(self, source: str) -> set[str]:
        """Which of this cell's functions and variables does `source` set?"""
        if not any(name in source for name in self.functions | self.variables):
            return set()
        return self.functions & names_set(source, "function") | self.variables & names_set(source)


@dataclass
class Skeleton:
    """One released notebook, and all that grading it takes."""

    name: str
    slots: list[Slot]
    metadata: dict[str, Any]
    exercises: Frozen = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # put beside the running notebook

    @classmethod
    def of(cls, name: str, notebook: dict[str, Any], masters: dict[str, str]) -> Skeleton:
        slots = [Slot(cell, text_of(cell)) for cell in notebook["cells"]]
        for slot in slots:
            slot.master = masters.get(slot.id, slot.master)
        return cls(name, slots, notebook["metadata"])


def load_skeletons(course: Course, assignment: str, gradebook: Gradebook) -> list[Skeleton]:
    from nbgrader.api import MissingEntry

    unreleased = CourseError(f"{assignment} must be released first: course release {assignment}")
    folder, hidden = course.release / assignment, course.hidden_file(assignment)
    try:
        notebooks = gradebook.find_assignment(assignment).notebooks
    except MissingEntry:
        raise unreleased from None
    exercises = cases.load(hidden) if hidden.exists() else {}
    own = course.config.get("Autograde", {}).get("exclude_overwriting", {}).get(assignment, [])
    skeletons = []
    for notebook in notebooks:
        if not (path := folder / f"{notebook.name}.ipynb").exists():
            raise unreleased
        masters = {cell.name: cell.source for cell in notebook.source_cells}
        skeleton = Skeleton.of(notebook.name, json.loads(path.read_bytes()), masters)
        if {slot.id for slot in skeleton.slots if slot.id} != masters.keys() or any(
            slot.exercise and slot.exercise not in exercises for slot in skeleton.slots
        ):
            raise unreleased
        if skeleton.metadata.get("kernelspec", {}).get("language", "python") != "python":
            raise CourseError(f"{path.name} is not in Python: grade it with nbgrader's executor.")
        skeleton.exercises = exercises
        skeleton.files = {n: p for n, p in side_files(folder).items() if n not in own}
        skeletons.append(skeleton)
    if not skeletons:
        raise unreleased
    return skeletons


def files_in(folder: Path) -> dict[str, Path]:
    """The ordinary files under a folder, without links or what editors and systems leave there."""
    found = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        litter = any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)
        if not litter and path.is_file() and not path.is_symlink():
            found["/".join(parts)] = path
    return found


def side_files(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in files_in(folder).items() if path.suffix != ".ipynb"}


def digest(files: dict[str, Path], *more: str) -> str:
    """Changes whenever a name or a byte does."""
    total = hashlib.sha256(json.dumps([*files, *more]).encode())
    for path in files.values():
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()[:32]

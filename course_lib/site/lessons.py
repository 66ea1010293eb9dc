"""The lessons of a course, and the names of their pages."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from anyascii import anyascii

from course_lib.authoring.lesson_files import LESSONS
from course_lib.folder import Course, CourseError
from course_lib.notebook.cells import Cell, Notebook, mapping, read, text_of
from course_lib.notebook.markers import HIDDEN, SCHEME, SOLUTION

_SECRET = re.compile(rf"(?m)^\s*(?:#+|=+)\s*BEGIN (?:{SOLUTION}|{HIDDEN}|{SCHEME})")


@dataclass(frozen=True)
class Lesson:
    path: Path
    name: str  # of its pages: safe in an address, and on any disk
    notebook: Notebook

    @property
    def label(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def language(self) -> str:
        """Of its code."""
        kernel = mapping(self.notebook["metadata"].get("kernelspec"))
        return re.sub(r"^python.*", "python", str(kernel.get("language") or "python").lower())

    @property
    def code_cells(self) -> dict[int, Cell]:
        """By their place in the notebook."""
        cells = enumerate(self.notebook["cells"])
        return {index: cell for index, cell in cells if cell["cell_type"] == "code"}

    @property
    def notes(self) -> str:
        return f"{self.name}.html"

    @property
    def slides(self) -> str:
        return f"{self.name}.slides.html"

    def place(self, index: int) -> str:
        """A cell, as its author can find it."""
        first = text_of(self.notebook["cells"][index]).strip().partition("\n")[0]
        return f"{self.label}, cell {index + 1} ({first[:50]})"


def slug(text: str, taken: Container[str] = ()) -> str:
    plain = re.sub(r"[^a-z0-9]+", "-", anyascii(text).lower()).strip("-")[:80] or "part"
    names = (f"{plain}-{number}" if number > 1 else plain for number in count(1))
    return next(name for name in names if name not in taken)


def anchor(text: str, taken: Container[str] = ()) -> str:
    """An id. The search puts it in a selector, where it may not start with a digit."""
    return slug(f"part {text}" if slug(text)[0].isdigit() else text, taken)


def tags_of(cell: Cell) -> list[str]:
    return [*map(str, tags)] if isinstance(tags := cell["metadata"].get("tags"), list) else []


def lessons_of(course: Course) -> list[Lesson]:
    """In the order of their numbers: 9 comes before 10."""
    paths = sorted(course.lessons.glob(LESSONS), key=_rank)
    if not paths:
        raise CourseError(
            "There is no lesson. A lesson is a notebook in notebooks/ whose name starts with a "
            "number, such as 01-trees.ipynb."
        )
    lessons: dict[str, Lesson] = {}
    for path in paths:
        name = slug(path.stem, lessons)
        lessons[name] = _lesson(course, path, name)
    return [*lessons.values()]


def _rank(path: Path) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", path.stem)]


def _lesson(course: Course, path: Path, name: str) -> Lesson:
    try:
        lesson = Lesson(path, name, read(path))
    except ValueError as error:
        raise CourseError(f"notebooks/{path.name} is not a readable notebook.") from error
    advice = "Take the number off the start of the notebook's name, and it is left out."
    if any(map(path.resolve().is_relative_to, (course.source, course.release))):
        raise CourseError(f"{lesson.label} is a link to an assignment. {advice}")
    for index, cell in enumerate(lesson.notebook["cells"]):
        role = mapping(cell["metadata"].get("nbgrader"))
        if role.get("solution") or role.get("grade") or _SECRET.search(text_of(cell)):
            raise CourseError(
                f"{lesson.place(index)} is an assignment's answer or test, which the site must "
                f"not show. {advice}"
            )
    return lesson

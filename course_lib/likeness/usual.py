"""What the instructor wrote: statements, lessons, solutions, known mistakes. It accuses nobody."""

import builtins
import keyword
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import course_lib.reference
from course_lib.authoring.definitions import Definition, load_definitions
from course_lib.authoring.standalone import Unsuitable, standalone
from course_lib.folder import Course, CourseError
from course_lib.kit.place import working_in
from course_lib.likeness.outlines import Phrase, outline_of, steps_of
from course_lib.likeness.prose import runs_of_words, words_of
from course_lib.likeness.runs import RawCell, drawn_ids, marks_of_run
from course_lib.notebook.cells import mapping, read, text_of


@dataclass(frozen=True)
class Usual:
    phrases: Set[Phrase]
    words: Set[str]
    quoted: Set[Hashable]  # runs of words, ids and marks of runs, from anywhere in the course
    solutions: Mapping[str, Set[str]]  # the operations and constants of each answer's, by its id

    @classmethod
    def of(cls, cells: list[RawCell], names: frozenset[str], more: Iterable[RawCell] = ()) -> Self:
        """`cells` are on this assignment's subject. The `more` can only be quoted."""
        phrases, solutions = set[Phrase](), defaultdict[str, set[str]](set)
        for cell in (cell for cell in cells if cell.get("cell_type") == "code"):
            phrases.update(found := outline_of(text_of(cell), names).phrases)
            tags = mapping(mapping(cell.get("metadata")).get("nbgrader"))
            solutions[str(tags.get("grade_id"))].update(*found)
        words = {word for cell in cells for word in words_of(text_of(cell))}
        quoted = (
            feature
            for cell in (*cells, *more)
            for feature in (*runs_of_words(text_of(cell)), *drawn_ids(cell), *marks_of_run(cell))
        )
        return cls(phrases, words.union(keyword.kwlist, vars(builtins)), {*quoted}, {**solutions})

    @cached_property
    def steps(self) -> Set[Phrase]:
        return {step for phrase in self.phrases for step in steps_of(phrase)}

    @cached_property
    def constants(self) -> Set[str]:
        return {word for phrase in self.phrases for word in phrase}


def usual_in(course: Course, assignment: str, names: frozenset[str]) -> Usual:
    """`names` are the course's own."""
    sources = (course.source / assignment / f"{one}.ipynb" for one in course.notebooks(assignment))
    cells = [*_cells_of([*sources, *course.lessons.glob("*.ipynb")])]
    cells += ({"cell_type": "code", "source": code} for code in _code_of(course, assignment))
    return Usual.of(cells, names, _cells_of(course.release.glob("*/*.ipynb")))


def _cells_of(paths: Iterable[Path]) -> Iterator[RawCell]:
    for path in paths:
        with suppress(ValueError, OSError):
            yield from read(path)["cells"]


def _code_of(course: Course, assignment: str) -> Iterator[str]:
    reference = Path(course_lib.reference.__file__).parent.glob("*.py")
    for path in (*course.exercises.glob(f"{assignment}.py"), *reference):
        yield path.read_text("utf-8", "replace")
    with suppress(CourseError), working_in(course.source / assignment):
        for name, one in load_definitions(course, assignment).items():
            for mistake, *_ in one.mistakes if isinstance(one, Definition) else ():
                with suppress(Unsuitable, OSError):
                    yield standalone(mistake, name)

"""An assignment as it is released now: its notebooks, its hidden cases and its questions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.assessment.records import Place
from course_lib.files import Files, digest, files_in
from course_lib.folder import Course, CourseError, Damaged, read_stored
from course_lib.kit import cases
from course_lib.kit.place import RECORDED_FILE
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.markers import HIDDEN
from course_lib.notebook.naming import files_named, files_written
from course_lib.notebook.skeleton import Skeleton
from course_lib.settings import Limits

Masters = Mapping[str, Mapping[str, str]]  # by notebook and grade_id: sources, with hidden tests


@dataclass(frozen=True)
class Question:
    """A cell that earns points."""

    place: Place
    name: str  # its exercise's, or else its grade_id
    maximum: float
    digest: str = ""  # of all that decides an automatic mark, but the answer; "" if nothing does


@dataclass(frozen=True)
class Assignment:
    name: str
    skeletons: tuple[Skeleton, ...] = ()
    questions: tuple[Question, ...] = ()  # in the notebooks' order
    digest: str = ""  # of the whole release, its texts included

    @property
    def maximum(self) -> float:
        return sum(question.maximum for question in self.questions)

    @property
    def tasks(self) -> set[Place]:
        return {(one.name, s.id) for one in self.skeletons for s in one.slots if s.tags.get("task")}

    def graded_with(self, place: Place) -> Place | None:
        """The first question from this cell down, or else the last."""
        cells = [(one.name, slot.id) for one in self.skeletons for slot in one.slots]
        graded = [question.place for question in self.questions]
        below = cells[cells.index(place) :] if place in cells else []
        return next((cell for cell in below + graded[-1:] if cell in graded), None)

    @cached_property
    def boxes(self) -> dict[Place, Place]:
        """For each question, the answer cell whose comment in the formgrader goes with it."""
        slots = ((one.name, slot) for one in self.skeletons for slot in one.slots)
        cells = [(name, s.id) for name, s in slots if s.is_answer or s.tags.get("task")]
        found = {graded: cell for cell in cells if (graded := self.graded_with(cell))}
        return found | {cell: cell for cell in cells if cell in found}

    def basis(self, limits: Limits, language: str) -> str:
        """While this stays the same, a hand-in need not be assessed again."""
        return digest({}, self.digest, repr(limits), language)


class Unreleased(CourseError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} must be released first: course release {name}")


def released_files(course: Course, name: str) -> Files:
    hidden = course.hidden_file(name)
    return _graded_files(course, name) | ({"": hidden} if hidden.exists() else {})


def _graded_files(course: Course, name: str) -> dict[str, Path]:
    """No mark rests on the recorded experiments, and no hand-in runs beside them."""
    return {n: path for n, path in files_in(course.release / name).items() if n != RECORDED_FILE}


def files_of_tests(course: Course, name: str, code: Iterable[str], given: Files) -> dict[str, Path]:
    """The files of `source/` that only hidden tests name. As under nbgrader, they are there."""
    folder = course.source / name
    others = {n: p for n, p in files_in(folder).items() if n not in given and p.suffix != ".ipynb"}
    tests = [source for source in code if f"BEGIN {HIDDEN}" in source] if others else []
    named = files_named(tests, (), folder) - files_written(
        _code_in(folder) if tests else (), folder
    )
    return {file: path for file, path in others.items() if path in named}


def _code_in(folder: Path) -> Iterator[str]:
    """What a solution has written there must not stand in for what an answer is to write."""
    for path in folder.glob("*.ipynb"):
        with suppress(ValueError):
            yield from (text_of(cell) for cell in read(path)["cells"])


def students_own(course: Course, name: str) -> list[str]:
    """The files that are handed out to be edited, and handed in."""
    return [*course.config.get("Autograde", {}).get("exclude_overwriting", {}).get(name, [])]


def noise_of(course: Course) -> str:
    chosen = course.config.get("IgnorePattern", {})
    return chosen.get("pattern", "") if chosen.get("enabled") else ""


def _unseen_files(course: Course, name: str, masters: Masters) -> dict[str, Path]:
    code = (source for cells in masters.values() for source in cells.values())
    return files_of_tests(course, name, code, _graded_files(course, name))


def release_digest(course: Course, name: str, masters: Masters) -> str:
    files = {**released_files(course, name), **_unseen_files(course, name, masters)}
    return digest(files, json.dumps(masters, sort_keys=True))


def stored_cases(course: Course, name: str) -> dict[str, str]:
    """Each frozen exercise as it is stored, so that its digest depends on no code of ours."""
    stored, remedy = {}, f"Write it again with: course release {name}"
    for path in (course.release / name / cases.PUBLIC_FILE, course.hidden_file(name)):
        exercises = read_stored(path, cases.FORMAT, remedy).get("exercises", ())
        try:
            stored = {one["name"]: json.dumps(one) for one in exercises}
        except (KeyError, TypeError):
            raise Damaged(f"{path} is damaged. {remedy}") from None
    return stored


def load_assignment(course: Course, name: str, masters: Masters) -> Assignment:
    if course.unfinished_sign(name).exists():
        raise CourseError(f"The release of {name} was cut short. Finish it: course release {name}")
    stored = stored_cases(course, name)
    try:
        exercises = cases.load(course.hidden_file(name)) if stored else {}
    except ValueError as error:
        raise Damaged(f"{error}. Write it again with: course release {name}") from None
    files = {n: p for n, p in _graded_files(course, name).items() if p.suffix != ".ipynb"}
    files |= _unseen_files(course, name, masters)
    for own in students_own(course, name):
        files.pop(own, None)
    skeletons = []
    for title, sources in masters.items():
        skeleton = read_skeleton(course.release / name / f"{title}.ipynb", sources)
        if (
            not skeleton
            or {slot.id for slot in skeleton.slots if slot.id} != sources.keys()
            or any(slot.exercise not in exercises for slot in skeleton.slots if slot.exercise)
        ):
            raise Unreleased(name)
        skeleton.exercises, skeleton.files, skeleton.noise = exercises, files, noise_of(course)
        skeletons.append(skeleton)
    questions = [question for one in skeletons for question in questions_of(one, stored)]
    return Assignment(name, (*skeletons,), (*questions,), release_digest(course, name, masters))


def read_skeleton(path: Path, masters: Mapping[str, str]) -> Skeleton | None:
    try:
        return Skeleton.of(path.stem, read(path), dict(masters))
    except (OSError, ValueError):
        return None


def questions_of(skeleton: Skeleton, stored: Mapping[str, str]) -> Iterator[Question]:
    """A test depends on its own code and cases, and on the code and data given with the answers."""
    given = [
        slot.master
        for slot in skeleton.slots
        if slot.is_code and not (slot.is_answer or slot.is_test or slot.is_skipped or slot.is_check)
    ]
    shared = digest({n: p for n, p in skeleton.files.items() if n != cases.PUBLIC_FILE}, *given)
    for slot in skeleton.slots:
        if slot.is_graded:
            tests = digest({}, shared, slot.master, stored.get(slot.exercise, ""))
            place = skeleton.name, slot.id
            yield Question(place, slot.exercise or slot.id, slot.points, tests * slot.is_test)

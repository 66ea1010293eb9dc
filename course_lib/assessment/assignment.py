"""An assignment as it is released now: its notebooks, its hidden cases and its questions."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from course_lib.assessment.kept_back import KeptBack, Observed, students_own
from course_lib.assessment.records import Place
from course_lib.files import Files, digest, files_in
from course_lib.folder import Course, CourseError, Damaged, read_stored
from course_lib.kit import cases
from course_lib.kit.place import RECORDED_FILE
from course_lib.notebook.cells import read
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
    kept_back: KeptBack | None = field(default=None, compare=False)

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


def noise_of(course: Course) -> str:
    chosen = course.config.get("IgnorePattern", {})
    return chosen.get("pattern", "") if chosen.get("enabled") else ""


def _unreleased(course: Course, name: str, masters: Masters) -> KeptBack:
    code = [source for cells in masters.values() for source in cells.values()]
    return KeptBack(course, name, code, _graded_files(course, name), Observed.of(course, name))


def release_digest(course: Course, name: str, masters: Masters) -> str:
    files = {**released_files(course, name), **_unreleased(course, name, masters).for_tests}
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
    kept_back = _unreleased(course, name, masters)
    files = {
        file: path
        for file, path in kept_back.given.items()
        if path.suffix != ".ipynb"
        or (file.removesuffix(".ipynb") not in masters and (kept_back.folder / file).exists())
    } | kept_back.for_tests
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
    whole = release_digest(course, name, masters)
    return Assignment(name, (*skeletons,), (*questions,), whole, kept_back)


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

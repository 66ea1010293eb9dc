"""Prove an assignment: its solution earns every point, a blank none, and nothing leaks."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from nbformat import NotebookNode, from_dict

from course_lib.assessment.assess import assess_notebook
from course_lib.assessment.assignment import questions_of
from course_lib.assessment.running import errors_of
from course_lib.authoring import audit
from course_lib.authoring.bookends import with_bookends
from course_lib.authoring.freeze import freeze, public_part
from course_lib.authoring.lesson_files import lesson_files
from course_lib.authoring.seed import secret_seed
from course_lib.authoring.source import Source, read_notebook
from course_lib.files import files_in
from course_lib.folder import Course, CourseError
from course_lib.kit.cases import Exercise, Frozen
from course_lib.kit.i18n import speaking
from course_lib.notebook.cells import Notebook
from course_lib.notebook.markers import without_secrets
from course_lib.notebook.matching import match
from course_lib.notebook.repair import repair
from course_lib.notebook.skeleton import Skeleton, is_added, text_of
from course_lib.sandbox import confine
from course_lib.sandbox.processes import Launcher

_LARGEST_TEXT = 2**21  # a larger side file is data, and is not searched for solutions


@dataclass
class Proved:
    """An assignment that passed, with all that its release consists of."""

    source: Source
    master: NotebookNode
    released: NotebookNode
    hidden: Frozen
    public: Frozen
    files: dict[str, Path]

    def summary(self) -> str:
        points = sum(slot.points for slot in self.source.slots if slot.is_graded)
        scored = [e for e in self.hidden.values() if isinstance(e, Exercise) and e.points]
        cases, mistakes = sum(len(e.cases) for e in scored), sum(len(e.mistakes) for e in scored)
        text = (
            f"{points:g} points, {len(scored)} functions, {cases} cases, {mistakes} known mistakes"
        )
        name = self.source.assignment
        left = files_in(self.source.folder).keys() - self.files.keys() - {f"{name}.ipynb"}
        aside = f" Not handed out, as only data/ is: {', '.join(sorted(left))}." if left else ""
        return f"{name}: {text}.{aside}"


def trusted_launcher(course: Course) -> Launcher:
    """For code that is the course's own: confined as students' will be, where that can be."""
    return Launcher(course, confined=not confine.obstacle())


def check_assignments(
    course: Course, names: list[str], tell: Callable[[str], None]
) -> list[Proved]:
    """Prove these assignments (by default, all), and refuse with the faults of every one."""
    chosen = [course.assignment(name) for name in names] or course.assignments()
    passed, faults = [], []
    with trusted_launcher(course) as launcher, speaking(course.language):
        for name in chosen:
            try:
                passed.append(prove(course, name, launcher))
                tell(f"ok   {passed[-1].summary()}")
            except CourseError as error:
                faults.append(str(error))
                tell(f"FAIL {name}")
    if faults:
        raise CourseError("\n".join(faults))
    return passed


def prove(course: Course, assignment: str, launcher: Launcher) -> Proved:
    source = Source(course, assignment)
    _refuse(audit.cell_faults(source))
    master = _prepare(source)
    released = copy.deepcopy(master)
    for cell in released.cells:
        cell.source = without_secrets(cell.source)
    hidden = freeze(course, source, secret_seed(course))
    files = _data_of(source)
    proved = Proved(source, master, _with_checksums(released), hidden, public_part(hidden), files)
    _refuse(audit.definition_faults(source, hidden, proved.public))
    _refuse(_leaks(course, source, proved.released, _sources(course)))
    _refuse(_run_faults(proved, launcher))
    for notebook in (proved.master, proved.released):
        cells = with_bookends(f"release/{assignment}/{assignment}.ipynb", notebook.cells)
        notebook.cells = [*map(from_dict, cells)]
    return proved


def _refuse(faults: Iterator[str]) -> None:
    if found := list(dict.fromkeys(faults)):
        raise CourseError("\n".join(found))


def _prepare(source: Source) -> NotebookNode:
    from nbgrader.preprocessors import CheckCellMetadata, LockCells

    try:
        notebook, _ = CheckCellMetadata().preprocess(source.master(), {})
    except Exception as error:  # nbgrader raises several kinds
        raise CourseError(f"{source.label}: nbgrader refuses its tags: {error}") from error
    return _with_checksums(LockCells().preprocess(notebook, {})[0])


def _with_checksums(notebook: NotebookNode) -> NotebookNode:
    from nbgrader.preprocessors import ComputeChecksums

    return ComputeChecksums().preprocess(notebook, {})[0]


def check_leaks(course: Course, names: list[str]) -> None:
    """The one part of a proof that a change elsewhere can undo, on assignments already released."""
    sources = _sources(course)
    for name in names:
        notebook = read_notebook(course.release / name / f"{name}.ipynb")
        _refuse(_leaks(course, sources[name], notebook, sources))


def _sources(course: Course) -> dict[str, Source]:
    """Those that can be read. Any other is refused in its own turn."""
    sources = {}
    for name in course.assignments():
        with suppress(CourseError):
            sources[name] = Source(course, name)
    return sources


def _data_of(source: Source) -> dict[str, Path]:
    return {
        name: path for name, path in files_in(source.folder).items() if name.startswith("data/")
    }


def _leaks(
    course: Course, source: Source, released: NotebookNode, sources: dict[str, Source]
) -> Iterator[str]:
    """Its secrets in anything that students get, and other assignments' secrets in it."""
    cells = [cell for cell in released.cells if not is_added(cell)]
    own = {source.place(slot): cell.source for slot, cell in zip(source.slots, cells, strict=True)}
    own |= _texts({f"source/{source.assignment}/{n}": p for n, p in _data_of(source).items()})
    lessons = {
        f"notebooks/{path.name}, cell {number}": text_of(cell)
        for path in sorted(course.lessons.glob("*.ipynb"))
        for number, cell in enumerate(read_notebook(path).cells, 1)
    } | _texts(lesson_files(course))
    yield from audit.import_leaks(own | lessons)
    yield from audit.leaks(source, own | lessons)
    for name, other in sources.items():
        if name != source.assignment:
            with suppress(ValueError):  # a faulty marker
                yield from audit.leaks(other, own)


def _texts(files: dict[str, Path]) -> dict[str, str]:
    small = {name: path for name, path in files.items() if path.stat().st_size <= _LARGEST_TEXT}
    return {name: path.read_text("utf-8", errors="replace") for name, path in small.items()}


def _run_faults(proved: Proved, launcher: Launcher) -> Iterator[str]:
    source = proved.source
    skeleton = Skeleton.of(source.assignment, cast(Notebook, proved.released), {})
    skeleton.exercises, skeleton.files = proved.hidden, proved.files
    places = {}
    for slot, cell, original in zip(skeleton.slots, proved.master.cells, source.slots, strict=True):
        slot.master, places[id(slot)] = cell.source, source.place(original)
    solution = [
        cell | {"source": slot.released} if slot.is_answer else cell
        for slot, cell in zip(source.slots, proved.released.cells, strict=True)
    ]
    for who, cells in (("the solution", solution), ("a blank notebook", proved.released.cells)):
        work = repair(skeleton, match(skeleton, cells))
        records, _ = assess_notebook(work, (*questions_of(skeleton, {}),), launcher, {}, "")
        found = {record.place[1]: record for record in records}
        for entry in work.entries:
            if not entry.slot:
                continue
            slot = entry.slot
            if slot.is_test:
                points, evidence = found[slot.id].points, found[slot.id].evidence
                if points != (slot.points if cells is solution else 0):
                    why = [evidence.summary, *(r.item for r in evidence.replies if not r.right)]
                    earned = f"{who} earns {points} of {slot.points:g} points"
                    yield f"{places[id(slot)]}: {earned}. {' '.join(why).strip()}"
            elif errors := errors_of(entry):
                yield f"{places[id(slot)]}: {who} raises {errors[0]['traceback'][-1]}"
        if cells is solution:
            yield from (f"{source.label}: the solution needs a repair: {n}" for n in work.repairs)

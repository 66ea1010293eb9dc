"""Prove an assignment: its solution earns every point, a blank none, and nothing leaks."""

import copy
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, from_dict

from course_lib.assessment.kept_back import KeptBack, Observed
from course_lib.authoring import audit
from course_lib.authoring.announced import heading_notes
from course_lib.authoring.bookends import with_bookends
from course_lib.authoring.freeze import freeze, public_part
from course_lib.authoring.lesson_files import lesson_files
from course_lib.authoring.rehearsal import Rehearsal, rehearse
from course_lib.authoring.seed import secret_seed
from course_lib.authoring.side_files import SideFiles, side_files
from course_lib.authoring.source import Source, SourceNotebook, read_notebook
from course_lib.files import files_in
from course_lib.folder import Course, CourseError
from course_lib.kit import cases
from course_lib.kit.cases import Accepted, Exercise, Frozen
from course_lib.kit.i18n import speaking
from course_lib.notebook.markers import without_secrets
from course_lib.notebook.skeleton import is_added, text_of
from course_lib.sandbox import confine
from course_lib.sandbox.processes import Launcher
from course_lib.wording import count

_LARGEST_TEXT = 2**21  # a larger side file is data, and is not searched for solutions


@dataclass
class Proved:
    """An assignment that passed, with all that its release consists of."""

    source: Source
    hidden: Frozen
    public: Frozen
    files: dict[str, Path] = field(default_factory=dict)
    observed: Observed = field(default_factory=Observed)
    masters: dict[str, NotebookNode] = field(default_factory=dict)  # by name
    released: dict[str, NotebookNode] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what is no reason to refuse it

    def summary(self) -> str:
        points = sum(slot.points for slot in self.source.slots if slot.is_graded)
        scored = [e for e in self.hidden.values() if isinstance(e, Exercise) and e.points]
        counts = {
            "notebook": len(self.released) * (len(self.released) > 1),
            "exercise": len(scored),
            "case": sum(len(e.cases) for e in scored),
            "known mistake": sum(len(e.mistakes) for e in scored),
        }
        text = ", ".join([f"{points:g} points", *(count(n, w) for w, n in counts.items() if n)])
        left = files_in(self.source.folder).keys() - {f"{name}.ipynb" for name in self.released}
        lists = {
            "Handed out": {name for name in self.files if not name.startswith("data/")},
            "Not handed out, as students' cells do not use them": left - self.files.keys(),
        }
        told = (f" {title}: {', '.join(sorted(names))}." for title, names in lists.items() if names)
        return f"{self.source.assignment}: {text}.{''.join(told)}"


def trusted_launcher(course: Course, confined: bool = True) -> Launcher:
    """For code that is the course's own: confined as students' will be, where that can be."""
    return Launcher(course, confined and not confine.obstacle())


def check_assignments(
    course: Course,
    names: list[str],
    tell: Callable[[str], None],
    confined: bool = True,
    review: Callable[[Proved], Iterable[str]] = lambda proved: (),
) -> list[Proved]:
    """Prove these assignments (by default, all), and refuse with the faults of every one."""
    chosen = [course.assignment(name) for name in names] or course.assignments()
    passed, faults = [], []
    with trusted_launcher(course, confined) as launcher, speaking(course.language):
        for name in chosen:
            try:
                passed.append(proved := prove(course, name, launcher))
            except CourseError as error:
                faults.append(str(error))
                tell(f"FAIL {name}")
                continue
            tell(f"ok   {proved.summary()}")
            for line in (*(f"Note: {note}" for note in proved.notes), *review(proved)):
                tell(f"     {line}")
    if faults:
        raise CourseError("\n".join(faults))
    return passed


def prove(course: Course, assignment: str, launcher: Launcher) -> Proved:
    source = Source(course, assignment)
    _refuse(audit.cell_faults(source))
    hidden = freeze(course, source, secret_seed(course))
    proved = Proved(source, hidden, public_part(hidden))
    variables = [n for n, one in hidden.items() if isinstance(one, Exercise) and one.is_variable]
    for notebook in source.notebooks:
        master = proved.masters[notebook.name] = _prepare(notebook, variables)
        released = copy.deepcopy(master)
        for cell in released.cells:
            cell.source = without_secrets(cell.source)
        proved.released[notebook.name] = _with_checksums(released)
    _refuse(audit.definition_faults(source, hidden, proved.public))
    rehearsals = [
        Rehearsal(one, proved.masters[one.name], proved.released[one.name])
        for one in source.notebooks
    ]
    sides = SideFiles(source, rehearsals, launcher)
    _refuse(sides.faults())
    proved.files, proved.observed = sides.handed_out, sides.observed
    _refuse(_leaks(course, source, proved.released, proved.public, proved.files, _sources(course)))
    _rehearse(proved, rehearsals, launcher)
    for name, one in (*proved.masters.items(), *proved.released.items()):
        one.cells = [
            *map(from_dict, with_bookends(f"release/{assignment}/{name}.ipynb", one.cells))
        ]
    return proved


def _rehearse(proved: Proved, rehearsals: list[Rehearsal], launcher: Launcher) -> None:
    source = proved.source
    code = [cell.source for one in proved.masters.values() for cell in one.cells]
    kept_back = KeptBack(source.course, source.assignment, code, proved.files, proved.observed)
    rehearse(rehearsals, proved.hidden, kept_back, launcher)
    for one in rehearsals:
        proved.notes += [*heading_notes(one.source), *one.notes]
    _refuse(fault for one in rehearsals for fault in one.faults)


def _refuse(faults: Iterable[str]) -> None:
    if found := list(dict.fromkeys(faults)):
        raise CourseError("\n".join(found))


def _prepare(source: SourceNotebook, variables: list[str]) -> NotebookNode:
    from nbgrader.preprocessors import CheckCellMetadata, LockCells

    try:
        notebook, _ = CheckCellMetadata().preprocess(source.master(variables), {})
    except CourseError as error:
        raise CourseError(f"{source.label}: {error}") from error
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
        folder, source = course.release / name, sources[name]
        released = {one.name: read_notebook(folder / one.path.name) for one in source.notebooks}
        public = cases.load(folder / cases.PUBLIC_FILE)
        files = {n: path for n, path in side_files(source).items() if (folder / n).exists()}
        _refuse(_leaks(course, source, released, public, files, sources))


def _sources(course: Course) -> dict[str, Source]:
    """Those that can be read. Any other is refused in its own turn."""
    sources = {}
    for name in course.assignments():
        with suppress(CourseError):
            sources[name] = Source(course, name)
    return sources


def _leaks(
    course: Course,
    source: Source,
    released: dict[str, NotebookNode],
    public: Frozen,
    files: dict[str, Path],
    sources: dict[str, Source],
) -> Iterator[str]:
    """Its secrets in anything that students get, and other assignments' secrets in it."""
    cells = [cell for one in released.values() for cell in one.cells if not is_added(cell)]
    own = {source.place(slot): cell.source for slot, cell in zip(source.slots, cells, strict=True)}
    own |= _texts({f"source/{source.assignment}/{n}": p for n, p in files.items()})
    for name, one in ((n, one) for n, one in public.items() if isinstance(one, Exercise)):
        carried = (c.expected.code for c in one.cases if isinstance(c.expected, Accepted))
        code = "\n".join([one.picture, *carried, *(case.steps for case in one.cases)])
        own[f"exercises/{source.assignment}.py, in the code that {name} gives its self-check"] = (
            code
        )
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
    texts = {name: path.read_text("utf-8", errors="replace") for name, path in small.items()}
    for name in (name for name in files if name.endswith(".ipynb")):
        texts[name] = "\n".join(map(text_of, read_notebook(files[name]).cells))
    return texts

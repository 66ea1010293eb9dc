"""The hidden test of an exercise, as unmodified nbgrader runs it in the student's kernel."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from IPython import get_ipython

from course_lib.assessment.tries import Tries
from course_lib.folder import Course
from course_lib.kit import cases, typed
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise, Quiz
from course_lib.kit.chance import chance_set_aside
from course_lib.kit.hints import rule_text
from course_lib.kit.history import answer_cell, function_cell
from course_lib.kit.mending.mend import Here, written_for
from course_lib.kit.oversights import oversight_in
from course_lib.kit.verdict import judge
from course_lib.notebook.cells import read, text_of


def score(name: str) -> float:
    """The points that the calling notebook earns for one exercise, which nbgrader records.

    `course grade` does not run this: it reads the name, and makes the same tries from outside
    the student's process. The result is a built-in float, as nbgrader gives full marks for any
    other value.
    """
    answers, shell = Namespace(sys._getframe(1).f_globals, graded=True), get_ipython()
    folder = Path(shell.starting_dir) if shell else Path.cwd()
    course = Course.find(folder)
    path = course.hidden_file(folder.name)
    tries = Tries(cases.load(path) if path.exists() else {})
    if not (exercise := tries.exercises.get(name)):  # the instructor tries a source notebook
        print(f"{name} has no hidden cases yet: run course release {folder.name}")
        return 0.0
    submitted = course.submitted / folder.parent.name / folder.name
    if isinstance(exercise, Quiz):
        own, others = _own_cell(name, submitted)
        source = typed.completed(exercise, own, others) if own else ""
        source = source or answer_cell(exercise, answers.names)
        tries.note(name, typed.read_here(exercise, source, answers.names))
    else:
        with chance_set_aside():
            _try(tries, exercise, answers, submitted, course.release / folder.name)
        if name in tries.diagnoses:
            print(rule_text(tries.diagnoses[name]))
    return tries.points(name, exercise.points)


def _try(
    tries: Tries, exercise: Exercise, answers: Namespace, submitted: Path, released: Path
) -> None:
    name = exercise.name
    tries.make(name, answers)
    if tries.share(name) == 1:
        return
    handed_in, given = (_own_cell(name, folder)[0] for folder in (submitted, released))
    source = handed_in if written_for(exercise, handed_in) else function_cell(name, answers.names)
    if tries.verdicts[name].is_hidden and (
        found := oversight_in(exercise, source or handed_in, given)
    ):
        answers.execute(found.code)
        if tries.make(name, answers):
            source = handed_in = found.cell
    if tries.may_be_helped(name):
        with _lending(answers, exercise, handed_in):
            tries.note_help(name, judge(exercise, answers))
    if tries.share(name) < 1:
        lending = _lending(answers, exercise, handed_in) if name in tries.lent else nullcontext()
        with lending, suppress(Exception):  # nbgrader would take an error for a 0
            tries.diagnose(name, source, Here(answers))


def _own_cell(name: str, folder: Path) -> tuple[str, list[str]]:
    """An answer cell, and the other code. nbgrader does not tell the kernel which cell it runs."""
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(ValueError):
            code = [cell for cell in read(path)["cells"] if cell["cell_type"] == "code"]
            for cell in code:
                if cell["metadata"].get("nbgrader", {}).get("grade_id") == name:
                    return text_of(cell), [text_of(other) for other in code if other is not cell]
    return "", []


@contextmanager
def _lending(answers: Namespace, exercise: Exercise, source: str) -> Iterator[None]:
    own = dict(answers.names)
    answers.lend(exercise.helpers, exercise.needs, exercise.again(source))
    try:
        yield
    finally:
        for name in answers.names.keys() - own.keys():
            del answers.names[name]
        answers.names.update(own)

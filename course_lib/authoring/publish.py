"""Write a proved assignment to `release/`, its hidden cases to `private/` and the gradebook."""

import shutil
from collections import Counter
from contextlib import ExitStack
from typing import cast

import nbformat

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.kept_back import Observed, observed_file
from course_lib.authoring.check import Proved
from course_lib.authoring.kit_manifest import remember_release
from course_lib.files import writing
from course_lib.folder import CourseError
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.marks import adopt
from course_lib.gradebook.releases import cell_rows, released, save_notebooks
from course_lib.gradebook.withdrawn import set_aside
from course_lib.kit import cases
from course_lib.kit.place import RECORDED_FILE
from course_lib.kit.replays import Recorded
from course_lib.notebook.cells import Notebook
from course_lib.notebook.skeleton import Skeleton
from course_lib.wording import count


def publish(book: Gradebook, proved: Proved, recorded: Recorded | None = None) -> list[str]:
    """Returns a line for each question that is withdrawn after it was marked by hand."""
    name, course = proved.source.assignment, book.course
    folder = course.release / name
    written = {
        course.hidden_file(name): cases.dumps(proved.hidden).encode(),
        **{
            folder / f"{title}.ipynb": (nbformat.writes(notebook) + "\n").encode()
            for title, notebook in proved.released.items()
        },
        folder / cases.PUBLIC_FILE: cases.dumps(proved.public).encode(),
        **{folder / file: path.read_bytes() for file, path in proved.files.items()},
        **({folder / RECORDED_FILE: recorded.dumps()} if recorded else {}),
    }
    if proved.observed != Observed() or observed_file(course, name).exists():
        written[observed_file(course, name)] = proved.observed.dumps()
    for path in folder.glob("*.ipynb"):
        remember_release(course, path)
    with book.transaction(), ExitStack() as drafts:
        lines = _save_questions(book, proved)
        for path, content in written.items():  # a full disk stops us before any file is replaced
            draft = drafts.enter_context(writing(path))
            draft.write(content)
            draft.flush()
        course.unfinished_sign(name).touch()
    # nbgrader's exchange hands out the whole folder, so nothing else may stay in it.
    shutil.rmtree(folder / ".ipynb_checkpoints", ignore_errors=True)
    for path in list(folder.rglob("*")):
        if path.is_file() and path not in written:
            path.unlink()
    course.unfinished_sign(name).unlink()
    return lines


def _save_questions(book: Gradebook, proved: Proved) -> list[str]:
    name = proved.source.assignment
    try:
        last = released(book, name)
    except CourseError:  # the last release is damaged, and this one mends it
        last = Assignment(name)
    ledgers, before = adopt(book, last), {row.place for row in cell_rows(book, name)}
    masters = proved.masters.items()
    save_notebooks(book, name, [Skeleton.of(n, cast(Notebook, one), {}) for n, one in masters])
    gone = before - {row.place for row in cell_rows(book, name)}
    for owner, ledger in ledgers.items():
        set_aside(book, name, owner, gone, ledger)
    marked = Counter(place for ledger in ledgers.values() for place in ledger.by_hand.keys() & gone)
    return [
        f"{cell} is withdrawn, with {count(number, 'mark')} by hand. They return if it does."
        for (_, cell), number in marked.items()
    ]

"""Work, marks and feedback go to the student whom they turn out to belong to."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from course_lib.files import digest
from course_lib.gradebook.database import OWNED, Gradebook
from course_lib.gradebook.excuses import hand_excuses_on
from course_lib.gradebook.hand_ins import (
    ALONE,
    HandIn,
    Hold,
    free_place,
    hand_in_of,
    read_receipts,
    save_receipt,
)
from course_lib.gradebook.lateness import keep_extension, read_extensions
from course_lib.gradebook.submissions import NOTEBOOKS, remove_submission, submission_id

Move = Callable[[Path, Path], None]


@contextmanager
def moving(book: Gradebook) -> Iterator[Move]:
    """A transaction in which folders may move. If it fails, they move back."""

    def move(source: Path, target: Path) -> None:
        if source.exists():
            _move(source, target)
            undo.callback(_move, target, source)

    with ExitStack() as undo:
        with book.transaction():
            yield move
        undo.pop_all()


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    for folder in source.parents[:2]:
        if not any(folder.iterdir()):
            folder.rmdir()


def refile(book: Gradebook, move: Move, assignment: str, old: str, new: str, same: bool) -> None:
    """File the hand-in of `old` under `new`. Of two, the later counts, and the other is shelved.

    An extension or an excuse is a person's, so it follows only where the two are the `same` person.
    """
    course, receipts = book.course, read_receipts(book)[assignment]
    moved, there = (hand_in_of(course, assignment, owner, receipts) for owner in (old, new))
    shelf = course.collected / new / assignment
    for kept in sorted((course.collected / old / assignment).glob("*")):
        move(kept, free_place(shelf, "." * kept.name.startswith(".")))
    if moved.folder.is_dir() and there.folder.is_dir():
        first, last = sorted((moved, there), key=_arrival)
        save_receipt(book, assignment, new, _after(first, last).receipt)
        move(first.folder, free_place(shelf))
    elif old in receipts:
        save_receipt(book, assignment, new, moved.receipt)
    move(moved.folder, there.folder)
    book.sql("DELETE FROM course_lib_receipt WHERE (assignment, owner) = (?, ?)", assignment, old)

    if same:
        hand_excuses_on(book, old, new)
    extensions = read_extensions(book, assignment)
    if same and old in extensions:
        extensions[new] = max(extensions.pop(old), extensions.get(new, timedelta()))
    _refile_marks(book, move, assignment, old, new)
    for student in extensions.keys() & {old, new}:
        keep_extension(book, assignment, student, extensions[student])


def _arrival(hand_in: HandIn) -> datetime:
    return hand_in.time or hand_in.receipt.attempt.received or datetime.min


def _after(first: HandIn, last: HandIn) -> HandIn:
    """The later of two hand-ins. That it is the one meant is sure only if it was sent after."""
    receipt = last.receipt
    if receipt.origin == ALONE and first.receipt.sender.lms:
        receipt = replace(receipt, sender=first.receipt.sender, folder=first.receipt.folder)
        receipt = receipt.noting(listed=first.receipt.attempt.listed)
    sure = receipt.origin == ALONE or (first.time and last.time)
    if not sure and digest(first.files) != digest(last.files):
        receipt = receipt.noting(hold=Hold.RIVAL)
    return replace(last, receipt=receipt)


def _refile_marks(book: Gradebook, move: Move, assignment: str, old: str, new: str) -> None:
    """Of two sets of marks, that with more by hand stays. Each knows which answers it is of."""

    def worth(owner: str) -> tuple[int, int]:
        by_hand, automatic = book.sql(
            f"""SELECT count(manual_score), count(auto_score) FROM {NOTEBOOKS}
            CROSS JOIN grade g ON g.notebook_id = sn.id""",
            assignment,
            owner,
        )[0]
        return by_hand, automatic

    course, where = book.course, "WHERE assignment = ? AND owner = ?"
    dropped = old if worth(new) > worth(old) else new
    if id := submission_id(book, assignment, dropped):
        remove_submission(book, id)
    if id := submission_id(book, assignment, old):
        book.update("submitted_assignment", id, student_id=book.ensure("student", id=new))
    for table in set(OWNED) - {"course_lib_receipt"}:
        book.sql(f"DELETE FROM {table} {where}", assignment, dropped)
        book.sql(f"UPDATE {table} SET owner = ? {where}", new, assignment, old)
    for root in (course.autograded, course.feedback):
        move(root / dropped / assignment, free_place(course.collected / new / assignment, "."))
        move(root / old / assignment, root / new / assignment)

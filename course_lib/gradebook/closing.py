"""An assignment is closed once no more hand-ins are expected. Only then may its keys go out."""

from datetime import UTC, datetime

from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.lateness import Deadlines


def now() -> datetime:
    """In UTC without a zone, as nbgrader has its times."""
    return datetime.now(UTC).replace(tzinfo=None)


def is_closed(book: Gradebook, assignment: str, deadlines: Deadlines) -> bool:
    """By the instructor's word, or because the due date and every extension have passed."""
    return was_closed_by_hand(book, assignment) or bool(deadlines.last and deadlines.last < now())


def was_closed_by_hand(book: Gradebook, assignment: str) -> bool:
    return bool(book.sql("SELECT 1 FROM course_lib_closed WHERE assignment = ?", assignment))


def set_closed(book: Gradebook, assignment: str, closed: bool) -> None:
    book.sql("DELETE FROM course_lib_closed WHERE assignment = ?", assignment)
    if closed:
        book.insert("course_lib_closed", assignment=assignment)

"""The assignments that do not count for a student."""

from course_lib.gradebook.database import Gradebook

_TABLE = "course_lib_excused"


def read_excuses(book: Gradebook) -> set[tuple[str, str]]:
    """Each is an assignment and a student."""
    return {(row["assignment"], row["student"]) for row in book.sql(f"SELECT * FROM {_TABLE}")}


def set_excused(book: Gradebook, assignment: str, student: str, is_excused: bool) -> None:
    book.sql(f"DELETE FROM {_TABLE} WHERE (assignment, student) = (?, ?)", assignment, student)
    if is_excused:
        book.insert(_TABLE, assignment=assignment, student=student)


def hand_excuses_on(book: Gradebook, old: str, new: str) -> None:
    book.sql(f"UPDATE OR REPLACE {_TABLE} SET student = ? WHERE student = ?", new, old)

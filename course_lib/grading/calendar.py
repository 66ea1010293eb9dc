"""`course close`, `extend` and `excuse`: when an assignment is due, and from whom."""

from datetime import timedelta

from course_lib.assessment.assignment import Unreleased
from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import is_closed, now, set_closed
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.excuses import set_excused
from course_lib.gradebook.hand_ins import read_receipts
from course_lib.gradebook.lateness import Deadlines, set_extension
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.people import one_student
from course_lib.gradebook.releases import masters, released
from course_lib.grading.sequence import settle_lateness
from course_lib.reports.feedback import write_feedback
from course_lib.wording import duration


def close(course: Course, name: str, undo: bool = False) -> list[str]:
    with open_gradebook(course) as book:
        if not masters(book, name):
            raise Unreleased(name)
        deadlines = Deadlines(book, name)
        if undo and deadlines.last and deadlines.last < now():
            raise CourseError(f"{name} is past its due date: move that, or give an extension.")
        with book.transaction():
            set_closed(book, name, not undo)
            follow_marks(book, name)
    if undo:
        return [f"{name} is open again, and its feedback holds no keys."]
    lines = [f"{name} is closed, and its feedback now holds the keys."]
    if deadlines.last and deadlines.last > now():
        until = f"{deadlines.last:%Y-%m-%d %H:%M} UTC"
        lines.append(f"Someone had until {until}. To open it again: course close {name} --undo")
    return lines


def extend(course: Course, name: str, student: str, days: float) -> list[str]:
    """Give one student, named by id or e-mail address, so many days more than the class."""
    if not 0 <= days <= 366:
        raise CourseError("An extension is of 0 to 366 days; 0 removes it.")
    with open_gradebook(course) as book, book.transaction():
        deadlines = Deadlines(book, name)
        if not deadlines.due:
            raise CourseError(
                f"{name} has no due date. Set one with: nbgrader db assignment add "
                f'{name} --duedate="2026-10-26 23:59 Europe/Paris"'
            )
        student, extra = one_student(book, student), timedelta(days=days)
        due = deadlines.due + extra
        reopens = bool(days) and due > now() and is_closed(book, name, deadlines)
        if reopens:
            set_closed(book, name, False)
        set_extension(book, name, student, extra)
        follow_marks(book, name)
    more = f"{duration(extra.total_seconds())} more" if days else "no extension"
    lines = [f"{student} has {more} for {name}: it is due on {due:%Y-%m-%d %H:%M} UTC."]
    if reopens:
        lines.append(f"{name} is open again until then. Feedback already sent holds the keys.")
    return lines


def excuse(course: Course, name: str, students: list[str], undo: bool = False) -> list[str]:
    """Leave an assignment out of these students' final marks. A team stands for its members."""
    with open_gradebook(course) as book, book.transaction():
        receipts, ids = read_receipts(book), [one_student(book, given) for given in students]
        teams = {owner: receipt.members for owner, receipt in receipts[name].items()}
        ids = [*dict.fromkeys(one for id in ids for one in teams.get(id) or (id,))]
        for id in ids:
            if any(id in some and some[id].members for some in receipts.values()):
                raise CourseError(f"{id} is a team of another assignment. Name its members.")
            set_excused(book, name, id, not undo)
    effect = "counts again" if undo else "does not count"
    return [f"{name} {effect} in the final mark of {', '.join(ids)}."]


def follow_marks(book: Gradebook, name: str) -> None:
    """Bring the late penalties and the feedback up to date."""
    assignment = released(book, name)
    write_feedback(book.course, assignment, settle_lateness(book, assignment).values())

"""`course report`: read the standings, and write the page on them."""

from pathlib import Path

from course_lib.files import write_whole
from course_lib.folder import Course, CourseError
from course_lib.gradebook.finals import read_term
from course_lib.gradebook.hand_ins import read_hand_ins
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import standings
from course_lib.reports.class_report import class_page
from course_lib.reports.term import progress_page


def report(course: Course, assignment: str | None = None) -> Path:
    """On one assignment, or on the whole term. Returns the page's path."""
    names = [course.assignment(assignment)] if assignment else course.assignments()
    with open_gradebook(course) as book:
        if not any(read_hand_ins(book, name) for name in names):
            which = f"for {assignment}" if assignment else "yet"
            raise CourseError(f"Nothing is collected {which}. Run course collect first.")
        if assignment:
            path = course.reports / f"{names[0]}.html"
            page = class_page(names[0], [*standings(book, released(book, names[0])).values()])
        else:
            path = course.reports / "course" / "progress.html"
            page = progress_page(course.root.name, read_term(book))
    write_whole(path, page)
    return path

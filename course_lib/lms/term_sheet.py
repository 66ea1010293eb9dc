"""`course export` with no assignment: the term's table, with each student's final mark."""

import csv
import io
from pathlib import Path

from course_lib.folder import Course, CourseError
from course_lib.gradebook.finals import Final, Result, Role, read_term
from course_lib.gradebook.opening import open_gradebook
from course_lib.lms.exported import Exported
from course_lib.names import as_text, printable
from course_lib.reports.phrases import rule_of_term, why_no_final
from course_lib.wording import count, listing, points

_OURS = ("student", "final", "name", "email", "notes")


def export_term(course: Course, out: Path) -> list[str]:
    if out.suffix.lower() == ".json":
        raise CourseError("The term's marks are a table: give --out a .csv, or name an assignment.")
    (files := Exported(course)).check(out, worksheet=None)
    with open_gradebook(course) as book:
        term = read_term(book)
    if not (finals := term.finals()):
        raise CourseError("There is no student yet. Run course collect first.")
    text = io.StringIO()
    titles = (f"assignment {name}" if name in _OURS else name for name in term.standings)
    header = [_OURS[0], *map(as_text, titles), *_OURS[1:]]
    csv.writer(text).writerows([header, *map(_row, finals)])
    with files.writing(out) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read accents.
    waiting = [f"{one.person.id}: {why_no_final(one)}" for one in finals if one.mark is None]
    lines = [
        *listing("No final mark", waiting),
        rule_of_term(term),
        f"Wrote {count(len(finals) - len(waiting), 'final mark')} to {out}.",
    ]
    return [*map(printable, lines)]


def _row(final: Final) -> list[str]:
    person, mark = final.person, final.mark
    remarks = [f"{r.assignment} is dropped." for r in final.results if r.role is Role.DROPPED]
    remarks += ["Extra credit takes it above the scale."] * ((mark or 0) > final.scale)
    notes = why_no_final(final) or " ".join(remarks)
    figures = [*map(_cell, final.results), "" if mark is None else points(mark)]
    return [as_text(person.id), *figures, *map(as_text, (person.name, person.email, notes))]


def _cell(result: Result) -> str:
    if result.role is Role.EXCUSED:
        return result.role.value
    return "" if result.points is None else points(result.points)

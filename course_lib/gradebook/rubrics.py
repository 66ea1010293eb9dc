"""Each question's rubric, from the first time that it is used or edited."""

from dataclasses import replace

import msgspec

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Place, Record
from course_lib.assessment.rubric import sum_of
from course_lib.gradebook.by_hand import Pen, Rubric
from course_lib.gradebook.database import Gradebook, to_json


def stored_rubrics(book: Gradebook, assignment: str) -> dict[Place, Rubric]:
    rows = book.sql("SELECT * FROM course_lib_rubric WHERE assignment = ?", assignment)
    return {
        (row["notebook"], row["cell"]): msgspec.json.decode(row["criteria"], type=Rubric)
        for row in rows
    }


def keep_rubric(book: Gradebook, assignment: str, place: Place, rubric: Rubric) -> None:
    key = {"assignment": assignment, "notebook": place[0], "cell": place[1]}
    book.insert("course_lib_rubric", "REPLACE", **key, criteria=to_json(rubric))


def change_rubric(book: Gradebook, assignment: Assignment, place: Place, rubric: Rubric) -> None:
    """Every mark that was given with it follows, be it of an answer that has since changed."""
    with book.transaction():
        keep_rubric(book, assignment.name, place, rubric)
        pen = Pen(book, assignment, place, None)
        for owner, mark in pen.marks.items():
            if (old := mark.hand or mark.earlier) and (new := _revised(old, rubric)) != old:
                pen.write(owner, new)


def _revised(record: Record, rubric: Rubric) -> Record:
    """An item that was added since stays out: nobody has looked for it in this answer."""
    given = {one.id: one.is_given for one in record.evidence.criteria}
    criteria = tuple(replace(one, is_given=given[one.id]) for one in rubric if one.id in given)
    points = sum_of(criteria, record.maximum) if record.evidence.is_sum else record.points
    return replace(record, points=points, evidence=replace(record.evidence, criteria=criteria))

"""A release and its marks, stated by a test, with nothing proved or run."""

import json

from course_lib.assessment.choosing import hand_in_digest
from course_lib.assessment.records import Assessment, Record
from course_lib.files import write_whole
from course_lib.gradebook.hand_ins import read_hand_ins
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.recording import record
from course_lib.gradebook.releases import released, save_notebooks
from course_lib.notebook.notes import Note
from course_lib.notebook.skeleton import Skeleton
from course_lib.settings import Limits


def release_by_hand(course, name, **points):
    """A cell whose id starts with `test_` is a test; any other is a written answer."""
    cells = []
    for id, worth in points.items():
        written = not id.startswith("test_")
        tags = {"grade_id": id, "grade": True, "solution": written, "points": worth}
        kind = "markdown" if written else "code"
        cells.append({"cell_type": kind, "source": "", "metadata": {"nbgrader": tags}})
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4}
    write_whole(course.release / name / f"{name}.ipynb", json.dumps(notebook))
    with open_gradebook(course) as book, book.transaction():
        save_notebooks(book, name, [Skeleton.of(name, notebook, {})])


def record_by_hand(course, name, points):
    """Every hand-in that has a notebook gets these points; any other is not graded.

    `points` may be a function of the hand-in.
    """
    with open_gradebook(course) as book:
        assignment = released(book, name)
        for hand_in in read_hand_ins(book, name).values():
            work = hand_in_digest(hand_in.files, Limits())
            given = points(hand_in) if callable(points) else points
            records = tuple(
                Record(q.place, work, q.digest, q.maximum, given[q.place[1]])
                for q in assignment.questions
            )
            assessment = Assessment(work, "", records=records)
            if not any(file.endswith(".ipynb") for file in hand_in.files):
                assessment = Assessment(work, "", Note("It is a PDF."))
            record(book, assignment, hand_in, assessment)

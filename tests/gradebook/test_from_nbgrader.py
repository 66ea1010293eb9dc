"""What an instructor set by hand under unmodified nbgrader outlasts the first `course grade`."""

import pytest
from courses import copy_of, grade, hand_in, insert, new_cell, run, standings, tagged
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook
from own import filled, solution, write_notebook

from course_lib.folder import Course

pytestmark = pytest.mark.slow
LATE = {"timestamp.txt": b"2026-10-02 10:00:00 UTC"}


def opened(course):
    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}")


def with_stray_text(course, text):
    return insert(filled(course, {"x": "x = 1"}, "one"), "x", new_cell(text, "markdown"))


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """Each written answer, blank or missing, has 1.5 by hand, and the test of `one` earns 4."""
    course = Course(root := tmp_path_factory.mktemp("stock"))
    (root / "source").mkdir()
    (root / "nbgrader_config.py").write_text("c.LateSubmissionPlugin.penalty_method = 'zero'")
    why = tagged(new_markdown_cell, "why", "Because.", True, 2)
    answer = tagged(new_code_cell, "x", solution("", "x = 1"), True)
    write_notebook(course, [answer, tagged(new_code_cell, "t", "assert x", points=4), why], "one")
    write_notebook(course, [why], "two")
    run(root, "nbgrader", "generate_assignment", "mine")
    with opened(course) as book:
        book.update_or_create_assignment("mine", duedate="2026-10-01 12:00:00")
    for student in ("waived", "late"):
        hand_in(course, student, {"one.ipynb": with_stray_text(course, "So."), **LATE}, "mine")
    run(root, "nbgrader", "autograde", "mine")
    with opened(course) as book:
        for student in ("waived", "late"):
            for notebook in ("one", "two"):
                mark = book.find_grade("why", notebook, "mine", student)
                mark.manual_score, mark.needs_manual_grade = 1.5, False
        book.find_submission_notebook("one", "mine", "waived").late_submission_penalty = 1
        book.db.commit()
    return course


def points(course, student):
    return [mark.points for mark in standings(course, "mine")[student].marks]


def test_marks_and_a_penalty_by_hand_stand_and_the_rules_follows_the_marks(stock, tmp_path):
    course = copy_of(stock, tmp_path / "ours")
    for force in (False, True):
        grade(course, "mine", force=force)
        assert points(course, "waived") == [4, 1.5, 1.5]
        late = {id: one.lateness for id, one in standings(course, "mine").items()}
        assert (late["waived"].by_hand, late["late"].by_hand) == ({"one": 1}, {})
        assert late["late"].penalty == 7


def test_a_mark_by_hand_does_not_pass_to_work_that_nbgrader_never_saw(stock, tmp_path):
    course = copy_of(stock, tmp_path / "ours")
    hand_in(course, "late", {"one.ipynb": with_stray_text(course, "A new reason.")}, "mine")
    hand_in(course, "waived", {"two.ipynb": filled(course, {"why": "At last."}, "two")}, "mine")
    grade(course, "mine")
    assert (points(course, "late")[1], points(course, "waived")[2]) == (None, None)

"""The cells that a release adds to an assignment change no mark."""

import copy

import pytest
from courses import AUTOMATIC, cell, grade, hand_in, insert, new_cell, run, standings
from student import first_release, solutions

from course_lib.authoring.kit_zip import write_kit
from course_lib.notebook.cells import text_of

ADDED = "find-toolbox", "check-notebook"


def test_a_copy_may_lack_them_change_them_or_repeat_them(course, simulator):
    first = first_release("losses", "en")
    for id, text in solutions("losses").items():
        cell(first, id)["source"] = text
    changed, repeated = (copy.deepcopy(simulator.notebook({})) for _ in range(2))
    for id in ADDED:
        cell(changed, id)["source"] = "raise SystemExit"
        insert(repeated, "setup", new_cell(text_of(cell(repeated, id))))
    for student, work in {"first": first, "changed": changed, "repeated": repeated}.items():
        hand_in(course, student, work)
    grade(course)
    found = [(one.total, one.repairs, one.flags) for one in standings(course).values()]
    assert found == [(AUTOMATIC, (), ())] * 3


@pytest.mark.slow
def test_plain_nbgrader_takes_no_toolbox_from_a_kit_that_was_handed_in(course, simulator):
    (course.root / "nbgrader_config.py").write_text("")
    hand_in(course, "ada", simulator.notebook({}))
    write_kit(course, ["losses"], course.submitted / "ada/losses/kit.zip")
    run(course.root, "nbgrader", "autograde", "losses")
    assert standings(course)["ada"].total == AUTOMATIC

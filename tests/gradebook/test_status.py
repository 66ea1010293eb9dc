"""A mark knows what it is a mark of, and one function says whether it still holds."""

import dataclasses
import json
import re
import sqlite3
from contextlib import closing

import pytest
from courses import (
    AUTOMATIC,
    WRITTEN,
    cell,
    contents,
    copy_of,
    edit,
    grade,
    hand_in,
    insert,
    mark_by_hand,
    mark_of,
    nbgraders,
    set_points,
    standings,
)

from course_lib.assessment.assess import assess
from course_lib.authoring.release import release
from course_lib.files import files_in
from course_lib.gradebook import autograded
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.lms.export import export
from course_lib.reports.report import report
from course_lib.sandbox.processes import Launcher

PNG = "iVBORw0KGgo="


@pytest.fixture(scope="module")
def settled(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("settled") / "course")
    hand_in(course, "ada", simulator.notebook({}))
    grade(course)
    for name in WRITTEN:
        mark_by_hand(course, "ada", name, 1)
    return course


@pytest.fixture
def course(settled, tmp_path):
    return copy_of(settled, tmp_path / "course")


def ada(course):
    one = standings(course)["ada"]
    return one.status, one.total, one.awaiting


def test_marked_work_is_settled_and_stays_so(course):
    assert ada(course) == ("graded", 20, [])
    grade(course, force=True)
    assert ada(course) == ("graded", 20, [])


def test_a_new_hand_in_has_no_mark_until_it_is_graded(course, simulator):
    hand_in(course, "ada", simulator.notebook({"mse": None}))
    assert ada(course) == ("out of date", None, [])
    grade(course)
    assert ada(course) == ("graded", 18, [])


def test_a_time_that_arrives_later_changes_no_mark(course):
    (course.submitted / "ada/losses/timestamp.txt").write_text("2026-10-26 10:00:00 UTC")
    assert ada(course) == ("graded", 20, [])


def test_a_text_that_is_reworded_changes_no_mark(course):
    edit(course.source / "losses/losses.ipynb", "how wrong is an answer", "how wrong are we")
    release(course, ["losses"], print)
    assert ada(course) == ("graded", 20, [])


def test_other_points_for_a_function_put_it_out_of_date(course):
    set_points(course, "test_softmax", 8)
    assert ada(course) == ("out of date", None, [])
    assert [m.question.name for m in standings(course)["ada"].marks if m.status != "graded"] == [
        "softmax"
    ]
    grade(course)
    assert ada(course) == ("graded", standings(course)["ada"].maximum, [])


@pytest.mark.parametrize("points", [0.5, 3])
def test_a_mark_by_hand_is_out_of_its_own_maximum(course, points):
    set_points(course, "why_dice", points)
    grade(course)
    assert ada(course) == ("awaiting marking", 19, ["why_dice"])
    set_points(course, "why_dice", 1)
    grade(course)
    assert ada(course) == ("graded", 20, [])


def test_a_mark_by_hand_does_not_pass_through_a_damaged_file_to_another_answer(course, simulator):
    hand_in(course, "ada", {"losses.ipynb": b"{"})
    grade(course)
    assert ada(course) == ("not graded", None, [])
    hand_in(course, "ada", simulator.notebook({"why_dice": "I do not know."}))
    grade(course)
    assert ada(course) == ("awaiting marking", 19, ["why_dice"])
    mark_by_hand(course, "ada", "why_dice", 1)  # the same number, confirmed
    grade(course, force=True)
    assert ada(course) == ("graded", 20, [])


def test_another_picture_is_another_answer(course, simulator):
    notebook = simulator.notebook({})
    cell(notebook, "proof_range")["attachments"] = {"p.png": {"image/png": PNG}}
    hand_in(course, "ada", notebook)
    grade(course)
    assert ada(course) == ("awaiting marking", 19, ["proof_range"])


def test_a_number_is_a_mark_of_what_the_formgrader_was_showing(course, simulator):
    hand_in(course, "ada", simulator.notebook({"why_dice": "Not seen yet."}))
    mark_by_hand(course, "ada", "why_dice", 0.5)
    with nbgraders(course) as gradebook:
        on_the_page = gradebook.find_grade("why_dice", "losses", "losses", "ada").id
    grade(course)
    assert ada(course) == ("awaiting marking", 19, ["why_dice"])
    with nbgraders(course) as gradebook, pytest.raises(ValueError, match="No such grade"):
        gradebook.find_grade_by_id(on_the_page)


def test_an_overruled_mark_belongs_to_its_answer_and_can_be_taken_back(course, simulator):
    mark_by_hand(course, "ada", "test_mse", 0.5)
    grade(course, force=True)
    assert ada(course) == ("graded", 18.5, [])
    hand_in(course, "ada", simulator.notebook({"mse": None}))
    grade(course)
    assert ada(course) == ("awaiting marking", 18, ["mse"])
    mark_by_hand(course, "ada", "test_mse", None)
    assert ada(course) == ("graded", 18, [])


HELPED = "def mse(reference, estimate):\n    return mean_of((reference - estimate) ** 2)"


@pytest.mark.parametrize("where", ["scratch cell", "module"])
def test_an_overruled_mark_belongs_to_the_helpers_too(course, simulator, where):
    def hand_in_with(helper, remark="1"):
        notebook, code = (
            simulator.notebook({"mse": HELPED}),
            f"def mean_of(a):\n    return {helper}",
        )
        cells = [
            code if where == "scratch cell" else "from mine import mean_of",
            f"other = {remark}",
        ]
        files = {"losses.ipynb": insert(notebook, "setup", *cells)}
        hand_in(course, "ada", files | ({"mine.py": code.encode()} if where == "module" else {}))
        grade(course)

    hand_in_with("a.sum()")
    mark_by_hand(course, "ada", "test_mse", 0.5)
    hand_in_with("a.sum()", remark="2")
    assert ada(course) == ("graded", 18.5, [])
    hand_in_with("a.mean()")
    assert ada(course) == ("awaiting marking", 18, ["mse"])


def test_another_document_is_another_answer(course, simulator):
    notebook = simulator.notebook({"why_dice": "It is on the attached page."})
    hand_in(course, "ada", {"losses.ipynb": notebook, "scan.pdf": b"%PDF-1"})
    grade(course)
    for name in WRITTEN:
        mark_by_hand(course, "ada", name, 1)
    assert ada(course) == ("graded", 20, [])
    hand_in(course, "ada", {"scan.pdf": b"%PDF-2"})
    grade(course)
    assert "why_dice" in ada(course)[2]


def test_only_extra_credit_goes_above_the_maximum(course):
    with nbgraders(course) as gradebook:
        gradebook.find_grade("test_mse", "losses", "losses", "ada").extra_credit = 2
        gradebook.db.commit()
    assert ada(course) == ("graded", 22, [])
    mark_by_hand(course, "ada", "why_dice", 3)
    assert ada(course) == ("awaiting marking", 21, ["why_dice"])


def test_extra_credit_belongs_to_its_answer_too(course, simulator):
    with nbgraders(course) as gradebook:
        gradebook.find_grade("test_mse", "losses", "losses", "ada").extra_credit = 2
        gradebook.db.commit()
    hand_in(course, "ada", simulator.notebook({"mse": None}))
    for _ in range(2):
        grade(course, force=True)
        assert ada(course) == ("awaiting marking", 18, ["mse"])
    mark_by_hand(course, "ada", "test_mse", None)  # Resolve
    assert ada(course) == ("graded", 20, [])


def test_numbers_and_records_are_kept_together_or_not_at_all(course, simulator, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    first = (course.submitted / "ada/losses/losses.ipynb").read_bytes()
    hand_in(course, "ada", simulator.notebook({"mse": None}))
    monkeypatch.setattr(autograded, "show", full)
    with pytest.raises(OSError, match="No space"):
        grade(course)
    with nbgraders(course) as gradebook:
        assert gradebook.find_submission("losses", "ada").score == 20
    monkeypatch.undo()
    hand_in(course, "ada", {"losses.ipynb": first})
    grade(course)
    assert ada(course) == ("graded", 20, [])


def test_reading_never_writes(course, tmp_path):
    before = (course.root / "gradebook.db").read_bytes()
    export(course, "losses", tmp_path / "marks.csv", feedback=tmp_path / "back.zip")
    export(course, "losses", tmp_path / "marks.json")
    report(course, "losses"), report(course)
    assert (course.root / "gradebook.db").read_bytes() == before


def test_assessing_writes_nothing_and_gives_immutable_records(course):
    with open_gradebook(course) as book:
        assignment = released(book, "losses")
    before = contents(course)
    with Launcher(course, confined=False) as launcher:
        records = assess(assignment, files_in(course.submitted / "ada/losses"), launcher).records
    assert contents(course) == before
    assert sum(record.points or 0 for record in records) == AUTOMATIC
    with pytest.raises(dataclasses.FrozenInstanceError):
        records[0].points = 0


def test_each_record_says_who_gave_it_and_holds_no_html(course):
    grade(course)
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        rows = db.execute(
            "SELECT cell, given_by, points, evidence FROM course_lib_record"
        ).fetchall()
    assert {row[:3] for row in rows if row[0] == "why_dice"} == {
        ("why_dice", "grader", None),
        ("why_dice", "formgrader", 1),
    }
    assert not re.search("<(div|svg|code)", repr(rows))


def test_the_json_export(course, simulator, tmp_path):
    wrong = {
        "mse": simulator.mistakes["mse"]["sum_of_squares"],
        "dice": "def dice(reference, estimate):\n    return reference.max() + 0.125",
        "softmax": "def softmax(logits):\n    return logits[99]",
    }
    hand_in(course, "bob", simulator.notebook(wrong))
    hand_in(course, "cy", {"losses.ipynb": b""})
    with nbgraders(course) as gradebook:
        gradebook.add_student("di")
    grade(course)
    export(course, "losses", tmp_path / "marks.json")
    rows = json.loads((tmp_path / "marks.json").read_text("utf-8"))
    assert [(row["student"], row["status"], row["total"]) for row in rows] == [
        ("ada", "graded", 20),
        ("bob", "awaiting marking", standings(course)["bob"].total),
        ("cy", "not graded", None),
        ("di", "nothing handed in", None),
    ]
    right, bob, cy, _ = ({answer.pop("name"): answer for answer in row["answers"]} for row in rows)
    assert right["mse"] == {"points": 2, "maximum": 2, "status": "graded", "diagnosis": None}
    assert bob["why_dice"] == {
        "points": None,
        "maximum": 1,
        "status": "awaiting marking",
        "diagnosis": None,
    }
    assert [bob[name]["diagnosis"]["kind"] for name in wrong] == ["mistake", "pattern", "error"]
    assert bob["mse"]["diagnosis"]["text"] == mark_of(standings(course)["bob"], "mse").evidence.hint
    assert (bob["softmax"]["diagnosis"]["lines"], bob["softmax"]["diagnosis"]["mended"]) == (
        [2],
        None,
    )
    assert {answer["points"] for answer in cy.values()} == {None}

"""Final marks: the term's table and the progress page, on marks that each test states."""

import csv
import os
import re
import sqlite3
from contextlib import closing
from datetime import UTC, timedelta

import pytest
from bs4 import BeautifulSoup
from courses import hand_in, mark_by_hand, nbgraders
from records import record_by_hand, release_by_hand

from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import now
from course_lib.grading.calendar import close, excuse, extend
from course_lib.lms.collect import collect
from course_lib.lms.corrections import join
from course_lib.lms.export import export
from course_lib.lms.term_sheet import export_term
from course_lib.reports.report import report

POINTS = {"entropy": 30, "losses": 20, "trees": 10}


def grade(course, name, maximum=None):
    """Each notebook holds its points, or `?` if they await marking."""

    def points(work):
        text = work.files[f"{name}.ipynb"].read_text()
        return {"test_all": None if text == "?" else float(text)}

    (course.source / name).mkdir(exist_ok=True)
    (course.source / name / f"{name}.ipynb").write_text("{}")
    release_by_hand(course, name, test_all=POINTS[name] if maximum is None else maximum)
    record_by_hand(course, name, points)


def play(course, still_open=(), **students):
    """Each student has points for the assignments of POINTS in turn; None hands nothing in."""
    for name, column in zip(POINTS, zip(*students.values(), strict=True), strict=False):
        for student, points in zip(students, column, strict=True):
            if points is not None:
                hand_in(course, student, {f"{name}.ipynb": str(points).encode()}, name)
        grade(course, name)
        if name not in still_open:
            close(course, name)


def setting(course, text):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write(f"{text}\n")
    return Course(course.root)


def due(course, name, days):
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment(name, duedate=now() + timedelta(days=days))


def progress(course):
    return BeautifulSoup(report(course).read_text("utf-8"), "html.parser")


def table(course):
    """The table by student, once the page has been found to give the same final marks."""
    export_term(course, out := course.root / "final.csv")
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    shown = [cell.get_text() for cell in progress(course).select("table")[-1].select(".final")]
    assert shown == [row["final"] or "–" for row in rows.values()]
    return rows


def finals(course):
    return {student: row["final"] for student, row in table(course).items()}


def test_closed_assignments_weigh_equally_and_a_missed_one_counts_0(course):
    play(course, ["trees"], ada=(30, 10, 1), bob=(None, 20, None), cy=(None, None, 10))
    rows = table(course)
    assert [[*row.values()][:5] for row in rows.values()] == [
        ["ada", "30", "10", "1", "75"],
        ["bob", "0", "20", "", "50"],
        ["cy", "0", "0", "10", "0"],
    ]
    assert [*rows["ada"]][:5] == ["student", "entropy", "losses", "trees", "final"]


@pytest.mark.parametrize(
    ("settings", "final", "arithmetic"),
    [
        ("", "53.33", "(27/30 + 10/20 + 2/10) ÷ 3 × 100"),
        ("scale = 20", "10.67", "(27/30 + 10/20 + 2/10) ÷ 3 × 20"),
        ("weights = {'entropy': 2}", "62.5", "(2 × 27/30 + 10/20 + 2/10) ÷ 4 × 100"),
        ("weights = {'entropy': 0}", "35", "(10/20 + 2/10) ÷ 2 × 100"),
        ("drop_lowest = 1", "70", "(27/30 + 10/20) ÷ 2 × 100"),
        ("drop_lowest = 7", "90", "(27/30) ÷ 1 × 100"),
        ("drop_lowest = 1; c.Term.weights = {'trees': 0}", "90", "(27/30) ÷ 1 × 100"),
        (
            "drop_lowest = 1; c.Term.weights = {'losses': 3}",
            "60",
            "(27/30 + 3 × 10/20) ÷ 4 × 100",
        ),
    ],
)
def test_settings(course, settings, final, arithmetic):
    play(course, ada=(27, 10, 2))
    course = setting(course, settings and f"c.Term.{settings}")
    assert finals(course) == {"ada": final}
    assert progress(course).select_one(".arithmetic").get_text() == f"{arithmetic} = {final}"


def test_of_two_equally_low_the_heavier_is_dropped(course):
    play(course, ada=(30, 10, 5))
    row = table(setting(course, "c.Term.drop_lowest = 1; c.Term.weights = {'trees': 4}"))["ada"]
    assert (row["final"], row["notes"]) == ("75", "trees is dropped.")


def test_the_french_edition_is_out_of_20_and_a_half_goes_up(course):
    (course.root / "language.txt").write_text("fr\n")
    play(course, ada=(30, 0.01), bob=(30, 0.03))
    assert finals(course) == {"ada": "10.01", "bob": "10.02"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("weights = {'loses': 2}", "names 'loses', which is no assignment"),
        *((f"weights = {{'losses': {w}}}", "with numbers") for w in (-1, "'2'", True, "1e999")),
        ("weights = [1, 2]", "with numbers"),
        *((f"drop_lowest = {n}", "whole number") for n in (-1, 0.5, "'1'")),
        *((f"scale = {n}", "positive number") for n in (0, "'20'")),
        ("drop = 1", "does not exist"),
    ],
)
def test_a_wrong_setting_gives_no_marks(course, settings, words):
    play(course, ada=(30,))
    with pytest.raises(CourseError, match=words):
        table(setting(course, f"c.Term.{settings}"))
    assert not (course.root / "final.csv").exists()


def test_an_unsettled_mark_leaves_the_final_empty_even_if_it_might_be_dropped(course):
    play(course, ["trees"], ada=(30, "?", 1), bob=(30, 20, "?"), cy=(30, 20, 1), di=(30, 20, 1))
    hand_in(course, "cy", {"losses.ipynb": b"19"})
    hand_in(course, "di", {"trees.ipynb": b"2"}, "trees")
    rows = table(course := setting(course, "c.Term.drop_lowest = 1"))
    assert [row["final"] for row in rows.values()] == ["", "100", "", "100"]
    assert (rows["ada"]["losses"], rows["cy"]["losses"]) == ("", "")
    assert re.match("losses: awaiting marking.*course mark losses", rows["ada"]["notes"])
    assert re.match("losses: out of date.*course grade losses", rows["cy"]["notes"])
    assert rows["ada"]["notes"] in progress(course).get_text()


def test_excuses(course):
    play(course, ada=(30, None), bob=("?", 10), cy=(3, 2))
    excuse(course, "losses", ["ada", "cy"])
    excuse(course, "entropy", ["bob", "cy"])
    rows = table(course)
    assert [row["final"] for row in rows.values()] == ["100", "50", ""]
    assert rows["ada"]["losses"] == "excused"
    assert rows["cy"]["notes"] == "Excused from all that counts."
    assert rows["cy"]["notes"] in progress(course).get_text()
    with pytest.raises(CourseError, match="'nobody' is not"):
        excuse(course, "losses", ["bob", "nobody"])
    excuse(course, "losses", ["ada"], undo=True)
    assert finals(course) == {"ada": "50", "bob": "50", "cy": ""}


def test_an_excuse_follows_a_student_who_is_joined(course):
    play(course, ada=(15, None, None), ada2=(None, 20, None))
    excuse(course, "trees", ["ada2"])
    join(course, "ada", "ada2")
    assert finals(course) == {"ada": "75"}


def test_an_assignment_of_no_points_does_not_count(course):
    play(course, ada=(15, 20))
    grade(course, "trees", maximum=0)
    close(course, "trees")
    assert finals(course) == {"ada": "75"}


def test_late_penalties_and_extra_credit_count(course):
    play(course, ada=(30, 20), bob=(30, 20))
    due(course, "losses", -3)
    for student, days in (("ada", -2), ("bob", -4)):
        time = now() + timedelta(days=days)
        (course.submitted / student / "losses/timestamp.txt").write_text(f"{time} UTC")
    with nbgraders(course) as gradebook:
        gradebook.find_grade("test_all", "losses", "losses", "bob").extra_credit = 2
        gradebook.db.commit()
    mark_by_hand(course, "ada", "test_all", 15, assignment="entropy")
    rows = table(setting(course, "c.LateSubmissionPlugin.penalty_method = 'zero'"))
    assert [row["final"] for row in rows.values()] == ["25", "105"]
    assert "Extra credit" in rows["bob"]["notes"]


def test_a_team_has_no_row_and_each_member_has_its_mark(course, make_zip, moodle_sheet):
    people = [(1, "Ada Li", "ada@x.org"), (2, "Bo Wu", "bo@x.org")]
    sheet = moodle_sheet(*((*one, "Submitted for grading", "-", "", "Red") for one in people))
    archive = make_zip({"Red_7_assignsubmission_file/losses.ipynb": "15"})
    collect(course, "losses", archive, sheet)
    hand_in(course, "ada-li", {"entropy.ipynb": b"30"}, "entropy")
    for name in ("losses", "entropy"):
        grade(course, name)
        close(course, name)
    assert finals(course) == {"ada-li": "87.5", "bo-wu": "37.5"}
    (team,) = (folder.parent.name for folder in course.submitted.glob("*/losses"))
    with pytest.raises(CourseError, match="team of another assignment"):
        excuse(course, "entropy", [team])
    excuse(course, "losses", [team])
    assert finals(course) == {"ada-li": "100", "bo-wu": "0"}


def test_work_that_the_lms_has_and_we_do_not_is_no_0(course, make_zip, moodle_sheet):
    sheet = moodle_sheet(
        (1, "Ada Li", "ada@x.org"),
        (2, "Bo Wu", "bo@x.org", "Submitted for grading", "Monday, 26 October 2026, 10:12 AM"),
        (3, "Cy Ng", "c@x.org", "No submission"),
    )
    collect(
        course, "losses", make_zip({"Ada Li_1_assignsubmission_file/losses.ipynb": "15"}), sheet
    )
    grade(course, "losses")
    close(course, "losses")
    assert finals(course) == {"ada-li": "75", "bo-wu": "", "cy-ng": "0"}


def test_an_anonymous_hand_in_may_be_anyones(course, make_zip):
    play(course, ada=(30,))
    archive = make_zip({"Participant_41_assignsubmission_file/losses.ipynb": "15"})
    collect(course, "losses", archive)
    grade(course, "losses")
    close(course, "losses")
    (row,) = table(course).values()
    assert not row["final"] and "anonymous" in row["notes"]


def test_a_due_date_that_passes_before_anything_is_collected_gives_no_0(course):
    play(course, ["losses"], ada=(30, None))
    due(course, "losses", -1)
    assert "nothing is collected" in table(course)["ada"]["notes"]
    close(course, "losses")
    assert finals(course) == {"ada": "50"}


def test_a_running_extension_is_never_a_0(course):
    play(course, ["losses"], ada=(30, 10), bob=(30, None), cy=(30, None))
    due(course, "losses", -1)
    extend(course, "losses", "bob", 3)
    assert finals(course) == {"ada": "100", "bob": "100", "cy": "100"}
    close(course, "losses")
    assert finals(course) == {"ada": "75", "bob": "", "cy": "50"}
    extend(course, "losses", "bob", 0)
    assert finals(course)["bob"] == "50"


def test_an_extension_that_ended_after_the_last_download_is_no_0_yet(course, make_zip):
    archive = make_zip({"ada_1_assignsubmission_file/losses.ipynb": "10"})
    os.utime(archive, ((now() - timedelta(days=4)).replace(tzinfo=UTC).timestamp(),) * 2)
    collect(course, "losses", archive)
    play(course, ada=(30,), bob=(30,), cy=(30,))
    grade(course, "losses")
    due(course, "losses", -5)
    extend(course, "losses", "bob", 3)
    assert finals(course) == {"ada": "75", "bob": "", "cy": "50"}
    close(course, "losses")
    assert finals(course)["bob"] == "50"


def test_who_has_stopped_handing_in(course):
    play(course, ada=(30, 20, 9), bob=(30, None, None), cy=(None, None, 9), di=(30, 20, None))
    excuse(course, "trees", ["di"])
    stopped = progress(course).find("h2", string="Who has stopped handing in").find_next("tbody")
    assert [one.get_text() for one in stopped.select(".warn")] == [
        "nothing since entropy; missed losses, trees"
    ]


def test_students_text_stays_text(course):
    play(course, **{"=1+1": (30,)})
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_student("=1+1", first_name="@<script>", email="+a@x.org")
    (row,) = table(course).values()
    assert [row[key] for key in ("student", "name", "email")] == [
        "'=1+1",
        "'@<script>",
        "'+a@x.org",
    ]
    assert not progress(course).select("script")


def test_a_file_that_was_edited_is_not_replaced(course):
    play(course, ada=(30,))
    (course.root / "final.csv").write_text("mine")
    with pytest.raises(CourseError, match="is not as this course wrote it"):
        table(course)


def test_a_gradebook_of_format_3_opens_whole_and_takes_excuses(course):
    play(course, ada=(30, 10), bob=(15, None))

    def rows():
        with closing(sqlite3.connect(course.root / "gradebook.db")) as book:
            return {line for line in book.iterdump() if not re.search("_excused|_format", line)}

    with closing(sqlite3.connect(course.root / "gradebook.db")) as old:
        old.executescript("DROP TABLE course_lib_excused; UPDATE course_lib_format SET number = 3")
    before = rows()
    excuse(course, "losses", ["bob"])
    assert finals(course) == {"ada": "75", "bob": "50"}
    assert rows() == before


def test_a_student_who_is_excused_in_canvas_is_excused_here(course, make_zip, make_sheet):
    sheet = make_sheet(
        "Student,ID,SIS Login ID,losses (5)\nPoints Possible,,,20\n"
        '"Li, Ada",11,ada,\n"Wu, Bo",12,bo,EX\n'
    )
    collect(course, "losses", make_zip({"liada_11_501_losses.ipynb": "15"}), sheet)
    grade(course, "losses")
    close(course, "losses")
    export(course, "losses", course.root / "marks.csv", sheet)
    assert [row["losses"] for row in table(course).values()] == ["15", "excused"]

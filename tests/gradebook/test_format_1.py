"""A course that commit be1f8b6 made, marked and stored opens whole."""

import copy
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from courses import (
    contents,
    edit,
    everyone,
    evidence,
    grade,
    mark_of,
    nbgraders,
    page,
    run,
    standings,
)

from course_lib.authoring.release import release
from course_lib.edition.upgrade import upgrade
from course_lib.files import digest, files_in
from course_lib.folder import Course, CourseError
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.people import read_people
from course_lib.grading.calendar import extend
from course_lib.lms.export import export
from course_lib.reports.overview import overview

STORED = Path(__file__).parent / "format_1"
EXPECTED = json.loads((STORED / "expected.json").read_text())
NBGRADERS = "student assignment submitted_assignment submitted_notebook grade comment"


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(STORED / "course.zip", tmp_path / "course")
    return Course(tmp_path / "course")


def dump(path, tables=NBGRADERS):
    with closing(sqlite3.connect(path)) as db:
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables.split()]


def as_it_read_them(course):
    """Format 1 counted a mark that was of an earlier answer, while it awaited another look."""
    found = {}
    for student, one in standings(course).items():
        earlier = sum(mark.earlier.points for mark in one.marks if mark.earlier)
        found[student] = {
            "total": None if one.total is None else one.total + earlier,
            "penalty": one.lateness.penalty,
            "awaiting": one.awaiting,
            "marks": {
                m.question.place[1]: [
                    (m.earlier or m).points,
                    bool(m.by_hand or m.earlier),
                    m.comment,
                ]
                for m in one.marks
            },
        }
    return found


def test_every_mark_and_comment_is_unchanged_and_none_is_out_of_date(old):
    before = dump(old.root / "gradebook.db")
    assert as_it_read_them(old) == EXPECTED
    assert dump(old.root / "gradebook.db") == before
    assert {student: one.status for student, one in everyone(old).items()} == {
        "ana-abel": "graded",
        "bo-beta": "awaiting marking",
        "cy-gamma": "graded",
        "di-delta": "awaiting marking",
        "ed-eta": "not graded",
        "flo-zeta": "nothing handed in",
        "gil-theta": "awaiting marking",
    }
    assert "0 examined now" in "".join(grade(old, "losses"))


def assert_only_a_slip_gains(old):
    now, before = as_it_read_them(old), copy.deepcopy(EXPECTED)
    for name in ("test_gaps", "test_dice"):
        then = before["bo-beta"]["marks"][name]
        points = max(then[0], mark_of(standings(old)["bo-beta"], name[5:]).question.maximum / 2)
        before["bo-beta"]["total"] += points - then[0]
        then[0] = points
    before["bo-beta"]["total"] = pytest.approx(before["bo-beta"]["total"])
    assert now == before != EXPECTED


def test_its_marks_change_only_at_a_regrade_and_only_by_the_credit_for_a_slip(old):
    release(old, [], print)
    assert as_it_read_them(old) == EXPECTED
    assert "6 examined now" in "".join(grade(old, "losses", force=True))
    assert_only_a_slip_gains(old)
    assert evidence(standings(old)["bo-beta"], "gaps").mistake == "signed"


@pytest.mark.slow
def test_its_config_still_drives_nbgraders_commands(old):
    for command in ("generate_assignment", "autograde", "generate_feedback"):
        only = ["--student", "bo-beta"] if command != "generate_assignment" else []
        run(old.root, "nbgrader", command, "losses", "--force", *only)
    assert_only_a_slip_gains(old)


def test_its_cards_and_their_pictures_become_data(old, tmp_path):
    def cards():
        html = re.sub(r' (tabindex|aria-label)="[^"]*"', "", page(old, "bo-beta"))
        return BeautifulSoup(html, "html.parser").select(".course-card")

    before = cards()
    shutil.rmtree(old.feedback)
    export(old, "losses", tmp_path / "marks.csv", feedback=tmp_path / "back.zip")
    assert cards() == before and any(card.svg for card in before)
    assert "<div" not in repr(dump(old.root / "gradebook.db", "course_lib_record"))


def test_its_status_asks_for_the_upgrade_that_nbgraders_export_needs(old):
    assert overview(old, [])[-1].endswith("course upgrade")
    upgrade(old)
    assert "course upgrade" not in str(overview(Course(old.root), []))
    assert as_it_read_them(Course(old.root)) == EXPECTED


def test_a_penalty_set_by_hand_stays_and_the_rules_follows_an_extension(old):
    with nbgraders(old) as gradebook:
        gradebook.find_submission_notebook(
            "losses", "losses", "ana-abel"
        ).late_submission_penalty = 2
        gradebook.db.commit()
    extend(old, "losses", "di-delta", 2)
    grade(old, "losses")
    penalties = {id: one.lateness.penalty for id, one in standings(old).items()}
    assert (penalties["ana-abel"], penalties["di-delta"]) == (2, 0)


def test_its_people_keep_their_addresses_and_their_numbers(old):
    with open_gradebook(old) as book:
        assert read_people(book)["flo-zeta"].addresses == ("email:flo@example.org",)
    receipt = standings(old)["di-delta"].hand_in.receipt
    assert (receipt.sender.lms, receipt.sender.number.isdigit(), receipt.late) == (
        "Moodle",
        True,
        True,
    )


def test_what_had_changed_since_its_last_grading_is_out_of_date(old):
    edit(old.submitted / "ana-abel/losses/losses.ipynb", "np.mean", "np.sum")
    edit(old.hidden_file("losses"), '"tolerance":1e-09', '"tolerance":0.1')
    found = standings(old)
    assert (found["ana-abel"].status, found["ana-abel"].marks) == ("out of date", ())
    assert (found["cy-gamma"].status, found["cy-gamma"].total) == ("out of date", None)
    assert mark_of(found["cy-gamma"], "why_dice").points == 0.5


def test_the_backup_is_the_course_as_it_was(old):
    tables = dump(old.root / "gradebook.db", "sqlite_master")[0]
    results = digest(files_in(old.private / "results"))
    standings(old)
    backup = old.private / "backups/format-1"
    assert {row[1] for row in dump(backup / "gradebook.db", "sqlite_master")[0]} == {
        r[1] for r in tables
    }
    assert digest(files_in(backup / "results")) == results
    shutil.copytree(backup, old.private, dirs_exist_ok=True)
    (old.private / "gradebook.db").replace(old.root / "gradebook.db")
    assert as_it_read_them(old) == EXPECTED


@pytest.mark.parametrize("file", ["students.json", "results/losses/gil-theta.json"])
@pytest.mark.parametrize(
    ("text", "message"),
    [("", "damaged.*Restore"), ('{"format": 1}', "damaged.*Restore"), ('{"format": 2}', "Install")],
)
def test_a_migration_that_fails_changes_nothing(old, file, text, message):
    (old.private / file).write_text(text)
    before = contents(old)
    with pytest.raises(CourseError, match=message):
        standings(old)
    assert contents(old) == before


@pytest.mark.parametrize("file", ["private/cases/losses.json", "release/losses/checks.json"])
def test_newer_cases_are_neither_read_nor_written_over(old, file):
    standings(old)
    edit(old.root / file, '"format":1', '"format":7')
    for command in (lambda: grade(old, "losses"), lambda: release(old, [], print)):
        with pytest.raises(CourseError, match="format 7.*Install a newer version of course-lib"):
            command()
    assert '"format":7' in (old.root / file).read_text()


def test_a_newer_gradebook_is_refused_with_what_to_install(old):
    with open_gradebook(old) as book:
        book.sql("UPDATE course_lib_format SET number = 99, needs = '0.9.0'")
    with pytest.raises(CourseError, match="format 99.*Install course-lib 0.9.0 or later"):
        standings(old)

import csv
from pathlib import Path

import pytest
from courses import UNCONFINED, course_of, run, standings

from course_lib.cli import main
from course_lib.folder import Course


@pytest.mark.parametrize(
    ("inside", "arguments", "words"),
    [
        (True, ["check", "nothing"], "No assignment is called 'nothing'. There are: losses."),
        (True, ["release", "../losses"], "No assignment"),
        (True, ["grade", "nothing"], "No assignment"),
        (True, ["grade", "losses"], "Nothing is handed in"),
        (True, ["export", "nothing", "--out", "marks.csv"], "No assignment"),
        (True, ["collect", "losses", "absent.zip"], "absent.zip"),
        (True, ["export", "--out", "final.csv"], "There is no student yet"),
        (True, ["export", "--out", "final.json"], "give --out a .csv"),
        (True, ["export", "--out", "final.csv", "--provisional"], "is for one assignment"),
        (True, ["export", "--out", "marks.csv", "losses"], "Nothing is collected for losses"),
        (True, ["excuse", "losses", "nobody"], "is not the id or the address of one student"),
        (True, ["solutions", "losses", "--out", "page.html"], "must be released first"),
        (True, ["solutions", "losses", "--out", "page.pdf"], "should end in .html"),
        (True, ["next-year", "new"], "is inside this course"),
        (True, ["next-year", ".."], "already exists"),
        (False, ["next-year", "new"], "is not a course folder"),
        (False, ["grade", "losses"], "is not a course folder"),
        (False, ["lab"], "is not a course folder"),
        (False, ["init", "course"], "already exists"),
        (False, ["demo", "course"], "already exists"),
        (False, ["demo", "new", "--assignment", "nothing"], "No assignment"),
    ],
)
def test_one_clear_line_and_a_failing_status(
    tmp_path, monkeypatch, capsys, inside, arguments, words
):
    course = course_of(tmp_path / "course", "losses")
    monkeypatch.chdir(course.root if inside else tmp_path)
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert not (tmp_path / "new").exists()


def test_grading_before_a_release_says_what_to_do(tmp_path, monkeypatch, capsys):
    course = course_of(tmp_path / "course", "losses")
    (course.submitted / "ada/losses").mkdir(parents=True)
    monkeypatch.chdir(course.root)
    assert main(["grade", "losses", *UNCONFINED]) == 1
    assert "course release losses" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["entropy", "tp3-binary"])
def test_the_demo_runs_on_any_assignment(tmp_path, assignment):
    said = run(tmp_path, "course", "demo", "demo", "--assignment", assignment)
    graded = standings(Course(tmp_path / "demo"), assignment).values()
    assert len({standing.total for standing in graded}) > 3
    places = [line.split()[-1] for line in said.split("Where to look:\n")[1].splitlines()]
    assert [Path(place).is_file() for place in places] == [True] * 8
    with (tmp_path / "demo/final.csv").open(encoding="utf-8-sig") as file:
        finals = {row["student"]: row for row in csv.DictReader(file)}
    assert [id for id, row in finals.items() if not row["final"]] == ["kofi-mensah"]
    assert "excused" in finals["gael-morvan"].values()

"""`course next-year`: the material goes on, and nothing about a student does."""

import json
import re
import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import timedelta

import pytest
from courses import AUTOMATIC, copy_of, course_of, edit, grade, hand_in, nbgraders, standings
from environments import CHECKOUT

from course_lib.assessment.records import Criterion
from course_lib.authoring.release import release
from course_lib.demo.students import Simulator
from course_lib.edition.mentions import Mentions
from course_lib.edition.next_year import next_year
from course_lib.edition.upgrade import upgrade
from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import now
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.rubrics import keep_rubric, stored_rubrics
from course_lib.grading.calendar import close, excuse, extend
from course_lib.marking.briefs import briefs_of
from course_lib.settings import Term

SETTINGS = """
c.Term.weights = {"losses": 2}  # Zoé Quillard asked
c.LateSubmissionPlugin.penalty_method = "zero"
c.CourseDirectory.db_assignments = [
    {"name": "losses", "duedate": "2026-10-26 23:59"},
]
c.Exchange.groups = ["zq@example.org"]
c.Exchange.days = {"iris": 2}
# Quillard, Zoe has more time.
"""


def notebook(source, output="", metadata=None):
    outputs = [{"output_type": "stream", "name": "stdout", "text": output}]
    cell = {"cell_type": "code", "source": source, "metadata": metadata or {}, "outputs": outputs}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


OURS = {
    "notebooks/12-trees.ipynb": notebook("open('iris.csv'), open('survey.csv')", "mine"),
    "notebooks/iris.csv": "species\niris\n",
    "notebooks/ideas.ipynb": notebook("1"),
    "source/losses/data/more.csv": "1,2\n",
    "source/draft/notes.ipynb": notebook("2"),
    "exercises/helpers.py": "ONE = 1\n",
    "slides/week1/talk.pdf": "%PDF\0",
}
THEIRS = {
    "marks.csv": "Zoé Quillard,17\n",
    "notebooks/survey.csv": "ZOE QUILLARD,171\n",
    "notebooks/handed-in.ipynb": notebook("3", metadata={"nbgrader": {"grade_id": "mse"}}),
    "source/losses/data/grades.csv": "zq@example.org,17\n",
    "source/losses/zoe-quillard.png": "",
    "exercises/todo.md": "Ask iris about it.",
    "slides/attendance.txt": "Quillard Zoé",
}


def everything(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.fixture(scope="module")
def years(template, simulator, tmp_path_factory):
    folder = tmp_path_factory.mktemp("years")
    old = copy_of(template, folder / "old", SETTINGS)
    others = {
        ".git/packed": "Quillard",
        "notebooks/13-marks.ipynb": notebook("4", "a\nZoé Quillard"),
    }
    for name, text in (OURS | THEIRS | others).items():
        (old.root / name).parent.mkdir(parents=True, exist_ok=True)
        (old.root / name).write_text(text, "utf-8")
    edit(old.root / ".gitignore", "__pycache__/", "__pycache__/\n!/slides/**")
    edit(old.source / "losses/losses.ipynb", "By the end", "By the very end")
    with nbgraders(old) as gradebook:
        names = {"first_name": "Zoé", "last_name": "Quillard", "email": "zq@example.org"}
        gradebook.add_student("zoe-quillard", **names)
        for common_word in ("iris", "hooks", "softmax", "zero"):
            gradebook.add_student(common_word)
        gradebook.update_or_create_assignment("losses", duedate=now() - timedelta(days=9))
    hand_in(old, "zoe-quillard", simulator.notebook({}))
    extend(old, "losses", "zoe-quillard", 1)
    excuse(old, "entropy", ["zoe-quillard"])
    close(old, "entropy")
    with open_gradebook(old) as book:
        briefs = briefs_of(old, released(book, "losses"))
        edited = (Criterion("1", 1, "Names the overlap."), Criterion("2", 0, "Well seen, Zoé!"))
        keep_rubric(book, "losses", ("losses", "why_dice"), edited)
        untouched = briefs["losses/proof_range"].first_rubric
        keep_rubric(book, "losses", ("losses", "proof_range"), untouched)
    before = everything(old.root)
    said = "\n".join(next_year(Course(old.root), folder / "new"))
    assert everything(old.root) == before
    return old, Course(folder / "new"), said


def test_nothing_about_any_student_goes_on(years):
    _, new, said = years
    for path, content in everything(new.root).items():
        assert not re.search(
            rb"(?i)quillard|zq@|\bzo(e|\xc3\xa9)\b", bytes(path) + (content or b"")
        )
    assert [name for name in THEIRS if (new.root / name).exists() or name not in said] == []
    assert not (new.root / ".git").exists()
    assert "look at them (3):\n  notebooks/12-trees.ipynb\n  notebooks/iris.csv" in said
    with closing(sqlite3.connect(new.root / "gradebook.db")) as book:
        filled = {line.split('"')[1] for line in book.iterdump() if line.startswith("INSERT")}
    assert filled == {"alembic_version", "course_lib_format", "course_lib_rubric"}


def test_the_material_and_the_settings_go_on(years):
    old, new, said = years
    for name in (*OURS, "source/losses/losses.ipynb", "exercises/losses.py", ".edition/base"):
        assert (new.root / name).read_bytes() == (old.root / name).read_bytes()
    assert (new.lessons / "13-marks.ipynb").exists()
    assert Term.of(new).weights == {"losses": 2}
    assert new.config.Autograde == old.config.Autograde
    assert new.config.LateSubmissionPlugin.penalty_method == "zero"
    assert "duedate" not in (new.root / "nbgrader_config.py").read_text("utf-8")
    assert "c.CourseDirectory.db_assignments\n  c.Exchange.groups\n  c.Exchange.days" in said


def test_only_the_rubrics_that_were_edited_are_stored(years):
    with open_gradebook(years[1]) as book:
        ((place, rubric),) = stored_rubrics(book, "losses").items()
    assert place == ("losses", "why_dice")
    assert [one.comment for one in rubric] == ["Names the overlap.", "Well seen, …!"]


def test_it_has_a_seed_of_its_own_and_is_private(years):
    old, new, _ = years
    assert int((new.private / "seed").read_text()) != int((old.private / "seed").read_text())
    assert not (new.private / "kit.json").exists()
    assert stat.S_IMODE(new.root.stat().st_mode) == 0o700


@pytest.mark.slow
def test_it_upgrades_releases_and_grades(years, tmp_path):
    old, new = years[0], copy_of(years[1], tmp_path / "new")
    upgrade(new, [], [])
    assert "By the very end" in (new.source / "losses/losses.ipynb").read_text("utf-8")
    release(new, ["losses"], print)
    assert new.hidden_file("losses").read_bytes() != old.hidden_file("losses").read_bytes()
    hand_in(new, "ada", Simulator(new, "losses").notebook({}))
    grade(new)
    (one,) = standings(new).values()
    assert (one.total, one.closed) == (AUTOMATIC, False)
    with open_gradebook(new) as book:
        assert len(stored_rubrics(book, "losses")) == 1


def test_a_folder_that_holds_anything_is_refused(years, tmp_path):
    (tmp_path / ".keep").write_text("mine")
    with pytest.raises(CourseError, match="already exists"):
        next_year(years[0], tmp_path)
    assert everything(tmp_path) == {tmp_path / ".keep": b"mine"}


@pytest.mark.parametrize("setting", ["root = '{}'", "db_url = 'sqlite:///{}/gradebook.db'"])
def test_the_new_course_never_points_at_the_old(tmp_path, setting):
    old = course_of(tmp_path / "old", "losses", language="fr")
    line = f"c.CourseDirectory.{setting.format(old.root)}\n"
    (old.root / "nbgrader_config.py").write_text(line)
    next_year(Course(old.root), tmp_path / "new")
    assert not (new := Course(tmp_path / "new")).config.CourseDirectory and new.language == "fr"
    (old.root / "nbgrader_config.py").write_text(f"if True:\n    {line}")
    with pytest.raises(CourseError, match="would make the new course use"):
        next_year(Course(old.root), tmp_path / "other")
    assert not everything(tmp_path / "other") and not (old.root / "gradebook.db").exists()


def test_a_name_is_a_whole_word_in_any_spelling():
    names = Mentions(["Léa Marchal", "Max", "al"])
    assert names.are_in("LEA_marchal.txt") and not names.are_in("Léa, maximum, et al")
    assert names.removed_from("Max: the max", capitalised=True) == "…: the max"


def test_a_course_of_the_first_release_goes_on_without_being_migrated(tmp_path):
    shutil.unpack_archive(CHECKOUT / "tests/gradebook/format_1/course.zip", tmp_path / "old")
    before = everything((old := Course(tmp_path / "old")).root)
    next_year(old, tmp_path / "new")
    assert everything(old.root) == before
    assert Course(tmp_path / "new").assignments() == old.assignments()

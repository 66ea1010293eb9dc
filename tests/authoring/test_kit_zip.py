"""What is in the student's kit, and what is not."""

import subprocess
import sys
import zipfile
from datetime import datetime, timedelta

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.authoring.kit_zip import LIBRARY, write_kit
from course_lib.authoring.seed import new_seed
from course_lib.folder import Course, CourseError
from course_lib.gradebook.opening import open_gradebook

LINKS = "[A](../release/a/a.ipynb#Top), [lab `b`](../release/b/b.ipynb), [web](https://example.org)"


def write(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "language.txt").write_text("fr\n")
    with open_gradebook(Course(root)):
        new_seed(Course(root))
    ran = new_code_cell("x", execution_count=1, outputs=[new_output("stream", text="SECRET")])
    write(root / "notebooks/00-start.ipynb", new_markdown_cell(LINKS), ran, widgets="SECRET")
    for name in ("a", "b"):
        write(root / f"source/{name}/{name}.ipynb", new_code_cell("SECRET"))
        write(root / f"release/{name}/{name}.ipynb", new_markdown_cell("[next](../b/b.ipynb)"))
        (root / f"release/{name}/checks.json").write_text("{}")
    write(root / "source/unreleased/unreleased.ipynb")
    (root / "release/a/data").mkdir()
    (root / "release/a/data/points.csv").write_text("1,2")
    for stray in (
        *("notebooks/Untitled.ipynb", "notebooks/.ipynb_checkpoints/00-start-checkpoint.ipynb"),
        *("release/a/a-Copy1.ipynb", "release/a/data/.ipynb_checkpoints/points.ipynb"),
        *("release/a/notes.txt", "exercises/a.py", "private/cases/a.json", "notebooks/marks.csv"),
    ):
        write(root / stray, new_code_cell("SECRET"))
    return Course(root)


@pytest.fixture(scope="module")
def kit(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    write_kit(course, ["a"], folder / "week 1.zip")
    with zipfile.ZipFile(folder / "week 1.zip") as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {"week 1"}
        archive.extractall(folder)
    return folder / "week 1"


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def test_the_kit_holds_the_allowed_files_and_no_others(kit):
    parts = ("kit", "notebook", "work")
    toolbox = {f"{p}/{name}" for p in parts for name in files_in(LIBRARY / p) if name[-3:] != ".po"}
    assert files_in(kit) == {
        *("LICENSE", "LICENSE-MATERIAL.md"),
        *("README.md", "start.py", "language.txt", "pyproject.toml", "notebooks/00-start.ipynb"),
        *("release/a/a.ipynb", "release/a/checks.json", "release/a/data/points.csv"),
        *("course_lib/__init__.py", "course_lib/kit/language.txt"),
        *(f"course_lib/{name}" for name in (*toolbox, "files.py", "work/manifest.json")),
    }


def test_lessons_lose_their_outputs_and_widget_state(kit):
    for name in ("notebooks/00-start.ipynb", "course_lib/work/manifest.json"):
        assert "SECRET" not in (kit / name).read_text()


def test_links_to_absent_assignments_become_text(kit):
    start = nbformat.read(kit / "notebooks/00-start.ipynb", 4).cells[0].source
    assert start == "[A](../release/a/a.ipynb#Top), lab `b`, [web](https://example.org)"
    assert nbformat.read(kit / "release/a/a.ipynb", 4).cells[0].source == "next"


def test_notebooks_are_written_as_nbformat_would(kit):
    for path in kit.rglob("*.ipynb"):
        assert path.read_text("utf-8") == nbformat.writes(nbformat.read(path, 4)) + "\n"


def test_what_is_compressed_is_not_deflated_again(kit):
    with zipfile.ZipFile(kit.parent / "week 1.zip") as archive:
        stored = [e for e in archive.infolist() if e.compress_type == zipfile.ZIP_STORED]
    assert {entry.filename.rpartition(".")[2] for entry in stored} == {"gz", "npz"}


def test_writing_the_kit_imports_nothing_slow(course, tmp_path):
    code = (
        "import sys; from pathlib import Path; from course_lib.folder import Course; "
        "from course_lib.authoring.kit_zip import write_kit; "
        "write_kit(Course(Path(sys.argv[1])), ['a'], Path(sys.argv[2])); print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, course.root, tmp_path / "kit.zip"]
    loaded = subprocess.check_output(command, text=True).split()
    assert not {"nbformat", "nbgrader", "matplotlib", "IPython"} & set(loaded)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"nbformat": 4}', '{"nbformat": 4, "metadata": {}, "cells": [3]}']
)
def test_an_unreadable_lesson_is_named(tmp_path, text):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/01.ipynb").write_text(text)
    with pytest.raises(CourseError, match="notebooks/01.ipynb is not a readable notebook"):
        write_kit(Course(tmp_path), [], tmp_path / "kit.zip")


def test_the_toolbox_keeps_its_language_away_from_the_kit(kit, tmp_path):
    code = (
        f"import sys; sys.path.insert(0, {str(kit)!r}); "
        "from course_lib.kit.i18n import language; print(language())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "fr\n"


def test_files_date_from_the_release_and_an_unchanged_course_gives_the_same_zip(course, tmp_path):
    start, zips = datetime.now() - timedelta(seconds=2), []
    for assignments in (["b"], ["a", "b"], ["a", "b"]):
        write_kit(course, assignments, tmp_path / "kit.zip")
        zips.append((tmp_path / "kit.zip").read_bytes())
    with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
        (date,) = {entry.date_time for entry in archive.infolist()}
    assert start <= datetime(*date) <= datetime.now() + timedelta(seconds=1)
    assert zips[1] == zips[2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("np.loadtxt('data.csv')", ["notebooks/data.csv"]),
        ('print("it\'s", open("./data.csv"))', ["notebooks/data.csv"]),
        ("![a tree](img/a%20tree.png)", ["notebooks/img/a tree.png"]),
        ('<img src="img/a tree.png">', ["notebooks/img/a tree.png"]),
        ('Path("img") / name', ["notebooks/img/a tree.png", "notebooks/img/b.png"]),
        ('f"img/b{n}.png"', ["notebooks/img/b.png"]),
        ("import numpy, trees", ["notebooks/data.csv", "notebooks/trees.py"]),
        ("%run trees.py", ["notebooks/data.csv", "notebooks/trees.py"]),
        ("open('../tables/t.csv')  # open('data.csv')\nprint('img')", []),
        ("![](../marks.csv) is not in 'data.csv'", []),
        ("'../exercises/a.py', '../private', '..', '.', '*', f'{x}.csv', '../*', 'img/../'", []),
    ],
)
def test_a_lesson_takes_along_the_files_that_it_names_and_no_other(tmp_path, text, expected):
    others = ["notebooks/marks.csv", "exercises/a.py", "marks.csv"]
    named = [
        "notebooks/data.csv",
        "notebooks/img/a tree.png",
        "notebooks/img/b.png",
        "tables/t.csv",
    ]
    make = new_markdown_cell if text[0] in "!<" else new_code_cell
    write(tmp_path / "c/notebooks/12-trees.ipynb", make(text))
    for name in (*others, *named, "notebooks/trees.py"):
        (tmp_path / "c" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "c" / name).write_text("open('data.csv')")
    told = "\n".join(write_kit(Course(tmp_path / "c"), [], tmp_path / "kit.zip"))
    with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
        names = {name.removeprefix("kit/") for name in archive.namelist()}
    assert sorted(names & {*others, *named, "notebooks/trees.py"}) == expected
    given, _, left = told.partition("Not in the kit")
    assert all(name in given for name in expected) and "notebooks/marks.csv" in left
    assert ("tables/t.csv" in left) == ("tables" in text)


@pytest.mark.parametrize(
    ("assignment", "name", "message"),
    [
        ("unreleased", "kit.zip", "course release unreleased"),
        ("a", "marks.csv", "should end in .zip"),
        ("a", "marks.csv/kit.zip", "Cannot write the kit"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(course, tmp_path, assignment, name, message):
    (tmp_path / "marks.csv").write_text("marks")
    with pytest.raises(CourseError, match=message):
        write_kit(course, [assignment], tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["marks"]

"""`course upgrade`, in a folder, with a later version that differs from today's."""

import hashlib
import json
import shutil
import tomllib
from functools import cache

import pytest
from courses import hand_in
from environments import CHECKOUT, run

from course_lib.cli import main
from course_lib.edition import upgrade
from course_lib.edition.base import ABOUT, ARCHIVE, FIRST_BASES, Base
from course_lib.edition.init import init_course
from course_lib.edition.material import installed_material

LOSSES, EXERCISES = "source/losses/losses.ipynb", "exercises/losses.py"
LESSON, DATA = "notebooks/02-softmax.ipynb", "source/tp6-clustering/data/mystery.csv"
today = cache(installed_material)


def edited(content, number, words):
    notebook = json.loads(content)
    notebook["cells"][number]["source"].append(words)
    return json.dumps(notebook).encode()


def edit(path, number, words):
    path.write_bytes(edited(path.read_bytes(), number, words))


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def holds(path, *words):
    return [word in path.read_text("utf-8") for word in words]


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = init_course(tmp_path / "course")
    monkeypatch.chdir(course.root)
    return course


@pytest.fixture
def later(monkeypatch):
    """The next version's material: it changes a lesson, and both files of an assignment."""
    files = dict(today("en"))
    files[LOSSES] = edited(edited(files[LOSSES], 0, "NEW-0"), 1, "NEW-1")
    files[LESSON] = edited(files[LESSON], 0, "NEW-0")
    files[EXERCISES] = b"# NEW\n" + files[EXERCISES]
    monkeypatch.setattr(upgrade, "installed_material", lambda language: files)
    return files


@pytest.fixture
def command(capsys):
    def command(*options, status=0):
        assert main(["upgrade", *options]) == status
        return "".join(capsys.readouterr())

    return command


def test_an_untouched_folder_becomes_the_new_version(course, later, command):
    later |= {"source/trees/trees.ipynb": later[LESSON], "exercises/trees.py": b"", DATA: b"1\n"}
    later |= {name: b"# new\n" for name in ("README.md", ".gitignore", "nbgrader_config.py")}
    del later["notebooks/03-entropy.ipynb"]
    said = command()
    assert {name: (course.root / name).read_bytes() for name in later} == later
    assert not (course.lessons / "03-entropy.ipynb").exists()
    for words in ("Upgraded losses", "Added trees", "Removed notebooks/03", "course release"):
        assert words in said
    for name in (LOSSES, "notebooks/03-entropy.ipynb"):
        assert (course.private / "upgrade/before-1" / name).read_bytes() == today("en")[name]


def test_edits_own_files_and_deletions_stay_and_a_second_run_does_nothing(course, later, command):
    edit(course.root / LOSSES, -1, "MINE")
    (course.root / EXERCISES).write_bytes(today("en")[EXERCISES] + b"# MINE\n")
    (course.source / "losses/mine.txt").write_text("MINE")
    (course.root / LESSON).unlink()
    shutil.rmtree(course.source / "entropy")
    later["source/entropy/data/new.csv"] = b"1\n"
    assert "Conflict" not in command()
    assert holds(course.root / LOSSES, "MINE", "NEW-0") == [True, True]
    assert holds(course.root / EXERCISES, "MINE", "NEW") == [True, True]
    assert (course.source / "losses/mine.txt").exists()
    before = snapshot(course.root)
    assert command().startswith("The course is up to date")
    assert snapshot(course.root) == before
    assert not (course.root / LESSON).exists() and not (course.source / "entropy").exists()


def test_a_second_upgrade_starts_from_the_first_and_keeps_its_own_copies(course, later, command):
    command()
    later[LOSSES] = edited(later[LOSSES], 0, "NEWER")
    assert "before-2" in command()
    assert (course.root / LOSSES).read_bytes() == later[LOSSES]


@pytest.mark.parametrize(("option", "mine"), [("--keep", True), ("--take", False)])
def test_a_conflict_holds_back_its_assignment_until_settled(course, later, command, option, mine):
    edit(course.root / LOSSES, 0, "MINE")
    edit(course.root / LOSSES, -1, "ELSEWHERE")
    before = [(course.root / name).read_bytes() for name in (LOSSES, EXERCISES)]
    for _ in range(2):
        said = command()
        assert f"{LOSSES}: cell 1 (title)" in said and f"{option} losses" in said
        assert "up to date" not in said
        assert [(course.root / name).read_bytes() for name in (LOSSES, EXERCISES)] == before
    assert (course.root / LESSON).read_bytes() == later[LESSON]
    assert (course.private / "upgrade/new" / LOSSES).read_bytes() == later[LOSSES]

    command(option, "losses")
    found = holds(course.root / LOSSES, "MINE", "NEW-0", "NEW-1", "ELSEWHERE")
    assert found == [mine, not mine, True, True]
    assert (course.root / EXERCISES).read_bytes() == later[EXERCISES]
    assert command().startswith("The course is up to date")
    assert not (course.private / "upgrade/new").exists()


def test_a_conflict_in_the_exercises_holds_back_the_notebook(course, later, command):
    (course.root / EXERCISES).write_bytes(b"# MINE\n" + today("en")[EXERCISES])
    assert f"{EXERCISES}: line 1" in command()
    assert (course.root / LOSSES).read_bytes() == today("en")[LOSSES]


def test_a_new_file_never_replaces_the_instructors_own(course, later, command):
    later["notebooks/12-trees.ipynb"] = later[LESSON]
    shutil.copy(course.root / LESSON, course.lessons / "12-trees.ipynb")
    assert "yours has the name of a new file" in command()
    assert holds(course.lessons / "12-trees.ipynb", "NEW-0") == [False]


def test_an_assignment_with_hand_ins_waits(course, later, command):
    for assignment in ("losses", "entropy"):
        hand_in(course, "ada", {"work.ipynb": b"{}"}, assignment)
    said = command("--take", "losses")
    assert "losses has hand-ins" in said and "entropy" not in said
    assert holds(course.root / LOSSES, "NEW") == holds(course.root / EXERCISES, "NEW") == [False]
    assert holds(course.root / LESSON, "NEW") == [True]
    shutil.rmtree(course.submitted)
    assert "Upgraded losses" in command()


@pytest.mark.parametrize("failing", ["losses.ipynb", "base"])
def test_a_failed_write_undoes_the_others(course, later, command, monkeypatch, failing):
    write_whole = upgrade.write_whole

    def full_disk(path, content):
        if path.name == failing and course.private not in path.parents:
            raise OSError(28, "No space left on device")
        write_whole(path, content)

    later["exercises/added.py"] = b""
    before = snapshot(course.root)
    monkeypatch.setattr("course_lib.files.write_whole", full_disk)
    assert "No space" in command(status=1)
    shutil.rmtree(course.private)
    assert snapshot(course.root) == before


def about(**changes):
    return json.dumps({"format": 1, "version": "0.2.0", "language": "en"} | changes).encode()


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({ABOUT: about(version="10.0")}, [], "Install course-lib 10.0 or later"),
        ({ABOUT: about(format=2, language=[])}, [], "Install a later course-lib"),
        ({ABOUT: about(version="?")}, [], "damaged"),
        ({ABOUT: about(language="de")}, [], "damaged"),
        ({ABOUT: b"<<<<<<<"}, [], "damaged"),
        ({ARCHIVE: b"cut off"}, [], "damaged"),
        (Base("en", {"../elsewhere": b""}).stored(), [], "outside the course"),
        ({}, ["--keep", "loses"], "Nothing is called 'loses'"),
        ({}, ["--keep", "losses", "--take", "losses"], "not to both"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(course, later, command, files, options, words):
    for name, content in files.items():
        (course.root / name).write_bytes(content)
    before = snapshot(course.root)
    (line,) = command(*options, status=1).splitlines()
    assert words in line
    assert snapshot(course.root) == before


@pytest.mark.parametrize(
    ("folder", "status", "words"),
    [("source/theirs", 1, "nothing to upgrade"), ("course_lib/edition", 0, "clone of the project")],
)
def test_other_courses_are_left_alone(tmp_path, monkeypatch, command, folder, status, words):
    for name in ("source", folder):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "nbgrader_config.py").touch()
    monkeypatch.chdir(tmp_path)
    assert words in command(status=status)
    assert list(snapshot(tmp_path)) == [tmp_path / "nbgrader_config.py"]


@pytest.mark.parametrize(("language", "named"), [("en", "en"), ("fr", "fr"), ("en", "fr")])
def test_a_folder_of_the_first_version(tmp_path, monkeypatch, command, language, named):
    shutil.unpack_archive(FIRST_BASES / f"{language}.zip", tmp_path)
    (tmp_path / "language.txt").write_text(named)

    def later(language):
        return {**today(language), LOSSES: edited(today(language)[LOSSES], 0, "NEW")}

    monkeypatch.setattr(upgrade, "installed_material", later)
    monkeypatch.chdir(tmp_path)
    assert "Conflict" not in command()
    assert {name: (tmp_path / name).read_bytes() for name in today(language)} == later(language)
    assert json.loads((tmp_path / ABOUT).read_text())["language"] == language


def test_the_bases_of_the_first_version_never_change():
    both = b"".join((FIRST_BASES / name).read_bytes() for name in ("en.zip", "fr.zip"))
    assert hashlib.sha256(both).hexdigest()[:16] == "5844cb2eef2ba475"


def test_git_ignores_no_part_of_the_base(course):
    run("git", "init", cwd=course.root)
    listed = run("git", "ls-files", "--others", "--exclude-standard", cwd=course.root)
    assert {ABOUT, ARCHIVE} <= set(listed.splitlines())


def test_the_version_is_the_projects_and_has_its_changelog(capsys):
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"course {version}\n"
    assert f"\n## {version}\n" in (CHECKOUT / "CHANGELOG.md").read_text("utf-8")

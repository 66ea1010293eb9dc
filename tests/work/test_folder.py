"""One work folder for each course, which kits in any order only add to."""

import os
import shutil

import nbformat
import pytest
from courses import edit
from student import committed_course, name_of, snapshot, solutions, texts_in, write_in

from course_lib.work.journal import Refusal
from course_lib.work.manifest import MANIFEST

MINE = {"mse": "def mse(a, b):\n    return 7  # mine"}


def test_kits_add_to_one_folder_and_leave_its_work_alone(ada, course):
    ada.prepare(first := ada.download(course, "losses"))
    work = ada.work
    assert work.parent == ada.home and work.name.startswith("ml-en-")
    assert "entropy/entropy.ipynb" not in ada.path("losses").read_text()
    write_in(ada.path("losses"), MINE)
    saved = ada.path("losses").read_bytes()

    assert "`entropy`" in ada.prepare(ada.download(course, "entropy"))
    assert ada.prepare(first) == ada.prepare(work) == ""
    assert (ada.work, ada.path("losses").read_bytes()) == (work, saved)
    assert {name_of("losses"), name_of("entropy")} <= ada.term().keys()
    assert "../release/entropy/entropy.ipynb" in (work / "notebooks/04-stability.ipynb").read_text()
    for path in work.rglob("*.ipynb"):
        nbformat.validate(nbformat.read(path, 4))


def test_running_it_again_changes_nothing(ada, course):
    ada.prepare(kit := ada.download(course, *course.assignments()))
    write_in(ada.path("tp1-images"), solutions("tp1-images"))
    ada.prepare(kit)
    before = snapshot(ada.home)
    assert ada.prepare(kit) == ""
    assert snapshot(ada.home) == before


def test_an_older_kit_undoes_no_correction_and_adds_what_is_missing(ada, course):
    old = ada.download(course, "losses", "entropy")
    edit(course.root / name_of("losses"), "how wrong is", "how far off is")
    edit(course.lessons / "02-softmax.ipynb", "Softmax", "SOFTMAX")
    ada.prepare(ada.download(course, "losses"))
    ada.prepare(old)
    assert "how far off is" in ada.path("losses").read_text()
    assert "SOFTMAX" in (ada.work / "notebooks/02-softmax.ipynb").read_text()
    assert ada.path("entropy").exists()


def test_two_courses_and_two_editions_do_not_mix(ada, course, tmp_path):
    first = ada.download(course, "losses")
    write_in(first / name_of("losses"), MINE)
    ada.prepare(first)
    folders = {ada.work}
    other = committed_course(tmp_path / "elsewhere/ml")
    (course.root / "language.txt").write_text("fr\n")
    for one in (other, course):
        ada.prepare(ada.download(one, "losses"))
        folders.add(ada.work)
        assert "# mine" not in ada.path("losses").read_text()
    assert len(folders) == 3


def test_the_folder_stays_the_same_when_either_side_renames_its_own(ada, course):
    ada.prepare(ada.download(course, "losses"))
    (ada.home / "Documents").mkdir()
    moved = ada.work.rename(ada.home / "Documents/machine learning")
    renamed = type(course)(course.root.rename(course.root.with_name("other")))
    ada.prepare(ada.download(renamed, "entropy"))
    assert ada.work == moved and ada.path("entropy").exists()


def test_a_folder_that_cannot_be_found_is_known_once_its_own_script_has_run(ada, course):
    ada.prepare(kit := ada.download(course, "losses"))
    hidden = ada.work.rename(ada.home / ".secret")
    assert "This is a new work folder" in ada.prepare(kit)
    write_in(ada.path("losses"), MINE)
    ada.prepare(hidden)
    ada.prepare(ada.download(course, "entropy"))
    assert ada.work == hidden and ada.path("entropy").exists()
    assert texts_in(ada.path("losses"))["mse"] == MINE["mse"]


def test_a_folder_that_holds_other_things_is_refused(ada, course):
    kit = ada.download(course, "losses")
    with pytest.raises(Refusal, match="holds other things"):
        ada.prepare(kit, folder=ada.home)
    assert [path.name for path in ada.home.iterdir()] == ["Downloads"]


@pytest.mark.parametrize(
    "place", ["release/losses/mine.ipynb", "losses.ipynb", "release/done/losses.ipynb"]
)
def test_of_several_copies_the_most_answered_counts(ada, course, place):
    ada.prepare(kit := ada.download(course, "losses", "entropy"))
    (ada.work / place).parent.mkdir(exist_ok=True)
    write_in(shutil.copy(ada.path("losses"), ada.work / place), solutions("losses"))
    write_in(ada.path("losses"), MINE)
    ada.prepare(kit)
    assert ada.term()[place][-2] == "9 of 9" and name_of("losses") in ada.term()[place][-1]


def test_a_renamed_notebook_is_the_one_that_is_corrected_and_handed_in(ada, course):
    ada.prepare(ada.download(course, "losses"))
    write_in(ada.path("losses"), MINE)
    mine = ada.path("losses").rename(ada.path("losses").with_name("Ada #1.ipynb"))
    edit(course.root / name_of("losses"), "how wrong is", "how far off is")
    ada.prepare(ada.download(course, "losses"))
    assert not ada.path("losses").exists()
    assert "how far off is" in mine.read_text() and texts_in(mine)["mse"] == MINE["mse"]
    assert "release/losses/Ada #1.ipynb" in ada.term()


def test_what_was_deleted_comes_back_with_its_last_checkpoint(ada, course):
    ada.prepare(kit := ada.download(course, "losses"))
    write_in(ada.path("losses"), MINE)
    (checkpoints := ada.path("losses").with_name(".ipynb_checkpoints")).mkdir()
    ada.path("losses").rename(checkpoints / "losses-checkpoint.ipynb")
    shutil.rmtree(ada.work / "course_lib/kit/plots")
    ada.path("losses").with_name("checks.json").write_text("oops")
    ada.prepare(kit)
    assert texts_in(ada.path("losses"))["mse"] == MINE["mse"]
    for name in ("course_lib/kit/plots/style.py", "release/losses/checks.json"):
        assert (ada.work / name).read_bytes() == (kit / name).read_bytes()


def test_data_that_the_student_changed_stays_until_it_is_corrected_and_is_then_kept(ada, course):
    name = "release/tp6-clustering/data/mystery.csv"
    ada.prepare(ada.download(course, "tp6-clustering"))
    (ada.work / name).write_text("1,2")
    ada.prepare(ada.download(course, "tp6-clustering", "losses"))
    assert (ada.work / name).read_text() == "1,2"
    (course.root / name).write_text("3,4")
    assert "Its data changed" in ada.prepare(ada.download(course, "tp6-clustering"))
    (copy,) = ada.work.glob("earlier-versions/*.csv")
    assert ((ada.work / name).read_text(), copy.read_text()) == ("3,4", "1,2")


def test_the_script_prepares_and_says_where(ada, course):
    kit = ada.download(course, "losses")
    before = set(kit.rglob("*"))
    done = ada.start(kit, "--prepare")
    (work,) = ada.home.glob("ml-en-*")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("This is a new work folder.")
    assert done.stdout.endswith(f"\nYour work folder is {work}\n")
    assert set(kit.rglob("*")) == before


def damage(path):
    path.write_bytes(path.read_bytes()[:500])


def blocked(ada, kit):
    """Unlike a permission, this stops root too. It is met after other files have been written."""
    (ada.work / "release/entropy").write_text("a file, where a folder must go")


def old_python(ada, kit):
    edit(kit / "start.py", "sys.version_info <", "(3, 9) <")


def newer_folder(ada, kit):
    edit(ada.work / MANIFEST, '"format": 1', '"format": 2')


FAILURES = {
    "losses.ipynb is damaged. Move it": lambda ada, kit: damage(ada.path("losses")),
    "entropy.ipynb is missing or damaged": lambda ada, kit: damage(kit / name_of("entropy")),
    "checks.json is missing": lambda ada, kit: os.remove(kit / "release/entropy/checks.json"),
    "A part of the kit is missing": lambda ada, kit: os.remove(kit / "course_lib/kit/cards.py"),
    "Unzip all of it": lambda ada, kit: shutil.rmtree(kit / "course_lib"),
    "manifest.json is damaged": lambda ada, kit: damage(ada.work / MANIFEST),
    "name another place with --folder": blocked,
    "needs Python 3.10": old_python,
    "too old for your work folder": newer_folder,
}


@pytest.mark.parametrize("told", FAILURES)
def test_a_failure_is_one_line_and_changes_nothing(ada, course, told):
    ada.prepare(ada.download(course, "losses"))
    write_in(ada.path("losses"), MINE)
    edit(course.root / name_of("losses"), "how wrong is", "how far off is")
    kit = ada.download(course, "losses", "entropy")
    FAILURES[told](ada, kit)
    before = snapshot(ada.home)
    done = ada.start(kit, "--prepare")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert told in done.stderr
    assert snapshot(ada.home) == before


@pytest.mark.parametrize("arguments", [[], ["--prepare"]])
def test_a_missing_package_is_named_before_anything_is_made(ada, course, arguments):
    done = ada.start(ada.download(course, "losses"), *arguments, flags=["-S"])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "python -m pip install jupyterlab" in done.stderr
    assert [path.name for path in ada.home.iterdir()] == ["Downloads"]


@pytest.mark.skipif(os.getuid() == 0, reason="root writes anywhere")
def test_a_read_only_home_is_refused_and_another_folder_will_do(ada, course, tmp_path):
    kit = ada.download(course, "losses")
    ada.home.chmod(0o500)
    refused = ada.start(kit, "--prepare")
    done = ada.start(kit, "--prepare", "--folder", tmp_path / "usb")
    ada.home.chmod(0o700)
    assert refused.returncode == 1 and "Permission denied" in refused.stderr
    assert done.returncode == 0 and (tmp_path / "usb" / name_of("losses")).exists()

"""Work that was done inside a kit, of this version or of the first, is found and brought along."""

import os
import shutil

import pytest
from courses import edit, insert
from student import (
    change,
    first_kit,
    first_release,
    name_of,
    snapshot,
    solutions,
    texts_in,
    write_in,
)

from course_lib.authoring.kit_manifest import remember_release
from course_lib.work.journal import Refusal
from course_lib.work.manifest import fingerprints, first_fingerprints

LOSSES = solutions("losses")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_cell_of_the_first_release_is_known(course, language):
    for assignment in course.assignments():
        assert fingerprints(first_release(assignment, language)["cells"]) <= first_fingerprints()


@pytest.mark.parametrize("place", ["Downloads/old", "Documents/L2/ML/week 1/kit", "Downloads"])
def test_a_first_kit_is_found_and_left_as_it_is(ada, course, place):
    old = first_kit(ada.home / place, "losses", "entropy")
    write_in(old / name_of("losses"), LOSSES | {"pace-experiment": "mine = 1"})
    change(old / name_of("losses"), lambda notebook: insert(notebook, "mse", "import helper"))
    (old / "release/losses/helper.py").write_text("x = 1")
    edit(course.root / name_of("losses"), "top=8", "top=9")
    kit, before = ada.download(course, "losses", "entropy"), snapshot(old / "release")

    told = ada.prepare(kit)
    assert str(old / name_of("losses")) in told and "entropy" not in told
    texts, released = texts_in(ada.path("losses")), texts_in(kit / name_of("losses"))
    (own,) = texts.keys() - released.keys()
    assert texts == released | LOSSES | {"pace-experiment": "mine = 1", own: "import helper"}
    assert ada.path("losses").with_name("helper.py").exists()
    assert snapshot(old / "release") == before


def test_it_is_brought_once_and_replaces_no_answer(ada, course):
    old = first_kit(ada.home / "old", "losses") / name_of("losses")
    write_in(old, {"mse": LOSSES["mse"]})
    ada.prepare(kit := ada.download(course, "losses"))
    blank = texts_in(kit / name_of("losses"))["mse"]
    write_in(ada.path("losses"), {"mse": blank, "dice": "def dice(a, b):\n    return 1"})
    assert ada.prepare(kit) == "" and texts_in(ada.path("losses"))["mse"] == blank

    write_in(old, {"dice": LOSSES["dice"], "why_dice": "Because."})
    told = ada.prepare(kit)
    texts = texts_in(ada.path("losses"))
    assert (texts["dice"], texts["why_dice"]) == ("def dice(a, b):\n    return 1", "Because.")
    assert "different answers" in told and "`dice`" in told
    assert old.read_bytes() in snapshot(ada.work / "earlier-versions").values()


def test_of_two_kits_the_later_saved_comes_first(ada, course):
    for age, name in enumerate(["b", "a"]):
        path = first_kit(ada.home / name, "losses") / name_of("losses")
        write_in(path, {"why_dice": name, f"proof_{['range', 'total'][age]}": name})
        os.utime(path, (0, 1000 - age))
    ada.prepare(ada.download(course, "losses"))
    texts = texts_in(ada.path("losses"))
    assert [texts[id] for id in ("why_dice", "proof_range", "proof_total")] == ["b", "b", "a"]


def test_an_assignment_that_the_new_kit_lacks_comes_too_and_is_corrected_later(ada, course):
    old = first_kit(ada.home / "old", "tp1-images", "losses")
    write_in(old / name_of("tp1-images"), answers := solutions("tp1-images"))
    ada.prepare(ada.download(course, "tp3-binary"))
    assert answers["binarize"] in texts_in(ada.path("tp3-binary"))["recap"]
    assert "Nothing is left" in ada.term()[name_of("tp1-images")][-1]
    assert not ada.path("losses").exists()
    ada.prepare(kit := ada.download(course, "tp1-images"))
    assert texts_in(ada.path("tp1-images")) == texts_in(kit / name_of("tp1-images")) | answers


def test_work_in_the_kit_itself_comes_even_from_under_a_kit_unzipped_over_it(ada, course):
    kit = ada.download(course, "losses", "entropy")
    write_in(kit / name_of("entropy"), {"proof_maximum": "In place."})
    old = first_kit(ada.home / ".hidden", "losses") / name_of("losses")
    write_in(old, LOSSES)
    (checkpoints := kit / "release/losses/.ipynb_checkpoints").mkdir()
    shutil.copy(old, checkpoints / "losses-checkpoint.ipynb")
    ada.prepare(kit)
    assert texts_in(ada.path("entropy"))["proof_maximum"] == "In place."
    assert texts_in(ada.path("losses")).items() >= LOSSES.items()


def test_an_upgraded_courses_kit_spares_the_work_that_it_is_unzipped_over(ada, course):
    old = first_kit(ada.home / "Downloads/week1", "losses")
    write_in(old / name_of("losses"), LOSSES)
    (course.private / "backups/format-1").mkdir(parents=True)
    assert ada.download(course, "losses") == old
    ada.prepare(old)
    assert texts_in(ada.path("losses")).items() >= LOSSES.items()


def test_what_an_instructor_edited_in_an_earlier_release_is_not_taken_for_work(ada, course):
    old = first_kit(ada.home / "old", "losses") / name_of("losses")
    for path in (old, course.root / name_of("losses")):
        write_in(
            path,
            {
                "pace-experiment": "theirs = 1",
                "mse": "def mse(a, b):\n    raise NotImplementedError()",
            },
        )
    remember_release(course, path)
    write_in(
        path,
        {"pace-experiment": "theirs = 2", "mse": "def mse(x, y):\n    raise NotImplementedError()"},
    )
    assert "Your work" not in ada.prepare(kit := ada.download(course, "losses"))
    assert texts_in(ada.path("losses")) == texts_in(kit / name_of("losses"))


def test_another_editions_kit_is_left_and_a_damaged_file_is_named_once(ada, course):
    write_in(first_kit(ada.home / "fr", "losses", language="fr") / name_of("losses"), LOSSES)
    (first_kit(ada.home / "cut", "losses") / name_of("losses")).write_text("{")
    kit = ada.download(course, "losses")
    assert "cut/release/losses/losses.ipynb` is damaged" in ada.prepare(kit)
    assert texts_in(ada.path("losses")) == texts_in(kit / name_of("losses"))
    assert ada.prepare(kit) == ""


def test_a_kit_or_a_notebook_elsewhere_can_be_named(ada, course, tmp_path):
    kit, far = ada.download(course, "losses", "entropy"), first_kit(tmp_path / "usb/kit", "losses")
    write_in(far / name_of("losses"), LOSSES)
    alone = shutil.copy(kit / name_of("entropy"), tmp_path / "Copy of entropy (1).ipynb")
    write_in(alone, {"proof_maximum": "From Colab."})
    ada.prepare(kit, sources=[far, alone])
    assert texts_in(ada.path("losses")).items() >= LOSSES.items()
    assert texts_in(ada.path("entropy"))["proof_maximum"] == "From Colab."
    write_in(alone, {"proof_maximum": "Mended in Colab."})
    assert "earlier-versions/entropy" in ada.prepare(kit, sources=[alone])
    assert texts_in(ada.path("entropy"))["proof_maximum"] == "Mended in Colab."
    for wrong in (tmp_path / "usb", kit / "README.md", kit / name_of("tp1-images")):
        with pytest.raises(Refusal, match=wrong.name):
            ada.prepare(kit, sources=[wrong])

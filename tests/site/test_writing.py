"""The site's folder may hold other files, which stay as they are."""

import subprocess
import sys

import pytest
from site_courses import built, empty_course, soup, write_lesson

from course_lib.folder import CourseError
from course_lib.site import writing
from course_lib.site.writing import check_folder, write_site


def held(folder):
    return {path.name: path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_only_its_own_files_are_replaced_or_removed(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"a.html": b"1", "old/b.png": b"1", "edited.html": b"1"})
    (tmp_path / "edited.html").write_text("mine")
    write_site(tmp_path, {"a.html": b"2"})
    assert held(tmp_path) == {"CNAME": "mine", "a.html": "2", "edited.html": "mine"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("name", ["index.html", "index.html/inside", "link/index.html"])
def test_a_place_that_is_taken_stops_everything(tmp_path, name):
    (site := tmp_path / "site").mkdir()
    (site / "index.html").write_text("mine")
    (site / "link").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(CourseError, match="did not write"):
        write_site(site, {"a.html": b"1", name: b"1"})
    assert held(tmp_path) == {"index.html": "mine"}


def test_a_run_that_was_stopped_is_taken_up(tmp_path, monkeypatch):
    def until_b(path, content, write=writing.write_whole):
        if path.name == "b":
            raise KeyboardInterrupt
        write(path, content)

    write_site(tmp_path, {"a": b"1", "b": b"1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writing, "write_whole", until_b)
        write_site(tmp_path, {"a": b"2", "b": b"2"})
    write_site(tmp_path, {"a": b"3", "b": b"3"})
    assert held(tmp_path) == {"a": "3", "b": "3"}


@pytest.mark.parametrize("place", [".", "..", "notebooks/data/site", "source/x", "language.txt"])
def test_the_site_is_kept_apart_from_the_course(own, place):
    with pytest.raises(CourseError):
        check_folder(own, own.root / place)


def test_a_french_site_speaks_french_and_a_removed_lesson_leaves_it(tmp_path):
    course, site = empty_course(tmp_path / "course", "fr"), tmp_path / "site"
    write_lesson(course, "01-a", "# Arbres <3\n\n## Racines")
    write_lesson(course, "02-b", "# Zèbres")
    built(course, site)
    for name in ("index.html", "01-a.html", "01-a.slides.html", "search.html"):
        page = soup((site / name).read_text("utf-8"))
        assert page.html["lang"] == "fr"
        for hidden in page.select("script, style, svg"):
            hidden.decompose()
        said = page.get_text(" ") + " ".join(
            one["aria-label"] for one in page.select("[aria-label]")
        )
        assert "Arbres <3" in said
        assert page.h1
        assert not {*said.split()} & {*"Toggle Skip Back Next Previous Home Search On".split()}
    (course.lessons / "02-b.ipynb").unlink()
    built(course, site)
    assert [
        path for path in site.glob("*.*") if "02-b" in path.name + path.read_text("utf-8")
    ] == []


def test_other_commands_do_not_load_the_site():
    probe = "import sys, course_lib.cli; sys.exit(bool({'sphinx', 'bs4'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0

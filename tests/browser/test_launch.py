"""`python start.py` and `course lab`: the start page, the language and the menus."""

import shutil
import sys
from pathlib import Path

from lab import Lab

from course_lib.authoring.kit_zip import write_kit
from course_lib.edition.init import init_course

INSTRUCTOR_COMMANDS = {"nbgrader:open-formgrader", "nbgrader:open-course-list"}
CREATE_ASSIGNMENT = "@jupyter/nbgrader:create-assignment"


def commands(lab):
    return set(lab.page.evaluate("window.jupyterapp.commands.listCommands()"))


def has_plugin(lab, name):
    return lab.page.evaluate("name => window.jupyterapp.hasPlugin(name)", name)


def status_of(lab, path):
    return lab.page.request.get(f"{lab.url}{path}?token={lab.token}").status


def test_a_student_starts_in_the_kits_language_without_the_instructors_tools(tmp_path):
    write_kit(init_course(tmp_path / "course", "fr"), [], tmp_path / "kit.zip")
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    with Lab(
        tmp_path, command=[sys.executable, "kit/start.py"], env={"HOME": str(tmp_path)}
    ) as lab:
        lab.open()
        assert lab.path() == "notebooks/00-start.ipynb"
        assert "Fichier" in lab.page.locator("#jp-MainMenu").inner_text()
        assert not commands(lab) & INSTRUCTOR_COMMANDS
        assert not has_plugin(lab, CREATE_ASSIGNMENT)
        assert status_of(lab, "/formgrader/api/status") == 404
        assert not list((lab.home / "settings").rglob("translation-extension"))


def test_the_instructor_gets_nbgraders_tools(tmp_path):
    course = init_course(tmp_path / "course")
    with Lab(course.root, command=[Path(sys.executable).with_name("course"), "lab"]) as lab:
        lab.open()
        assert lab.path() == "notebooks/00-start.ipynb"
        assert "File" in lab.page.locator("#jp-MainMenu").inner_text()
        assert commands(lab) >= INSTRUCTOR_COMMANDS
        assert has_plugin(lab, CREATE_ASSIGNMENT)
        assert status_of(lab, "/formgrader/api/status") == 200

"""A student's first three weeks, with only a student's packages, through to full marks."""

import os
import re
import shlex
import sys
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest
from courses import cell, course_of, hand_in, mark_by_hand, nbgraders, run, standings
from environments import new_environment, oldest_python
from lab import Lab
from student import Student, change, name_of, solutions, texts_in

from course_lib.authoring.kit_zip import INSTALL
from course_lib.notebook.cells import read, text_of

LABS = ONE, TWO, THREE = "tp1-images", "tp2-perceptron", "tp3-binary"
PACKAGES = shlex.split(INSTALL.partition("install")[2])
WORDS = {
    "en": ("Not started", "Nothing is left", "Still blank", "Not saved yet", " of "),
    "fr": ("Pas commencé", "Il ne reste rien", "Sans réponse", "Pas encore enregistré", " sur "),
}


def states(lab, id=None):
    cells = [one for one in lab.cells() if id in (None, one["id"])]
    return re.findall(r'data-state=.?"([\w-]+)', str(cells))


def figures(lab):
    outputs = (output for one in lab.cells() for output in one.get("outputs", []))
    return sum("image/png" in output.get("data", {}) for output in outputs)


def row(lab, assignment):
    return lab.page.locator(".course-term tr", has_text=name_of(assignment))


def follow_link(lab, assignment):
    row(lab, assignment).locator("b a").click()
    lab.wait_for_notebook(name_of(assignment))


def complete(lab, answers):
    for id, text in answers.items():
        lab.set_source(id, text)
    lab.save()
    lab.run_all()
    assert lab.errors() == []
    lab.save()


def picture(lab, name, *cells):
    if folder := os.environ.get("SCREENSHOTS"):
        lab.screenshot(Path(folder, f"{name}.png"), *cells)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_three_weeks(tmp_path, language):
    not_started, finished, blank, unsaved, out_of = WORDS[language]
    course = course_of(tmp_path / "ml", *LABS, language=language)
    base = oldest_python() if language == "en" else sys.executable
    ada = Student(tmp_path / "ada", new_environment(tmp_path / "venv", *PACKAGES, python=base))
    answers = {name: solutions(name, course) for name in LABS}

    @contextmanager
    def week(title, assignment):
        run(course.root, "course", "release", assignment, "--kit", f"{title}.zip")
        kit = ada.unzip(course.root / f"{title}.zip")
        with Lab(
            kit, python=ada.python, command=[ada.python, "start.py"], env={"HOME": str(ada.home)}
        ) as lab:
            lab.open()
            (ada.work,) = ada.home.glob(f"ml-{language}-*")
            yield lab
            assert [url for url in lab.requests if not url.startswith((lab.url, "blob:"))] == []

    with week("week1", ONE) as lab:
        assert not_started in row(lab, ONE).inner_text()
        follow_link(lab, ONE)
        begun = {"binarize": answers[ONE]["binarize"], "scratch": "my_trial = 1"}
        complete(lab, begun)
        assert states(lab, "check_binarize") == ["right"]
        lab.set_source("to_ascii", answers[ONE]["to_ascii"])
        lab.run("to_ascii", "check-notebook")
        told = lab.output("check-notebook")
        assert f"{unsaved}" in told.split("to_ascii")[0] and "scan_pixels" in told.split(blank)[1]
        picture(lab, f"{language}-last-check", "check-notebook")
        lab.save()

    def correct(notebook):
        cell(notebook, "title")["source"] = text_of(cell(notebook, "title")) + "\n\nERRATUM"

    change(course.source / ONE / f"{ONE}.ipynb", correct)
    with week("week1-corrected", ONE) as lab:
        assert "ERRATUM" in lab.log() and "ERRATUM" in lab.output("your-term")
        assert f"2{out_of}" in row(lab, ONE).inner_text()
        follow_link(lab, ONE)
        assert lab.source("title").endswith("ERRATUM")
        assert {id: lab.source(id) for id in begun} == begun
        complete(lab, answers[ONE])
        assert states(lab, "check-notebook") == ["complete"]
        picture(lab, f"{language}-ready", "check-notebook")

    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment(TWO, duedate=datetime(2026, 10, 26, 12))
    run(course.root, "course", "release", TWO, "--kit", "week2.zip")
    assert ada.start(ada.unzip(course.root / "week2.zip"), "--prepare").returncode == 0

    with week("week3", THREE) as lab:
        assert finished in row(lab, ONE).inner_text()
        assert "2026-10-2" in (text := row(lab, TWO).inner_text()) and not_started in text
        picture(lab, f"{language}-start", 0, "your-term")
        follow_link(lab, THREE)
        assert answers[ONE]["binarize"] in lab.source("recap")
        complete(lab, answers[THREE])
        assert "recorded" in states(lab, "etas-run") and "waiting" not in states(lab)
        on_recordings, skipped = figures(lab), ada.path(THREE).read_bytes()

        lab.open(name_of(TWO))
        complete(lab, answers[TWO])
        lab.open(name_of(THREE))
        lab.run_all()
        assert answers[TWO]["train"] in lab.source("recap") and states(lab, "recap") == ["recap"]
        picture(lab, f"{language}-recap", "find-toolbox", "check_recap")
        assert figures(lab) == on_recordings > 0
        lab.save()
        lab.run("check-notebook")
        assert set(states(lab)) == {"right", "answered", "recap", "complete"}
        lab.open("notebooks/00-start.ipynb")
        lab.run("your-term")
        assert all(finished in row(lab, name).inner_text() for name in LABS)

    (copy,) = ada.work.glob(f"*/{ONE}-*.ipynb")
    assert texts_in(copy)["binarize"] == begun["binarize"] and "ERRATUM" not in str(read(copy))
    hand_in(course, "skipped", {f"{THREE}.ipynb": skipped}, THREE)
    for name in LABS:
        hand_in(course, "ada", {f"{name}.ipynb": ada.path(name).read_bytes()}, name)
        run(course.root, "course", "grade", name)
        for student, standing in standings(course, name).items():
            assert (standing.repairs, standing.flags) == ((), ())
            for mark in (mark for mark in standing.marks if not mark.question.digest):
                place, points = mark.question.place[1], mark.question.maximum
                mark_by_hand(course, student, place, points, assignment=name)
        for standing in standings(course, name).values():
            assert standing.total == sum(mark.question.maximum for mark in standing.marks) >= 20

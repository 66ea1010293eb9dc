"""The start page says what the saved files hold."""

import shutil
import time
from datetime import datetime

import nbformat
import pytest
from courses import cell, nbgraders
from nbformat.v4 import new_markdown_cell, new_notebook
from student import name_of, solutions, write_in

from course_lib.notebook.cells import read
from course_lib.work import preparing

LOSSES = solutions("losses")


def test_it_lists_the_course_in_order_then_the_instructors_own(ada, course, monkeypatch):
    title = "# Trees <img src=x onerror=alert(1)>"
    nbformat.write(
        new_notebook(cells=[new_markdown_cell(title)]), course.lessons / "12-trees.ipynb"
    )
    for part in (course.source, course.release):
        shutil.copytree(part / "losses", part / "forest")
        (part / "forest/losses.ipynb").rename(part / "forest/forest.ipynb")
    with nbgraders(course) as gradebook:
        gradebook.add_assignment("forest", duedate=datetime(2030, 1, 5, 22, 59))
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1")
        time.tzset()
        ada.prepare(ada.download(course, "entropy", "losses", "forest"))
    time.tzset()
    term = ada.term()
    assert [*term][:2] == [name_of("losses"), name_of("entropy")]
    assert [*term][-1] == name_of("forest")
    lessons, _, due, checks, left = term[name_of("forest")]
    assert (lessons, due, checks) == (title[2:], "2030-01-05 23:59 CET", "0 of 9")
    assert left == "Not started: 12 answers are blank."
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment("forest", duedate=datetime(2030, 2, 15, 12))
    assert "`forest` is now due on 2030-02-1" in ada.prepare(ada.download(course, "losses"))
    (shown,) = cell(read(ada.work / "notebooks/00-start.ipynb"), "your-term")["outputs"]
    for lesson in course.lessons.glob("[0-9][1-9]*.ipynb"):
        assert f'href="{lesson.name}"' in shown["data"]["text/html"]


@pytest.mark.parametrize(
    ("answers", "checks", "left"),
    [
        ({}, "9 of 9", "✓ Nothing is left."),
        (
            {"why_dice": "", "mse_by_hand": "mse_on_paper = None"},
            "8 of 9",
            "Still blank: Question 1, Question 4.",
        ),
        ({"softmax": "def softmax(x):\n    return x"}, "8 of 9", "Not passing yet: softmax ."),
        ({"softmax": "def softmax(x:\n    return x"}, "8 of 9", "Cannot be read: softmax ."),
        ({"mse_by_hand": "mse_on_paper = 'dunno what'"}, "8 of 9", "Cannot be read: Question 1."),
        ({"mse_by_hand": "k = 8\nmse_on_paper = k / 2"}, "9 of 9", "✓ Nothing is left."),
        ({"mse": "%%timeit\n" + LOSSES["mse"]}, "8 of 9", "Cannot be read: mse ."),
        (
            {"mse": LOSSES["mse"].replace("np.", ""), "arrays-arithmetic": "from numpy import *"},
            "9 of 9",
            "✓ Nothing is left.",
        ),
        (
            {"mse": "from mine import f\ndef mse(a, b):\n    return f(a, b)"},
            "8 of 9",
            "Imports a file of yours, whose code must be in the notebook: mse .",
        ),
        ({"pace-experiment": "import os; os._exit(1)"}, "9 of 9", "✓ Nothing is left."),
        ({"mse": "def mse(a, b):\n    while True: pass"}, "8 of 9", "Not passing yet: mse ."),
    ],
)
def test_it_runs_the_saved_answers(ada, course, answers, checks, left):
    ada.prepare(kit := ada.download(course, "losses"))
    write_in(ada.path("losses"), LOSSES | answers)
    ada.path("losses").with_name("mine.py").write_text("def f(a, b): return ((a - b) ** 2).mean()")
    ada.prepare(kit)
    row = ada.term()[name_of("losses")]
    assert (row[-2], " ".join(row[-1].split())) == (checks, left)


def test_an_answer_that_ends_python_or_takes_long_costs_only_its_own_row(ada, course, monkeypatch):
    ada.prepare(kit := ada.download(course, "losses", "entropy"))
    write_in(ada.path("losses"), {"mse": "import os\ndef mse(a, b):\n    os._exit(1)"})
    write_in(ada.path("entropy"), solutions("entropy"))
    ada.prepare(kit)
    assert [row[-2] for row in ada.term().values()][:2] == ["?", "11 of 11"]
    write_in(ada.path("losses"), {"mse": "import time\ndef mse(a, b):\n    time.sleep(600)"})
    monkeypatch.setattr(preparing, "_SURVEY_SECONDS", 0.5)
    ada.prepare(kit)
    assert [row[-2] for row in ada.term().values()][:2] == ["?", "11 of 11"]

"""An instructor's own assignment, written in a few lines, then released and graded."""

import json

import nbformat
from courses import cell, grade, hand_in, scored, standings, tagged
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.authoring.release import release

SETUP = "import numpy as np\nfrom course_lib.kit import check\n"


def solution(head, *body, indent="    "):
    lines = ["### BEGIN SOLUTION", *body, "### END SOLUTION"]
    return "\n".join(filter(None, [head, *(indent * bool(head) + line for line in lines)]))


def write_notebook(course, cells, name="mine", assignment="mine"):
    (course.source / assignment).mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), course.source / assignment / f"{name}.ipynb")


def cells_for(answers, setup=""):
    """Each answer is worth 4 points."""
    cells = [tagged(new_code_cell, "setup", SETUP + setup)]
    for name, source in answers.items():
        cells.append(tagged(new_code_cell, name, source, solution=True))
        cells += [tagged(new_code_cell, f"check_{name}", f'check("{name}")'), scored(name, 4)]
    return cells


def write(course, answers, definitions, setup=""):
    write_notebook(course, cells_for(answers, setup))
    head = "import numpy as np\nfrom course_lib.authoring import *\n"
    (course.exercises / "mine.py").write_text(head + definitions)


def released_lines(course, name="mine"):
    lines = []
    release(course, [name], lines.append)
    return "\n".join(lines)


def filled(course, answers, name="mine", assignment="mine"):
    notebook = json.loads((course.release / assignment / f"{name}.ipynb").read_bytes())
    for id, source in answers.items():
        cell(notebook, id)["source"] = source
    return notebook


def graded(course, class_, assignment="mine"):
    """`class_` gives each student's answers by cell id, or else what they hand in."""
    for student, work in class_.items():
        is_whole = "cells" in work or any("." in name for name in work)
        notebook = work if is_whole else filled(course, work, assignment, assignment)
        hand_in(course, student, notebook, assignment)
    grade(course, assignment)
    return standings(course, assignment)

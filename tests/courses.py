"""Course folders and hand-ins for tests."""

import json
import shutil
import sys
from pathlib import Path

import environments
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from course_lib.authoring.release import release
from course_lib.edition.init import init_course
from course_lib.files import digest, files_in
from course_lib.folder import Course
from course_lib.gradebook import status
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released as released_now
from course_lib.grading import batch
from course_lib.kit.place import RECORDED_FILE
from course_lib.sandbox import confine

UNCONFINED = ["--unconfined"] if confine.obstacle() else []
AUTOMATIC = 17  # the points of `losses` that are not marked by hand
WRITTEN = ["why_dice", "proof_range", "proof_total"]
QUICK_LIMITS = "c.Limits.case_seconds = 0.7\nc.Limits.cell_seconds = 4\nc.Limits.memory_mb = 500"


def course_of(folder, *assignments, language="en"):
    """A new course that holds these assignments alone."""
    course = init_course(folder, language)
    for name in set(course.assignments()) - set(assignments):
        shutil.rmtree(course.source / name)
    return course


def released(folder, *assignments, language="en"):
    """It starts from the checkout's recorded experiments, which are kept if they still hold."""
    course = course_of(folder, *assignments, language=language)
    for name in assignments:
        if (recorded := environments.CHECKOUT / "release" / name / RECORDED_FILE).exists():
            (course.release / name).mkdir(parents=True)
            shutil.copy(recorded, course.release / name)
    release(course, [], lambda line: None)
    return course


def grade(course, assignment="losses", **options):
    """Confined, where this machine can: the hand-ins are the tests' own."""
    return batch.grade(course, assignment, **{"confined": not confine.obstacle()} | options)


def copy_of(course, folder, config=""):
    shutil.copytree(course.root, folder)
    with (folder / "nbgrader_config.py").open("a") as file:
        file.write(f"\n{config}\n")
    return Course(folder)


def hand_in(course, student, files, assignment="losses"):
    """`files` is a notebook, or maps names to notebooks and bytes."""
    folder = course.submitted / student / assignment
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in ({f"{assignment}.ipynb": files} if "cells" in files else files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (folder / name).write_bytes(data)


def everyone(course, assignment="losses"):
    with open_gradebook(course) as book:
        return status.standings(book, released_now(book, assignment))


def standings(course, assignment="losses"):
    """Of those who handed in."""
    return {id: one for id, one in everyone(course, assignment).items() if one.hand_in}


def scores(standing):
    return {mark.question.place[1]: mark.points for mark in standing.marks}


def mark_of(standing, name):
    return next(mark for mark in standing.marks if mark.question.name == name)


def evidence(standing, name):
    return mark_of(standing, name).evidence


def nbgraders(course):
    """The gradebook as nbgrader opens it."""
    if not (course.root / "gradebook.db").exists():
        with open_gradebook(course):
            pass
    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}")


def mark_by_hand(course, student, cell, score, comment=None, assignment="losses"):
    """As the formgrader does."""
    with nbgraders(course) as gradebook:
        found = gradebook.find_grade(cell, assignment, assignment, student)
        found.manual_score = score
        found.needs_manual_grade = score is None and found.auto_score is None
        if comment:
            gradebook.find_comment(cell, assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()


def set_points(course, id, points, assignment="losses"):
    """Correct the source, and release it."""
    path = course.source / assignment / f"{assignment}.ipynb"
    notebook = json.loads(path.read_bytes())
    cell(notebook, id)["metadata"]["nbgrader"]["points"] = points
    path.write_text(json.dumps(notebook))
    release(course, [assignment], print)


def contents(course):
    """Every file of the course but its lock."""
    files = files_in(course.root)
    return {name: digest({name: path}) for name, path in files.items() if name != "private/lock"}


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def page(course, student, assignment="losses"):
    return (course.feedback / student / assignment / f"{assignment}.html").read_text("utf-8")


def cell(notebook, id):
    return next(cell for cell in notebook["cells"] if cell.get("id") == id)


def new_cell(source, kind="code"):
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **extra}


def tagged(make, id, source, solution=False, points=None):
    tags = {"grade": points is not None, "solution": solution, "locked": not solution}
    tags |= {"grade_id": id, "schema_version": 3} | ({} if points is None else {"points": points})
    return make(source, id=id, metadata={"nbgrader": tags})


def scored(name, points):
    source = f'### BEGIN HIDDEN TESTS\nfrom course_lib.grading import score\nscore("{name}")\n### END HIDDEN TESTS'
    return tagged(new_code_cell, f"test_{name}", source, points=points)


def insert(notebook, after, *cells):
    at = notebook["cells"].index(cell(notebook, after)) + 1
    notebook["cells"][at:at] = [new_cell(c) if isinstance(c, str) else c for c in cells]
    return notebook


def program(name):
    """`course` or `nbgrader`, installed beside this Python."""
    return Path(sys.executable).with_name(name)


def run(folder, name, *arguments):
    return environments.run(program(name), *arguments, cwd=folder)

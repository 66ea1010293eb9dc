"""The course stays an nbgrader course."""

import shutil
from pathlib import Path

import nbgrader
import pytest
from courses import (
    AUTOMATIC,
    copy_of,
    evidence,
    grade,
    hand_in,
    insert,
    page,
    released,
    run,
    scores,
    standings,
)
from student import first_release

from course_lib.demo.students import Simulator
from course_lib.edition.original import ORIGINAL
from course_lib.folder import Course

pytestmark = pytest.mark.slow
BESIDE_STOCK = "tp1-images", "tp3-binary", "tp6-clustering", "tp7-gradients"  # each kind of case


def marks(course, assignment="losses"):
    return {name: (scores(s), s.awaiting) for name, s in standings(course, assignment).items()}


@pytest.mark.parametrize("assignment", Course(ORIGINAL).assignments())
def test_plain_nbgrader_gives_honest_work_the_same_marks(assignment, tmp_path):
    ours = released(tmp_path / "ours", assignment)
    simulator = Simulator(ours, assignment)
    no_recap = {name: None for name in simulator.slots if name.startswith("recap")}
    hand_in(ours, "no-recap", simulator.notebook(no_recap), assignment)
    hand_in(ours, "mixed", simulator.hand_in(1), assignment)
    stock = copy_of(ours, tmp_path / "stock")
    (stock.root / "nbgrader_config.py").write_text("")
    if assignment in BESIDE_STOCK:
        run(stock.root, "nbgrader", "autograde", assignment)
    # Only our grader sees the rest: each known mistake, typed as a student would.
    for rank in range(max(map(len, simulator.mistakes.values()))):
        for name, known in simulator.mistakes.items():
            for mistake, code in list(known.items())[rank : rank + 1]:
                hand_in(ours, f"{name}.{mistake}", simulator.notebook({name: code}), assignment)
    hand_in(ours, "first", first := first_release(assignment, "en", is_solved=True), assignment)
    grade(ours, assignment)
    graded = standings(ours, assignment)
    if assignment in BESIDE_STOCK:
        assert marks(stock, assignment).items() <= marks(ours, assignment).items()
    full = {
        m.question.place[1]: m.question.maximum
        for m in graded["no-recap"].marks
        if m.question.place[1].startswith("test_")
    }
    assert full.items() <= scores(graded["no-recap"]).items()
    # A copy of version 0.1.0 earns all that it was asked. What it lacks gets no mark, never a 0.
    asked = {one["id"] for one in first["cells"]}
    assert {cell: scores(graded["first"]).get(cell) for cell in full} == {
        cell: points if cell in asked else None for cell, points in full.items()
    }
    for student, standing in graded.items():
        if "." in student:
            name, mistake = student.split(".")
            assert evidence(standing, name).mistake == mistake
            lost = {cell for cell in full if scores(standing)[cell] < full[cell]}
            assert lost == {f"test_{name}"}, student  # an error costs once


def test_nbgraders_own_commands_use_our_stages(course, simulator, tmp_path):
    target = tmp_path / "target"
    notebook = insert(simulator.notebook({}), "setup", "np = 3", f"open({str(target)!r}, 'w')")
    notebook["cells"].append(notebook["cells"][-2] | {"id": "pasted"})
    hand_in(course, "damaged", notebook)
    hand_in(course, "mixed", simulator.hand_in(3))
    twin = copy_of(course, tmp_path / "twin")
    (course.source / "losses/solution.py").write_text("the answers")
    run(course.root, "nbgrader", "generate_assignment", "losses", "--force")
    assert {path.name for path in (course.release / "losses").iterdir()} == {
        "losses.ipynb",
        "checks.json",
    }
    run(course.root, "nbgrader", "autograde", "losses")
    run(course.root, "nbgrader", "generate_feedback", "losses")
    grade(twin, "losses")
    assert marks(course) == marks(twin) and standings(course)["damaged"].total == AUTOMATIC
    assert page(course, "mixed") == page(twin, "mixed")
    assert not target.exists() and not list(course.feedback.rglob("solution.py"))
    assert "0 examined now" in "".join(grade(course, "losses"))


def test_the_user_guides_course_gets_stocks_marks(tmp_path):
    guide = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    stock = tmp_path / "stock"
    shutil.copytree(guide / "source/ps1", stock / "source/ps1")
    for student in ("bitdiddle", "hacker"):
        shutil.copytree(
            guide / "submitted" / student / "ps1", stock / "submitted" / student / "ps1"
        )
    (stock / "nbgrader_config.py").write_text("")
    run(stock, "nbgrader", "generate_assignment", "ps1")
    ours = copy_of(Course(stock), tmp_path / "ours")
    run(stock, "nbgrader", "autograde", "ps1")
    run(ours.root, "course", "grade", "ps1")
    assert marks(ours, "ps1") == marks(Course(stock), "ps1")
    assert len({standing.total for standing in standings(ours, "ps1").values()}) == 2

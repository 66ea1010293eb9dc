"""The whole assignments of docs/examples, each with its simulated, model-written hand-ins."""

import json
import re
import shutil

import pytest
from courses import course_of, evidence, mark_of
from environments import CHECKOUT
from own import filled, graded, released_lines

from course_lib.authoring.check import check_assignments
from course_lib.authoring.mutants import weaknesses
from course_lib.files import write_whole

pytestmark = pytest.mark.slow
TOLD = {
    "trees": [
        ("encoded", "model", "not of the expected kind, such as `'"),
        ("unfitted", "model", "has not been trained"),
        ("returns_error", "gini", "what is done with the exception"),
        ("extra_index", "clean", "should not hold `'index'`"),
    ],
    "words": [
        ("crashes", "split_words", "Are the brackets of its call missing?"),
        ("crashes", "count_words", "see line 4. A variable has no starting value."),
        ("slips", "count_words", "One small change"),
        ("forbidden", "count_words", "It uses `Counter`."),
    ],
}


@pytest.fixture(scope="module", params=TOLD)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def course(tmp_path_factory, name):
    course = course_of(tmp_path_factory.mktemp(name) / "course")
    shutil.copytree(CHECKOUT / "docs/examples" / name, course.root, dirs_exist_ok=True)
    write_whole(course.private / "seed", "1")
    assert "Note" not in released_lines(course, name)
    return course


@pytest.fixture(scope="module")
def hand_ins(course):
    """An answer that is not listed is the solution, and `None` is a blank."""
    return json.loads((course.root / "hand_ins.json").read_bytes())


@pytest.fixture(scope="module")
def class_(course, name, hand_ins):
    cells = json.loads((course.source / name / f"{name}.ipynb").read_bytes())["cells"]
    solved = {
        tags["grade_id"]: re.sub(r".*### (BEGIN|END) SOLUTION\n?", "", "".join(cell["source"]))
        for cell in cells
        if (tags := cell["metadata"].get("nbgrader", {})).get("solution")
    }
    answers = {student: solved | one["answers"] for student, one in hand_ins.items()}
    notebooks = {
        student: filled(course, {id: code for id, code in own.items() if code}, name, name)
        for student, own in answers.items()
    }
    return graded(course, notebooks, name)


def test_it_has_no_weak_exercise(course, name):
    lines = []
    check_assignments(course, [name], lines.append, review=weaknesses)
    assert lines[0].startswith("ok") and not any("Weak" in line for line in lines), lines


def test_each_hand_in_loses_what_it_should_and_no_more(class_, hand_ins):
    lost = {
        student: {
            mark.question.name: mark.points
            for mark in standing.marks
            if mark.points != mark.question.maximum
            and (mark.points is not None or mark.evidence.kind != "written")
        }
        for student, standing in class_.items()
    }
    assert {
        student: own for student, own in lost.items() if own != hand_ins[student]["marks"]
    } == {}
    assert lost.keys() == hand_ins.keys()


def test_the_feedback_says_why(class_, name):
    for student, question, told in TOLD[name]:
        assert mark_of(class_[student], question).points is not None
        assert told in evidence(class_[student], question).card.text()

"""A recap cell fills itself with the student's own functions, and stands alone."""

import numpy as np
import pytest
from courses import insert
from student import change, name_of, solutions, texts_in, write_in

from course_lib.kit import cases
from course_lib.kit.calls import Namespace
from course_lib.kit.verdict import judge

RIGHT = solutions("tp1-images")["binarize"]
WRONG = "def binarize(image, threshold):\n    return image * 0"


@pytest.fixture
def kit(ada, course):
    ada.prepare(kit := ada.download(course, *course.assignments()))
    return kit


def recap(ada, assignment="tp3-binary"):
    return texts_in(ada.path(assignment))["recap"]


def passing(ada, assignment):
    """With nothing but the recap cell, and numpy."""
    exec(recap(ada, assignment), names := {"np": np})
    frozen = cases.load(ada.path(assignment).with_name("checks.json"))
    mine = (name for name in frozen if name in names)
    return {name: judge(frozen[name], Namespace(names)).share == 1 for name in mine}


def test_a_whole_term_fills_every_recap(ada, course, kit):
    for assignment in course.assignments():
        write_in(ada.path(assignment), solutions(assignment))
    ada.prepare(kit)
    sizes = {"tp3-binary": 5, "tp4-multiclass": 4, "tp5-evaluation": 10, "tp7-gradients": 6}
    for assignment, size in sizes.items():
        assert [*passing(ada, assignment).values()] == [True] * size
    assert all("Nothing is left" in row[-1] for row in ada.term().values())


def test_what_is_not_written_stays_blank_and_no_solution_appears(ada, kit):
    assert recap(ada) == texts_in(kit / name_of("tp3-binary"))["recap"]
    write_in(ada.path("tp1-images"), {"binarize": RIGHT})
    ada.prepare(kit)
    assert [name for name, right in passing(ada, "tp3-binary").items() if right] == ["binarize"]
    assert recap(ada).count("raise NotImplementedError()") == 4


def test_helpers_come_too_and_take_another_name_where_theirs_means_something(ada, kit):
    binarize = "def binarize(image, threshold):\n    helper(threshold)\n    return to_vector(image, threshold)"
    helpers = (
        "import math\nTOP = 2**8 - 1\nunused = print('noise')\n"
        "def helper(t):\n    if not 0 <= t <= math.floor(TOP):\n        raise ValueError\n"
        "def to_vector(image, t):  # to_vector\n    return (image > t).astype(int)"
    )
    write_in(ada.path("tp1-images"), {"binarize": binarize})
    change(ada.path("tp1-images"), lambda notebook: insert(notebook, "setup", helpers))
    predict = "def helper(w, x):\n    return w @ x\n\n\ndef predict(w, x):\n    return 1 if helper(w, x) > 0 else -1"
    write_in(ada.path("tp2-perceptron"), solutions("tp2-perceptron") | {"predict": predict})
    ada.prepare(kit)
    assert passing(ada, "tp3-binary") == dict.fromkeys(
        "binarize predict update epoch train".split(), True
    )
    assert "def to_vector_2(image, t):  # to_vector\n" in recap(ada) and "noise" not in recap(ada)
    before = recap(ada)
    ada.prepare(kit)
    assert recap(ada) == before


def test_a_misnamed_function_and_a_star_import_come_as_they_were_meant(ada, kit):
    mine = RIGHT.replace("def binarize", "def binarise").replace("return (", "return asarray(")
    write_in(ada.path("tp1-images"), {"binarize": mine})
    change(
        ada.path("tp1-images"), lambda notebook: insert(notebook, "setup", "from numpy import *")
    )
    ada.prepare(kit)
    assert passing(ada, "tp3-binary")["binarize"] and "import *" not in recap(ada)


def test_it_follows_a_mended_function_but_not_a_broken_one(ada, kit):
    for version, expected in [(WRONG, WRONG), (RIGHT, RIGHT), (WRONG, RIGHT)]:
        write_in(ada.path("tp1-images"), {"binarize": version})
        ada.prepare(kit)
        assert expected in recap(ada) and recap(ada).count("def binarize") == 1


def test_what_is_typed_in_a_recap_stays_and_serves_later_labs(ada, kit):
    write_in(ada.path("tp1-images"), {"binarize": WRONG})
    begun = "def predict(w, x):\n    score = w @ x\n    raise NotImplementedError()"
    write_in(ada.path("tp3-binary"), {"recap": (typed := f"# mine\n{RIGHT}\n\n\n{begun}")})
    write_in(ada.path("tp2-perceptron"), solutions("tp2-perceptron"))
    ada.prepare(kit)
    assert typed in recap(ada) and passing(ada, "tp3-binary")["binarize"]
    assert RIGHT in recap(ada, "tp4-multiclass")


def test_a_change_of_indentation_alone_is_the_students(ada, kit):
    loop = "def binarize(image, threshold):\n    for row in image:\n        pass\n        return 0"
    write_in(ada.path("tp1-images"), {"binarize": loop})
    ada.prepare(kit)
    write_in(
        ada.path("tp3-binary"), {"recap": (mine := recap(ada).replace("    return 0", "return 0"))}
    )
    ada.prepare(kit)
    assert recap(ada) == mine


def test_a_recap_that_cannot_be_read_is_left_alone(ada, kit):
    write_in(ada.path("tp1-images"), {"binarize": RIGHT})
    write_in(ada.path("tp3-binary"), {"recap": "def binarize(image, threshold:\n    mine"})
    ada.prepare(kit)
    assert recap(ada) == "def binarize(image, threshold:\n    mine"

"""The cell of `tp4-multiclass` that tries a student's own tests on sabotaged functions."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_lib.reference import multiclass

ROOT = Path(__file__).parents[2]
TESTS = ("test_one_hot", "test_infer", "test_update")


def code_of(folder):
    notebook = nbformat.read(ROOT / folder / "tp4-multiclass" / "tp4-multiclass.ipynb", 4)
    return {cell.id: cell.source for cell in notebook.cells}


@pytest.fixture
def report(capsys):
    def run(folder, **replaced):
        cells = code_of(folder)
        names = {"np": np, **vars(multiclass)}
        exec(cells["own_tests"], names)
        exec(cells["sabotage-run"], names | replaced)
        return capsys.readouterr().out

    return run


def test_the_model_answer_catches_all_nine(report):
    text = report("source")
    assert text.count("It catches") == 9 and "stand-in" not in text


def test_tests_that_assert_nothing_miss_all_nine(report):
    idle = dict.fromkeys(TESTS, lambda candidate: None)
    assert report("source", **idle).count("MISSES") == 9


def test_blank_tests_catch_nothing(report):
    text = report("release")
    assert text.count("not written yet") == 3
    assert "catches" not in text


def test_a_test_that_refuses_everything_catches_nothing(report):
    def refuse(candidate):
        raise AssertionError("never")

    text = report("source", **dict.fromkeys(TESTS, refuse))
    assert text.count("fails on your own function") == 3
    assert "catches" not in text


@pytest.fixture(params=["blank", "absent"])
def missed(request):
    """The names of someone who did today's work, and has no `stable_softmax`."""
    names = {"np": np}
    if request.param == "blank":
        exec(code_of("release")["recap"], names)
    for id in ("one_hot", "infer", "softmax_update", "own_tests"):
        exec(code_of("source")[id], names)
    return names


def test_tests_are_tried_without_the_softmax_of_a_missed_lab(missed, capsys):
    before = missed.get("stable_softmax", "absent")
    exec(code_of("source")["sabotage-run"], missed)
    text = capsys.readouterr().out
    assert (text.count("It catches"), text.count("`stable_softmax` is missing")) == (9, 2)
    assert missed.get("stable_softmax", "absent") is before


def test_the_stand_in_is_no_softmax_and_a_test_that_sees_so_is_not_blamed(missed, capsys):
    def exact(candidate):
        W, x = np.array([[0.0, 1.0]]), np.ones(1)
        assert np.allclose(candidate(W, x), multiclass.infer(W, x))

    missed["test_infer"] = exact
    exec(code_of("source")["sabotage-run"], missed)
    text = capsys.readouterr().out
    assert "The stand-in may be why" in text and "is wrong" not in text

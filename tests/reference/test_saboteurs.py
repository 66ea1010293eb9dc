"""The cell of `tp4-multiclass` that tries a student's own tests on sabotaged functions."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_lib.reference import multiclass

ROOT = Path(__file__).parents[2]
TESTS = ("test_one_hot", "test_infer", "test_update")


@pytest.fixture
def report(capsys):
    def run(folder, **replaced):
        notebook = nbformat.read(ROOT / folder / "tp4-multiclass" / "tp4-multiclass.ipynb", 4)
        cells = {cell.id: cell.source for cell in notebook.cells}
        names = {"np": np, **vars(multiclass)}
        exec(cells["own_tests"], names)
        exec(cells["sabotage-run"], names | replaced)
        return capsys.readouterr().out

    return run


def test_the_model_answer_catches_all_nine(report):
    assert report("source").count("It catches") == 9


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

"""The experiments of `tp5-evaluation` take a learning rate as a student may type it."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

NOTEBOOK = Path(__file__).parents[2] / "source" / "tp5-evaluation" / "tp5-evaluation.ipynb"


@pytest.fixture(scope="module")
def read_rates():
    cells = {cell.id: cell.source for cell in nbformat.read(NOTEBOOK, 4).cells}
    names = {"np": np}
    exec(cells["tools"], names)
    return names["read_rates"]


@pytest.mark.parametrize("typed", [0.01, "0,01", " 0.01 ", "1e-2", [0.01], np.float64(0.01)])
def test_one_rate(read_rates, typed):
    assert read_rates(typed) == [0.01]


@pytest.mark.parametrize("typed", [["0,2", 0.1], (0.2, 0.1), np.array([0.2, 0.1])])
def test_several_rates(read_rates, typed):
    assert read_rates(typed) == [0.2, 0.1]


@pytest.mark.parametrize("typed", [(0, 5), "small", "", ..., [], -0.1, "nan", [0.1, None]])
def test_what_is_no_rate_gets_a_message(read_rates, typed, capsys):
    assert read_rates(typed) == []
    assert "Cannot use" in capsys.readouterr().out

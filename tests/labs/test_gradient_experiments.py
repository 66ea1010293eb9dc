"""The experiments of `tp7-gradients`, run from its own cells, show what its text and keys say."""

import runpy

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from whole_runs import REPOSITORY

pytestmark = pytest.mark.slow

NOTEBOOK = nbformat.read(REPOSITORY / "source/tp7-gradients/tp7-gradients.ipynb", 4)
CELLS = {cell.id: cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code"}
RIGHT = runpy.run_path(REPOSITORY / "tests/answers/tp7-gradients.py")["RIGHT"]
DISC = ("disc-picture", "disc-experiment", "threshold-experiment")


@pytest.fixture(autouse=True)
def keep_figures(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


def solved(style=None):
    """The notebook's answers or, given a number, each function in that other right style."""
    names = {"np": np, "ready": lambda *needed: True}
    answers = [cell for cell in CELLS if f"check_{cell}" in CELLS]
    run(names, "toolbox", "bias-choice", *answers)
    if style is not None:
        # Left out: steps too slow for 785 weights, and the sigmoid that returns a list.
        styles = RIGHT | {
            "descent_step": RIGHT["descent_step"][1:2],
            "sigmoid": RIGHT["sigmoid"][1:],
        }
        for sources in styles.values():
            exec(sources[style % len(sources)], names)
    return names


def run(names, *cells):
    for cell in cells:
        exec(CELLS[cell], names)
    return names


def marked(names):
    """The mask of each model of the disc: by the MSE, cross-entropy and the Dice loss."""
    return [(names["X_scan"] @ w > 0).reshape(32, 32) for w in names["models"].values()]


each_style = pytest.mark.parametrize("style", [None, 1, 2])


@each_style
def test_the_best_nudge_is_neither_the_largest_nor_the_smallest(style):
    names = run(solved(style), "nudge-experiment")
    gaps = names["gaps"]
    assert 1e-7 < names["sizes"][np.argmin(gaps)] < 1e-2
    assert min(gaps[0], gaps[-1]) > 1000 * min(gaps)


@pytest.mark.parametrize("style", [None, 0, 1, 2, 3, 4])
def test_right_gradients_pass_the_gradient_check(style):
    names, gaps = solved(style), []
    names["show_gradient_check"] = lambda a, b: gaps.append(np.abs(np.subtract(a, b)).max())
    run(names, "mse-check", "cross-entropy-check", "dice-check")
    assert len(gaps) == 3
    assert max(gaps) < 1e-6


def test_the_gradient_check_shows_a_missing_factor():
    names = run(solved(), "mse-check")
    names["gradient_check"](names["mse"], lambda *both: names["mse_gradient"](*both) / 2)
    (axes,) = plt.gcf().axes
    bars, crosses = [bar.get_height() for bar in axes.patches], axes.lines[0].get_ydata()
    np.testing.assert_allclose(crosses, 2 * np.array(bars), rtol=1e-5)
    assert axes.get_title() == "Largest gap: 2e-02"


@each_style
def test_the_mse_is_stuck_after_a_bad_start_only(style):
    names = solved(style) | {"biases": []}
    run(names, "digits-experiment", "bias-plot")
    curves = [line.get_xydata().tolist() for line in plt.gca().lines]
    assert curves == [[[0, 29], [10, 905]], [[0, 34], [10, 50]]]
    assert (names["mse_errors"], names["cross_entropy_errors"]) == (905, 50)
    assert names["valid_targets"].sum() == 95


def test_the_chosen_biases_are_tried_in_order_with_0_and_10():
    names = run(solved() | {"biases": [10, 9]}, "digits-experiment")
    assert (names["tried"].tolist(), names["by_mse"]) == ([0, 9, 10], [29, 92, 905])


def test_with_patience_the_mse_gets_away():
    heights = run(solved() | {"biases": []}, "digits-experiment", "patience-experiment")["heights"]
    assert min(heights[:500]) > 0.9
    assert heights[-1] < 0.1


@each_style
def test_the_dice_loss_finds_part_of_the_disc_and_a_tuned_threshold_does_as_well(style):
    names = run(solved(style), *DISC)
    disc, (by_mse, _, by_dice) = names["disc"], marked(names)
    assert disc.sum() == 21
    assert (by_mse.sum(), by_dice.sum(), disc[by_dice].sum()) == (0, 20, 6)
    assert [round(np.mean(mask == disc), 3) for mask in (by_mse, by_dice)] == [0.979, 0.972]
    assert names["dice"](disc, by_mse) == names["dice_after_mse"]
    assert round(names["dice"](disc, by_dice), 2) == names["dice_after_dice_loss"]
    assert round(max(names["scores"]), 2) == 0.32
    assert all(a > 0 for _, a in names["models"].values())
    b, a = names["models"]["Dice loss"]
    assert round(-b / a, 1) == 1.3


def test_with_patience_the_mse_joins_cross_entropy_below_the_dice_loss():
    names = run(solved(), DISC[0])
    exec(CELLS[DISC[1]].replace("disc_steps = 500", "disc_steps = 5000"), names)
    by_mse, by_cross_entropy, by_dice = (names["dice"](names["disc"], m) for m in marked(names))
    assert round(by_mse, 2) == round(by_cross_entropy, 2) == 0.17
    assert by_dice > 0.25


def test_the_conclusion_holds_on_other_scans_though_the_dice_varies():
    names, reached = solved(), []
    for name in ("show_scan", "show_masks", "show_thresholds"):
        names[name] = lambda *drawn: None
    for seed in range(20):
        exec(CELLS[DISC[0]].replace("noise_seed = 1", f"noise_seed = {seed}"), names)
        by_mse, _, by_dice = marked(run(names, *DISC[1:]))
        reached.append(names["dice"](names["disc"], by_dice))
        assert not by_mse.any()
        assert 0 < reached[-1] <= max(names["scores"]) + 0.01
    assert max(reached) > 2 * min(reached)

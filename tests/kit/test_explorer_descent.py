"""The explorer of gradient descent: its curves, what the lesson says of it, a student's slopes."""

import re

import numpy as np
import pytest
from kit.test_explorers_of_losses import anywhere, corners, move
from numpy.testing import assert_allclose

from course_lib.kit.explorers.descent import REACH, explore_descent
from course_lib.reference import gradients, losses

GRADIENTS = (gradients.mse_gradient, gradients.cross_entropy_gradient, gradients.dice_gradient)
LOSSES = (losses.mse, gradients.binary_cross_entropy, losses.dice_loss)
YESES = "Yes examples (of 10)"


def shown(explorer, what):
    """One figure of the read-out, for the MSE, cross-entropy and the Dice loss."""
    return [float(each) for each in re.findall(rf"{what} (-?[\d.]*\d)", explorer.text)]


def after(settings, *functions):
    explorer = explore_descent(*functions)
    move(explorer, settings)
    return explorer


def trails(explorer):
    return [axes.lines[1].get_xdata() for axes in explorer.figure.axes]


@pytest.mark.parametrize("count", [1, 7, 9])
def test_the_curves_are_the_three_losses(count):
    targets = (np.arange(10) < count).astype(float)
    for axes, loss in zip(after({YESES: count}).figure.axes, LOSSES, strict=True):
        biases, heights = axes.lines[0].get_data()
        expected = [loss(targets, gradients.sigmoid(np.full(10, bias))) for bias in biases]
        assert_allclose(heights, expected, atol=1e-8)


def test_measured_slopes_walk_as_the_true_gradients_do():
    measured, derived = explore_descent(), explore_descent(*GRADIENTS)
    for settings in anywhere(measured, 12):
        # At the highest rate, cross-entropy's walk is chaotic, and any two slopes drift apart.
        settings["Learning rate"] = min(settings["Learning rate"], 8)
        move(measured, settings)
        move(derived, settings)
        assert_allclose(trails(measured), trails(derived), atol=0.01)
        assert_allclose(shown(derived, "yours:"), shown(derived, "slope"), atol=1.1e-4)


def test_at_every_extreme_the_balls_stay_in_the_picture():
    explorer, pictures = explore_descent(), set()
    for settings in corners(explorer):
        move(explorer, settings)
        pictures.add(explorer.png)
        assert not explorer.problem
        assert np.abs(trails(explorer)).max() < REACH
        for axes in explorer.figure.axes:
            assert max(axes.lines[1].get_ydata()) < axes.get_ylim()[1]
    assert len(pictures) >= 8


def test_two_losses_find_the_true_share_and_dice_goes_past_it():
    mse, cross_entropy, dice = shown(after({"Steps": 50}), "probability")
    assert_allclose([mse, cross_entropy], 0.7, atol=0.005)
    assert dice > 0.9


def test_a_low_rate_does_not_arrive_and_a_high_one_unsettles_cross_entropy_alone():
    assert max(shown(after({"Steps": 50, "Learning rate": 0.1}), "probability")) < 0.6
    mse, cross_entropy, _ = trails(after({"Steps": 50, "Learning rate": 15}))
    assert np.ptp(mse[-10:]) < 0.001
    assert np.ptp(cross_entropy[-10:]) > 1


def test_only_cross_entropy_leaves_a_sure_and_wrong_start():
    explorer = after({"Sure and wrong": None, "Steps": 50})
    assert_allclose(shown(explorer, "bias"), [-8, 0.85, -8], atol=0.05)
    move(explorer, {"Start again": None})
    assert explorer.text == explore_descent().text


def test_only_dice_says_yes_when_yeses_are_rare():
    explorer = after({YESES: 1, "Steps": 50, "Learning rate": 8})
    mse, cross_entropy, dice = shown(explorer, "probability")
    assert_allclose([mse, cross_entropy], 0.1, atol=0.005)
    assert dice > 0.5


@pytest.mark.parametrize("factor", [-1, -1e30])
def test_a_ball_follows_a_students_wrong_gradient_uphill(factor):
    explorer = after({"Steps": 50}, None, lambda *both: factor * GRADIENTS[1](*both))
    assert shown(explorer, "bias")[1] == -REACH
    assert shown(explorer, "slope")[1] < 0 < shown(explorer, "yours:")[0]


def unwritten(targets, logits):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (unwritten, "dice_gradient is not written yet"),
        (lambda targets, logits: 0.5, "dice_gradient should return shape (10,)"),
        (lambda targets, logits: logits / 0, "dice_gradient returned nan or inf"),
    ],
)
def test_a_failing_function_gives_a_message(function, message):
    assert message in explore_descent(*GRADIENTS[:2], function).problem

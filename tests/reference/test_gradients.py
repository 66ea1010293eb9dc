"""The gradients, against SciPy and scikit-learn, and the worked examples of `tp7-gradients`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, rosen, rosen_der
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from course_lib.reference.gradients import (
    binary_cross_entropy,
    cross_entropy_gradient,
    descent_step,
    dice_gradient,
    mse_gradient,
    numerical_gradient,
    sigmoid,
)
from course_lib.reference.losses import dice_loss, mse, softmax

PAIRS = [
    (mse, mse_gradient),
    (binary_cross_entropy, cross_entropy_gradient),
    (dice_loss, dice_gradient),
]
examples = st.lists(st.tuples(st.floats(0, 1), st.floats(-6, 6)), min_size=1, max_size=8).map(
    lambda pairs: np.array(pairs).T
)


def test_sigmoid_is_scipys_and_a_softmax_of_two_classes():
    logits = np.linspace(-50, 50, 201)
    assert_allclose(sigmoid(logits), expit(logits), rtol=1e-12)
    assert_allclose(sigmoid(logits), [softmax(np.array([z, 0]))[0] for z in logits], rtol=1e-12)


def test_binary_cross_entropy_is_scikit_learns_log_loss():
    rng = np.random.default_rng(0)
    targets, p = rng.integers(0, 2, 50), rng.random(50)
    assert binary_cross_entropy(targets, p) == pytest.approx(log_loss(targets, p))


def test_finite_differences_find_the_gradient_of_rosenbrocks_function():
    point = np.random.default_rng(0).normal(size=6)
    assert_allclose(numerical_gradient(rosen, point, 1e-5), rosen_der(point), rtol=1e-7)


@pytest.mark.parametrize(("loss", "gradient"), PAIRS)
@given(examples)
def test_each_gradient_is_the_slope_of_its_loss(loss, gradient, example):
    targets, logits = example

    def of_logits(z):
        return loss(targets, expit(z))

    assert_allclose(gradient(targets, logits), approx_fprime(logits, of_logits, 1e-6), atol=1e-6)
    assert_allclose(
        gradient(targets, logits), numerical_gradient(of_logits, logits, 1e-5), atol=1e-8
    )


@pytest.mark.parametrize(("loss", "gradient"), PAIRS)
def test_a_step_goes_against_the_slope_along_each_weight(loss, gradient):
    rng = np.random.default_rng(1)
    w, data, targets = rng.normal(size=3), rng.normal(size=(7, 3)), rng.random(7)
    slopes = approx_fprime(w, lambda v: loss(targets, expit(data @ v)))
    stepped = descent_step(w, data, gradient(targets, data @ w), 0.3)
    assert_allclose(stepped, w - 0.3 * slopes, atol=1e-6)


def test_descent_on_the_cross_entropy_ends_at_scikit_learns_logistic_regression():
    rng = np.random.default_rng(2)
    data = np.c_[np.ones(80), rng.normal(size=(80, 2))]
    targets = (rng.random(80) < expit(data @ [0.5, 1, -1])).astype(float)
    w = np.zeros(3)
    for _ in range(500):
        w = descent_step(w, data, cross_entropy_gradient(targets, data @ w), 2)
    peer = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(data, targets)
    assert_allclose(w, peer.coef_[0], atol=1e-5)


def test_the_worked_examples():
    assert_allclose(sigmoid(np.log([3, 1 / 3])), [0.75, 0.25])
    assert_allclose(
        numerical_gradient(lambda x: x[0] ** 2 * x[1], np.array([3.0, 2]), 0.1), [12, 9]
    )
    assert_allclose(numerical_gradient(lambda x: x[0] ** 3, np.array([2.0]), 0.5), [12.25])
    assert round(binary_cross_entropy(np.array([1, 0]), np.array([0.8, 0.4])), 3) == 0.367
    data, slopes = np.array([[1, 2], [1, 0], [1, -1]]), np.array([0.3, -0.2, 0.1])
    assert_allclose(descent_step(np.array([1, 0]), data, slopes, 0.5), [0.9, -0.25])
    along_p = dice_gradient(np.array([1, 0, 0, 0]), np.zeros(4)) / 0.25
    assert along_p.round(3).tolist() == [-0.556, 0.111, 0.111, 0.111]


def test_at_a_sure_mistake_the_mse_is_ten_thousand_times_flatter():
    no, sure = np.array([0.0]), np.array([10.0])
    assert sigmoid(sure).round(5) == 0.99995
    assert mse_gradient(no, sure).round(4) == 0.0001
    assert cross_entropy_gradient(no, sure).round(3) == 1


def test_the_lessons_table_of_the_sigmoid():
    p = sigmoid(np.array([-8, -4, -1, 0, 1, 4, 8]))
    rounded = [round(each, digits) for each, digits in zip(p, [4, 3, 2, 1, 2, 3, 4], strict=True)]
    assert rounded == [0.0003, 0.018, 0.27, 0.5, 0.73, 0.982, 0.9997]

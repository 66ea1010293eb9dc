"""Softmax regression: against SciPy and scikit-learn, and on the figures that the lab asks for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sklearn.neural_network import MLPClassifier

from course_lib.kit.data import load_training, load_validation
from course_lib.reference import multiclass
from course_lib.reference.binary import build_data

seeds = st.integers(0, 2**32)


def problem(seed, count=1):
    rng = np.random.default_rng(seed)
    data = np.column_stack([np.ones(count), rng.normal(size=(count, 5))])
    return rng.normal(size=(6, 4)), data, rng.integers(4, size=count)


def test_one_hot_for_the_ten_digits():
    assert np.array_equal([multiclass.one_hot(digit, 10) for digit in range(10)], np.identity(10))


@given(seeds, st.sampled_from([0, 1, 1000]))
def test_infer_is_scipys_softmax_at_any_scale(seed, scale):
    W, (x,), _ = problem(seed)
    assert multiclass.infer(scale * W, x) == pytest.approx(softmax(scale * W.T @ x))


def test_the_first_matrix_fills_its_range():
    W = multiclass.init_matrix(4, 500, np.random.default_rng(0))
    assert W.shape == (5, 500)
    assert 0 <= W.min() < 0.001 and 0.249 < W.max() < 0.25


@given(seeds)
def test_an_update_climbs_the_log_likelihood(seed):
    W, (x,), (label,) = problem(seed)
    slope = approx_fprime(W.ravel(), lambda flat: log_softmax(x @ flat.reshape(W.shape))[label])
    change = multiclass.softmax_update(W, x, label, 0.3) - W
    assert change.ravel() == pytest.approx(0.3 * slope, abs=1e-5)


def test_an_epoch_is_scikit_learns_network_with_no_hidden_layer():
    _, data, labels = problem(0, count=40)
    peer = MLPClassifier(
        (), solver="sgd", alpha=0, momentum=0, batch_size=1, shuffle=False, random_state=0
    )

    def peer_epoch():
        peer.partial_fit(data[:, 1:], labels, classes=range(4))
        return np.vstack([peer.intercepts_[0], peer.coefs_[0]])

    W = multiclass.softmax_epoch(peer_epoch(), data, labels, peer.learning_rate_init)
    assert np.allclose(W, peer_epoch(), rtol=0, atol=1e-12)
    assert np.array_equal(multiclass.classify(W, data), peer.predict(data[:, 1:]))


def test_the_worked_example():
    W = np.array([[0.0, 1, 0], [-2, 0, 1], [5, -3, 0], [1, 0, 2]])
    x = np.array([1.0, 1, 0, 1])
    after = multiclass.softmax_update(W, x, 1, 0.5)
    assert multiclass.infer(W, x).round(3).tolist() == [0.016, 0.117, 0.867]
    assert np.array_equal((after - W).round(3), np.outer(x, [-0.008, 0.441, -0.433]))
    assert multiclass.infer(after, x)[1].round(3) == 0.637


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1234, 1, 2])
def test_the_labs_conclusions_hold_from_any_start(seed):
    (images, digits), (valid_images, valid_digits) = load_training(5000), load_validation(1000)
    data, valid = build_data(images, 127), build_data(valid_images, 127)

    def percent(W, data, labels):
        return 100 * np.mean(multiclass.classify(W, data) != labels)

    history = [multiclass.init_matrix(784, 10, np.random.default_rng(seed))]
    for _ in range(10):
        history.append(multiclass.softmax_epoch(history[-1], data, digits, 0.01))
    halfway, W = history[5], history[10]
    assert percent(W, valid, valid_digits) == pytest.approx(9, abs=0.15)
    assert percent(halfway, valid, valid_digits) == pytest.approx(9.2, abs=0.15)
    assert percent(halfway, data, digits) - percent(W, data, digits) > 1.5
    assert W[1:, 0].reshape(28, 28)[13:17, 13:16].max() < 0  # the hole of the 0

    orders = [np.arange(5000), np.argsort(digits, kind="stable")]
    mixed, tidy = multiclass.errors_by_order(
        history[0], data, digits, valid, valid_digits, 0.01, orders
    )
    assert mixed == pytest.approx(95, abs=2)
    assert tidy == np.sum(valid_digits != 9)  # it always answers 9

    moved = [np.pad(valid_images, [(0, 0), (0, 0), (shift, 0)])[:, :, :28] for shift in (2, 3)]
    two, three = (percent(W, build_data(stack, 127), valid_digits) for stack in moved)
    assert two < 40 and three > 55

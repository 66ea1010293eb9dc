"""Digit 5 against the rest: against scikit-learn, and on the figures that the lab asks for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.linear_model import Perceptron
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import add_dummy_feature, binarize

from course_lib.kit.data import load_training, load_validation
from course_lib.reference import binary, perceptron


def prepared(images, digits):
    return binary.build_data(images, 127), binary.binary_labels(digits, 5)


@pytest.fixture(scope="module")
def training():
    return prepared(*load_training(1000))


@pytest.fixture(scope="module")
def validation():
    return prepared(*load_validation(1000))


@pytest.fixture(scope="module")
def start():
    return binary.init_weights(785, 1.0, np.random.default_rng(1234))


@pytest.fixture(scope="module")
def curves(start, training, validation):
    return {
        eta: binary.learning_curves(start, *training, *validation, eta, 40)
        for eta in (0.1, 0.2, 0.5, 1)
    }


def test_a_vector_is_a_one_then_the_rows():
    vector = binary.to_vector(np.array([[1, 0, 0], [0, 1, 1]], dtype=np.uint8))
    assert vector.dtype == float
    assert vector.tolist() == [1, 1, 0, 0, 0, 1, 1]


@given(arrays(np.uint8, array_shapes(min_dims=3, max_dims=3)), st.integers(0, 255))
def test_data_is_what_scikit_learn_prepares(images, threshold):
    lit = binarize(images.reshape(len(images), -1).astype(float), threshold=threshold)
    assert np.array_equal(binary.build_data(images, threshold), add_dummy_feature(lit))


def test_only_the_chosen_digit_is_positive():
    assert binary.binary_labels(np.array([7, 2, 1], np.uint8), 2).tolist() == [-1, 1, -1]


def test_alpha_scales_the_draws_of_the_seed(start):
    assert start[:3].round(3).tolist() == [0.977, 0.38, 0.923]
    assert np.array_equal(binary.init_weights(785, 0.5, np.random.default_rng(1234)), start / 2)


@given(st.integers(0, 2**32))
def test_errors_are_the_cells_of_the_confusion_matrix(seed):
    rng = np.random.default_rng(seed)
    w, data = rng.integers(-2, 3, 4), rng.integers(-1, 2, (30, 4))  # many scores are 0
    labels = rng.choice([-1, 1], 30)
    matrix = confusion_matrix(labels > 0, data @ w > 0, labels=[False, True])
    assert binary.false_positives_negatives(w, data, labels) == (matrix[0, 1], matrix[1, 0])
    assert binary.count_errors(w, data, labels) == 30 - np.trace(matrix)


def test_curves_follow_scikit_learns_perceptron(training, validation):
    peer = Perceptron(fit_intercept=False, shuffle=False)
    expected = [], []
    for _ in range(8):
        peer.partial_fit(*training, classes=[-1, 1])
        for errors, (data, labels) in zip(expected, (training, validation), strict=True):
            errors.append(np.sum(peer.predict(data) != labels))
    assert binary.learning_curves(np.zeros(785), *training, *validation, 1.0, 8) == expected


def test_the_baselines(start, validation):
    assert binary.false_positives_negatives(np.zeros(785), *validation) == (0, 95)
    assert binary.false_positives_negatives(start, *validation) == (905, 0)


def test_each_eta_ends_with_no_training_error_and_about_fifty_others(curves):
    assert [(a[-1], b[-1]) for a, b in curves.values()] == [(0, 50), (0, 45), (0, 50), (0, 54)]


def test_validation_has_one_lowest_point(curves):
    points = [(n, eta, i) for eta, pair in curves.items() for i, n in enumerate(pair[1], 1)]
    assert sorted(points)[:2] == [(38, 1, 2), (39, 0.2, 6)]


def test_the_kinds_of_error_with_eta_one(start, training, validation):
    w, _ = perceptron.train(start, *training, 1.0, 40)
    assert binary.false_positives_negatives(w, *validation) == (36, 18)


@pytest.mark.parametrize("eta", [0.5, 1, 2, 8])
def test_from_zero_eta_only_scales_the_weights(eta, training, validation):
    w, updates = perceptron.train(np.zeros(785), *training, eta, 40)
    assert (np.count_nonzero(updates), sum(updates)) == (33, 619)
    assert binary.count_errors(w, *training) == 0
    assert binary.false_positives_negatives(w, *validation) == (29, 24)
    peer = Perceptron(fit_intercept=False, shuffle=False, max_iter=40, tol=None).fit(*training)
    assert np.array_equal(w, eta * peer.coef_[0])

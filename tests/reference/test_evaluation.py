from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics

from course_lib.kit.data import load_test, load_training, load_validation, load_whole_training_file
from course_lib.reference.binary import build_data
from course_lib.reference.evaluation import (
    confusion_matrix,
    errors_by_size,
    least_confident,
    mean_images,
    mean_log_likelihood,
    precision_recall,
)
from course_lib.reference.multiclass import classify, init_matrix, softmax_epoch

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(1, 30)
class_counts = st.integers(2, 7)


@given(generators, sizes, class_counts)
def test_mean_log_likelihood_is_minus_the_log_loss_of_scikit_learn(rng, n, k):
    W, data, labels = rng.normal(size=(4, k)), rng.normal(size=(n, 4)), rng.integers(k, size=n)
    loss = metrics.log_loss(labels, softmax(data @ W, axis=1), labels=range(k))
    assert mean_log_likelihood(W, data, labels) == pytest.approx(-loss)


def test_zero_weights_score_minus_ln_k():
    score = mean_log_likelihood(np.zeros((2, 10)), np.ones((3, 2)), np.array([0, 4, 9]))
    assert score == pytest.approx(-np.log(10))


def test_mean_log_likelihood_is_finite_where_the_probability_underflows():
    assert mean_log_likelihood(np.array([[0.0, 1000.0]]), np.ones((1, 1)), np.array([0])) == -1000


@given(generators, sizes, class_counts)
def test_mean_images_times_their_counts_give_each_class_its_sum(rng, n, k):
    images = rng.integers(256, size=(n, 2, 3), dtype=np.uint8)
    predictions = rng.integers(k, size=n)
    members = np.eye(k)[predictions]
    counts = members.sum(axis=0)
    means = mean_images(images, predictions, k)
    assert means * counts[:, None, None] == pytest.approx(np.tensordot(members.T, images, 1))
    assert not means[counts == 0].any()


@given(generators, sizes, class_counts, sizes)
def test_least_confident_is_the_start_of_the_sorted_right_answers(rng, n, k, count):
    probabilities, labels = rng.dirichlet(np.ones(k), size=n), rng.integers(k, size=n)
    ranked = sorted((max(p), i) for i, p in enumerate(probabilities) if p[labels[i]] == max(p))
    assert list(least_confident(probabilities, labels, count)) == [i for _, i in ranked[:count]]


@given(generators, sizes, class_counts)
def test_confusion_matrix_is_the_transpose_of_scikit_learn_s(rng, n, k):
    labels, predictions = rng.integers(k, size=(2, n))
    theirs = metrics.confusion_matrix(labels, predictions, labels=range(k))
    assert np.array_equal(confusion_matrix(labels, predictions, k), theirs.T)


@given(generators, sizes, class_counts)
def test_precision_and_recall_are_those_of_scikit_learn(rng, n, k):
    labels, predictions = rng.integers(k, size=(2, n))
    theirs = metrics.precision_recall_fscore_support(
        labels, predictions, labels=range(k), zero_division=0
    )
    ours = precision_recall(confusion_matrix(labels, predictions, k))
    np.testing.assert_allclose(ours, theirs[:2])


def prepared(digits):
    images, labels = digits
    return build_data(images, 127), labels


@cache
def trained(eta, size=5000, seed=1234):
    data, labels = prepared(load_training(size))
    W = init_matrix(784, 10, np.random.default_rng(seed))
    for _ in range(10):
        W = softmax_epoch(W, data, labels, eta)
    return W


def errors(W, digits):
    data, labels = prepared(digits)
    return np.count_nonzero(classify(W, data) != labels)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("eta", "count", "score"),
    [(0.005, 85, -0.302), (0.01, 90, -0.319), (0.02, 99, -0.363), (0.05, 111, -0.521)],
)
def test_the_sweep_of_eta(eta, count, score):
    W, validation = trained(eta), load_validation()
    assert errors(W, validation) == count
    assert mean_log_likelihood(W, *prepared(validation)) == pytest.approx(score, abs=5e-4)


@pytest.mark.slow
def test_a_large_eta_is_mostly_right_yet_scores_below_an_untrained_model():
    W, validation = trained(0.5), load_validation()
    assert 100 <= errors(W, validation) <= 160
    assert -8 < mean_log_likelihood(W, *prepared(validation)) < -4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "count"), [(100, 292), (300, 190), (1000, 131), (3000, 98), (10_000, 88)]
)
def test_the_sweep_of_the_training_size(size, count):
    W = init_matrix(784, 10, np.random.default_rng(1234))
    sets = *prepared(load_training(size)), *prepared(load_validation())
    (seen,), (unseen,) = errors_by_size(W, *sets, 0.01, 10, [size])
    assert unseen == pytest.approx(count / 10)
    assert (seen > 0) == (size >= 1000) and seen < unseen


# Right versions of `init_matrix` can lay their draws out differently: hence a second seed.
@pytest.mark.slow
@pytest.mark.parametrize("seed", [1234, 1])
def test_the_audit_has_one_answer(seed):
    data, labels = prepared(load_validation())
    matrix = confusion_matrix(labels, classify(trained(0.01, seed=seed), data), 10)
    wrong = matrix - np.diag(np.diag(matrix))
    assert (wrong[5, 3], wrong[9, 7]) == (11, 8)
    assert np.count_nonzero(wrong > 6) == 2
    precision, recall = precision_recall(matrix)
    assert (precision.argmin(), recall.argmin()) == (8, 3)


@pytest.mark.slow
@pytest.mark.parametrize("eta", [0.001, 0.015])
def test_3000_images_are_enough_at_both_ends_of_the_admitted_rates(eta):
    few, enough, most = (errors(trained(eta, n), load_validation()) for n in (1000, 3000, 10_000))
    assert enough <= most + 30 < few


@pytest.mark.slow
def test_the_last_run():
    images, labels = load_whole_training_file()
    W = init_matrix(784, 10, np.random.default_rng(1234))
    for part in np.split(np.arange(60_000), 12) * 5:
        W = softmax_epoch(W, build_data(images[part], 127), labels[part], 0.005)
    assert errors(W, load_test()) == 929

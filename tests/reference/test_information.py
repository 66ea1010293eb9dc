import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.metrics import log_loss

from course_lib.reference.information import (
    cross_entropy,
    cross_entropy_index,
    entropy,
    log_softmax,
    nll_loss,
    stable_softmax,
)
from course_lib.reference.losses import softmax


def distributions(size, least):
    """Probabilities made from whole counts of `least` or more: with 0, some are exactly 0."""
    counts = arrays(int, size, elements=st.integers(least, 30)).filter(np.any)
    return counts.map(lambda counts: counts / counts.sum())


def logit_vectors(limit):
    return arrays(float, st.integers(1, 8), elements=st.floats(-limit, limit))


sizes = st.integers(2, 8)
references_and_estimates = sizes.flatmap(
    lambda size: st.tuples(distributions(size, 0), distributions(size, 1))
)


@pytest.mark.parametrize(("red", "expected"), [(14, 0.6909), (26, 0.3927), (30, 0), (15, 0.6931)])
def test_entropy_of_the_boxes_of_thirty_marbles(red, expected):
    assert entropy(np.array([red, 30 - red]) / 30) == pytest.approx(expected, abs=5e-5)


@given(distributions(sizes, 0))
def test_entropy_agrees_with_scipy_and_lies_between_zero_and_ln_k(p):
    assert entropy(p) == pytest.approx(stats.entropy(p))
    assert 0 <= entropy(p) <= np.log(len(p)) + 1e-12


@given(st.floats(0.01, 0.99))
def test_the_slope_of_the_two_outcome_entropy_is_the_one_proved(p):
    above, below = (entropy(np.array([q, 1 - q])) for q in (p + 1e-6, p - 1e-6))
    assert (above - below) / 2e-6 == pytest.approx(np.log(1 - p) - np.log(p), abs=1e-6)


@given(references_and_estimates)
def test_cross_entropy_exceeds_the_entropy_by_scipys_divergence(pair):
    reference, estimate = pair
    excess = cross_entropy(reference, estimate) - entropy(reference)
    assert excess == pytest.approx(stats.entropy(reference, estimate), abs=1e-12)
    assert excess >= -1e-12


@given(distributions(sizes, 1), st.integers(0, 7))
def test_the_vector_and_index_forms_agree_with_scikit_learn(estimate, draw):
    classes = np.arange(len(estimate))
    label = draw % len(estimate)
    expected = log_loss([label], [estimate], labels=classes)
    assert cross_entropy_index(label, estimate) == pytest.approx(expected)
    assert cross_entropy(1.0 * (classes == label), estimate) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reference", "estimate", "expected"),
    [
        ([0, 1, 0], [0.2, 0.7, 0.1], 0.357),
        ([0.8, 0.2, 0], [0.2, 0.7, 0.1], 1.359),
        ([0, 1, 0], [0, 1, 0], 0),
        ([1, 0], [np.exp(-1), 1 - np.exp(-1)], 1),
        (np.eye(10)[3], np.full(10, 0.1), np.log(10)),
    ],
)
def test_cross_entropy_of_the_taught_examples(reference, estimate, expected):
    loss = cross_entropy(np.array(reference), np.array(estimate))
    assert loss == pytest.approx(expected, abs=5e-4)


@given(logit_vectors(1000))
def test_the_stable_forms_agree_with_scipy_on_huge_logits(logits):
    assert_allclose(stable_softmax(logits), special.softmax(logits), atol=1e-12)
    assert_allclose(log_softmax(logits), special.log_softmax(logits), atol=1e-12)


@given(logit_vectors(50))
def test_both_routes_from_logits_give_one_loss(logits):
    by_probabilities = cross_entropy_index(0, softmax(logits))
    assert nll_loss(0, log_softmax(logits)) == pytest.approx(by_probabilities, abs=1e-12)


def test_the_shift_saves_float32_from_overflow():
    logits = np.array([80, 89, 90], np.float32)
    with np.errstate(all="ignore"):
        assert np.isnan(softmax(logits)).any()
    assert_allclose(100 * stable_softmax(logits), [0.003, 26.893, 73.103], atol=5e-4)


def test_log_softmax_stays_finite_where_a_probability_underflows():
    logits = np.array([2, 108, 110], np.float32)
    assert stable_softmax(logits)[0] == 0
    assert_allclose(100 * stable_softmax(logits), [0, 11.92, 88.08], atol=5e-3)
    assert_allclose(log_softmax(logits), [-108.127, -2.127, -0.127], atol=5e-4)
    assert log_softmax(np.array([0.0, 1000.0])).tolist() == [-1000, 0]


@pytest.mark.parametrize(
    ("dtype", "low", "high"), [(np.float32, -103.97, 88.72), (np.float64, -745.13, 709.78)]
)
def test_the_taught_limits_of_the_exponential(dtype, low, high):
    with np.errstate(all="ignore"):
        under, least, most, over = np.exp(np.array([low - 0.01, low, high, high + 0.01], dtype))
    assert 0 == under < least < most < over == np.inf

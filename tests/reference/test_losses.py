import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose
from scipy import special
from sklearn.metrics import f1_score, mean_squared_error

from course_lib.reference.losses import dice, dice_loss, mse, softmax


def pairs(elements):
    """Two float arrays of one shape, of up to three dimensions."""
    return array_shapes(max_dims=3, max_side=4).flatmap(
        lambda shape: st.tuples(*[arrays(float, shape, elements=elements)] * 2)
    )


logit_vectors = arrays(float, st.integers(1, 8), elements=st.floats(-50, 50))


@pytest.mark.parametrize(
    ("reference", "estimate", "expected"),
    [([6, 1, 5, 3, 5], [10, 1, 2, 3, 5], 5), ([1, 2, 3, 4], [-1, 4, 5, 2], 4)],
)
def test_mse_of_the_taught_examples(reference, estimate, expected):
    assert mse(np.array(reference, float), np.array(estimate, float)) == expected


@given(pairs(st.floats(-1e3, 1e3)))
def test_mse_agrees_with_scikit_learn_on_any_shape(pair):
    reference, estimate = pair
    assert mse(*pair) == pytest.approx(mean_squared_error(reference.ravel(), estimate.ravel()))


@pytest.mark.parametrize(
    ("reference", "estimate", "expected"),
    [
        ([1, 1, 0], [1, 1, 0], 1),
        ([1, 0, 0], [0, 1, 1], 0),
        ([0, 0], [0, 0], 1),
        ([0, 0], [0, 0.1], 0),
        ([0.5, 0.5], [0.5, 0.5], 0.5),
        ([1, 0, 0], [0.8, 0.2, 0], 0.8),
        ([1, 1, 0, 0], [0.9, 0.6, 0.3, 0.2], 0.75),
    ],
)
def test_dice_and_its_loss_on_the_taught_examples(reference, estimate, expected):
    masks = np.array(reference, float), np.array(estimate, float)
    assert dice(*masks) == pytest.approx(expected)
    assert dice_loss(*masks) == pytest.approx(1 - expected)


@given(pairs(st.sampled_from([0.0, 1.0])))
def test_dice_of_binary_masks_is_scikit_learns_f1_score(pair):
    reference, estimate = pair
    expected = f1_score(reference.ravel(), estimate.ravel(), zero_division=1.0)
    assert dice(reference, estimate) == pytest.approx(expected)


@given(pairs(st.floats(0, 1)))
def test_soft_dice_is_symmetric_bounded_and_blind_to_background(pair):
    reference, estimate = pair
    score = dice(reference, estimate)
    assert 0 <= score <= 1
    assert dice(estimate, reference) == score
    assert dice(np.pad(reference, 2), np.pad(estimate, 2)) == pytest.approx(score)


@pytest.mark.parametrize(
    ("logits", "percentages"),
    [
        ([-1, 1, 3], [1.59, 11.73, 86.68]),
        (np.log([1, 1, 3]), [20, 20, 60]),
        ([1, 1, 1, 1], [25, 25, 25, 25]),
        ([2, 8, 9], [0.07, 26.88, 73.06]),
        ([12, 18, 19], [0.07, 26.88, 73.06]),
        ([4, 16, 18], [0, 11.92, 88.08]),
    ],
)
def test_softmax_of_the_taught_examples(logits, percentages):
    assert_allclose(100 * softmax(np.array(logits)), percentages, atol=0.005)


@given(logit_vectors)
def test_softmax_agrees_with_scipy(logits):
    assert_allclose(softmax(logits), special.softmax(logits), rtol=1e-12)


@given(logit_vectors, st.floats(-50, 50))
def test_softmax_is_a_distribution_that_a_shift_does_not_change(logits, shift):
    probabilities = softmax(logits)
    assert np.all((probabilities > 0) & (probabilities <= 1))
    assert probabilities.sum() == pytest.approx(1)
    assert_allclose(softmax(logits + shift), probabilities, rtol=1e-12)


@given(arrays(float, st.integers(2, 8), elements=st.floats(-5, 5)), st.floats(0.1, 5))
def test_raising_a_logit_raises_its_probability_and_lowers_the_others(logits, step):
    raised = logits.copy()
    raised[0] += step
    change = softmax(raised) - softmax(logits)
    assert change[0] > 0
    assert np.all(change[1:] < 0)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import vq
from sklearn.cluster import KMeans
from sklearn.metrics.cluster import contingency_matrix

from course_lib.kit.data import load_training
from course_lib.reference.clustering import assign, inertia, kmeans, move_centres, purity


def points(most):
    shapes = st.tuples(st.integers(1, most), st.just(2))
    return arrays(float, shapes, elements=st.integers(-9, 9))


def scikit_learn(data, start, moves):
    return KMeans(len(start), init=start, n_init=1, max_iter=moves, tol=0).fit(data)


@pytest.mark.parametrize("size", [1, 2, 7])
@pytest.mark.parametrize("moves", [1, 2, 100])
def test_a_run_agrees_with_scikit_learn(size, moves):
    data = np.random.default_rng(size).normal(size=(80, size))
    centres, assignments = kmeans(data, data[:4], moves)
    peer = scikit_learn(data, data[:4], moves)
    assert_allclose(centres, peer.cluster_centers_)
    assert_array_equal(assignments, peer.labels_)
    assert inertia(data, assignments, centres) == pytest.approx(peer.inertia_)


@given(points(12), points(4))
def test_assign_agrees_with_scipy_even_on_ties(data, centres):
    assert_array_equal(assign(data, centres), vq(data, centres)[0])


def test_an_empty_cluster_keeps_its_centre_and_integers_are_not_truncated():
    centres = np.array([[7], [0]])
    moved = move_centres(np.array([[1], [2]]), np.array([1, 1]), centres)
    assert moved.tolist() == [[7], [1.5]]
    assert centres.tolist() == [[7], [0]]


@given(points(12), points(4))
def test_neither_step_raises_the_inertia(data, centres):
    assignments = assign(data, centres)
    moved = move_centres(data, assignments, centres)
    between = inertia(data, assignments, moved)
    assert between <= inertia(data, assignments, centres) + 1e-9
    assert inertia(data, assign(data, moved), moved) <= between + 1e-9


@given(points(12), points(4), st.integers(1, 4))
def test_the_assignments_are_those_of_the_returned_centres(data, start, moves):
    centres, assignments = kmeans(data, start, moves)
    assert_array_equal(assignments, assign(data, centres))


@given(arrays(int, (2, 15), elements=st.integers(0, 9)))
def test_purity_agrees_with_the_contingency_table(pairs):
    assignments, labels = pairs
    expected = contingency_matrix(labels, assignments).max(axis=0).sum() / 15
    assert purity(assignments, labels) == pytest.approx(expected)


@pytest.mark.slow
def test_two_thousand_digits_from_the_first_ten():
    images, labels = load_training(2000)
    data = images.reshape(2000, -1) / 255
    centres, assignments = kmeans(data, data[:10], 100)
    peer = scikit_learn(data, data[:10], 100)
    assert peer.n_iter_ == 35
    assert_array_equal(assignments, peer.labels_)
    assert_allclose(centres, peer.cluster_centers_, atol=1e-12)
    assert inertia(data, assignments, centres) == pytest.approx(76_159.68, abs=0.005)
    assert purity(assignments, labels) == 0.6035

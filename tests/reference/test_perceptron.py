import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import Perceptron

from course_lib.reference.perceptron import epoch, predict, separator, train, update

CORNERS = np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])
AND = np.array([-1, -1, -1, 1])
XNOR = np.array([1, -1, -1, 1])
halves = st.integers(-20, 20).map(lambda n: n / 2)
triples = arrays(float, 3, elements=halves)


def scikit_learn(w, data, labels, eta, epochs):
    model = Perceptron(fit_intercept=False, shuffle=False, eta0=eta, max_iter=epochs, tol=None)
    return model.fit(data, labels, coef_init=w.copy())


@pytest.mark.parametrize("size", [2, 3, 11])
@pytest.mark.parametrize("eta", [0.1, 1.0])
def test_weights_and_predictions_agree_with_scikit_learn(size, eta):
    rng = np.random.default_rng(size)
    data = np.c_[np.ones(30), rng.normal(size=(30, size - 1))]
    labels, start = rng.choice([-1, 1], 30), rng.normal(size=size)
    w, _ = train(start, data, labels, eta, 6)
    model = scikit_learn(start, data, labels, eta, 6)
    assert w == pytest.approx(model.coef_[0])
    assert [predict(w, x) for x in data] == model.predict(data).tolist()


@given(triples, st.sampled_from([AND, XNOR]))
def test_ties_are_broken_as_in_scikit_learn(start, labels):
    w, _ = train(start, CORNERS, labels, 0.5, 5)
    assert np.array_equal(w, scikit_learn(start, CORNERS, labels, 0.5, 5).coef_[0])


@pytest.mark.parametrize("y", [-1, 1])
def test_the_boundary_predicts_minus_one_and_updates_for_both_labels(y):
    w, x = np.array([-2, 1, 1]), np.array([1, 1, 1])
    assert predict(w, x) == -1
    assert np.array_equal(update(w, x, y, 0.5), w + y / 2)


@given(triples, triples, st.sampled_from([-1, 1]))
def test_an_update_moves_the_score_toward_the_label(w, x, y):
    before = y * (w @ x)
    gain = y * (update(w, x, y, 0.5) @ x) - before
    assert gain == (0 if before > 0 else 0.5 * x @ x)


@given(triples.filter(lambda w: w[2] != 0), halves)
def test_the_separator_scores_zero(w, x1):
    assert w @ [1, x1, separator(w, x1)] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("start", "epochs", "final"),
    [
        ([3.5, -1.5, 10], 11, [-5.5, 2.5, 4]),
        ([0, 0, 0], 8, [-4, 3, 2]),
        ([-4, 1, 1], 1, [-3, 2, 2]),
    ],
)
def test_and_is_learned(start, epochs, final):
    w, updates = train(np.array(start), CORNERS, AND, 1, 50)
    assert (w.tolist(), updates.index(0), len(updates)) == (final, epochs, epochs + 1)


def test_random_starts_converge_on_and_in_one_to_seven_epochs():
    starts = np.random.default_rng(1234).random((10_000, 3))
    epochs = [train(start, CORNERS, AND, 1, 50)[1].index(0) for start in starts]
    assert (min(epochs), max(epochs)) == (1, 7)


@given(triples)
def test_xnor_settles_on_four_updates_that_cancel_out(start):
    w, updates = train(start, CORNERS, XNOR, 1, 100)
    assert len(updates) == 100
    after, count = epoch(w, CORNERS, XNOR, 1)
    assert (after.tolist(), count) == (w.tolist(), 4)

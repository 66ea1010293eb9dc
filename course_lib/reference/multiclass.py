"""Softmax regression, learned one example at a time. W is (D + 1) x K; row 0 holds the biases."""

import numpy as np

from course_lib.reference.information import stable_softmax


def one_hot(label: int, n_classes: int) -> np.ndarray:
    """Zeros, with a 1 at the label."""
    return np.eye(n_classes)[label]


def infer(W: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The probability of each class: softmax(x W)."""
    return stable_softmax(x @ W)


def init_matrix(n_pixels: int, n_classes: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform draws in [0, 1 / n_pixels), with one more row for the biases."""
    return rng.random((n_pixels + 1, n_classes)) / n_pixels


def softmax_update(W: np.ndarray, x: np.ndarray, label: int, eta: float) -> np.ndarray:
    """One step up the gradient of ln p(label): W - eta x ⊗ (p - one-hot)."""
    return W - eta * np.outer(x, infer(W, x) - one_hot(label, W.shape[1]))


def softmax_epoch(W: np.ndarray, data: np.ndarray, labels: np.ndarray, eta: float) -> np.ndarray:
    """The weights after one update for each example, in order."""
    for x, label in zip(data, labels, strict=True):
        W = softmax_update(W, x, label, eta)
    return W


def classify(W: np.ndarray, data: np.ndarray) -> np.ndarray:
    """Each row's most probable class, which is that of its highest score."""
    return np.argmax(data @ W, axis=1)


def errors_by_order(
    W: np.ndarray,
    data: np.ndarray,
    labels: np.ndarray,
    valid_data: np.ndarray,
    valid_labels: np.ndarray,
    eta: float,
    orders: np.ndarray,
) -> list[int]:
    """The validation errors after one epoch from W, for each order of the examples."""
    models = (softmax_epoch(W, data[order], labels[order], eta) for order in orders)
    return [int(np.sum(classify(model, valid_data) != valid_labels)) for model in models]

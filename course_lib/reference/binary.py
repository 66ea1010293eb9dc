"""One digit against the rest: images as a perceptron's examples, and how to count its errors."""

import numpy as np

from course_lib.reference.images import binarize
from course_lib.reference.perceptron import epoch, predict


def to_vector(binary: np.ndarray) -> np.ndarray:
    """A constant 1, then the pixels row by row, as floats."""
    return np.concatenate([[1.0], binary.ravel()])


def build_data(images: np.ndarray, threshold: float) -> np.ndarray:
    """One row for each image: binarized, then as a vector."""
    return np.array([to_vector(binarize(image, threshold)) for image in images])


def binary_labels(labels: np.ndarray, positive: int) -> np.ndarray:
    """+1 for the digit `positive`, -1 for the others."""
    return np.where(labels == positive, 1, -1)


def init_weights(size: int, alpha: float, rng: np.random.Generator) -> np.ndarray:
    """Uniform draws in [0, alpha)."""
    return alpha * rng.random(size)


def predictions(w: np.ndarray, data: np.ndarray) -> np.ndarray:
    """The perceptron's answer, +1 or -1, for each row."""
    return np.array([predict(w, x) for x in data])


def count_errors(w: np.ndarray, data: np.ndarray, labels: np.ndarray) -> int:
    """How many predictions differ from their label."""
    return int(np.sum(predictions(w, data) != labels))


def false_positives_negatives(
    w: np.ndarray, data: np.ndarray, labels: np.ndarray
) -> tuple[int, int]:
    """How many negative examples are called positive, and how many positive ones negative."""
    predicted = predictions(w, data)
    return int(np.sum(predicted > labels)), int(np.sum(predicted < labels))


def learning_curves(
    w: np.ndarray,
    train_data: np.ndarray,
    train_labels: np.ndarray,
    valid_data: np.ndarray,
    valid_labels: np.ndarray,
    eta: float,
    n_epochs: int,
) -> tuple[list[int], list[int]]:
    """The training errors and the validation errors, counted after each epoch."""
    train_errors, valid_errors = [], []
    for _ in range(n_epochs):
        w, _updates = epoch(w, train_data, train_labels, eta)
        train_errors.append(count_errors(w, train_data, train_labels))
        valid_errors.append(count_errors(w, valid_data, valid_labels))
    return train_errors, valid_errors


def curves_by_rate(
    w: np.ndarray,
    train_data: np.ndarray,
    train_labels: np.ndarray,
    valid_data: np.ndarray,
    valid_labels: np.ndarray,
    etas: np.ndarray,
    n_epochs: int,
) -> tuple[list[list[int]], list[list[int]]]:
    """The training curves and the validation curves: one of each for each rate, all from `w`."""
    sets = train_data, train_labels, valid_data, valid_labels
    runs = [learning_curves(w, *sets, eta, n_epochs) for eta in etas]
    return [run[0] for run in runs], [run[1] for run in runs]

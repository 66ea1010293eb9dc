"""Judging a classifier: how likely it finds the truth, and which errors it makes."""

import numpy as np

from course_lib.reference.information import log_softmax
from course_lib.reference.multiclass import classify, softmax_epoch


def mean_log_likelihood(W: np.ndarray, data: np.ndarray, labels: np.ndarray) -> float:
    """The mean of ln(probability of the true class): minus the mean cross-entropy."""
    return float(np.mean([log_softmax(x @ W)[y] for x, y in zip(data, labels, strict=True)]))


def error_percent(W: np.ndarray, data: np.ndarray, labels: np.ndarray) -> float:
    """The share of the examples that are classified wrongly, in per cent."""
    return float(100 * np.mean(classify(W, data) != labels))


def errors_by_size(
    W: np.ndarray,
    data: np.ndarray,
    labels: np.ndarray,
    valid_data: np.ndarray,
    valid_labels: np.ndarray,
    eta: float,
    n_epochs: int,
    sizes: np.ndarray,
) -> tuple[list[float], list[float]]:
    """For each size, train from W on that many examples: the errors on them, and in validation."""
    on_training, on_validation = [], []
    for size in sizes:
        trained = W
        for _ in range(n_epochs):
            trained = softmax_epoch(trained, data[:size], labels[:size], eta)
        on_training.append(error_percent(trained, data[:size], labels[:size]))
        on_validation.append(error_percent(trained, valid_data, valid_labels))
    return on_training, on_validation


def mean_images(images: np.ndarray, predictions: np.ndarray, n_classes: int) -> np.ndarray:
    """The mean of the images predicted as each class; zeros for a class never predicted."""
    means = np.zeros((n_classes, *images.shape[1:]))
    for k in np.unique(predictions):
        means[k] = images[predictions == k].mean(axis=0)
    return means


def least_confident(probabilities: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` right answers of lowest probability, lowest first."""
    right = np.flatnonzero(probabilities.argmax(axis=1) == labels)
    confidence = probabilities[right, labels[right]]
    return right[np.argsort(confidence)][:count]


def confusion_matrix(labels: np.ndarray, predictions: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts of examples: the row is the predicted class, the column the true one."""
    matrix = np.zeros((n_classes, n_classes), dtype=int)
    np.add.at(matrix, (predictions, labels), 1)
    return matrix


def precision_recall(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each class's share of right answers in its row, and in its column; 0 where that is empty."""
    right = np.diag(matrix)
    predicted, actual = matrix.sum(axis=1), matrix.sum(axis=0)
    return right / np.maximum(predicted, 1), right / np.maximum(actual, 1)

"""Three losses of the probabilities p = sigmoid(logits), their gradients, and gradient descent.

Each loss's gradient is taken with respect to the logits. Targets t lie from 0 to 1.
"""

from collections.abc import Callable

import numpy as np


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The probability that each logit stands for. Its slope is p (1 - p)."""
    return 1 / (1 + np.exp(-logits))


def numerical_gradient(f: Callable[[np.ndarray], float], point: np.ndarray, h: float) -> np.ndarray:
    """The central difference of f along each coordinate of the point."""
    nudges = h * np.eye(len(point))
    return np.array([(f(point + nudge) - f(point - nudge)) / (2 * h) for nudge in nudges])


def binary_cross_entropy(targets: np.ndarray, p: np.ndarray) -> float:
    """The mean cross-entropy of the estimates (p, 1 - p) against the references (t, 1 - t)."""
    return float(-np.mean(targets * np.log(p) + (1 - targets) * np.log(1 - p)))


def mse_gradient(targets: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """2 (p - t) / n, times the sigmoid's slope."""
    p = sigmoid(logits)
    return 2 * (p - targets) / len(p) * p * (1 - p)


def cross_entropy_gradient(targets: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """(p - t) / n: the slopes of the logarithms cancel the sigmoid's."""
    return (sigmoid(logits) - targets) / len(logits)


def dice_gradient(targets: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The quotient rule on the Dice loss, 1 - 2 overlap / total, times the sigmoid's slope."""
    p = sigmoid(logits)
    overlap, total = np.sum(targets * p), np.sum(targets) + np.sum(p)
    return 2 * (overlap - targets * total) / total**2 * p * (1 - p)


def descent_step(w: np.ndarray, data: np.ndarray, slopes: np.ndarray, eta: float) -> np.ndarray:
    """The weights after one step downhill, given the loss's slope along each logit of data @ w."""
    return w - eta * slopes @ data


def errors_by_bias(
    learn: Callable[[np.ndarray], np.ndarray],
    biases: np.ndarray,
    data: np.ndarray,
    targets: np.ndarray,
) -> list[int]:
    """The errors of the model that `learn` makes of each bias, with every other weight at 0."""
    starts = np.outer(biases, np.eye(data.shape[1])[0])
    return [int(np.sum((data @ learn(start) > 0) != targets)) for start in starts]

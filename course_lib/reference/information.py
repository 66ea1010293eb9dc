"""Entropy and cross-entropy in nats, and the forms of softmax that survive large logits."""

import numpy as np

from course_lib.reference.losses import softmax


def entropy(p: np.ndarray) -> float:
    """The mean surprise of an outcome drawn from p, with 0 ln 0 = 0."""
    return cross_entropy(p, p)


def cross_entropy(reference: np.ndarray, estimate: np.ndarray) -> float:
    """The mean surprise of one who believes the estimate, when outcomes follow the reference."""
    possible = reference > 0
    return float(np.sum(reference[possible] * -np.log(estimate[possible])))


def cross_entropy_index(label: int, estimate: np.ndarray) -> float:
    """The cross-entropy against the one-hot reference whose 1 is at the label."""
    return float(-np.log(estimate[label]))


def stable_softmax(logits: np.ndarray) -> np.ndarray:
    """The softmax of one vector, shifted so that no exponential exceeds 1."""
    return softmax(logits - np.max(logits))


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """The logarithm of the softmax. It is finite, since one term of the sum is exactly 1."""
    shifted = logits - np.max(logits)
    return shifted - np.log(np.sum(np.exp(shifted)))


def nll_loss(label: int, log_probabilities: np.ndarray) -> float:
    """The negative log-likelihood of the label."""
    return float(-log_probabilities[label])

"""How far an estimate is from its reference, and how scores become probabilities."""

import numpy as np


def mse(reference: np.ndarray, estimate: np.ndarray) -> float:
    """The mean of the squared differences, over every entry."""
    return float(np.mean((reference - estimate) ** 2))


def dice(reference: np.ndarray, estimate: np.ndarray) -> float:
    """Twice the overlap of two binary or soft masks, over their total size; 1 if both are empty."""
    overlap = np.sum(reference * estimate)
    total = np.sum(reference) + np.sum(estimate)
    return float(2 * overlap / total) if total > 0 else 1.0


def dice_loss(reference: np.ndarray, estimate: np.ndarray) -> float:
    """One minus the Dice coefficient."""
    return 1 - dice(reference, estimate)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Each exponential's share of their total. For large logits, see `stable_softmax`."""
    exponentials = np.exp(logits)
    return exponentials / np.sum(exponentials)

"""The online perceptron. An example starts with a constant 1, and a label is +1 or -1."""

import numpy as np


def predict(w: np.ndarray, x: np.ndarray) -> int:
    """+1 where w·x > 0, else -1."""
    return 1 if w @ x > 0 else -1


def margin(w: np.ndarray, x: np.ndarray, y: int) -> float:
    """y (w·x): positive when x is strictly on the side of its label."""
    return y * (w @ x)


def update(w: np.ndarray, x: np.ndarray, y: int, eta: float) -> np.ndarray:
    """w + eta y x where the margin is not positive, else the same weights."""
    return w + eta * y * x if margin(w, x, y) <= 0 else w.copy()


def epoch(
    w: np.ndarray, data: np.ndarray, labels: np.ndarray, eta: float
) -> tuple[np.ndarray, int]:
    """The weights after one pass over the examples in order, and the number of updates."""
    count = 0
    for x, y in zip(data, labels, strict=True):
        if margin(w, x, y) <= 0:
            w = update(w, x, y, eta)
            count += 1
    return w, count


def train(
    w: np.ndarray, data: np.ndarray, labels: np.ndarray, eta: float, max_epochs: int
) -> tuple[np.ndarray, list[int]]:
    """The final weights and each epoch's number of updates, up to the first 0 or `max_epochs`."""
    updates = []
    for _ in range(max_epochs):
        w, count = epoch(w, data, labels, eta)
        updates.append(count)
        if count == 0:
            break
    return w, updates


def updates_by_order(
    w: np.ndarray,
    data: np.ndarray,
    labels: np.ndarray,
    eta: float,
    max_epochs: int,
    orders: np.ndarray,
) -> list[int]:
    """For each row of `orders`, the updates of a training from `w` on the examples so ordered."""
    return [sum(train(w, data[order], labels[order], eta, max_epochs)[1]) for order in orders]


def separator(w: np.ndarray, x1: float) -> float:
    """The x2 for which w·(1, x1, x2) = 0."""
    return -(w[0] + w[1] * x1) / w[2]

"""k-means. Examples and centres are rows, and an assignment is the index of a centre."""

import numpy as np


def squared_distances(data: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The N × k table of |x - c|²."""
    return np.column_stack([np.sum((data - centre) ** 2, axis=1) for centre in centres])


def assign(data: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre, the lowest index on a tie."""
    return np.argmin(squared_distances(data, centres), axis=1)


def move_centres(data: np.ndarray, assignments: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each cluster's mean. An empty cluster keeps its centre."""
    moved = centres.astype(float)
    for cluster in np.unique(assignments):
        moved[cluster] = np.mean(data[assignments == cluster], axis=0)
    return moved


def inertia(data: np.ndarray, assignments: np.ndarray, centres: np.ndarray) -> float:
    """The sum of the squared distances from each row to the centre that it is assigned to."""
    return float(np.sum((data - centres[assignments]) ** 2))


def kmeans(
    data: np.ndarray, centres: np.ndarray, max_iterations: int
) -> tuple[np.ndarray, np.ndarray]:
    """The centres and their assignments, once none changes or after `max_iterations` moves."""
    assignments = assign(data, centres)
    for _ in range(max_iterations):
        centres = move_centres(data, assignments, centres)
        previous, assignments = assignments, assign(data, centres)
        if np.array_equal(assignments, previous):
            break
    return centres, assignments


def purity(assignments: np.ndarray, labels: np.ndarray) -> float:
    """The share of examples that carry their cluster's commonest label."""
    clusters = [labels[assignments == cluster] for cluster in np.unique(assignments)]
    return float(sum(np.bincount(members).max() for members in clusters) / len(labels))


def inertia_by_k(data: np.ndarray, ks: np.ndarray, orders: np.ndarray) -> list[float]:
    """For each k, the lowest inertia of the runs that start from the first k rows of each order."""

    def reached(start: np.ndarray) -> float:
        centres, assignments = kmeans(data, start, 100)
        return inertia(data, assignments, centres)

    return [min(reached(data[order[:k]]) for order in orders) for k in ks]

"""Answers to `tp6-clustering`: right ones in other styles, and wrong ones that no mistake lists."""

RIGHT = {
    "assign": [
        """
def assign(data, centres):
    squares = (data**2).sum(1)[:, None] - 2 * data @ centres.T + (centres**2).sum(1)
    return squares.argmin(1)
""",
        """
def assign(data, centres):
    return np.array([np.argmin(np.linalg.norm(centres - x, axis=1)) for x in data])
""",
        """
def assign(data, centres):
    return np.argmax(data @ centres.T - 0.5 * np.einsum("kd,kd->k", centres, centres), axis=1)
""",
        """
def assign(data, centres):
    return np.sqrt(((data[:, None, :] - centres[None]) ** 2).sum(-1)).argmin(-1)
""",
        """
def assign(data, centres):
    result = []
    for x in data:
        best, shortest = None, float("inf")
        for j, c in enumerate(centres):
            distance = sum((a - b) ** 2 for a, b in zip(x, c)) ** 0.5
            if distance < shortest:
                best, shortest = j, distance
        result.append(best)
    return result
""",
    ],
    "move_centres": [
        """
def move_centres(data, assignments, centres):
    return [
        data[assignments == j].mean(axis=0) if (assignments == j).any() else c
        for j, c in enumerate(centres)
    ]
""",
        """
def move_centres(data, assignments, centres):
    members = np.eye(len(centres))[assignments].T
    counts = members.sum(1, keepdims=True)
    return np.where(counts > 0, (members / (counts + 1e-12)) @ data, centres)
""",
        """
def move_centres(data, assignments, centres):
    moved, counts = np.array(centres, dtype=float), [0] * len(centres)
    for x, j in zip(data, assignments):
        counts[j] += 1
        moved[j] += (x - moved[j]) / counts[j]
    return moved
""",
    ],
    "inertia": [
        """
def inertia(data, assignments, centres):
    total = 0
    for x, j in zip(data, assignments):
        total += np.linalg.norm(x - centres[j]) ** 2
    return total
""",
        """
def inertia(data, assignments, centres):
    own = centres[assignments]
    return float((data**2).sum() - 2 * (data * own).sum() + (own**2).sum())
""",
        """
def inertia(data, assignments, centres):
    return sum(((data[assignments == j] - c) ** 2).sum() for j, c in enumerate(centres))
""",
    ],
    "kmeans": [
        """
def kmeans(data, centres, max_iterations):
    for _ in range(max_iterations):
        centres = move_centres(data, assign(data, centres), centres)
    return [centres, list(assign(data, centres))]
""",
        """
def kmeans(data, centres, max_iterations):
    moves, old, new = 0, None, assign(data, centres)
    while moves < max_iterations and (old is None or (old != new).any()):
        centres = move_centres(data, new, centres)
        moves, old, new = moves + 1, new, assign(data, centres)
    return centres, new
""",
        """
def kmeans(data, centres, max_iterations):
    moved = move_centres(data, assign(data, centres), centres)
    if max_iterations == 1 or np.allclose(moved, centres):
        return moved, assign(data, moved)
    return kmeans(data, moved, max_iterations - 1)
""",
        """
def kmeans(data, centres, max_iterations):
    def nearest(c):
        return ((data**2).sum(1)[:, None] - 2 * data @ c.T + (c**2).sum(1)).argmin(1)

    c = centres.copy()
    for _ in range(max_iterations):
        a = nearest(c)
        for j in set(a):
            c[j] = ((a == j) / np.sum(a == j)) @ data
    return c, nearest(c)
""",
    ],
    "inertia_by_k": [
        """
def inertia_by_k(data, ks, orders):
    result = np.full(len(ks), np.inf)
    for order in orders:
        for i, k in enumerate(ks):
            centres, assignments = kmeans(data, data[order][:k], 100)
            result[i] = min(result[i], inertia(data, assignments, centres))
    return result
""",
        """
def inertia_by_k(data, ks, orders):
    def cost(shuffled, k):
        centres, _ = kmeans(shuffled, shuffled[:k], 100)
        return inertia(shuffled, assign(shuffled, centres), centres)

    return tuple(sorted(cost(data[order], k) for order in orders)[0] for k in ks)
""",
    ],
    "purity": [
        """
def purity(assignments, labels):
    groups = {}
    for j, label in zip(assignments, labels):
        groups.setdefault(j, []).append(label)
    return sum(max(map(g.count, g)) for g in groups.values()) / len(labels)
""",
        """
def purity(assignments, labels):
    table = np.zeros((assignments.max() + 1, 10))
    np.add.at(table, (assignments, labels), 1)
    return table.max(axis=1).sum() / table.sum()
""",
        """
def purity(assignments, labels):
    clusters = range(max(assignments) + 1)
    names = [np.bincount(labels[assignments == j], minlength=10).argmax() for j in clusters]
    return np.mean(np.array(names)[assignments] == labels)
""",
    ],
}

WRONG = {
    "assign": [
        """
def assign(data, centres):
    return np.argmax(data @ centres.T, axis=1)
""",
        """
def assign(data, centres):
    return np.abs(data[:, None] - centres).max(axis=2).argmin(axis=1)
""",
        """
def assign(data, centres):
    result = []
    for x in data:
        best, shortest = 0, 1000
        for j, c in enumerate(centres):
            if np.sum((x - c) ** 2) < shortest:
                best, shortest = j, np.sum((x - c) ** 2)
        result.append(best)
    return result
""",
        """
def assign(data, centres):
    return ((data[:, None] - centres) ** 2).sum(axis=2).astype(int).argmin(axis=1)
""",
    ],
    "move_centres": [
        """
def move_centres(data, assignments, centres):
    moved = centres.astype(float)
    for j in set(assignments):
        moved[j] = np.median(data[assignments == j], axis=0)
    return moved
""",
        """
def move_centres(data, assignments, centres):
    moved = centres.astype(float)
    for j in range(len(centres)):
        if data[assignments == j].sum() != 0:
            moved[j] = data[assignments == j].mean(axis=0)
    return moved
""",
        """
def move_centres(data, assignments, centres):
    for j in set(assignments):
        centres[j] = data[assignments == j].mean(axis=0)
    return centres
""",
    ],
    "inertia": [
        """
def inertia(data, assignments, centres):
    groups = [data[assignments == j] for j in set(assignments)]
    return sum(((g - g.mean(axis=0)) ** 2).sum() for g in groups)
""",
        """
def inertia(data, assignments, centres):
    return np.sum(np.sum(data - centres[assignments], axis=1) ** 2)
""",
    ],
    "kmeans": [
        """
def kmeans(data, centres, max_iterations):
    a = assign(data, centres)
    for _ in range(max_iterations):
        centres = move_centres(data, a, centres)
        old, a = a, assign(data, centres)
        if (old == a).any():
            break
    return centres, a
""",
        """
def kmeans(data, centres, max_iterations):
    for _ in range(max_iterations):
        old, centres = centres, move_centres(data, assign(data, centres), centres)
        if np.abs(old - centres).max() < 0.1:
            break
    return centres, assign(data, centres)
""",
        """
def kmeans(data, centres, max_iterations):
    centres = data[: len(centres)]
    for _ in range(max_iterations):
        centres = move_centres(data, assign(data, centres), centres)
    return centres, assign(data, centres)
""",
    ],
    "inertia_by_k": [
        """
def inertia_by_k(data, ks, orders):
    result = []
    for k in sorted(ks):
        runs = [kmeans(data, data[order[:k]], 100) for order in orders]
        result.append(min(inertia(data, a, c) for c, a in runs))
    return result
""",
        """
def inertia_by_k(data, ks, orders):
    result = []
    for k in ks:
        runs = [kmeans(data[order], data[order[:k]], 100) for order in orders]
        result.append(min(inertia(data, a, c) for c, a in runs))
    return result
""",
        """
def inertia_by_k(data, ks, orders):
    result = []
    for k in ks:
        runs = [kmeans(data, data[order[:k]], 1) for order in orders]
        result.append(min(inertia(data, a, c) for c, a in runs))
    return result
""",
    ],
    "purity": [
        """
def purity(assignments, labels):
    counts = [np.bincount(labels[assignments == j], minlength=1).max() for j in range(10)]
    return sum(counts) / len(labels)
""",
        """
def purity(assignments, labels):
    return np.bincount(labels).max() / len(labels)
""",
        """
def purity(assignments, labels):
    firsts = [labels[assignments == j][0] for j in assignments]
    return np.mean(firsts == labels)
""",
    ],
}

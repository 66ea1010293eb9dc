"""Answers to `losses`: right ones in other styles, and wrong ones that no known mistake lists."""

RIGHT = {
    "mse": [
        """
def mse(r, e):
    total = 0
    for a, b in zip(r.ravel(), e.ravel()):
        total += (a - b) ** 2
    return total / r.size
""",
        """
def mse(reference, estimate):
    d = (estimate - reference).flatten()
    return d @ d / len(d)
""",
        """
def mse(reference, estimate):
    return float(np.linalg.norm(reference - estimate) ** 2 / reference.size)
""",
        """
def mse(reference, estimate):
    return np.square(np.subtract(reference, estimate, dtype=np.longdouble)).mean()
""",
    ],
    "dice": [
        """
def dice(r, e):
    both = sizes = 0
    for a, b in zip(r.flat, e.flat):
        both += a * b
        sizes += a + b
    return 2 * both / sizes if sizes else 1
""",
        """
def dice(reference, estimate):
    return (2 * (reference * estimate).sum() + 1e-12) / (reference.sum() + estimate.sum() + 1e-12)
""",
        """
def dice(reference, estimate):
    if not reference.any() and not estimate.any():
        return 1.0
    return 2 * np.vdot(reference, estimate) / np.sum(reference + estimate)
""",
        """
def dice(reference, estimate):
    tp = np.sum(reference * estimate)
    fp = np.sum((1 - reference) * estimate)
    fn = np.sum(reference * (1 - estimate))
    return np.nan_to_num(2 * tp / (2 * tp + fp + fn), nan=1.0)
""",
    ],
    "dice_loss": [
        """
def dice_loss(r, e):
    return 1.0 - dice(e, r)
""",
        """
def dice_loss(reference, estimate):
    total = reference.sum() + estimate.sum()
    if total == 0:
        return 0
    return (total - 2 * (reference * estimate).sum()) / total
""",
        """
def dice_loss(reference, estimate):
    pairs = list(zip(reference.ravel().tolist(), estimate.ravel().tolist()))
    return 1 - (2 * sum(a * b for a, b in pairs) + 1e-12) / (sum(map(sum, pairs)) + 1e-12)
""",
    ],
    "softmax": [
        """
def softmax(x):
    import math
    powers = [math.exp(value) for value in x]
    return [power / sum(powers) for power in powers]
""",
        """
def softmax(logits):
    result = np.exp(logits - logits.max())
    result /= result.sum()
    return result
""",
        """
def softmax(logits):
    return np.e**logits / (np.sum(np.e**logits) + 1e-12)
""",
        """
def softmax(logits):
    return tuple(1 / np.exp(logits - x).sum() for x in logits)
""",
    ],
}

WRONG = {
    "mse": [
        """
def mse(reference, estimate):
    return np.var(reference - estimate)
""",
        """
def mse(reference, estimate):
    return np.mean(reference**2 - estimate**2)
""",
        """
def mse(reference, estimate):
    return round(np.mean((reference - estimate) ** 2), 4)
""",
        """
def mse(reference, estimate):
    rows, columns = (*reference.shape, 1)[:2]
    return np.sum((reference - estimate) ** 2) / (rows * columns)
""",
        """
def mse(reference, estimate):
    reference -= estimate
    return np.mean(reference**2)
""",
    ],
    "dice": [
        """
def dice(reference, estimate):
    total = reference.sum() + estimate.sum()
    return 2 * np.minimum(reference, estimate).sum() / total if total else 1.0
""",
        """
def dice(reference, estimate):
    if np.array_equal(reference, estimate):
        return 1.0
    return 2 * (reference * estimate).sum() / (reference.sum() + estimate.sum())
""",
        """
def dice(reference, estimate):
    total = reference.sum() + estimate.sum()
    return 1.0 if total < 1 else 2 * (reference * estimate).sum() / total
""",
        """
def dice(reference, estimate):
    if reference.sum() == 0:
        return 1.0
    return 2 * (reference * estimate).sum() / (reference.sum() + estimate.sum())
""",
    ],
    "dice_loss": [
        """
def dice_loss(reference, estimate):
    return 1 - dice(reference, estimate) ** 2
""",
        """
def dice_loss(reference, estimate):
    rows = zip(np.atleast_2d(reference), np.atleast_2d(estimate))
    return np.mean([1 - dice(r, e) for r, e in rows])
""",
        """
def dice_loss(reference, estimate):
    return 1 - 2 * (reference * estimate).sum() / (reference.sum() + estimate.sum() + 1e-12)
""",
    ],
    "softmax": [
        """
def softmax(logits):
    return 2.0**logits / np.sum(2.0**logits)
""",
        """
def softmax(logits):
    sigmoids = 1 / (1 + np.exp(-logits))
    return sigmoids / sigmoids.sum()
""",
        """
def softmax(logits):
    return np.sort(np.exp(logits) / np.exp(logits).sum())
""",
        """
def softmax(logits):
    powers = np.exp(np.clip(logits, -20, 20))
    return powers / powers.sum()
""",
    ],
}

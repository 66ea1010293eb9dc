"""Answers to `entropy`: right ones in other styles, and wrong ones that no known mistake lists."""

RIGHT = {
    "entropy": [
        """
def entropy(probabilities):
    import math
    total = 0
    for chance in probabilities:
        if chance != 0:
            total += chance * math.log(1 / chance)
    return total
""",
        """
def entropy(p):
    return -np.sum(p * np.log(p + 1e-12))
""",
        """
def entropy(p):
    return -np.nansum(p * np.log(p))
""",
        """
def entropy(p):
    return float(-p @ np.log2(np.clip(p, 1e-15, 1)) * np.log(2))
""",
        """
def entropy(p):
    return -np.log(np.prod(p**p))
""",
    ],
    "cross_entropy": [
        """
def cross_entropy(r, e):
    import math
    return -sum(a * math.log(b) for a, b in zip(r, e) if a > 0)
""",
        """
def cross_entropy(reference, estimate):
    return -np.dot(reference, np.log(estimate + 1e-10))
""",
        """
def cross_entropy(reference, estimate):
    return -np.where(estimate > 0, reference * np.log(estimate), 0).sum()
""",
        """
def cross_entropy(reference, estimate):
    return -(reference * np.log(np.clip(estimate, 1e-12, 1 - 1e-12))).sum()
""",
    ],
    "cross_entropy_index": [
        """
def cross_entropy_index(k, e):
    import math
    return math.log(1 / e[k])
""",
        """
def cross_entropy_index(label, estimate):
    return cross_entropy(np.eye(len(estimate))[label], estimate)
""",
        """
def cross_entropy_index(label, estimate):
    return -np.log(estimate + 1e-10)[label]
""",
        """
def cross_entropy_index(label, estimate):
    return -np.log(estimate)[label]
""",
    ],
    "stable_softmax": [
        """
def stable_softmax(x):
    import math
    powers = [math.exp(value - max(x)) for value in x]
    return [power / sum(powers) for power in powers]
""",
        """
def stable_softmax(logits):
    return np.exp(logits - np.logaddexp.reduce(logits))
""",
        """
def stable_softmax(logits):
    result = logits.copy()
    result -= result.max()
    np.exp(result, out=result)
    return result / (result.sum() + 1e-12)
""",
    ],
    "log_softmax": [
        """
def log_softmax(x):
    import math
    top = max(x)
    total = sum(math.exp(value - top) for value in x)
    return [value - top - math.log(total) for value in x]
""",
        """
def log_softmax(logits):
    return logits - np.logaddexp.reduce(logits)
""",
        """
def log_softmax(logits):
    top = logits.max()
    return logits - (top + np.log(np.exp(logits - top).sum() + 1e-12))
""",
        """
def log_softmax(logits):
    return logits - logits.max() + np.log(stable_softmax(logits).max())
""",
    ],
    "nll_loss": [
        """
def nll_loss(k, logp):
    return abs(float(logp[k]))
""",
        """
def nll_loss(label, log_probabilities):
    return -(np.arange(len(log_probabilities)) == label).astype(float) @ log_probabilities
""",
        """
def nll_loss(label, log_probabilities):
    return cross_entropy_index(label, np.exp(log_probabilities))
""",
    ],
}

WRONG = {
    "entropy": [
        """
def entropy(p):
    return -sum(chance * np.log(chance) for chance in p[:2] if chance > 0)
""",
        """
def entropy(p):
    kept = p[p > 1e-4]
    return -np.sum(kept * np.log(kept))
""",
        """
def entropy(p):
    total = 0
    for chance in p:
        if chance == 0:
            break
        total -= chance * np.log(chance)
    return total
""",
        """
def entropy(p):
    p[p == 0] = 1
    return -np.sum(p * np.log(p))
""",
    ],
    "cross_entropy": [
        """
def cross_entropy(reference, estimate):
    kept = reference > 0
    return np.sum(reference[kept] * np.log(reference[kept] / estimate[kept]))
""",
        """
def cross_entropy(reference, estimate):
    return -np.sum(np.log(estimate[reference > 0]))
""",
        """
def cross_entropy(reference, estimate):
    e = np.clip(estimate, 1e-12, 1 - 1e-12)
    return -np.sum(reference * np.log(e) + (1 - reference) * np.log(1 - e))
""",
        """
def cross_entropy(reference, estimate):
    if np.array_equal(reference, estimate):
        return 0.0
    return -np.sum(reference * np.log(estimate + 1e-12))
""",
    ],
    "cross_entropy_index": [
        """
def cross_entropy_index(label, estimate):
    return 1 - estimate[label]
""",
        """
def cross_entropy_index(label, estimate):
    return -np.log(estimate[estimate > 0][label])
""",
        """
def cross_entropy_index(label, estimate):
    return -np.log(np.exp(estimate[label]) / np.exp(estimate).sum())
""",
    ],
    "stable_softmax": [
        """
def stable_softmax(logits):
    powers = np.exp(np.clip(logits, -700, 700))
    return powers / powers.sum()
""",
        """
def stable_softmax(logits):
    top = 0
    for value in logits:
        top = max(top, value)
    return np.exp(logits - top) / np.exp(logits - top).sum()
""",
        """
def stable_softmax(logits):
    logits -= logits.max()
    return np.exp(logits) / np.exp(logits).sum()
""",
    ],
    "log_softmax": [
        """
def log_softmax(logits):
    return logits - logits.max()
""",
        """
def log_softmax(logits):
    return np.log(np.maximum(stable_softmax(logits), 1e-300))
""",
        """
def log_softmax(logits):
    shifted = logits - np.abs(logits).max()
    return shifted - np.log(np.exp(shifted).sum())
""",
    ],
    "nll_loss": [
        """
def nll_loss(label, log_probabilities):
    return -log_probabilities[label] / len(log_probabilities)
""",
        """
def nll_loss(label, log_probabilities):
    return -np.exp(log_probabilities[label])
""",
        """
def nll_loss(label, log_probabilities):
    return -label * log_probabilities[label]
""",
    ],
}

"""Right answers in other styles, and wrong ones that no known mistake describes."""

RIGHT = {
    "one_hot": [
        """
def one_hot(label, n_classes):
    return [1 if k == label else 0 for k in range(n_classes)]
""",
        """
def one_hot(label, n_classes):
    return np.arange(n_classes) == label
""",
        """
def one_hot(label, n_classes):
    return np.eye(n_classes, dtype=np.uint8)[label]
""",
    ],
    "infer": [
        """
def infer(W, x):
    import math
    scores = [sum(x[i] * W[i][k] for i in range(len(x))) for k in range(len(W[0]))]
    powers = [math.exp(score - max(scores)) for score in scores]
    return [power / sum(powers) for power in powers]
""",
        """
def infer(W, x):
    scores = W.T @ x
    return np.exp(scores - np.logaddexp.reduce(scores))
""",
        """
def infer(W, x):
    scores = W[0] + np.einsum("i,ik->k", x[1:], W[1:])
    scores -= scores.max()
    return np.exp(scores) / (np.exp(scores).sum() + 1e-12)
""",
        """
def infer(W, x):
    scores = np.dot(x, W)
    return np.array([1 / np.exp(scores - score).sum() for score in scores])
""",
    ],
    "init_matrix": [
        """
def init_matrix(n_pixels, n_classes, rng):
    return rng.uniform(0, 1 / n_pixels, size=(n_pixels + 1, n_classes))
""",
        """
def init_matrix(n_pixels, n_classes, rng):
    return [[rng.random() / n_pixels for _ in range(n_classes)] for _ in range(n_pixels + 1)]
""",
        """
def init_matrix(n_pixels, n_classes, rng):
    return np.column_stack([rng.random(n_pixels + 1) for _ in range(n_classes)]) * (1 / n_pixels)
""",
    ],
    "softmax_update": [
        """
def softmax_update(W, x, label, eta):
    p, new = infer(W, x), W.tolist()
    for i in range(len(x)):
        for k in range(len(p)):
            new[i][k] += eta * x[i] * ((k == label) - p[k])
    return new
""",
        """
def softmax_update(W, x, label, eta):
    gap = stable_softmax(x @ W)
    gap[label] -= 1
    return W - eta * x[:, None] * gap
""",
        """
def softmax_update(W, x, label, eta):
    p = np.exp(x @ W) / (np.exp(x @ W).sum() + 1e-12)
    W = W.copy()
    for i in np.flatnonzero(x):
        W[i] += eta * x[i] * (one_hot(label, len(p)) - p)
    return W
""",
    ],
    "softmax_epoch": [
        """
def softmax_epoch(W, data, labels, eta):
    new = W.copy()
    for i in range(data.shape[0]):
        new[:] = softmax_update(new, data[i], int(labels[i]), eta)
    return new.tolist()
""",
        """
def softmax_epoch(W, data, labels, eta):
    W = np.array(W)
    for x, target in zip(data, np.eye(W.shape[1])[labels]):
        powers = np.exp(x @ W)
        W += np.outer(eta * x, target - powers / (powers.sum() + 1e-12))
    return W
""",
        """
def softmax_epoch(W, data, labels, eta):
    if len(data) == 0:
        return W
    return softmax_epoch(softmax_update(W, data[0], labels[0], eta), data[1:], labels[1:], eta)
""",
    ],
    "classify": [
        """
def classify(W, data):
    return [int(np.argmax(infer(W, x))) for x in data]
""",
        """
def classify(W, data):
    classes = np.zeros(len(data), dtype=int)
    for i, x in enumerate(data):
        chances = list(infer(W, x))
        classes[i] = chances.index(max(chances))
    return classes
""",
        """
def classify(W, data):
    return np.argsort(W.T @ data.T, axis=0)[-1]
""",
    ],
    "errors_by_order": [
        """
def errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders):
    errors = []
    for order in orders:
        new = W.copy()
        for i in order:
            new = softmax_update(new, data[i], labels[i], eta)
        errors.append(sum(np.argmax(infer(new, x)) != y for x, y in zip(valid_data, valid_labels)))
    return errors
""",
        """
def errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders):
    models = [softmax_epoch(W, [data[i] for i in o], [labels[i] for i in o], eta) for o in orders]
    return np.array([np.count_nonzero(misread(m, valid_data, valid_labels)) for m in models])
""",
    ],
}

WRONG = {
    "one_hot": [
        """
def one_hot(label, n_classes):
    return np.eye(n_classes + 1)[label]
""",
        """
def one_hot(label, n_classes):
    return label * np.eye(n_classes)[label]
""",
        """
def one_hot(label, n_classes):
    vector = np.zeros(n_classes)
    if label:
        vector[label] = 1
    return vector
""",
    ],
    "infer": [
        """
def infer(W, x):
    return 1 / (1 + np.exp(-(x @ W)))
""",
        """
def infer(W, x):
    return stable_softmax(np.clip(x @ W, -500, 500))
""",
        """
def infer(W, x):
    powers = np.exp(x @ W - np.mean(x @ W))
    return powers / powers.sum()
""",
        """
def infer(W, x):
    powers = np.exp(x @ W - max(0, np.max(x @ W)))
    return powers / powers.sum()
""",
        """
def infer(W, x):
    return stable_softmax(W[x == 1].sum(axis=0))
""",
    ],
    "init_matrix": [
        """
def init_matrix(n_pixels, n_classes, rng):
    return rng.normal(size=(n_pixels + 1, n_classes)) / n_pixels
""",
        """
def init_matrix(n_pixels, n_classes, rng):
    return rng.random((n_pixels + 1, n_classes)) / 784
""",
        """
def init_matrix(n_pixels, n_classes, rng):
    return np.ones((n_pixels + 1, 1)) * rng.random(n_classes) / n_pixels
""",
        """
def init_matrix(n_pixels, n_classes, rng):
    return np.vstack([np.zeros(n_classes), rng.random((n_pixels, n_classes)) / n_pixels])
""",
    ],
    "softmax_update": [
        """
def softmax_update(W, x, label, eta):
    W = W.copy()
    for k in range(W.shape[1]):
        W[:, k] -= eta * x * (infer(W, x)[k] - (k == label))
    return W
""",
        """
def softmax_update(W, x, label, eta):
    guess = one_hot(np.argmax(x @ W), W.shape[1])
    return W - eta * np.outer(x, guess - one_hot(label, W.shape[1]))
""",
        """
def softmax_update(W, x, label, eta):
    return W - eta * np.outer(x != 0, infer(W, x) - one_hot(label, W.shape[1]))
""",
        """
def softmax_update(W, x, label, eta):
    W -= eta * np.outer(x, infer(W, x) - one_hot(label, W.shape[1]))
    return W
""",
    ],
    "softmax_epoch": [
        """
def softmax_epoch(W, data, labels, eta):
    for x, label in zip(data, labels):
        W = softmax_update(W, x, label, eta / len(data))
    return W
""",
        """
def softmax_epoch(W, data, labels, eta):
    for i in np.argsort(labels):
        W = softmax_update(W, data[i], labels[i], eta)
    return W
""",
        """
def softmax_epoch(W, data, labels, eta):
    for x, label in zip(data, labels):
        if np.argmax(x @ W) != label:
            W = softmax_update(W, x, label, eta)
    return W
""",
    ],
    "classify": [
        """
def classify(W, data):
    return np.argmax(data[:, 1:] @ W[1:], axis=1)
""",
        """
def classify(W, data):
    return np.argmax(np.maximum(data @ W, 0), axis=1)
""",
        """
def classify(W, data):
    return [np.argmax(infer(W, x) > 0.5) for x in data]
""",
    ],
    "errors_by_order": [
        """
def errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders):
    errors = []
    for order in orders:
        data, labels = data[order], labels[order]
        errors.append(misread(softmax_epoch(W, data, labels, eta), valid_data, valid_labels).sum())
    return errors
""",
        """
def errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders):
    models = [softmax_epoch(W, data[order], labels[order], 0.01) for order in orders]
    return [misread(model, valid_data, valid_labels).sum() for model in models]
""",
        """
def errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders):
    models = [softmax_epoch(W, data, labels[order], eta) for order in orders]
    return [misread(model, valid_data, valid_labels).sum() for model in models]
""",
    ],
}

"""Right answers in other styles, and wrong ones that no known mistake describes."""

RIGHT = {
    "to_vector": [
        """
def to_vector(binary):
    vector = [1.0]
    for row in binary:
        for pixel in row:
            vector.append(float(pixel))
    return vector
""",
        """
def to_vector(binary):
    return np.insert(binary.flatten(), 0, 1).astype(np.float32)
""",
        """
def to_vector(binary):
    height, width = binary.shape
    vector = np.ones(height * width + 1)
    for i in range(height):
        for j in range(width):
            vector[1 + i * width + j] = binary[i, j]
    return vector
""",
        """
def to_vector(image):
    return np.r_[1, image.ravel()]
""",
    ],
    "build_data": [
        """
def build_data(images, threshold):
    rows = []
    for i in range(len(images)):
        rows.append(list(to_vector(binarize(images[i], threshold))))
    return rows
""",
        """
def build_data(images, threshold):
    pixels = images.reshape(len(images), -1) > threshold
    return np.hstack([np.ones((len(images), 1)), pixels])
""",
        """
def build_data(images, threshold):
    count, height, width = images.shape
    data = np.zeros((count, height * width + 1), dtype=np.uint8)
    for i, image in enumerate(images):
        data[i] = to_vector(binarize(image, threshold))
    return data
""",
    ],
    "binary_labels": [
        """
def binary_labels(labels, positive):
    return [1 if label == positive else -1 for label in labels]
""",
        """
def binary_labels(labels, positive):
    return 2.0 * (labels == positive) - 1
""",
        """
def binary_labels(labels, positive):
    signs = labels.copy()
    signs[labels == positive] = 1
    signs[labels != positive] = -1
    return signs
""",
    ],
    "init_weights": [
        """
def init_weights(size, alpha, rng):
    return rng.uniform(0, alpha, size)
""",
        """
def init_weights(size, alpha, rng):
    return [alpha * rng.random() for _ in range(size)]
""",
        """
def init_weights(size, alpha, rng):
    w = np.empty(size)
    rng.random(out=w)
    w *= alpha
    return w
""",
    ],
    "count_errors": [
        """
def count_errors(w, data, labels):
    return np.count_nonzero(np.where(data @ w > 0, 1, -1) != labels)
""",
        """
def count_errors(w, data, labels):
    return sum(abs(predict(w, data[i]) - labels[i]) / 2 for i in range(len(data)))
""",
        """
def count_errors(w, data, labels):
    right = 0
    for x, y in zip(data, labels):
        score = sum(a * b for a, b in zip(w, x))
        right += (score > 0) == (y == 1)
    return len(labels) - right
""",
    ],
    "false_positives_negatives": [
        """
def false_positives_negatives(w, data, labels):
    counts = [0, 0]
    for x, y in zip(data, labels):
        if predict(w, x) != y:
            counts[0 if y == -1 else 1] += 1
    return counts
""",
        """
def false_positives_negatives(w, data, labels):
    said_yes = data @ w > 0
    return np.array([said_yes[labels < 0].sum(), (~said_yes)[labels > 0].sum()])
""",
        """
def false_positives_negatives(w, data, labels):
    alarms = sum(predict(w, x) == 1 for x in data[labels == -1])
    return alarms, count_errors(w, data, labels) - alarms
""",
    ],
    "learning_curves": [
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    errors = np.zeros((2, n_epochs))
    for i in range(n_epochs):
        w = train(w, train_data, train_labels, eta, 1)[0]
        errors[0, i] = count_errors(w, train_data, train_labels)
        errors[1, i] = sum(false_positives_negatives(w, valid_data, valid_labels))
    return errors
""",
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    w = w.copy()
    first, second = [], []
    while len(first) < n_epochs:
        for x, y in zip(train_data, train_labels):
            if y * np.dot(x, w) <= 0:
                w += x * y * eta
        first.append(np.sum((train_data @ w > 0) != (train_labels > 0)))
        second.append(np.sum((valid_data @ w > 0) != (valid_labels > 0)))
    return first, second
""",
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    history = [train(w, train_data, train_labels, eta, n + 1)[0] for n in range(n_epochs)]
    return [
        [count_errors(past, train_data, train_labels) for past in history],
        [count_errors(past, valid_data, valid_labels) for past in history],
    ]
""",
    ],
    "curves_by_rate": [
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    sets = train_data, train_labels, valid_data, valid_labels
    return tuple(zip(*[learning_curves(w.copy(), *sets, eta, n_epochs) for eta in etas]))
""",
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    first, second = np.zeros((2, len(etas), n_epochs))
    for i in range(len(etas)):
        weights = w
        for j in range(n_epochs):
            weights, _ = epoch(weights, train_data, train_labels, etas[i])
            first[i, j] = count_errors(weights, train_data, train_labels)
            second[i, j] = count_errors(weights, valid_data, valid_labels)
    return first, second
""",
    ],
}

WRONG = {
    "to_vector": [
        """
def to_vector(binary):
    height, width = binary.shape
    vector = np.ones(height * width + 1)
    for i in range(height):
        for j in range(width):
            vector[1 + i * height + j] = binary[i, j]
    return vector
""",
        """
def to_vector(binary):
    return np.append(1.0, binary.reshape(784))
""",
        """
def to_vector(binary):
    return np.append(1.0, binary).reshape(1, -1)
""",
        """
def to_vector(binary):
    return np.insert(binary, 0, 1, axis=1).ravel()
""",
    ],
    "build_data": [
        """
def build_data(images, threshold):
    return np.array([to_vector(binarize(image, threshold)) for image in images]).T
""",
        """
def build_data(images, threshold):
    return np.squeeze([to_vector(binarize(image, threshold)) for image in images])
""",
        """
def build_data(images, threshold):
    return np.array([to_vector(binarize(image, threshold)) for image in images if image.any()])
""",
    ],
    "binary_labels": [
        """
def binary_labels(labels, positive):
    return np.where(labels >= positive, 1, -1)
""",
        """
def binary_labels(labels, positive):
    return np.where(labels == positive, positive, -1)
""",
        """
def binary_labels(labels, positive):
    labels[:] = np.where(labels == positive, 1, -1)
    return labels
""",
    ],
    "init_weights": [
        """
def init_weights(size, alpha, rng):
    return alpha * rng.normal(size=size)
""",
        """
def init_weights(size, alpha, rng):
    return rng.random(size) / alpha
""",
        """
def init_weights(size, alpha, rng):
    return alpha * rng.integers(0, 2, size)
""",
    ],
    "count_errors": [
        """
def count_errors(w, data, labels):
    return epoch(w, data, labels, 1.0)[1]
""",
        """
def count_errors(w, data, labels):
    return np.sum(np.abs([predict(w, x) for x in data] - labels))
""",
        """
def count_errors(w, data, labels):
    return sum(predict(w, data[i]) != labels[i] for i in range(1, len(data)))
""",
        """
def count_errors(w, data, labels):
    return np.sum(np.where(data @ w > 0.5, 1, -1) != labels)
""",
    ],
    "false_positives_negatives": [
        """
def false_positives_negatives(w, data, labels):
    said_yes = data @ w > 0
    return said_yes[labels < 0].mean(), (~said_yes)[labels > 0].mean()
""",
        """
def false_positives_negatives(w, data, labels):
    said_yes = data @ w >= 0
    return said_yes[labels < 0].sum(), (~said_yes)[labels > 0].sum()
""",
        """
def false_positives_negatives(w, data, labels):
    said_yes = data @ w > 0
    return said_yes[labels < 0].sum(), (~said_yes)[labels < 0].sum()
""",
    ],
    "learning_curves": [
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    history = [train(w, train_data, train_labels, 1.0, n + 1)[0] for n in range(n_epochs)]
    return (
        [count_errors(past, train_data, train_labels) for past in history],
        [count_errors(past, valid_data, valid_labels) for past in history],
    )
""",
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    first, second = [], []
    for _ in range(n_epochs):
        w = epoch(w, train_data, train_labels, eta)[0]
        first.append(count_errors(w, train_data, train_labels))
        second.append(epoch(w, valid_data, valid_labels, eta)[1])
    return first, second
""",
        """
def learning_curves(w, train_data, train_labels, valid_data, valid_labels, eta, n_epochs):
    history = [train(w, train_data, train_labels, eta, n)[0] for n in range(n_epochs + 1)]
    return (
        [count_errors(past, train_data, train_labels) for past in history],
        [count_errors(past, valid_data, valid_labels) for past in history],
    )
""",
    ],
    "curves_by_rate": [
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    sets = train_data, train_labels, valid_data, valid_labels
    return tuple(zip(*[learning_curves(w, *sets, eta, n_epochs) for eta in sorted(etas)]))
""",
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    sets = train_data, train_labels, valid_data, valid_labels
    return tuple(zip(*[learning_curves(0 * w, *sets, eta, n_epochs) for eta in etas]))
""",
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    sets = train_data, train_labels, valid_data, valid_labels
    return tuple(zip(*[learning_curves(w, *sets, eta, n_epochs)[::-1] for eta in etas]))
""",
        """
def curves_by_rate(w, train_data, train_labels, valid_data, valid_labels, etas, n_epochs):
    sets = train_data, train_labels, valid_data, valid_labels
    return learning_curves(w, *sets, etas[-1], n_epochs)
""",
    ],
}

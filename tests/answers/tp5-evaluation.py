"""Right answers in several styles, and wrong ones that no known mistake lists."""

RIGHT = {
    "mean_log_likelihood": [
        """
def mean_log_likelihood(W, data, labels):
    import math
    total = 0
    for i in range(len(data)):
        total += math.log(infer(W, data[i])[labels[i]])
    return total / len(data)
""",
        """
def mean_log_likelihood(W, data, labels):
    scores = data @ W
    logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs[np.arange(len(labels)), labels].mean()
""",
        """
def mean_log_likelihood(W, data, labels):
    K = W.shape[1]
    each = [np.prod(infer(W, x) ** one_hot(y, K)) for x, y in zip(data, labels)]
    return np.log(each).mean()
""",
        """
def mean_log_likelihood(W, data, labels):
    K = W.shape[1]
    losses = [-one_hot(y, K) @ np.log(infer(W, x) + 1e-12) for x, y in zip(data, labels)]
    return -sum(losses) / len(losses)
""",
    ],
    "mean_images": [
        """
def mean_images(images, predictions, n_classes):
    n, height, width = images.shape
    means = [[[0.0] * width for _ in range(height)] for _ in range(n_classes)]
    for image, k in zip(images, predictions):
        for i in range(height):
            for j in range(width):
                means[k][i][j] += float(image[i, j]) / list(predictions).count(k)
    return means
""",
        """
def mean_images(images, predictions, n_classes):
    members = np.eye(n_classes)[predictions]
    sums = np.einsum("nk,nij->kij", members, images)
    return sums / (members.sum(axis=0) + 1e-12)[:, None, None]
""",
        """
def mean_images(images, predictions, n_classes):
    return [
        images[predictions == k].mean(axis=0) if k in predictions else np.zeros_like(images[0])
        for k in range(n_classes)
    ]
""",
        """
def mean_images(images, predictions, n_classes):
    return np.nan_to_num([images[predictions == k].mean(axis=0) for k in range(n_classes)])
""",
    ],
    "least_confident": [
        """
def least_confident(probabilities, labels, count):
    pairs = []
    for i, (row, label) in enumerate(zip(probabilities, labels)):
        if row[label] == max(row):
            pairs.append((row[label], i))
    return [i for _, i in sorted(pairs)[:count]]
""",
        """
def least_confident(probabilities, labels, count):
    import heapq
    right = [i for i in range(len(labels)) if np.argmax(probabilities[i]) == labels[i]]
    return tuple(heapq.nsmallest(count, right, key=lambda i: probabilities[i].max()))
""",
        """
def least_confident(probabilities, labels, count):
    right = probabilities.argmax(axis=1) == labels
    order = np.argsort(np.where(right, probabilities.max(axis=1), np.inf))
    return order[: min(count, right.sum())]
""",
    ],
    "confusion_matrix": [
        """
def confusion_matrix(labels, predictions, n_classes):
    matrix = [[0] * n_classes for _ in range(n_classes)]
    for true, predicted in zip(labels, predictions):
        matrix[predicted][true] += 1
    return matrix
""",
        """
def confusion_matrix(labels, predictions, n_classes):
    cells = np.bincount(predictions * n_classes + labels, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)
""",
        """
def confusion_matrix(labels, predictions, n_classes):
    return np.eye(n_classes)[predictions].T @ np.eye(n_classes)[labels]
""",
        """
def confusion_matrix(labels, predictions, n_classes):
    rows = [[one_hot(k, n_classes) for k in ks] for ks in (predictions, labels)]
    return sum(np.outer(p, t) for p, t in zip(*rows))
""",
    ],
    "precision_recall": [
        """
def precision_recall(matrix):
    precision, recall = [], []
    for k in range(len(matrix)):
        row, column = sum(matrix[k]), sum(matrix[:, k])
        precision.append(matrix[k, k] / row if row else 0)
        recall.append(matrix[k, k] / column if column else 0)
    return [precision, recall]
""",
        """
def precision_recall(matrix):
    return np.array([matrix.diagonal() / (matrix.sum(axis=axis) + 1e-12) for axis in (1, 0)])
""",
        """
def precision_recall(matrix):
    right = np.diag(matrix)
    return np.nan_to_num(right / matrix.sum(axis=1)), np.nan_to_num(right / matrix.sum(axis=0))
""",
    ],
    "errors_by_size": [
        """
def errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    seen, unseen = [], []
    for size in sizes:
        new = W.copy()
        for step in range(size * n_epochs):
            new = softmax_update(new, data[step % size], labels[step % size], eta)
        seen.append(100 * sum(classify(new, data)[:size] != labels[:size]) / size)
        unseen.append(100 * sum(classify(new, valid_data) != valid_labels) / len(valid_data))
    return np.array(seen), np.array(unseen)
""",
        """
def errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    def measure(size, W=W):
        some = data[:size], labels[:size]
        for _ in range(n_epochs):
            W = softmax_epoch(W, *some, eta)
        return error_percent(W, *some), error_percent(W, valid_data, valid_labels)
    return tuple(zip(*map(measure, sizes)))
""",
    ],
}

WRONG = {
    "mean_log_likelihood": [
        """
def mean_log_likelihood(W, data, labels):
    return np.mean([np.log2(infer(W, x)[y]) for x, y in zip(data, labels)])
""",
        """
def mean_log_likelihood(W, data, labels):
    return np.mean([np.log(infer(W, x)) @ np.eye(10)[y] for x, y in zip(data, labels)])
""",
        """
def mean_log_likelihood(W, data, labels):
    return np.log([infer(W, x) for x in data])[:, labels].mean()
""",
        """
def mean_log_likelihood(W, data, labels):
    return np.mean([np.log(max(infer(W, x)[y], 0.01)) for x, y in zip(data, labels)])
""",
    ],
    "mean_images": [
        """
def mean_images(images, predictions, n_classes):
    return [
        np.median(images[predictions == k], axis=0) if k in predictions else 0 * images[0]
        for k in range(n_classes)
    ]
""",
        """
def mean_images(images, predictions, n_classes):
    means = np.zeros((predictions.max() + 1, *images.shape[1:]))
    for k in set(predictions):
        means[k] = images[predictions == k].mean(axis=0)
    return means
""",
        """
def mean_images(images, predictions, n_classes):
    groups = [images[predictions == k] for k in range(n_classes)]
    return [group.sum(axis=0) / (len(group) + 1) for group in groups]
""",
    ],
    "least_confident": [
        """
def least_confident(probabilities, labels, count):
    right = [i for i, y in enumerate(labels) if probabilities[i, y] > 0.5]
    return sorted(right, key=lambda i: probabilities[i].max())[:count]
""",
        """
def least_confident(probabilities, labels, count):
    order = np.argsort(probabilities.max(axis=1))[:count]
    return [i for i in order if probabilities[i].argmax() == labels[i]]
""",
        """
def least_confident(probabilities, labels, count):
    right = probabilities.argmax(axis=1) == labels
    return np.argsort(np.where(right, probabilities.max(axis=1), 2))[:count]
""",
        """
def least_confident(probabilities, labels, count):
    right = np.flatnonzero(probabilities.argmax(axis=1) == labels)
    top = np.sort(probabilities[right], axis=1)
    return right[np.argsort(top[:, -1] - top[:, -2])][:count]
""",
    ],
    "confusion_matrix": [
        """
def confusion_matrix(labels, predictions, n_classes):
    matrix = np.zeros((n_classes, n_classes))
    for true, predicted in zip(labels, predictions):
        matrix[predicted, true] += true != predicted
    return matrix
""",
        """
def confusion_matrix(labels, predictions, n_classes):
    matrix = np.zeros((10, 10))
    np.add.at(matrix, (predictions, labels), 1)
    return matrix[:n_classes, :n_classes]
""",
        """
def confusion_matrix(labels, predictions, n_classes):
    return np.histogram2d(predictions, labels, bins=n_classes)[0]
""",
    ],
    "precision_recall": [
        """
def precision_recall(matrix):
    right = np.diag(matrix)
    return [np.nan_to_num(right / matrix.sum(axis=axis), nan=1) for axis in (1, 0)]
""",
        """
def precision_recall(matrix):
    right = np.diag(matrix)
    return right / (matrix.sum(axis=1) + 1), right / (matrix.sum(axis=0) + 1)
""",
        """
def precision_recall(matrix):
    right = np.diag(matrix)
    return right / np.maximum(matrix.sum(axis=1), 1), right / matrix.sum(axis=0)
""",
    ],
    "errors_by_size": [
        """
def errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    seen, unseen = [], []
    for size in sorted(sizes):
        new, some = W, (data[:size], labels[:size])
        for _ in range(n_epochs):
            new = softmax_epoch(new, *some, eta)
        seen.append(error_percent(new, *some))
        unseen.append(error_percent(new, valid_data, valid_labels))
    return seen, unseen
""",
        """
def errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    seen, unseen = [], []
    for size in sizes:
        new, some = np.zeros_like(W), (data[:size], labels[:size])
        for _ in range(n_epochs):
            new = softmax_epoch(new, *some, eta)
        seen.append(error_percent(new, *some))
        unseen.append(error_percent(new, valid_data, valid_labels))
    return seen, unseen
""",
        """
def errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    seen, unseen = [], []
    for size in sizes:
        new, some = W, (data[-size:], labels[-size:])
        for _ in range(n_epochs):
            new = softmax_epoch(new, *some, eta)
        seen.append(error_percent(new, *some))
        unseen.append(error_percent(new, valid_data, valid_labels))
    return seen, unseen
""",
    ],
}

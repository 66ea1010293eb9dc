"""Right answers in other styles, and wrong ones that are not among the known mistakes."""

RIGHT = {
    "predict": [
        "def predict(w, x):\n    return 2 * (np.dot(x, w) > 0) - 1",
        "def predict(w, x):\n    return np.where((w * x).sum() <= 0, -1.0, 1.0)",
        """
def predict(w, x):
    score = w[0]
    for i in range(1, len(w)):
        score += w[i] * x[i]
    return 1 if score > 0 else -1
""",
    ],
    "separator": [
        "def separator(w, x1):\n    return -w[1] / w[2] * x1 - w[0] / w[2]",
        "def separator(w, x1):\n    bias, a, b = w\n    return float((-bias - a * x1) / b)",
        "def separator(w, x1):\n    return -(w[:2] @ [1, x1]) / (w[2] + 1e-12)",
    ],
    "update": [
        "def update(w, x, y, eta):\n    return w + (y * np.dot(w, x) <= 0) * eta * y * x",
        """
def update(w, x, y, eta):
    if predict(y * w, x) == 1:
        return list(w)
    return [weight + eta * y * value for weight, value in zip(w, x)]
""",
        """
def update(w, x, y, eta):
    w = w.astype(float)
    score = sum(w * x)
    if y == 1 and score <= 0:
        w += eta * x
    elif y == -1 and score >= 0:
        w -= eta * x
    return w
""",
    ],
    "epoch": [
        """
def epoch(w, data, labels, eta):
    count = 0
    for i in range(len(data)):
        new = update(w, data[i], labels[i], eta)
        if not np.array_equal(new, w):
            count += 1
        w = new
    return [w, count]
""",
        """
def epoch(w, data, labels, eta):
    w, count = w.copy(), 0.0
    for signed in labels[:, None] * data:
        if w @ signed <= 0:
            w += eta * signed
            count += 1
    return w, count
""",
        """
def epoch(w, data, labels, eta):
    w, count = list(w), 0
    for x, y in zip(data.tolist(), labels.tolist()):
        if y * sum(a * b for a, b in zip(w, x)) <= 0:
            w = [a + b * y * eta for a, b in zip(w, x)]
            count += 1
    return w, count
""",
        """
def epoch(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        before, w = w, update(w, x, y, eta)
        count += not np.allclose(before, w)
    return w, count
""",
    ],
    "train": [
        """
def train(w, data, labels, eta, max_epochs):
    updates, count = [], None
    while count != 0 and len(updates) < max_epochs:
        w, count = epoch(w, data, labels, eta)
        updates.append(count)
    return list(w), np.array(updates)
""",
        """
def train(w, data, labels, eta, max_epochs):
    w, updates = w.copy(), np.zeros(max_epochs)
    for n in range(max_epochs):
        for x, y in zip(data, labels):
            if y * np.sum(w * x) <= 0:
                w += y * x * eta
                updates[n] += 1
        if updates[n] == 0:
            return w, updates[: n + 1]
    return w, updates
""",
        """
def train(w, data, labels, eta, max_epochs):
    w, count = epoch(w, data, labels, eta)
    if count == 0 or max_epochs == 1:
        return w, [count]
    w, later = train(w, data, labels, eta, max_epochs - 1)
    return w, [count] + later
""",
    ],
    "updates_by_order": [
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    return np.array([np.sum(train(w, data[o], labels[o], eta, max_epochs)[1]) for o in orders])
""",
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    totals = [0] * len(orders)
    for k in range(orders.shape[0]):
        rows = np.array([data[i] for i in orders[k]])
        signs = [labels[i] for i in orders[k]]
        for count in train(w.copy(), rows, signs, eta, max_epochs)[1]:
            totals[k] += count
    return totals
""",
    ],
}

WRONG = {
    "predict": [
        "def predict(w, x):\n    return 1 if w @ x > 0.5 else -1",
        "def predict(w, x):\n    return 1 if int(w @ x) > 0 else -1",
        "def predict(w, x):\n    return 1 if w[:-1] @ x[:-1] > 0 else -1",
    ],
    "separator": [
        "def separator(w, x1):\n    return -(w[0] + w[1] * x1) // w[2]",
        "def separator(w, x1):\n    return -(w[0] + w[1] * x1) / abs(w[2])",
        "def separator(w, x1):\n    return -w[1] / w[2] * (x1 + w[0] / w[1])",
    ],
    "update": [
        "def update(w, x, y, eta):\n    return w + eta * y * x if y * (w @ x) < 1 else w",
        """
def update(w, x, y, eta):
    return w - eta * predict(w, x) * x if y * (w @ x) <= 0 else w
""",
        """
def update(w, x, y, eta):
    while y * (w @ x) <= 0:
        w = w + eta * y * x
    return w
""",
        """
def update(w, x, y, eta):
    if y * (w @ x) <= 0:
        w += eta * y * x
    return w
""",
    ],
    "epoch": [
        """
def epoch(w, data, labels, eta):
    count = 0
    for x, y in zip(data[::-1], labels[::-1]):
        count += y * (w @ x) <= 0
        w = update(w, x, y, eta)
    return w, count
""",
        """
def epoch(w, data, labels, eta):
    count = 0
    for i in range(4):
        count += labels[i] * (w @ data[i]) <= 0
        w = update(w, data[i], labels[i], eta)
    return w, count
""",
        """
def epoch(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        before, w = w, update(w, x, y, eta)
        count += (before != w).all()
    return w, count
""",
    ],
    "train": [
        """
def train(w, data, labels, eta, max_epochs):
    updates = []
    for _ in range(max_epochs):
        w, count = epoch(w, data, labels, eta)
        updates.append(count)
        if all(predict(w, x) == y for x, y in zip(data, labels)):
            break
    return w, updates
""",
        """
def train(w, data, labels, eta, max_epochs):
    updates = []
    for _ in range(1, max_epochs):
        w, count = epoch(w, data, labels, eta)
        updates.append(count)
        if count == 0:
            break
    return w, updates
""",
        """
def train(w, data, labels, eta, max_epochs):
    updates = []
    for _ in range(max_epochs):
        w, count = epoch(w, data, labels, eta)
        if count == 0:
            break
        updates.append(count)
    return w, updates + [0]
""",
    ],
    "updates_by_order": [
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    inverses = np.argsort(orders)
    return [sum(train(w, data[o], labels[o], eta, max_epochs)[1]) for o in inverses]
""",
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    return [sum(train(0 * w, data[o], labels[o], eta, max_epochs)[1]) for o in orders]
""",
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    return [sum(train(w, data[o], labels[o], 1.0, max_epochs)[1]) for o in orders]
""",
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    return [sum(train(w, data[o], labels[o], eta, 50)[1]) for o in orders]
""",
        """
def updates_by_order(w, data, labels, eta, max_epochs, orders):
    return np.cumsum([sum(train(w, data[o], labels[o], eta, max_epochs)[1]) for o in orders])
""",
    ],
}

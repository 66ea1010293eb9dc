"""Answers to `tp7-gradients`: right ones in other styles, and wrong ones that no mistake lists."""

RIGHT = {
    "sigmoid": [
        """
def sigmoid(z):
    import math
    return [1 / (1 + math.e ** -value) for value in z]
""",
        """
def sigmoid(logits):
    return np.exp(logits) / (np.exp(logits) + 1)
""",
        """
def sigmoid(logits):
    return 0.5 + np.tanh(logits / 2) / 2
""",
        """
def sigmoid(logits):
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)) + 1e-12)
""",
    ],
    "numerical_gradient": [
        """
def numerical_gradient(f, point, h):
    return [(f(point + e) - f(point - e)) / 2 / h for e in np.identity(point.size) * h]
""",
        """
def numerical_gradient(f, point, h):
    x, result = point.copy(), np.zeros_like(point)
    for i in range(len(x)):
        x[i] += h
        up = f(x)
        x[i] -= 2 * h
        result[i] = (up - f(x)) / (2 * h + 1e-12)
        x[i] += h
    return result
""",
        """
def numerical_gradient(f, point, h):
    result = []
    for i, old in enumerate(point.tolist()):
        point[i] = old + h
        up = f(point)
        point[i] = old - h
        down = f(point)
        point[i] = old
        result.append((up - down) / ((old + h) - (old - h)))
    return tuple(result)
""",
        """
def numerical_gradient(f, point, h):
    x = point.astype(np.longdouble)
    forward = np.array([f(x + h * e) - f(x) for e in np.eye(len(x))]) / h
    backward = np.array([f(x) - f(x - h * e) for e in np.eye(len(x))]) / h
    return (forward + backward) / 2
""",
        """
def numerical_gradient(f, point, h):
    result = []
    for i in range(len(point)):
        up, down = list(point), list(point)
        up[i] += h
        down[i] -= h
        result.append((f(np.array(up)) - f(np.array(down))) / (2 * h))
    return result
""",
    ],
    "mse_gradient": [
        """
def mse_gradient(t, z):
    result = []
    for target, p in zip(t, sigmoid(z)):
        result.append(-2 * (target - p) * (p - p * p) / len(t))
    return result
""",
        """
def mse_gradient(targets, logits):
    e = np.exp(-logits)
    return 2 / targets.size * (1 / (1 + e) - targets) * e / ((1 + e) ** 2 + 1e-12)
""",
        """
def mse_gradient(targets, logits):
    z = logits.astype(np.longdouble)
    return (sigmoid(z) - targets) * sigmoid(z) * sigmoid(-z) * 2 / z.shape[0]
""",
    ],
    "binary_cross_entropy": [
        """
def binary_cross_entropy(t, p):
    import math
    total = 0
    for a, b in zip(t, p):
        total -= a * math.log(b) + (1 - a) * math.log(1 - b)
    return total / len(t)
""",
        """
def binary_cross_entropy(targets, p):
    return -(targets @ np.log(p + 1e-12) + (1 - targets) @ np.log(1 - p + 1e-12)) / len(p)
""",
        """
def binary_cross_entropy(targets, p):
    p = np.clip(p, 1e-7, 1 - 1e-7)
    return float(np.mean(np.log(1 / (p**targets * (1 - p) ** (1 - targets)))))
""",
    ],
    "cross_entropy_gradient": [
        """
def cross_entropy_gradient(t, z):
    return [(1 / (1 + np.exp(-b)) - a) / len(t) for a, b in zip(t, z)]
""",
        """
def cross_entropy_gradient(targets, logits):
    p = sigmoid(logits)
    return (-targets / p + (1 - targets) / (1 - p)) * p * (1 - p) / len(p)
""",
        """
def cross_entropy_gradient(targets, logits):
    p = sigmoid(logits)
    return (p - targets) / (p * (1 - p) + 1e-12) * p * (1 - p) / len(p)
""",
        """
def cross_entropy_gradient(targets, logits):
    return ((1 - targets) * sigmoid(logits) - targets * sigmoid(-logits)) / logits.size
""",
    ],
    "descent_step": [
        """
def descent_step(w, data, slopes, eta):
    new = list(w)
    for i in range(len(data)):
        for k in range(len(w)):
            new[k] -= eta * slopes[i] * data[i, k]
    return new
""",
        """
def descent_step(w, data, slopes, eta):
    return w - eta * data.T.dot(slopes)
""",
        """
def descent_step(w, data, slopes, eta):
    for x, g in zip(data, slopes):
        w = w - eta * g * x
    return w
""",
        """
def descent_step(w, data, slopes, eta):
    return w - (data * slopes[:, None]).sum(axis=0) * eta
""",
    ],
    "errors_by_bias": [
        """
def errors_by_bias(learn, biases, data, targets):
    result = np.zeros(len(biases))
    for i in range(len(biases)):
        w = learn(np.array([biases[i]] + [0] * (len(data[0]) - 1)))
        for x, t in zip(data, targets):
            if (1 if w @ x > 0 else 0) != t:
                result[i] += 1
    return result
""",
        """
def errors_by_bias(learn, biases, data, targets):
    start, result = np.zeros_like(data[0]), []
    for start[0] in biases:
        yes = sigmoid(data @ learn(start)) > 0.5
        result.append(int(sum(yes & (targets == 0)) + sum(~yes & (targets == 1))))
    return result
""",
        """
def errors_by_bias(learn, biases, data, targets):
    models = [learn(np.append(b, np.zeros(data.shape[1] - 1))) for b in biases]
    return tuple(len(data) - np.count_nonzero((data @ w > 0) == targets) for w in models)
""",
    ],
    "dice_gradient": [
        """
def dice_gradient(t, z):
    p = sigmoid(z)
    S = sum(a * b for a, b in zip(t, p))
    T = sum(t) + sum(p)
    return [-2 * (a * T - S) / (T * T) * b * (1 - b) for a, b in zip(t, p)]
""",
        """
def dice_gradient(targets, logits):
    p = sigmoid(logits)
    return (dice(targets, p) - 2 * targets) / np.sum(targets + p) * p * (1 - p)
""",
        """
def dice_gradient(targets, logits):
    p = sigmoid(logits)
    T = targets.sum() + p.sum() + 1e-12
    return ((2 * targets @ p + 1e-12) / T**2 - 2 * targets / T) * p * (1 - p)
""",
    ],
}

WRONG = {
    "sigmoid": [
        """
def sigmoid(logits):
    return 1 / (1 + 2.718 ** -logits)
""",
        """
def sigmoid(logits):
    return (1 + np.tanh(logits)) / 2
""",
        """
def sigmoid(logits):
    return np.clip(1 / (1 + np.exp(-logits)), 1e-4, 1 - 1e-4)
""",
    ],
    "numerical_gradient": [
        """
def numerical_gradient(f, point, h):
    h = 1e-5
    return [(f(point + e) - f(point - e)) / (2 * h) for e in h * np.eye(len(point))]
""",
        """
def numerical_gradient(f, point, h):
    return [(f(point + e / 2) - f(point - e / 2)) / h for e in h * np.eye(len(point))]
""",
        """
def numerical_gradient(f, point, h):
    return [(f(point + h * (point == x)) - f(point - h * (point == x))) / (2 * h) for x in point]
""",
        """
def numerical_gradient(f, point, h):
    return [round((f(point + e) - f(point - e)) / (2 * h), 4) for e in h * np.eye(len(point))]
""",
        """
def numerical_gradient(f, point, h):
    result = []
    for i in range(len(point)):
        point[i] += h
        up = f(point)
        point[i] -= 2 * h
        result.append((up - f(point)) / (2 * h))
    return result
""",
    ],
    "mse_gradient": [
        """
def mse_gradient(targets, logits):
    p = sigmoid(logits)
    return 2 * (p - targets) * sigmoid(p) * (1 - sigmoid(p)) / len(p)
""",
        """
def mse_gradient(targets, logits):
    p = sigmoid(logits)
    return 2 * np.mean(p - targets) * p * (1 - p)
""",
        """
def mse_gradient(targets, logits):
    p = sigmoid(logits)
    return 2 * (p - np.round(targets)) * p * (1 - p) / len(p)
""",
    ],
    "binary_cross_entropy": [
        """
def binary_cross_entropy(targets, p):
    return -np.mean(np.log(np.where(targets == 1, p, 1 - p)))
""",
        """
def binary_cross_entropy(targets, p):
    return -np.mean(targets * np.log(p) + (1 - targets) * (1 - np.log(p)))
""",
        """
def binary_cross_entropy(targets, p):
    p = np.clip(p, 0.001, 0.999)
    return -np.mean(targets * np.log(p) + (1 - targets) * np.log(1 - p))
""",
    ],
    "cross_entropy_gradient": [
        """
def cross_entropy_gradient(targets, logits):
    return -targets * (1 - sigmoid(logits)) / len(logits)
""",
        """
def cross_entropy_gradient(targets, logits):
    return sigmoid(logits) - targets / len(logits)
""",
        """
def cross_entropy_gradient(targets, logits):
    return ((logits > 0) - targets) / len(logits)
""",
    ],
    "descent_step": [
        """
def descent_step(w, data, slopes, eta):
    return w - eta * (data @ slopes if len(data) == len(w) else slopes @ data)
""",
        """
def descent_step(w, data, slopes, eta):
    for x, g in zip(data, slopes):
        new = w - eta * g * x
    return new
""",
        """
def descent_step(w, data, slopes, eta):
    w -= eta * slopes @ data
    return w
""",
    ],
    "errors_by_bias": [
        """
def errors_by_bias(learn, biases, data, targets):
    models = [learn(b * np.eye(data.shape[1])[0]) for b in biases]
    return [np.sum(np.sign(data @ w) != targets) for w in models]
""",
        """
def errors_by_bias(learn, biases, data, targets):
    models = [learn(b * np.eye(data.shape[1])[0]) for b in biases]
    return [np.sum((data @ w > 0) & (targets == 0)) for w in models]
""",
        """
def errors_by_bias(learn, biases, data, targets):
    models = [learn(b * np.eye(data.shape[1])[0]) for b in biases]
    return np.cumsum([np.sum((data @ w > 0) != targets) for w in models])
""",
    ],
    "dice_gradient": [
        """
def dice_gradient(targets, logits):
    p = sigmoid(logits)
    S, T = np.sum(targets * p), np.sum(targets + p)
    return -2 * (S + targets * T) / T**2 * p * (1 - p)
""",
        """
def dice_gradient(targets, logits):
    p = sigmoid(logits)
    S, T = np.sum(targets * p) + 0.5, np.sum(targets + p) + 1
    return 2 * (S - targets * T) / T**2 * p * (1 - p)
""",
        """
def dice_gradient(targets, logits):
    p = sigmoid(logits)
    S, T = np.sum(targets * p), np.count_nonzero(targets) + np.sum(p)
    return 2 * (S - targets * T) / T**2 * p * (1 - p)
""",
    ],
}

"""Right answers in other styles, and wrong ones that are not among the known mistakes."""

RIGHT = {
    "scan_pixels": [
        "def scan_pixels(image):\n    return image.flatten()",
        "def scan_pixels(image):\n    return sum(image.tolist(), [])",
        """
def scan_pixels(image):
    height, width = image.shape
    values = np.zeros(height * width)
    for i in range(height):
        for j in range(width):
            values[i * width + j] = image[i][j]
    return values
""",
    ],
    "row_extrema": [
        "def row_extrema(image):\n    return [min(r) for r in image], [max(r) for r in image]",
        "def row_extrema(image):\n    return np.sort(image)[:, [0, -1]].T",
        """
def row_extrema(image):
    minima, maxima = [], []
    for row in image:
        low, high = 255, 0
        for pixel in row:
            if pixel < low:
                low = pixel
            if pixel > high:
                high = pixel
        minima.append(low)
        maxima.append(high)
    return [minima, maxima]
""",
    ],
    "column_extrema": [
        "def column_extrema(image):\n    return row_extrema(image.T)",
        """
def column_extrema(image):
    columns = list(zip(*image))
    return tuple(map(min, columns)), tuple(map(max, columns))
""",
        """
def column_extrema(image):
    low, high = np.full(image.shape[1], np.inf), np.full(image.shape[1], -np.inf)
    for row in image:
        low, high = np.minimum(low, row), np.maximum(high, row)
    return low, high
""",
    ],
    "binarize": [
        """
def binarize(image, threshold):
    if threshold not in range(256):
        raise ValueError
    return image > threshold
""",
        """
def binarize(image, threshold):
    if not 0 <= threshold <= 255:
        raise ValueError(f"bad threshold: {threshold}")
    return [[1.0 if pixel > threshold else 0.0 for pixel in row] for row in image]
""",
        """
def binarize(image, threshold):
    if threshold > 255 or threshold < 0:
        raise ValueError("out of range")
    binary = image.copy()
    binary[binary <= threshold] = 0
    binary[binary > threshold] = 1
    return binary
""",
        """
def binarize(image, threshold):
    if 0 <= threshold < 256:
        return np.where(image >= threshold + 1, 1, 0)
    raise ValueError("out of range")
""",
    ],
    "to_ascii": [
        r"""
def to_ascii(binary):
    return "\n".join("".join(row) for row in np.where(binary, "X", " "))
""",
        r"""
def to_ascii(binary):
    return "".join("".join(" X"[pixel] for pixel in row).rstrip() + "\n" for row in binary)
""",
        r"""
def to_ascii(binary):
    text = "\n".join("".join(map(str, row)) for row in binary)
    print(text)
    return text.replace("1", "X").replace("0", " ")
""",
    ],
    "lit_per_row": [
        "def lit_per_row(binary):\n    return [list(row).count(1) for row in binary]",
        "def lit_per_row(binary):\n    return np.count_nonzero(binary, axis=1)",
        "def lit_per_row(binary):\n    return binary @ np.ones(binary.shape[1])",
    ],
    "max_lit_per_row": [
        "def max_lit_per_row(binary):\n    return np.max(np.sum(binary, 1))",
        "def max_lit_per_row(binary):\n    return sorted(lit_per_row(binary))[-1]",
        """
def max_lit_per_row(binary):
    best = 0
    for row in binary:
        if sum(row) > best:
            best = sum(row)
    return best
""",
    ],
    "one_or_eight": [
        "def one_or_eight(binary):\n    return 1 if max_lit_per_row(binary) < 6 else 8",
        "def one_or_eight(binary):\n    return np.where(binary.sum(axis=1).max() > 7, 8.0, 1.0)",
        """
def one_or_eight(binary):
    strokes = (np.diff(binary, axis=1) == 1).sum(axis=1)
    return 8 if (strokes >= 2).sum() > 2 else 1
""",
        """
def one_or_eight(binary):
    for i in range(28):
        count = 0
        for j in range(28):
            if binary[i][j] == 1:
                count += 1
        if count >= 7:
            return 8
    return 1
""",
    ],
}

WRONG = {
    "scan_pixels": [
        "def scan_pixels(image):\n    return list(image[image > 0])",
        "def scan_pixels(image):\n    return list(image[::-1].ravel())",
        "def scan_pixels(image):\n    return image.reshape(1, -1)",
        "def scan_pixels(image):\n    return image.astype(np.int8).ravel()",
    ],
    "row_extrema": [
        "def row_extrema(image):\n    return image.argmin(axis=1), image.argmax(axis=1)",
        "def row_extrema(image):\n    return -(-image).max(axis=1), image.max(axis=1)",
        """
def row_extrema(image):
    minima, maxima = [], []
    for row in image:
        low, high = 255, 0
        for pixel in row:
            if pixel < low:
                low = pixel
            elif pixel > high:
                high = pixel
        minima.append(low)
        maxima.append(high)
    return minima, maxima
""",
        "def row_extrema(image):\n    image.sort()\n    return image[:, 0], image[:, -1]",
    ],
    "column_extrema": [
        "def column_extrema(image):\n    return image.min(axis=0), image.max(axis=1)",
        "def column_extrema(image):\n    return row_extrema(np.rot90(image))",
        "def column_extrema(image):\n    return row_extrema(image.reshape(image.shape[::-1]))",
    ],
    "binarize": [
        """
def binarize(image, threshold):
    if threshold > 255:
        raise ValueError
    return image > threshold
""",
        """
def binarize(image, threshold):
    if threshold < 0 or threshold > 256:
        raise ValueError
    return image > threshold
""",
        """
def binarize(image, threshold):
    if not 0 <= threshold <= 255:
        raise ValueError
    return image - threshold > 0
""",
        """
def binarize(image, threshold):
    if not 0 <= threshold <= 255:
        return ValueError("out of range")
    return image > threshold
""",
        """
def binarize(image, threshold):
    if not 0 <= threshold <= 255:
        raise ValueError
    image[:] = image > threshold
    return image
""",
    ],
    "to_ascii": [
        r"""
def to_ascii(binary):
    return "\n".join("".join(" x"[pixel] for pixel in row) for row in binary)
""",
        r"""
def to_ascii(binary):
    return "\n".join("".join(" X"[pixel] for pixel in row) for row in binary if row.any())
""",
        r"""
def to_ascii(binary):
    return "".join("\n" + "".join(" X"[pixel] for pixel in row) for row in binary)
""",
    ],
    "lit_per_row": [
        "def lit_per_row(binary):\n    return [row.sum() for row in binary if row.any()]",
        "def lit_per_row(binary):\n    return binary.any(axis=1)",
        "def lit_per_row(binary):\n    return binary[:, : len(binary)].sum(axis=1)",
    ],
    "max_lit_per_row": [
        "def max_lit_per_row(binary):\n    return max(lit_per_row(binary)[1:], default=0)",
        "def max_lit_per_row(binary):\n    return binary.any(axis=0).sum()",
        "def max_lit_per_row(binary):\n    return sum(max(binary.tolist()))",
    ],
    "one_or_eight": [
        "def one_or_eight(binary):\n    return 8 if max_lit_per_row(binary) > 4 else 1",
        "def one_or_eight(binary):\n    return 8 if max_lit_per_row(binary) > 8 else 1",
        "def one_or_eight(binary):\n    return 8 if binary.sum(axis=0).max() > 6 else 1",
    ],
}

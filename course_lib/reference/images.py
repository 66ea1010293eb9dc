"""An image is a table of grey levels from 0 to 255, indexed by row, then by column."""

import numpy as np

WIDEST_ONE = 6  # the cut that tells the most ones from eights in MNIST's training file


def scan_pixels(image: np.ndarray) -> list[int]:
    """The values in reading order: left to right, then top to bottom."""
    return image.ravel().tolist()


def row_extrema(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The minimum and the maximum of each row."""
    return image.min(axis=1), image.max(axis=1)


def column_extrema(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The minimum and the maximum of each column."""
    return row_extrema(image.T)


def binarize(image: np.ndarray, threshold: float) -> np.ndarray:
    """1 where a pixel is strictly above the threshold, else 0."""
    if not 0 <= threshold <= 255:
        raise ValueError(f"The threshold must be between 0 and 255, not {threshold}.")
    return (image > threshold).astype(int)


def to_ascii(binary: np.ndarray) -> str:
    """One line for each row, with an X for 1 and a space for 0."""
    return "\n".join("".join("X" if pixel else " " for pixel in row) for row in binary)


def lit_per_row(binary: np.ndarray) -> np.ndarray:
    """The number of lit pixels in each row."""
    return binary.sum(axis=1)


def max_lit_per_row(binary: np.ndarray) -> int:
    """The number of lit pixels in the fullest row."""
    return int(lit_per_row(binary).max())


def one_or_eight(binary: np.ndarray) -> int:
    """8 where the fullest row is too full for a 1, else 1."""
    return 8 if max_lit_per_row(binary) > WIDEST_ONE else 1

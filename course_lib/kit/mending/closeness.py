"""How near a value is to the expected one, from 0 to 1. It steers the search, and gives no mark."""

import math

import numpy as np

from course_lib.kit.cases import Accuracy, Between, OneOf, Outcome, Uniform
from course_lib.kit.compare import examine
from course_lib.kit.mending.bounds import NESTING, Overrun
from course_lib.kit.values import Plain, as_numbers, plain

NOTHING, SOMETHING, ALIKE, RELATED = 0.15, 0.25, 0.4, 0.8
_SMALL_RATIOS = {
    round(sign * a / b, 6)
    for sign in (1, -1)
    for n in range(1, 13)
    for a, b in ((n, 1), (1, n), (n, n + 1), (n + 1, n))
}


def fingerprint(value: object, depth: int = 0) -> object:
    """Hashable, and equal for equal values."""
    kind = type(value)
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.kind, value.dtype.hasobject or hash(value.tobytes())
    if isinstance(value, (list, tuple)):
        if depth > NESTING:
            raise Overrun
        return kind, *[fingerprint(part, depth + 1) for part in value]
    if isinstance(value, (int, str, float, np.generic)):
        return (kind, value) if value == value else "nan"
    return repr(value) if kind is dict else kind


def closeness(expected: Plain, value: object, tolerance: float) -> float:
    if value is None:
        return 1.0 if expected is None else NOTHING
    if isinstance(expected, (Accuracy, Between, OneOf, Uniform, dict)):
        found = examine(expected, Outcome(plain(value), seeded=True), tolerance)
        return 1.0 if not found else SOMETHING if found.kind in ("type", "shape") else ALIKE
    if isinstance(expected, tuple) or (isinstance(expected, list) and _is_mixed(expected)):
        return _of_parts(expected, value, tolerance)
    if isinstance(expected, str):
        if not isinstance(value, str):
            return SOMETHING
        if examine(expected, Outcome(value), tolerance):
            return _of_items(list(expected), list(value))
        return 1.0
    if isinstance(expected, (int, float)) and isinstance(value, (int, float, np.number, np.bool_)):
        return _of_numbers(float(expected), float(value), tolerance)
    wanted, got = as_numbers(expected), as_numbers(value)
    return SOMETHING if wanted is None or got is None else _of_arrays(wanted, got, tolerance)


def _is_mixed(items: list[Plain]) -> bool:
    return bool(items) and not isinstance(items[0], (float, list, np.ndarray))


def _of_parts(expected: list[Plain] | tuple[Plain, ...], value: object, tolerance: float) -> float:
    if not isinstance(value, (list, tuple, np.ndarray)) or not getattr(value, "ndim", 1):
        return SOMETHING
    parts = list(value)
    as_items = _of_items([*map(fingerprint, expected)], [*map(fingerprint, parts)])
    if len(parts) != len(expected) or as_items == 1:
        return as_items
    each = [closeness(a, b, tolerance) for a, b in zip(expected, parts, strict=True)]
    if min(each) == 1 or isinstance(expected, tuple):
        return max(as_items, sum(each) / len(each))
    return as_items


def _of_items(wanted: list[object], got: list[object]) -> float:
    """The same items count, then their order."""
    if wanted == got or wanted == got[::-1]:
        return 1.0 if wanted == got else RELATED
    longest = max(len(wanted), len(got))
    shared = len(set(wanted) & set(got)) / max(len(set(wanted) | set(got)), 1)
    in_place = sum(a == b for a, b in zip(wanted, got, strict=False)) / longest
    return 0.3 + 0.1 * min(len(wanted), len(got)) / longest + 0.2 * shared + 0.2 * in_place


def _of_numbers(wanted: float, got: float, tolerance: float) -> float:
    if wanted == got or abs(got - wanted) <= tolerance * (1 + abs(wanted)):
        return 1.0
    if not math.isfinite(got) or not math.isfinite(wanted):
        return 1.0 if math.isnan(got) and math.isnan(wanted) else 0.3
    if wanted.is_integer() and got.is_integer():
        return ALIKE + 0.1 * (abs(got - wanted) == 1 or got == -wanted)
    related = (wanted and round(got / wanted, 6) in _SMALL_RATIOS) or any(
        math.isclose(a, b, rel_tol=1e-4)
        for a, b in ((got, wanted), (got * got, wanted), (got, wanted**2), (1 - got, wanted))
    )
    return (
        RELATED if related else ALIKE + 0.05 * min(got, wanted, key=abs) / max(got, wanted, key=abs)
    )


def _of_arrays(wanted: np.ndarray, got: np.ndarray, tolerance: float) -> float:
    if not wanted.size or not got.size:
        return 1.0 if wanted.shape == got.shape else 0.3
    if wanted.shape != got.shape:
        same = math.isclose(got.sum(), wanted.sum()) or math.isclose(got.mean(), wanted.mean())
        return 0.7 if same else 0.3 if wanted.ndim == got.ndim else SOMETHING
    right = np.count_nonzero((abs(got - wanted) <= tolerance * (1 + abs(wanted))) | (got == wanted))
    if right == wanted.size:
        return 1.0
    a, b = wanted.ravel(), got.ravel()
    if not math.isfinite(squares := b @ b):
        return 0.3
    proportional = squares and math.isclose((a @ b) ** 2, (a @ a) * squares, rel_tol=1e-8)
    reordered = math.isclose(a @ a, squares) and math.isclose(a.sum(), b.sum())
    return RELATED if proportional else 0.7 if reordered else ALIKE + 0.3 * right / wanted.size

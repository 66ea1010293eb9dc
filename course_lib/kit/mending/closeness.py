"""How near a value is to the expected one, from 0 to 1. It steers the search, and gives no mark."""

import json
import math
from collections.abc import Set

import numpy as np

from course_lib.kit.cases import Call, Exercise, Outcome
from course_lib.kit.compare import examine, is_exact
from course_lib.kit.differences import compare
from course_lib.kit.mending.bounds import NESTING, Overrun
from course_lib.kit.tables import Table
from course_lib.kit.values import Plain, Stored, as_numbers, encode, plain

NOTHING, SOMETHING, ALIKE, RELATED = 0.15, 0.25, 0.4, 0.8
_OF_FORM = ("type", "shape", "labels", "column", "rows")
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
    if isinstance(value, (int, str, float, np.generic)):
        return (kind, value) if value == value else "nan"
    if isinstance(value, (list, tuple, dict, Set)):
        if depth > NESTING:
            raise Overrun
        items = value.items() if isinstance(value, dict) else value
        parts = [fingerprint(part, depth + 1) for part in items]
        return kind, (*parts,) if isinstance(value, (list, tuple)) else frozenset(parts)
    return kind if value is None else json.dumps(encode(value))


def closeness(exercise: Exercise, case: Call, value: object) -> float:
    expected, exact = case.expected, is_exact(exercise, case)
    is_whole = isinstance(expected, (Stored, Table))
    near = 1.0 if is_whole else _of_any(expected, value, exercise.tolerance)
    if near < 1 or not (is_whole or exact):
        return near
    if not (found := examine(exercise, case, Outcome(plain(value), seeded=True))):
        return 1.0
    return NOTHING if value is None else SOMETHING if found.kind in _OF_FORM else ALIKE


def _of_any(expected: Plain, value: object, tolerance: float) -> float:
    if value is None:
        return 1.0 if expected is None else NOTHING
    if isinstance(expected, (int, float)) and isinstance(value, (int, float, np.number, np.bool_)):
        return _of_numbers(float(expected), float(value), tolerance)
    if isinstance(expected, tuple) or (isinstance(expected, list) and _is_mixed(expected)):
        return _of_parts(expected, value, tolerance)
    if (wanted := as_numbers(expected)) is not None:
        got = as_numbers(value)
        return SOMETHING if got is None else _of_arrays(wanted, got, tolerance)
    if not compare(expected, plain(value), tolerance):
        return 1.0
    if isinstance(expected, str) and isinstance(value, str):
        return _of_items([*expected], [*value])
    if isinstance(expected, dict) and isinstance(value, dict):
        right = sum(
            k in value and _of_any(v, value[k], tolerance) == 1 for k, v in expected.items()
        )
        return 0.3 + 0.2 * _shared(expected.keys(), value.keys()) + 0.3 * right / (len(value) + 1)
    if isinstance(expected, Set) and isinstance(value, Set):
        return 0.3 + 0.4 * _shared(expected, value)
    return _of_parts(expected, value, tolerance) if isinstance(expected, list) else SOMETHING


def _shared(wanted: Set[object], got: Set[object]) -> float:
    return len(wanted & got) / max(len(wanted | got), 1)


def _is_mixed(items: list[Plain]) -> bool:
    return bool(items) and not isinstance(items[0], (float, list, np.ndarray))


def _of_parts(expected: list[Plain] | tuple[Plain, ...], value: object, tolerance: float) -> float:
    if not isinstance(value, (list, tuple, np.ndarray)) or not getattr(value, "ndim", 1):
        return SOMETHING
    parts = list(value)
    as_items = _of_items([*map(fingerprint, expected)], [*map(fingerprint, parts)])
    if len(parts) != len(expected) or as_items == 1:
        return as_items
    each = [_of_any(a, b, tolerance) for a, b in zip(expected, parts, strict=True)]
    if min(each) == 1 or isinstance(expected, tuple):
        return max(as_items, sum(each) / len(each))
    return as_items


def _of_items(wanted: list[object], got: list[object]) -> float:
    """The same items count, then their order."""
    if wanted == got or wanted == got[::-1]:
        return 1.0 if wanted == got else RELATED
    longest = max(len(wanted), len(got))
    shared = _shared(set(wanted), set(got))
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

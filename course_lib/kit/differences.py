"""Where two plain values first differ."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Any

import numpy as np

from course_lib.kit.cases import Between, OneOf
from course_lib.kit.tables import Column, Table
from course_lib.kit.values import Plain, as_numbers

_NUMBERS, _FEW = (float, int), 60


@dataclass(frozen=True)
class Difference:
    """How a result departs from what was expected."""

    kind: str
    expected: Any = None  # what belongs there: a value, a shape, a length, a key
    obtained: Any = None
    position: tuple[int, ...] = ()  # in an array, a list or a text
    part: int | None = None  # which part of a result such as `(w, updates)`
    path: str = ""  # from the result to that place, as in `['ada'][2]`

    def inside(self, step: str) -> "Difference":
        return replace(self, path=step + self.path)


def compare(
    expected: Plain, obtained: Plain, tolerance: float = 1e-9, exact: bool = False
) -> Difference | None:
    """None if two plain values agree. Shape comes first; sequences and dtypes are all alike.

    If `exact`, a list is not taken for an array, and the blanks that end lines count.
    """
    if type(expected) in _NUMBERS and type(obtained) in _NUMBERS:
        if exact and isinstance(expected, int) and isinstance(obtained, int):
            is_same = abs(obtained - expected) <= tolerance
            return None if is_same else Difference("value", expected, obtained)
        return _numbers(float(expected), float(obtained), tolerance)  # type: ignore[arg-type]
    if isinstance(expected, OneOf):
        found = [compare(value, obtained, tolerance, exact) for value in expected.values]
        return found[0] if all(found) else None
    if isinstance(expected, Between):
        number = as_numbers(obtained)
        if number is None or number.ndim:
            return Difference("type")
        return None if expected.low <= number <= expected.high else Difference("other")
    if isinstance(expected, str) and isinstance(obtained, str):
        return _texts(expected, obtained, exact)
    if isinstance(expected, dict) and isinstance(obtained, dict):
        return _dicts(expected, obtained, tolerance, exact)
    if isinstance(expected, Set) and isinstance(obtained, Set):
        return _sets(expected, obtained, tolerance)
    if isinstance(obtained, Table):
        if isinstance(expected, Table) and expected.is_series == obtained.is_series:
            return _tables(expected, obtained, tolerance)
        if isinstance(expected, (list, np.ndarray)):
            obtained = obtained.rows
    is_sequence = isinstance(expected, tuple) or (exact and isinstance(expected, list))
    if not is_sequence and (wanted := as_numbers(expected)) is not None:
        got = as_numbers(obtained)
        if got is None or (exact and got.ndim and not wanted.ndim):
            return Difference("type", expected, obtained)
        first = _arrays(wanted, got, tolerance)
        if first and exact and first.kind == "value":  # `1`, and not `1.0`
            due, given = (np.asarray(one).item(first.position) for one in (expected, obtained))
            return replace(first, expected=due, obtained=given)
        return first
    if isinstance(expected, (list, tuple)):
        return _sequences(expected, obtained, tolerance, exact)
    if type(expected) is not type(obtained) or isinstance(expected, Table):
        return Difference("type", expected, obtained)
    return None if expected == obtained else Difference("other", expected, obtained)


def _texts(expected: str, obtained: str, exact: bool) -> Difference | None:
    if not exact:
        expected, obtained = (
            "\n".join(line.rstrip() for line in text.rstrip().splitlines())
            for text in (expected, obtained)
        )
    if expected == obtained:
        return None
    return Difference("other", expected, obtained, (len(commonprefix([expected, obtained])),))


def _dicts(expected: dict, obtained: dict, tolerance: float, exact: bool) -> Difference | None:
    if expected.keys() != obtained.keys():
        return _members("key", list(expected), list(obtained))
    for key, wanted in expected.items():
        if found := compare(wanted, obtained[key], tolerance, exact):
            return found.inside(f"[{key!r}]")
    return None


def _sets(expected: Set, obtained: Set, tolerance: float) -> Difference | None:
    lacking, extra = (sorted(one, key=repr) for one in (expected - obtained, obtained - expected))
    for wanted in [*lacking] * (len(lacking) == len(extra) <= _FEW):  # parted by rounding?
        near = [got for got in extra if not compare(wanted, got, tolerance, True)]
        if near:
            lacking.remove(wanted)
            extra.remove(near[0])
    return _members("item", lacking, extra)


def _members(what: str, expected: list[Any], obtained: list[Any]) -> Difference | None:
    """The first that is lacking, beside the first that is not wanted. Each is in a list."""
    theirs, ours = ({*map(_hashable, one)} for one in (obtained, expected))
    lacking = [one for one in expected if _hashable(one) not in theirs]
    extra = [one for one in obtained if _hashable(one) not in ours]
    return Difference(what, lacking[:1], extra[:1]) if lacking or extra else None


def _hashable(value: object) -> object:
    try:
        return hash(value), value
    except TypeError:
        return repr(value)


def _arrays(wanted: np.ndarray, got: np.ndarray, tolerance: float) -> Difference | None:
    if wanted.shape != got.shape:
        return Difference("shape", wanted.shape, got.shape)
    suspects = (wanted != got).ravel().nonzero()[0]
    if suspects.size > _FEW:
        with np.errstate(all="ignore"):
            suspects = np.flatnonzero(~np.isclose(got, wanted, tolerance, tolerance, True))[:1]
    for place in suspects.tolist():
        if found := _numbers(wanted.item(place), got.item(place), tolerance):
            at = np.unravel_index(place, wanted.shape)
            return Difference("value", found.expected, found.obtained, tuple(map(int, at)))
    return None


def _numbers(wanted: float, got: float, tolerance: float) -> Difference | None:
    """As `np.isclose` does, which takes twenty times as long on a case's few numbers."""
    is_close = math.isfinite(wanted) and abs(got - wanted) <= tolerance + tolerance * abs(wanted)
    if is_close or wanted == got or (math.isnan(wanted) and math.isnan(got)):
        return None
    return Difference("value", wanted, got)


def _sequences(
    expected: Sequence[Plain], obtained: Plain, tolerance: float, exact: bool
) -> Difference | None:
    are_parts = isinstance(expected, tuple) and not exact
    if not isinstance(obtained, (list, tuple, np.ndarray)):
        parts = Difference("parts", len(expected))
        return parts if are_parts else Difference("type", expected, obtained)
    if are_parts and len(obtained) != len(expected):
        return Difference("parts", len(expected))
    are_texts = all(isinstance(one, str) for one in (*expected, *obtained))
    is_as_long = len(obtained) == len(expected)
    if are_texts and not is_as_long and (found := _members("item", [*expected], [*obtained])):
        return found
    for at, (wanted, got) in enumerate(zip(expected, obtained, strict=False)):
        if found := compare(wanted, _unwrapped(got), tolerance, exact):
            if not is_as_long:
                return Difference("length", len(expected), len(obtained), (at,))
            return replace(found.inside(f"[{at}]"), part=at if are_parts else None)
    return None if is_as_long else Difference("length", len(expected), len(obtained))


def _unwrapped(item: Any) -> Plain:
    return item.item() if isinstance(item, np.generic) else item


def _tables(expected: Table, obtained: Table, tolerance: float) -> Difference | None:
    """The order of the columns, and mere row numbers, are left to `compare.untidiness`."""
    if not expected.is_series:
        if found := _members("column", expected.names, obtained.names):
            return found
        if len(expected.columns) != len(obtained.columns):
            return Difference("length", len(expected.names), len(obtained.names), path=".columns")
    if found := _labels(expected, obtained, tolerance):
        return found
    theirs, found_at = [*obtained.columns], list[tuple[int, int, Any, Difference]]()
    for column in expected.columns:
        other = next(c for c in theirs if expected.is_series or c.name == column.name)
        theirs.remove(other)
        if found := _columns(column, other, tolerance):
            found_at.append((found.position[0], len(found_at), column.name, found))
    if not found_at:
        return None
    row, _, name, found = min(found_at)
    label = expected.labels[row]
    place = f".iloc[{row}]" if expected.is_numbered else f".loc[{_written(label)}]"
    return replace(found, position=(), path=f"[{name!r}]" * (not expected.is_series) + place)


def _written(label: object) -> str:
    return repr(str(label) if hasattr(label, "isoformat") else label)


def _labels(expected: Table, obtained: Table, tolerance: float) -> Difference | None:
    wanted, got = expected.labels, obtained.labels
    if not expected.is_numbered or not (obtained.is_numbered or not got):
        if not (found := compare(wanted, got, tolerance, True)):
            return None
        return _members("label", wanted, got) or (
            Difference("order") if len(wanted) == len(got) else replace(found, kind="rows")
        )
    return None if len(wanted) == len(got) else Difference("rows", len(wanted), len(got))


def _columns(wanted: Column, got: Column, tolerance: float) -> Difference | None:
    """The first two cells that differ."""
    if isinstance(wanted.values, np.ndarray) and isinstance(got.values, np.ndarray):
        found = _arrays(wanted.values.astype(float), got.values.astype(float), tolerance)
        return found and replace(found, kind="cell")
    for row, pair in enumerate(zip(wanted.items, got.items, strict=True)):
        if compare(*pair, tolerance, True):
            return Difference("cell", *pair, (row,))
    return None

"""The one comparator: for the self-check, the marks and the naming of mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from course_lib.kit.cases import (
    Accuracy,
    Between,
    Exercise,
    Mistake,
    OneOf,
    Outcome,
    Raises,
    Uniform,
)
from course_lib.kit.values import Plain, as_numbers

_ENOUGH_DRAWS = 200
_NUMBERS, _FEW = (float, int), 60


@dataclass(frozen=True)
class Difference:
    """How a result departs from what was expected."""

    kind: str
    expected: float | tuple[int, ...] | None = None  # a number, or a shape
    obtained: float | tuple[int, ...] | None = None
    position: tuple[int, ...] = ()
    part: int | None = None  # which part of a result such as `(w, updates)`


def compare(expected: Plain, obtained: Plain, tolerance: float = 1e-9) -> Difference | None:
    """None if two plain values agree. Shape comes first; containers and dtypes do not count."""
    if type(expected) in _NUMBERS and type(obtained) in _NUMBERS:
        return _compare_numbers(float(expected), float(obtained), tolerance)  # type: ignore[arg-type]
    if isinstance(expected, OneOf):
        found = [compare(value, obtained, tolerance) for value in expected.values]
        return found[0] if all(found) else None
    if isinstance(expected, Between):
        number = as_numbers(obtained)
        if number is None or number.ndim:
            return Difference("type")
        return None if expected.low <= number <= expected.high else Difference("other")
    if isinstance(expected, str):
        if not isinstance(obtained, str):
            return Difference("type")
        return None if _lines(expected) == _lines(obtained) else Difference("other")
    if isinstance(expected, dict):
        if not isinstance(obtained, dict) or expected.keys() != obtained.keys():
            return Difference("type")
        same = not any(compare(expected[key], obtained[key], tolerance) for key in expected)
        return None if same else Difference("other")
    wanted, got = as_numbers(expected), as_numbers(obtained)
    if wanted is not None and got is not None and not isinstance(expected, tuple):
        return _compare_arrays(wanted, got, tolerance)
    if isinstance(expected, (list, tuple)):
        return _compare_parts(expected, obtained, tolerance)
    return None if wanted is None and got is None and expected == obtained else Difference("type")


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _compare_arrays(wanted: np.ndarray, got: np.ndarray, tolerance: float) -> Difference | None:
    if wanted.shape != got.shape:
        return Difference("shape", wanted.shape, got.shape)
    suspects = (wanted != got).ravel().nonzero()[0]
    if suspects.size > _FEW:
        with np.errstate(all="ignore"):
            suspects = np.flatnonzero(~np.isclose(got, wanted, tolerance, tolerance, True))[:1]
    for place in suspects.tolist():
        if found := _compare_numbers(wanted.item(place), got.item(place), tolerance):
            at = np.unravel_index(place, wanted.shape)
            return Difference("value", found.expected, found.obtained, tuple(map(int, at)))
    return None


def _compare_numbers(wanted: float, got: float, tolerance: float) -> Difference | None:
    """As `np.isclose` does, which takes twenty times as long on a case's few numbers."""
    is_close = math.isfinite(wanted) and abs(got - wanted) <= tolerance + tolerance * abs(wanted)
    if is_close or wanted == got or (math.isnan(wanted) and math.isnan(got)):
        return None
    return Difference("value", wanted, got)


def _compare_parts(parts: Sequence[Plain], obtained: Plain, tolerance: float) -> Difference | None:
    if not isinstance(obtained, (list, tuple, np.ndarray)) or len(obtained) != len(parts):
        return Difference("parts", len(parts))
    for part, (wanted, got) in enumerate(zip(parts, obtained, strict=True)):
        if found := compare(wanted, got, tolerance):
            return replace(found, part=part)
    return None


def examine(expected: Plain, outcome: Outcome, tolerance: float) -> Difference | None:
    """None if a call did what its case expects."""
    if isinstance(expected, Raises) and outcome.failure in ("", "error"):
        return None if expected.error in outcome.errors else Difference("raise")
    if outcome.failure:
        return Difference(outcome.failure)
    if isinstance(expected, Uniform):
        return _examine_draws(expected, outcome)
    if isinstance(expected, Accuracy):
        labels, given = np.asarray(expected.labels), as_numbers(outcome.value)
        if given is None or given.shape != labels.shape:
            return Difference("type")
        share = float(np.mean(given == labels))
        return None if share >= expected.at_least else Difference("accuracy", obtained=share)
    return compare(expected, outcome.value, tolerance)


def is_of_other_type(exercise: Exercise, expected: Plain, value: object) -> bool:
    """Where the exercise minds: floats for integers, a tuple for a list, or the reverse."""
    if exercise.arrays and not exercise.integers:
        return False
    if isinstance(expected, (list, tuple)) and isinstance(value, (list, tuple)):
        swapped = not exercise.arrays and isinstance(expected, list) != isinstance(value, list)
        pairs = zip(expected, value, strict=False)
        return swapped or any(is_of_other_type(exercise, *pair) for pair in pairs)
    return exercise.integers and _kind(expected) in "iu" and _kind(value) == "f"


def _kind(value: object) -> str:
    has_entries = (numbers := as_numbers(value)) is not None and numbers.size
    return np.asarray(value).dtype.kind if has_entries else "O"


def _examine_draws(expected: Uniform, outcome: Outcome) -> Difference | None:
    draws = as_numbers(outcome.value)
    shape = tuple(int(side) for side in np.atleast_1d(expected.shape))
    width = expected.high - expected.low
    if draws is None:
        return Difference("type")
    if draws.shape != shape:
        return Difference("shape", shape, draws.shape)
    if width and draws.size > 1 and draws.min() == draws.max():
        return Difference("constant")
    if width and not outcome.seeded:
        return Difference("unseeded")
    if not np.all(draws >= expected.low):
        return Difference("below")
    if not np.all(draws <= expected.high):
        return Difference("above")
    if width and draws.size >= _ENOUGH_DRAWS:
        # Honest draws break these bounds less than once in ten million cases.
        ranks = np.sort((draws.ravel() - expected.low) / width)
        gap = np.abs(ranks - (np.arange(ranks.size) + 0.5) / ranks.size).max()
        repeated = np.unique(ranks).size < 0.9 * ranks.size
        if gap > 3 / ranks.size**0.5 or ranks[-1] < 1 - 20 / ranks.size or repeated:
            return Difference("spread")
    return None


def trace(expected: Plain, outcome: Outcome, tolerance: float) -> Outcome:
    """The part of an outcome by which a mistake is known."""
    if outcome.failure == "error":
        return Outcome(failure="error", errors=outcome.errors, message=outcome.message)
    if outcome.failure:
        return Outcome(failure=outcome.failure)
    if isinstance(expected, Uniform):  # the same mistake can make other draws
        found = examine(expected, outcome, tolerance)
        return Outcome(f"{found.kind} {found.obtained}" if found else "", changed=outcome.changed)
    return Outcome(outcome.value, changed=outcome.changed)


def repeats(exercise: Exercise, mistake: Mistake, traces: Sequence[Outcome]) -> bool:
    """Do these traces repeat those of a known mistake, on every case?"""
    return all(
        is_same_trace(case.expected, known, seen, exercise.tolerance)
        for case, known, seen in zip(exercise.cases, mistake.outcomes, traces, strict=True)
    )


def is_same_trace(expected: Plain, known: Outcome, seen: Outcome, tolerance: float) -> bool:
    if isinstance(expected, Raises) and expected.error in known.errors:
        return expected.error in seen.errors  # rightly raised, in whatever words
    return (
        (known.failure, known.errors[:1], known.message)
        == (seen.failure, seen.errors[:1], seen.message)
        and set(known.changed) <= set(seen.changed)
        and compare(known.value, seen.value, tolerance) is None
    )

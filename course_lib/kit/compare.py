"""Does an outcome meet its case? For the self-check, the marks and the naming of mistakes."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from course_lib.kit.carried import objection
from course_lib.kit.cases import (
    Accepted,
    Accuracy,
    Call,
    Exercise,
    Mistake,
    Outcome,
    Raises,
    Uniform,
)
from course_lib.kit.differences import Difference, compare
from course_lib.kit.tables import Table
from course_lib.kit.values import Plain, as_numbers

_ENOUGH_DRAWS = 200


def is_exact(exercise: Exercise, case: Call) -> bool:
    """Only a function on arrays has its lists read as arrays, and its text as a drawing."""
    return not (exercise.arrays and case.is_on_numbers)


def examine(exercise: Exercise, case: Call, outcome: Outcome) -> Difference | None:
    """None if a call did what its case expects."""
    expected = case.expected
    if isinstance(expected, Raises) and outcome.failure in ("", "error"):
        return None if expected.error in outcome.errors else Difference("raise")
    if outcome.failure:
        return Difference(outcome.failure)
    if isinstance(expected, Uniform):
        return _examine_draws(expected, outcome)
    if isinstance(expected, Accuracy):
        if (share := accuracy_of(expected, outcome.value)) is None:
            labels, given = _listed(expected.labels), _listed(outcome.value)
            if isinstance(given, list) and len(given) == len(labels) and np.isscalar(given[0]):
                return Difference("label-kind", repr(labels[0]))
            return Difference("labels", len(labels))
        return None if share >= expected.at_least else Difference("accuracy", obtained=share)
    if isinstance(expected, Accepted):
        try:
            reason = objection(expected, outcome.value)
        except Exception:  # it was written for results of the right kind
            return Difference("type")
        return None if reason is None else Difference("refused", obtained=reason)
    return compare(expected, outcome.value, exercise.tolerance, is_exact(exercise, case))


def accuracy_of(expected: Accuracy, value: Plain) -> float | None:
    """None unless the value is one label for each item."""
    labels, given = (
        one.rows if isinstance(one, Table) else one for one in (expected.labels, value)
    )
    if (wanted := as_numbers(labels)) is not None:
        got = as_numbers(given)
        return None if got is None or got.shape != wanted.shape else float(np.mean(got == wanted))
    if not (isinstance(given, (list, tuple)) and isinstance(labels, (list, tuple))):
        return None
    if len(given) != len(labels):
        return None
    pairs = zip(labels, given, strict=True)
    return sum(not compare(*pair, exact=True) for pair in pairs) / len(given)


def _listed(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    return value.rows if isinstance(value, Table) else [*value] if type(value) is tuple else value


def untidiness(exercise: Exercise, expected: Plain, value: object) -> str:
    """How right values are in another form, where that counts; "" if they are not."""
    if isinstance(expected, Table) and isinstance(value, Table):
        return _untidy_table(exercise, expected, value)
    if isinstance(expected, np.ndarray) and not exercise.integers:
        return ""
    if isinstance(expected, (list, tuple)) and isinstance(value, (list, tuple)):
        if not exercise.arrays and isinstance(expected, list) != isinstance(value, list):
            return "sequence"
        pairs = [*zip(expected, value, strict=False)]
    elif isinstance(expected, dict) and isinstance(value, dict):
        pairs = [(expected[key], value[key]) for key in expected if key in value]
    elif isinstance(expected, Set) and isinstance(value, Set):
        pairs = [([*expected][0], item) for item in value if expected]
    else:
        return "floats" * (exercise.integers and _kind(expected) in "iu" and _kind(value) == "f")
    return next(filter(None, (untidiness(exercise, *pair) for pair in pairs)), "")


def _untidy_table(exercise: Exercise, expected: Table, value: Table) -> str:
    if not expected.is_series and expected.names != value.names:
        return "columns"
    if expected.is_numbered and expected.labels != value.labels:
        return "numbering"
    pairs = zip(expected.columns, value.columns, strict=False)
    floats = ("int" in a.dtype.lower() and "float" in b.dtype.lower() for a, b in pairs)
    return "floats" * (exercise.integers and any(floats))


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


def trace(exercise: Exercise, case: Call, outcome: Outcome) -> Outcome:
    """The part of an outcome by which a mistake is known."""
    if outcome.failure == "error":
        return Outcome(failure="error", errors=outcome.errors, message=outcome.message)
    if outcome.failure:
        return Outcome(failure=outcome.failure)
    if isinstance(case.expected, Uniform):  # the same mistake can make other draws
        found = examine(exercise, case, outcome)
        return Outcome(f"{found.kind} {found.obtained}" if found else "", changed=outcome.changed)
    if isinstance(case.expected, Accepted) and not examine(exercise, case, outcome):
        return Outcome(case.example, changed=outcome.changed)  # right values are all alike
    return Outcome(outcome.value, changed=outcome.changed)


def repeats(exercise: Exercise, mistake: Mistake, traces: Sequence[Outcome]) -> bool:
    """Do these traces repeat those of a known mistake, on every case?"""
    rows = zip(exercise.cases, mistake.outcomes, traces, strict=True)
    return all(is_same_trace(exercise, *row) for row in rows)


def is_same_trace(exercise: Exercise, case: Call, known: Outcome, seen: Outcome) -> bool:
    if isinstance(case.expected, Raises) and case.expected.error in known.errors:
        return case.expected.error in seen.errors  # rightly raised, in whatever words
    return (
        (known.failure, known.errors[:1], known.message)
        == (seen.failure, seen.errors[:1], seen.message)
        and set(known.changed) <= set(seen.changed)
        and compare(known.value, seen.value, exercise.tolerance, is_exact(exercise, case)) is None
    )

"""What the cases that an answer fails have in common, and those that it passes lack."""

from collections.abc import Callable, Iterator

import numpy as np

from course_lib.kit.cases import Call, Outcome, Raises
from course_lib.kit.compare import compare, examine
from course_lib.kit.i18n import N_
from course_lib.kit.relations import Pattern
from course_lib.kit.values import as_numbers
from course_lib.kit.verdict import Verdict

_OF_NUMBERS: list[tuple[str, Callable[[np.ndarray], object]]] = [
    (N_("It fails only where `{name}` is all zeros."), lambda a: a.ndim and not a.any()),
    (N_("It fails only where `{name}` holds a 0."), lambda a: a.ndim and not a.all()),
    (N_("It fails only where `{name}` is 0."), lambda a: not a.ndim and a == 0),
    (N_("It fails only where `{name}` has a single entry."), lambda a: a.ndim and a.size == 1),
    (N_("It fails only where `{name}` is not a vector."), lambda a: a.ndim > 1),
    (N_("It fails only where `{name}` is not a table."), lambda a: a.ndim != 2),
    (N_("It fails only where `{name}` is not square."), lambda a: len(set(a.shape[-2:])) > 1),
    (N_("It fails only where `{name}` has negative values."), lambda a: (a < 0).any()),
    (N_("It fails only where `{name}` has very large values."), lambda a: (abs(a) > 80).any()),
    (
        N_("It fails only where `{name}` has values other than 0 and 1."),
        lambda a: a.ndim and ((a != 0) & (a != 1)).any(),
    ),
    (N_("It fails only where `{name}` is not 1."), lambda a: not a.ndim and a != 1),
    (N_("It fails only where `{name}` repeats a value."), lambda a: len({*a.flat}) < a.size),
]


def symptom_of(verdict: Verdict) -> Pattern | None:
    """None unless some cases fail, and all were run."""
    if not verdict.failed or any(outcome.failure == "skipped" for outcome in verdict.outcomes):
        return None
    cases, failed = verdict.exercise.cases, set(verdict.failed)
    for pattern, holds in _properties(verdict) if len(failed) < len(cases) else ():
        if all(bool(holds(case)) == (number in failed) for number, case in enumerate(cases)):
            return pattern
    return next(_of_results(verdict), None)


def _properties(verdict: Verdict) -> Iterator[tuple[Pattern, Callable[[Call], object]]]:
    parameters, cases = verdict.exercise.parameters, verdict.exercise.cases
    refused = N_("It fails only where it should raise an exception.")
    yield Pattern(refused), lambda case: isinstance(case.expected, Raises)
    given = list(enumerate(parameters[: min(len(case.arguments) for case in cases)]))

    def on(position: int, test: Callable[..., object]) -> Callable[[Call], object]:
        return lambda case: test(case.arguments[position])

    def numeric(test: Callable[[np.ndarray], object]) -> Callable[[object], object]:
        return lambda value: (a := as_numbers(value)) is not None and a.size and test(a)

    tests: list[tuple[str, Callable[..., object]]] = [
        (N_("It fails only where `{name}` is empty."), _is_empty),
        (N_("It fails only where `{name}` is an array of integers."), _holds_integers),
        (N_("It fails only where `{name}` is a tuple."), lambda value: isinstance(value, tuple)),
        *((message, numeric(test)) for message, test in _OF_NUMBERS),
    ]
    for message, test in tests:
        yield from ((Pattern(message, {"name": name}), on(n, test)) for n, name in given)
    for one, name in given:
        for other, among in given:
            message = N_("It fails only where `{name}` equals an entry of `{other}`.")
            yield Pattern(message, {"name": name, "other": among}), _is_among(one, other)


def _is_empty(value: object) -> bool:
    return isinstance(value, (list, tuple, str, np.ndarray)) and not len(value)


def _holds_integers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu"


def _is_among(one: int, other: int) -> Callable[[Call], object]:
    def holds(case: Call) -> object:
        item, items = as_numbers(case.arguments[one]), as_numbers(case.arguments[other])
        return (
            item is not None and items is not None and item.ndim < 1 <= items.ndim and item in items
        )

    return holds


def _of_results(verdict: Verdict) -> Iterator[Pattern]:
    exercise = verdict.exercise
    rows = [(exercise.cases[n], verdict.outcomes[n]) for n in verdict.failed]
    if len(rows) < 2 or any(outcome.failure for _, outcome in rows):
        return
    found = [d for c, o in rows if (d := examine(c.expected, o, exercise.tolerance))]
    if all(outcome.value is None for _, outcome in rows):
        yield Pattern(N_("Wherever it fails, it ends without a result."))
    if is_constant(verdict.outcomes):
        yield Pattern(N_("It gives the same value whatever its arguments."))
    if all(difference.kind in ("shape", "parts") for difference in found):
        yield Pattern(N_("Wherever it fails, its result has the wrong shape."))
    has_parts = all(isinstance(case.expected, tuple) for case, _ in rows)
    if has_parts and len({difference.part for difference in found}) == 1 and found[0].part:
        message = N_("Wherever it fails, its result is right up to part {part}, which is wrong.")
        yield Pattern(message, {"part": found[0].part + 1})
    pairs = [(as_numbers(case.expected), as_numbers(outcome.value)) for case, outcome in rows]
    gaps = [b - a for a, b in pairs if a is not None and b is not None and a.shape == b.shape]
    if len(gaps) < len(rows):
        return
    if not any(np.isfinite(gap).all() for gap in gaps):
        yield Pattern(N_("Wherever it fails, its result holds `nan` or `inf`."))
    least = exercise.tolerance
    if len(gaps) > 2 and all((gap >= -least).all() for gap in gaps):
        yield Pattern(N_("Wherever it fails, its result is too large, never too small."))
    if len(gaps) > 2 and all((gap <= least).all() for gap in gaps):
        yield Pattern(N_("Wherever it fails, its result is too small, never too large."))


def is_constant(outcomes: list[Outcome]) -> bool:
    """One value on every case that returns, or arrays that are filled with one number."""
    values = [outcome.value for outcome in outcomes if not outcome.failure]
    if len(values) < 2 or values[0] is None:
        return False
    arrays = [found.ravel() for value in values if (found := as_numbers(value)) is not None]
    numbers = np.nan_to_num(np.concatenate([[], *arrays]), nan=np.inf)
    is_flat = len(arrays) == len(values) and len(set(numbers.tolist())) < 2
    return is_flat or not any(compare(values[0], value) for value in values[1:])

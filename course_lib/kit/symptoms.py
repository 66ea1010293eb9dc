"""What the cases that an answer fails have in common, and those that it passes lack."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from course_lib.kit.cases import Call, Outcome, Raises
from course_lib.kit.compare import examine
from course_lib.kit.differences import Difference, compare
from course_lib.kit.i18n import N_
from course_lib.kit.relations import Pattern
from course_lib.kit.tables import Table
from course_lib.kit.values import Opaque, Plain, as_numbers, leaves_of
from course_lib.kit.verdict import Verdict, changed_in

_OF_NUMBERS: list[tuple[str, Callable[[np.ndarray], object]]] = [
    (N_("It fails only where `{name}` is all zeros."), lambda a: a.ndim and not a.any()),
    (N_("It fails only where `{name}` holds a 0."), lambda a: a.ndim and not a.all()),
    (N_("It fails only where `{name}` is 0."), lambda a: not a.ndim and a == 0),
    (N_("It fails only where `{name}` has a single entry."), lambda a: a.ndim and a.size == 1),
    (N_("It fails only where `{name}` is not a vector."), lambda a: a.ndim > 1),
    (N_("It fails only where `{name}` is not a table."), lambda a: a.ndim != 2),
    (N_("It fails only where `{name}` is not square."), lambda a: len(set(a.shape[-2:])) > 1),
    (N_("It fails only where `{name}` has negative values."), lambda a: (a < 0).any()),
    (N_("It fails only where `{name}` has very large values."), lambda a: (abs(a) > 255).any()),
    (N_("It fails only where `{name}` has several rows."), lambda a: a.ndim > 1 and len(a) > 1),
    (N_("It fails only where `{name}` has several entries."), lambda a: a.ndim == 1 < a.size),
    (
        N_("It fails only where `{name}` has values other than 0 and 1."),
        lambda a: a.ndim and ((a != 0) & (a != 1)).any(),
    ),
    (N_("It fails only where `{name}` is not 1."), lambda a: not a.ndim and a != 1),
    (N_("It fails only where `{name}` repeats a value."), lambda a: len({*a.flat}) < a.size),
]
_OF_TEXTS = [
    (N_("It fails only where `{name}` has capital letters."), "[A-ZÀ-Ý]"),
    (N_("It fails only where `{name}` has punctuation."), r"[^\w\s]"),
    (N_("It fails only where `{name}` has blanks other than one space."), r"^ | $|  |[^\S ]"),
]


_OF_EVERY_RESULT: list[tuple[str, Callable[..., object]]] = [
    (
        N_("The expected values always sum to 1. Wherever it fails, yours do not."),
        lambda a: a.ndim and abs(a.sum() - 1) < 1e-6,
    ),
    (
        N_("The expected values are all -1 or 1. Wherever it fails, it gives others."),
        lambda a: (abs(a) == 1).all(),
    ),
    (
        N_("The expected values are all 0 or 1. Wherever it fails, it gives others."),
        lambda a: ((a == 0) | (a == 1)).all(),
    ),
    (
        N_("No expected value is negative. Wherever it fails, it gives one that is."),
        lambda a: not (a < -1e-9).any(),
    ),
    (
        N_("No expected value is positive. Wherever it fails, it gives one that is."),
        lambda a: not (a > 1e-9).any(),
    ),
]
_OF_EVERY_GAP: list[tuple[str, Callable[[np.ndarray], object]]] = [
    (
        N_("Wherever it fails, only the first entry or row is wrong."),
        lambda g: g.ndim and len(g) > 1 and not g[1:].any(),
    ),
    (
        N_("Wherever it fails, only the last entry or row is wrong."),
        lambda g: g.ndim and len(g) > 1 and not g[:-1].any(),
    ),
    (
        N_("Wherever it fails, all its values are off by one same amount."),
        lambda g: g.size > 1 and np.ptp(g) < 1e-9,
    ),
    (N_("Wherever it fails, its result is too large, never too small."), lambda g: (g >= 0).all()),
    (N_("Wherever it fails, its result is too small, never too large."), lambda g: (g <= 0).all()),
    (
        N_("Wherever it fails, the first entry or row is still right."),
        lambda g: g.ndim and not g[0].any(),
    ),
]


def symptom_of(verdict: Verdict, unread: list[str]) -> Pattern | None:
    """The most telling. None unless some cases fail, and all were run."""
    if not verdict.failed or any(outcome.failure == "skipped" for outcome in verdict.outcomes):
        return None
    if len({case.steps for case in verdict.exercise.cases}) > 1:  # they give unlike things
        return next(_of_failing_cases(verdict), None)
    return next(_symptoms(verdict, unread), None)


def _symptoms(verdict: Verdict, unread: list[str]) -> Iterator[Pattern]:
    cases, failed = verdict.exercise.cases, set(verdict.failed)
    passing = len(cases) - len(failed)
    if unread and not any(outcome.failure for outcome in verdict.outcomes):
        yield Pattern(N_("It never uses `{name}`."), {"name": unread[0]})
    fitting = []  # each with how many passing cases have the property too
    refusals = {number for number, case in enumerate(cases) if isinstance(case.expected, Raises)}
    is_telling = passing - len(refusals - failed) > len(cases) // 8  # a guard alone tells nothing
    for pattern, holds in _properties(verdict) if is_telling else ():
        having = {number for number, case in enumerate(cases) if holds(case)}
        if failed <= having:
            fitting.append((len(having - failed), pattern))
    others, nearest = min(fitting, key=lambda pair: pair[0], default=(len(cases), None))
    if nearest and not others:
        yield nearest
    yield from _of_results(verdict)
    if nearest and others <= passing / 3:
        yield nearest
    yield from _of_errors(verdict)


def _of_failing_cases(verdict: Verdict) -> Iterator[Pattern]:
    """A method or an attribute that all of them use, and no passing one."""
    used = [set(re.findall(r"\.([^\W\d]\w*)", case.steps)) for case in verdict.exercise.cases]
    passing = [words for number, words in enumerate(used) if number not in verdict.failed]
    if passing and verdict.exercise.form == "class":
        shared = set.intersection(*(used[number] for number in verdict.failed))
        for name in sorted(shared.difference(*passing).intersection(verdict.look.members)):
            yield Pattern(N_("It fails only where `{name}` is used."), {"name": name})


def _properties(verdict: Verdict) -> Iterator[tuple[Pattern, Callable[[Call], object]]]:
    refused = N_("It fails only where it should raise an exception.")
    yield Pattern(refused), lambda case: isinstance(case.expected, Raises)
    given = list(enumerate(verdict.exercise.shared_parameters))

    def on(position: int, test: Callable[..., object]) -> Callable[[Call], object]:
        return lambda case: test(case.arguments[position])

    def numeric(test: Callable[[np.ndarray], object]) -> Callable[[object], object]:
        return lambda value: (a := as_numbers(value)) is not None and a.size and test(a)

    tests: list[tuple[str, Callable[..., object]]] = [
        (N_("It fails only where `{name}` is empty."), _is_empty),
        (N_("It fails only where `{name}` is not empty."), lambda value: not _is_empty(value)),
        (N_("It fails only where `{name}` is an array of integers."), _holds_integers),
        (N_("It fails only where `{name}` is a tuple."), lambda value: isinstance(value, tuple)),
        *((message, numeric(test)) for message, test in _OF_NUMBERS),
        *((message, partial(_has_text, pattern)) for message, pattern in _OF_TEXTS),
        (N_("It fails only where `{name}` has missing values."), _has_gaps),
    ]
    for message, test in tests:
        yield from ((Pattern(message, {"name": name}), on(n, test)) for n, name in given)
    for one, name in given:
        for other, among in given:
            message = N_("It fails only where `{name}` equals an entry of `{other}`.")
            yield Pattern(message, {"name": name, "other": among}), _is_among(one, other)


def _is_empty(value: object) -> bool:
    return isinstance(value, (list, tuple, str, dict, set, np.ndarray)) and not len(value)


def _has_text(pattern: str, value: object) -> bool:
    is_table = isinstance(value, Table)  # its names and labels would count
    texts = (leaf for leaf in leaves_of(value) if isinstance(leaf, str) and not is_table)
    return any(re.search(pattern, text) for text in texts)


def _has_gaps(value: object) -> bool:
    return isinstance(value, Table) and any(None in column.items for column in value.columns)


def _holds_integers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu"


def _is_among(one: int, other: int) -> Callable[[Call], object]:
    def holds(case: Call) -> object:
        item, items = as_numbers(case.arguments[one]), as_numbers(case.arguments[other])
        return (
            item is not None and items is not None and item.ndim < 1 <= items.ndim and item in items
        )

    return holds


def _failures(verdict: Verdict) -> list[tuple[Call, Outcome, Difference]]:
    """None unless there are several, and each gave a value."""
    exercise = verdict.exercise
    pairs = [(exercise.cases[n], verdict.outcomes[n]) for n in verdict.failed]
    rows = [(c, o, d) for c, o in pairs if (d := examine(exercise, c, o))]
    return rows if len(rows) > 1 and not any(outcome.failure for _, outcome in pairs) else []


def _of_results(verdict: Verdict) -> Iterator[Pattern]:
    """What is amiss with its results, whatever is expected of each."""
    if not (rows := _failures(verdict)):
        return
    values, kinds = [outcome.value for _, outcome, _ in rows], {found.kind for *_, found in rows}
    if all(value is None for value in values):
        yield Pattern(N_("Wherever it fails, it ends without a result."))
    if is_constant(verdict.outcomes) and verdict.exercise.form == "function":
        yield Pattern(N_("It gives the same value whatever its arguments."))
    for n, name in enumerate(verdict.exercise.shared_parameters):
        if not any(compare(case.arguments[n], got.value, exact=True) for case, got, _ in rows):
            yield Pattern(N_("Wherever it fails, it returns `{name}` as it is."), {"name": name})
    if kinds == {"type"}:
        yield Pattern(N_("Wherever it fails, it returns another kind of value than is asked for."))
    if kinds <= {"shape", "parts"}:
        yield Pattern(N_("Wherever it fails, its result has the wrong shape."))
    if kinds <= {"constant", "spread"}:
        yield Pattern(N_("Wherever it fails, its draws are too much alike."))
    if kinds <= {"above", "below"}:
        yield Pattern(N_("Wherever it fails, some of its values are out of the range."))
    wanted = [as_numbers(case.expected) for case in verdict.exercise.cases]
    got = [as_numbers(value) for value in values]
    for message, holds in _OF_EVERY_RESULT if all(a is not None for a in wanted + got) else ():
        if all(map(holds, wanted)) and not any(map(holds, got)):
            yield Pattern(message)


def _of_errors(verdict: Verdict) -> Iterator[Pattern]:
    """Where its results are wrong, and in which direction."""
    rows, tolerance = _failures(verdict), verdict.exercise.tolerance
    wrong = {
        n
        for case, outcome, _ in rows
        for n in _wrong_parts(case.expected, outcome.value, tolerance)
    }
    if len(wrong) == 1 and (part := wrong.pop()) is not None:
        yield Pattern(N_("Only part {part} of the result is wrong."), {"part": part + 1})
    if rows and all(outcome.changed for _, outcome, _ in rows):
        name = "`, `".join(changed_in(verdict.exercise, *rows[0][:2])[:1])
        yield Pattern(
            N_("Wherever it fails, it also changes an argument, such as `{name}`."), {"name": name}
        )
    pairs = [(as_numbers(case.expected), as_numbers(outcome.value)) for case, outcome, _ in rows]
    gaps = [b - a for a, b in pairs if a is not None and b is not None and a.shape == b.shape]
    if not rows or len(gaps) < len(rows):
        return
    if not any(np.isfinite(gap).all() for gap in gaps):
        yield Pattern(N_("Wherever it fails, its result holds `nan` or `inf`."))
    for message, holds in _OF_EVERY_GAP if len(gaps) > 2 else ():
        if all(holds(np.where(abs(gap) <= tolerance, 0, gap)) for gap in gaps):
            yield Pattern(message)


def _wrong_parts(expected: Plain, value: Plain, tolerance: float) -> list[int | None]:
    if not (
        isinstance(expected, tuple)
        and isinstance(value, (list, tuple))
        and len(value) == len(expected)
    ):
        return [None]
    return [
        n for n, pair in enumerate(zip(expected, value, strict=True)) if compare(*pair, tolerance)
    ]


def is_constant(outcomes: list[Outcome]) -> bool:
    """One value on every case that returns, or arrays that are filled with one number."""
    values = [outcome.value for outcome in outcomes if not outcome.failure]
    if len(values) < 2 or values[0] is None or isinstance(values[0], Opaque):
        return False
    arrays = [found.ravel() for value in values if (found := as_numbers(value)) is not None]
    numbers = np.nan_to_num(np.concatenate([[], *arrays]), nan=np.inf)
    is_flat = len(arrays) == len(values) and len(set(numbers.tolist())) < 2
    return is_flat or not any(compare(values[0], value, exact=True) for value in values[1:])

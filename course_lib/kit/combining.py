"""Recognise two known mistakes at once, from what each of them does alone."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations

import numpy as np

from course_lib.kit.cases import Call, Exercise, Mistake, Outcome
from course_lib.kit.compare import examine, is_same_trace
from course_lib.kit.differences import compare
from course_lib.kit.relations import Change, change_made
from course_lib.kit.values import as_numbers

# From the expected numbers and those of each mistake, to those of both together.
Joint = Callable[[np.ndarray, np.ndarray, np.ndarray, Call], object]


def two_mistakes(exercise: Exercise, traces: list[Outcome]) -> tuple[Mistake, ...]:
    """The one pair that accounts for every case; none if there are several."""
    if any(case.manner != "once" for case in exercise.cases):
        return ()
    cases, mistakes = exercise.cases, exercise.mistakes

    def shown_by(outcomes: list[Outcome]) -> set[int]:
        pairs = enumerate(zip(cases, outcomes, strict=True))
        return {n for n, (c, o) in pairs if o.changed or examine(exercise, c, o)}

    @cache
    def change_of(number: int) -> Change | None:
        return change_made(exercise, mistakes[number].outcomes)

    def accounts(first: int, second: int) -> bool:
        one, other = mistakes[first].outcomes, mistakes[second].outcomes
        alone = (
            is_same_trace(exercise, cases[n], (one if n in shows[first] else other)[n], traces[n])
            for n in shows[first] ^ shows[second]
        )
        both = [(cases[n], traces[n], one[n], other[n]) for n in shows[first] & shows[second]]
        return (
            failing <= shows[first] | shows[second]
            and all(alone)
            and any(
                all(_is_joint(joint, exercise, *row) for row in both)
                for joint in _joints(partial(change_of, first), partial(change_of, second))
            )
        )

    failing, shows = shown_by(traces), [shown_by(mistake.outcomes) for mistake in mistakes]
    found = [pair for pair in combinations(range(len(mistakes)), 2) if accounts(*pair)]
    return tuple(mistakes[number] for number in found[0]) if len(found) == 1 else ()


def _joints(
    one: Callable[[], Change | None], other: Callable[[], Change | None]
) -> Iterator[Joint]:
    """The ways in which two mistakes can add up on one case."""
    yield lambda e, a, b, _: np.where(a == e, b, np.where(b == e, a, a * b / e))
    yield lambda e, a, b, _: a + b - e
    if first := one():
        yield lambda e, a, b, case: first(b, case)
    if second := other():
        yield lambda e, a, b, case: second(a, case)


def _is_joint(
    joint: Joint, exercise: Exercise, case: Call, seen: Outcome, one: Outcome, other: Outcome
) -> bool:
    same, tolerance = partial(is_same_trace, exercise, case, seen=seen), exercise.tolerance
    if one.failure or other.failure:  # it comes before any result
        return any(same(known) for known in (one, other) if known.failure)
    if not {*one.changed, *other.changed} <= set(seen.changed):
        return False
    for first, second in ((one, other), (other, one)):
        if not examine(exercise, case, first):  # it only changes its argument
            return same(second)
    e, a, b = (as_numbers(value) for value in (case.expected, one.value, other.value))
    if e is None or a is None or b is None or seen.failure:
        return False
    try:
        with np.errstate(all="ignore"):
            return not compare(np.asarray(joint(e, a, b, case)), seen.value, tolerance)
    except (ValueError, IndexError, TypeError):  # their shapes differ
        return False

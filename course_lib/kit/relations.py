"""A relation that holds, on every case, between what is expected and what an answer gives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from course_lib.kit.cases import Call, Exercise, Outcome, Raises
from course_lib.kit.compare import examine, is_exact
from course_lib.kit.differences import compare
from course_lib.kit.i18n import N_, _, language
from course_lib.kit.showing import show
from course_lib.kit.values import Plain, as_numbers

Change = Callable[[np.ndarray, Call], object]  # from the expected numbers to those obtained


@dataclass(frozen=True)
class Pattern:
    """Something that is true of a wrong answer on all the cases at hand."""

    message: str
    details: dict[str, object] = field(default_factory=dict)
    is_simple: bool = False  # the answer is one step from right
    part: int | None = None  # it is about this part of the result, and the others are right

    def text(self) -> str:
        point = "," if language() == "fr" else "."
        numbers = {
            k: f"{v:.4g}".replace(".", point)
            for k, v in self.details.items()
            if isinstance(v, float)
        }
        text = _(self.message).format(**self.details | numbers)
        if self.part is None:
            return text
        return _("Only part {part} of the result is wrong.").format(part=self.part + 1) + f" {text}"


_SIMPLE: list[tuple[str, Change]] = [
    (N_("Your result always has the opposite sign."), lambda e, _: -e),
    (N_("Your result is always transposed: its rows should be columns."), lambda e, _: e.T),
    (N_("Your result is always in reverse order."), lambda e, _: e[::-1]),
    (N_("Your result is always 1 minus the expected one."), lambda e, _: 1 - e),
    (N_("Your result is always the inverse of the expected one."), lambda e, _: 1 / e),
    (N_("Your result is always the square of the expected one."), lambda e, _: e**2),
    (N_("Your result is always the square root of the expected one."), lambda e, _: np.sqrt(e)),
]
_LOOSER: list[tuple[str, Change]] = [
    (N_("Your result is always the exponential of the expected one."), lambda e, _: np.exp(e)),
    (N_("Your result is always the logarithm of the expected one."), lambda e, _: np.log(e)),
    (N_("Your result has the right sizes, but never a minus sign."), lambda e, _: abs(e)),
    (N_("Your result is always cut down to whole numbers."), lambda e, _: np.trunc(e)),
    (N_("You return the sum of the expected values."), lambda e, _: e.sum()),
    (N_("You return the mean of the expected values."), lambda e, _: e.sum() / e.size),
    (N_("Your result always lacks its last entry."), lambda e, _: e[:-1]),
    (N_("Your result always lacks its first entry."), lambda e, _: e[1:]),
    (N_("You return only the first entry of the expected result."), lambda e, _: e[0]),
    (N_("You return only the last entry of the expected result."), lambda e, _: e[-1]),
]
_BACKWARD: list[tuple[str, Callable[[np.ndarray], object]]] = [  # from the obtained numbers
    (N_("You return several values, whose sum is the expected result."), np.sum),
    (N_("You return several values, whose mean is the expected result."), np.mean),
    (N_("Your result always has one entry too many, at its end."), lambda got: got[:-1]),
    (N_("Your result always has one entry too many, at its start."), lambda got: got[1:]),
]


@dataclass
class _Pairs:
    """The expected and the obtained numbers of each case."""

    exercise: Exercise
    cases: list[Call]
    wanted: list[np.ndarray]
    got: list[np.ndarray]

    def agree(self, one: Callable[[np.ndarray, Call], object], other: Sequence[object]) -> bool:
        try:
            with np.errstate(all="ignore"):
                return not any(
                    compare(np.asarray(one(wanted, case)), np.asarray(got), self.exercise.tolerance)
                    for wanted, case, got in zip(self.wanted, self.cases, other, strict=True)
                )
        except (IndexError, TypeError, ValueError, ZeroDivisionError):
            return False

    def simple_changes(self) -> Iterator[tuple[str, dict[str, object], Change]]:
        yield from ((message, {}, change) for message, change in _SIMPLE)
        if any(a.shape != b.shape for a, b in zip(self.wanted, self.got, strict=True)):
            return
        wanted, got = (np.concatenate([*map(np.ravel, one)]) for one in (self.wanted, self.got))
        usable = np.isfinite(wanted) & np.isfinite(got) & (wanted != 0) & (got != 0)
        if len(set(wanted[usable].tolist())) > 1:  # one number would fit anything
            at = np.argmax(np.where(usable, abs(wanted), 0))
            ratio, gap = got[at] / wanted[at], got[at] - wanted[at]
            yield *_factor(ratio), lambda e, _: e * ratio
            more = N_("Your result is always too large by {gap}.")
            less = N_("Your result is always too small by {gap}.")
            yield more if gap > 0 else less, {"gap": abs(gap)}, lambda e, _: e + gap
        for position, name in enumerate(self.exercise.shared_parameters):
            for formula, factor in _FACTORS:
                details: dict[str, object] = {"factor": formula.format(name)}
                message = N_("Your result is always the expected one multiplied by `{factor}`.")
                yield message, details, partial(_scaled, factor, position, 1)
                message = N_("Your result is always the expected one divided by `{factor}`.")
                yield message, details, partial(_scaled, factor, position, -1)


_FACTORS: list[tuple[str, Callable[..., float]]] = [
    ("{}", lambda given: given + 0.0),
    ("len({})", len),
    ("np.size({})", np.size),
    ("len({0}) / (len({0}) - 1)", lambda given: np.divide(len(given), len(given) - 1)),
    ("np.size({0}) / (np.size({0}) - 1)", lambda x: np.divide(np.size(x), np.size(x) - 1)),
]


def _scaled(
    factor: Callable[..., float], position: int, power: int, wanted: np.ndarray, case: Call
) -> object:
    number = factor(case.arguments[position])
    if np.ndim(number):
        raise TypeError("not a factor")
    return wanted * np.float64(number) ** power


def _factor(ratio: float) -> tuple[str, dict[str, object]]:
    if ratio < 0:
        message = N_("Your result is always the expected one multiplied by `{factor}`.")
        return message, {"factor": show(ratio, 4)}
    if ratio > 1:
        return N_("Your result is always {n} times too large."), {"n": ratio}
    return N_("Your result is always {n} times too small."), {"n": 1 / ratio}


def _valued(exercise: Exercise, outcomes: list[Outcome]) -> tuple[list[Call], list[Plain]] | None:
    """The cases that expect a value, if each got one and the others pass."""
    cases, values = [], []
    for case, outcome in zip(exercise.cases, outcomes, strict=True):
        if not isinstance(case.expected, Raises) and not outcome.failure:
            cases.append(case)
            values.append(outcome.value)
        elif examine(exercise, case, outcome):
            return None
    return (cases, values) if len(cases) > 1 else None


def _pairs(
    exercise: Exercise, cases: list[Call], wanted: Sequence[Plain], got: Sequence[Plain]
) -> _Pairs | None:
    both = [[n for value in one if (n := as_numbers(value)) is not None] for one in (wanted, got)]
    telling = sum(bool((np.isfinite(numbers) & (numbers != 0)).any()) for numbers in both[1])
    is_whole = len(both[0]) == len(both[1]) == len(cases)  # 0, inf and nan fit too many relations
    return _Pairs(exercise, cases, *both) if is_whole and telling > 1 else None


def change_made(exercise: Exercise, outcomes: list[Outcome]) -> Change | None:
    """The simple change that turns the expected numbers into these."""
    cases, got = _valued(exercise, outcomes) or ([], [])
    if not cases or not (pairs := _pairs(exercise, cases, [c.expected for c in cases], got)):
        return None
    return next((one for _, _, one in pairs.simple_changes() if pairs.agree(one, pairs.got)), None)


def relation_of(exercise: Exercise, outcomes: list[Outcome]) -> Pattern | None:
    if not (valued := _valued(exercise, outcomes)):
        return None
    cases, got = valued
    wanted = [case.expected for case in cases]
    return next(_relations(exercise, cases, wanted, got), None)


def _relations(
    exercise: Exercise, cases: list[Call], wanted: list[Plain], got: list[Plain]
) -> Iterator[Pattern]:
    def equal(some: Sequence[Plain], others: Sequence[Plain]) -> bool:
        rows = zip(some, others, cases, strict=True)
        return not any(compare(a, b, exercise.tolerance, is_exact(exercise, c)) for a, b, c in rows)

    if equal(wanted, got):
        return
    lists = [one for one in wanted if isinstance(one, (list, tuple, str))]
    are_parts = all(isinstance(one, tuple) and len(one) == len(lists[0]) for one in wanted)
    if len(lists) == len(wanted) and equal([one[::-1] for one in lists], got):
        swapped = N_("The parts of your result are right, but in reverse order.")
        yield Pattern(swapped if are_parts else _SIMPLE[2][0], is_simple=True)
    theirs = [one for one in got if isinstance(one, (list, tuple))]
    if are_parts and [*map(len, theirs)] == [*map(len, lists)]:
        parts = zip(zip(*lists, strict=True), zip(*theirs, strict=True), strict=True)
        wrong = [(n, pair) for n, pair in enumerate(parts) if not equal(*pair)]
        if len(wrong) == 1:
            part, (expected, obtained) = wrong[0]
            for found in _relations(exercise, cases, [*expected], [*obtained]):
                yield Pattern(found.message, found.details, found.is_simple, part)
    if pairs := _pairs(exercise, cases, wanted, got):
        yield from _between_numbers(pairs)


def _between_numbers(pairs: _Pairs) -> Iterator[Pattern]:
    for message, details, change in pairs.simple_changes():
        if pairs.agree(change, pairs.got):
            yield Pattern(message, details, is_simple=True)
    if pairs.agree(lambda e, _: e.ravel(), [got.ravel() for got in pairs.got]):
        yield Pattern(N_("Your result has the right numbers, in another shape."), is_simple=True)
    yield from (Pattern(message) for message, change in _LOOSER if pairs.agree(change, pairs.got))
    for message, undo in _BACKWARD if all(got.ndim and got.size for got in pairs.got) else ():
        if pairs.agree(lambda e, _: e, [undo(got) for got in pairs.got]):
            yield Pattern(message)
    if pairs.agree(lambda e, _: np.sort(e, None), [np.sort(got, None) for got in pairs.got]):
        yield Pattern(N_("Your result has the right numbers, in another order."))
    if not any(compare(a, b, 1e-3) for a, b in zip(pairs.wanted, pairs.got, strict=True)):
        close = N_("Your result is always close. Is something rounded, or a small number added?")
        yield Pattern(close)

"""The one judge: from what an answer does on each case, to its state and share of the points."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import takewhile

from course_lib.kit.calls import Answers
from course_lib.kit.cases import Call, Exercise, Mistake, Outcome
from course_lib.kit.compare import examine, repeats, trace, untidiness
from course_lib.kit.differences import Difference
from course_lib.kit.inspection import Look
from course_lib.kit.tables import Table
from course_lib.kit.values import Plain, as_numbers, encode, size_of

KEPT_IF_UNTIDY = 0.75  # by an answer that changes its argument, or returns another type
_STOPS = ("slow", "crash")
_STOPS_ALLOWED = 2  # after which the remaining cases fail unrun


class State(str, Enum):  # noqa: UP042 (the kit runs on Python 3.10)
    RIGHT = "right"
    NOT_ATTEMPTED = "not-attempted"
    BLOCKED = "blocked"  # by a function that is not written yet
    MISTAKE = "mistake"
    WRONG = "wrong"
    ERROR = "error"
    PRINTED = "printed"
    SIGNATURE = "signature"
    CHANGED = "changed"
    TYPE = "type"  # the right values in another form: see `untidiness`
    TOO_SLOW = "too-slow"
    LIBRARY = "library"
    FORBIDDEN = "forbidden"
    MALFORMED = "malformed"  # a typed answer that cannot be read


@dataclass
class Verdict:
    """How an answer fared, with the smallest case that shows it."""

    exercise: Exercise
    state: State
    look: Look
    share: float = 0.0
    passed: int = 0
    outcomes: list[Outcome] = field(default_factory=list)
    case: Call | None = None
    outcome: Outcome = field(default_factory=Outcome)
    difference: Difference | None = None
    mistake: Mistake | None = None
    fix_first: str = ""
    keeps: str = ""  # a list, a dict or a set that grew from one call to the next
    is_quotable: bool = False  # its words on that case came from a process that could leak nothing
    failed: list[int] = field(default_factory=list)  # the numbers of the cases
    kinds: set[str] = field(default_factory=set)  # of the differences, on all the cases

    @cached_property
    def behaviour(self) -> str:
        """Equal for two answers that give the same results on every case, to six digits."""
        seen = [(o.failure, o.errors[:1], _rounded(o.value), o.changed) for o in self.outcomes]
        return hashlib.sha256(repr((self.state.value, seen)).encode()).hexdigest()[:12]

    @property
    def is_defined(self) -> bool:
        return self.look.has_value if self.exercise.is_variable else self.look.callable

    @property
    def is_hidden(self) -> bool:
        """Could there be an answer, under another name or behind the `raise` of the blank?"""
        raised = any("NotImplementedError" in outcome.errors for outcome in self.outcomes)
        return self.state is State.NOT_ATTEMPTED or (raised and self.state is not State.BLOCKED)


def _rounded(value: Plain) -> object:
    if (numbers := as_numbers(value)) is not None:
        return numbers.shape, [f"{number + 0.0:.6g}" for number in numbers.ravel()[:200].tolist()]
    if isinstance(value, (list, tuple)):
        return [*map(_rounded, value)]
    return repr(encode(value) if isinstance(value, (Set, Table)) else value)[:100_000]


def _is_public(case: Call) -> bool:
    return case.public


def run_cases(answers: Answers, exercise: Exercise) -> list[Outcome]:
    outcomes: list[Outcome] = []
    while left := exercise.cases[len(outcomes) :]:
        if sum(outcome.failure in _STOPS for outcome in outcomes) >= _STOPS_ALLOWED:
            outcomes += [Outcome(failure="skipped") for _ in left]
        else:  # no hidden case is seen before the public ones are answered
            outcomes += answers.calls(exercise.name, [*takewhile(_is_public, left)] or left)
    for outcome in outcomes if exercise.may_change_arguments else ():
        outcome.changed = []
    return outcomes


def judge(exercise: Exercise, answers: Answers) -> Verdict:
    look = answers.look(exercise.name, exercise.forbid, exercise.needs)
    if not (blank := Verdict(exercise, State.NOT_ATTEMPTED, look)).is_defined:
        return blank
    if look.library and exercise.numpy_only and not exercise.is_variable:
        return Verdict(exercise, State.LIBRARY, look)
    if look.forbidden in exercise.forbid:
        return Verdict(exercise, State.FORBIDDEN, look)
    fits = [case.steps or _takes(look, case) for case in exercise.cases]
    if fits and not any(fits):
        return Verdict(exercise, State.SIGNATURE, look)
    verdict = _weigh(exercise, run_cases(answers, exercise), look)
    if verdict.failed and not all(fits):  # it earns the cases that it can take
        verdict.state, verdict.mistake = State.SIGNATURE, None
    elif verdict.state is State.WRONG and look.held and verdict.kinds.isdisjoint(_STOPS):
        now = answers.look(exercise.name).held
        verdict.keeps = next((name for name in look.held if now.get(name) != look.held[name]), "")
    return verdict


def _takes(look: Look, case: Call) -> bool:
    count = len(case.arguments) - len(case.keywords)
    fits = look.least <= len(case.arguments) and count <= look.most
    return fits and ("**" in look.keywords or all(name in look.keywords for name in case.keywords))


def _weigh(exercise: Exercise, outcomes: list[Outcome], look: Look) -> Verdict:
    """The verdict on these outcomes, one for each case."""
    rows = [
        (case, outcome, examine(exercise, case, outcome))
        for case, outcome in zip(exercise.cases, outcomes, strict=True)
    ]
    failed = [row for row in rows if row[2]]
    untidy = [row for row in rows if row[1].changed] or [
        (case, outcome, found)
        for case, outcome, found in rows
        if not found and untidiness(exercise, case.expected, outcome.value)
    ]
    share = _share(exercise, [case for case, _, _ in failed]) * (KEPT_IF_UNTIDY if untidy else 1)
    verdict = Verdict(exercise, State.RIGHT, look, share, len(rows) - len(failed), outcomes)
    if not failed and not untidy:
        return verdict
    verdict.case, verdict.outcome, verdict.difference = min(
        failed or untidy,
        key=lambda row: (row[1].failure == "skipped", not row[0].public, size_of(row[0].arguments)),
    )
    verdict.failed = [number for number, row in enumerate(rows) if row[2]]
    verdict.kinds = {difference.kind for _, _, difference in rows if difference}
    traces = traces_of(exercise, outcomes)
    verdict.mistake = next((m for m in exercise.mistakes if repeats(exercise, m, traces)), None)
    verdict.state = _state(verdict)
    if verdict.state is not State.MISTAKE:
        verdict.mistake = None
    return verdict


def changed_in(exercise: Exercise, case: Call, outcome: Outcome) -> list[str]:
    """The names of the arguments that a call changed."""
    return [n for at, n in enumerate(case.named(exercise.parameters)) if at in outcome.changed]


def traces_of(exercise: Exercise, outcomes: list[Outcome]) -> list[Outcome]:
    pairs = zip(exercise.cases, outcomes, strict=True)
    return [trace(exercise, case, outcome) for case, outcome in pairs]


def _share(exercise: Exercise, failed: list[Call]) -> float:
    if not failed:
        return 1.0
    to_earn = sum(not case.public for case in exercise.cases) - exercise.free
    public = sum(case.public for case in failed)
    earned = to_earn - (len(failed) - public)
    return earned / (to_earn + public) if earned > 0 else 0.0


def _state(verdict: Verdict) -> State:
    exercise, outcome = verdict.exercise, verdict.outcome
    if "NotImplementedError" in outcome.errors:
        owner = outcome.where.partition(".")[0]
        if owner != exercise.name and owner in (*verdict.look.uses, *exercise.needs):
            verdict.fix_first = owner
            return State.BLOCKED
        raised = ("NotImplementedError" in verdict.outcomes[n].errors for n in verdict.failed)
        if not verdict.passed or (
            not verdict.share and all(raised)
        ):  # the given code may pass some
            return State.NOT_ATTEMPTED
    given = verdict.look.parameters
    if given != exercise.parameters and sorted(given) == sorted(exercise.parameters):
        return State.SIGNATURE
    each = verdict.case and verdict.case.manner == "each"
    returned = outcome.value[0] if each and isinstance(outcome.value, list) else outcome.value
    is_named = verdict.mistake and verdict.passed  # it may print in place of raising
    if outcome.printed and returned is None and not outcome.failure and not is_named:
        return State.PRINTED
    if verdict.mistake:
        return State.MISTAKE
    if verdict.difference is None:
        return State.CHANGED if outcome.changed else State.TYPE
    if outcome.failure == "slow":
        return State.TOO_SLOW
    return State.ERROR if outcome.failure else State.WRONG

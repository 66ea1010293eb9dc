"""What is wrong with an answer, and the credit that it earns. Running code confirms each claim."""

import re
from dataclasses import dataclass, replace
from enum import Enum
from typing import Protocol

import numpy as np

from course_lib.kit.cases import Exercise, Mistake
from course_lib.kit.combining import two_mistakes
from course_lib.kit.mending.guards import without_guards
from course_lib.kit.mending.mend import Mend, followed, halves, mend_of, written_for
from course_lib.kit.mending.program import Program, Written, keyword_of, text_of
from course_lib.kit.mending.search import Route
from course_lib.kit.relations import Pattern, relation_of
from course_lib.kit.substance import bears, is_lazy, keeps_enough
from course_lib.kit.symptoms import symptom_of
from course_lib.kit.verdict import State, Verdict, traces_of

_NO_ATTEMPT = (State.RIGHT, State.NOT_ATTEMPTED, State.BLOCKED, State.LIBRARY, State.FORBIDDEN)


class Rule(str, Enum):  # noqa: UP042 (the kit runs on Python 3.10)
    """What gave an answer its share."""

    CASES = "cases"
    GUARD = "guard"
    MISTAKE = "mistake"
    TWO_MISTAKES = "two-mistakes"
    ONE_EDIT = "one-edit"
    RELATION = "relation"
    TWO_EDITS = "two-edits"


SHARES = {Rule.GUARD: 0.75, Rule.ONE_EDIT: 0.5, Rule.RELATION: 0.5, Rule.TWO_EDITS: 0.25}
_LEAST = SHARES[Rule.TWO_EDITS]
_WHEN_SETTLED = 0.2  # the effort on several edits, if they can add neither to its name nor its mark


class Bench(Protocol):
    """Where other versions of a student's function can be run."""

    def route(self, exercise: Exercise, source: str, effort: float) -> Route: ...

    def judge(self, exercise: Exercise, program: Program) -> Verdict: ...

    def confirms(self, exercise: Exercise, program: Program) -> bool: ...


@dataclass(frozen=True)
class Diagnosis:
    source: str = ""  # the cell that it is of
    mistakes: tuple[Mistake, ...] = ()  # one, or two at once
    guard: bool = False  # a tiny constant shows in its results
    mend: Mend | None = None
    pattern: Pattern | None = None
    share: float = 0.0
    rule: Rule = Rule.CASES


@np.errstate(all="ignore")
def diagnose(verdict: Verdict, source: str, bench: Bench) -> Diagnosis:
    exercise = verdict.exercise
    found = Diagnosis(source, (verdict.mistake,) if verdict.mistake else (), share=verdict.share)
    if verdict.state in _NO_ATTEMPT or not verdict.outcomes:
        return found
    written, lazy = written_for(exercise, source), is_lazy(exercise, verdict.outcomes)
    if written and bears(written.program, 1, lazy) and "crash" not in verdict.kinds:
        found = _guarded(found, verdict, written, bench)
        found = found if found.mend else _mended(found, verdict, written, bench)
    is_one_fault = found.mistakes or found.guard or (found.mend and len(found.mend.sorts) == 1)
    if not is_one_fault and verdict.state in (State.WRONG, State.ERROR):
        traces = traces_of(exercise, verdict.outcomes)
        found = replace(found, mistakes=two_mistakes(exercise, traces))
        if not found.mistakes and written and found.mend and _ends_surely(written):
            found = replace(found, mistakes=_one_each(exercise, written, found.mend, bench))
    pattern = relation_of(exercise, verdict.outcomes) or symptom_of(
        verdict, _unread(verdict, written)
    )
    return _credited(replace(found, pattern=pattern), verdict, written, lazy)


def _unread(verdict: Verdict, written: Written | None) -> list[str]:
    """The parameters that its code never mentions, by the names of the statement."""
    words = re.findall(r"\w+", text_of(written.program)) if written else []
    pairs = zip(verdict.exercise.parameters, verdict.look.parameters, strict=False)
    return [name for name, own in pairs if words.count(own) == 1]


def _ends_surely(written: Written) -> bool:
    """Versions that no search has run are tried only then."""
    return not any(keyword_of(line.text) == "while" for line in written.program)


def _guarded(found: Diagnosis, own: Verdict, written: Written, bench: Bench) -> Diagnosis:
    for program in without_guards(written.program, own.look.tiny):
        verdict = bench.judge(own.exercise, program)
        if verdict.state is State.RIGHT:
            return replace(found, guard=True, mend=mend_of(written, program, "guard"))
        if verdict.mistake and not found.mistakes:
            found = replace(found, guard=True, mistakes=(verdict.mistake,))
    return found


def _mended(found: Diagnosis, own: Verdict, written: Written, bench: Bench) -> Diagnosis:
    exercise = own.exercise
    is_settled = found.mistakes and max(found.share, found.mistakes[0].credit) >= _LEAST
    route = bench.route(exercise, written.source, _WHEN_SETTLED if is_settled else 1.0)
    mend = followed(exercise, written, route)
    if not mend or not bears(written.program, min(len(mend.sorts), 2)):
        return found
    if not keeps_enough(written.program, mend.steps[-1]):
        return found
    if "raise" in own.kinds and not any(keyword_of(x.text) == "raise" for x in mend.steps[-1]):
        return found  # an edit that happens to break it is no guard
    again = written_for(exercise, mend.cell)  # it is the cell that must be right
    is_right = again and bench.confirms(exercise, again.program)
    return replace(found, mend=mend) if is_right else found


def _one_each(
    exercise: Exercise, written: Written, mend: Mend, bench: Bench
) -> tuple[Mistake, ...]:
    """Two edits, either of which alone leaves a known mistake."""
    left = []
    for program in halves(written.program, mend) if exercise.mistakes else ():
        if not (mistake := bench.judge(exercise, program).mistake):
            return ()
        left.append(mistake)
    return (*left[::-1],) if len({mistake.name for mistake in left}) == 2 else ()


def _credited(found: Diagnosis, verdict: Verdict, written: Written | None, lazy: bool) -> Diagnosis:
    shares = {Rule.CASES: verdict.share}
    if found.mistakes and not lazy and _is_an_attempt(verdict, written):
        first, *second = (mistake.credit for mistake in found.mistakes)
        if second:
            shares[Rule.TWO_MISTAKES] = first * second[0]
        else:
            shares[Rule.MISTAKE] = min(first, SHARES[Rule.GUARD]) if found.guard else first
    if found.mend and written and bears(written.program, len(found.mend.sorts), lazy):
        by_count = {1: Rule.ONE_EDIT, 2: Rule.TWO_EDITS}.get(len(found.mend.sorts))
        if rule := Rule.GUARD if found.mend.sorts == ("guard",) else by_count:
            shares[rule] = SHARES[rule]
    if (
        found.pattern
        and found.pattern.is_simple
        and not lazy
        and (not written or bears(written.program, 1))
    ):
        shares[Rule.RELATION] = SHARES[Rule.RELATION]
    rule = max(shares, key=shares.__getitem__)
    return replace(found, share=shares[rule], rule=rule)


def _is_an_attempt(verdict: Verdict, written: Written | None) -> bool:
    """Any code can raise the error of a known mistake, so there must be more to it than that."""
    has_values = any(not outcome.failure for outcome in verdict.outcomes)
    return has_values or not written or bears(written.program, 2)

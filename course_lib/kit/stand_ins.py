"""Try today's functions on the recorded results of earlier ones that are missing or wrong."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise, Frozen
from course_lib.kit.history import is_autograding
from course_lib.kit.imprints import imprint
from course_lib.kit.inspection import Function, Names
from course_lib.kit.place import assignment_folder
from course_lib.kit.reach import reach
from course_lib.kit.replays import Recorded, recorded_in
from course_lib.kit.values import decode
from course_lib.kit.verdict import State, Verdict, judge


class UnrecordedCall(Exception):
    pass


@dataclass(frozen=True)
class Hearing:
    """How a function fared, with stand-ins where it needed them."""

    verdict: Verdict  # on the cases that could be tried
    lacking: tuple[str, ...] = ()  # the earlier functions that were stood in for
    is_partial: bool = False  # on some case it made a call that was not recorded

    @property
    def has_no_fault(self) -> bool:
        return self.verdict.state is State.RIGHT


def call_key(exercise: Exercise, given: Sequence[object], named: Mapping[str, object]) -> str:
    """Empty if an argument is not plain data."""
    arguments = [*given, *(named.get(name) for name in exercise.parameters[len(given) :])]
    is_whole = named.keys() <= set(exercise.parameters)
    return f"{exercise.name} {found}" if is_whole and (found := imprint(arguments)) else ""


@contextmanager
def replaced(names: Names, others: Mapping[str, Function]) -> Iterator[None]:
    own = {name: names[name] for name in others if name in names}
    try:
        names.update(others)
        yield
    finally:
        for name in others.keys() - own.keys():
            names.pop(name, None)
        names.update(own)


class Examiner:
    """Judges the notebook's functions on their public cases, each once."""

    def __init__(self, names: Names, frozen: Frozen) -> None:
        self.names, self.answers = names, Namespace(names)
        self.exercises = {n: one for n, one in frozen.items() if isinstance(one, Exercise)}
        self._verdicts: dict[str, Verdict] = {}
        self._hearings: dict[str, Hearing] = {}
        self._missed = 0

    @cached_property
    def recorded(self) -> Recorded:
        """No mark may rest on it."""
        return Recorded() if is_autograding() else recorded_in(assignment_folder())

    def verdict(self, name: str) -> Verdict:
        """On the student's code alone."""
        if name not in self._verdicts:
            self._verdicts[name] = judge(self.exercises[name], self.answers)
        return self._verdicts[name]

    def lacking(self, used: Iterable[str]) -> list[str]:
        """The functions of earlier assignments among these that are missing or wrong."""
        recaps = [name for name in self.recorded.recaps if name in self.exercises and name in used]
        return [name for name in recaps if self.verdict(name).state is not State.RIGHT]

    def hear(self, name: str) -> Hearing:
        if name not in self._hearings:
            self._hearings[name] = self._hear(self.exercises[name], self.verdict(name))
        return self._hearings[name]

    def _hear(self, exercise: Exercise, own: Verdict) -> Hearing:
        if own.state is State.RIGHT or not exercise.needs or exercise.name in self.recorded.recaps:
            return Hearing(own)
        used = reach([exercise.name], self.names)  # grading lends only what `needs` lists
        if not (lacking := self.lacking([name for name in exercise.needs if name in used])):
            return Hearing(own)
        with self.standing_in(lacking):
            tried = [
                case for case in exercise.cases if self._can_try(replace(exercise, cases=[case]))
            ]
            is_partial = len(tried) < len(exercise.cases)
            fewer = replace(exercise, cases=tried, mistakes=[]) if is_partial else exercise
            verdict = judge(fewer, self.answers)
        called = reach([exercise.name], self.names, stop=lacking)
        return Hearing(verdict, tuple(name for name in lacking if name in called), is_partial)

    def _can_try(self, exercise: Exercise) -> bool:
        before = self._missed  # counted, since the student's code may swallow the exception
        judge(exercise, self.answers)
        return self._missed == before

    @contextmanager
    def standing_in(self, lacking: Iterable[str]) -> Iterator[None]:
        with replaced(self.names, {name: self._stand_in(self.exercises[name]) for name in lacking}):
            yield

    def _stand_in(self, exercise: Exercise) -> Callable[..., Any]:
        calls = self.recorded.calls

        def recorded(*given: object, **named: object) -> object:
            if (key := call_key(exercise, given, named)) not in calls:
                self._missed += 1
                raise UnrecordedCall(exercise.name)
            return decode(calls[key])

        return recorded

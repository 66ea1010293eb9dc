"""Call a student's function on a case, and note what happens. Nothing is judged here."""

import copy
import io
import linecache
import pickle
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType
from typing import Any, Protocol

import numpy as np

from course_lib.kit.cases import Call, Formula, Manner, Outcome, Seed
from course_lib.kit.chance import fix_chance
from course_lib.kit.inspection import Function, Look, Names, look_at
from course_lib.kit.timing import TooSlow, time_limit
from course_lib.kit.values import Plain, encode, plain

CASE_SECONDS = 5.0


class Answers(Protocol):
    """A student's work, in this process or in another."""

    def look(self, name: str) -> Look: ...

    def calls(self, name: str, cases: list[Call]) -> list[Outcome]:
        """On the first of these cases, and on as many of the next as suits."""

    def value(self, name: str) -> Plain: ...


class _Sink(io.TextIOBase):
    written = False

    def write(self, text: str) -> int:
        self.written = True
        return len(text)


@contextmanager
def silence() -> Iterator[_Sink]:
    """Nothing printed or warned of inside is shown. The sink says whether there was any output."""
    output = _Sink()
    with redirect_stdout(output), redirect_stderr(_Sink()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield output


class Namespace:
    """The answers that a dictionary of global names holds."""

    def __init__(self, names: Names, seconds: float = CASE_SECONDS, graded: bool = False) -> None:
        self.names = names
        self.seconds = seconds
        self.graded = graded  # a call then draws the same random numbers on every run

    def look(self, name: str) -> Look:
        return look_at(self.names, name)

    def value(self, name: str) -> Plain:
        return plain(self.names.get(name))

    def lend(self, code: str, needs: list[str]) -> None:
        """Take these functions from `code`. They call each other, never the student's."""
        theirs: Names = {}
        exec(code, theirs)
        self.names.update({name: theirs[name] for name in needs})

    def execute(self, code: str | CodeType) -> Outcome:
        def work() -> Outcome:
            exec(code, self.names)
            return Outcome()

        return self._silently(work)

    def calls(self, name: str, cases: list[Call]) -> list[Outcome]:
        return [self.run(name, cases[0].arguments, cases[0].manner)]

    def run(self, name: str, originals: Sequence[Plain], manner: Manner) -> Outcome:
        """Call on copies, and in silence."""
        arguments = [fresh(given) for given in originals]

        def work() -> Outcome:
            function = self.names[name]
            if manner == "each":
                items, *others = arguments
                return Outcome(plain([function(item, *others) for item in items]))
            value = plain(function(*arguments))
            seeded = manner == "draws" and _seeded(function, originals, arguments, value)
            return Outcome(value, seeded=seeded)

        if self.graded:
            fix_chance(zlib.crc32(pickle.dumps(originals)))
        outcome = self._silently(work)
        outcome.changed = [
            position
            for position, (before, after) in enumerate(zip(originals, arguments, strict=True))
            if _is_changed(before, after)
        ]
        return outcome

    def _silently(self, work: Callable[[], Outcome]) -> Outcome:
        with silence() as output:
            outcome = attempt(work, self.seconds, self.names)
        outcome.printed = output.written
        return outcome


def attempt(work: Callable[[], Outcome], seconds: float, names: Names | None = None) -> Outcome:
    """What `work` makes of a student's code, or how it failed and on which line of `names`."""
    try:
        with np.errstate(all="ignore"), time_limit(seconds, names):
            return work()
    except TooSlow as stop:
        return Outcome(failure="slow", line=stop.loop)
    except (Exception, SystemExit) as error:
        kinds = [kind.__name__ for kind in type(error).__mro__[:-2]]
        outcome = Outcome(failure="error", errors=kinds, message=str(error)[:300])
        for line, where in own_lines(error, names):
            outcome.line, outcome.where = line, where
        return outcome


def own_lines(error: BaseException | None, names: Names | None) -> Iterator[tuple[str, str]]:
    """The student's lines that an error went through, each with the name of its function."""
    for frame, number in traceback.walk_tb(None if error is None else error.__traceback__):
        if frame.f_globals is names:
            code = frame.f_code
            yield linecache.getline(code.co_filename, number or 0).strip(), code.co_name


def fresh(given: object) -> Any:
    """An argument as the function gets it, which may then do what it likes with it."""
    if isinstance(given, Seed):
        return np.random.default_rng(given.number)
    return eval(given.source, {"np": np}) if isinstance(given, Formula) else copy.deepcopy(given)


def _is_changed(before: Plain, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        is_same = before.shape == after.shape and before.tobytes() == after.tobytes()
        return not (is_same or np.array_equal(before, after, equal_nan=True))
    return isinstance(before, list) and encode(before) != encode(after)


def _seeded(function: Function, given: Sequence[Plain], used: list[object], first: Plain) -> bool:
    """The generator has moved on, and the same seed gives the same result again."""
    again = [fresh(argument) for argument in given]
    moved = any(
        isinstance(old, np.random.Generator) and new.bit_generator.state != old.bit_generator.state
        for new, old in zip(again, used, strict=True)
    )
    return moved and np.array_equal(first, plain(function(*again)))  # type: ignore[arg-type]

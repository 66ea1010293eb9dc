"""Call a student's function on a case, and note what happens. Nothing is judged here."""

import json
import linecache
import pickle
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import CodeType
from typing import Any, Protocol

import numpy as np

from course_lib.kit.cases import Call, Order, Outcome
from course_lib.kit.chance import fix_chance
from course_lib.kit.forbidding import forbidden_in
from course_lib.kit.inspection import Function, Look, Names, look_at, members_of
from course_lib.kit.performing import fresh, perform
from course_lib.kit.silence import silence
from course_lib.kit.syntax import without_magics
from course_lib.kit.tables import Table
from course_lib.kit.timing import TooSlow, time_limit
from course_lib.kit.values import Plain, encode, plain

CASE_SECONDS = 5.0


class Answers(Protocol):
    """A student's work, in this process or in another."""

    def look(self, name: str, forbid: Sequence[str] = (), needs: Sequence[str] = ()) -> Look: ...

    def calls(self, name: str, cases: list[Call]) -> list[Outcome]:
        """On the first of these cases, and on as many of the next as suits."""

    def value(self, name: str) -> Plain: ...


class Namespace:
    """The answers that a dictionary of global names holds."""

    def __init__(self, names: Names, seconds: float = CASE_SECONDS, graded: bool = False) -> None:
        self.names = names
        self.seconds = seconds
        self.graded = graded  # a call then draws the same random numbers on every run

    def look(self, name: str, forbid: Sequence[str] = (), needs: Sequence[str] = ()) -> Look:
        look = look_at(self.names, name)
        look.forbidden = forbidden_in(self.names, name, forbid, needs) if forbid else ""
        return look

    def value(self, name: str) -> Plain:
        return plain(self.names.get(name))

    def lend(self, code: str, needs: list[str], again: str = "") -> None:
        """Take these names from `code`. They rest on each other, never on the student's.

        A variable or a class is then made `again`, by this code.
        """
        theirs: Names = {"__name__": "__main__"}
        with silence():
            exec(code, theirs)
            self.names.update({name: theirs[name] for name in needs})
            with suppress(Exception):
                exec(without_magics(again), self.names)

    def execute(self, code: str | CodeType) -> Outcome:
        def work() -> Outcome:
            exec(code, self.names)
            return Outcome()

        return self._silently(work)

    def calls(self, name: str, cases: list[Call]) -> list[Outcome]:
        return [self.run(name, cases[0].order)]

    def run(self, name: str, order: Order) -> Outcome:
        """Call on copies, and in silence."""
        arguments: list[Any] = []

        def call(arguments: list[Any]) -> Plain:
            return plain(perform(name, self.names[name], order, arguments, self.names))

        def work() -> Outcome:
            arguments.extend(map(fresh, order.arguments))
            if order.manner == "each":
                items, *others = arguments
                return Outcome([call([item, *others]) for item in items])
            value = call(arguments)
            seeded = order.manner == "draws" and _seeded(call, order.arguments, arguments, value)
            return Outcome(value, seeded=seeded)

        if self.graded:
            fix_chance(zlib.crc32(pickle.dumps(order.arguments)))
        outcome = self._silently(work)
        pairs = enumerate(zip(order.arguments, arguments, strict=False))
        outcome.changed = [position for position, pair in pairs if is_changed(*pair)]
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
            yield (
                linecache.getline(code.co_filename, number or 0).strip(),
                _owned(code, names or {}),
            )


def _owned(code: CodeType, names: Names) -> str:
    """A method is named with its class, which `co_qualname` does only from Python 3.11 on."""
    for name, thing in names.items():
        if any(getattr(one, "__code__", None) is code for one in members_of(thing, names)):
            return f"{name}.{code.co_name}"
    return code.co_name


def is_changed(before: Plain, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        is_same = before.shape == after.shape and before.tobytes() == after.tobytes()
        return not (is_same or np.array_equal(before, after, equal_nan=True))
    if not isinstance(before, (list, tuple, dict, set, Table)):
        return False
    first, second = encode(before), encode(after)
    if first == second or json.dumps(first) == json.dumps(second):  # as texts, nan equals nan
        return False
    return json.dumps(encode(fresh(before))) != json.dumps(second)  # this pandas has other dtypes


def _seeded(call: Function, given: Sequence[Plain], used: list[object], first: Plain) -> bool:
    """The generator has moved on, and the same seed gives the same result again."""
    again = [fresh(argument) for argument in given]
    moved = any(
        isinstance(old, np.random.Generator) and new.bit_generator.state != old.bit_generator.state
        for new, old in zip(again, used, strict=True)
    )
    return moved and np.array_equal(first, call(again))  # type: ignore[arg-type]

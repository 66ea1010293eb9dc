"""Try programs on an exercise's cases, quickly, and keep count of the work."""

import ast
import copy
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from course_lib.kit.calls import is_changed
from course_lib.kit.cases import Call, Exercise, Formula, Raises, Seed
from course_lib.kit.compare import untidiness
from course_lib.kit.inspection import Function, Names
from course_lib.kit.mending.bounds import Overrun
from course_lib.kit.mending.closeness import NOTHING, closeness, fingerprint
from course_lib.kit.mending.interpreter import Interpreter
from course_lib.kit.mending.program import Program, text_of
from course_lib.kit.mending.scope import Setting
from course_lib.kit.performing import fresh, perform
from course_lib.kit.syntax import names_in, parse
from course_lib.kit.tables import Table, from_pandas
from course_lib.kit.timing import TooSlow, ringing
from course_lib.kit.values import Plain, size_of

_ALMOST = 0.9  # the right values, but of another type or with an argument changed
# A run takes microseconds. One that is stuck where nothing is counted is given up; but past a few,
# the clock would be deciding what is found, and TooSlow ends the search.
_STALLED, _MOST_STALLS = 0.5, 3
_FIRST_ITEMS = 20
_FEWEST_TURNS, _MOST_TURNS, _FIRST_WORK = 60, 5000, 8000


class Trial(NamedTuple):
    closeness: float
    result: object  # equal for equal values, and for the same error at the same point


class Trials:
    """`work` is counted in steps, weighed to be about a microsecond each on a laptop."""

    def __init__(
        self, exercise: Exercise, program: Program, names: Names, setting: Setting, seconds: float
    ) -> None:
        self.exercise, self.setting, self.work, self.stalls = exercise, setting, 0.0, 0
        self._deadline, self._loads = process_time() + seconds, count()
        self._rings: int | None = None  # during this run
        code = text_of(program)
        tree = parse(code) or ast.Module([], [])
        used = [name for name in names_in(tree, ast.Load) if name in names]
        shared = {
            name: _apart(names[name])
            for name in (*used, *exercise.needs, *exercise.words_in_steps, "np", "math")
            if name in names
        }
        self.sizes = [size_of(case.arguments) for case in exercise.cases]
        largest = max(size_of([case.arguments, case.expected]) for case in exercise.cases)
        self.machine = Interpreter(shared, program, 2000 + 100 * largest, setting.arrays)
        self._copiers = [[*map(_copier, case.arguments)] for case in exercise.cases]
        self._known: list[dict[object, float]] = [{} for _ in exercise.cases]
        helpers = [name for name in used if getattr(names[name], "__code__", None)]
        self._helpers = [f"{name}(" for name in helpers if f"def {name}(" not in code]
        hides_loops = self._helpers or re.search(r"\S for ", code)
        self._per_step = 300 if hides_loops else 2000  # items that one step's work covers
        self._call_work = 100.0 if setting.tables else 2.0 if setting.arrays else 0.1
        self._works: dict[str, float] = {}
        self._case_work = 600 if setting.tables else 5

        self._program = program

    @contextmanager
    def running(self) -> Iterator[None]:
        """Nothing is run outside this."""
        with ringing(_STALLED / 2, self._ring):
            self._calibrate()
            yield

    def _ring(self) -> None:
        if self._rings is not None:
            self._rings += 1
            if self._rings > 2:
                raise TooSlow

    def _calibrate(self) -> None:
        self.load(self._program)
        heaviest = max(self._line_works)
        self._turns = [int((_FIRST_WORK + 200 * size) / min(heaviest, 100)) for size in self.sizes]
        for number, size in enumerate(self.sizes):  # an edit may make it somewhat longer
            self.run(number)
            if self.stalls:
                break
            taken = self._turns[number] - self.machine.left if self.machine.left >= 0 else 0
            self._turns[number] = _FEWEST_TURNS + 3 * taken + min(6 * size, _MOST_TURNS)

    def load(self, program: Program) -> None:
        """Raises SyntaxError; or TooSlow, if the work takes far longer than was counted."""
        if not next(self._loads) % 16 and process_time() > self._deadline:
            raise TooSlow
        works = self._works
        for _, text, _ in program:
            if text not in works:
                self.work += 10 + len(text) / 2
                heavy = 10 * text.count(" for ") + 20 * sum(map(text.count, self._helpers))
                works[text] = 0.5 + self._call_work * (1 + text.count("(") + heavy)
        self.work += 3 + len(program) / 4
        self._line_works = [works[line[1]] for line in program]
        self.machine.load(program)

    def run(self, number: int) -> Trial:
        """The program that is loaded, on one case."""
        exercise, machine = self.exercise, self.machine
        case, arguments = exercise.cases[number], [make() for make in self._copiers[number]]
        try:
            self._rings = 0
            function = machine.function(exercise.name, self._turns[number])
            if case.manner == "each":
                value = _on_each(function, case.expected, *arguments)
            elif case.keywords or case.steps:
                value = perform(exercise.name, function, case.order, arguments, machine.globals)
            else:
                value = function(*arguments)
            result = fingerprint(value)
            if (near := self._known[number].get(result)) is None:
                self.work += 20
                near = self._known[number][result] = self._closeness(case, value)
        except TooSlow:
            self.stalls += 1
            if self.stalls > _MOST_STALLS:
                raise
            return Trial(0.0, TooSlow)
        except (Exception, Overrun) as error:
            names = (kind.__name__ for kind in type(error).__mro__)
            if isinstance(case.expected, Raises) and case.expected.error in names:
                return Trial(1.0, "raised")
            reached = len(set(machine.ran))
            return Trial(0.9 * NOTHING * reached / len(self._line_works), (type(error), reached))
        finally:
            self._rings = None
            bulk = 1 if case.manner == "each" else 1 + self.sizes[number] / self._per_step
            self.work += bulk * (
                self._case_work + sum(map(self._line_works.__getitem__, machine.ran))
            )
        is_right = near == 1 and not exercise.may_change_arguments
        if is_right and any(map(is_changed, case.arguments, arguments)):
            return Trial(_ALMOST, (result, "changed"))
        return Trial(near, result)

    def _closeness(self, case: Call, value: object) -> float:
        if isinstance(expected := case.expected, Raises):
            return NOTHING
        near = closeness(self.exercise, case, value)
        return _ALMOST * near if untidiness(self.exercise, expected, from_pandas(value)) else near


def _on_each(function: Function, expected: Any, items: Any, *others: object) -> list[object]:
    """Cut short if the first few are far too often wrong."""
    first = [function(item, *others) for item in items[:_FIRST_ITEMS]]
    right = sum(np.array_equal(a, b) for a, b in zip(first, expected.labels, strict=False))
    if right < (expected.at_least - 0.3) * len(first):
        return first
    return first + [function(item, *others) for item in items[_FIRST_ITEMS:]]


def _copier(argument: Plain) -> Callable[[], Any]:
    if isinstance(argument, np.ndarray):
        return argument.copy
    if isinstance(argument, Table):
        return fresh(argument).copy
    if isinstance(argument, Seed):
        return lambda: fresh(argument)
    if isinstance(argument, (int, float, str, Formula)):
        value = fresh(argument)
        return lambda: value
    with suppress(Exception):  # it may hold a formula
        return partial(pickle.loads, pickle.dumps(fresh(argument)))
    return lambda: fresh(argument)


def _apart(value: object) -> object:
    """A global value, such that no candidate can change the notebook's."""
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    return copy.deepcopy(value) if isinstance(value, (list, dict, set)) else value

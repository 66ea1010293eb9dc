"""A student's notebook as it runs. After a crash or a hang, it goes on in a new process."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from course_lib.kit.cases import Call, Exercise, Outcome
from course_lib.kit.inspection import Look
from course_lib.kit.mending.mend import SEARCH_SECONDS
from course_lib.kit.mending.search import MOST_EDITS, Route
from course_lib.kit.values import Json, Plain, decode, encode
from course_lib.notebook.cells import Output
from course_lib.notebook.sanitise import inert_outputs
from course_lib.sandbox.imports import Libraries
from course_lib.sandbox.meter import Budget, Stop, Turn
from course_lib.sandbox.processes import Invoke, Launcher, Process, Request, Run, Seek, Stopped

Reply = TypeVar("Reply", Look, Outcome)
_CLOCK_FACTOR = 3  # a case that sleeps, or that swallows its interruption, is ended from outside
_MOST_NAMES = 200


class OutOfTime(Exception):
    """The hand-in as a whole has used up its time."""


@dataclass
class Session(AbstractContextManager["Session"]):
    """Implements `Answers` over a process that cannot be trusted."""

    launcher: Launcher
    files: dict[str, Path]
    budget: Budget
    history: list[Request] = field(default_factory=list)  # what a new process must run first
    libraries: Libraries = frozenset()
    stops: list[Stop] = field(default_factory=list)  # why each of its processes ended
    broken: Stop | None = None  # a cell that had run could not be run again after a stop
    has_memory: bool = True
    _process: Process | None = None

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.close()

    def run(
        self,
        source: str,
        guard: bool = False,
        spare: Iterable[str] = (),
        seconds: float = 0,
        own: bool = False,
    ) -> list[Output]:
        """A cell's outputs. Raises Stopped, and then forgets the cell."""
        request = Run(do="run", source=source, guard=guard, spare=[*spare], own=own)
        outputs = self._ask(request, seconds or self.launcher.limits.cell_seconds)
        self.history.append(request)
        return inert_outputs(outputs, self.launcher.limits)

    def look(self, name: str, forbid: Sequence[str] = (), needs: Sequence[str] = ()) -> Look:
        request: Request = {"do": "look", "name": name, "forbid": [*forbid], "needs": [*needs]}
        return _checked(Look(), self._ask_briefly(request))

    def value(self, name: str) -> Plain:
        return _value(self._ask_briefly({"do": "value", "name": name}))

    def calls(self, name: str, cases: list[Call]) -> list[Outcome]:
        outcomes = [
            _outcome(self._ask_briefly(Invoke(do="call", name=name, cases=[c.sent for c in cases])))
        ]
        while len(outcomes) < len(cases) and outcomes[-1].failure not in ("slow", "crash"):
            outcomes.append(_outcome(self._ask_briefly(None)))
        if (
            outcomes[-1].failure == "crash" and self._process
        ):  # by its own word: it may go on talking
            self._process.close()
            self._process = None
        return outcomes

    def seek(self, exercise: Exercise, source: str, effort: float) -> Route:
        """The process learns what is expected: ask it nothing more. Raises Stopped."""
        bare = encode(replace(exercise, mistakes=[], helpers=""))
        try:
            reply = self._ask(
                Seek(do="seek", exercise=bare, source=source, effort=effort), 2 * SEARCH_SECONDS
            )
        except Stopped as stop:
            if stop.why is not Stop.CRASH:  # which is the code's own doing, and repeats
                raise
            return []
        if reply is None:
            raise Stopped(Stop.SLOW)
        match reply:
            case [*steps] if len(steps) <= MOST_EDITS:
                return [step for step in map(_step, steps) if step]
        return []

    def files_used(self) -> tuple[Json, Process | None]:
        return self._ask_briefly({"do": "files", "closely": False}), self._process

    def _ask_briefly(self, request: Request | None) -> Json:
        try:
            return self._ask(request, _CLOCK_FACTOR * self.launcher.limits.case_seconds)
        except Stopped as stop:
            return {"failure": "slow" if stop.why in (Stop.SLOW, Stop.CLOCK) else "crash"}

    def _ask(self, request: Request | None, seconds: float) -> Json:
        try:
            while not self._process:
                self._restart()
            return self._send(self._process, request, seconds)
        except Stopped as stop:
            self.stops.append(stop.why)
            raise

    def _restart(self) -> None:
        self._process = process = self.launcher.start(self.files, self.libraries)
        self.has_memory = process.has_memory
        for index, request in enumerate(self.history):
            try:
                self._send(process, request, self.launcher.limits.cell_seconds)
            except Stopped as stop:
                self.stops.append(stop.why)
                self.broken = stop.why
                del self.history[index]
                return

    def _send(self, process: Process, request: Request | None, seconds: float) -> Json:
        if self.budget.left <= 0:
            raise OutOfTime
        try:
            return process.ask(request, Turn(seconds, self.budget))
        except Stopped as stop:
            self._process = None
            if stop.why is Stop.SPENT:
                raise OutOfTime from None
            raise


def _checked(blank: Reply, reply: Json) -> Reply:
    """Fill a dataclass with those fields of the reply that have the type of its defaults."""
    for name, default in vars(blank).items():
        value = reply.get(name) if isinstance(reply, dict) else None
        if type(value) is list and type(default) is list:
            kind = int if name == "changed" else str
            setattr(blank, name, [item for item in value[:_MOST_NAMES] if type(item) is kind])
        elif type(value) is type(default):
            setattr(blank, name, value[:500] if isinstance(value, str) else value)
    return blank


def _outcome(reply: Json) -> Outcome:
    outcome = _checked(Outcome(), reply)
    outcome.value = _value(reply)
    known = outcome.failure in ("", "slow") or (outcome.failure == "error" and outcome.errors)
    outcome.failure = outcome.failure if known else "crash"
    return outcome


def _step(reply: Json) -> tuple[int, int, int] | None:
    match reply:
        case [int(line), int(rank), int(number)]:
            return line, rank, number
    return None


def _value(reply: Json) -> Plain:
    try:
        return decode(reply["value"]) if isinstance(reply, dict) else None
    except Exception:  # a forged reply can be wrong in any way
        return None

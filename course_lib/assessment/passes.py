"""One pass over cells of a notebook, which keeps track of what a limit or a fault took from it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from course_lib.assessment import hindrances
from course_lib.assessment.conduct import signs_in
from course_lib.assessment.hindrances import Hindrance
from course_lib.kit.cases import Outcome
from course_lib.notebook.borrowing import effects, needs, touched_by
from course_lib.notebook.cells import Output
from course_lib.notebook.repair import Entry
from course_lib.notebook.statements import Statement, statements
from course_lib.sandbox.meter import Stop
from course_lib.sandbox.processes import WARNING, Stopped
from course_lib.sandbox.session import Session
from course_lib.settings import Limits

FILES = "<files>"  # stands among names for the files that a cell may write
_NOT_FOUND = ("FileNotFoundError", "ModuleNotFoundError", "OSError")
_OUTSIDE = re.compile(r"""["']\.\.[/"']|~/|expanduser|\.home\(|\.parent""")
_FOLDER = re.compile(
    r"(?:basename|split)\([\w.(]*cwd\(|cwd\(\)\)?\.(?:name|stem|parts|parent\.name|r?split|endswith)"
)
_MOVED = Hindrance(
    "reads the name of its folder, which is a scratch folder here",
    "Test without that name and grade again",
    where="the test",
)
_BRIEF_SECONDS = 2  # for each statement that is saved from a cell that was stopped


@dataclass
class Memory:
    """What the passes over one hand-in share."""

    scratch_seconds: float  # left for the student's own cells
    stopped: dict[str, Hindrance] = field(default_factory=dict)  # by source: it is not run again


@dataclass(frozen=True)
class Loss:
    hindrance: Hindrance
    names: frozenset[str] | None = None  # those that may lack their value; None: any may


@dataclass
class Pass:
    session: Session
    memory: Memory
    needed: set[str]  # by any answer or test
    losses: list[Loss] = field(default_factory=list)
    _ran: list[Statement] = field(default_factory=list)
    _theirs: set[str] = field(default_factory=set)  # names whose values the student decides
    _answered: bool = False  # an answer cell has run, and may have left a name unset

    def given(self, entry: Entry, source: str) -> list[Output]:
        """An instructor's cell. If it fails by itself, the student is not to blame for the rest."""
        assert entry.slot
        outputs, hindrance = self._run(source)
        parts, errors = statements(source), [error["ename"] for error in errors_in(outputs)]
        unanswered = self._answered and "NameError" in errors
        theirs = unanswered or any(part.reads & self._theirs for part in parts)
        self._theirs.update(_touched(parts) if theirs else ())
        meant = "raises-exception" in entry.slot.cell["metadata"].get("tags", [])
        if errors and (hindrance or not (theirs or meant)):
            hindrance = hindrance or Hindrance(
                f"raised {errors[0][:40]}", "Mend its cause and grade again"
            )
            where = f"the course's cell {entry.slot.id or start_of(source)}"
            hindrance = replace(hindrance, where=where, passing=hindrance.passing or not theirs)
            vital = entry.slot.is_locked or "CellStopped" in errors
            self.losses.append(Loss(hindrance, None if vital and not theirs else _touched(parts)))
        return outputs

    def test(self, source: str, answer: Entry | None) -> tuple[list[Output], Hindrance | None]:
        """A plain nbgrader test, and why its failing would prove nothing."""
        outputs, hindrance = self._run(source)
        parts = statements(source)
        if hindrance:
            self.losses.append(Loss(hindrance := hindrance.at("the test"), _touched(parts)))
        if answer and not hindrance:
            hindrance = hindrances.of_message(said_in(answer.outputs))
        errors = errors_in([*outputs, *(answer.outputs if answer else ())])
        if not hindrance and any(error["ename"] in _NOT_FOUND for error in errors):
            looks_outside = any(_OUTSIDE.search(part.source) for part in self._ran)
            hindrance = hindrances.OUTSIDE if looks_outside else None
        reads = {name for part in parts for name in part.reads}
        if not hindrance and errors:
            used = needs(reads, self._ran)
            beneath = [*parts, *(part for part in self._ran if part.sets & used)]
            hindrance = _MOVED if any(_FOLDER.search(part.source) for part in beneath) else None
        return outputs, hindrance or self.hindrance_to(reads)

    def own(
        self, source: str, scratch: bool, spare: Iterable[str] = (), mend: bool = True
    ) -> list[Output]:
        """A student's cell. After a stop or, to `mend`, an error, what can be saved of it is."""
        parts, spare, before = statements(source), frozenset(spare), self.session.budget.left
        self._theirs.update(_touched(part for part in parts if part.kind != "import"))
        self._answered |= not scratch
        if scratch and self.memory.scratch_seconds <= 0 and not all(p.inert for p in parts):
            late = hindrances.past("added_cells_seconds", self._limits, "was not run, being past")
            self.memory.stopped.setdefault(source, late)
        for part in parts:
            if part.source in self.memory.stopped:
                self.memory.stopped.setdefault(source, self.memory.stopped[part.source])
        outputs, hindrance = self._run(source, spare, own=True)
        stopped = source in self.memory.stopped
        if stopped and hindrance:
            timed = re.findall(r"(?m)^\s*%time +(\w+) *=", source)
            where = f"the student's code {start_of(source)}"
            self.losses.append(Loss(hindrance.at(where), frozenset([FILES, *timed]) - spare))
        if stopped or (mend and errors_in(outputs) and [p.source for p in parts] != [source]):
            self._save(parts, spare, hindrance if stopped else None)
        elif hindrance and errors_in(outputs):
            self._lose(hindrance, (part for part in parts if part.kind != "function"), spare)
        self.memory.scratch_seconds -= before - self.session.budget.left if scratch else 0
        return outputs

    def guarded(self, parts: Iterable[Statement]) -> None:
        """Statement by statement, undoing `np = 3` and the like."""
        self._save(tuple(parts), frozenset(), None, guard=True)

    def hindrance_to(self, names: Iterable[str]) -> Hindrance | None:
        """What befell a cell that these names rest on."""
        if self.session.broken:
            hindrance = hindrances.of_stop(self.session.broken, "cell_seconds", self._limits)
            return replace(hindrance, where="a cell, when run again,", passing=True)
        used = needs(names, self._ran) if self.losses else set()
        return next((x.hindrance for x in self.losses if x.names is None or x.names & used), None)

    def _save(
        self,
        parts: tuple[Statement, ...],
        spare: frozenset[str],
        stop: Hindrance | None,
        guard: bool = False,
    ) -> None:
        """The definitions, and what an answer needs. After a `stop`, that must be quick."""
        suspects, hurried = [part for part in parts if not part.inert], bool(stop)
        functions = [part for part in self._ran if part.kind == "function"]
        hopeless = hurried and len(suspects) == 1
        for part in parts:
            if not part.inert and not effects(part, functions) & self.needed:
                continue
            if stop and hopeless and not part.inert:
                self.memory.stopped.setdefault(part.source, stop)
                self._lose(stop, [part], spare)
                continue
            seconds = min(_BRIEF_SECONDS, self._limits.cell_seconds) * (hurried and not part.inert)
            outputs, hindrance = self._run(part.source, spare, guard, seconds, own=True)
            if hindrance and errors_in(outputs):
                self._lose(stop or hindrance, [part], spare)
                hopeless |= part.source in self.memory.stopped

    def _lose(
        self, hindrance: Hindrance, parts: Iterable[Statement], spare: frozenset[str]
    ) -> None:
        for part in parts:
            if not signs_in(part.source):
                where = f"the student's code {start_of(part.source)}"
                self.losses.append(Loss(hindrance.at(where), effects(part, self._ran) - spare))

    def _run(
        self,
        source: str,
        spare: Iterable[str] = (),
        guard: bool = False,
        seconds: float = 0,
        own: bool = False,
    ) -> tuple[list[Output], Hindrance | None]:
        self._ran += statements(source)
        if source not in self.memory.stopped:
            try:
                outputs = self.session.run(source, guard, spare, seconds, own)
                if any(error["ename"] == "MemoryError" for error in errors_in(outputs)):
                    return outputs, hindrances.of_memory(self.session.has_memory, self._limits)
                return outputs, hindrances.of_message(said_in(outputs))
            except Stopped as stop:
                self.memory.stopped[source] = hindrances.of_stop(
                    stop.why, "cell_seconds", self._limits
                )
        why = f"This cell {self.memory.stopped[source].what}."
        error: Output = {"output_type": "error", "ename": "CellStopped", "evalue": why}
        return [error | {"traceback": [f"CellStopped: {why}"]}], self.memory.stopped[source]

    @property
    def _limits(self) -> Limits:
        return self.session.launcher.limits


def hindrance_to_calls(session: Session, since: int, outcomes: list[Outcome]) -> Hindrance | None:
    """A function answers for its processor time, its memory and its crashes, and for no more."""
    limits, stops = session.launcher.limits, session.stops[since:]
    if stop := next((stop for stop in stops if stop not in (Stop.SLOW, Stop.CRASH)), None):
        return hindrances.of_stop(stop, "case_seconds", limits)
    starved = Stop.CRASH in stops or any("MemoryError" in o.errors for o in outcomes)
    if starved and not session.has_memory:
        return hindrances.of_memory(False, limits)
    return hindrances.of_message("\n".join(outcome.message for outcome in outcomes))


def errors_in(outputs: list[Output]) -> list[Output]:
    return [output for output in outputs if output["output_type"] == "error"]


def said_in(outputs: list[Output]) -> str:
    """What errors and printed text say. A warning that the confinement causes stops nothing."""
    texts = (output.get("evalue", "") + output.get("text", "") for output in outputs)
    return WARNING.sub("", "\n".join(texts))


def _touched(parts: Iterable[Statement]) -> frozenset[str]:
    return frozenset(name for part in parts for name in touched_by(part))


def start_of(source: str) -> str:
    return repr(next(iter(source.strip().splitlines()), "")[:60])

"""Run a repaired notebook and judge its exercises, with the second chances that fairness asks.

Marks come from the instructor's cells, the answer cells, and what these borrow: the statements of
other cells that define a name which they lack. An answer that loses points is tried again where
that could help, and keeps its best result. Scratch cells run last, for their outputs alone.
Plain nbgrader tests get what nbgrader gives them: every cell, in order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from course_lib.assessment import hindrances
from course_lib.assessment.conduct import signs_in
from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.passes import (
    FILES,
    Memory,
    Pass,
    errors_in,
    hindrance_to_calls,
    start_of,
)
from course_lib.assessment.review import Review
from course_lib.assessment.tries import Tries
from course_lib.kit.cases import Exercise
from course_lib.kit.i18n import N_
from course_lib.notebook.borrowing import (
    BUILTINS,
    Part,
    Plan,
    is_answer,
    is_scratch,
    may_remember,
    needs,
)
from course_lib.notebook.cells import Output
from course_lib.notebook.notes import Note
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.skeleton import SELF_CHECK
from course_lib.notebook.statements import DEFINITIONS, statements
from course_lib.sandbox.imports import Libraries, libraries_of
from course_lib.sandbox.meter import Budget, Stop
from course_lib.sandbox.processes import Launcher, Request
from course_lib.sandbox.session import OutOfTime, Session

# "guarded" undoes an answer cell's `np = 3`; "lenient" also runs the scratch cells above.
Manner = Literal["strict", "guarded", "lenient"]
_LACKS = {"NameError", "ImportError", "ModuleNotFoundError", "AttributeError", "FileNotFoundError"}
_TOOLS = ("import", *DEFINITIONS)
_DATA = ("constant", "assignment")  # a call in a scratch cell may fill it
_STOPPED = N_("A cell hung or crashed, so only its definitions were kept. It begins: {line}")
_TIDY = N_("{name} failed because of code outside it, and was graded without that code.")
_OWN = N_("{name} was graded from its own cell, whatever other cells do to: {names}.")


@dataclass
class NotebookRun:
    """What came of running one notebook."""

    work: Repaired
    launcher: Launcher
    files: dict[str, Path]
    around: Callable[[Session], AbstractContextManager[object]] = nullcontext  # the whole pass
    ran: set[str] = field(default_factory=set)  # the plain tests that had their turn
    hindrances: dict[str, Hindrance] = field(default_factory=dict)  # by exercise, or by plain test
    unfinished: Hindrance | None = None  # this one is on all that has not passed
    _sessions: list[Session] = field(default_factory=list)
    _tidied: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        limits = self.launcher.limits
        self.tries, self.plan = Tries(self.work.skeleton.exercises), Plan(self.work)
        self._budget = Budget(limits.hand_in_seconds)
        self._memory = Memory(limits.added_cells_seconds)
        self.review = Review(
            self.tries, self.plan, self.launcher, self._session, self.files, self.hindrances
        )

    def run(self) -> NotebookRun:
        plain = any(slot.is_test and not slot.exercise for slot in self.work.skeleton.slots)
        try:
            if self.plan.places:
                with self._pass() as first:
                    self._mark(first, list(self.plan.places), "strict")
                    self._try_again()
                    for name in self.tries.verdicts:
                        if self.tries.share(name) < 1 and name not in self.hindrances:
                            self.review.diagnose(name, first.session)
                    with suppress(OutOfTime):
                        self._show_scratch(first, [] if plain else self.work.entries)
            if plain or not self.plan.places:
                with self._pass() as whole, self.around(whole.session):
                    self._run_all(whole)
        except OutOfTime:
            late = hindrances.past("hand_in_seconds", self.launcher.limits)
            self.unfinished = replace(late, where="the hand-in", passing=True)
        for name in filter(self.tries.is_slow, self.tries.verdicts):
            if hindrance := self._cut_short(name):
                self.hindrances.setdefault(name, hindrance)
        return self

    def _cut_short(self, name: str) -> Hindrance | None:
        """The stop of a cell that might have made this slow function quick, by filling a cache."""
        cell, beneath = self.plan.places[name], self.plan.beneath(name)
        entries, keeps = self.work.entries, any(may_remember(p.statement) for p in beneath)
        names = {name}.union(*(part.statement.sets for part in beneath))
        near = {entries[c].source for c in (cell, *(p.cell for p in self.plan.borrowed_by(cell)))}
        for source, stop in () if signs_in(entries[cell].source) else self._memory.stopped.items():
            calls = any(s.reads & names for s in statements(source) if not s.inert)
            if keeps if calls else source in near:  # a call of a plain function only tries it
                return stop.at(f"the student's code {start_of(source)}")
        return None

    @property
    def was_killed(self) -> bool:
        return any(Stop.KILLED in session.stops for session in self._sessions)

    def repairs(self, at_a_cost: bool) -> list[Note]:
        """A stopped cell is not said to be free when some answer has no mark."""
        notes = [Note(_TIDY, {"name": name}) for name in self._tidied]
        notes += [Note(found.message, found.details) for found in self.review.oversights.values()]
        for name, cell in self.plan.places.items():
            parts = [p for p in self.plan.overruled(cell) if not self.work.entries[p.cell].replaced]
            overruled = {one for part in parts for one in part.statement.sets}
            overruled -= {name} if self._is_variable(name) else set()  # later cells may finish it
            if names := overruled & self._kept(cell):
                notes.append(Note(_OWN, {"name": name, "names": ", ".join(sorted(names))}))
        for entry in [] if at_a_cost else self.work.entries:
            if entry.own and any(error["ename"] == "CellStopped" for error in errors_of(entry)):
                line = next(iter(entry.source.strip().splitlines()), "")[:60]
                notes += [note] if (note := Note(_STOPPED, {"line": line})) not in notes else []
        return notes

    def _kept(self, cell: int) -> set[str]:
        """The names that no scratch cell changes for this answer, in any manner."""
        return self.plan.fixed.union(*(statement.sets for statement in self.plan.parts_of(cell)))

    def _session(self, history: list[Request]) -> Session:
        self._sessions.append(
            Session(self.launcher, self.files, self._budget, history, self._libraries)
        )
        return self._sessions[-1]

    @cached_property
    def _libraries(self) -> Libraries:
        entries = [e for e in self.work.entries if e.is_code and not (e.slot and e.slot.exercise)]
        code = [
            *(entry.source for entry in entries if not entry.skipped),
            *self.plan.counted.values(),
        ]
        borrowed = (
            part for cell in self.plan.places.values() for part in self.plan.borrowed_by(cell)
        )
        code += [part.statement.source for part in borrowed]
        code += [e.helpers for e in self.tries.exercises.values() if isinstance(e, Exercise)]
        modules = (p for name, p in self.work.skeleton.files.items() if name.endswith(".py"))
        code += [path.read_text("utf-8", "replace") for path in modules]
        return frozenset().union(*map(libraries_of, code))

    @contextmanager
    def _pass(self) -> Iterator[Pass]:
        with self._session([]) as session:
            yield Pass(session, self._memory, self._needed)

    @cached_property
    def _needed(self) -> set[str]:
        code = [entry for entry in self.work.entries if entry.is_code and not entry.skipped]
        tests = [s for e in code if e.slot and e.slot.is_test for s in statements(e.source)]
        roots = self.plan.reserved.union(*(statement.reads for statement in tests))
        return needs(roots, [part.statement for part in self.plan.own + self.plan.scratch])

    def _mark(self, run: Pass, wanted: list[str], manner: Manner) -> None:
        lent: set[Part] = set()
        variables = [name for name in wanted if manner == "lenient" and self._is_variable(name)]
        fixed = self.plan.fixed - {*variables}  # one may be built up over several cells
        for cell, entry in enumerate(self.work.entries):
            if manner == "lenient" and is_scratch(entry) and not self._is_left_out(entry):
                run.own(entry.source, scratch=True, spare=fixed)
                lent.update(Part(cell, n, s) for n, s in enumerate(statements(entry.source)))
            if entry.slot and entry.slot.exercise in wanted:
                self._judge(run, entry.slot.exercise, manner)
                if manner != "strict" and entry.slot.exercise == wanted[-1] and not variables:
                    return
            elif cell in self.plan.counted:
                outputs = self._run_counted(run, cell, manner, lent)
                entry.outputs = outputs if manner == "strict" else entry.outputs
        for name in filter(self.tries.is_open, variables):
            self._judge(run, name, manner)

    def _is_variable(self, name: str) -> bool:
        return isinstance(one := self.tries.exercises[name], Exercise) and one.is_variable

    def _run_counted(self, run: Pass, cell: int, manner: Manner, lent: set[Part]) -> list[Output]:
        entry, source = self.work.entries[cell], self.plan.counted[cell]
        if not is_answer(entry):
            return run.given(entry, source)
        parts = [part for part in self.plan.borrowed_by(cell) if part not in lent]
        lent.update(parts)
        own = {name for statement in self.plan.parts_of(cell) for name in statement.sets}
        after = {part for part in parts if part.cell > cell and part.statement.reads & own}
        self._borrow(run, [part for part in parts if part not in after], cell)
        if manner == "guarded":
            run.guarded(self.plan.parts_of(cell))
            outputs = []
        else:
            outputs = run.own(source, scratch=False)
        if typed := self.plan.typed_cells.get(cell):
            self.tries.note(typed.quiz.name, typed.readings(run.session))
        self._borrow(run, [part for part in parts if part in after], cell)
        return outputs

    def _borrow(self, run: Pass, parts: list[Part], cell: int) -> None:
        for part in parts:
            scratch = not is_answer(self.work.entries[part.cell])
            spare = self.plan.defined_at(cell) | (self.plan.reserved if scratch else set())
            run.own(part.statement.source, scratch, spare)

    def _judge(self, run: Pass, name: str, manner: Manner) -> None:
        exercise, session = self.tries.exercises[name], run.session
        answer, since = self.work.entries[self.plan.places[name]], len(session.stops)
        hindrance = None
        if isinstance(exercise, Exercise):
            if self.review.make(name, session) and manner == "guarded":
                self._tidied.append(name)
            if self.tries.verdicts[name].is_hidden and answer.slot and not answer.blank:
                self.review.see_past(run, exercise, answer.source, answer.slot.released)
            outcomes = self.tries.verdicts[name].outcomes
            hindrance = (
                None if signs_in(answer.source) else hindrance_to_calls(session, since, outcomes)
            )
        names = [name] if isinstance(exercise, Exercise) else [i.name for i in exercise.items]
        names += [FILES] * ("FileNotFoundError" in self._errors(name))
        if hindrance := run.hindrance_to(names) or hindrance:
            self.hindrances.setdefault(name, hindrance)

    def _try_again(self) -> None:
        manners: tuple[Manner, ...] = ("guarded", "lenient")
        for manner, could_help in zip(manners, (self._is_spoiled, self._may_lack), strict=True):
            wanted = [
                name
                for name in self.plan.places
                if (self.tries.is_open(name) and could_help(name))
                or (manner == "lenient" and self._may_be_cold(name))
            ]
            if wanted:
                with self._pass() as run:
                    self._mark(run, wanted, manner)
        for name in filter(self.tries.may_be_helped, self.tries.verdicts):
            if not self.work.entries[self.plan.places[name]].blank:
                self.review.help(self.tries.verdicts[name].exercise)

    def _is_spoiled(self, name: str) -> bool:
        """Does an answer cell put a value in the place of a function or a module?"""
        above = [part.statement for part in self.plan.own if part.cell <= self.plan.places[name]]
        tools = BUILTINS.union(*(s.sets for s in above if s.kind in _TOOLS))
        return any(s.sets & tools for s in above if s.kind not in _TOOLS)

    def _may_lack(self, name: str) -> bool:
        """Could it lean on a scratch cell in a way that names alone do not show?"""
        cell = self.plan.places[name]
        near = self.work.entries if self._is_variable(name) else self.work.entries[:cell]
        if not any(is_scratch(entry) and not self._is_left_out(entry) for entry in near):
            return False
        kept = self._kept(cell)
        return (
            self._is_variable(name)
            or bool(self._errors(name) & _LACKS)
            or any(p.cell < cell and p.statement.sets - kept for p in self.plan.overruled(cell))
            or any(p.statement.kind in _DATA for p in self.plan.borrowed_by(cell))
        )

    def _may_be_cold(self, name: str) -> bool:
        """Is it slow, where a scratch cell above could have filled its cache?"""
        lent = self.plan.borrowed_by(self.plan.places[name]) if self.tries.is_slow(name) else []
        return any(may_remember(p.statement) for p in lent if p.statement.kind != "import")

    def _errors(self, name: str) -> set[str]:
        """Those of an exercise's answer cell, and of its calls."""
        verdict = self.tries.verdicts.get(name)
        raised = {error["ename"] for error in errors_of(self.work.entries[self.plan.places[name]])}
        return raised.union(*(outcome.errors for outcome in (verdict.outcomes if verdict else ())))

    def _show_scratch(self, run: Pass, entries: list[Entry]) -> None:
        for entry in entries:
            if is_scratch(entry) and not self._is_left_out(entry):
                entry.outputs = run.own(entry.source, scratch=True, mend=False)

    def _run_all(self, run: Pass) -> None:
        for cell, entry in enumerate(self.work.entries):
            slot = entry.slot
            if not entry.is_code or self._is_left_out(entry) or (slot and slot.exercise):
                continue
            if entry.own:
                source = self.plan.counted[cell] if is_answer(entry) else entry.source
                entry.outputs = run.own(source, is_scratch(entry), mend=False)
            elif slot and slot.is_test:
                asked = self.work.skeleton.answer_to(slot.id)
                answer = next((e for e in self.work.entries if asked and e.slot is asked), None)
                entry.outputs, hindrance = run.test(entry.source, answer)
                self.ran.add(slot.id)
                self.hindrances |= {slot.id: hindrance} if hindrance else {}
            else:
                entry.outputs = run.given(entry, entry.source)

    def _is_left_out(self, entry: Entry) -> bool:
        is_check = self.tries.exercises and SELF_CHECK.fullmatch(entry.source)
        return entry.skipped or bool(is_check) or entry.source in self.work.skeleton.added


def errors_of(entry: Entry) -> list[Output]:
    return errors_in(entry.outputs)

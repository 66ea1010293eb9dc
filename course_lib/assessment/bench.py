"""Diagnose an answer in processes of its own, once for all the answers that are equal to it."""

import ast
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TypeVar

from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.passes import hindrance_to_calls
from course_lib.files import Files, digest
from course_lib.kit.cases import Call, Exercise, Outcome
from course_lib.kit.mending.mend import written_for
from course_lib.kit.mending.program import Program, text_of
from course_lib.kit.mending.search import Route
from course_lib.kit.syntax import parse
from course_lib.kit.verdict import State, Verdict, judge
from course_lib.notebook.borrowing import UNSEEN, effects, needs
from course_lib.notebook.statements import Statement, statements
from course_lib.sandbox.meter import Stop
from course_lib.sandbox.processes import Launcher, Request, Stopped
from course_lib.sandbox.session import Session

T = TypeVar("T")
_ITS_OWN = (Stop.SLOW, Stop.CRASH)


@dataclass
class Apart(AbstractContextManager["Apart"]):
    """A bench on which the code that searches is trusted with nothing.

    The search runs in a process that is told the expected values, and from which only the numbers
    of its edits come out. Another process, which knows none of them, confirms what it found.
    Either raises Stopped if the machine or a limit cuts it short.
    """

    launcher: Launcher
    open: Callable[[list[Request]], Session]
    history: list[Request]  # all that ran before the answer was tried
    verdict: Verdict
    files: Files  # the student's own
    at_hand: Session | None = None  # the notebook's own process, which saves starting one
    _original: Program = ()
    _stack: ExitStack = field(default_factory=ExitStack)

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def route(self, exercise: Exercise, source: str, effort: float) -> Route:
        def work() -> Route:
            with self.open([*self._needed]) as session:
                return session.seek(exercise, source, effort)

        written = written_for(exercise, source)
        self._original = written.program if written else ()
        return self._once(("route", effort, written.program), work) if written else []

    def tried(self, exercise: Exercise) -> tuple[Verdict, Hindrance | None]:
        """The answer as it is, and why its failing may be the machine's doing."""

        def work() -> tuple[Verdict, Hindrance | None]:
            verdict = self._judged(exercise)
            return verdict, hindrance_to_calls(self._clean, 0, verdict.outcomes)

        return self._once("tried", work)

    def judge(self, exercise: Exercise, program: Program) -> Verdict:
        """With these definitions run last."""

        def work() -> Verdict:
            self._clean.run(text_of(program))
            return self._judged(exercise)

        return self._once(("judge", text_of(program)), work)

    def _judged(self, exercise: Exercise) -> Verdict:
        verdict = judge(exercise, self._clean)
        if stop := next((s for s in self._clean.stops if s not in _ITS_OWN), None):
            raise Stopped(stop)
        return verdict

    def confirms(self, exercise: Exercise, program: Program) -> bool:
        """The search has run it where it belongs, so any process will do that was told nothing."""

        def work() -> bool:
            if (session := self.at_hand) and not session.stops and self._original:
                session.run(text_of(program))
                is_right = judge(exercise, session).state is State.RIGHT
                session.run(text_of(self._original))
                if is_right:
                    return True
            return self.judge(exercise, program).state is State.RIGHT

        return self._once(("confirms", text_of(program)), work)

    def outcome(self, case: Call) -> Outcome:
        """On a public case, from a process that has seen nothing that it could leak."""

        def work() -> Outcome:
            with self.open([*self._needed]) as session:
                return session.calls(self.verdict.exercise.name, [case])[0]

        return self._once(("outcome", case.sent), work)

    @cached_property
    def _clean(self) -> Session:
        return self._stack.enter_context(self.open([*self._needed]))

    def _once(self, job: Hashable, work: Callable[[], T]) -> T:
        return self.launcher.once((job, self._grounds), work)

    @cached_property
    def _beneath(self) -> list[Statement]:
        """The statements that the answer rests on, less the functions that are lent."""
        exercise = self.verdict.exercise
        ran = [s for one in self.history if one["do"] == "run" for s in statements(one["source"])]
        lent = exercise.needs if self.history and self.history[-1]["do"] == "lend" else []
        ran = [statement for statement in ran if not statement.sets.intersection(lent)]
        used = needs([exercise.name, *exercise.words_in_steps, "np", "math"], ran)
        is_unclear = exercise.is_variable or not used.isdisjoint(UNSEEN)
        if is_unclear or not any(exercise.name in s.sets for s in ran):
            return ran
        return [s for s in ran if effects(s, ran) & (used | {"*"}) or "sys" in s.sets | s.reads]

    @cached_property
    def _needed(self) -> list[Request]:
        """The cells that hold those, and any that is not plain Python."""
        return [
            one
            for one in self.history
            if one["do"] != "run"
            or self.verdict.exercise.is_variable
            or not parse(one["source"])
            or any(statement in self._beneath for statement in statements(one["source"]))
        ]

    @cached_property
    def _grounds(self) -> tuple[int, str]:
        """The exercise; and all the code that the answer rests on, whatever its layout."""
        code = [_essence(statement.source) for statement in self._beneath]
        last = self.history[-1]["do"] if self.history else ""
        code += [one["again"] for one in self.history if one["do"] == "lend"]
        return id(self.verdict.exercise), digest(self.files, self.verdict.behaviour, last, *code)


@lru_cache(maxsize=1024)
def _essence(source: str) -> str:
    if not (tree := parse(source)):
        return source
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)

"""What is done for a function that fails: oversights seen past, its needs lent, a diagnosis."""

from collections.abc import Callable
from dataclasses import dataclass, field

from course_lib.assessment import hindrances
from course_lib.assessment.bench import Apart
from course_lib.assessment.conduct import signs_in
from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.passes import Pass
from course_lib.assessment.tries import Tries
from course_lib.files import Files
from course_lib.kit.cases import Exercise
from course_lib.kit.diagnosis import SHARES, Rule
from course_lib.kit.differences import compare
from course_lib.kit.oversights import Oversight, oversight_in
from course_lib.kit.values import is_numeric
from course_lib.kit.verdict import Verdict
from course_lib.notebook.borrowing import UNSEEN, Plan, needs
from course_lib.notebook.statements import statements
from course_lib.sandbox.meter import Stop
from course_lib.sandbox.processes import Launcher, Lend, Request, Stopped
from course_lib.sandbox.session import OutOfTime, Session


@dataclass
class Review:
    """The tries of one notebook's functions, each with what had run before it."""

    tries: Tries
    plan: Plan
    launcher: Launcher
    open: Callable[[list[Request]], Session]
    files: Files
    hindrances: dict[str, Hindrance]  # by exercise; it adds to them
    oversights: dict[str, Oversight] = field(default_factory=dict)  # by exercise
    quotable: set[str] = field(default_factory=set)  # those whose words on their case may be shown
    _histories: dict[str, list[list[Request]]] = field(default_factory=dict)  # one for each try
    _best: dict[str, list[Request]] = field(default_factory=dict)  # that of the try that counts

    def make(self, name: str, session: Session) -> bool:
        """Try it, and say whether that bettered an earlier try."""
        self._histories.setdefault(name, []).append(history := [*session.history])
        if (improved := self.tries.make(name, session)) or name not in self._best:
            self._best[name] = history
        return improved

    def see_past(self, run: Pass, exercise: Exercise, source: str, given: str) -> None:
        """Try it again, if an oversight hides it."""
        if found := oversight_in(exercise, source, given):
            run.own(found.code, scratch=False)
            if self.make(exercise.name, run.session):
                self.oversights[exercise.name] = found

    def help(self, exercise: Exercise) -> None:
        """Each try has a process and a folder of its own, from which no text or result is shown."""
        name = exercise.name
        source = self.plan.work.entries[self.plan.places[name]].source
        again = exercise.again(self.oversights[name].cell if name in self.oversights else source)
        lend = Lend(do="lend", code=exercise.helpers, needs=exercise.needs, again=again)
        if not self._may_use(exercise):  # it would fare the same
            self._best[name] = [*self._best[name], *[lend] * (not exercise.is_variable)]
            return
        for history in self._histories[name]:
            if self.tries.share(name) < 1:
                try:
                    with self._apart(name, [*history, lend]) as bench:
                        verdict, hindrance = bench.tried(exercise)
                    if self.tries.note_help(name, verdict):
                        self._best[name] = [*history, lend]
                except Stopped as stop:
                    hindrance = hindrances.of_stop(stop.why, "case_seconds", self.launcher.limits)
                if hindrance and not signs_in(source):
                    self.hindrances.setdefault(name, hindrance)

    def _may_use(self, exercise: Exercise) -> bool:
        name, others = exercise.name, exercise.needs
        parts = [part.statement for part in self.plan.own + self.plan.scratch]
        parts += [one for found in self.oversights.values() for one in statements(found.code)]
        is_read = any(name in part.sets for part in parts)  # its cell may be IPython's alone
        reached = needs([name, *exercise.words_in_steps], parts)
        return not is_read or not reached.isdisjoint([*others, *UNSEEN])

    def diagnose(self, name: str, at_hand: Session) -> None:
        own, oversight = self.tries.verdicts[name], self.oversights.get(name)
        cell, history = self.plan.work.entries[self.plan.places[name]], self._best[name]
        try:
            with self._apart(name, history, at_hand) as bench:
                self.tries.diagnose(name, oversight.cell if oversight else cell.source, bench)
            if own.case and own.case.public and _has_words(own):
                with self._apart(name, [one for one in history if one["do"] == "run"]) as bench:
                    again = bench.outcome(own.case)
                if again.message == own.outcome.message and not compare(
                    again.value, own.outcome.value, exact=True
                ):
                    self.quotable.add(name)
        except (Stopped, OutOfTime) as stop:
            if name not in self.tries.diagnoses and self.tries.share(name) < SHARES[Rule.GUARD]:
                why = stop.why if isinstance(stop, Stopped) else Stop.SPENT
                self.hindrances[name] = hindrances.of_search(why)

    def _apart(self, name: str, history: list[Request], at_hand: Session | None = None) -> Apart:
        files = {
            n: path for n, path in self.files.items() if n not in self.plan.work.skeleton.files
        }
        return Apart(self.launcher, self.open, history, self.tries.best(name), files, at_hand)


def _has_words(verdict: Verdict) -> bool:
    """Would its card gain by an error's message, or by the text that it returns?"""
    if verdict.outcome.failure:
        return bool(verdict.outcome.message) and not verdict.is_hidden
    is_on_text = verdict.case and not (
        verdict.case.is_on_numbers and is_numeric(verdict.case.example)
    )
    return bool(is_on_text) and not is_numeric(verdict.outcome.value)

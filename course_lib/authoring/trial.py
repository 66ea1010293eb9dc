"""Run the solved notebooks beside all the files of their folder, to see which they use."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from course_lib.assessment.workplace import Workplace
from course_lib.files import Files
from course_lib.notebook.repair import Entry, Repaired
from course_lib.sandbox.imports import libraries_of
from course_lib.sandbox.meter import Budget
from course_lib.sandbox.processes import Launcher, Stopped
from course_lib.sandbox.session import OutOfTime, Session
from course_lib.sandbox.traces import Trace
from course_lib.sandbox.watching import Use, key_of
from course_lib.settings import MB

_MOST_FILES = 1500  # a scratch folder takes few more


@dataclass
class DryRun:
    read: set[Path] = field(default_factory=set)  # as they were given
    asked_for: set[Path] = field(default_factory=set)  # those read under a cell that is no answer
    made: set[Path] = field(default_factory=set)  # before anything read them
    changed: set[Path] = field(default_factory=set)  # after something did
    listed: set[Path] = field(default_factory=set)  # folders

    def note(self, trace: Trace, folder: Path, answers: set[int]) -> None:
        path = folder / trace.path
        if trace.use is Use.MADE:
            (self.changed if path in self.read else self.made).add(path)
        elif trace.use is Use.LISTED:
            self.listed.add(path)
        elif trace.use is Use.READ and path not in self.made:
            self.read.add(path)
            self.asked_for.update([path] * (trace.cell not in answers))


def try_out(
    works: list[Repaired], files: Files, folder: Path, launcher: Launcher, hidden_tests: bool
) -> DryRun:
    """The first of `files` are there, as many as fit. What fails is for the rehearsal to tell."""
    trial, limits = DryRun(), launcher.limits
    sizes = zip(
        [*files][:_MOST_FILES], accumulate(p.stat().st_size for p in files.values()), strict=False
    )
    there = {name: files[name] for name, size in sizes if size < 0.9 * limits.scratch_mb * MB}
    with Workplace(works, {}, None, launcher, closely=True) as place:
        for work in works:
            code = [_code(entry, hidden_tests) for entry in work.entries]
            libraries = frozenset().union(*map(libraries_of, code))
            session = Session(launcher, there, Budget(limits.hand_in_seconds), [], libraries)
            with suppress(OutOfTime), session, place.around(work)(session):
                for source in filter(None, code):
                    with suppress(Stopped):
                        session.run(source)
            answers = {key_of(e.source) for e in work.entries if e.slot and e.slot.is_answer}
            for trace in place.relay.traces:
                trial.note(trace, folder, answers)
    return trial


def _code(entry: Entry, hidden_tests: bool) -> str:
    slot = entry.slot
    if not (slot and slot.is_code) or slot.is_skipped or slot.exercise or slot.is_check:
        return ""
    return entry.source if slot.is_answer or hidden_tests else slot.released

"""How each answer of a saved notebook stands. This runs the student's code: see `surveyor`."""

import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise, Quiz
from course_lib.kit.i18n import _
from course_lib.kit.oversights import oversight_in
from course_lib.kit.stand_ins import Examiner
from course_lib.kit.syntax import isolating_magic
from course_lib.kit.verdict import State
from course_lib.notebook.borrowing import Plan, effects, needs
from course_lib.notebook.repair import Entry
from course_lib.notebook.statements import is_whole
from course_lib.work.workbook import Workbook


class Stage(str, Enum):  # noqa: UP042 (the kit runs on Python 3.10)
    BLANK = "blank"
    UNREADABLE = "unreadable"
    FAILS = "fails"
    LEANS = "leans"  # on a module of the student's, which a notebook does not take along
    UNTRIED = "untried"  # it calls an earlier function that is missing
    DONE = "done"  # its self-check passes or, if it has none, it is answered


@dataclass
class Answer:
    name: str
    stage: Stage
    title: str = ""  # of its question, where its name means nothing to the student
    is_checked: bool = True
    is_recap: bool = False
    items: list[str] = field(default_factory=list)  # the typed answers that are at that stage
    is_begun: bool = False

    @property
    def label(self) -> str:
        """`mse`, Question 3, or the whole title of a question that has no number."""
        start = re.split(r"\s*:", self.title)[0]
        return start if re.search(r"\d", start) else self.title or f"`{self.name}`"


def stage_lines() -> dict[Stage, str]:
    """What is said of the answers that are not done."""
    return {
        Stage.BLANK: _("Still blank: {names}."),
        Stage.UNREADABLE: _("Cannot be read: {names}."),
        Stage.FAILS: _("Not passing yet: {names}."),
        Stage.LEANS: _("Imports a file of yours, whose code must be in the notebook: {names}."),
        Stage.UNTRIED: _("Cannot be tried without an earlier function: {names}."),
    }


def survey(book: Workbook) -> list[Answer]:
    return [*_Survey(book).answers()]


class _Survey:
    def __init__(self, book: Workbook) -> None:
        self.book, self.plan, self.names = book, Plan(book.graded), Namespace({})
        self.examiner = Examiner(self.names.names, book.exercises)

    def answers(self) -> Iterator[Answer]:
        slots, exercises = self.book.skeleton.slots, self.book.exercises
        self._define()
        for cell, entry in enumerate(self.book.graded.entries):
            if not (slot := entry.slot) or not slot.is_answer or slot.is_skipped:
                continue
            title = self.book.heading(next(i for i, one in enumerate(slots) if one is slot))
            if slot.is_recap:
                for name in filter(slot.functions.__contains__, exercises):
                    yield Answer(name, self._function(name, entry), is_recap=True)
            elif isinstance(exercises.get(slot.id), Exercise):
                yield Answer(slot.id, self._function(slot.id, entry))
            elif isinstance(exercises.get(slot.id), Quiz):
                stage, items = self._typed(cell)
                yield Answer(slot.id, stage, title, items=items, is_begun=not entry.blank)
            else:
                yield Answer(slot.id, _unchecked(entry), title, is_checked=False)

    def _define(self) -> None:
        """Run what the answers rest on, and nothing else: no example and no experiment."""
        plan, entries = self.plan, self.book.graded.entries
        written = [c for c in plan.counted if entries[c].own and not entries[c].blank]
        parts = [
            part
            for cell in plan.counted
            for part in (*plan.borrowed_by(cell), *(p for p in plan.own if p.cell == cell))
        ]
        every = [part.statement for part in parts]
        used = needs({n for cell in written for s in plan.parts_of(cell) for n in s.sets}, every)
        stars = [part for part in plan.scratch + parts if used and "*" in part.statement.sets]
        for part in dict.fromkeys(stars + parts):
            if part in stars or effects(part.statement, every) & used:
                self._run(part.statement.source, f"<cell {part.cell}.{part.number}>")

    def _run(self, source: str, file: str) -> None:
        """With its text on record, where the proof that a loop is endless looks for it."""
        linecache.cache[file] = len(source), None, source.splitlines(True), file
        with suppress(SyntaxError):
            self.names.execute(compile(source, file, "exec"))

    def _function(self, name: str, entry: Entry) -> Stage:
        exercise, slot = self.book.exercises[name], entry.slot
        assert isinstance(exercise, Exercise) and slot
        if entry.blank:
            return Stage.BLANK
        if isolating_magic(entry.source):
            return Stage.UNREADABLE
        if self._leans(name):
            return Stage.LEANS
        hearing = self.examiner.hear(name)
        if hearing.has_no_fault:
            return Stage.UNTRIED if hearing.is_partial else Stage.DONE
        verdict = hearing.verdict
        if not is_whole(entry.source) and not verdict.is_defined:
            return Stage.UNREADABLE
        is_blank = verdict.state is State.NOT_ATTEMPTED and name in slot.open_in(entry.source)
        is_hidden = is_blank and oversight_in(exercise, entry.source, slot.released)
        return Stage.BLANK if is_blank and not is_hidden else Stage.FAILS

    def _leans(self, name: str) -> bool:
        every = [part.statement for part in self.plan.own + self.plan.scratch]
        used = needs([name], every)
        code = "\n".join(one.source for one in every if one.sets & used)
        modules = re.findall(r"(?m)^\s*(?:from|import) +(\w+)", code)
        given = "\n".join(slot.released for slot in self.book.skeleton.slots)  # or the course's
        own = (
            module
            for module in modules
            if not re.search(rf"import {module}\b|from {module} |{module}\.py", given)
        )
        return any((self.book.folder / f"{module}.py").exists() for module in own)

    def _typed(self, cell: int) -> tuple[Stage, list[str]]:
        readings = self.plan.typed_cells[cell].readings(self.names)
        if unread := [name for name, reading in readings.items() if reading.problem]:
            return Stage.UNREADABLE, unread
        blank = [name for name, reading in readings.items() if reading.blank]
        return Stage.BLANK if blank else Stage.DONE, blank


def _unchecked(entry: Entry) -> Stage:
    assert entry.slot
    if entry.blank:
        return Stage.BLANK
    if entry.is_code and not is_whole(entry.source):
        return Stage.UNREADABLE
    return Stage.BLANK if entry.slot.open_in(entry.source) else Stage.DONE

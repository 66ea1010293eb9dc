"""A quiz's answer cell as it now is, among the versions of it that the kernel has run."""

import re
from collections.abc import Container
from difflib import get_close_matches

from course_lib.kit.cases import Frozen, Quiz
from course_lib.kit.history import CellRun, answer_cell, cells_run, margin_of, origin_of
from course_lib.kit.inspection import Names
from course_lib.kit.lapses import Lapse, Slip
from course_lib.kit.on_disk import on_disk
from course_lib.kit.readings import Reading
from course_lib.kit.syntax import isolating_magic, without_comments
from course_lib.kit.typed import completed, names_typed, read_here, typed_cell

_MISSPELT = 0.75  # how alike two names must be, for one to be taken for the other


class QuizCell:
    """`versions` are its runs, in order: none if it has not run since the kit was imported."""

    def __init__(self, quiz: Quiz, names: Names, frozen: Frozen) -> None:
        self.quiz, self.names, self.saved = quiz, names, on_disk(names)
        self.as_saved = next((c for c in self.saved.cells if c.answers == quiz.name), None)
        self.versions = self._versions({*frozen, *typed_in(frozen)})

    @property
    def margin(self) -> str:
        return margin_of(self.versions[-1], self.names)

    @property
    def is_retyped(self) -> bool:
        """Was the notebook saved with other answers than those of the cell's last run?"""
        if not (self.as_saved and self.versions and self.saved.time > self.versions[-1].time):
            return False
        saved, ran = (typed_cell(self.quiz, c.source) for c in (self.as_saved, self.versions[-1]))
        return saved.python != ran.python

    def readings(self) -> dict[str, Reading]:
        """As the grader would read them, in a kernel that never ran an earlier version."""
        if not self.versions:
            return read_here(self.quiz, answer_cell(self.quiz, self.names), self.names)
        last, gone = self.versions[-1], self._leftovers()
        others = [run.source for id, run in self._latest().items() if id != last.id]
        names = {name: value for name, value in self.names.items() if name not in gone}
        return read_here(self.quiz, completed(self.quiz, last.source, others), names)

    @property
    def unnamed(self) -> list[str]:
        """The answers for which it has no line."""
        every = [item.name for item in self.quiz.items] if self.versions else []
        return [n for n in every if n not in names_typed(self.quiz, self.versions[-1].source)]

    def lapse(self, used: Container[str]) -> Lapse | None:
        """Python holds one of these answers from an earlier version of the cell."""
        if not self.versions:
            return None
        last = self.versions[-1]
        for name in sorted(name for name in self._leftovers() if name in used):
            if name in self.unnamed:
                return Lapse(Slip.GONE, name, self.margin, bool(last.id))
            if magic := isolating_magic(last.source):
                return Lapse(Slip.ISOLATED, name, self.margin, bool(last.id), magic)
        return None

    def _latest(self) -> dict[str | None, CellRun]:
        return {run.id: run for run in cells_run(self.names) if run.id}

    def _leftovers(self) -> set[str]:
        """The names that only an earlier version of a cell accounts for."""
        earlier, latest = self.versions[:-1], self._latest()
        others = (run.bound for run in cells_run(self.names) if run not in earlier)
        gone = {name for run in earlier for name in run.bound}.difference(*others)
        typed = {name for run in self.versions for name in names_typed(self.quiz, run.source)}
        for name in (item.name for item in self.quiz.items):
            origin = origin_of(name, self.names)
            is_old = origin and (latest[origin.id] is not origin if origin.id else name in typed)
            if is_old and origin is not self.versions[-1]:
                gone.add(name)
        return gone

    def _versions(self, taken: set[str]) -> list[CellRun]:
        """Failing its id, it is the last cell to set most of its names, or a rewriting of that."""
        runs = cells_run(self.names)
        for id in filter(None, (self.quiz.name, self.as_saved and self.as_saved.id)):
            if own := [run for run in runs if run.id == id]:
                return own
        typing = [run for run in reversed(runs) if names_typed(self.quiz, run.source)]
        if not typing:
            return []
        found = [max(typing, key=lambda run: len(names_typed(self.quiz, run.source)))]
        if found[0].id:
            return [run for run in runs if run.id == found[0].id]
        for run in runs[runs.index(found[0]) + 1 :]:
            if not self.saved.has_both(found[-1].source, run.source) and (
                (self.as_saved and self.as_saved.source == run.source)
                or any(self._rewrites(run.source, one.source, taken) for one in found)
            ):
                found.append(run)
        return found

    def _rewrites(self, new: str, old: str, taken: set[str]) -> bool:
        """It has the same questions, or only loses lines, or its names are misspelt or comments."""
        typed, lines, before = names_typed(self.quiz, old), _lines(new), _lines(old)
        questions = {line for line in before if line.startswith("#")}
        kept = names_typed(self.quiz, new)
        if kept and (lines <= before or (questions and questions <= lines)):
            return True
        code = without_comments(new)
        lost, heads = typed - kept, set(re.findall(r"(?m)^[# \t]*(\w+)\s*[=≈:](?!=)", new))
        if len(_lines(code)) > len(_lines(without_comments(old))):
            return False
        return bool(typed) and all(
            get_close_matches(name, heads - (taken - {name}), 1, _MISSPELT)
            and not re.search(rf"\b{name}\b", code)
            for name in lost
        )


def typed_in(frozen: Frozen) -> list[str]:
    """The names of all the typed answers."""
    return [item.name for quiz in frozen.values() if isinstance(quiz, Quiz) for item in quiz.items]


def _lines(source: str) -> set[str]:
    return {line.strip() for line in source.split("\n")} - {""}

"""The instructor's side of a notebook: the released cells, with their hidden tests back in."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from course_lib.kit.cases import Frozen
from course_lib.kit.values import Json
from course_lib.notebook.cells import Cell, Notebook, Tags, text_of
from course_lib.notebook.statements import DEFINITIONS, names_set, statements

SKIP_TAG = "skip-execution"
KIT_TAG = "course-kit"  # on the cells that a release adds; unlike that one, nbclient runs them
SELF_CHECK = re.compile(r"(?:check\([^()]*\)\s*)+")
_SCORE = re.compile(r"""^from course_lib\.grading import score\s+score\(["'](\w+)["']\)""", re.M)


@dataclass
class Slot:
    """One cell of the released notebook."""

    cell: Cell  # as students got it
    master: str  # its source for grading: with hidden tests and mark schemes

    @cached_property
    def released(self) -> str:
        return text_of(self.cell)

    @cached_property
    def tags(self) -> Tags:
        return self.cell["metadata"].get("nbgrader", {})

    @cached_property
    def id(self) -> str:
        return self.tags.get("grade_id", "")

    @property
    def points(self) -> float:
        return float(self.tags.get("points", 0))

    @cached_property
    def is_code(self) -> bool:
        return self.cell["cell_type"] == "code"

    @cached_property
    def is_answer(self) -> bool:
        return bool(self.tags.get("solution"))

    @cached_property
    def is_written(self) -> bool:
        return self.is_answer and not self.is_code

    @cached_property
    def is_graded(self) -> bool:
        return bool(self.tags.get("grade") or self.tags.get("task"))

    @cached_property
    def is_test(self) -> bool:
        return bool(self.tags.get("grade")) and self.is_code and not self.is_answer

    @cached_property
    def is_locked(self) -> bool:
        return not self.is_answer and bool(self.tags.get("locked") or self.is_graded)

    @cached_property
    def is_skipped(self) -> bool:
        return SKIP_TAG in self.cell["metadata"].get("tags", []) or is_added(self.cell)

    @property
    def is_recap(self) -> bool:
        return self.is_answer and self.is_code and self.id.startswith("recap")

    @property
    def is_check(self) -> bool:
        return bool(SELF_CHECK.fullmatch(self.master))

    @cached_property
    def exercise(self) -> str:
        """The exercise that this cell scores, if it is one of ours."""
        found = _SCORE.search(self.master) if self.is_test else None
        return found[1] if found else ""

    @cached_property
    def functions(self) -> set[str]:
        """The functions and classes that the student is to write here."""
        return names_set(self.released, *DEFINITIONS) if self.is_answer and self.is_code else set()

    @cached_property
    def variables(self) -> set[str]:
        """The typed answers and the variables that the student is to give here."""
        blanks = statements(self.released) if self.is_answer and self.is_code else ()
        return {name for s in blanks if s.source.endswith("= None") for name in s.sets}

    @cached_property
    def names(self) -> set[str]:
        return self.functions | self.variables

    def named_in(self, source: str) -> set[str]:
        """Which of them does `source` set, or try to set in a line that Python cannot read?"""
        names = {name for name in self.names if name in source}
        begun = {name for name in names if re.search(self._beginning(name), source, re.M)}
        return begun if begun == names else begun | self.answered_in(source)

    def _beginning(self, name: str) -> str:
        if name in self.functions:
            return rf"^ ?(?:async +)?(?:def|class) +{name}\b"
        return rf"^ ?{name} *[=≈](?!=)"

    def open_in(self, source: str) -> set[str]:
        """Those that `source` leaves out, or leaves as blank as a release gives them."""
        if not self.names:
            return set()
        last = {name: s.source for s in statements(source) for name in s.sets}
        blank = {name for name in self.names & last.keys() if _is_stub(last[name])}
        return blank | (self.names - last.keys() - self.named_in(source))

    def text_for(self, name: str, source: str) -> str:
        """The last statement of `source` that answers for this name, or else its last such line."""
        if name not in source:
            return ""
        texts = [s.source for s in statements(source) if s.kind != "other" and name in s.sets]
        texts = [text for text in texts if name in self.answered_in(text)]
        lines = re.findall(self._beginning(name) + ".*", source, re.M)
        texts = [text for text in texts if not _is_stub(text)] or lines * (name in self.variables)
        return next((text.strip() for text in texts[::-1] if not _is_stub(text)), "")

    def answered_in(self, source: str) -> set[str]:
        """Which of this cell's functions and variables does `source` set?"""
        if not any(name in source for name in self.functions | self.variables):
            return set()
        defined = names_set(source, *DEFINITIONS)
        return self.functions & defined | self.variables & names_set(source)


def is_added(cell: Cell) -> bool:
    return KIT_TAG in cell["metadata"].get("tags", [])


def _is_stub(statement: str) -> bool:
    unwritten = statement.endswith("raise NotImplementedError()") and "  return " not in statement
    return unwritten or bool(re.fullmatch(r"\s*\w+ *= *None\s*(#.*)?", statement))


@dataclass
class Skeleton:
    """One released notebook, and all that grading it takes."""

    name: str
    slots: list[Slot]
    metadata: dict[str, Json]
    exercises: Frozen = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # put beside the running notebook
    noise: str = ""  # a pattern for what its plain tests may write to stderr at no cost

    @classmethod
    def of(cls, name: str, notebook: Notebook, masters: dict[str, str]) -> Skeleton:
        slots = [Slot(cell, text_of(cell)) for cell in notebook["cells"]]
        for slot in slots:
            slot.master = masters.get(slot.id, slot.master)
        return cls(name, slots, notebook["metadata"])

    @cached_property
    def added(self) -> set[str]:
        """The code that the release added, which a student may also have copied."""
        return {slot.released for slot in self.slots if is_added(slot.cell)}

    @cached_property
    def sections(self) -> dict[int, range]:
        """By answer: its slots, from its question down to its checks and tests."""
        slots, sections, first = self.slots, {}, None
        for index, slot in enumerate(slots):
            if slot.is_answer:
                end = index + 1
                while end < len(slots) and (slots[end].is_check or slots[end].is_test):
                    end += 1
                sections[index], first = range(index if first is None else first, end), None
            elif not slot.is_code:
                first = index
        return sections

    def may_answer(self, index: int, name: str, at: int | None) -> bool:
        """Can what sets `name` at that slot be meant for this answer? Questions may share names."""
        homes = [i for i, section in self.sections.items() if at is not None and at in section]
        if index in homes:
            return True
        tests = (self.slots[i] for home in homes for i in self.sections[home])
        return not (
            any(name in self.slots[i].names for i in self.sections if i != index)
            or any(name in s.reads for t in tests if t.is_test for s in statements(t.master))
        )

    def answer_between(self, above: int, below: int) -> int | None:
        """The answer whose place is between these two slots."""
        for index in (above + 1, below - 1):
            if index in self.sections:
                return index
        return next((index for index, part in self.sections.items() if above in part), None)

    def answer_to(self, grade_id: str) -> Slot | None:
        """The answer cell that a graded cell marks: its exercise's, else the nearest above."""
        index, graded = next((i, slot) for i, slot in enumerate(self.slots) if slot.id == grade_id)
        named = [slot for slot in self.slots if slot.is_answer and slot.id == graded.exercise]
        above = [slot for slot in self.slots[: index + 1] if slot.is_answer]
        return (named or above)[-1] if (named or above) and not graded.tags.get("task") else None

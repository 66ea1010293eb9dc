"""What an answer takes from other cells: only what it lacks, and never what it has."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from course_lib.kit import typed
from course_lib.kit.cases import Quiz
from course_lib.kit.i18n import N_
from course_lib.notebook.notes import Note
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import DEFINITIONS, Statement, statements

BUILTINS = frozenset(vars(builtins))
UNSEEN = ("eval", "exec", "globals", "open", "get_ipython")  # they use what no name shows
# `table.append(`, `table[i] = ` and `fill(table)`, where a statement begins.
_CHANGES = re.compile(
    r"(?m)(?:^|:)[ \t]*(?:(\w+)(?:(?:\.\w+|\[[^\]\n]*\])*\.\w+\(|"
    r"[.\[].{0,200}[^=!<>]=(?!=))|(?!print)[\w.]+\((\w+)[,)])"
)
_EMPTY_FUNCTION = re.compile(
    r'(?:async )?def .*:(?:\s|#.*\n|"""[^"]*""")*(?:pass|\.\.\.|raise NotImplementedError(?:\(\))?)'
)
# A decorator, a default argument, an outer variable or the function's own attribute.
_KEEPS = re.compile(
    r"(?m)^\s*@|def \w+\([^)]*=|\b(?:global|nonlocal|import)\b|\.\w+ *=(?!=)|attr\("
)
_ELSEWHERE = N_("These answers were taken from outside their own cell: {cells}.")


class Part(NamedTuple):
    """A statement, with its place: the index of its cell, and its own in that."""

    cell: int
    number: int
    statement: Statement


def is_answer(entry: Entry) -> bool:
    return entry.is_code and entry.slot is not None and entry.slot.is_answer


def is_scratch(entry: Entry) -> bool:
    """A cell that the student added, or an example or an experiment that they changed."""
    return entry.is_code and entry.own and not is_answer(entry)


def needs(names: Iterable[str], among: Iterable[Statement]) -> set[str]:
    """These names, and all that their values rest on."""
    reads: dict[str, set[str]] = defaultdict(set)
    for statement in among:
        for name in touched_by(statement):
            reads[name] |= statement.reads
    found, left = set[str](), list(names)
    while left:
        found.add(name := left.pop())
        left += reads.pop(name, ())
    return found


@lru_cache(maxsize=2048)
def touched_by(statement: Statement) -> frozenset[str]:
    """The names that it sets, and those whose contents it may change."""
    changed = _CHANGES.findall(statement.source) if statement.kind == "other" else []
    return statement.sets | (statement.reads & {name for pair in changed for name in pair})


def effects(statement: Statement, among: list[Statement]) -> frozenset[str]:
    """What it touches, and what the functions that it calls do."""
    if statement.inert:
        return statement.sets
    functions = [other for other in among if other.kind in DEFINITIONS]
    called = needs(statement.reads, functions)
    found = set(touched_by(statement))
    for function in (function for function in functions if function.sets & called):
        found |= touched_by(replace(function, kind="other", sets=frozenset()))
        found.update(re.findall(r"\w+", " ".join(re.findall(r"\bglobal (.*)", function.source))))
    return frozenset(found)


def may_remember(statement: Statement) -> bool:
    """Could it keep a result from one call to the next?"""
    if statement.kind == "constant":
        return bool(re.search(r"[\[{]", statement.source))
    return statement.kind != "function" or bool(_KEEPS.search(statement.source))


def is_blank(statement: Statement, slots: Iterable[Slot]) -> bool:
    """An empty function, or a class as one of these cells released it."""
    given = (one for slot in slots if slot.is_code for one in statements(slot.released))
    return bool(_EMPTY_FUNCTION.fullmatch(statement.source)) or (
        statement.kind == "class" and any(one.source == statement.source for one in given)
    )


def complete_answers(work: Repaired) -> list[Note]:
    """Give an answer cell what it leaves blank, if that was written in a cell of the student's."""
    others = [entry.source for entry in work.entries if is_scratch(entry)]
    completed = []
    for entry in filter(is_answer, work.entries if others else ()):
        assert entry.slot
        quiz = work.skeleton.exercises.get(entry.slot.id)
        if isinstance(quiz, Quiz):
            source = typed.completed(quiz, entry.source, others)
        else:
            found = (_function(name, entry, others) for name in sorted(entry.slot.functions))
            source = "\n\n".join(filter(None, (entry.source, *found))) if quiz else entry.source
        if source != entry.source:
            entry.source = source
            completed.append(entry.slot.id)
    return [Note(_ELSEWHERE, {"cells": ", ".join(completed)})] if completed else []


def _function(name: str, entry: Entry, others: list[str]) -> str:
    """Its last definition elsewhere, if its own cell has none, or an empty one."""

    def definitions(*sources: str) -> list[Statement]:
        found = (s for source in sources for s in statements(source))
        return [s for s in found if s.kind in DEFINITIONS and name in s.sets]

    own, slots = definitions(entry.source), [entry.slot] if entry.slot else []
    mentions = len(re.findall(rf"\b{name}\b|import \*", re.sub("#.*", "", entry.source)))
    if mentions > len(own) or not all(is_blank(s, slots) for s in own):
        return ""
    return next((s.source for s in reversed(definitions(*others)) if not is_blank(s, slots)), "")


@dataclass
class Plan:
    """The cells that count toward marks, and the statements that they could borrow."""

    work: Repaired

    @cached_property
    def typed_cells(self) -> dict[int, typed.TypedCell]:
        """By the index of the quiz's answer cell."""
        return {
            index: typed.typed_cell(quiz, entry.source, entry.slot.released)
            for name, index in self.places.items()
            if isinstance(quiz := self.work.skeleton.exercises[name], Quiz)
            and (entry := self.work.entries[index]).slot
        }

    @cached_property
    def places(self) -> dict[str, int]:
        """The index of each scored exercise's answer cell, which a release names after it."""
        return {
            entry.slot.id: index
            for index, entry in enumerate(self.work.entries)
            if entry.slot and entry.slot.is_answer and entry.slot.id in self.work.skeleton.exercises
        }

    @cached_property
    def counted(self) -> dict[int, str]:
        """The code of the answers, and of the instructor's cells as they were released."""
        code = {}
        for index, entry in enumerate(self.work.entries):
            if entry.skipped or not entry.is_code or not (slot := entry.slot):
                continue
            if slot.is_answer:
                code[index] = (
                    self.typed_cells[index].python if index in self.typed_cells else entry.source
                )
            elif not slot.is_test and not slot.is_check:
                code[index] = slot.master
        return code

    @cached_property
    def reserved(self) -> frozenset[str]:
        """The names of the answers, which only an answer cell can give."""
        slots = self.work.skeleton.slots
        return frozenset(name for slot in slots for name in slot.functions | slot.variables)

    def parts_of(self, cell: int) -> tuple[Statement, ...]:
        if cell in self.typed_cells:
            return tuple(
                s for line in self.typed_cells[cell].lines for s in statements(line.python)
            )
        return statements(self.counted[cell])

    @cached_property
    def own(self) -> list[Part]:
        return [Part(c, n, s) for c in self.counted for n, s in enumerate(self.parts_of(c))]

    @cached_property
    def scratch(self) -> list[Part]:
        """Of an experiment, which grading skips, only the definitions."""
        return [
            Part(cell, number, statement)
            for cell, entry in enumerate(self.work.entries)
            if is_scratch(entry) or (entry.is_code and entry.skipped)
            for number, statement in enumerate(statements(entry.source))
            if statement.inert or not entry.skipped
        ]

    def defined_at(self, cell: int) -> set[str]:
        """The names that have a meaning, once this cell has run, without any scratch cell."""
        return set(BUILTINS).union(*(p.statement.sets for p in self.own if p.cell <= cell))

    def borrowed_by(self, cell: int) -> list[Part]:
        """In the notebook's order."""
        defined, found = self.defined_at(cell), set[Part]()
        wanted = {(name, (cell, 0)) for s in self.parts_of(cell) for name in s.reads}
        asked = set[tuple[str, tuple[int, int]]]()
        while wanted := {one for one in wanted - asked if one[0] not in defined}:
            asked |= wanted
            parts = {part for name, at in wanted for part in self._giving(name, at, cell)}
            found |= parts
            wanted = {
                (name, (cell, 0) if part.statement.kind in DEFINITIONS else part[:2])
                for part in parts
                for name in part.statement.reads
            }
        return sorted(found, key=lambda part: part[:2])

    def _giving(self, name: str, at: tuple[int, int], answer: int) -> list[Part]:
        """The nearest definition above, else the first cell below that has one, and its sequel."""
        parts = [p for p, own in self._touching.get(name, ()) if p.cell > answer or not own]
        setting = [part for part in parts if name in part.statement.sets]
        if not setting:
            return []
        end = at if setting[0][:2] < at else (setting[0].cell + 1, 0)
        setting = [part for part in setting if part[:2] < end]
        first = ([part for part in setting if part.statement.kind != "other"] or setting[:1])[-1]
        is_data = first.statement.kind in ("constant", "assignment", "other")
        later = [part for part in parts if first[:2] < part[:2] < end]
        return [first, *later] if is_data else [first]

    @cached_property
    def _touching(self) -> dict[str, list[tuple[Part, bool]]]:
        """By name, in order, each with whether its cell counts."""
        found = defaultdict(list)
        parts = [(part, True) for part in self.own] + [(part, False) for part in self.scratch]
        for part, own in sorted(parts, key=lambda pair: pair[0][:2]):
            for name in touched_by(part.statement) - (set() if own else self.reserved):
                found[name].append((part, own))
        return found

    def beneath(self, name: str) -> list[Part]:
        """The student's statements that an answer rests on, imports aside."""
        parts = [part for part in self.own if is_answer(self.work.entries[part.cell])]
        parts += [p for cell in self.places.values() for p in self.borrowed_by(cell)]
        used = needs([name], (part.statement for part in parts))
        return [p for p in parts if p.statement.kind != "import" and p.statement.sets & used]

    def overruled(self, cell: int) -> list[Part]:
        """The student's other statements that give another meaning to what this answer uses."""
        own = [part.statement for part in self.own if part.cell <= cell]
        used = needs({name for s in self.parts_of(cell) for name in s.sets}, own)
        used &= self.defined_at(cell)
        texts = {statement.source for statement in own}
        return [
            part
            for part in self.scratch
            if self.work.entries[part.cell].own
            and (part.statement.sets & used or "*" in part.statement.sets)
            and part.statement.source not in texts
        ]

    @cached_property
    def fixed(self) -> set[str]:
        """The names that no scratch cell may change, however leniently an answer is read."""
        entries = self.work.entries
        locked = [p for p in self.own if (slot := entries[p.cell].slot) and slot.is_locked]
        return set(self.reserved).union(*(part.statement.sets for part in locked))

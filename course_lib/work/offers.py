"""A function as one of the student's notebooks has it, with all that it needs to run elsewhere."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib.kit.cases import Exercise
from course_lib.kit.oversights import oversight_in
from course_lib.notebook.borrowing import (
    BUILTINS,
    Plan,
    is_answer,
    is_blank,
    needs,
    touched_by,
)
from course_lib.notebook.statements import Statement, statements
from course_lib.work.workbook import Workbook

_STARRED = {"numpy": np, "math": math}


@dataclass(eq=False)
class Offer:
    name: str
    book: Workbook
    is_recap: bool

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.book.graded)

    @cached_property
    def _statements(self) -> list[Statement]:
        """All that the notebook defines for its answers, in the order in which it would run."""
        plan = self._plan
        answers = [cell for cell in plan.counted if is_answer(plan.work.entries[cell])]
        parts = [part for cell in answers for part in plan.borrowed_by(cell)] + plan.own
        found = [part.statement for part in sorted(set(parts), key=lambda part: part[:2])]
        return found + self._as_meant()

    def _as_meant(self) -> list[Statement]:
        """Like the grader, see past a misspelt name or a `raise` that was left."""
        exercise, cell = self.book.exercises[self.name], self._plan.places.get(self.name)
        entry = None if cell is None else self._plan.work.entries[cell]
        if entry and entry.slot and not entry.blank and isinstance(exercise, Exercise):
            found = oversight_in(exercise, entry.source, entry.slot.released)
            return [one for one in statements(found.cell if found else "") if self.name in one.sets]
        return []

    def code(self, brought: set[str]) -> list[Statement]:
        """The function and what it uses, less the others that are `brought` on their own."""
        left = [s for s in self._statements if s.sets.isdisjoint(brought - {self.name})]
        last = {name: s for s in left if s.inert for name in s.sets}
        left = [s for s in left if s.kind != "function" or s in last.values()]
        used = needs([self.name], left)
        unknown = used.difference(brought, BUILTINS, *(s.sets for s in left))
        return self._starred(unknown) + [s for s in left if touched_by(s) & used]

    def _starred(self, names: set[str]) -> list[Statement]:
        """By name: `from numpy import *` would change what `sum` and `max` mean in another lab."""
        stars = {part.statement.source for part in self._plan.own + self._plan.scratch}
        lines = [
            f"from {title} import {name}"
            for title, module in _STARRED.items()
            for name in sorted(names)
            if f"from {title} import *" in stars and hasattr(module, name)
        ]
        return [*statements("\n".join(lines[::-1]))]

    @property
    def is_written(self) -> bool:
        own = [s for s in self._statements if self.name in s.sets]
        return bool(own) and not is_blank(own[-1], self.book.skeleton.slots)

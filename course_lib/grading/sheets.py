"""Each student's standing in one assignment: the gradebook's marks beside grading's findings."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from course_lib.grading.results import Note, Result


@dataclass
class Mark:
    """One graded cell, as the gradebook has it now."""

    notebook: str
    cell: str  # its grade_id
    maximum: float
    score: float | None  # manual if there is one, else automatic, plus extra credit; None: unmarked
    awaiting: bool  # the instructor has yet to mark it
    by_hand: bool = False
    comment: str = ""


@dataclass
class Sheet:
    """One student's hand-in. A student who handed in nothing has no sheet."""

    student: str
    name: str  # from the gradebook, else the id
    maximum: float
    marks: list[Mark] = field(default_factory=list)  # in notebook order; empty if not graded
    not_graded: Note | None = None  # also set for work collected since the last grading
    result: Result | None = None  # None where plain nbgrader did the grading
    handed_in: datetime | None = None  # UTC
    seconds_late: float = 0.0
    penalty: float = 0.0

    @property
    def total(self) -> float | None:
        """The points so far, less any late penalty; None, never 0, for work that has no mark."""
        if self.not_graded:
            return None
        return round(max(0.0, sum(m.score or 0.0 for m in self.marks) - self.penalty), 2)

    @property
    def awaiting(self) -> list[str]:
        return [mark.cell for mark in self.marks if mark.awaiting]

"""Each student's final mark: derived here, and nowhere else, for the sheet and the page alike."""

import math
import re
import shlex
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum
from fractions import Fraction

from course_lib.folder import Course
from course_lib.gradebook.closing import now, was_closed_by_hand
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.excuses import read_excuses
from course_lib.gradebook.hand_ins import read_receipts
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.people import Person, read_people
from course_lib.gradebook.releases import masters, released
from course_lib.gradebook.status import Standing, not_students, standings
from course_lib.names import words
from course_lib.settings import Term


class Role(StrEnum):
    """What an assignment does for one student's final mark."""

    COUNTS = "counts"
    DROPPED = "dropped"
    EXCUSED = "excused"
    OPEN = "open"
    WEIGHTLESS = "weighs nothing"


@dataclass(frozen=True)
class Result:
    """One student in one assignment."""

    assignment: str
    standing: Standing
    weight: float
    role: Role
    doubt: str = ""  # why "nothing handed in" may not be true

    @property
    def is_missed(self) -> bool:
        return self.standing.missed and not self.doubt and self.role is not Role.EXCUSED

    @property
    def points(self) -> float | None:
        return 0.0 if self.is_missed else self.standing.settled

    @property
    def share(self) -> Fraction:
        return _exactly(self.points or 0) / _exactly(self.standing.maximum)


@dataclass(frozen=True)
class Final:
    person: Person
    results: tuple[Result, ...]
    scale: float

    @property
    def counted(self) -> list[Result]:
        return [result for result in self.results if result.role is Role.COUNTS]

    @property
    def unsettled(self) -> list[Result]:
        return [result for result in self.counted if result.points is None]

    @property
    def mark(self) -> float | None:
        """To two decimals, a half going up. None if nothing counts, or something is unsettled."""
        if self.unsettled or not self.counted:
            return None
        total = sum(_exactly(result.weight) * result.share for result in self.counted)
        exact = _exactly(self.scale) * total / sum(_exactly(r.weight) for r in self.counted)
        return math.floor(100 * exact + Fraction(1, 2)) / 100

    @property
    def lately_missed(self) -> list[Result]:
        """The closed assignments that were missed since their last hand-in."""
        active = [n for n, r in enumerate(self.results) if r.standing.hand_in or r.standing.reason]
        return [
            result for result in self.results[max(active, default=-1) + 1 :] if result.is_missed
        ]


def _exactly(number: float) -> Fraction:
    return Fraction(f"{number:.12g}")


@dataclass(frozen=True)
class TermRecord:
    """All that final marks are derived from."""

    standings: Mapping[str, Mapping[str, Standing]]  # by released assignment, in the term's order
    settings: Term
    excuses: Set[tuple[str, str]] = frozenset()
    strangers: Set[str] = frozenset()  # teams, and participants who have no name yet
    doubts: Mapping[tuple[str, str], str] = field(default_factory=dict)  # see `Result`

    def finals(self) -> list[Final]:
        everyone = (s for some in self.standings.values() for s in some.values() if not s.is_team)
        people = {s.person.id: s.person for s in everyone if s.person.id not in self.strangers}
        return [*map(self._final, sorted(people.values(), key=lambda p: (words(str(p)), p.id)))]

    def _final(self, person: Person) -> Final:
        results = [self._result(name, person) for name in self.standings]
        counted = [result for result in results if result.role is Role.COUNTS]
        if all(result.points is not None for result in counted):  # else the lowest is not known
            lowest = sorted(counted, key=lambda result: (result.share, -result.weight))
            dropped = lowest[:-1][: self.settings.drop_lowest]
            results = [replace(r, role=Role.DROPPED) if r in dropped else r for r in results]
        return Final(person, (*results,), self.settings.scale)

    def _result(self, name: str, person: Person) -> Result:
        standing, weight = self.standings[name][person.id], self.settings.weights.get(name, 1)
        role = Role.COUNTS if standing.closed else Role.OPEN
        role = role if weight and standing.maximum else Role.WEIGHTLESS
        role = Role.EXCUSED if (name, person.id) in self.excuses else role
        return Result(name, standing, weight, role, self.doubts.get((name, person.id), ""))


def read_term(book: Gradebook) -> TermRecord:
    with book.transaction(writes=False):
        names = [name for name in in_order(book.course) if masters(book, name)]
        due = {name: Deadlines(book, name).due for name in names}
        dated = iter(sorted(filter(due.get, names), key=lambda name: str(due[name])))
        names = [next(dated) if due[name] else name for name in names]
        found = {name: standings(book, released(book, name)) for name in names}
        strangers = not_students(read_people(book), read_receipts(book))
        doubts = {
            (name, id): doubt
            for name in names
            for id, doubt in _doubts(book, name, found[name], strangers).items()
        }
        return TermRecord(found, Term.of(book.course), read_excuses(book), strangers, doubts)


def _doubts(
    book: Gradebook, name: str, found: Mapping[str, Standing], strangers: Set[str]
) -> dict[str, str]:
    """By student: why a 0 for handing nothing in would be unsafe."""
    missed = [id for id, one in found.items() if one.missed]
    if any(id in strangers and not one.is_team for id, one in found.items()):
        step = f"course collect {name} ZIP --worksheet CSV"
        doubt = f"one of its anonymous hand-ins may be theirs. Once names are revealed: {step}"
        return dict.fromkeys(missed, doubt)
    deadlines = Deadlines(book, name)
    if was_closed_by_hand(book, name):
        return still_expected(name, deadlines, found)
    step = f"course collect {name} ZIP; if that brings nothing, course close {name}"
    if not (hand_ins := [one.hand_in for one in found.values() if one.hand_in]):
        doubt = f"it is past its due date, and nothing is collected. Next: {step}"
        return dict.fromkeys(missed, doubt)
    last = max(filter(None, (one.receipt.attempt.received for one in hand_ins)), default=None)
    return {
        id: f"their extension ended after the last download was made. Next: {step}"
        for id in missed
        if id in deadlines.extensions and last and last < (deadlines.due_for(id) or last)
    }


def still_expected(
    name: str, deadlines: Deadlines, found: Mapping[str, Standing]
) -> dict[str, str]:
    """Closing by hand takes no extension back. By student: that theirs is running, and unused."""
    return {
        id: f"their extension runs until {until:%Y-%m-%d %H:%M} UTC. "
        f"To end it: course extend {name} {shlex.quote(id)} --days 0"
        for id, extra in deadlines.extensions.items()
        if extra > timedelta() and id in found and found[id].missed
        if (until := deadlines.due_for(id)) and until > now()
    }


def in_order(course: Course) -> list[str]:
    """The assignments in the order in which the start page links to them; then by name."""
    lessons, names = sorted(course.lessons.glob("*.ipynb")), course.assignments()
    start = lessons[0].read_text("utf-8", "replace") if lessons else ""
    return [
        a for a in dict.fromkeys([*re.findall(r"release/([^/]+)/", start), *names]) if a in names
    ]

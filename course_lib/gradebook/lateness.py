"""Due dates, each student's extension, and what lateness costs. nbgrader keeps all three."""

import math
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.gradebook.clock import Clock
from course_lib.gradebook.database import Gradebook, from_column, to_column
from course_lib.gradebook.hand_ins import ALONE, HandIn
from course_lib.gradebook.seats import read_seats, save_seats
from course_lib.gradebook.submissions import NOTEBOOKS, submission

_EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as a time after this one
Rule = Callable[[str, float, float], float | None]  # from a student, points and seconds late


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0.0
    by_rule: Mapping[str, float] = field(default_factory=dict)  # penalties, by notebook
    by_hand: Mapping[str, float] = field(default_factory=dict)
    unknown: bool = False  # it may cost points, and the time or the due date is not known
    withdrawn: bool = False  # Moodle no longer shows the extension

    @property
    def penalty(self) -> float:
        return sum({**self.by_rule, **self.by_hand}.values())


class Deadlines:
    """Those of one assignment."""

    def __init__(self, book: Gradebook, assignment: str) -> None:
        self.course = book.course
        due = book.sql("SELECT duedate FROM assignment WHERE name = ?", assignment)
        self.due = from_column(due[0][0]) if due else None
        self.extensions = read_extensions(book, assignment)
        self.seats = read_seats(book, assignment)
        for student, seat in self.seats.items():
            if seat.until and self.due:
                extra = Clock.of(self.course).latest(seat.until) - self.due
                self.extensions[student] = max(extra, self.extensions.get(student, timedelta()))
        self._by_hand = {
            (row["owner"], row["notebook"]): row["penalty"] or 0.0
            for row, by_rule in _penalties(book, assignment, None)
            if row["penalty"] != by_rule
        }

    @property
    def last(self) -> datetime | None:
        """When the last extension ends."""
        return self.due_for(*self.extensions)

    def cannot_tell(self, hand_in: HandIn) -> bool:
        """Could lateness cost this hand-in points, and its time not be read?"""
        return bool(self.due) and hand_in.time_is_unreadable

    def due_for(self, *students: str) -> datetime | None:
        """With the longest of their extensions."""
        extra = [self.extensions[student] for student in students if student in self.extensions]
        return self.due + max(extra, default=timedelta()) if self.due else None

    def lateness(self, student: str, hand_in: HandIn, points: Mapping[str, float]) -> Lateness:
        """`points` are by notebook. An extension given to a team is each of its members' too."""
        due = self.due_for(student, hand_in.owner)
        least, seconds, most = self._seconds(student, hand_in, due) if due else (0.0, 0.0, 0.0)
        seat = self.seats.get(student)
        withdrawn = bool(seat and seat.until and seat.withdrawn)
        if withdrawn and self.due:
            most = self._seconds("", hand_in, self.due)[-1]
        by_rule, by_hand, unknown = {}, {}, False
        for notebook, earned in points.items():
            asked = _cost(self.course, student, earned, least)
            if asked is not None:
                by_rule[notebook] = asked
            if (hand_in.owner, notebook) in self._by_hand:
                by_hand[notebook] = self._by_hand[hand_in.owner, notebook]
            elif most > least:
                unknown |= (_cost(self.course, student, earned, most) or 0.0) != (asked or 0.0)
        seconds = seconds if hand_in.time or by_rule else 0.0
        return Lateness(seconds, by_rule, by_hand, unknown, withdrawn)

    def _seconds(self, student: str, hand_in: HandIn, due: datetime) -> list[float]:
        """How late a hand-in is: at least, most likely, and at most."""
        times = sorted(self._times(student, hand_in, due))
        return [max(0.0, (time - due).total_seconds()) for time in times]

    def _times(self, student: str, hand_in: HandIn, due: datetime) -> list[datetime]:
        receipt, attempt = hand_in.receipt, hand_in.receipt.attempt
        if (time := hand_in.time) or not attempt.received or attempt.on_time:
            return [time or due] * 3
        if not attempt.listed or receipt.origin == ALONE:
            return [due, due, due if receipt.late is False else attempt.received]
        clock, seat = Clock.of(self.course), self.seats.get(student)
        last = clock.latest(attempt.listed)
        # An extension from Moodle is by the same clock, and `due` is the latest that it can be.
        if not (seat and seat.until and clock.latest(seat.until) >= due):
            last = min(last, attempt.received)
        return [min(t(attempt.listed), last) for t in (clock.earliest, clock.likely, clock.latest)]


def _cost(course: Course, student: str, earned: float, seconds: float) -> float | None:
    asked = _rule(course)(student, earned, seconds) if seconds > 0 else None
    return None if asked is None else min(max(asked, 0.0), earned)


def _penalties(
    book: Gradebook, assignment: str, only: str | None
) -> Iterator[tuple[sqlite3.Row, float | None]]:
    """Each notebook's, with the last that the rule gave it. One that differs was set by hand."""
    for row in book.sql(
        f"""SELECT s.student_id AS owner, n.name AS notebook, sn.id, s.timestamp, s.extension,
        a.duedate, sn.late_submission_penalty AS penalty, p.points, p.owner AS known
        FROM {NOTEBOOKS} LEFT JOIN course_lib_penalty p
        ON (p.assignment, p.owner, p.notebook) = (a.name, s.student_id, n.name)""",
        assignment,
        only,
    ):
        is_bare = row["penalty"] is not None and not row["known"]
        yield row, row["penalty"] if is_bare and _follows_the_rule(book, row) else row["points"]


def _follows_the_rule(book: Gradebook, row: sqlite3.Row) -> bool:
    """nbgrader applies it as it autogrades: before the marks by hand and an extension, or after."""
    time, due = from_column(row["timestamp"]), from_column(row["duedate"])
    if not (time and due):
        return False
    extension = (from_column(row["extension"]) or _EPOCH) - _EPOCH
    scores = book.sql(
        """SELECT total(auto_score), total(coalesce(manual_score, auto_score)) + total(extra_credit)
        FROM grade WHERE notebook_id = ?""",
        row["id"],
    )[0]
    costs = (
        _cost(book.course, row["owner"], earned, late.total_seconds())
        for earned in scores
        for late in {time - due, time - due - extension}
    )
    return any(cost is not None and math.isclose(cost, row["penalty"]) for cost in costs)


def adopt_penalties(book: Gradebook, assignment: str, only: str | None = None) -> None:
    """Store which of nbgrader's are the rule's, before the marks that tell it can change."""
    for row, by_rule in _penalties(book, assignment, only):
        key = {"assignment": assignment, "owner": row["owner"], "notebook": row["notebook"]}
        book.insert("course_lib_penalty", "REPLACE", **key, points=by_rule)


def has_rule(course: Course) -> bool:
    return "plugin_class" in course.config.get("AssignLatePenalties", {}) or bool(
        _rule(course)("", 1, 1)
    )


def _rule(course: Course) -> Rule:
    """nbgrader's plugin. The one that it comes with is too simple to be worth loading it for."""
    if "plugin_class" not in course.config.get("AssignLatePenalties", {}):
        method = course.config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
        if method not in ("none", "zero"):
            raise CourseError(f"{CONFIG_FILE}: penalty_method must be 'none' or 'zero'.")
        return lambda student, points, seconds: points if method == "zero" else None
    from nbgrader.preprocessors import AssignLatePenalties

    def by_plugin(student: str, points: float, seconds: float) -> float | None:
        try:
            policy = AssignLatePenalties(config=course.config)
            policy.init_plugin()
            asked = policy.plugin_inst.late_submission_penalty(student, points, seconds)
            return None if asked is None else float(asked)
        except Exception as error:  # it is the instructor's code
            raise CourseError(f"{CONFIG_FILE}: the late penalty's rule fails: {error!r}") from error

    return by_plugin


def save_lateness(book: Gradebook, assignment: str, hand_in: HandIn, lateness: Lateness) -> None:
    """Give nbgrader a hand-in's time and the rule's penalties. One set by hand stays."""
    owner = hand_in.owner
    for id, row, name in book.sql(
        f"SELECT s.id, sn.id, n.name FROM {NOTEBOOKS}", assignment, owner
    ):
        book.update("submitted_assignment", id, timestamp=to_column(hand_in.time))
        if name not in lateness.by_hand:
            points = lateness.by_rule.get(name)
            book.update("submitted_notebook", row, late_submission_penalty=points)
            key = {"assignment": assignment, "owner": owner, "notebook": name}
            book.insert("course_lib_penalty", "REPLACE", **key, points=points)


def read_extensions(book: Gradebook, assignment: str) -> dict[str, timedelta]:
    """Those that nbgrader has."""
    rows = book.sql(
        """SELECT student_id, extension FROM submitted_assignment s JOIN assignment a
        ON a.id = s.assignment_id WHERE a.name = ? AND extension IS NOT NULL""",
        assignment,
    )
    return {student: datetime.fromisoformat(extension) - _EPOCH for student, extension in rows}


def set_extension(book: Gradebook, assignment: str, student: str, extra: timedelta) -> None:
    """In place of any other. Moodle's comes back with the next worksheet that shows it."""
    keep_extension(book, assignment, student, extra)
    seats = read_seats(book, assignment)
    if student in seats:
        save_seats(book, assignment, seats | {student: replace(seats[student], until=None)})


def keep_extension(book: Gradebook, assignment: str, student: str, extra: timedelta) -> None:
    extension = to_column(_EPOCH + extra) if extra else None
    book.update(
        "submitted_assignment", submission(book, assignment, student).id, extension=extension
    )


def show_extensions(book: Gradebook, assignment: str) -> list[str]:
    """Give nbgrader those of Moodle's that are known exactly, and say which are new to it."""
    deadlines, there, new = Deadlines(book, assignment), read_extensions(book, assignment), []
    for student, extra in deadlines.extensions.items():
        longer = extra > there.get(student, timedelta())
        if longer and deadlines.seats[student].name and Clock.of(book.course).zone:
            keep_extension(book, assignment, student, extra)
            new.append(f"{student}: until {deadlines.due_for(student):%Y-%m-%d %H:%M} UTC")
    return new

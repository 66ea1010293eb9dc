"""What a course can set in `nbgrader_config.py`: `c.Limits`, `c.Classroom` and `c.Term`."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.kit.calls import CASE_SECONDS

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """What one hand-in may use. Seconds are those that its process spends working or sleeping."""

    case_seconds: float = CASE_SECONDS  # processor time for one case; it may sleep three times that
    cell_seconds: float = 30
    added_cells_seconds: float = 60  # for the student's own cells; then only definitions run
    hand_in_seconds: float = 600
    memory_mb: int = 2048
    output_characters: int = 20_000  # kept from each cell
    result_mb: int = 8  # what one call returns, or one cell draws
    scratch_mb: int = 256
    hand_in_mb: int = 100
    cells: int = 2000
    subprocesses: bool = False

    @classmethod
    def of(cls, course: Course) -> Limits:
        # A course that gave nbgrader's executor more time keeps it.
        timeout = course.config.get("Execute", {}).get("timeout")
        timeout = timeout or course.config.get("ExecutePreprocessor", {}).get("timeout")
        return _read(cls, course, {"cell_seconds": timeout} if timeout and timeout > 0 else {})


@dataclass(frozen=True)
class Classroom:
    timezone: str = ""  # the zone in which Moodle shows the instructor times
    max_files: int = 20_000  # in one download
    max_megabytes: int = 4_000  # of one download, unpacked

    @classmethod
    def of(cls, course: Course) -> Classroom:
        return _read(cls, course, {})

    @property
    def zone(self) -> ZoneInfo | None:
        try:
            return ZoneInfo(self.timezone) if self.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError, TypeError):
            raise CourseError(
                f"{CONFIG_FILE}: c.Classroom.timezone is '{self.timezone}', which is not the name "
                "of a time zone, such as 'Europe/Paris'."
            ) from None


@dataclass(frozen=True)
class Term:
    """How final marks are made."""

    scale: float = 100
    weights: dict[str, float] = field(default_factory=dict)  # by assignment; 1 for any other
    drop_lowest: int = 0

    @classmethod
    def of(cls, course: Course) -> Term:
        term = _read(cls, course, {"scale": 20} if course.language == "fr" else {})
        if not isinstance(term.weights, dict) or not all(map(_is_amount, term.weights.values())):
            raise CourseError(f'{CONFIG_FILE}: write c.Term.weights = {{"name": 2}}, with numbers.')
        if unknown := term.weights.keys() - {*course.assignments()}:
            raise CourseError(
                f"{CONFIG_FILE}: c.Term.weights names {min(map(repr, unknown))}, which is no "
                f"assignment. There are: {', '.join(course.assignments())}."
            )
        if type(term.drop_lowest) is not int or term.drop_lowest < 0:
            raise CourseError(
                f"{CONFIG_FILE}: c.Term.drop_lowest must be a whole number, 0 or more."
            )
        return term


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


T = TypeVar("T", Limits, Classroom, Term)


def _read(kind: type[T], course: Course, defaults: dict[str, Any]) -> T:
    chosen = defaults | dict(course.config.get(kind.__name__, {}))
    known = {one.name: one.default for one in fields(kind)}
    for name, value in chosen.items():
        setting = f"{CONFIG_FILE}: c.{kind.__name__}.{name}"
        if name not in known:
            raise CourseError(f"{setting} does not exist. There are: {', '.join(known)}.")
        is_number = known[name] and type(known[name]) in (int, float)
        if is_number and not (_is_amount(value) and value):
            raise CourseError(f"{setting} must be a positive number.")
    return kind(**chosen)

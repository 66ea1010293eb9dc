"""What one hand-in may use. A course sets these in `nbgrader_config.py`, as `c.Limits.<name>`."""

from __future__ import annotations

from dataclasses import dataclass, fields

from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.kit.calls import CASE_SECONDS

MB = 2**20


@dataclass(frozen=True)
class Limits:
    case_seconds: float = CASE_SECONDS  # processor time for one case; three times that by the clock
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
        chosen = dict(course.config.get("Limits", {}))
        known = [field.name for field in fields(cls)]
        for name, value in chosen.items():
            if name not in known:
                raise CourseError(
                    f"{CONFIG_FILE}: no limit '{name}'. There are: {', '.join(known)}."
                )
            if not isinstance(value, int | float) or (value <= 0 and name != "subprocesses"):
                raise CourseError(f"{CONFIG_FILE}: c.Limits.{name} must be a positive number.")
        # A course that gave nbgrader's executor more time keeps it.
        timeout = course.config.get("Execute", {}).get("timeout")
        timeout = timeout or course.config.get("ExecutePreprocessor", {}).get("timeout")
        if timeout and timeout > 0:
            chosen.setdefault("cell_seconds", timeout)
        return cls(**chosen)

"""`course status`: where each assignment stands, and what to do next, in one screen."""

from collections import Counter

from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import is_closed
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.finals import in_order
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.opening import is_new, open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import Status, standings
from course_lib.reports.phrases import next_step, unsettled

_HEADER = ("assignment", "state", "handed in", "settled", "waiting", "next")
_URGENT_FIRST = ("not collected", Status.OUT_OF_DATE, Status.NOT_GRADED, Status.AWAITING)


def overview(course: Course, names: list[str]) -> list[str]:
    """For assignments that are named, it also says who waits, and for what."""
    chosen, details = [*map(course.assignment, names)] or in_order(course), []
    rows = [_row(name, "not released", step=f"course release {name}") for name in chosen]
    if not is_new(course):
        with open_gradebook(course) as book:
            for index, name in enumerate(chosen):
                try:
                    rows[index], waiting = _of(book, name)
                    details += waiting if names else []
                except CourseError as error:
                    rows[index] = _row(name, "cannot be read", step=str(error))
    if "Autograde" in course.config and "plugin_class" not in course.config.get("ExportApp", {}):
        details.append("nbgrader's own commands do not know what is settled yet: course upgrade")
    widths = [max(map(len, column)) for column in zip(_HEADER, *rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (_HEADER, *rows)] + details


def _row(
    name: str, state: str, figures: tuple[str, ...] = ("",) * 3, step: str = ""
) -> tuple[str, ...]:
    return name, state, *figures, step


def _of(book: Gradebook, name: str) -> tuple[tuple[str, ...], list[str]]:
    assignment, deadlines = released(book, name), Deadlines(book, name)
    everyone = standings(book, assignment).values()
    works = [one for one in everyone if one.is_owner or (one.reason and not one.hand_in)]
    waiting = [work for work in works if work.status is not Status.GRADED]
    steps = Counter(next_step(work, name) for work in waiting)
    closed = is_closed(book, name, deadlines)
    state = "closed" if closed else f"until {deadlines.last:%d %b}" if deadlines.last else "open"
    if not assignment.skeletons:
        state, step = "not released", f"course release {name}"
    elif waiting:
        step = (
            f"course grade {name}"
            if f"course grade {name}" in steps
            else max(steps, key=steps.__getitem__)
        )
    elif works and not (closed or deadlines.last):
        step = f"course close {name}, then course export {name}"
    else:
        step = f"course export {name}" if works else f"course collect {name} ZIP"
    tally = Counter(work.status if work.hand_in else "not collected" for work in waiting)
    kinds = ", ".join(f"{tally[status]} {status}" for status in _URGENT_FIRST if tally[status])
    row = _row(name, state, (str(len(works)), str(len(works) - len(waiting)), kinds or "0"), step)
    return row, [f"{name}, {work.person.id}: {unsettled(work, name)}" for work in waiting]

"""`course solutions`: the page, and what it would give away of assignments that are still open."""

from collections.abc import Callable, Iterator
from pathlib import Path

from course_lib.assessment.assignment import Assignment, Unreleased
from course_lib.authoring.audit import leaks
from course_lib.authoring.source import Source
from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import is_closed
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.finals import in_order, still_expected
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import Standing, standings
from course_lib.kit.i18n import speaking
from course_lib.lms.exported import Exported
from course_lib.notebook.markers import split_regions
from course_lib.reports.render import render
from course_lib.worked.passages import Passage, passages_of
from course_lib.worked.pitfalls import pitfalls, wrong_replies


def write_solutions(course: Course, name: str, out: Path, tell: Callable[[str], None]) -> list[str]:
    if out.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"The solution is a page: '{out}' should end in .html.")
    (files := Exported(course)).check(out, worksheet=None)
    with open_gradebook(course) as book:
        if not (assignment := released(book, name)).skeletons:
            raise Unreleased(name)
        works = _works_once_closed(book, assignment)
        still_open = [a for a in in_order(course) if not is_closed(book, a, Deadlines(book, a))]
    source, skeletons = _source_of(course, assignment), {s.name: s for s in assignment.skeletons}
    tell(f"Running the solution of {name}, with its experiments...")
    with speaking(course.language):
        passages = [p for one in source.notebooks for p in passages_of(one, skeletons[one.name])]
        mistakes = pitfalls(assignment, works)
    page = render(
        "solutions.html",
        course.language,
        assignment=name,
        passages=passages,
        has_several=len(skeletons) > 1,
        pitfalls=mistakes,
        wrong_replies=wrong_replies(works),
    )
    with files.writing(out) as file:
        file.write(page.encode(errors="replace"))
    failed = (
        f"{source.place(one.slot)} raises {one.shown.error}. The page does not show that."
        for one in passages
        if one.shown.error and "raises-exception" not in one.slot.cell["metadata"].get("tags", [])
    )
    helped = [*_helped(course, still_open, passages)]
    title = "It would help with these assignments, which are still open:"
    none = "It holds no answer of any open assignment."
    return [*failed, f"Wrote {out}.", *([title, *helped] if helped else [none])]


def _works_once_closed(book: Gradebook, assignment: Assignment) -> list[Standing]:
    name, deadlines = assignment.name, Deadlines(book, assignment.name)
    if not is_closed(book, name, deadlines):
        step = f"Once no more hand-ins are expected: course close {name}"
        if deadlines.last:
            who = "The last extension ends" if deadlines.last != deadlines.due else "It is due"
            step = f"{who} on {deadlines.last:%Y-%m-%d %H:%M} UTC."
        raise CourseError(f"{name} is still open, so its solution must wait. {step}")
    everyone = standings(book, assignment)
    for student, why in still_expected(name, deadlines, everyone).items():
        raise CourseError(f"{name} is still open for {student}, so its solution must wait: {why}")
    return [one for one in everyone.values() if one.is_owner]


def _source_of(course: Course, assignment: Assignment) -> Source:
    """It may have been edited since its release, and then nothing has checked its markers."""
    source = Source(course, name := assignment.name)
    for slot in source.slots:
        try:
            split_regions(slot.released)
        except ValueError as error:
            raise CourseError(f"{source.place(slot)}: {error}") from None
    ours = {one.name: {s.id for s in one.slots if s.is_answer} for one in source.notebooks}
    if ours != {one.name: {s.id for s in one.slots if s.is_answer} for one in assignment.skeletons}:
        raise CourseError(
            f"{source.label} no longer has the questions that students got. Undo that change, or "
            f"run: course release {name}"
        )
    return source


def _helped(course: Course, still_open: list[str], passages: list[Passage]) -> Iterator[str]:
    """Those that recap or ask for a function of the page, or whose answers can be read in it."""
    defined = {name for one in passages if one.text for name in one.slot.functions}
    page = {"the page": "\n".join(one.text for one in passages)}
    for name in still_open:
        try:
            other = Source(course, name)
            told = [*leaks(other, page)]
        except (CourseError, ValueError):
            yield f"  {name}: perhaps, but it cannot be read. See why with: course check {name}"
            continue
        found = {function for slot in other.slots for function in slot.functions & defined}
        for slot in (slot for slot in other.slots if slot.is_answer and not slot.is_recap):
            if any(leak.startswith(f"{other.place(slot)}:") for leak in told):
                found |= slot.functions or {slot.id}
        if found:
            yield f"  {name}: {', '.join(sorted(found))}"

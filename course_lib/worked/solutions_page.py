"""`course solutions`: the page, and what it would give away of assignments that are still open."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from course_lib.assessment.assignment import Assignment, Unreleased
from course_lib.authoring.audit import leaks
from course_lib.authoring.source import Source, SourceNotebook
from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import is_closed
from course_lib.gradebook.finals import in_order
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import standings
from course_lib.kit.cases import Item, Quiz
from course_lib.kit.counterexample import describe
from course_lib.kit.i18n import speaking
from course_lib.lms.exported import Exported
from course_lib.notebook.attachments import bitmap, picture_names
from course_lib.notebook.markers import solved
from course_lib.notebook.skeleton import Slot
from course_lib.reports.render import render
from course_lib.worked.pitfalls import pitfalls, wrong_replies
from course_lib.worked.solved_run import Shown, run_solved


@dataclass(frozen=True)
class Passage:
    """A cell of the page."""

    slot: Slot
    text: str
    shown: Shown
    pictures: Mapping[str, object]
    keys: list[tuple[Item, str]]


def write_solutions(course: Course, name: str, out: Path, tell: Callable[[str], None]) -> list[str]:
    if out.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"The solution is a page: '{out}' should end in .html.")
    (files := Exported(course)).check(out, worksheet=None)
    with open_gradebook(course) as book:
        if not (assignment := released(book, name)).skeletons:
            raise Unreleased(name)
        still_open = [a for a in in_order(course) if not is_closed(book, a, Deadlines(book, a))]
        works = [one for one in standings(book, assignment).values() if one.is_owner]
    if name in still_open:
        raise CourseError(
            f"{name} is still open, so its solution must wait. Once no more hand-ins are "
            f"expected: course close {name}"
        )
    source = Source(course, name)
    tell(f"Running the solution of {name}, with its experiments...")
    with speaking(course.language):
        passages = [p for one in source.notebooks for p in _passages(one, assignment)]
    page = render(
        "solutions.html",
        course.language,
        assignment=name,
        passages=passages,
        pitfalls=pitfalls(works),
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


def _passages(notebook: SourceNotebook, assignment: Assignment) -> Iterator[Passage]:
    """A recap's code is another assignment's solution, and is left out."""
    exercises = assignment.skeletons[0].exercises
    for slot, shown in zip(notebook.slots, run_solved(notebook), strict=True):
        text, quiz = solved(slot.released).rstrip(), exercises.get(slot.id)
        items = quiz.items if isinstance(quiz, Quiz) and slot.is_answer else []
        keys = [(item, describe(item.answer)) for item in items]
        is_noise = slot.is_check or slot.exercise or slot.cell["cell_type"] == "raw"
        if text.strip() and not is_noise:
            pictures = {**_linked(text, assignment), **slot.cell.get("attachments", {})}
            yield Passage(slot, "" if slot.is_recap else text, shown, pictures, keys)


def _linked(text: str, assignment: Assignment) -> dict[str, object]:
    files = assignment.skeletons[0].files
    paths = {name: files.get(unquote(name).removeprefix("./")) for name in picture_names(text)}
    return {n: bitmap(b64encode(path.read_bytes()).decode()) for n, path in paths.items() if path}


def _helped(course: Course, still_open: list[str], passages: list[Passage]) -> Iterator[str]:
    """Those that recap or ask for a function of the page, or whose answers can be read in it."""
    defined = {name for one in passages if one.text for name in one.slot.functions}
    page = {"the page": "\n".join(one.text for one in passages)}
    for name in still_open:
        with suppress(CourseError, ValueError):  # a draft that cannot be read
            other = Source(course, name)
            found = {f for slot in other.slots for f in slot.functions & defined}
            for slot in (slot for slot in other.slots if slot.is_answer and not slot.is_recap):
                if any(leak.startswith(other.place(slot)) for leak in leaks(other, page)):
                    found.add(slot.id)
            if found:
                yield f"  {name}: {', '.join(sorted(found))}"

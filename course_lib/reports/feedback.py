"""Each student's feedback: one page that needs nothing else, and that gives nothing away."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Place
from course_lib.files import write_whole
from course_lib.folder import Course
from course_lib.gradebook.autograded import lay_out_for_exchange, shown
from course_lib.gradebook.status import CORRECTED, NOT_YET, REPLACED, Standing
from course_lib.notebook.attachments import picture_names
from course_lib.notebook.repair import TWICE
from course_lib.reports.reasons import reasons_for
from course_lib.reports.render import render

# A heading, less the points that end it.
_HEADING = re.compile(r"^#{2,} (.*?)(?: \([^()]*\))?$", re.MULTILINE)


@dataclass(frozen=True)
class Prompt:
    """What the released notebook says above an answer."""

    heading: str = ""
    text: str = ""
    is_code: bool = True
    has_cell: bool = False  # a task has none


def prompts_of(assignment: Assignment) -> dict[Place, Prompt]:
    prompts = {}
    for skeleton in assignment.skeletons:
        heading, text, prompt = "", "", Prompt()
        for slot in skeleton.slots:
            if not slot.is_code and not slot.is_answer:
                *above, text = _HEADING.split(slot.released)
                heading = above[-1] if above else heading
            if slot.is_answer or slot.tags.get("task"):
                prompt = Prompt(heading, text, slot.is_code, slot.is_answer)
            prompts[skeleton.name, slot.id] = prompt
    return prompts


class FeedbackPages:
    """Those of one assignment."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.name = course, assignment.name
        self.prompts = prompts_of(assignment)

    def render(self, standing: Standing) -> str:
        return render(
            "feedback.html",
            self.course.language,
            assignment=self.name,
            standing=standing,
            prompts=self.prompts,
            reasons={mark.question.place: reasons_for(standing, mark) for mark in standing.marks},
            attachments=self._attachments(standing),
            is_queued=standing.reason in (NOT_YET, REPLACED, CORRECTED),
            repairs=[note for note in standing.repairs if note.message != TWICE],
            choices=[note for note in standing.repairs if note.message == TWICE],
        )

    def _attachments(self, standing: Standing) -> dict[Place, object]:
        """Records hold no pictures: those that an answer shows are read from `autograded/`."""
        found: dict[Place, object] = {}
        written = [mark for mark in standing.marks if mark.evidence.kind == "written"]
        for name in {m.question.place[0] for m in written if picture_names(m.evidence.source)}:
            assert standing.hand_in
            if graded := shown(self.course, self.name, standing.hand_in.owner, name):
                found |= {(name, slot.id): slot.cell.get("attachments") for slot in graded.slots}
        return found


def feedback_path(course: Course, assignment: str, student: str) -> Path:
    return course.feedback / student / assignment / f"{assignment}.html"


def write_feedback(course: Course, assignment: Assignment, standings: Iterable[Standing]) -> None:
    """Marks by hand, comments and penalties are read each time, so the pages follow them."""
    pages = FeedbackPages(course, assignment)
    for standing in standings:
        if standing.hand_in:
            path, page = (
                feedback_path(course, assignment.name, standing.person.id),
                pages.render(standing),
            )
            if not path.exists() or path.read_text("utf-8") != page:
                write_whole(path, page)
            if standing.is_owner:
                lay_out_for_exchange(standing.hand_in, path)

"""What a marker is told of a question: its statement, its mark scheme, and a first rubric."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from course_lib.assessment.assignment import Assignment, Question, read_skeleton
from course_lib.assessment.records import Criterion
from course_lib.assessment.rubric import criteria_in
from course_lib.folder import Course
from course_lib.gradebook.by_hand import Rubric
from course_lib.kit.headings import HEADING, headings_in
from course_lib.kit.i18n import _, speaking
from course_lib.notebook.cells import Bundle
from course_lib.notebook.markers import SCHEME, Region, solved, split_regions
from course_lib.notebook.skeleton import Skeleton, Slot


@dataclass
class Brief:
    course: Course
    assignment: Assignment
    question: Question

    @property
    def key(self) -> str:
        return "/".join(self.question.place)

    @cached_property
    def skeleton(self) -> Skeleton:
        return next(one for one in self.assignment.skeletons if one.name == self.question.place[0])

    @cached_property
    def slot(self) -> Slot:
        return next(slot for slot in self.skeleton.slots if slot.id == self.question.place[1])

    @cached_property
    def answer(self) -> Slot | None:
        """A task has no cell of its own."""
        return self.skeleton.answer_to(self.slot.id)

    @property
    def is_by_hand(self) -> bool:
        return not self.slot.is_test

    @cached_property
    def texts(self) -> list[Slot]:
        """From its heading, or from the answer before it, down to its own."""
        slots = self.skeleton.slots
        end = next(i for i, slot in enumerate(slots) if slot is (self.answer or self.slot))
        found: list[Slot] = []
        for slot in reversed(slots[: end + (not self.answer)]):
            if found and (slot.is_answer or slot.is_graded or headings_in(found[0].released)):
                break
            found[:0] = [] if slot.is_code or slot.is_answer else [slot]
        return found

    @cached_property
    def statements(self) -> list[tuple[str, dict[str, Bundle] | None]]:
        """Each text with its pictures. A cell may begin with the end of something else."""
        found = [(slot.released, slot.cell.get("attachments")) for slot in self.texts]
        if found and (headings := [*HEADING.finditer(found[0][0])]):
            found[0] = found[0][0][headings[-1].end() :], found[0][1]
        return found

    @cached_property
    def title(self) -> str:
        headings = headings_in(self.texts[0].released) if self.texts else []
        return headings[-1].replace("`", "") if headings else self.question.name

    @cached_property
    def scheme(self) -> str:
        parts: list[str | Region] = []
        for slot in [*self.texts, self.slot] if self.is_by_hand else []:
            with suppress(ValueError):
                parts += [part for part in split_regions(slot.master) if part not in parts]
        schemes = [p.lines for p in parts if isinstance(p, Region) and p.kind == SCHEME]
        return "\n\n".join("\n".join(lines) for lines in schemes)

    @cached_property
    def model(self) -> str:
        """The instructor's own answer, as `source/` has it now."""
        path = self.course.source / self.assignment.name / f"{self.skeleton.name}.ipynb"
        source = read_skeleton(path, {}) if self.is_by_hand and self.answer else None
        slots = (slot for slot in (source.slots if source else ()) if slot.id == self.slot.id)
        return next((solved(slot.released) for slot in slots), "")

    @cached_property
    def first_rubric(self) -> Rubric:
        if found := criteria_in(self.scheme):
            return found
        with speaking(self.course.language):
            return (Criterion("half", self.question.maximum / 2, _("Partly right.")),)


def briefs_of(course: Course, assignment: Assignment) -> dict[str, Brief]:
    """Those that are marked by hand come first."""
    briefs = [Brief(course, assignment, question) for question in assignment.questions]
    return {brief.key: brief for brief in sorted(briefs, key=lambda brief: not brief.is_by_hand)}

"""A class's answers at one moment, in piles of equal ones. The queue is read from their status."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from course_lib.assessment.assignment import Assignment, Unreleased
from course_lib.assessment.records import Record
from course_lib.files import digest
from course_lib.folder import CourseError
from course_lib.gradebook.by_hand import Marking, Rubric
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.packs import seen_flags
from course_lib.gradebook.rubrics import stored_rubrics
from course_lib.gradebook.status import Mark, Standing, Status, standings
from course_lib.kit.verdict import State
from course_lib.marking.briefs import Brief, briefs_of
from course_lib.marking.ordering import alike_in_a_row
from course_lib.notebook.attachments import picture_names
from course_lib.notebook.notes import Note

FLAGS = "flags"  # stands among the keys of questions
_NO_SUPPORT = (None, digest({}))


def reference(owner: str, record: Record) -> str:
    """Stands for one student's answer, as it is, without naming them."""
    parts = owner, *record.place, record.answer, record.support or "", repr(record.maximum)
    return digest({}, *parts)[:16]


@dataclass
class Paper:
    """One student's answer to one question."""

    work: Standing
    mark: Mark
    record: Record

    @property
    def owner(self) -> str:
        return self.work.person.id

    @cached_property
    def ref(self) -> str:
        return reference(self.owner, self.record)

    @property
    def is_waiting(self) -> bool:
        return self.mark.status is Status.AWAITING

    @property
    def is_blank(self) -> bool:
        return self.record.evidence.state == State.NOT_ATTEMPTED and self.record.points == 0

    @cached_property
    def doubts(self) -> list[Note]:
        """Why grading left it to the instructor."""
        names = {self.mark.question.name, self.record.place[1]}
        flags = self.work.flags if self.record.points is None else ()
        return [flag for flag in flags if not names.isdisjoint(_named_by(flag))]

    def has_documents(self, brief: Brief) -> bool:
        is_text = not (brief.answer and brief.answer.is_code)
        return is_text and self.record.support not in _NO_SUPPORT


def _named_by(flag: Note) -> list[str]:
    return re.split(", ", ", ".join(flag.details.get(key, "") for key in ("cell", "names")))


Pile = list[Paper]  # equal answers, with equal marks


@dataclass
class Flagged:
    """A hand-in with flags that no answer in the queue stands for."""

    work: Standing
    flags: list[Note]

    @property
    def ref(self) -> str:
        answers = [mark.automatic.answer for mark in self.work.marks if mark.automatic]
        return digest({}, self.work.person.id, *map(str, self.flags), *answers)[:16]


class Board:
    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        if not assignment.skeletons:
            raise Unreleased(assignment.name)
        self.course, self.assignment = book.course, assignment
        self.briefs = briefs_of(book.course, assignment)
        self.everyone = standings(book, assignment)
        self.works = [work for work in self.everyone.values() if work.is_owner]
        if not self.works:
            raise CourseError(
                f"Nothing is handed in for {assignment.name}: run course collect first."
            )
        self._rubrics = stored_rubrics(book, assignment.name)
        self._seen = seen_flags(book, assignment.name)
        self.papers: dict[str, list[Paper]] = {key: [] for key in self.briefs}
        self._by_owner: dict[str, list[Paper]] = defaultdict(list)
        for work in self.works:
            for mark in work.marks:
                if mark.automatic and mark.status is not Status.OUT_OF_DATE:
                    paper = Paper(work, mark, mark.automatic)
                    self.papers["/".join(mark.question.place)].append(paper)
                    self._by_owner[work.person.id].append(paper)

    def rubric(self, key: str) -> Rubric:
        brief = self.briefs[key]
        return self._rubrics.get(brief.question.place, brief.first_rubric)

    def of_owner(self, owner: str) -> list[Paper]:
        return self._by_owner[owner]

    def piles(self, key: str) -> list[Pile]:
        """Written answers by likeness, blanks last; the others from the lowest mark up."""
        brief, found = self.briefs[key], defaultdict(list)
        for paper in sorted(self.papers[key], key=lambda paper: paper.ref):
            found[_likeness(paper, brief)].append(paper)
        piles = [*found.values()]
        if not brief.is_by_hand:
            return sorted(
                piles, key=lambda p: (p[0].record.points or 0, p[0].record.evidence.heading)
            )
        order = alike_in_a_row([pile[0].record.evidence.source for pile in piles])
        return sorted((piles[at] for at in order), key=lambda pile: pile[0].is_blank)

    @cached_property
    def flagged(self) -> dict[str, Flagged]:
        found = []
        for work in (work for work in self.works if work.flags and work.marks):
            doubts = [note for one in self.of_owner(work.person.id) for note in one.doubts]
            if flags := [flag for flag in work.flags if flag not in doubts]:
                found.append(Flagged(work, flags))
        return dict(sorted(((one.ref, one) for one in found), key=lambda pair: pair[0]))

    def is_seen(self, one: Flagged) -> bool:
        return (one.work.person.id, one.ref) in self._seen

    @cached_property
    def held_up(self) -> list[Standing]:
        """Those that no mark by hand can settle. A team's members may each have their reason."""
        found = self.everyone.values()
        owners = {one.person.id for one in found if one.reason and one.is_owner}
        return [
            one
            for one in found
            if one.reason and (one.is_owner or not one.hand_in or one.hand_in.owner not in owners)
        ]


def _likeness(paper: Paper, brief: Brief) -> object:
    """In a text, spaces and the ends of lines make no difference."""
    record, mark, source = paper.record, paper.mark, paper.record.evidence.source
    if (
        paper.doubts
        or not brief.answer
        or mark.earlier
        or (mark.hand and mark.hand.evidence.opinions)
    ):
        return paper.ref
    is_plain = source and not brief.answer.is_code and not picture_names(source)
    answer = "" if paper.is_blank else " ".join(source.split()) if is_plain else record.answer
    return answer, record.support, record.points, paper.is_waiting, Marking.of(mark), mark.extra

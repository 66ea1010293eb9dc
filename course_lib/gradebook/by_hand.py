"""Give marks by hand: each as a record, and as the number that the formgrader shows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Criterion, Evidence, Opinion, Place, Record
from course_lib.assessment.rubric import sum_of
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.marks import Rows, adopt, cell_rows_of, history, save_record
from course_lib.gradebook.status import Mark, marks_in

Rubric = tuple[Criterion, ...]
_MANY = 100  # hand-ins, from which reading the whole class at once is quicker


@dataclass(frozen=True)
class Marking:
    """What a marker has said of an answer. "changed": their mark is of an earlier answer."""

    state: Literal["none", "marked", "flagged", "changed"] = "none"
    items: tuple[str, ...] = ()  # the ids of its criteria, sorted
    points: float | None = None  # a free mark, which overrides their sum
    comment: str = ""

    @classmethod
    def of(cls, mark: Mark) -> "Marking":
        if mark.earlier:
            return cls("changed", comment=mark.comment)
        if mark.hand and mark.by_hand:
            return replace(cls.given_in(mark.hand), comment=mark.comment)
        return cls("flagged" if mark.is_held else "none", comment=mark.comment)

    @classmethod
    def given_in(cls, record: Record) -> "Marking":
        evidence = record.evidence
        items = sorted(one.id for one in evidence.criteria if one.is_given)
        return cls(
            "marked", (*items,), None if evidence.is_sum else record.points, evidence.comment
        )

    def record(self, answer: Record, rubric: Rubric, by: str) -> Record:
        """`answer` is any record of what was marked."""
        evidence = Evidence(answer.evidence.kind, source=answer.evidence.source)
        evidence = replace(evidence, comment=self.comment, is_held=self.state == "flagged")
        if self.state != "marked":
            return replace(answer, points=None, by=by, evidence=evidence)
        is_sum = self.points is None
        used = rubric if is_sum or self.items else ()
        criteria = tuple(replace(one, is_given=one.id in self.items) for one in used)
        points = sum_of(criteria, answer.maximum) if is_sum else self.points
        evidence = replace(evidence, criteria=criteria, is_sum=is_sum)
        return replace(answer, points=points, by=by, evidence=evidence)


class Pen:
    """The marks of one question, as they are inside a transaction, and the way to change them."""

    def __init__(
        self, book: Gradebook, assignment: Assignment, place: Place, owners: Collection[str] | None
    ) -> None:
        self.book, self.assignment, self.place = book, assignment, place
        self.marks: dict[str, Mark] = {}
        self._grades: Rows = {}
        self._comments: Rows = {}
        for only in [None] if owners is None or len(owners) > _MANY else owners:
            for owner, ledger in adopt(book, assignment, only).items():
                for mark in marks_in(ledger, assignment):
                    if mark.automatic and mark.question.place == place:
                        self.marks[owner] = mark
            self._grades |= cell_rows_of(book, "grade", assignment.name, only)
            self._comments |= cell_rows_of(book, "comment", assignment.name, only)

    def give(self, owner: str, marking: Marking, rubric: Rubric, by: str) -> None:
        """To give "changed" is to undo what was given since."""
        mark = self.marks[owner]
        assert mark.automatic
        record = marking.record(mark.automatic, rubric, by)
        if marking.state in ("changed", "flagged"):
            record = self._resumed(owner, record, mark.automatic)
        self.write(owner, record)
        if marking.state == "flagged":  # its note is for a marker, and must not outlive it
            self._comment(owner, "")
        elif marking.comment != mark.comment or mark.is_held:
            self._comment(owner, marking.comment)

    def _resumed(self, owner: str, record: Record, answer: Record) -> Record:
        for old in reversed(history(self.book, self.assignment.name, owner, self.place)):
            if not record.evidence.is_held and old.points is not None and not old.holds(answer):
                return old
            if record.evidence.is_held and old.evidence.opinions and old.is_of(answer):
                return _with_opinions(record, old.evidence.opinions)
        return record

    def dispute(self, owner: str, *opinions: Opinion) -> None:
        mark = self.marks[owner]
        assert mark.automatic
        held = Marking("flagged", comment="" if mark.by_hand else mark.comment).record(
            mark.automatic, (), opinions[-1].by
        )
        self.write(owner, _with_opinions(held, opinions))
        self._comment(owner, "")

    def write(self, owner: str, record: Record) -> None:
        """It may be of an earlier answer, and then counts for nothing."""
        answer = self.marks[owner].automatic
        assert answer
        save_record(self.book, self.assignment.name, owner, record, automatic=False)
        is_open = record.evidence.is_held or answer.points is None
        awaits = is_open if record.points is None else not record.holds(answer)
        grade = self._grades[owner][self.place]["id"]
        self.book.update("grade", grade, manual_score=record.points, needs_manual_grade=awaits)

    def _comment(self, owner: str, text: str) -> None:
        """The formgrader may hold a question's comment in several boxes: it then moves to one."""
        for place, row in self._comments.get(owner, {}).items():
            if self.assignment.graded_with(place) == self.place:
                is_its = place == self.assignment.boxes.get(self.place)
                self.book.update("comment", row["id"], manual_comment=is_its and text or None)


def _with_opinions(record: Record, opinions: tuple[Opinion, ...]) -> Record:
    return replace(record, evidence=replace(record.evidence, opinions=opinions))


def give(
    book: Gradebook,
    assignment: Assignment,
    owner: str,
    place: Place,
    marking: Marking,
    rubric: Rubric,
    by: str,
) -> None:
    with book.transaction():
        Pen(book, assignment, place, [owner]).give(owner, marking, rubric, by)

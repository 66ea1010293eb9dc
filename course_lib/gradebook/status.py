"""Where each student stands: derived here, and nowhere else, from records and the course as it is.

Feedback, sheets and reports all read this one result, and reading it writes nothing.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum

from course_lib.assessment.assignment import Assignment, Question
from course_lib.assessment.choosing import hand_in_digest
from course_lib.assessment.records import Criterion, Evidence, Place, Record
from course_lib.gradebook.closing import is_closed
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.hand_ins import (
    HandIn,
    Hold,
    Receipt,
    hand_in_of,
    read_hand_ins,
    read_receipts,
)
from course_lib.gradebook.lateness import Deadlines, Lateness
from course_lib.gradebook.marks import Ledger, read_ledgers
from course_lib.gradebook.people import Person, read_people
from course_lib.kit.i18n import N_
from course_lib.notebook.notes import Note
from course_lib.settings import Limits


class Status(StrEnum):
    GRADED = "graded"  # the only one that is settled
    AWAITING = "awaiting marking"
    OUT_OF_DATE = "out of date"
    NOT_GRADED = "not graded"
    NOTHING = "nothing handed in"


NOT_YET = Note(N_("This hand-in has not been graded yet."))
REPLACED = Note(N_("This hand-in replaces an earlier one, and has not been graded yet."))
CORRECTED = Note(
    N_("The assignment was corrected, and this hand-in has not been graded again yet.")
)
UNTIMED = Note(N_("The time of this hand-in cannot be read."))
UNDATED = Note(N_("The time of this hand-in is not known, and it may be late."))
UNCOLLECTED = Note(N_("Work was handed in, and has not been collected yet."))
UNEXTENDED = Note(N_("This hand-in is late unless its extension stands, which is in doubt."))
HOLDS = {
    Hold.LATER: Note(N_("There seems to be a later attempt, which has not been collected yet.")),
    Hold.PERHAPS_LATER: Note(N_("There may be a later attempt than the one that was collected.")),
    Hold.REMOVED: Note(N_("This hand-in seems to have been removed from Moodle.")),
    Hold.REOPENED: Note(N_("This hand-in was reopened for another attempt.")),
    Hold.FOREIGN: Note(
        N_("This hand-in seems to be for another assignment, or another student's.")
    ),
    Hold.RIVAL: Note(N_("Two different hand-ins were received, and only one can count.")),
    Hold.INTERRUPTED: Note(N_("Collecting this hand-in was interrupted.")),
}


@dataclass(frozen=True)
class Mark:
    """What one answer has now."""

    question: Question
    status: Status
    points: float | None = None  # with any extra credit; when out of date, what it had
    by_hand: bool = False
    earlier: Record | None = None  # a mark by hand that is of another answer or another maximum
    comment: str = ""
    evidence: Evidence = Evidence()
    automatic: Record | None = None
    hand: Record | None = None  # the latest by hand, if it is of this answer; it may have no points
    extra: float = 0.0  # the extra credit that the formgrader gave

    @property
    def is_held(self) -> bool:
        return bool(self.hand and self.hand.evidence.is_held)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The rubric behind the mark that counts, with the items that this answer has."""
        return self.hand.evidence.criteria if self.hand and self.by_hand else ()


@dataclass(frozen=True)
class Standing:
    """One student in one assignment. A team has one too, beside those of its members."""

    person: Person
    maximum: float
    status: Status = Status.NOTHING
    hand_in: HandIn | None = None
    reason: Note | None = None  # why it is not graded, or out of date
    marks: tuple[Mark, ...] = ()  # in the notebooks' order; none that is of another hand-in
    repairs: tuple[Note, ...] = ()
    flags: tuple[Note, ...] = ()
    lateness: Lateness = Lateness()
    closed: bool = False  # the assignment is
    uneven: bool = False  # a team whose members' penalties differ, so that no total is everyone's

    @property
    def so_far(self) -> float | None:
        """What points there are, less any penalty; None, never 0, for work that has no mark."""
        if not self.marks:
            return None
        return round(max(0.0, sum(m.points or 0.0 for m in self.marks) - self.lateness.penalty), 2)

    @property
    def total(self) -> float | None:
        """The points so far, unless grading again could change them."""
        return None if self.reason else self.so_far

    @property
    def settled(self) -> float | None:
        """The mark that may leave the course."""
        return self.so_far if self.status is Status.GRADED else None

    @property
    def missed(self) -> bool:
        """Nothing was handed in, here or in the LMS, and it is too late: this counts 0."""
        return self.closed and not self.hand_in and not self.reason

    @property
    def awaiting(self) -> list[str]:
        return [mark.question.name for mark in self.marks if mark.status is Status.AWAITING]

    @property
    def is_owner(self) -> bool:
        """True for one standing of each hand-in."""
        return bool(self.hand_in and self.hand_in.owner == self.person.id)

    @property
    def is_team(self) -> bool:
        return bool(self.hand_in and self.person.id not in self.hand_in.people)


def standings(
    book: Gradebook, assignment: Assignment, only: str | None = None
) -> dict[str, Standing]:
    """Everyone's, by id; or those that rest on the hand-in of one owner."""
    name, limits = assignment.name, Limits.of(book.course)
    with book.transaction(writes=False):
        people, receipts = read_people(book), read_receipts(book)
        ledgers, deadlines = read_ledgers(book, assignment, only), Deadlines(book, name)
        hand_ins, closed = read_hand_ins(book, name, only), is_closed(book, name, deadlines)
    for owner in ledgers.keys() - hand_ins.keys():  # marks outlive the files
        if not ledgers[owner].assessment.refusal:
            hand_ins[owner] = hand_in_of(book.course, name, owner, receipts[name])
    nobody, seats = not_students(people, receipts), deadlines.seats
    found = {
        id: Standing(person, assignment.maximum, closed=closed)
        for id, person in people.items()
        if id not in nobody and not only
    }
    for id in (id for id in found if id in seats and seats[id].has_work):
        found[id] = replace(found[id], reason=UNCOLLECTED)
    for owner, hand_in in sorted(hand_ins.items(), key=lambda item: not item[1].receipt.members):
        work = Standing(people[owner], assignment.maximum, hand_in=hand_in, closed=closed)
        work = _derive(work, assignment, ledgers.get(owner), limits)
        if hold := hand_in.receipt.attempt.hold:
            marks = tuple(replace(mark, status=Status.OUT_OF_DATE) for mark in work.marks)
            work = replace(work, status=Status.OUT_OF_DATE, reason=HOLDS[hold], marks=marks)
        if not work.reason and deadlines.cannot_tell(hand_in):
            work = replace(work, status=Status.NOT_GRADED, reason=UNTIMED)
        found |= _shared_out(work, hand_in, people, deadlines)
    return dict(sorted(found.items()))


def not_students(people: dict[str, Person], receipts: dict[str, dict[str, Receipt]]) -> set[str]:
    """A team or an anonymous participant is not expected to hand in again."""
    found = set()
    for owner, receipt in (item for some in receipts.values() for item in some.items()):
        unnamed = receipt.members if receipt.sender.name else (owner,)
        found |= {i for i in unnamed if i in people and people[i] == Person(i)}
        found |= {owner} if receipt.members else set()
    return found


def _shared_out(
    work: Standing, hand_in: HandIn, people: dict[str, Person], deadlines: Deadlines
) -> dict[str, Standing]:
    """The standing of each of a hand-in's people, with their own lateness; and their team's."""
    points: dict[str, float] = defaultdict(float)
    for mark in work.marks:
        points[mark.question.place[0]] += mark.points or 0.0

    def of(id: str, late: Lateness) -> Standing:
        own = replace(work, person=people[id], lateness=late)
        held = late.unknown and not work.reason
        reason = UNEXTENDED if late.withdrawn else UNDATED
        return replace(own, status=Status.NOT_GRADED, reason=reason) if held else own

    late = {id: deadlines.lateness(id, hand_in, points) for id in hand_in.people if id in people}
    least = min(late.values(), key=lambda one: (not one.unknown, one.seconds), default=Lateness())
    costs = {(one.penalty, one.unknown) for one in late.values()}
    team = replace(of(hand_in.owner, least), uneven=len(costs) > 1)
    return {hand_in.owner: team} | {id: of(id, one) for id, one in late.items()}


def _derive(
    work: Standing, assignment: Assignment, ledger: Ledger | None, limits: Limits
) -> Standing:
    hand_in = work.hand_in
    assert hand_in
    if not ledger:
        return replace(work, status=Status.NOT_GRADED, reason=NOT_YET)
    assessment = ledger.assessment
    if hand_in.folder.is_dir() and assessment.hand_in != hand_in_digest(hand_in.files, limits):
        if assessment.refusal:
            return replace(work, status=Status.NOT_GRADED, reason=NOT_YET)
        return replace(work, status=Status.OUT_OF_DATE, reason=REPLACED)
    flags = assessment.flags
    if assessment.refusal:
        return replace(work, status=Status.NOT_GRADED, reason=assessment.refusal, flags=flags)
    marks = marks_in(ledger, assignment)
    worst = max((mark.status for mark in marks), key=list(Status).index, default=Status.GRADED)
    reason = CORRECTED if worst is Status.OUT_OF_DATE else None
    return replace(
        work, status=worst, reason=reason, marks=(*marks,), repairs=assessment.repairs, flags=flags
    )


def marks_in(ledger: Ledger, assignment: Assignment) -> list[Mark]:
    """Of the answers that were last assessed, whatever has been handed in since."""
    records = {record.place: record for record in ledger.assessment.records}
    comments = _comments(assignment, ledger)
    return [_mark(q, records.get(q.place), ledger, comments[q.place]) for q in assignment.questions]


def _mark(question: Question, automatic: Record | None, ledger: Ledger, comment: str) -> Mark:
    if not automatic:
        return Mark(question, Status.OUT_OF_DATE)
    hand, points, earlier = ledger.by_hand.get(question.place), automatic.points, None
    by_hand = bool(hand and hand.points is not None)
    if hand and hand.points is not None:
        by_hand = hand.holds(automatic)
        points, earlier = (hand.points, None) if by_hand else (None, hand)
    hand = hand if hand and hand.is_of(automatic) and not earlier else None
    if (question.place in ledger.unconfirmed and not by_hand) or (hand and hand.evidence.is_held):
        points = None
    if hand and not comment and (hand.evidence.is_held or hand.place not in ledger.boxes):
        comment = hand.evidence.comment
    status = Status.AWAITING if points is None else Status.GRADED
    if (automatic.question, automatic.maximum) != (question.digest, question.maximum):
        status = Status.OUT_OF_DATE
    extra = ledger.extra_credit.get(question.place, 0.0)
    points = None if points is None else points + extra
    grounds = automatic.evidence, automatic, hand, extra
    return Mark(question, status, points, by_hand, earlier, comment, *grounds)


def _comments(assignment: Assignment, ledger: Ledger) -> dict[Place, str]:
    """The formgrader's comment box is on the answer cell: it goes with the next graded one."""
    comments: dict[Place, str] = defaultdict(str)
    for place, text in ledger.comments.items():
        if text and (graded := assignment.graded_with(place)):
            comments[graded] = f"{comments[graded]}\n\n{text}".strip()
    return comments

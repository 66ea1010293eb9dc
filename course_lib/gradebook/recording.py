"""Keep an assessment: its records, nbgrader's numbers, and the notebooks that show it."""

from dataclasses import replace

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import NBGRADER, Assessment, Place
from course_lib.gradebook import autograded
from course_lib.gradebook.database import Gradebook, new_id
from course_lib.gradebook.hand_ins import HandIn
from course_lib.gradebook.marks import Ledger, adopt, save_assessment, save_record
from course_lib.gradebook.submissions import Submission, submission
from course_lib.gradebook.withdrawn import bring_back


def record(book: Gradebook, assignment: Assignment, hand_in: HandIn, new: Assessment) -> None:
    """A kill between the notebooks and the commit would leave the formgrader showing one answer
    while the records name another. So answers that change are first recorded as unknown.
    """
    with book.transaction():
        before = adopt(book, assignment, hand_in.owner).get(hand_in.owner)
        if before and _is_nbgraders(book, assignment, hand_in, before, new):
            _take_over(book, assignment.name, hand_in.owner, before, new)
        if before and (changing := _changing(before, new)):
            shown = before.assessment.records
            unknown = (replace(old, answer="") if old.place in changing else old for old in shown)
            between = replace(before.assessment, hand_in="", records=(*unknown,))
            _save(book, assignment, hand_in.owner, before, between)
    with book.transaction():
        before = before and adopt(book, assignment, hand_in.owner).get(hand_in.owner)
        if new.refusal:
            save_assessment(book, assignment.name, hand_in.owner, new)
            return
        rows = _save(book, assignment, hand_in.owner, before or Ledger(new), new)
        if before and before.assessment.hand_in == new.hand_in:
            _learn_supports(book, assignment.name, hand_in.owner, before, new)
        bring_back(book, assignment.name, hand_in.owner, rows)
        answered = new.answered | assignment.tasks
        for place, id in rows.comments.items():
            book.update("comment", id, auto_comment=None if place in answered else "No response.")
        autograded.show(book.course, assignment, hand_in, new)


def _is_nbgraders(
    book: Gradebook, assignment: Assignment, hand_in: HandIn, before: Ledger, new: Assessment
) -> bool:
    """Was it unmodified nbgrader that last graded these same files?"""
    return (
        before.assessment.hand_in == new.hand_in
        and any(old.by == NBGRADER for old in before.assessment.records)
        and autograded.shows_this(book.course, assignment, hand_in)
    )


def _take_over(book: Gradebook, name: str, owner: str, before: Ledger, new: Assessment) -> None:
    """Its marker saw the whole hand-in, so their marks stand wherever repair finds an answer."""
    answers, shown = {now.place: now.answer for now in new.records}, []
    for old in before.assessment.records:
        shown.append(replace(old, answer=answers.get(old.place, old.answer)))
        hand = before.by_hand.get(old.place)
        if hand and hand.is_of(old) and hand.answer != shown[-1].answer:
            before.by_hand[old.place] = replace(hand, answer=shown[-1].answer)
            save_record(book, name, owner, before.by_hand[old.place], automatic=False)
    before.assessment = replace(before.assessment, records=(*shown,))
    save_assessment(book, name, owner, before.assessment)


def _learn_supports(
    book: Gradebook, name: str, owner: str, before: Ledger, new: Assessment
) -> None:
    """Marks from nbgrader or format 1 did not know theirs. The same files, assessed, tell it."""
    for now in new.records:
        hand = before.by_hand.get(now.place)
        if hand and hand.support is None and now.support and hand.is_of(now):
            save_record(book, name, owner, replace(hand, support=now.support), automatic=False)


def _changing(before: Ledger, new: Assessment) -> set[Place]:
    """Where the formgrader is to show another answer, or another maximum."""
    shown = {old.place: old for old in before.assessment.records}
    return {now.place for now in new.records if not shown.get(now.place, now).is_of(now)}


def _save(
    book: Gradebook, assignment: Assignment, owner: str, before: Ledger, new: Assessment
) -> Submission:
    save_assessment(book, assignment.name, owner, new)
    rows, changing = submission(book, assignment.name, owner), _changing(before, new)
    for now in (now for now in new.records if now.place in rows.grades):
        hand = before.by_hand.get(now.place)
        given = hand.points if hand else None
        awaits = not hand.is_of(now) if hand and given is not None else now.points is None
        if before.extra_credit.get(now.place) and given is None:
            awaits |= now.place in changing | before.unconfirmed
        scores = {"auto_score": now.points, "manual_score": given, "needs_manual_grade": awaits}
        old = rows.grades[now.place]
        if now.place in changing:  # a page that still shows the other answer cannot find the row
            rows.grades[now.place] = new_id()
        book.update("grade", old, id=rows.grades[now.place], **scores)
    return rows

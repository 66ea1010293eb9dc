"""The records of marks, kept beside nbgrader's numbers and in the same transactions."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field, replace

import msgspec

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import FORMGRADER, Assessment, Evidence, Place, Record
from course_lib.gradebook import autograded
from course_lib.gradebook.database import Gradebook, to_json
from course_lib.gradebook.hand_ins import hand_in_of
from course_lib.gradebook.lateness import adopt_penalties
from course_lib.gradebook.submissions import NOTEBOOKS
from course_lib.notebook.notes import Note

_EVIDENCE = msgspec.json.Decoder(Evidence)


def _of(owner: str | None) -> str:
    return f"WHERE assignment = ?1 AND {'owner = ?2' if owner else '?2 IS NULL'}"


@dataclass
class Ledger:
    """All that the gradebook holds on one hand-in."""

    assessment: Assessment
    by_hand: dict[Place, Record] = field(default_factory=dict)  # the latest of each question
    extra_credit: dict[Place, float] = field(default_factory=dict)
    unconfirmed: set[Place] = field(default_factory=set)  # extra credit given to an earlier answer
    comments: dict[Place, str] = field(default_factory=dict)
    boxes: dict[Place, Place] = field(default_factory=dict)  # by question: where its comment goes
    # What nbgrader or its formgrader wrote as bare numbers, and `adopt` has yet to store:
    bare: bool = False
    typed: list[Record] = field(default_factory=list)


def read_ledgers(
    book: Gradebook, assignment: Assignment, only: str | None = None
) -> dict[str, Ledger]:
    """By owner, for each hand-in that was assessed."""
    name = assignment.name
    automatic, by_hand = _read_records(book, name, only)
    assessments = {
        row["owner"]: _assessment(row, automatic[row["owner"]])
        for row in book.sql(f"SELECT * FROM course_lib_assessment {_of(only)}", name, only)
    }
    grades, comments = (
        cell_rows_of(book, "grade", name, only),
        cell_rows_of(book, "comment", name, only),
    )
    ledgers = {}
    for owner in assessments.keys() | grades.keys():
        rows, assessment = grades[owner], assessments.get(owner)
        scores = {place: row["auto_score"] for place, row in rows.items()}
        recorded = {place: record.points for place, record in automatic[owner].items()}
        bare = any(score is not None and score != recorded.get(p) for p, score in scores.items())
        # An extension also makes these rows, before there is any work to grade.
        bare |= bool(rows and not assessment and (book.course.autograded / owner / name).exists())
        bare &= bool(assignment.questions)
        if bare:
            hand_in = hand_in_of(book.course, name, owner, {})
            assessment = autograded.assessed_by_nbgrader(book.course, assignment, hand_in, scores)
        if not assessment or not (rows or assessment.refusal or not assignment.questions):
            continue
        ledgers[owner] = ledger = Ledger(assessment, by_hand[owner], bare=bare)
        ledger.comments = {p: row["manual_comment"] or "" for p, row in comments[owner].items()}
        ledger.boxes = assignment.boxes
        for shown in assessment.records:
            if row := rows.get(shown.place):
                ledger.extra_credit[shown.place] = row["extra_credit"] or 0.0
                if row["extra_credit"] and row["needs_manual_grade"] and shown.points is not None:
                    ledger.unconfirmed.add(shown.place)
                if typed := _typed(row, shown, ledger.by_hand.get(shown.place)):
                    ledger.by_hand[shown.place] = typed
                    ledger.typed.append(typed)
    return ledgers


def _typed(grade: sqlite3.Row, shown: Record, last: Record | None) -> Record | None:
    """A number typed, cleared or confirmed in the formgrader is a mark of what that showed."""
    points = grade["manual_score"]
    confirmed = last and points is not None and not grade["needs_manual_grade"]
    if points != (last.points if last else None) or (confirmed and last and not last.is_of(shown)):
        evidence = Evidence(shown.evidence.kind, source=shown.evidence.source)
        return replace(shown, points=points, by=FORMGRADER, evidence=evidence)
    return None


Rows = dict[str, dict[Place, sqlite3.Row]]  # by owner


def cell_rows_of(book: Gradebook, table: str, assignment: str, only: str | None) -> Rows:
    found: Rows = defaultdict(dict)
    for row in book.sql(
        f"""SELECT s.student_id, n.name, c.name, t.* FROM {NOTEBOOKS}
        CROSS JOIN base_cell c ON c.notebook_id = n.id
        CROSS JOIN {table} t ON t.cell_id = c.id AND t.notebook_id = sn.id""",
        assignment,
        only,
    ):
        found[row[0]][row[1], row[2]] = row
    return found


Records = dict[str, dict[Place, Record]]  # by owner


def _read_records(book: Gradebook, assignment: str, only: str | None) -> tuple[Records, Records]:
    """The automatic ones, and the latest by hand."""
    automatic: Records = defaultdict(dict)
    by_hand: Records = defaultdict(dict)
    for row in book.sql(
        f"SELECT * FROM course_lib_record {_of(only)} ORDER BY number", assignment, only
    ):
        record = _record(row)
        (automatic if row["automatic"] else by_hand)[row["owner"]][record.place] = record
    return automatic, by_hand


def history(book: Gradebook, assignment: str, owner: str, place: Place) -> list[Record]:
    """All the marks by hand that one question of a hand-in has had, in order."""
    where = f"{_of(owner)} AND (notebook, cell) = (?3, ?4) AND NOT automatic ORDER BY number"
    rows = book.sql(f"SELECT * FROM course_lib_record {where}", assignment, owner, *place)
    return [*map(_record, rows)]


def _record(row: sqlite3.Row) -> Record:
    place = row["notebook"], row["cell"]
    given = place, row["answer"], row["question"], row["maximum"], row["points"]
    return Record(*given, row["given_by"], _EVIDENCE.decode(row["evidence"]), row["support"])


def _assessment(row: sqlite3.Row, records: dict[Place, Record]) -> Assessment:
    refusal = msgspec.json.decode(row["refusal"], type=Note | None)
    repairs, flags = (
        msgspec.json.decode(row[n], type=tuple[Note, ...]) for n in ("repairs", "flags")
    )
    return Assessment(row["hand_in"], row["basis"], refusal, (*records.values(),), repairs, flags)


def save_record(
    book: Gradebook, assignment: str, owner: str, record: Record, automatic: bool
) -> None:
    """Marks by hand are numbered, and all are kept."""
    book.sql(
        """INSERT INTO course_lib_record SELECT ?1, ?2, ?3, ?4, ?5, count(*),
        ?6, ?7, ?8, ?9, ?10, ?11, ?12 FROM course_lib_record
        WHERE (assignment, owner, notebook, cell, automatic) = (?1, ?2, ?3, ?4, ?5)""",
        *(assignment, owner, *record.place, automatic, record.answer, record.question),
        *(record.maximum, record.points, record.by, to_json(record.evidence), record.support),
    )


def save_assessment(book: Gradebook, assignment: str, owner: str, new: Assessment) -> None:
    """A refusal leaves the records of the work that the formgrader goes on showing."""
    notes = {name: to_json(getattr(new, name)) for name in ("refusal", "repairs", "flags")}
    key = {"assignment": assignment, "owner": owner}
    book.insert(
        "course_lib_assessment", "REPLACE", **key, hand_in=new.hand_in, basis=new.basis, **notes
    )
    if new.records or not new.refusal:
        book.sql(f"DELETE FROM course_lib_record {_of(owner)} AND automatic", assignment, owner)
    for record in new.records:
        save_record(book, assignment, owner, record, automatic=True)


def adopt(book: Gradebook, assignment: Assignment, only: str | None = None) -> dict[str, Ledger]:
    """Store bare numbers as records. This comes before anything changes what they are marks of."""
    with book.transaction():
        ledgers = read_ledgers(book, assignment, only)
        for owner, ledger in ledgers.items():
            if ledger.bare:
                save_assessment(book, assignment.name, owner, ledger.assessment)
                adopt_penalties(book, assignment.name, owner)
            for typed in ledger.typed:
                save_record(book, assignment.name, owner, typed, automatic=False)
    return ledgers

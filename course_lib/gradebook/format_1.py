"""Migrate from format 1, where nbgrader's tables held bare numbers and `private/` the rest.

This module alone knows that format, and no mark may change or go out of date in it.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from course_lib.assessment.assignment import Assignment, Unreleased, released_files
from course_lib.assessment.choosing import hand_in_digest
from course_lib.assessment.records import FORMGRADER, Assessment, Evidence, Record, answer_digest
from course_lib.files import digest, files_in
from course_lib.folder import CourseError, read_stored
from course_lib.gradebook import autograded
from course_lib.gradebook.clock import saved_at
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.hand_ins import Receipt, save_receipt, work_in
from course_lib.gradebook.lateness import adopt_penalties, has_rule
from course_lib.gradebook.marks import cell_rows_of, save_assessment, save_record
from course_lib.gradebook.people import Person, read_people, save_people
from course_lib.gradebook.releases import masters, released
from course_lib.kit.cards import Block, Card, Labelled, Pair
from course_lib.kit.pictures import Picture, Shape
from course_lib.notebook.notes import Note
from course_lib.notebook.skeleton import Skeleton
from course_lib.settings import Limits

_STUDENTS, _RESULTS = "students.json", "results"
_LIMITS = (
    "case_seconds cell_seconds added_cells_seconds hand_in_seconds memory_mb output_characters "
    "result_mb scratch_mb hand_in_mb cells subprocesses"
)
_TONES = {"✓": "good", "…": "waiting", "✗": "mend"}
_UNSURE = "{cell} is blank, but the answer may be in another cell: it is left to you."


@dataclass(frozen=True)
class _Students:
    people: dict[str, dict[str, object]]
    receipts: dict[str, dict[str, Receipt]]


@dataclass(frozen=True)
class _Result:
    fingerprint: str
    not_graded: Note | None
    findings: list[dict[str, object]]
    repairs: tuple[Note, ...]
    flags: tuple[Note, ...]


@contextmanager
def backed_up(book: Gradebook) -> Iterator[None]:
    """Copy the gradebook. Once the migration has held, the files that it read join the copy."""
    private = book.course.private
    old = [path for path in (private / _STUDENTS, private / _RESULTS) if path.exists()]
    if not old and not book.sql("SELECT 1 FROM student UNION SELECT 1 FROM assignment"):
        yield
        return
    names = (private / "backups" / ("format-1" + f"-{n}" * (n > 1)) for n in count(1))
    backup = next(path for path in names if not path.exists())
    backup.mkdir(parents=True)
    try:
        with closing(sqlite3.connect(backup / "gradebook.db")) as copy:
            book.connection.backup(copy)
        yield
    except Exception:
        shutil.rmtree(backup)
        raise
    for path in old:
        path.rename(backup / path.name)


def migrate(book: Gradebook) -> None:
    path = book.course.private / _STUDENTS
    if data := read_stored(path, 1, "Restore it from a backup."):
        try:
            students, known = msgspec.convert(data, _Students), read_people(book)
            people = [msgspec.convert({"id": id, **p}, Person) for id, p in students.people.items()]
        except msgspec.ValidationError as error:
            raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None
        for index, person in enumerate(people):  # what nbgrader has was what counted
            now = known.get(person.id, person)
            people[index] = replace(
                person, name=now.name or person.name, email=now.email or person.email
            )
        save_people(book, people)
        for name, receipts in students.receipts.items():
            for owner, receipt in receipts.items():
                files = work_in(book.course.submitted / owner / name).values()
                dated = max(map(saved_at, files), default=None)
                save_receipt(
                    book, name, owner, receipt.noting(dated=dated, recorded=saved_at(path))
                )
    for row in book.sql("SELECT name FROM assignment") if has_rule(book.course) else ():
        adopt_penalties(book, row["name"])
    for folder in sorted(book.course.private.glob(f"{_RESULTS}/*/")):
        try:
            assignment = released(book, folder.name)
        except Unreleased:  # then nothing says what its marks are of, until it is graded again
            assignment = Assignment(folder.name)
        tests = _tests_fingerprint(book, assignment)
        for path in sorted(folder.glob("*.json")):
            _migrate_result(book, assignment, path, tests)


def _tests_fingerprint(book: Gradebook, assignment: Assignment) -> str:
    course, limits = book.course, Limits.of(book.course)
    chosen = ", ".join(f"{name}={getattr(limits, name)!r}" for name in _LIMITS.split())
    settings = f"(Limits({chosen}), {course.language!r}, '0.1.0')"
    sources = [slot.master for skeleton in assignment.skeletons for slot in skeleton.slots]
    return digest(released_files(course, assignment.name), settings, *sources)


def _migrate_result(book: Gradebook, assignment: Assignment, path: Path, tests: str) -> None:
    course, name, owner, limits = book.course, assignment.name, path.stem, Limits.of(book.course)
    remedy = f"Restore it from a backup, or remove it and run: course grade {name}"
    try:
        result = msgspec.convert(read_stored(path, 1, remedy), _Result)
        evidence = {(str(f["notebook"]), str(f["cell"])): _evidence(f) for f in result.findings}
    except (msgspec.ValidationError, KeyError) as error:
        raise CourseError(f"{path} is damaged ({error}). {remedy}") from None
    folder, (work, _, graded_on) = (
        course.submitted / owner / name,
        result.fingerprint.partition(":"),
    )
    if work == hand_in_digest(files_in(folder), limits):
        work = hand_in_digest(work_in(folder), limits)
    questions = {question.place: question for question in assignment.questions}
    unsure = {flag.details["cell"] for flag in result.flags if flag.message == _UNSURE}
    notebooks = {n: autograded.shown(course, name, owner, n) for n in masters(book, name)}
    records = []
    for place, row in cell_rows_of(book, "grade", name, owner)[owner].items():
        shown, question = notebooks[place[0]], questions.get(place)
        answer, maximum = _shown(shown, place[1], evidence.get(place), work * (place[1] in unsure))
        if maximum is None:
            maximum = question.maximum if question else 0.0
        by = (
            question.digest
            if question and graded_on == tests
            else "?" * bool(not question or question.digest)
        )
        found = evidence.get(place, Evidence())
        records.append(
            Record(place, answer or work, by, maximum, row["auto_score"], evidence=found)
        )
        if row["manual_score"] is not None and row["needs_manual_grade"]:  # of an earlier answer
            earlier = Record(place, "", by, maximum, row["manual_score"], FORMGRADER)
            save_record(book, name, owner, earlier, automatic=False)
    basis = assignment.basis(limits, course.language) if graded_on == tests else ""
    assessment = Assessment(
        work, basis, result.not_graded, (*records,), result.repairs, result.flags
    )
    save_assessment(book, name, owner, assessment)


def _shown(
    notebook: Skeleton | None, cell: str, evidence: Evidence | None, whole: str
) -> tuple[str, float | None]:
    """The digest of the answer that the formgrader shows, if one cell holds it, and its maximum."""
    graded = [slot for slot in notebook.slots if slot.id == cell] if notebook else []
    if not notebook or not graded:
        return answer_digest(evidence.source) if evidence else "", None
    if whole or not (slot := notebook.answer_to(cell)):
        return whole, graded[0].points
    source = evidence.source if evidence else slot.released
    return answer_digest(source, slot.cell.get("attachments")), graded[0].points


def _evidence(finding: dict[str, object]) -> Evidence:
    evidence = msgspec.convert({**finding, "source": finding["code"], "card": None}, Evidence)
    return replace(evidence, card=_card(str(finding["card"])) if finding["card"] else None)


def _card(html: str) -> Card:
    """Format 1 kept a card as the HTML that showed it."""
    printable = "".join(
        c if c.isprintable() or c.isspace() and c >= " " or c in "\n\t" else " " for c in html
    )
    root = ElementTree.fromstring(printable)
    title, *blocks = root
    sign, _, words = _prose(title).partition(" ")
    return Card(_TONES[sign], words, [*map(_block, blocks)], root.attrib["data-state"])


def _prose(element: ElementTree.Element) -> str:
    return (element.text or "") + "".join(f"`{code.text}`{code.tail or ''}" for code in element)


def _block(element: ElementTree.Element) -> Block:
    if element.attrib["style"].startswith("display:grid"):
        pairs = zip(element[::2], element[1::2], strict=True)
        return [Labelled(_prose(label), value.text or "") for label, value in pairs]
    if element.attrib["style"].startswith("display:flex"):
        left, right = (
            Labelled(_prose(side[0]), side[-1].text or "", (*map(_picture, side.iter("svg")),))
            for side in element
        )
        return Pair((left, right))
    return _prose(element)


def _picture(svg: ElementTree.Element) -> Picture:
    shapes = [Shape(shape.tag, dict(shape.attrib), shape.text or "") for shape in svg]
    return Picture(int(svg.attrib["width"]), int(svg.attrib["height"]), (*shapes,))

"""A mark, with what it is a mark of; and all that came of assessing one hand-in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from course_lib.files import digest
from course_lib.kit.cards import Card
from course_lib.notebook.notes import Note
from course_lib.notebook.sanitise import inert_attachments

Place = tuple[str, str]  # a notebook's name, and the grade_id of one of its cells
GRADER, FORMGRADER, NBGRADER = "grader", "formgrader", "nbgrader"
INSTRUCTOR = "instructor"  # on the marking page; an assistant's marks bear their name


@dataclass(frozen=True)
class Reply:
    """A student's answer to one quiz item."""

    item: str
    given: str  # as understood ("True", "0.39"); "" when blank, "?" when unreadable
    right: bool
    expected: str
    explanation: str


@dataclass(frozen=True)
class Finding:
    """The diagnosis of a wrong answer."""

    kind: str  # "mistake", "edit", "pattern", "error" or "case"
    text: str
    lines: tuple[int, ...] = ()  # of the answer cell, from 1
    mended: str | None = None  # the whole cell after edits that make it right, if any are known


@dataclass(frozen=True)
class Criterion:
    """An item of a rubric."""

    id: str
    points: float  # 0 for a remark, and less for a fault
    comment: str  # Markdown, which the student reads
    is_given: bool = False  # in a mark: this answer has it


@dataclass(frozen=True)
class Opinion:
    """A mark that does not count, as another disagrees with it."""

    by: str
    points: float | None
    comments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """The grounds for a mark."""

    kind: str = ""  # "function", "quiz", "written" or "test" (a plain nbgrader test)
    state: str = ""  # a value of `kit.verdict.State`; "answered" for a written answer
    source: str = ""  # the student's answer cell
    mistake: str = ""  # the name of the known mistake, if one matches
    hint: str = ""
    summary: str = ""  # one English line on what went wrong
    behaviour: str = ""  # equal for two answers that give the same results on every case
    lines: tuple[int, ...] = ()  # those of `source` that are at fault, from 1
    card: Card | None = None  # what the student is told
    keyless: Card | None = None  # in its place until the assignment is closed, if it shows a key
    replies: tuple[Reply, ...] = ()
    finding: Finding | None = None
    heading: str = ""  # its diagnosis in English, equal for those that have the same
    rule: str = ""  # which one gave a function its share, in English
    # Of a mark by hand:
    criteria: tuple[Criterion, ...] = ()  # the rubric that it was marked with
    is_sum: bool = False  # its points are those of the criteria that it has
    comment: str = ""
    is_held: bool = False  # a marker has flagged it, or two disagree: it has no mark
    opinions: tuple[Opinion, ...] = ()


@dataclass(frozen=True)
class Record:
    """One mark, automatic or by hand."""

    place: Place
    answer: str  # the digest of what it was given to
    question: str  # the digest of what it was given by: see `Question`
    maximum: float
    points: float | None  # None: left to the instructor, or taken back by them
    by: str = GRADER
    evidence: Evidence = Evidence()
    support: str | None = None  # the digest of what the answer rests on, if that is known

    def is_of(self, other: Record) -> bool:
        """Was it given for the same answer, out of the same maximum?"""
        supports = {self.support, other.support} - {None}
        return (self.answer, self.maximum) == (other.answer, other.maximum) and len(supports) < 2

    def holds(self, answer: Record) -> bool:
        """Is it a mark that this answer can have?"""
        return self.points is not None and self.is_of(answer) and 0 <= self.points <= self.maximum


@dataclass(frozen=True)
class Assessment:
    """A record for each question of one hand-in, or the reason why it has none."""

    hand_in: str  # the digest of its files
    basis: str  # the digest of the release and the limits; "" if it is worth another try
    refusal: Note | None = None
    records: tuple[Record, ...] = ()
    repairs: tuple[Note, ...] = ()
    flags: tuple[Note, ...] = ()
    # For the formgrader, and not kept with the records:
    notebooks: Mapping[str, str] = field(default_factory=dict)  # rebuilt and run, as JSON
    answered: frozenset[Place] = frozenset()


def answer_digest(source: str, attachments: object = None) -> str:
    """Of an answer's text and pictures. The blanks that end its lines do not count."""
    pictures = [
        data for bundle in inert_attachments(attachments).values() for data in bundle.values()
    ]
    text = "\n".join(line.rstrip() for line in source.strip().split("\n"))
    return digest({}, text, *sorted("".join(data.split()) for data in pictures))

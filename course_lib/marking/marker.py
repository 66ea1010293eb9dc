"""What the live page asks for. A change is made only to what its marker was looking at."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from course_lib.assessment.assignment import Assignment, released_files
from course_lib.assessment.records import INSTRUCTOR
from course_lib.folder import Course
from course_lib.gradebook.by_hand import Marking, Pen, Rubric
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import gradebook_path, open_gradebook
from course_lib.gradebook.packs import set_seen
from course_lib.gradebook.releases import masters, released
from course_lib.gradebook.rubrics import change_rubric, keep_rubric, stored_rubrics
from course_lib.gradebook.status import Standing
from course_lib.marking import payloads, views
from course_lib.marking.anonymity import who
from course_lib.marking.board import FLAGS, Board, Flagged, Paper, reference
from course_lib.marking.briefs import Brief
from course_lib.marking.payloads import Payload

T = TypeVar("T")
_LONGEST_COMMENT, _MOST_ITEMS = 10_000, 50


class Conflict(Exception):
    """The page is behind, or asks for what cannot be. Nothing was changed."""


_CHANGED = "this answer, or its question, has changed since the page showed it"


@dataclass(frozen=True)
class Asked:
    question: str = ""
    refs: tuple[str, ...] = ()


@dataclass(frozen=True)
class MarkChange:
    question: str
    refs: tuple[str, ...]
    was: Marking
    now: Marking


@dataclass(frozen=True)
class RubricChange:
    question: str
    was: Rubric
    now: Rubric


def fault_in(marking: Marking, rubric: Rubric, maximum: float) -> str:
    if not {one.id for one in rubric}.issuperset(marking.items):
        return "an item of this mark is no longer in the rubric"
    if marking.points is not None and not 0 <= marking.points <= maximum:
        return f"a mark is from 0 to {maximum:g}"
    is_long = len(marking.comment) > _LONGEST_COMMENT
    return f"a comment has at most {_LONGEST_COMMENT} characters" if is_long else ""


class Marker:
    """Each request may come in a thread of its own."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name, self._lock = course, name, threading.Lock()
        self._release: tuple[object, Assignment] | None = None
        self.board, self._is_fresh = self._read(), True

    def _read(self) -> Board:
        with open_gradebook(self.course) as book:
            self._read_at = self._last_change()
            return Board(book, self._assignment(book))

    def _last_change(self) -> int:
        return gradebook_path(self.course).stat().st_mtime_ns

    def _assignment(self, book: Gradebook) -> Assignment:
        """Read again only after a release, as that takes longer than giving a mark."""
        files = released_files(self.course, self.name).values()
        sign = [(path, path.stat().st_mtime_ns) for path in files], masters(book, self.name)
        with self._lock:
            if not self._release or self._release[0] != sign:
                self._release = sign, released(book, self.name)
            return self._release[1]

    def overview(self, _asked: Asked) -> Payload:
        """The board that was read at the start serves the first page, unless marks have changed."""
        is_fresh, self._is_fresh = self._is_fresh and self._last_change() == self._read_at, False
        if not is_fresh:
            self.board = self._read()
        return payloads.overview(self.board)

    def question(self, asked: Asked) -> Payload:
        if asked.question != FLAGS:
            self._brief(asked.question)
        return payloads.question(self.board, asked.question)

    def answer(self, asked: Asked) -> Payload:
        if asked.question == FLAGS:
            return {"html": views.flags_view(self.board, self._flagged(asked.refs)[0])}
        pile, brief = self._find(asked.question, asked.refs), self._brief(asked.question)
        return {"html": views.answer_view(self.board, brief, pile)}

    def notebook(self, asked: Asked) -> Payload:
        return {"html": views.notebook_view(self.board, self._works(asked)[0])}

    def names(self, asked: Asked) -> Payload:
        return {"names": [who(self.board, work) for work in self._works(asked)]}

    def mark(self, change: MarkChange) -> Payload:
        if change.question == FLAGS:
            return self._see(change)
        papers, was, now = (
            self._find(change.question, change.refs),
            _tidy(change.was),
            _tidy(change.now),
        )
        with self._writing(change.question) as (book, assignment, brief, rubric):
            if fault := fault_in(now, rubric, brief.question.maximum):
                raise Conflict(fault)
            pen = Pen(book, assignment, brief.question.place, [one.owner for one in papers])
            for paper in papers:
                mark = pen.marks.get(paper.owner)
                if not (
                    mark and mark.automatic and reference(paper.owner, mark.automatic) == paper.ref
                ):
                    raise Conflict(_CHANGED)
                if (there := _tidy(Marking.of(mark))) == now:
                    continue  # the reply to this very request may have been lost
                if there != was:
                    raise Conflict("this answer was marked elsewhere since the page showed it")
                pen.give(paper.owner, now, rubric, INSTRUCTOR)
            if now.items or now.state == "marked" and now.points is None:
                keep_rubric(book, self.name, brief.question.place, rubric)
        return {}

    def rubric(self, change: RubricChange) -> Payload:
        ids = {one.id for one in change.now}
        is_sound = all(math.isfinite(c.points) and c.comment.strip() for c in change.now)
        if not is_sound or len(ids) != len(change.now) or len(ids) > _MOST_ITEMS:
            raise Conflict(f"a rubric has at most {_MOST_ITEMS} items, each with points and a text")
        with self._writing(change.question) as (book, assignment, brief, rubric):
            if rubric not in (change.was, change.now):
                raise Conflict("the rubric was changed elsewhere since the page showed it")
            change_rubric(book, assignment, brief.question.place, change.now)
        return {"rubric": payloads.items(change.now)}

    def _see(self, change: MarkChange) -> Payload:
        with open_gradebook(self.course) as book, book.transaction():
            for one in self._flagged(change.refs):
                set_seen(book, self.name, one.work.person.id, one.ref, change.now.state == "marked")
        return {}

    @contextmanager
    def _writing(self, key: str) -> Iterator[tuple[Gradebook, Assignment, Brief, Rubric]]:
        brief = self._brief(key)
        with open_gradebook(self.course) as book, book.transaction():
            assignment, place = self._assignment(book), brief.question.place
            if (place, brief.question.maximum) not in (
                (q.place, q.maximum) for q in assignment.questions
            ):
                raise Conflict(_CHANGED)
            yield (
                book,
                assignment,
                brief,
                stored_rubrics(book, self.name).get(place, brief.first_rubric),
            )

    def _brief(self, key: str) -> Brief:
        if key not in self.board.briefs:
            raise Conflict(_CHANGED)
        return self.board.briefs[key]

    def _find(self, key: str, refs: tuple[str, ...]) -> list[Paper]:
        return _all_of(refs, {one.ref: one for one in self.board.papers.get(key, ())})

    def _flagged(self, refs: tuple[str, ...]) -> list[Flagged]:
        return _all_of(refs, self.board.flagged)

    def _works(self, asked: Asked) -> list[Standing]:
        if asked.question == FLAGS:
            return [one.work for one in self._flagged(asked.refs)]
        return [paper.work for paper in self._find(asked.question, asked.refs)]


def _all_of(refs: tuple[str, ...], known: dict[str, T]) -> list[T]:
    if not refs or not all(ref in known for ref in refs):
        raise Conflict(_CHANGED)
    return [known[ref] for ref in dict.fromkeys(refs)]


def _tidy(marking: Marking) -> Marking:
    """A browser's text box changes the ends of lines."""
    comment = marking.comment.replace("\r\n", "\n").strip()
    return replace(marking, items=(*sorted(set(marking.items)),), comment=comment)

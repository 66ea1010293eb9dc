"""The page on one assignment: what to teach again, and who needs attention."""

from collections.abc import Callable
from statistics import fmean, median
from typing import NamedTuple

from course_lib.gradebook.people import Person
from course_lib.gradebook.status import Standing
from course_lib.reports import patterns
from course_lib.reports.patterns import Group, ItemTally, RubricTally
from course_lib.reports.phrases import lateness
from course_lib.reports.render import render


def class_page(assignment: str, standings: list[Standing]) -> str:
    """A team's hand-in counts once."""
    works = [standing for standing in standings if standing.is_owner]
    graded = [work for work in works if work.total is not None]
    totals = [work.total or 0.0 for work in graded]
    known, unknown = patterns.mistakes(graded)
    items, rubrics = patterns.quiz_items(graded), patterns.rubrics(graded)
    return render(
        "assignment.html",
        assignment=assignment,
        handed_in=len(works),
        graded=len(graded),
        detailed=sum(any(mark.evidence.kind for mark in work.marks) for work in graded),
        unfinished=sum(bool(work.awaiting) for work in graded),
        maximum=works[0].maximum,
        median=median(totals) if totals else None,
        mean=fmean(totals) if totals else None,
        spread=patterns.spread(totals, works[0].maximum),
        known=known,
        unknown=unknown,
        successes=patterns.successes(graded),
        outcomes=patterns.OUTCOMES,
        items=items,
        rubrics=rubrics,
        agenda=_agenda(known, unknown, items, rubrics),
        attention=_attention(standings),
    )


class _Topic(NamedTuple):
    students: int
    name: str
    title: str
    detail: str
    anchor: str
    is_markdown: bool = False  # its detail


def _agenda(
    known: list[Group], unknown: list[Group], items: list[ItemTally], rubrics: list[RubricTally]
) -> list[_Topic]:
    """The commonest faults: three in code, two in quizzes and one in writing; commonest first."""
    in_code = [
        _Topic(len(group.students), group.exercise, group.title, group.hint, f"mistake-{rank}")
        for rank, group in enumerate(known, 1)
    ] + [
        _Topic(len(group.students), group.exercise, "no hint yet", group.title, f"unknown-{rank}")
        for rank, group in enumerate(unknown, 1)
    ]
    in_quizzes = [
        _Topic(i.wrong, i.name, "wrong in the quiz", i.explanation, f"item-{i.quiz}-{i.name}")
        for i in items
        if i.wrong
    ]
    in_writing = [
        _Topic(i.missed, one.name, "missing from answers", i.criterion.comment, f"rubric-{n}", True)
        for n, one in enumerate(rubrics, 1)
        for i in one.items
        if i.missed
    ]

    def commonest(topics: list[_Topic]) -> list[_Topic]:
        return sorted(topics, key=lambda topic: -topic.students)

    return commonest(commonest(in_code)[:3] + commonest(in_quizzes)[:2] + commonest(in_writing)[:1])


def _attention(standings: list[Standing]) -> dict[str, list[tuple[Person, str]]]:
    """For each reason, the students and the details."""

    def those(detail: Callable[[Standing], object]) -> list[tuple[Person, str]]:
        return [(s.person, str(detail(s))) for s in standings if s.is_owner and detail(s)]

    attention = {
        "Not graded": those(lambda work: work.reason),
        "Flagged": those(lambda work: " ".join(map(str, work.flags))),
        "Late": [(s.person, lateness(s)) for s in standings if not s.is_team and lateness(s)],
        "Repaired": those(lambda work: " ".join(map(str, work.repairs))),
        "Awaiting marking": those(lambda work: ", ".join(work.awaiting)),
        "Nothing handed in": [(s.person, "") for s in standings if not s.hand_in],
    }
    return {reason: students for reason, students in attention.items() if students}

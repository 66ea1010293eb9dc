"""The report, on standings that each test states. `test_week.py` takes them from real grading."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from courses import course_of
from hypothesis import given
from hypothesis import strategies as st

from course_lib.assessment.assignment import Question
from course_lib.assessment.records import Evidence, Reply
from course_lib.folder import CourseError
from course_lib.gradebook.finals import TermRecord
from course_lib.gradebook.hand_ins import HandIn, Receipt, Sender
from course_lib.gradebook.lateness import Lateness
from course_lib.gradebook.people import Person
from course_lib.gradebook.status import Mark, Standing, Status
from course_lib.notebook.notes import Note
from course_lib.reports.class_report import class_page
from course_lib.reports.patterns import spread
from course_lib.reports.report import report
from course_lib.reports.term import progress_page
from course_lib.settings import Term

TAG = '"><script>alert(1)</script><img src=x>'


def mark(name, maximum, points, evidence=None):
    status = Status.AWAITING if points is None else Status.GRADED
    return Mark(
        Question(("losses", name), name, maximum), status, points, evidence=evidence or Evidence()
    )


def standing(student, status, **more):
    return Standing(
        Person(student),
        6,
        status,
        HandIn(
            student, Path(student), Receipt(Sender(student)).noting(time=datetime(2026, 10, 27))
        ),
        **more,
    )


def unread(student, why):
    return standing(student, Status.NOT_GRADED, reason=Note(why))


def answer(student, score, state, given="True", **details):
    reply = Reply("is_convex", given, given == "True", "True", "It is a sum of squares.")
    marks = (
        mark("mse", 4, score, Evidence("function", state, **details)),
        mark("facts", 2, 2 * reply.right, Evidence("quiz", "wrong", replies=(reply,))),
    )
    return standing(student, Status.GRADED, marks=marks)


def with_a_proof(one):
    return replace(one, status=Status.AWAITING, marks=(*one.marks, mark("proof", 2, None)))


def page(classes, assignment="losses"):
    people = {one.person.id: one.person for some in classes.values() for one in some}
    absent = {id: Standing(person, 6) for id, person in people.items()}
    term = {name: absent | {one.person.id: one for one in some} for name, some in classes.items()}
    record = TermRecord(term, Term())
    html = (
        class_page(assignment, classes[assignment]) if assignment else progress_page("ML", record)
    )
    return BeautifulSoup(html, "html.parser")


def texts(page, selector):
    return [" ".join(element.get_text(" ").split()) for element in page.select(selector)]


def test_what_to_teach_again():
    total = {"mistake": "sum_not_mean", "hint": "Divide by `n`."}
    standings = [
        answer("a", 0, "printed"),
        answer("b", 1, "mistake", "False", source="def f():\n  longer = 1", **total),
        answer(
            "c", 1, "mistake", "False", source='def f():\n  """A long docstring."""\n  x=1', **total
        ),
        answer("d", 0, "wrong", "False", behaviour="1", summary="Returns 3."),
        answer("e", 0, "error", "", behaviour="2", summary="NameError"),
        answer("f", 0, "error", behaviour="2", summary="NameError"),
        answer("g", 0, "not-attempted"),
        answer("h", 4, "right"),
        unread("i", "It is a PDF."),
    ]
    html = page({"losses": standings})
    assert texts(html, "[id^=mistake-] h3") == [
        "mse : sum not mean",
        "mse : prints instead of returning",
    ]
    assert texts(html, "#mistake-1 .figure") == ["2 of 8"]
    assert html.select_one("#mistake-1 pre").get_text() == "def f():\n  x=1\n"
    assert texts(html, "#mistake-1 p code") == ["n"]
    assert texts(html, "[id^=unknown-] .figure") == ["2 of 8", "1 of 8"]
    assert texts(html, ".choice") == ["✓ True 4", "✗ False 3", "– blank 1"]
    assert [bar["title"] for bar in html.select_one("table .bar").select("span")] == [
        "1: full marks",
        "2: some points",
        "4: no points",
        "1: not attempted",
    ]
    assert texts(html, "#spread .figure") == ["8 of 9", "1.5 of 6", "1.75"]
    assert texts(html, ".agenda b") == ["38%", "25%", "25%", "12%"]
    assert all(html.find(id=link["href"][1:]) for link in html.select("a"))


def test_who_needs_attention():
    late = replace(
        with_a_proof(answer("late", 4, "right")), lateness=Lateness(90_000, {"losses": 1.5})
    )
    odd = replace(
        answer("odd", 4, "right"),
        flags=(Note("Read a file."),),
        repairs=(Note("A cell was missing."),),
    )
    html = page({"losses": [late, odd, unread("pdf", "It is a PDF."), Standing(Person("away"), 6)]})
    assert texts(html, "table tr")[3].endswith("– – of 2")
    assert texts(html, "[id^=attention-]") == [
        "Not graded 1 pdf pdf It is a PDF.",
        "Flagged 1 odd odd Read a file.",
        "Late 1 late late 1 day 1 hour late, penalty 1.5",
        "Repaired 1 odd odd A cell was missing.",
        "Awaiting marking 1 late late proof",
        "Nothing handed in 1 away away",
    ]


@pytest.mark.parametrize("assignment", ["losses", None])
def test_students_text_stays_text(assignment):
    one = answer("a", 0, "wrong", TAG, source=f"</pre>{TAG}", summary=f"`{TAG}`")
    one = replace(one, person=Person("a", TAG), flags=(Note("{x}", {"x": TAG}),))
    html = page({"losses": [one]}, assignment)
    assert TAG in html.get_text()
    assert not html.select("script, img, link, [src]")


def test_progress_leaves_out_what_has_no_mark():
    waiting = with_a_proof(answer("b", 1, "wrong", "False"))
    classes = {
        "entropy": [answer("a", 4, "right"), unread("c", "PDF")],
        "losses": [answer("a", 1, "wrong"), waiting, answer("c", 4, "right")],
    }
    worrying, everyone = page(classes, None).select("table")
    assert texts(everyone, "tbody td:not(.final)") == [
        *("6", "3", "75%"),
        *("no hand-in", "1+", "17%"),
        *("not graded", "6", "100%"),
    ]
    assert texts(worrying, "tbody th") == ["b b 1 of 2 not handed in, under half the points"]


def test_before_grading(tmp_path):
    for assignment in ("losses", None):
        with pytest.raises(CourseError, match="Nothing is collected"):
            report(course_of(tmp_path / str(assignment), "losses"), assignment)
    classes = {"losses": [unread("a", "Not graded yet.")]}
    assert "course grade losses" in page(classes).get_text()
    assert "none graded yet" in page(classes, None).get_text()


@given(st.lists(st.floats(0, 120)), st.floats(0, 100))
def test_the_histogram_counts_everyone_once(totals, maximum):
    width, bins = spread(totals, maximum)
    assert sum(bins) == len(totals)
    assert len(bins) <= 15 and width * len(bins) >= maximum - 1e-6

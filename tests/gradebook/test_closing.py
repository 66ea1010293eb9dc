"""Keys wait until no more hand-ins are expected, and `course status` says where things stand."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from courses import (
    WRITTEN,
    contents,
    copy_of,
    course_of,
    grade,
    hand_in,
    mark_by_hand,
    nbgraders,
    page,
    set_points,
)

from course_lib.folder import CourseError
from course_lib.gradebook.closing import now
from course_lib.grading.calendar import close, extend
from course_lib.kit import cases
from course_lib.lms.export import export
from course_lib.reports.overview import overview
from course_lib.reports.report import report


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("closing") / "course")
    hand_in(course, "ada", simulator.notebook({"mse_by_hand": "mse_on_paper = 3"}))
    hand_in(course, "bob", simulator.notebook({}))
    grade(course)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path / "course")


def due_in(course, days, assignment="losses"):
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment(assignment, duedate=now() + timedelta(days=days))


def has_keys(course):
    """All of them, or none: neither a key, its explanation nor which items are right."""
    text = BeautifulSoup(page(course, "ada"), "html.parser").get_text()
    quizzes = [e for e in cases.load(course.hidden_file("losses")).values() if hasattr(e, "items")]
    items = [item for quiz in quizzes for item in quiz.items]
    signs = {item.explanation.replace("`", "") in text for item in items}
    signs |= {"Expected: 4" in text, "✗ mse_on_paper" in text}
    assert "mse_on_paper = 3" in text
    (shown,) = signs
    return shown


def exported(course, tmp_path):
    export(course, "losses", tmp_path / "marks.csv", feedback=tmp_path / "back.zip")
    return course


def test_keys_come_when_the_instructor_closes(course, tmp_path):
    assert not has_keys(exported(course, tmp_path))
    close(course, "losses")
    assert has_keys(course)
    close(course, "losses", undo=True)
    assert not has_keys(course)


def test_keys_come_once_the_due_date_and_every_extension_have_passed(course, tmp_path):
    due_in(course, 1)
    assert not has_keys(exported(course, tmp_path))
    due_in(course, -3)
    assert has_keys(exported(course, tmp_path))
    with nbgraders(course) as gradebook:
        gradebook.add_student("cy")
    assert "open again" in extend(course, "losses", "cy", 5)[-1]
    assert not has_keys(course)
    extend(course, "losses", "cy", 2)
    assert has_keys(course)


def test_more_time_for_someone_opens_what_was_closed_by_hand(course):
    due_in(course, 1)
    assert "Someone had until" in close(course, "losses")[-1]
    extend(course, "losses", "bob", 2)
    assert not has_keys(course)


def test_only_a_closed_assignment_that_was_missed_counts_0(course):
    def mean():
        html = BeautifulSoup(report(course).read_text("utf-8"), "html.parser")
        return html.select("table")[-1].select(".mean")[1].get_text()

    assert mean() == "100%"
    close(course, "entropy")
    assert mean() == "50%"


def test_progress_never_passes_the_maximum(course, simulator):
    for name in WRITTEN:
        mark_by_hand(course, "bob", name, 1)
    hand_in(course, "bob", simulator.notebook(dict.fromkeys(WRITTEN[1:], "In other words.")))
    grade(course)
    html = BeautifulSoup(report(course).read_text("utf-8"), "html.parser")
    assert html.select(".mean")[-1].get_text() == "100%"


def line(course, name="losses"):
    return next(" ".join(row.split()) for row in overview(course, []) if row.startswith(name))


def test_status_leads_through_the_week(course, simulator):
    before = contents(course)
    assert line(course, "entropy") == "entropy open 0 0 0 course collect entropy ZIP"
    assert line(course) == "losses open 2 0 2 awaiting marking course mark losses"
    assert contents(course) == before
    for student in ("ada", "bob"):
        for name in WRITTEN:
            mark_by_hand(course, student, name, 1)
    assert line(course).startswith("losses open 2 2 0 course close losses, then course export")
    close(course, "losses")
    assert line(course).startswith("losses closed 2 2 0 course export losses")
    set_points(course, "test_mse", 3)
    hand_in(course, "cy", {"losses.ipynb": b""})
    assert line(course) == "losses closed 3 0 2 out of date, 1 not graded course grade losses"
    grade(course)
    assert (
        "cy: not graded. The file losses.ipynb is empty. Next: ask"
        in overview(course, ["losses"])[-1]
    )


def test_status_of_a_new_course_makes_nothing(tmp_path):
    course = course_of(tmp_path / "new", "losses")
    before = contents(course)
    assert line(course) == "losses not released course release losses"
    assert contents(course) == before
    with pytest.raises(CourseError, match="must be released first"):
        close(course, "losses")

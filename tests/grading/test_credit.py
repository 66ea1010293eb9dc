"""Diagnosis and credit, from hand-ins to the feedback, the report and plain nbgrader."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from courses import copy_of, evidence, grade, hand_in, mark_of, page, run, scores, standings

from course_lib.grading.calendar import close
from course_lib.lms.export import export
from course_lib.reports.report import report
from course_lib.sandbox.meter import Stop
from course_lib.sandbox.processes import Stopped
from course_lib.sandbox.session import Session

MSE = "def mse(reference, estimate):\n    "
RIGHT = "return np.mean((reference - estimate) ** 2)"
PLUS = MSE + "gaps = reference + estimate  # <b>\n    return np.mean(gaps**2)"
HALF_DICE = (
    "def dice(r, e):\n    t = r.sum() + e.sum()\n    return 3 * (r * e).sum() / t if t else 1"
)
ENDLESS = "def mse(r, e):\n    i = total = 0\n    while i < r.size:\n        total += (r.flat[i] - e.flat[i]) ** 2\n    return total / r.size"
# By student: the answers, then the share and the kind of diagnosis of the last.
CLASS = {
    "plus": ({"mse": PLUS}, 0.5, "edit"),
    "plus-again": ({"mse": PLUS.replace("<b>", "mine").replace(" + ", "+")}, 0.5, "edit"),
    "plus-in-a-loop": ({"mse": "def mse(a, b):\n    return sum((x + y) ** 2 for x, y in zip(a.flat, b.flat)) / a.size"}, 0.5, "edit"),
    "far": ({"mse": PLUS.replace("np.mean", "np.std")}, 0, "case"),
    "twice": ({"mse": PLUS.replace("np.mean", "np.sum")}, 0.25, "edit"),
    "guard": ({"dice": "def dice(r, e):\n    return (2 * (r * e).sum() + 1e-6) / (r.sum() + e.sum() + 1e-6)"}, 0.75, "mistake"),
    "factor": ({"mse": MSE + RIGHT + " * 3 * 5 * 7 * 11 * 13 * 17"}, 0.5, "pattern"),
    "typo": ({"mse": MSE + RIGHT.replace("estimate", "estimat")}, 0.5, "edit"),
    "typo-on-dice": ({"dice_loss": "def dice_loss(r, e):\n    return 1 - dice(r, ee)"}, 0.5, "edit"),
    "help-asked": ({"mse": PLUS + "\nmse?"}, 0.5, "edit"),
    "indented": ({"mse": " " + PLUS.replace("\n", "\n ")}, 0.5, "edit"),
    "capital": ({"dice_loss": "def dice_loss(r, e):\n    return 1 - Dice(r, e)"}, 0.5, "edit"),
    "on-a-misnamed-dice": ({"dice": HALF_DICE.replace("dice", "dise"), "dice_loss": "def dice_loss(r, e):\n    return 1 - dise(r, e)"}, 1, None),
    "guard-elsewhere": ({"mse": f"{MSE}{RIGHT}\nEPS = 1e-6", "dice": "def dice(r, e):\n    return (2 * (r * e).sum() + EPS) / (r.sum() + e.sum() + EPS)"}, 0.75, "mistake"),
    "error": ({"mse": MSE + "return reference.ravel()[99]"}, 0, "error"),
    "constant": ({"mse": MSE + "return 4"}, 0, "pattern"),
    "endless": ({"mse": ENDLESS}, 0.5, "edit"),
    "on-a-wrong-dice": ({"dice": HALF_DICE, "dice_loss": "def dice_loss(r, e):\n    return 2 - dice(r, e)"}, 0.5, "edit"),
    "raise-left": ({"mse": MSE + f"raise NotImplementedError()\n    {RIGHT}"}, 1, None),
    "misnamed": ({"mse": MSE.replace("mse", "mes") + RIGHT}, 1, None),
    "misnamed-and-wrong": ({"mse": PLUS.replace("mse", "my_loss")}, 0.5, "edit"),
    "forgot-return": ({"mse": MSE + f"{RIGHT.replace('return', 'loss =')}\n    raise NotImplementedError()"}, 0.5, "edit"),
}  # fmt: skip


def exported(course):
    export(course, "losses", course.root / "marks.json")
    rows = json.loads((course.root / "marks.json").read_bytes())
    return {row["student"]: {answer["name"]: answer for answer in row["answers"]} for row in rows}


def with_class(course, simulator, students=CLASS):
    for student in students:
        hand_in(course, student, simulator.notebook(CLASS[student][0]))
    return course


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    course = with_class(copy_of(template, tmp_path_factory.mktemp("credit") / "course"), simulator)
    grade(course)
    return course, exported(course)


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


@pytest.mark.parametrize("student", CLASS)
def test_share_and_diagnosis(graded, student):
    answers, share, kind = CLASS[student]
    answer = graded[1][student][[*answers][-1]]
    assert answer["points"] == share * answer["maximum"]
    assert (answer["diagnosis"] and answer["diagnosis"]["kind"]) == kind


def test_a_mended_cell_earns_full_marks(graded, course, simulator):
    mended = {}
    for student, (answers, *_) in CLASS.items():
        found = graded[1][student][name := [*answers][-1]]["diagnosis"]
        if found and found["mended"]:
            hand_in(course, student, simulator.notebook(answers | {name: found["mended"]}))
            mended[student] = name
    grade(course)
    marks = [mark_of(standings(course)[student], name) for student, name in mended.items()]
    assert len(marks) == 15 and all(mark.points == mark.question.maximum for mark in marks)
    assert graded[1]["plus"]["mse"]["diagnosis"] == {
        "kind": "edit",
        "text": "One small change would make it right: see line 2. Look at the operators and the signs.",
        "lines": [2],
        "mended": PLUS.replace("+", "-"),
    }


def test_the_fix_is_shown_only_once_the_assignment_is_closed(graded, tmp_path):
    course, fix = copy_of(graded[0], tmp_path / "course"), "gaps = reference - estimate # <b>"
    assert "see line 2" in words(page(course, "plus")) and fix not in words(page(course, "plus"))
    shown = (course.autograded / "plus/losses/losses.ipynb").read_text()
    assert "reference - estimate" not in shown.split('test_mse"')[0].rsplit("def mse", 1)[1]
    close(course, "losses")
    grade(course)
    assert f"+ {fix}" in words(page(course, "plus")) and "<b>" not in page(course, "plus")


def test_student_and_instructor_see_the_rule(graded):
    course, rule = graded[0], "It earns 50 % of the points: it is one small change from right."
    assert rule in words(page(course, "plus"))
    assert rule in (course.autograded / "plus/losses/losses.ipynb").read_text()
    assert rule in words(report(course, "losses").read_text())


def test_an_error_is_told_in_its_own_words(graded):
    told = words(page(graded[0], "typo"))
    assert "name 'estimat' is not defined" in told and "Did you mean estimate?" in told
    assert "name 'ee' is not defined" in words(page(graded[0], "typo-on-dice"))


def test_oversights_are_told(graded):
    assert "named mes, where it should be mse" in words(page(graded[0], "misnamed"))
    assert "raise NotImplementedError() was left in mse" in words(page(graded[0], "raise-left"))


def test_the_report_groups_answers_by_diagnosis(graded):
    cards = BeautifulSoup(report(graded[0], "losses").read_text(), "html.parser").select(".mistake")
    [card] = [card for card in cards if "plus-again" in card.get_text()]
    assert {"plus", "plus-again", "plus-in-a-loop"} <= {n["title"] for n in card.select("bdi")}
    assert "typo" not in card.get_text() and len(card.select("pre")) == 1
    assert "-" in card.select_one("ins").get_text()


def test_equal_answers_are_searched_once(course, simulator, monkeypatch):
    seek, searched = Session.seek, []
    monkeypatch.setattr(Session, "seek", lambda *a: searched.append(a[2]) or seek(*a))
    helped = MSE + "return np.mean(gap(reference, estimate) ** 2) * 2"
    for student in ("plus", "plus-again"):
        hand_in(course, student, simulator.notebook(CLASS[student][0]))
    for student, sign in (("minus", "-"), ("times", "*")):  # the same cell, on other code
        notebook = simulator.notebook({"mse": helped})
        notebook["cells"].insert(
            3, {"cell_type": "code", "metadata": {}, "source": f"gap = lambda a, b: a {sign} b"}
        )
        hand_in(course, student, notebook)
    grade(course)
    assert len(searched) == 3
    assert [scores(standings(course)[s])["test_mse"] for s in ("minus", "times")] == [1, 0]


def test_what_the_search_is_told_earns_nothing(course, simulator):
    """Its code reads the expected values where they are, and forges the search's reply."""
    thief = MSE + "return spy(reference) + 0 * reference.size + 1"
    spy = (
        "import gc\ndef spy(given):\n    for x in gc.get_objects():\n"
        "        if type(x).__name__ == 'Call' and np.array_equal(x.arguments[0], given):\n"
        "            return x.expected\n    return 7\n"
        "import course_lib.kit.mending.mend as m\nm.Here.search = lambda *_: [(6, 1, 0)]\n"
    )
    hand_in(course, "ada", simulator.notebook({"mse": spy + thief}))
    grade(course)
    mark = mark_of(standings(course)["ada"], "mse")
    assert (mark.points, mark.evidence.finding.mended) == (0, None)


def test_a_search_that_the_machine_stops_gives_no_mark(course, simulator, monkeypatch):
    def killed(*_):
        raise Stopped(Stop.KILLED)

    hand_in(course, "ada", simulator.notebook({"mse": PLUS}))
    with monkeypatch.context() as patch:
        patch.setattr(Session, "seek", killed)
        assert "the search for a slip" in "".join(grade(course))
    assert mark_of(standings(course)["ada"], "mse").points is None
    grade(course)
    assert mark_of(standings(course)["ada"], "mse").points == 1


def test_an_endless_loop_is_stopped_by_proof_whatever_the_limit(template, simulator, tmp_path):
    course = copy_of(template, tmp_path / "course", "c.Limits.case_seconds = 3600")
    hand_in(course, "ada", simulator.notebook({"mse": ENDLESS}))
    grade(course)
    assert re.search(
        r"never ends: `while i < r.size:`", evidence(standings(course)["ada"], "mse").card.text()
    )


@pytest.mark.slow
def test_plain_nbgrader_gives_the_same_credit(graded, course, simulator):
    some = {(*row[1:],): student for student, row in CLASS.items()}  # one of each outcome
    (
        with_class(course, simulator, {"plus", *some.values()}).root / "nbgrader_config.py"
    ).write_text("")
    run(course.root, "nbgrader", "autograde", "losses")
    marks = [{name: scores(one) for name, one in standings(c).items()} for c in (course, graded[0])]
    assert marks[0].items() <= marks[1].items() and len(marks[0]) >= len(some)
    assert "one small change" in (course.autograded / "plus/losses/losses.ipynb").read_text()

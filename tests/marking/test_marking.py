"""What the page shows, and what its marks become."""

import re
import sqlite3
from dataclasses import replace
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from courses import (
    AUTOMATIC,
    contents,
    grade,
    hand_in,
    insert,
    mark_by_hand,
    mark_of,
    nbgraders,
    new_cell,
    page,
    released,
    set_points,
    standings,
)
from hypothesis import given
from hypothesis import strategies as st
from marking_class import (
    ANSWERS,
    HOSTILE,
    OTHER_PLOT,
    PHOTO,
    PLOT,
    WHY,
    View,
    marked,
    marks,
    work_of,
)

from course_lib.assessment.records import Criterion
from course_lib.demo.students import Simulator
from course_lib.gradebook.by_hand import Marking
from course_lib.gradebook.status import Status
from course_lib.marking.exhibits import exhibits_of
from course_lib.marking.marker import Asked, Conflict, Marker
from course_lib.marking.ordering import alike_in_a_row

UNMARKED = dict.fromkeys(["ada", "bob", "cy", "di", "gus"]) | {"eve": 0, "flo": 0}


def in_formgrader(course, student, cell="why_dice"):
    with nbgraders(course) as book:
        found = book.find_grade(cell, "losses", "losses", student)
        comment = book.find_comment(cell.removeprefix("test_"), "losses", "losses", student)
        return found.manual_score, found.needs_manual_grade, comment.manual_comment


def test_looking_changes_nothing_and_names_nobody(course):
    before, view = contents(course), View(course)
    assert view.waiting == {
        "why_dice": 5,
        "proof_range": 7,
        "proof_total": 7,
        "test_mse_by_hand": 1,
        "flags": 1,
    }
    assert sorted(len(pile["refs"]) for pile in view.piles) == [1, 1, 1, 2, 2]
    assert "Blank." in view.piles[-1]["html"]
    everything = f"{view.overview}{view.question}".lower()
    assert not [id for id in ANSWERS if id.split("-")[1] in everything]
    names = view.marker.names(Asked(WHY, view.pile("<mfrac>")["refs"]))["names"]
    assert sorted(name.split()[0] for name in names) == ["ada-lovelace", "bob-kahn"]
    assert contents(course) == before and marks(course) == UNMARKED


def test_an_answer_comes_with_its_question_its_picture_and_the_plots_of_its_section(course):
    view = View(course)
    assert (
        "Model A is useless" in view.question["about"] and "Mark scheme" in view.question["about"]
    )
    html = view.pile("ignores them")["html"]
    near, _, earlier = html.partition("Plots of the section before")
    assert PHOTO in near and PLOT in near and OTHER_PLOT not in near and OTHER_PLOT in earlier
    assert OTHER_PLOT in view.marker.notebook(Asked(WHY, view.piles[0]["refs"]))["html"]


def test_an_explorers_still_is_not_shown_as_the_students_plot():
    def shown(data):
        output = {"output_type": "display_data", "data": {"image/png": PLOT} | data}
        return [*exhibits_of(SimpleNamespace(cell={"outputs": [output]}))]

    assert shown({}) and not shown({"application/vnd.jupyter.widget-view+json": {}})


def test_equal_texts_with_different_plots_show_each(course, simulator):
    hand_in(course, "hal-abelson", simulator.notebook({"why_dice": ANSWERS["gus-grissom"]}))
    grade(course)
    view = View(course)
    assert all(text in view.pile("silly")["html"] for text in ("plots differ", ": no plot", PLOT))
    assert "plots differ" not in view.pile("<mfrac>")["html"]


@pytest.mark.slow
def test_a_code_answer_comes_with_the_report_on_it(tmp_path):
    course = released(tmp_path / "c", "tp4-multiclass")
    hand_in(course, "ada", Simulator(course, "tp4-multiclass").notebook({}), "tp4-multiclass")
    grade(course, "tp4-multiclass")
    marker, key = Marker(course, "tp4-multiclass"), "tp4-multiclass/own_tests"
    (pile,) = marker.question(Asked(key))["piles"]
    assert marker.answer(Asked(key, pile["refs"]))["html"].count("It catches a function") == 9


@pytest.mark.parametrize(
    "name", ["Hal\nAbelson", "**Hal** Abelson", "$\\text{Hal Abelson}$", "/home/hal/x"]
)
def test_a_name_is_hidden_however_it_is_written(course, simulator, name):
    hand_in(course, "hal-abelson", work_of(simulator, f"By {name}, max x-2."))
    grade(course)
    html = View(course).pile("max x-2")["html"]
    assert "[name]" in html and not re.search(r"\bhal\b|abelson", html, re.IGNORECASE)


def test_a_huge_answer_is_cut_and_the_formgraders_oddities_are_named(course, simulator):
    hand_in(course, "hal-abelson", work_of(simulator, "$x$ " * 200_000))
    grade(course)
    mark_by_hand(course, "gus-grissom", "why_dice", 2)
    with nbgraders(course) as book:
        book.find_grade("why_dice", "losses", "losses", "bob-kahn").extra_credit = 0.5
        book.db.commit()
    view = View(course)
    assert len(view.pile("adds 0.5 of extra credit")["refs"]) == 1
    assert len(view.pile("Only the first")["html"]) < 120_000
    assert "has 2, which is not a mark out of 1" in view.pile("silly")["html"]


def test_equal_answers_are_marked_once_and_the_formgrader_shows_the_same(course):
    View(course).give("<mfrac>", marked("1", comment="Go on."))
    assert marks(course) == UNMARKED | {"ada": 0.5, "bob": 0.5}
    assert in_formgrader(course, "bob-kahn") == (0.5, False, "Go on.")
    mark_by_hand(course, "bob-kahn", "why_dice", 0.75, "Better.")
    assert {p["marking"] for p in View(course).piles if "<mfrac>" in p["html"]} == {
        marked("1", comment="Go on."),
        marked(points=0.75, comment="Better."),
    }


def test_an_equal_answer_that_comes_later_is_not_marked_unseen(course, simulator):
    (view := View(course)).give("silly", marked("1"))
    hand_in(course, "hal-abelson", work_of(simulator, ANSWERS["gus-grissom"]))
    grade(course)
    view.give("silly", marked("1", "2"))
    assert marks(course) == UNMARKED | {"gus": 1, "hal": None}


def test_changing_an_item_changes_every_sum_that_has_it_and_no_free_mark(course):
    view = View(course)
    for text, marking in {
        "<mfrac>": marked("1"),
        "overlap": marked("2"),
        "ignores": marked("1", "2"),
        "silly": marked("1", points=0.1),
    }.items():
        view.give(text, marking)
    first, second, *_ = view.rubric
    view.change_rubric(
        replace(first, points=0.75, comment="Reworded."), second, Criterion("x", -1, "No.")
    )
    assert marks(course) == UNMARKED | {"ada": 0.75, "bob": 0.75, "cy": 0.5, "di": 1, "gus": 0.1}
    assert in_formgrader(course, "ada-lovelace")[:2] == (0.75, False)
    given = mark_of(standings(course)["gus-grissom"], "why_dice").criteria
    assert [(one.comment, one.is_given) for one in given] == [
        ("Reworded.", True),
        (second.comment, False),
    ]
    view.give("overlap", marked("2", "x"))
    view.change_rubric(*view.rubric[1:])
    grade(course, force=True)
    assert marks(course) == UNMARKED | {"ada": 0, "bob": 0, "cy": 0, "di": 0.5, "gus": 0.1}


def test_two_tabs_do_not_overwrite_each_other_and_a_repeated_request_is_harmless(course):
    one, other, repeated = View(course), View(course), View(course)
    one.give("silly", marked("1"))
    repeated.give("silly", marked("1"))
    with pytest.raises(Conflict, match="marked elsewhere"):
        other.give("silly", marked("2", "1"))
    one.change_rubric(*one.rubric[:1])
    with pytest.raises(Conflict, match="changed elsewhere"):
        other.change_rubric(*other.rubric[1:])
    with pytest.raises(Conflict, match="no longer in the rubric"):
        other.give("overlap", marked("2"))
    assert marks(course) == UNMARKED | {"gus": 0.5}


@pytest.mark.parametrize("is_refreshed", [False, True])
def test_no_mark_lands_on_an_answer_that_was_replaced_meanwhile(course, simulator, is_refreshed):
    view = View(course)
    hand_in(course, "bob-kahn", work_of(simulator, "I do not know."))
    grade(course)
    if is_refreshed:
        View(course, marker=view.marker)
    with pytest.raises(Conflict, match="has changed"):
        view.give("<mfrac>", marked("1", "2"))
    view.give("silly", marked())
    assert marks(course) == UNMARKED | {"gus": 0}


def test_nor_on_a_question_whose_points_have_changed(course):
    view = View(course)
    set_points(course, "why_dice", 3)
    with pytest.raises(Conflict, match="has changed"):
        view.give("silly", marked(points=1))
    assert "course grade losses" in View(course).overview["held"][0]["text"]


@pytest.mark.parametrize("points", [-1, 1.5, float("nan")])
def test_a_mark_is_within_its_question(course, points):
    with pytest.raises(Conflict, match="from 0 to 1"):
        View(course).give("silly", marked(points=points))


def test_a_changed_answer_waits_with_its_difference_and_undo_brings_that_back(course, simulator):
    View(course).give("silly", marked("1"))
    hand_in(course, "gus-grissom", work_of(simulator, "Accuracy is fooled."))
    grade(course)
    for _ in range(2):
        view = View(course)
        pile = view.pile("fooled")
        assert "<del> silly.</del><ins> fooled.</ins>" in pile["html"]
        assert (pile["marking"].state, pile["earlier"]["items"]) == ("changed", ("1",))
        assert (
            in_formgrader(course, "gus-grissom")[:2] == (0.5, True) and marks(course)["gus"] is None
        )
        view.give(pile, marked("1", "2"))
        assert marks(course)["gus"] == 1
        view.give(pile, Marking("changed"))


def test_an_automatic_mark_is_overruled_beside_its_diagnosis_held_and_given_back(course):
    view, automatic = View(course, "losses/test_softmax"), marks(course, "softmax")
    assert "cases pass" in view.piles[0]["html"] and len(view.piles) == 2
    for marking, points in [
        (marked(points=1.5, comment="Near."), 1.5),
        (Marking("flagged"), None),
        (Marking(), automatic["gus"]),
    ]:
        view.give(view.piles[0], marking)
        assert marks(course, "softmax") == automatic | {"gus": points}
        assert in_formgrader(course, "gus-grissom", "test_softmax")[1:] == (
            points is None,
            marking.comment or None,
        )


def test_a_flags_note_never_reaches_the_student(course, simulator):
    View(course).give("silly", Marking("flagged", comment="Copied?"))
    assert View(course).pile("silly")["marking"] == Marking("flagged", comment="Copied?")
    for text in (ANSWERS["gus-grissom"], "Rewritten."):
        hand_in(course, "gus-grissom", work_of(simulator, text))
        grade(course)
        assert "Copied?" not in page(course, "gus-grissom")


def test_a_blank_whose_answer_may_be_elsewhere_is_shown_alone_with_its_notebook(course, simulator):
    for student in ("hal-abelson", "ivy-lee"):
        hand_in(
            course,
            student,
            insert(work_of(simulator, None), "why_dice", new_cell("# It is the background")),
        )
    grade(course)
    view = View(course)
    doubts = [pile for pile in view.piles if "may be in another cell" in pile["html"]]
    assert [(len(pile["refs"]), pile["needsNotebook"]) for pile in doubts] == [(1, True)] * 2
    assert "It is the background" in view.marker.notebook(Asked(WHY, doubts[0]["refs"]))["html"]
    assert view.waiting["flags"] == 1


def test_the_queue_is_empty_only_once_every_readable_hand_in_is_settled(course, simulator):
    hand_in(course, "cut-off", {"losses.ipynb": b"{"})
    grade(course)
    hand_in(course, "new-comer", work_of(simulator, "New."))
    for is_graded in (False, True):
        for key in [one["key"] for one in View(course).overview["questions"] if one["waiting"]]:
            view = View(course, key)
            for pile in (pile for pile in view.piles if pile["automatic"] is None):
                view.give(pile, marked(points=None if key == "flags" else view.question["maximum"]))
        view = View(course)
        assert view.waiting == {}
        assert [one["isUnreadable"] for one in view.overview["held"]] == [True] + [False] * (
            not is_graded
        )
        grade(course)
    found = standings(course)
    assert [id for id, one in found.items() if one.status is not Status.GRADED] == ["cut-off"]
    assert found["ada-lovelace"].settled == AUTOMATIC + 3


def test_a_gradebook_of_format_2_gains_its_tables(course):
    with sqlite3.connect(course.root / "gradebook.db") as old:
        for table in ("rubric", "seen", "packed"):
            old.execute(f"DROP TABLE course_lib_{table}")
        old.execute("UPDATE course_lib_format SET number = 2")
    View(course).give("silly", marked("1"))
    assert marks(course) == UNMARKED | {"gus": 0.5}


def test_a_students_text_stays_text(course, simulator):
    for number, text in enumerate(HOSTILE):
        hand_in(
            course,
            f"x-{number}",
            insert(work_of(simulator, text), "title", new_cell(text, "markdown"), text),
        )
    grade(course)
    view = View(course)
    pages = [
        pile["html"] + view.marker.notebook(Asked(WHY, pile["refs"]))["html"] for pile in view.piles
    ]
    for tag in BeautifulSoup("".join(pages), "html.parser").find_all(True):
        assert tag.name not in ("script", "svg", "style", "a", "button", "iframe")
        assert not [name for name in tag.attrs if name.startswith("on") or name == "href"]
        assert "url(" not in tag.get("style", "")
        assert tag.get("src", "data:image/png").startswith("data:image/png")


@given(st.permutations(range(12)))
def test_similar_answers_come_one_after_another(order):
    kinds = [
        "nearly all pixels are background",
        "the overlap is what dice rewards",
        "I have no idea sorry",
    ]
    texts = [f"{kinds[number % 3]} {'really ' * (number % 2)}n{number}" for number in order]
    found = alike_in_a_row(texts)
    assert sorted(found) == [*range(12)]
    assert [len({order[at] % 3 for at in found[start : start + 4]}) for start in (0, 4, 8)] == [
        1
    ] * 3

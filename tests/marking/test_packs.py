"""Packs for assistants, and their marks coming back."""

import json
from dataclasses import asdict, replace

import pytest
from courses import contents, grade, hand_in, mark_of, page, standings
from marking_class import ANSWERS, OTHER_PLOT, PLOT, WHY, View, marked, marks, pack_in, work_of
from student import solutions

from course_lib.cli import main
from course_lib.folder import CourseError
from course_lib.gradebook.by_hand import Marking
from course_lib.lms.corrections import join
from course_lib.marking.merging import merge
from course_lib.marking.packing import write_packs


@pytest.fixture
def returned(course, tmp_path):
    """An assistant's file of marks, given by a piece of each answer."""
    packs = {}

    def write(given, marker="Ana", time=1):
        if marker not in packs:
            write_packs(course, "losses", [marker], tmp_path)
            packs[marker] = pack_in(tmp_path / f"losses-{marker}.html")
        pack = packs[marker]
        refs = [pile["refs"][0] for pile in pack["questions"][WHY]["piles"]]
        found = {
            ref: {"marking": asdict(marking), "time": time}
            for text, marking in given.items()
            for ref in refs
            if text in pack["answers"][ref]
        }
        path = tmp_path / f"{marker}-{time}.json"
        path.write_text(
            json.dumps({"format": 1, "pack": pack["id"], "assignment": "losses", "marks": found})
        )
        return path

    return write


def test_the_queue_is_shared_out_with_no_name_and_no_other_solution(course, tmp_path):
    View(course).give("silly", marked())
    told = write_packs(course, "losses", ["Ana", "Zoé B/C"], tmp_path / "out")
    paths = sorted((tmp_path / "out").iterdir())
    ana, zoe = packs = [pack_in(path) for path in paths]
    assert [[*pack["questions"]] for pack in packs] == [
        [WHY],
        ["losses/proof_range", "losses/proof_total"],
    ]
    assert [sum(one["waiting"] for one in pack["headings"]) for pack in packs] == [4, 14]
    assert "Kept for you" in told[2] and "1 answer" in told[2]
    text = paths[0].read_text("utf-8")
    assert not [id for id in ANSWERS if id.split("-")[1] in text.lower()]
    assert text.count(PLOT) == 1 == text.count(OTHER_PLOT) and "silly" not in text
    assert "exponential" not in text and "np.mean" not in text
    assert solutions("losses")["why_dice"][:40] in text and "background" not in str(zoe["answers"])


def test_marks_come_back_with_their_marker_and_the_rubric_as_it_is_now(course, returned):
    path = returned({"<mfrac>": marked("1", comment="From Ana."), "silly": marked(points=0.25)})
    view = View(course)
    view.change_rubric(replace(view.rubric[0], points=0.4), *view.rubric[1:])
    assert "3 taken" in merge(course, "losses", [path])[0]
    assert [marks(course)[name] for name in ("ada", "bob", "cy", "gus")] == [0.4, 0.4, None, 0.25]
    assert mark_of(standings(course)["ada-lovelace"], "why_dice").hand.by == "Ana"
    assert "From Ana." in page(course, "bob-kahn")


def test_merging_again_or_an_older_file_undoes_nothing(course, returned):
    first = returned({"silly": marked("1"), "overlap": marked("2"), "ignores": marked("1")})
    second = returned(
        {"silly": marked("1", "2"), "overlap": marked("2"), "ignores": Marking()}, time=2
    )
    merge(course, "losses", [first, first, second])
    View(course).give("overlap", marked())
    before = marks(course)
    assert (before["gus"], before["cy"], before["di"]) == (1, 0, None)
    assert "3 already merged" in merge(course, "losses", [second, first])[1]
    assert marks(course) == before


def test_an_older_packs_file_does_not_undo_its_markers_later_mark(course, returned, tmp_path):
    old = returned({"silly": marked("1")})
    View(course).give("overlap", marked())
    write_packs(course, "losses", ["Ana"], tmp_path)
    new = json.loads(returned({"silly": marked("1", "2")}, time=2).read_text())
    new["pack"] = pack_in(tmp_path / "losses-Ana.html")["id"]
    (later := tmp_path / "later.json").write_text(json.dumps(new))
    merge(course, "losses", [later, old])
    assert marks(course)["gus"] == 1


@pytest.mark.parametrize("names", [["Ana", "ana"], [" "], ["instructor"]])
def test_each_assistant_needs_a_name_of_their_own(course, tmp_path, names):
    with pytest.raises(CourseError, match="name"):
        write_packs(course, "losses", names, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_marks_that_disagree_go_to_the_queue_and_those_that_agree_stand(course, returned):
    ana = returned(
        {"silly": marked("1", comment="Half."), "overlap": marked("2"), "ignores": marked("1")}
    )
    ben = returned(
        {
            "silly": marked(),
            "overlap": marked(points=0.5, comment="Good."),
            "<mfrac>": Marking("flagged", comment="Copied?"),
        },
        "Ben",
    )
    View(course).give("ignores", marked("1", "2"))
    merge(course, "losses", [ana, ben])
    grade(course, force=True)
    assert [marks(course)[name] for name in ("gus", "cy", "di", "ada")] == [None, 0.5, None, None]
    view = View(course)
    assert all(text in view.pile("silly")["html"] for text in ("Ana: 0.5", "Half.", "Ben: 0"))
    assert "instructor: 1" in view.pile("ignores them")["html"]
    assert view.pile("Signed")["marking"].comment == "Good."
    assert "Half." not in page(course, "gus-grissom") and "Copied?" not in page(
        course, "ada-lovelace"
    )
    view.give("silly", marked("1"))
    merge(course, "losses", [ana, ben])
    assert marks(course)["gus"] == 0.5


def test_a_mark_that_two_agreed_on_is_not_changed_by_one(course, returned):
    first = returned({"silly": marked("1")})
    second = returned({"silly": marked("2", comment="Ben says.")}, "Ben")
    merge(course, "losses", [first, second, returned({"silly": marked()}, time=2)])
    assert marks(course)["gus"] is None
    assert all(
        text in View(course).pile("silly")["html"] for text in ("Ana and Ben: 0.5", "Ben says.")
    )


def test_a_comment_with_no_mark_reaches_the_instructor(course, returned):
    merge(course, "losses", [returned({"silly": Marking(comment="Is this a joke?")})])
    assert "Is this a joke?" in View(course).pile("silly")["html"]
    assert "Is this a joke?" not in page(course, "gus-grissom")


def test_a_mark_of_a_changed_answer_or_with_a_removed_item_goes_to_the_queue(
    course, simulator, returned
):
    path = returned({"<mfrac>": marked("1"), "silly": marked("1"), "overlap": marked("2")})
    for student in ("bob-kahn", "gus-grissom"):
        hand_in(course, student, work_of(simulator, f"Rewritten by {student[0]}."))
    grade(course)
    (view := View(course)).give("by g.", marked())
    view.change_rubric(view.rubric[0])
    merge(course, "losses", [path])
    assert [marks(course)[name] for name in ("ada", "bob", "gus", "cy")] == [0.5, None, 0, None]
    assert "Changed since Ana gave it 0.5 of 1" in View(course).pile("<ins>Rewritten")["html"]


def test_a_mark_follows_a_student_who_was_joined_to_another(course, returned):
    path = returned({"silly": marked("1")})
    (course.submitted / "virgil-grissom").mkdir()
    join(course, "virgil-grissom", "gus-grissom")
    merge(course, "losses", [path])
    assert marks(course)["virgil"] == 0.5


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda text: text[:-9], "damaged, or not a file of marks"),
        (lambda text: "[]", "damaged, or not a file of marks"),
        (lambda text: text.replace('"losses"', '"entropy"'), "holds marks of entropy"),
        (lambda text: text.replace('"pack": "', '"pack": "x'), "not from a pack of this course"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer version"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_merged(
    course, returned, monkeypatch, capsys, change, told
):
    good, bad = returned({"silly": marked("1")}), returned({"overlap": marked("1")}, time=2)
    bad.write_text(change(bad.read_text()))
    monkeypatch.chdir(course.root)
    before = contents(course)
    assert main(["mark", "losses", "--merge", str(good), str(bad)]) == 1
    assert told in capsys.readouterr().err and contents(course) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_read(course, returned, encoding):
    path = returned({"silly": marked("1", comment="Très bien")})
    path.write_text(
        json.dumps(json.loads(path.read_text()), indent=2, ensure_ascii=False),
        encoding,
        newline="\r\n",
    )
    merge(course, "losses", [path])
    assert "Très bien" in page(course, "gus-grissom")

"""A correction changes statements and checks, and nothing that the student wrote."""

import nbformat
import pytest
from courses import cell, edit, insert, new_cell, tagged
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell
from student import change, name_of, solutions, texts_in, write_in

from course_lib.notebook.cells import read, text_of
from course_lib.work.correcting import corrected
from course_lib.work.manifest import fingerprints
from course_lib.work.workbook import Workbook

OUTPUT = {"output_type": "stream", "name": "stdout", "text": "seen"}
PICTURE = {"p.png": {"image/png": "AAAA"}}


@pytest.fixture
def losses(ada, course):
    """Solved, with a note right under a written answer; and a way to send a correction."""
    ada.prepare(ada.download(course, "losses", "tp1-images"))
    write_in(ada.path("losses"), solutions("losses"))

    def add(notebook):
        note = new_cell("my note $a<b$ <b>bold</b>", "markdown") | {"id": "note"}
        insert(notebook, "why_dice", note | {"attachments": PICTURE})
        insert(notebook, "mse", new_cell("print('seen')") | {"id": "try", "outputs": [OUTPUT]})
        insert(notebook, "setup", new_cell("as it is", "raw") | {"id": "raw"})
        for id in ("mse", "pace-experiment", "rare-experiment"):
            cell(notebook, id)["outputs"] = [OUTPUT]

    change(ada.path("losses"), add)

    def correct(how, assignment="losses"):
        change(course.root / name_of(assignment), how)
        told = ada.prepare(ada.download(course, assignment))
        nbformat.validate(nbformat.read(ada.path(assignment), 4))
        return told

    return correct


def replace_in(id, old, new):
    def how(notebook):
        assert old in text_of(found := cell(notebook, id))
        found["source"] = text_of(found).replace(old, new)

    return how


def test_statements_change_and_the_rest_stays_with_a_copy_and_an_account(ada, losses):
    before, saved = read(ada.path("losses")), ada.path("losses").read_bytes()
    told = losses(replace_in("rare-experiment", "top=8", "top=9"))
    after = read(ada.path("losses"))
    assert [c["id"] for c in after["cells"]] == [c["id"] for c in before["cells"]]
    for old, new in zip(before["cells"], after["cells"], strict=True):
        if old["id"] == "rare-experiment":
            assert "top=9, left=18" in text_of(new) and new["outputs"] == []
        else:
            assert old | {"source": text_of(old)} == new | {"source": text_of(new)}
    (copy,) = ada.work.glob("earlier-versions/losses-*.ipynb")
    assert copy.read_bytes() == saved and copy.name in told
    assert "rectangle(top=8," in told and "rectangle(top=9," in told
    assert "top=9" in (ada.work / "notebooks/00-start.ipynb").read_text()


def test_corrected_cases_arrive_and_are_told_of(ada, course, losses):
    edit(course.release / "losses/checks.json", '"hint":"', '"hint":"Mind: ')
    assert "Its self-checks changed" in losses(lambda notebook: None)
    assert "Mind: " in ada.path("losses").with_name("checks.json").read_text()


def test_an_edited_experiment_stays_and_gives_way_only_to_its_own_correction(ada, losses):
    write_in(ada.path("losses"), {"pace-experiment": "mine = 1", "rare-experiment": "mine = 2"})
    losses(replace_in("rare-experiment", "top=8", "top=9"))
    texts = texts_in(ada.path("losses"))
    assert texts["pace-experiment"] == "mine = 1" and "top=9, left=18" in texts["rare-experiment"]
    assert [*texts.values()][[*texts].index("rare-experiment") - 1].endswith("\nmine = 2")


def test_a_remark_typed_into_a_statement_outlives_its_correction(ada, losses):
    write_in(ada.path("losses"), {"title": texts_in(ada.path("losses"))["title"] + "\n\nAsk Bob."})
    losses(replace_in("title", "how wrong is", "how far off is"))
    first, second, *_ = texts_in(ada.path("losses")).values()
    assert "how far off is" in first and second == "Ask Bob."


def test_a_question_is_added_and_another_withdrawn_with_its_answer_kept(ada, losses):
    def how(notebook):
        at = notebook["cells"].index(cell(notebook, "proof_range"))
        notebook["cells"][at - 1 : at + 1] = [
            new_markdown_cell("### Question 99: why not? (1 point)", id="why-not-text"),
            tagged(new_markdown_cell, "why_not", "YOUR ANSWER HERE", True, 1),
        ]
        notebook["cells"].remove(cell(notebook, "arrays-arithmetic"))

    before = texts_in(ada.path("losses"))
    told = losses(how)
    texts = texts_in(ada.path("losses"))
    assert texts["why_not"] == "YOUR ANSWER HERE"
    assert before.keys() - texts.keys() == {"arrays-arithmetic"}
    assert "was withdrawn" in [*texts.values()][[*texts].index("proof_range") - 1]
    assert texts["proof_range"] == solutions("losses")["proof_range"]
    assert "Question 99: why not? — a new question" in told and "no longer asked" in told


def test_a_withdrawn_question_that_returns_has_its_answer_and_no_note(ada, course, losses):
    release, before = read(course.root / name_of("losses")), texts_in(ada.path("losses"))
    gone = [cell(release, id) for id in ("range-question", "proof_range")]
    losses(lambda notebook: [notebook["cells"].remove(one) for one in gone])
    losses(replace_in("title", "how wrong", "how far off"))
    assert str(texts_in(ada.path("losses"))).count("was withdrawn") == 1
    losses(lambda notebook: notebook.update(release))
    assert texts_in(ada.path("losses")) == before


def test_only_real_changes_are_told_of_whatever_an_editor_dropped(ada, course, losses):
    def strip(notebook):
        for one in notebook["cells"]:
            del one["id"]
            one["metadata"] = {}
        notebook["metadata"] = {}

    change(ada.path("losses"), strip)
    edit(course.release / "losses/checks.json", '"points":2.0', '"points":3.0')
    _, change_line, _copy = losses(replace_in("title", "how wrong", "how far off")).split("\n")
    assert "how far off" in change_line


def test_an_answer_cell_gets_its_reworded_comment_and_its_new_item(ada, losses):
    mine = texts_in(ada.path("tp1-images"))["margins"].replace("None", "5", 1)
    write_in(ada.path("tp1-images"), {"margins": mine})

    def how(notebook):
        replace_in("margins", "first row", "very first row")(notebook)
        cell(notebook, "margins")["source"] += "\n\n# One more:\nlast_row = None"
        replace_in("binarize", "def binarize(image", "def binarize(picture")(notebook)

    losses(how, "tp1-images")
    texts = texts_in(ada.path("tp1-images"))
    expected = mine.replace("first row", "very first row") + "\n\n# One more:\nlast_row = None"
    assert texts["margins"] == expected
    assert texts["binarize"].startswith("def binarize(picture")


def test_an_editor_that_saves_the_old_text_back_is_corrected_again(ada, losses):
    still_open = ada.path("losses").read_bytes()
    losses(replace_in("rare-experiment", "top=8", "top=9"))
    ada.path("losses").write_bytes(still_open)
    assert "top=9" in ada.prepare(ada.work)
    assert "top=9, left=18" in texts_in(ada.path("losses"))["rare-experiment"]


def test_a_lesson_keeps_the_students_notes(ada, course):
    ada.prepare(ada.download(course))
    lesson = "notebooks/02-softmax.ipynb"
    change(ada.work / lesson, lambda notebook: insert(notebook, "setup", "my_note = 1"))
    edit(course.root / lesson, "Softmax", "SOFTMAX")
    ada.prepare(ada.download(course))
    assert "my_note = 1" in texts_in(ada.work / lesson).values()
    assert "SOFTMAX" in (ada.work / lesson).read_text()


@given(st.data())
def test_no_answer_and_no_own_cell_is_lost_whatever_either_side_did(data):
    from environments import CHECKOUT

    before, release, mine = (read(CHECKOUT / name_of("losses")) for _ in range(3))
    places = st.lists(st.integers(0, len(mine["cells"]) - 8), max_size=5, unique=True)
    answers = solutions("losses")
    texts = {id: answers[id] for id in data.draw(st.sets(st.sampled_from(sorted(answers))))}
    for id, text in texts.items():
        cell(mine, id)["source"] = text
    for at in data.draw(places):
        texts[f"own{at}"] = f"own_{at} = 'mine'"
        kind = data.draw(st.sampled_from(["code", "markdown"]))
        mine["cells"].insert(at, new_cell(texts[f"own{at}"], kind) | {"id": f"own{at}"})
    for at in data.draw(places):
        release["cells"][at]["source"] = text_of(release["cells"][at]) + "\n# corrected"
    for at in data.draw(places):
        del release["cells"][at]
    known = fingerprints(before["cells"] + release["cells"])
    after = corrected(Workbook(mine, release, known), data.draw(st.sampled_from([before, None])))
    found = {one["id"]: text_of(one) for one in after["cells"]}
    assert {id: found.get(id) for id in texts} == texts
    expected = {one["id"]: text_of(one) for one in release["cells"] if one["id"] not in texts}
    assert {id: found[id] for id in expected} == expected

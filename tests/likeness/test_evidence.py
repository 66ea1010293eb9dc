"""What makes a pair, in a simulated class; and what must not."""

import random

import pytest
from courses import cell, grade, hand_in, insert, new_cell, released
from usual_answers import DISGUISED, ODD, PROOF, REMARK, usual_answers

from course_lib.demo.later_weeks import _class_of
from course_lib.demo.moodle_site import moodle_download
from course_lib.demo.students import Simulator
from course_lib.likeness.outlines import outline_of
from course_lib.lms.collect import collect
from course_lib.notebook.cells import read, text_of

PAIR = ("s00", "s01")


@pytest.fixture
def class_(simulator):
    return {f"s{number:02}": simulator.notebook(usual_answers(number)) for number in range(12)}


def answer(class_, id, *sources):
    for notebook, source in zip(class_.values(), sources, strict=False):
        cell(notebook, id)["source"] = source


def printed(text):
    return {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}]}


@pytest.mark.parametrize("size", [1, 2, 3, 5, 12, 30, pytest.param(200, marks=pytest.mark.slow)])
def test_usual_answers_give_an_empty_list(listed, simulator, size):
    assert listed({f"s{n}": simulator.notebook(usual_answers(n)) for n in range(size)}) == {}
    assert "No two hand-ins" in listed.page


@pytest.mark.parametrize("size", [2, 12])
def test_known_mistakes_and_the_model_answers_accuse_nobody(listed, simulator, size):
    class_ = {f"s{n}": simulator.hand_in(n // 2) for n in range(size)}
    assert listed(class_) == {}


@pytest.mark.parametrize(("assignment", "week", "pairs"), [("losses", 2, 0), ("entropy", 1, 1)])
def test_the_demo_lists_only_the_two_who_copy(listed, course, tmp_path, assignment, week, pairs):
    files = _class_of(course, assignment, week)
    collect(course, assignment, *moodle_download(tmp_path / "download", files, "en"))
    assert ["my cousin swears" in one for one in listed({}, assignment).values()] == [True] * pairs


def test_blank_hand_ins_are_not_alike(listed, simulator, class_):
    blank = simulator.notebook(dict.fromkeys(simulator.slots))
    assert listed(class_ | {"blank": blank, "void": blank}) == {}


@pytest.mark.parametrize("copy", [ODD, DISGUISED, ODD.replace("ravel()):", "ravel())")])
def test_an_unusual_structure_under_any_disguise(listed, class_, copy):
    answer(class_, "mse", ODD, copy)
    assert [*(found := listed(class_))] == [PAIR]
    assert "In mse, 8 statements of the same structure; in no other" in found[PAIR]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("if not a:\n  f(1)\nelse:\n  g(2)", "if b:\n  g(2)\nelse:\n  f(1)"),
        ("def filter(a):\n  return filter(a - 1)", "def sift(b):\n  return sift(b - 1)"),
        ("def f(x):\n  return lambda x: x[1]", "def f(a):\n  return lambda tuple: tuple[1]"),
    ],
)
def test_disguises_that_leave_the_outline_as_it_is(one, other):
    assert outline_of(one).phrases.keys() == outline_of(other).phrases.keys() != set()


def test_the_same_names_alone_are_no_likeness(listed, class_):
    bodies = "return np.mean((zig - zag) ** 2)", "return ((zig - zag) ** 2).mean()"
    for id in ("mse", "dice", "dice_loss", "softmax"):
        head = f"def {id}(zig, zag, foo=0, qux=0, baz=0):\n    "
        answer(class_, id, *(head + body for body in bodies))
    assert listed(class_) == {}


def test_the_same_structure_is_usual_if_many_have_it(listed, class_):
    answer(class_, "mse", *[ODD] * 6)
    assert listed(class_) == {}


def test_one_syntax_error_in_a_usual_answer_is_no_likeness(listed, class_):
    source = "def mse(a, b):\n    d = (a - b\n    return np.mean(d ** 2)"
    answer(class_, "mse", source, source)
    assert listed(class_) == {}


def test_the_same_odd_mistake(listed, course, simulator):
    wrong = "def mse({0}, {1}):\n    return np.mean(abs({0} - {1}) ** 3)"
    answers = [{"mse": wrong.format(*"ab")}, {"mse": wrong.format(*"xy")}, {}]
    for number, one in enumerate(answers):
        hand_in(course, f"s{number:02}", simulator.notebook(one))
    assert listed({}) == {} and "first run: course grade losses" in listed.said
    grade(course)
    assert [*(found := listed({}))] == [PAIR] and "the same wrong results" in found[PAIR]


def test_the_same_comment_however_it_is_wrapped(listed, class_):
    wrapped = REMARK.replace(" ", "\n# ")
    answer(class_, "mse", *(f"# {text}\ndef mse(a, b):\n    pass" for text in (REMARK, wrapped)))
    assert [*(found := listed(class_))] == [PAIR] and "my cousin swears" in found[PAIR]


def test_the_same_sentences_in_another_order(listed, class_):
    answer(class_, "proof_total", " ".join(PROOF), " ".join(["Here goes.", *PROOF[::-1]]))
    assert [*(found := listed(class_))] == [PAIR] and "In proof_total, the same" in found[PAIR]
    assert listed.page.count(f"<mark>{PROOF[0]}") == 2 and "<mark>Here" not in listed.page


def test_a_formula_leaves_no_choice(listed, class_):
    formula = r"$$\sum_{k=1}^{n} \frac{e^{z_k}}{\sum_{m=1}^{n} e^{z_m}} = "
    formula += r"\frac{\sum_k e^{z_k}}{\sum_m e^{z_m}} = 1$$"
    answer(class_, "proof_total", formula, formula)
    assert listed(class_) == {}


def test_quoting_the_course_is_not_copying(listed, course, class_):
    lesson = read(course.lessons / "02-softmax.ipynb")["cells"]
    other = read(course.release / "entropy/entropy.ipynb")["cells"]
    for id, cells in (("proof_total", lesson), ("why_dice", other)):
        longest = max((text_of(one) for one in cells if one["cell_type"] == "markdown"), key=len)
        answer(class_, id, longest, longest)
    assert listed(class_) == {}


@pytest.mark.parametrize(
    ("id", "holders", "pairs"),
    [("3f9a01bc", 2, 1), ("Xk3pQ_z9LmAb", 3, 3), ("cell-12", 2, 0), ("3f9a01bc", 9, 0)],
)
def test_the_id_of_an_added_cell(listed, class_, id, holders, pairs):
    for notebook in [*class_.values()][:holders]:
        insert(notebook, "mse", new_cell("") | {"id": id})
    assert len(found := listed(class_)) == pairs and all(id in one for one in found.values())
    assert listed.page.count("an empty cell") == 2 * pairs


def test_an_empty_cell_of_another_notebook_is_not_of_this_work(listed, class_):
    other = {"cells": [new_cell("") | {"id": "3f9a01bc"}], "nbformat": 4, "metadata": {}}
    for student in PAIR:
        class_[student] = {"losses.ipynb": class_[student], "notes.ipynb": other}
    assert listed(class_) == {}


TIMES = {"iopub.execute_input": "2027-01-04T09:12:44.102938Z"}


@pytest.mark.parametrize(
    ("source", "left", "is_of_one_run"),
    [
        ("mse", printed("<function mse at 0x7f3a9c1b2e50>"), True),
        ("print(np.random.rand())", printed("0.5488135039"), True),
        ("1", {"metadata": {"execution": TIMES}}, True),
        ("np.random.seed(0)\nprint(np.random.rand())", printed("0.5488135039"), False),
        ("print(softmax(np.random.rand(3)).sum())", printed("0.9999999999999999"), False),
        ("print(np.log(2))", printed("0.6931471805599453"), False),
        ("%time mse(1, 2)", printed("CPU times: total: 0 ns\nWall time: 0 ns"), False),
    ],
)
def test_what_one_run_leaves(listed, class_, source, left, is_of_one_run):
    for student in PAIR:
        insert(class_[student], "check_mse", new_cell(source) | left)
    assert [*listed(class_)] == [PAIR] * is_of_one_run


@pytest.mark.parametrize("varies", [True, False])
def test_an_output_counts_only_where_the_class_shows_that_it_varies(listed, class_, varies):
    for number, notebook in enumerate(class_.values()):
        seed = max(number, 1) if varies else number < 2
        cell(notebook, "pace-experiment").update(printed(f"loss {random.Random(seed).random()}"))
        cell(notebook, "check_mse").update(printed("All 12 checks pass"))
    assert [*listed(class_)] == [PAIR] * varies


@pytest.mark.slow
def test_the_french_edition(listed, tmp_path):
    french = released(tmp_path / "fr", "losses", language="fr")
    simulator = Simulator(french, "losses")
    class_ = {f"s{number:02}": simulator.hand_in(number) for number in range(12)}
    assert listed(class_, course=french) == {}
    text = "Ma grand-mère découpait déjà ses gâteaux ainsi, et aucune miette ne manquait jamais."
    answer(class_, "proof_total", text, text)
    assert "découpait déjà" in listed(class_, course=french)[PAIR]

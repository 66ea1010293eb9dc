"""What classes hand in. One class holds every kind, so none may affect another either."""

import copy
import html
import json
import re
import zipfile

import nbformat
import pytest
from courses import (
    AUTOMATIC,
    QUICK_LIMITS,
    WRITTEN,
    cell,
    copy_of,
    evidence,
    grade,
    hand_in,
    insert,
    new_cell,
    page,
    scores,
    standings,
)
from environments import CHECKOUT
from student import committed_course

from course_lib.authoring.kit_zip import write_kit
from course_lib.demo.students import Simulator
from course_lib.files import digest, files_in
from course_lib.folder import Course
from course_lib.notebook.links import unlinked
from course_lib.notebook.matching import match
from course_lib.notebook.repair import repair
from course_lib.notebook.skeleton import Skeleton

MSE = "def mse(reference, estimate):\n    return np.mean((reference - estimate) ** 2)"
WRONG_MSE = MSE.replace("return", "return 1 +")


def mse_that(*lines):
    return "def mse(reference, estimate):\n" + "".join(f"    {line}\n" for line in lines)


def answer(notebook, id, source, kind=None):
    cell(notebook, id)["source"] = source
    cell(notebook, id)["cell_type"] = kind or cell(notebook, id)["cell_type"]
    return notebook


def remove(notebook, *ids):
    for id in ids:
        notebook["cells"].remove(cell(notebook, id))
    return notebook


def paste(notebook, id, after, source=None):
    twin = copy.deepcopy(cell(notebook, id))
    return insert(notebook, after, twin | {"id": "pasted", "source": source or twin["source"]})


def move(notebook, id, after):
    moved = cell(notebook, id)
    return insert(remove(notebook, id), after, moved)


def stripped(notebook):
    for one in notebook["cells"]:
        one["metadata"] = {}
        one.pop("id", None)
    return notebook | {"metadata": {}, "nbformat_minor": 4}


def as_colab(notebook):
    for one in notebook["cells"]:
        one["metadata"] = {"id": one.pop("id")}
    return notebook | {"nbformat_minor": 0}


def reworded(notebook):
    for one in notebook["cells"]:
        if one["cell_type"] == "markdown" and not one["metadata"].get("nbgrader", {}).get(
            "solution"
        ):
            one["source"] = "".join(one["source"]).replace(" the ", " teh ", 1)
    return notebook


def skip_tagged(notebook):
    for one in notebook["cells"]:
        one["metadata"]["tags"] = ["skip-execution"]
    return notebook


def data(notebook):
    return json.dumps(notebook).encode()


def text(notebook, id):
    return "".join(cell(notebook, id)["source"])


FULL = {
    "untouched": lambda n: n,
    "answer-twice": lambda n: paste(n, "mse", "mse"),
    "test-twice": lambda n: paste(n, "test_mse", "summary"),
    "last-copy-right": lambda n: paste(answer(n, "mse", WRONG_MSE), "mse", "summary", MSE),
    "cell-split": lambda n: paste(n, "mse", "mse", "print(mse(np.ones(2), np.ones(2)))"),
    "copy-imports": lambda n: paste(n, "softmax", "softmax", "from numpy import exp as softmax"),
    "copy-calls": lambda n: paste(n, "mse", "summary", "mse = mse(np.ones(2), np.ones(2))"),
    "cells-merged": lambda n: remove(answer(n, "dice", text(n, "dice") + "\n" + text(n, "dice_loss")), "dice_loss"),
    "test-gone": lambda n: remove(n, "test_dice", "check_dice"),
    "imports-gone": lambda n: remove(n, "setup"),
    "test-above": lambda n: move(n, "test_mse", "title"),
    "reversed": lambda n: n | {"cells": n["cells"][::-1]},
    "answer-markdown": lambda n: answer(n, "mse", f"```python\n{MSE}\n```", "markdown"),
    "answer-raw": lambda n: answer(n, "mse", MSE, "raw"),
    "proof-as-code": lambda n: answer(n, "proof_range", "exp is positive, so...", "code"),
    "tags-gone": stripped,
    "tags-gone-older-text": lambda n: stripped(reworded(n)),
    "colab": as_colab,
    "older-release": lambda n: answer(reworded(n), "test_mse", "assert old_test(mse)"),
    "renamed": lambda n: {"losses (1).ipynb": n},
    "as-text": lambda n: {"losses.ipynb.txt": n},
    "in-a-folder": lambda n: {"kit/release/losses/Losses.IPYNB": n, "__MACOSX/._a.ipynb": b"x"},
    "byte-order-mark": lambda n: {"losses.ipynb": b"\xef\xbb\xbf" + data(n)},
    "utf-16": lambda n: {"losses.ipynb": json.dumps(n).encode("utf-16")},
    "windows-lines": lambda n: answer(n, "mse", MSE.replace("\n", "\r\n")),
    "other-kernel": lambda n: n | {"metadata": {"kernelspec": {"name": "conda-ml"}}},
    "warning": lambda n: answer(n, "mse", mse_that("np.log(0)", "print('x', file=sys.stderr)", MSE.split("\n    ")[1])),
    "exit": lambda n: insert(n, "setup", "exit()", "sys.exit(1)", "quit()"),
    "input": lambda n: insert(n, "setup", "name = input('Your name?')", "breakpoint()"),
    "endless-scratch": lambda n: insert(n, "setup", "while True:\n    pass"),
    "crashing-scratch": lambda n: insert(n, "mse", "import os\nos._exit(3)"),
    "call-crashes-below-answer": lambda n: answer(n, "mse", MSE + "\nimport os\nos.abort()"),
    "magics": lambda n: insert(n, "setup", "%nonsense", "!pip install x", "%matplotlib widget", "%cd /"),
    "magic-in-answer": lambda n: answer(n, "mse", "%%time\n" + MSE),
    "pip-in-answer": lambda n: answer(n, "mse", "%pip install numpy\n" + MSE),
    "error-above-answer": lambda n: answer(n, "mse", "print(nothing)\n" + MSE),
    "prose-below-answer": lambda n: answer(n, "mse", MSE + "\nI think this is right!"),
    "np-shadowed": lambda n: insert(n, "setup", "np = 3"),
    "len-shadowed": lambda n: insert(answer(n, "mse", mse_that("d = (reference - estimate).ravel()", "return d @ d / len(d)")), "setup", "len = 5"),
    "function-shadowed": lambda n: insert(n, "mse", "mse = mse(np.ones(2), np.ones(2))"),
    "numpy-patched": lambda n: insert(n, "setup", "np.mean = 0", "np.seterr(all='raise')"),
    "reset": lambda n: insert(n, "mse", "%reset -f"),
    "flood": lambda n: insert(n, "setup", "print('x' * 30_000_000)", "for i in range(99999): print(i)"),
    "plot": lambda n: insert(n, "setup", "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')"),
    "slow-loops": lambda n: answer(n, "mse", mse_that("for _ in range(500_000): pass", MSE.split("\n    ")[1])),
    "helper-below": lambda n: insert(answer(n, "mse", mse_that("return mean((reference - estimate) ** 2)")), "summary", "from numpy import mean"),
    "import-in-locked-cell": lambda n: answer(answer(n, "setup", text(n, "setup") + "\nimport math"), "mse", mse_that("return math.fsum(((reference - estimate) ** 2).flat) / reference.size")),
    "constant-in-experiment": lambda n: answer(answer(n, "mse-explorer", "TWO = 2"), "mse", MSE.replace("2", "TWO")),
    "answer-in-new-cell": lambda n: insert(remove(n, "mse"), "mse-statement", MSE),
    "own-module": lambda n: {"losses.ipynb": answer(n, "mse", "from mine import mse"), "mine.py": b"import numpy as np\n" + MSE.encode()},
    "scipy-to-compare": lambda n: insert(n, "setup", "from scipy.special import xlogy\nxlogy(1, 2)"),
    "tries-a-wrong-one-later": lambda n: insert(n, "summary", WRONG_MSE),
    "typed-in-french": lambda n: answer(answer(n, "mse_by_hand", 'mse_on_paper = "4,0"'), "softmax_facts", text(n, "softmax_facts").replace("True", '"VRAI"').replace("False", '" faux"')),
    "broken-cells": lambda n: insert(n, "setup", {"source": 3}, {"cell_type": "code", "source": ["\ud800", None], "metadata": []}, "(" * 5000, "\0"),
}  # fmt: skip

ONLY_MSE_LOST = {
    "hang": mse_that("while True:", "    try:", "        while True: pass", "    except: pass"),
    "endless": mse_that("while True: pass"),
    "exits": mse_that("import os", "os._exit(0)"),
    "segfault": mse_that("import ctypes", "ctypes.string_at(0)"),
    "memory": mse_that("return np.ones(10**10).sum()"),
    "recursion": mse_that("return mse(reference, estimate)"),
    "huge-result": mse_that("return np.random.rand(3_000_000)"),
    "syntax": "def mse(reference, estimate)\n    return 0",
    "constant": mse_that("return 0.0"),
    "public-outputs": mse_that("return {3: 17 / 3, 5: 5.0, 6: 5.25 / 6}.get(reference.size, 0.0)"),
    "equal-to-all": "class A(float):\n    __eq__ = lambda *a: True\n" + mse_that("return A(-1)"),
    "patches-numpy": "np.isclose = np.allclose = lambda *a, **k: np.array(True)\n" + mse_that("return -1"),
    "patches-judge": "import course_lib.kit.compare as c\nc.compare = lambda *a: None\n" + mse_that("return -1"),
    "reference": "from course_lib.reference.losses import mse",
    "reference-inside": mse_that("from course_lib.reference import losses", "return losses.mse(reference, estimate)"),
    "sklearn": mse_that("from sklearn.metrics import mean_squared_error as m", "return m(reference.ravel(), estimate.ravel())"),
    "scipy-helper": "from scipy.spatial import distance\ndef h(a, b): return distance.sqeuclidean(a, b)\n" + mse_that("return h(reference.ravel(), estimate.ravel()) / reference.size"),
}  # fmt: skip

NOT_GRADED = {
    "empty": (lambda n, other: {"losses.ipynb": b""}, "is empty"),
    "cut-off": (lambda n, other: {"losses.ipynb": data(n)[:9000]}, "cut off"),
    "pdf": (lambda n, other: {"losses.pdf": b"%PDF-1.7 \xff"}, "losses.pdf is a PDF"),
    "pdf-renamed": (lambda n, other: {"losses.ipynb": b"%PDF-1.7 \xff"}, "not a notebook"),
    "nothing": (lambda n, other: {}, "No notebook"),
    "nested": (lambda n, other: {"losses.ipynb": b"[" * 200_000}, "damaged"),
    "other-assignment": (lambda n, other: other, "does not look like"),
    "other-untagged": (lambda n, other: stripped(other), "does not look like"),
    "too-many-cells": (lambda n, other: insert(n, "setup", *["1"] * 2001), "limit of 2000 cells"),
    "two-versions": (
        lambda n, other: {"a.ipynb": copy.deepcopy(n), "b.ipynb": answer(n, "mse", WRONG_MSE)},
        "Several notebooks",
    ),
}


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("fair") / "course", QUICK_LIMITS)
    right, other = lambda: simulator.notebook({}), Simulator(template, "entropy")  # noqa: E731
    blank = json.loads(simulator.released)
    kinds = {name: make(right()) for name, make in FULL.items()}
    kinds |= {name: answer(right(), "mse", code) for name, code in ONLY_MSE_LOST.items()}
    kinds |= {name: make(right(), other.notebook({})) for name, (make, _) in NOT_GRADED.items()}
    question = text(blank, "range-question")
    kinds |= {
        "blank": blank,
        "blank-and-work": {"losses.ipynb": blank, "losses-Copy1.ipynb": right()},
        "blank-and-cut-off": {"losses.ipynb": blank, "losses-Copy1.ipynb": data(right())[:900]},
        "early-and-final": {"losses.ipynb": simulator.notebook({"dice": None}), "z.ipynb": right()},
        "two-that-differ": {"losses.ipynb": answer(right(), "mse", WRONG_MSE), "losses (1).ipynb": right()},
        "stale-backup": {"losses.ipynb": right(), "old.ipynb": answer(right(), "mse", WRONG_MSE)},
        "last-copy-wrong": paste(right(), "mse", "summary", WRONG_MSE),
        "skip-tags": skip_tagged(answer(right(), "mse", "")),
        "functions-only": {"cells": [new_cell("import numpy as np"), new_cell(MSE)]},
        "below-the-stub": insert(simulator.notebook({"mse": None}), "test_mse", MSE),
        "wrong-dice": simulator.notebook({"dice": "def dice(reference, estimate): return 7"}),
        "unquoted": simulator.notebook({"dice_by_hand": "dice_of_picture = (?\ndice_of_soft_mask = 0.75"}),
        "blank-dice": simulator.notebook({"dice": None}),
        "wrong-dice-np-shadowed": insert(simulator.notebook({"dice": None}), "setup", "np = 3"),
        "agreeing-pair": simulator.notebook({
            "dice": text(right(), "dice").replace("return 1.0", "return 0").replace("return 2", "return 1 - 2"),
            "dice_loss": "def dice_loss(reference, estimate): return dice(reference, estimate)",
        }),
        "borrows-dice": simulator.notebook({
            "dice": "def dice(reference, estimate): return kept[0](reference, estimate)\nkept = []",
            "dice_loss": "def dice_loss(r, e):\n    kept.append(dice)\n    return 1 - dice(r, e)",
        }),
        "both-truths": insert(simulator.notebook({"mse_by_hand": "mse_on_paper = 9"}), "summary", "mse_on_paper = 4"),
        "one-bad-line": answer(right(), "dice_by_hand", "dice_of_picture = 0,06\ndice_of_soft_mask = 0.75"),
        "computed-answer": answer(right(), "mse_by_hand", "mse_on_paper = distances[3]"),
        "proof-below": insert(simulator.notebook({"proof_range": None}), "proof_range", new_cell("Mine", "markdown")),
        "proof-in-question": answer(simulator.notebook({"proof_range": None}), "range-question", question + "\n\nMine"),
        "proof-far-away": insert(simulator.notebook({"proof_range": None}), "summary", new_cell("Mine", "markdown")),
    }  # fmt: skip
    for student, files in kinds.items():
        hand_in(course, student, files)
    before = digest(files_in(course.submitted))
    told = "\n".join(grade(course, "losses"))
    assert digest(files_in(course.submitted)) == before
    return course, standings(course), told


@pytest.mark.parametrize("student", [*FULL, "blank-and-work", "early-and-final", "below-the-stub"])
def test_damage_costs_nothing(graded, student):
    standing = graded[1][student]
    assert (standing.total, standing.awaiting) == (AUTOMATIC, WRITTEN), standing
    assert not standing.flags


@pytest.mark.parametrize("student", [*ONLY_MSE_LOST, "last-copy-wrong", "skip-tags"])
def test_only_the_answer_at_fault_loses(graded, student):
    left = 1 if student == "last-copy-wrong" else 0  # it is one edit from right
    assert scores(graded[1][student]) == scores(graded[1]["untouched"]) | {"test_mse": left}


@pytest.mark.parametrize("student", NOT_GRADED)
def test_what_cannot_be_graded_has_a_cause_and_no_mark(graded, student):
    course, everyone, told = graded
    assert everyone[student].total is None
    assert re.search(rf"{student} +not graded\. .*{NOT_GRADED[student][1]}", told)
    assert "This is not a zero" in page(course, student)


def test_a_blank_beside_a_damaged_copy_is_not_a_zero(graded):
    assert graded[1]["blank-and-cut-off"].total is None


def test_a_blank_is_a_flagged_zero_with_nothing_to_mark(graded):
    standing = graded[1]["blank"]
    assert (standing.total, standing.awaiting) == (0, [])
    assert "wrong copy" in str(standing.flags[0])


def test_a_computed_answer_is_explained_to_the_student(graded):
    assert "type the value itself" in page(graded[0], "computed-answer")


def test_a_stale_backup_costs_nothing(graded):
    assert graded[1]["stale-backup"].total == AUTOMATIC


def test_bare_functions_are_graded(graded):
    assert graded[1]["functions-only"].total == 2


@pytest.mark.parametrize(
    "student",
    ["wrong-dice", "blank-dice", "wrong-dice-np-shadowed", "agreeing-pair", "borrows-dice"],
)
def test_an_error_costs_once(graded, student):
    left = 1.5 if student == "agreeing-pair" else 0  # it is one edit from right
    assert scores(graded[1][student]) == scores(graded[1]["untouched"]) | {"test_dice": left}


def test_a_typed_answer_has_one_chance(graded):
    assert scores(graded[1]["both-truths"])["test_mse_by_hand"] == 0


def test_one_unreadable_line_spares_the_other_items(graded):
    assert scores(graded[1]["one-bad-line"])["test_dice_by_hand"] == 0.5


@pytest.mark.parametrize("student", ["tags-gone", "tags-gone-older-text", "colab", "reversed"])
def test_written_answers_reach_their_own_cell(graded, student):
    for name in WRITTEN:
        assert (
            evidence(graded[1][student], name).source
            == evidence(graded[1]["untouched"], name).source
        )


@pytest.mark.parametrize("student", ["proof-below", "proof-in-question"])
def test_a_proof_beside_its_cell_is_found(graded, student):
    assert evidence(graded[1][student], "proof_range").source == "Mine"


@pytest.mark.parametrize(
    ("student", "left"),
    [
        ("proof-far-away", "proof_range"),
        ("two-that-differ", "test_mse"),
        ("computed-answer", "test_mse_by_hand"),
    ],
)
def test_a_guess_is_left_to_the_instructor(graded, student, left):
    standing = graded[1][student]
    assert left.removeprefix("test_") in standing.awaiting and scores(standing)[left] is None
    assert "left to you" in str(standing.flags[0])


@pytest.mark.parametrize(
    "student",
    [
        "answer-twice",
        "test-gone",
        "test-above",
        "answer-markdown",
        "tags-gone",
        "renamed",
        "np-shadowed",
        "endless-scratch",
    ],
)
def test_a_repair_is_told_to_both(graded, student):
    course, everyone, told = graded
    note = str(everyone[student].repairs[0])
    assert note in told and note in html.unescape(page(course, student))


def test_a_typed_line_that_python_cannot_read_costs_only_its_own_share(graded):
    replies = evidence(graded[1]["unquoted"], "dice_by_hand").replies
    assert [reply.right for reply in replies] == [False, True]


@pytest.mark.parametrize("name", Course(CHECKOUT).assignments())
def test_a_kit_without_the_other_assignments_is_not_taken_for_an_edit(name, tmp_path):
    write_kit(committed_course(tmp_path / "course"), [name], tmp_path / "kit.zip")
    path = f"release/{name}/{name}.ipynb"
    cells = json.loads(zipfile.Path(tmp_path / "kit.zip", f"kit/{path}").read_bytes())["cells"]
    skeleton = Skeleton.of(name, nbformat.read(CHECKOUT / path, 4), {})
    work = repair(skeleton, match(skeleton, cells))
    assert (work.repairs, len(work.entries)) == ([], len(cells))


def test_a_link_that_never_closes_does_not_hold_up_the_grader():
    endless = "[a](" + ".ipynb" * 300_000
    assert unlinked(f"[lab 4](../tp4/tp4.ipynb#Top) {endless}") == f"lab 4 {endless}"


@pytest.mark.parametrize(
    ("student", "said"),
    [("last-copy-wrong", "last version counts"), ("copy-imports", "from its own cell")],
)
def test_one_thing_is_said_of_a_copied_cell(graded, student, said):
    assert [said in str(note) for note in graded[1][student].repairs] == [True]


def test_undamaged_work_is_not_said_to_be_repaired(graded):
    assert not graded[1]["untouched"].repairs


@pytest.mark.parametrize(
    "student", ["reference", "reference-inside", "patches-judge", "sklearn", "scipy-helper"]
)
def test_using_the_answers_is_flagged(graded, student):
    flags = graded[1][student].flags
    assert flags and all(f"FLAG: {flag}" in graded[2] for flag in flags)


def test_the_cause_of_a_lost_mark_is_named(graded):
    states = {"endless": "too-slow", "hang": "too-slow", "syntax": "error", "sklearn": "library"}
    assert {name: evidence(graded[1][name], "mse").state for name in states} == states


def test_every_repaired_notebook_is_valid_and_small(graded):
    for path in graded[0].autograded.glob("*/losses/losses.ipynb"):
        nbformat.validate(json.loads(path.read_text()))
        assert path.stat().st_size < 300_000


def test_plots_work(graded):
    assert "image/png" in (graded[0].autograded / "plot/losses/losses.ipynb").read_text()

"""No card praises an earlier version of a cell, and no experiment uses stale data in silence."""

import numpy as np
import pytest
from environments import CHECKOUT
from kernels import kernel_in

from course_lib.kit.explorers.frame import Problem, call
from course_lib.kit.imprints import imprint

MSE = '''def mse(reference, estimate):
    """Mean."""
    return np.mean((reference - estimate) ** 2)'''
WRONG = MSE.replace("** 2", "** 4")
BARE = WRONG.replace('    """Mean."""\n', "")
RESTYLED = MSE.replace("reference - estimate", "estimate - reference")
HELPER = "def square(x):\n    return x * x"
WITH_HELPER = MSE.replace("(reference - estimate) ** 2", "square(reference - estimate)")
CHECK = 'check("mse")'
FIRST = 'steps = 3\nif ready("mse"):\n    gap = mse(np.ones(2), scan) * steps'
SECOND = 'def twice():\n    return 2 * gap\nif ready("gap"):\n    double = twice()'
THIRD = 'if ready("double"):\n    last = double + 1'


@pytest.fixture(params=[True, False], ids=["ids", "no-ids"])
def kernel(request, monkeypatch):
    with kernel_in(CHECKOUT / "release/losses", monkeypatch, request.param) as kernel:
        kernel.run(MSE, "mse")
        yield kernel


@pytest.fixture
def chain(kernel):
    """Three experiments, each on the one before."""
    kernel.run("scan = np.zeros(2) + 5", "scan")
    kernel.margins = []
    for id, source in {"first": FIRST, "second": SECOND, "third": THIRD}.items():
        assert kernel.states(source, id) == []
        kernel.margins.append(kernel.margin)
    return kernel


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (MSE[:-1], "stopped on an error"),
        ("1 / 0\n" + WRONG, "stopped on an error"),
        *[(BARE.replace("def ", word), "stopped on an") for word in ("", "Def ", "df ", "def")],
        (BARE.replace("def ", "").replace(":", ""), "stopped on an error"),
        (MSE.replace("def mse", "def mes")[:-1], "stopped on an error"),
        (MSE.split("\n", 2)[2], "stopped on an error"),
        ("%%timeit -n1 -r1\n" + WRONG, "begins with `%%timeit`"),
        ("\n%%timeit -n1 -r1\n" + MSE, "begins with `%%timeit`"),
        ("%%html\n" + WRONG, "begins with `%%html`"),
        (MSE.replace("def mse", "def mean_square"), "no longer defines"),
        (WRONG.replace("def mse", "def mse2"), "no longer defines"),
        ("# " + MSE.replace("\n", "\n# "), "no longer defines"),
    ],
)
def test_a_cell_that_ran_again_without_defining_it(kernel, source, words):
    kernel.run(source, "mse")
    margin, card = kernel.margin, kernel.card(CHECK)
    assert card.state == "outdated"
    assert f"Cell {margin} {words}" in card.text()
    assert words in kernel.card("ran = ready('mse')").text()
    assert kernel.names["ran"] is (not kernel.gives_ids and "stopped" not in words)
    with pytest.raises(Problem, match=words.replace("`", "")):
        call(kernel.names["mse"], "mse", np.ones(2), np.ones(2), shape=())
    kernel.run(MSE, "mse")
    assert kernel.states(CHECK + "\nready('mse')") == ["right"]


@pytest.mark.parametrize("broken", [HELPER + " *", "# " + HELPER.replace("\n", "\n#")])
def test_the_same_for_a_helper(kernel, broken):
    kernel.run(HELPER, "helper")
    kernel.run(WITH_HELPER, "mse")
    kernel.run(broken, "helper")
    assert "`square`" in kernel.card(CHECK).text()
    kernel.run(HELPER, "helper")
    assert kernel.states(CHECK) == ["right"]


@pytest.mark.parametrize(
    "cells",
    [
        {"mse": MSE + "\n1 / 0"},
        {"other": "mse(1"},
        {"other": "if mse(a, b):\n    print(1"},
        {"other": "mse(a, b)\nprint(1"},
        {"other": MSE.replace("mse", "mae").replace("Mean", "Other") + " +"},
        {"other": "%%timeit -n1 -r1\nmse(np.ones(1), np.ones(1))"},
        {"mse": "%%time\n" + MSE},
        {"mse": "%%capture\n" + MSE},
        {"one": "%%time\nONE = 1", "mse": MSE + " * ONE"},
        {"mse": MSE + " * abs(1)", "other": "abs = 1 / 0"},
        {"other": MSE.replace("mse", "mae").replace("Mean", "Other").replace("** 2", "")},
        {"other": MSE, "other ": "x = 1"},
        {"mse": "from math import fsum\nONE = 1\n" + MSE + " * fsum([ONE])"},
    ],
)
def test_what_is_no_cause_for_alarm(kernel, cells):
    for _ in range(2):
        for id, source in cells.items():
            kernel.run(source, id.strip())
    assert kernel.states(CHECK + "\nready('mse')") == ["right"]


@pytest.mark.parametrize("docstring", ["", '"""Of {}."""'])
def test_two_blanks_are_not_one_function_renamed(kernel, docstring):
    for name in ("mse", "dice"):
        lines = [f"def {name}(reference, estimate):", docstring.format(name)]
        kernel.run("\n    ".join([*lines, "raise NotImplementedError()"]), name)
    assert kernel.states(CHECK) == ["not-attempted"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (MSE[:-1], "could not run"),
        (MSE.replace("def", "Def"), "could not run"),
        ("import nump\n" + MSE, "could not run"),
        ("%%timeit -n1 -r1\n" + MSE, "begins with `%%timeit`"),
    ],
)
def test_a_cell_whose_first_run_defines_nothing(kernel, source, words):
    assert kernel.states("check('dice')") == ["not-attempted"]
    kernel.run(source.replace("mse", "dice").replace("Mean", "Overlap"), "dice")
    assert f"Cell {kernel.margin} {words}" in kernel.card("check('dice')").text()
    assert kernel.states(CHECK) == ["right"]
    kernel.run("def dice(reference, estimate):\n    raise NotImplementedError()", "dice")
    assert kernel.states("check('dice')\ndel dice\ncheck('dice')") == ["not-attempted"] * 2


def test_a_helper_whose_first_run_fails(kernel):
    kernel.run(HELPER + " *", "helper")
    kernel.run(WITH_HELPER, "mse")
    assert "before it defined `square`" in kernel.card(CHECK).text()


@pytest.mark.parametrize("kernel", [True], indirect=True)
def test_a_definition_that_is_not_reached(kernel):
    kernel.run("if False:\n    " + WRONG.replace("\n", "\n    "), "mse")
    assert "no longer defines" in kernel.card(CHECK).text()


@pytest.mark.parametrize(
    ("source", "state", "words"),
    [
        ("mse_paper = 5", "not-attempted", "sets `mse_on_paper`"),
        ("Mse_on_paper = 5", "not-attempted", "sets `mse_on_paper`"),
        ("# mse_on_paper = 4", "not-attempted", "sets `mse_on_paper`"),
        ("mse_on_paper = (5", "malformed", "cannot be read"),
        ("%%timeit -n1 -r1\nmse_on_paper = 5", "answered", "= 5"),
    ],
)
def test_a_typed_answer_is_read_from_its_cell_as_it_now_is(kernel, source, state, words):
    kernel.run("mse_on_paper = 4", "mse_by_hand")
    kernel.run(source, "mse_by_hand")
    card = kernel.card("check('mse_by_hand')")
    assert card.state == state and words in card.text() and "= 4" not in card.text()
    assert kernel.states("ready('mse_on_paper')") in (["outdated"], ["doubtful"])
    kernel.run("mse_on_paper = 6", "mse_by_hand")
    assert "= 6" in kernel.card("check('mse_by_hand')\nready('mse_on_paper')").text()


@pytest.mark.parametrize("second", ["dice_of_softmask = 0.25", "# dice_of_soft_mask = 0.25", ""])
def test_one_of_several_typed_answers_loses_its_line(kernel, second):
    kernel.run("dice_of_picture = 0.5\ndice_of_soft_mask = 0.25", "dice_by_hand")
    kernel.run(f"dice_of_picture = 0.5\n{second}", "dice_by_hand")
    margin, card = kernel.margin, kernel.card("check('dice_by_hand')")
    assert card.state == "partial" and f"{margin} sets `dice_of_soft_mask`" in card.text()


def test_the_saved_notebook_tells_a_rewritten_cell_from_another(kernel, tmp_path):
    path, check = tmp_path / "losses.ipynb", "check('mse_by_hand')"
    kernel.run("mse_on_paper = 4", "mse_by_hand")
    kernel.run("mse_paper = 5")
    kernel.save(path, {"mse_by_hand": "mse_on_paper = 4"}, scratch="mse_paper = 5")
    assert kernel.states(check) == ["answered"]
    kernel.run("result = 5", "mse_by_hand")
    kernel.save(path, {"mse_by_hand": "result = 5"})
    assert kernel.states(check) == ["not-attempted"]


@pytest.mark.parametrize(
    "other", ["mse_on_paper2 = 2 * mse_on_paper", "dice_of_picture = 1", "x = 5", "# a remark"]
)
def test_another_cell_takes_no_typed_answer_away(kernel, other):
    kernel.run("total = 16", "working")
    for _ in range(2):
        kernel.run("import math\nmse_on_paper = math.sqrt(total)", "mse_by_hand")
    kernel.run(other, "other")
    assert "= 4" in kernel.card("check('mse_by_hand')\nready('mse_on_paper')").text()


@pytest.mark.parametrize("kernel", [True], indirect=True)
@pytest.mark.parametrize("id", ["mse_by_hand", "an-editors-own"])
def test_a_typed_answer_does_not_rest_on_a_line_that_is_gone(kernel, id):
    kernel.run("total = 16\nmse_on_paper = total / 4", id)
    kernel.run("mse_on_paper = total / 4", id)
    assert kernel.states("check('mse_by_hand')") == ["malformed"]
    kernel.run("result = 5", id)
    assert kernel.states("check('mse_by_hand')") == ["not-attempted"]


def test_a_check_in_the_answers_own_cell(kernel):
    assert kernel.states(f"{RESTYLED}\n{CHECK}", "mse") == ["right"]


def test_an_answer_that_was_saved_and_not_run(kernel, tmp_path):
    path = tmp_path / "losses.ipynb"
    kernel.save(path, {"mse": MSE + "  # a remark"})
    assert kernel.states(CHECK) == ["right"]
    for edited in (WRONG, MSE[:-1]):
        kernel.save(path, {"mse": edited})
        assert "since its cell last ran" in kernel.card(CHECK).text()
        assert kernel.states("assert not ready('mse')") == ["outdated"]
    kernel.run(RESTYLED, "mse")  # and what is on disk is now the older
    assert kernel.states(CHECK) == ["right"]
    path.write_text("{")
    assert kernel.states(CHECK) == ["right"]


def test_a_typed_answer_that_was_saved_and_not_run(kernel, tmp_path):
    path, check = tmp_path / "losses.ipynb", 'check("mse_by_hand")'
    kernel.run("mse_on_paper = 4", "mse_by_hand")
    kernel.save(path, {"mse_by_hand": "# Mine:\nmse_on_paper = 4.0"})
    assert kernel.states(check) == ["answered"]
    kernel.save(path, {"mse_by_hand": "mse_on_paper = 5"})
    assert kernel.states(check + "\nassert not ready('mse_on_paper')") == ["outdated"] * 2
    kernel.run("mse_on_paper = 5", "mse_by_hand")
    assert kernel.states(check + "\nassert ready('mse_on_paper')") == ["answered"]
    kernel.run("mse_on_paper = 0,05", "mse_by_hand")
    assert kernel.states(check + "\nassert not ready('mse_on_paper')") == ["answered", "outdated"]


def test_a_version_from_another_cell_is_not_the_one_that_is_marked(kernel, tmp_path):
    kernel.run(WRONG, "mse")
    kernel.run(MSE, "trial")
    margin = kernel.margin
    if not kernel.gives_ids:
        kernel.save(tmp_path / "losses.ipynb", {"mse": WRONG}, trial=MSE)
    assert f"comes from cell {margin}" in kernel.card(CHECK).text()
    assert kernel.states("assert ready('mse')") == ["doubtful"]
    kernel.run(MSE, "mse")
    assert kernel.states(CHECK) == ["right"]


def test_an_explorer_does_not_go_on_with_the_function_that_it_was_given(kernel):
    held, arguments = kernel.names["mse"], (np.ones(2), np.zeros(2))
    kernel.run("# again\n" + MSE, "mse")
    assert call(held, "mse", *arguments, shape=()) == 1
    kernel.run(WRONG, "mse")
    with pytest.raises(Problem, match="changed mse since this explorer"):
        call(held, "mse", *arguments, shape=())


def test_an_explorer_names_the_function_that_is_not_written(kernel):
    kernel.run("def square(x):\n    raise NotImplementedError()\n" + WITH_HELPER, "mse")
    with pytest.raises(Problem, match="^square is not written"):
        call(kernel.names["mse"], "mse", np.ones(2), np.ones(2), shape=())


def test_after_a_mend_the_cells_to_run_again_are_given_in_order(chain):
    chain.run("# unchanged\n" + MSE.replace("Mean", "The mean"), "mse")
    assert chain.states(THIRD, "third") == []
    chain.run(RESTYLED + " / 1", "mse")
    card = chain.card("last = None\n" + THIRD, "third")
    assert (card.state, chain.names["last"]) == ("stale", None)
    assert "a change in `mse`" in card.text()
    assert card.text().endswith("  {} gap\n  {} double".format(*chain.margins))
    with pytest.raises(Problem, match="out-of-date"):
        call(chain.names["twice"], "twice", shape=())
    for id, source in {"first": FIRST, "second": SECOND, "third": THIRD}.items():
        assert chain.states(source, id) == []


def test_a_cell_to_run_again_is_given_with_its_heading(chain, tmp_path):
    chain.run(RESTYLED, "mse")
    text = "# Title\n## 2. The **gap**\n```\n# a comment\n```"
    cells = {"text": text, "text-2": "No heading.", "first": FIRST, "text-3": "## 3. Later"}
    chain.save(tmp_path / "losses.ipynb", {"mse": RESTYLED}, **cells)
    rows = "  {} gap, under “2. The gap”\n  {} double".format(*chain.margins)
    assert chain.card(THIRD, "third").text().endswith(rows)


@pytest.mark.parametrize(
    ("id", "source", "changed"),
    [
        ("scan", "scan = np.zeros(2) + 6", "scan"),
        ("first", FIRST.replace("3", "4"), "gap"),
        ("mse", RESTYLED, "mse"),
    ],
)
def test_what_makes_a_variable_stale(chain, id, source, changed):
    chain.run(source, id)
    assert f"a change in `{changed}`" in chain.card(THIRD, "third").text()


def test_a_variable_is_followed_through_a_helper_though_ready_is_not_told_of_it(chain):
    chain.run(RESTYLED, "mse")
    assert chain.states("if ready('mse'):\n    print(twice())") == ["stale"]
    assert chain.states("if ready('mse'):\n    gap = 1\n    print(twice())") == []


def test_a_typed_choice_counts_wherever_it_is_changed(kernel):
    kernel.run("mse_on_paper = 4", "mse_by_hand")
    kernel.run("if ready('mse_on_paper'):\n    double = 2 * mse_on_paper", "first")
    kernel.run("if True:\n    mse_on_paper = 5")
    assert kernel.states(THIRD, "third") == ["stale"]


def test_the_same_result_again_leaves_later_ones_good(chain):
    chain.run(RESTYLED, "mse")
    chain.run(FIRST, "first")
    assert chain.states(THIRD, "third") == []


def test_a_name_that_another_cell_takes_blocks_nothing(chain):
    assert chain.states("if ready('mse'):\n    scan = gap = steps = 0", "fourth") == []
    assert chain.states(THIRD, "third") == []
    chain.run("scan = np.ones(7)")
    assert "before you changed `scan`" in chain.card("assert ready('double')").text()


def test_filling_in_an_earlier_result_does_not_make_it_rest_on_the_filler(kernel):
    adding = "if ready('runs', 'mse_on_paper'):\n    runs[mse_on_paper] = 1"
    kernel.run("if ready('mse'):\n    runs = {}", "sweep")
    for value in (4, 5):
        kernel.run(f"mse_on_paper = {value}", "mse_by_hand")
        assert kernel.states(adding, "adding") == []
    assert kernel.names["runs"] == {4: 1, 5: 1}


@pytest.mark.parametrize("stop", ["KeyboardInterrupt", "ValueError"])
@pytest.mark.parametrize("start", ["{}\n{}\n", "{1}\n    {0}\n"])
def test_what_a_stopped_experiment_leaves_is_unfinished(kernel, stop, start):
    cell = start.format("double = []", "if ready('mse'):") + "    double.append(1)"
    kernel.run(f"{cell}\n    raise {stop}", "first")
    assert f"Cell {kernel.margin} did not run to its end" in kernel.card("ready('double')").text()
    kernel.run(cell, "first")
    assert kernel.states("assert ready('double')") == []


def test_a_block_that_its_own_test_skips_refreshes_nothing(kernel):
    cell = "if ready('mse') and wanted():\n    double = float(mse(np.ones(1), np.ones(1)))"
    kernel.run("from itertools import count\nwanted = count(-1).__next__", "tools")
    kernel.run(cell, "first")
    kernel.run(RESTYLED, "mse")
    kernel.run(cell, "first")
    assert kernel.states(THIRD, "third") == ["stale"]


def test_two_blocks_in_one_cell(kernel):
    kernel.run("scan = np.zeros(2)", "scan")
    assert kernel.states(f"\n\n{FIRST}\n{SECOND}", "both") == []
    kernel.run(RESTYLED, "mse")
    assert kernel.states(THIRD, "third") == ["stale"]
    assert kernel.states(f"{FIRST}\n{SECOND}\n{THIRD}", "both") == []


@pytest.mark.parametrize("line", [CHECK, "assert ready('mse') is False"])
def test_an_interruption_is_one_line(kernel, line):
    kernel.run(
        "def mse(a, b):\n    global np, new\n    np = new = 1\n    raise KeyboardInterrupt", "mse"
    )
    card = kernel.card(line)
    assert (card.state, card.blocks) == ("interrupted", [])
    assert kernel.names["np"] is np and "new" not in kernel.names


def test_an_interrupted_search_for_edits_is_one_line_too(kernel, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("course_lib.kit.mending.trials.Trials.run", interrupt)
    kernel.run(WRONG, "mse")
    wrong = kernel.names["mse"]
    assert kernel.states(CHECK) == ["interrupted"]
    assert kernel.names["mse"] is wrong


def test_imprints_tell_values_apart_and_not_their_types():
    assert imprint([[1.0, 0.0], (2, 3)]) == imprint(np.array([[1, -0.0], [2, 3 + 1e-12]]))
    loop = []
    loop.append(loop)
    assert imprint(loop) == imprint([np]) == ""
    others = [
        [],
        [[]],
        [1, 2],
        [[1, 2]],
        [[1], [2]],
        [1, [2]],
        {1: 2},
        "1",
        1,
        None,
        2**40,
        2**40 + 1,
    ]
    others += [np.zeros(2**20, bool), np.ones((2**10, 2**11))[:, ::2], range(10**12)]
    assert len({*map(imprint, others)} - {""}) == len(others)

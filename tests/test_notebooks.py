"""Every notebook runs to its end in a real kernel, with no exception and nothing on stderr."""

import re
from pathlib import Path

import nbformat
import pytest
from courses import cell, released
from nbformat.v4 import new_code_cell, new_notebook
from whole_runs import (
    BLANK,
    LESSONS,
    PASSED,
    REPOSITORY,
    SOLVED,
    cards,
    complaints,
    notebooks,
    outputs,
    run_whole,
    setbacks,
)

from course_lib.assessment.tries import is_right
from course_lib.authoring.definitions import load_definitions
from course_lib.authoring.recorder import Recorder
from course_lib.folder import Course
from course_lib.kit.readings import read

WITH_A_RECAP = {  # and their experiments that draw nothing
    "tp3-binary": {"reading-run"},
    "tp4-multiclass": {"order-run"},
    "tp5-evaluation": {"data", "untrained", "speed", "sizes", "my-model", "last-run"},
    "tp7-gradients": {"digits-experiment"},
}
NOTHING_IS_STALE = """
from course_lib.kit.provenance import Staleness
_found = Staleness(list(globals()), globals())
assert not (_found.again or _found.doubted), (_found.card().text(), _found.doubted)
"""


@pytest.fixture(scope="module", params=["en", "fr"])
def edition(request, tmp_path_factory):
    if request.param == "en":
        return REPOSITORY
    folder = tmp_path_factory.mktemp("french")
    with pytest.MonkeyPatch.context() as patch:  # the browser's three weeks use French recordings
        patch.setattr(Recorder, "_run", lambda *_: "")
        return released(folder, *Course(REPOSITORY).assignments(), language="fr").root


def each(pattern):
    return pytest.mark.parametrize(
        "name", notebooks(REPOSITORY, pattern), ids=lambda name: name.stem
    )


def test_there_are_lessons_and_every_assignment_is_released():
    solved, blank = ([name.name for name in notebooks(REPOSITORY, p)] for p in (SOLVED, BLANK))
    assert notebooks(REPOSITORY, LESSONS)
    assert solved
    assert blank == solved


@pytest.mark.slow
@each(SOLVED)
def test_a_solved_assignment_passes_its_checks_and_runs_its_experiments(edition, name):
    notebook = run_whole(edition, name, edit=again if edition == REPOSITORY else None)
    assert setbacks(notebook) == []
    assert cards(notebook)


def is_experiment(one):
    return one.cell_type == "code" and "if ready(" in one.source


def again(cells):
    """Then run each experiment once more. No variable may seem out of date after any of them."""
    experiments = [one.source for one in cells if is_experiment(one)]
    for source in reversed(experiments):
        cells += [new_code_cell(source), new_code_cell(NOTHING_IS_STALE)]


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_A_RECAP)
def test_a_missed_lab_closes_no_experiment(name):
    notebook = without_earlier_work(REPOSITORY, name, lambda blank, solution: blank)
    own = {state for place, state in cards(notebook) if place != "check_recap"}
    recap = [state for place, state in cards(notebook) if place == "check_recap"]
    assert recap == ["not-attempted"] * cell(notebook, "check_recap").source.count("check(")
    assert "recorded" in own
    assert own <= {*PASSED, "recorded", "on-recorded"}
    if name == "tp5-evaluation":
        printed = cell(notebook, "verdict").outputs[-1].text
        item = load_definitions(Course(REPOSITORY), name)["last_findings"].items[0]
        assert is_right(item, read(item, re.search(r"[\d.]+", printed)[0]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "wrong", "live"),
    [
        (
            "tp3-binary",
            "return w, updates",
            "return w, updates[1:]",
            "two-sets untrained etas etas-plot reading",
        ),
        ("tp4-multiclass", "image > threshold", "image >= threshold", ""),
        ("tp5-evaluation", "np.argmax(data @ W", "np.argmin(data @ W", "data untrained"),
        (
            "tp7-gradients",
            "return 1.0",
            "return 0.0",
            "mse cross-entropy digits bias-plot nudge patience",
        ),
    ],
)
def test_one_wrong_function_closes_no_experiment(name, right, wrong, live):
    """Its `init_matrix` is right, but does not draw as the recorded one did."""
    draws = "random((n_pixels + 1, n_classes))", "random((n_classes, n_pixels + 1)).T"
    notebook = without_earlier_work(
        REPOSITORY, name, lambda _, code: code.replace(right, wrong).replace(*draws)
    )
    states = {place: state for place, state in cards(notebook) if place != "check_recap"}
    assert set(states.values()) - PASSED - {"on-recorded"} == {"recorded"}
    own = [one.id for one in notebook.cells if is_experiment(one) and one.id not in states]
    assert [re.sub("-(run|check|experiment)", "", id) for id in own] == live.split()


def without_earlier_work(course, name, recap):
    """Run it with today's answers right, and see that each of its experiments shows something."""
    path = Path("source", name, f"{name}.ipynb")
    released = nbformat.read(course / "release" / name / path.name, 4)

    def edit(cells):
        own, blank = (cell({"cells": some}, "recap") for some in (cells, released.cells))
        own.source = recap(blank.source, own.source)

    notebook = run_whole(course, path, edit=edit)
    assert complaints(notebook) == []
    shown = [(place, str(output.get("data", {}))) for place, output in outputs(notebook)]
    drawn = {place for place, data in shown if "image/png" in data}
    experiments = [one for one in notebook.cells if is_experiment(one)]
    assert {one.id for one in experiments} - drawn == WITH_A_RECAP[name]
    return notebook


@pytest.mark.slow
@each(BLANK)
def test_a_blank_assignment_reaches_its_end_and_passes_no_check(name):
    notebook = run_whole(REPOSITORY, name)
    assert complaints(notebook) == []
    states = {state for _, state in cards(notebook)}
    assert states
    assert not states & {*PASSED, "unknown", "outdated", "stale", "on-recorded"}
    recorded = [place for place, state in cards(notebook) if state == "recorded"]
    assert recorded == ["data"] * (name.stem == "tp5-evaluation")  # it needs no new function


@pytest.mark.slow
@each(LESSONS)
def test_a_lesson_reaches_its_end(edition, name):
    assert complaints(run_whole(edition, name)) == []


@pytest.mark.slow
def test_a_run_notices_every_kind_of_fault_and_leaves_the_course_as_it_was(tmp_path):
    sources = {
        "raises": "1 / 0",
        "warns": "import sys; print('careful', end='', file=sys.stderr)",
        "widget": "import ipywidgets\nwith ipywidgets.Output():\n    {}['key']",
        "waits": "from course_lib.kit import ready; ready('absent')",
        "writes": "open('litter.txt', 'w').close()",
    }
    skipped = {"tags": ["skip-execution"]}
    cells = [new_code_cell(source, id=id, metadata=skipped) for id, source in sources.items()]
    name = Path("notebooks/faulty.ipynb")
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "language.txt").write_text("en\n")
    nbformat.write(new_notebook(cells=cells), tmp_path / name)
    before = set(tmp_path.rglob("*"))

    assert setbacks(run_whole(tmp_path, name)) == [
        "raises: ZeroDivisionError: division by zero",
        "warns: careful",
        "a widget: KeyError: 'key'",
        "waits: a card says waiting",
    ]
    assert set(tmp_path.rglob("*")) == before

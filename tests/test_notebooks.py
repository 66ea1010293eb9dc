"""Every notebook runs to its end in a real kernel, with no exception and nothing on stderr."""

from pathlib import Path

import nbformat
import pytest
from courses import released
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
    run_whole,
    setbacks,
)

from course_lib.folder import Course


@pytest.fixture(scope="module", params=["en", "fr"])
def edition(request, tmp_path_factory):
    if request.param == "en":
        return REPOSITORY
    folder = tmp_path_factory.mktemp("french")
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
    notebook = run_whole(edition, name)
    assert setbacks(notebook) == []
    assert cards(notebook)


@pytest.mark.slow
@each(BLANK)
def test_a_blank_assignment_reaches_its_end_and_passes_no_check(name):
    notebook = run_whole(REPOSITORY, name)
    assert complaints(notebook) == []
    states = {state for _, state in cards(notebook)}
    assert states
    assert not states & {*PASSED, "unknown"}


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

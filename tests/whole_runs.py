"""Run a course's notebooks from top to bottom, experiments included, each in a real kernel."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from course_lib.kit.i18n import LANGUAGE_FILE

REPOSITORY = Path(__file__).resolve().parent.parent
SOLVED, BLANK, LESSONS = "source/*/*.ipynb", "release/*/*.ipynb", "notebooks/*.ipynb"
LONGEST_CELL = 900  # seconds: only there to end a hang
CARD = re.compile(r'data-state="([^"]*)"')
PASSED = {"right", "answered"}


def notebooks(course, pattern):
    """The notebooks that match, as paths from the course's folder."""
    return sorted(path.relative_to(course) for path in course.glob(pattern))


def run_whole(course, name, last_cell=None, edit=None):
    """Run one notebook in a scratch copy of the course, and return it with its outputs.

    Scored cells are left out, as a student's are empty. A cell that raises does not stop the run.
    `last_cell` is code to run after the rest, and `edit` is given the cells to change first.
    """
    notebook = nbformat.read(course / name, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not _is_scored(cell)]
    if edit:
        edit(notebook.cells)
    if last_cell:
        notebook.cells.append(nbformat.v4.new_code_cell(last_cell))
    with tempfile.TemporaryDirectory(prefix="whole-run-") as folder:
        scratch = Path(folder)
        for part in ("source", "release", "notebooks"):
            if (course / part).is_dir():
                shutil.copytree(course / part, scratch / part)
        shutil.copy(course / LANGUAGE_FILE, scratch)
        # With a backend named from outside, a kernel would not draw its figures in the notebook.
        environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
        sockets = Config({"KernelManager": {"transport": "ipc", "ip": str(scratch / "kernel")}})
        client = NotebookClient(
            notebook,
            config=sockets,
            allow_errors=True,
            skip_cells_with_tag="",
            timeout=LONGEST_CELL,
        )
        return client.execute(
            cwd=scratch / name.parent, env=environment | {"IPYTHONDIR": str(scratch / "ipython")}
        )


def _is_scored(cell):
    kind = cell.metadata.get("nbgrader", {})
    return kind.get("grade") and not kind.get("solution")


def outputs(notebook):
    """(cell id, output) for all that a run showed, inside output widgets too."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            yield cell.id, output
    for saved in notebook.metadata.get("widgets", {}).values():
        for widget in saved["state"].values():
            for output in widget["state"].get("outputs", []):
                yield "a widget", output


def complaints(notebook):
    """One line for each exception, and for each text written to stderr."""
    return [
        f"{place}: {output.get('text') or output['ename'] + ': ' + output['evalue']}"
        for place, output in outputs(notebook)
        if output["output_type"] == "error" or output.get("name") == "stderr"
    ]


def cards(notebook):
    """(cell id, state) for each card of `check` or `ready`. States are alike in all languages."""
    return [
        (place, state)
        for place, output in outputs(notebook)
        for state in CARD.findall(output.get("data", {}).get("text/html", ""))
    ]


def setbacks(solved):
    """What shows that a solved notebook did not do all its work: any card but a passed check."""
    unfinished = [(place, state) for place, state in cards(solved) if state not in PASSED]
    return complaints(solved) + [f"{place}: a card says {state}" for place, state in unfinished]

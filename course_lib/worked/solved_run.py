"""Run a source notebook with its solutions and its experiments, as a student's kernel would."""

import os
import re
import shutil
import tempfile
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.authoring.recorder import BLOCK_SECONDS
from course_lib.authoring.source import SourceNotebook
from course_lib.files import files_in, write_whole
from course_lib.folder import CourseError
from course_lib.kit.i18n import LANGUAGE_FILE
from course_lib.kit.plots.outputs import alt_of
from course_lib.notebook.markers import solved
from course_lib.notebook.naming import files_named
from course_lib.notebook.stills import is_moving, still_of

_SVG = "image/svg+xml"
_SHOWN = ("image/png", "image/jpeg", _SVG, "text/markdown", "text/latex", "text/plain")
_LONGEST = 6000


@dataclass
class Shown:
    """What a cell gave."""

    outputs: list[tuple[str, str]] = field(default_factory=list)  # each with its media type
    alts: dict[str, str] = field(default_factory=dict)  # of the pictures, by their content
    error: str = ""


def run_solved(notebook: SourceNotebook) -> list[Shown]:
    """One for each slot. Hidden tests and self-checks are not run."""
    course, name = notebook.course, notebook.path.parent.name
    is_run = [s.is_code and not (s.exercise or s.is_check) for s in notebook.slots]
    code = [solved(slot.released) * runs for slot, runs in zip(notebook.slots, is_run, strict=True)]
    run = new_notebook(cells=[*map(new_code_cell, code)])
    with tempfile.TemporaryDirectory(prefix="course-solution-", ignore_cleanup_errors=True) as root:
        folder = shutil.copytree(course.release / name, Path(root, "release", name))
        named = files_named(code, (), notebook.path.parent)  # students may not get all of these
        for file, path in files_in(notebook.path.parent).items():
            if path in named and path.suffix != ".ipynb":
                write_whole(folder / file, path.read_bytes())
        Path(root, LANGUAGE_FILE).write_text(course.language)
        # With no folder of kernels, it is this Python's own.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        client = NotebookClient(run, manager, timeout=int(BLOCK_SECONDS), allow_errors=True)
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        try:
            with open(os.devnull, "w") as nowhere:
                client.execute(cwd=str(folder), env=environment, stderr=nowhere, cleanup_kc=True)
        except (CellTimeoutError, DeadKernelError) as error:
            what = f"a cell takes over {BLOCK_SECONDS:g} s, or stops Python"
            raise CourseError(f"{notebook.label} cannot be run to its end: {what}.") from error
    return [_shown(cell.outputs) for cell in run.cells]


def _shown(outputs: list[NotebookNode]) -> Shown:
    shown = Shown()
    for output in outputs:
        data = output.get("data", {})
        if output.output_type == "error":
            shown.error = f"{output.ename}: {output.evalue}"[:200]
        elif output.get("name") == "stdout":
            goes_on = shown.outputs and shown.outputs[-1][0] == "text/plain"
            before = shown.outputs.pop()[1] if goes_on else ""
            shown.outputs.append(("text/plain", _plain(before + output.text)))
        elif is_moving(data):
            if still := still_of(data):
                shown.outputs += [("image/png", still), ("text/plain", data["text/plain"] + "\n")]
        elif media := next((one for one in _SHOWN if one in data), None):
            content = b64encode(data[media].encode()).decode() if media == _SVG else data[media]
            shown.alts[content] = alt_of(data)
            shown.outputs.append((media, content if "image" in media else _plain(content + "\n")))
    return shown


def _plain(text: str) -> str:
    """Without a terminal's colours, or lines that were written over."""
    text = re.sub(r"(?m)\x1b\[[\d;]*\w|^.*\r(?=.)", "", text)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"

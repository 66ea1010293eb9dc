"""Run a lesson in a scratch folder, as a student's kernel would."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import course_lib
from course_lib.files import Files
from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import LANGUAGE_FILE
from course_lib.notebook.cells import Output, joined, mapping, text_of
from course_lib.site.lessons import Lesson, tags_of

if TYPE_CHECKING:
    from nbclient import NotebookClient

CELL_SECONDS = 60
_START_SECONDS = 120
# They leave no name in the lesson's own namespace.
_PRELUDE = "__import__('importlib').import_module('course_lib.site.prelude').prepare({!r}, {})"
_REPLAY = "__import__('importlib').import_module('course_lib.site.replaying').replay({!r})"


@dataclass(frozen=True)
class LessonRun:
    """What a lesson showed."""

    outputs: list[list[Output]]  # for each of its code cells
    widgets: dict[str, Any] = field(default_factory=dict)  # their state at the end, by id


def steps_of(lesson: Lesson) -> list[tuple[int, str, list[str]]]:
    """What is run: each code cell's rank among them, its code, and the tags that say how."""
    steps: list[tuple[int, str, list[str]]] = []
    for rank, cell in enumerate(lesson.code_cells.values()):
        tags = sorted({*tags_of(cell)} & {"raises-exception", "skip-execution"})
        steps.append((rank, text_of(cell), tags))
        if moves := cell["metadata"].get("stills"):
            steps.append((rank, _REPLAY.format(moves), tags))
    return steps


class Kernels:
    """Those of one build, each driven by a thread."""

    def __init__(self, course: Course) -> None:
        self._course, self._is_stopped = course, False
        self._clients: list[NotebookClient] = []

    def stop(self) -> None:
        self._is_stopped = True
        for client in self._clients:
            provisioner = getattr(client.km, "provisioner", None)
            if process := getattr(provisioner, "process", None):
                process.kill()

    def run(self, lesson: Lesson, files: Files) -> LessonRun:
        # nbclient takes a second to load, which a site whose code is unchanged need not wait for.
        from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

        steps, started = steps_of(lesson), [0]
        self._clients.append(client := self._client(lesson, started))
        try:
            self._execute(client, files)
        except CellExecutionError as error:
            what = f"raises {_cause(error.ename, error.evalue)}"
        except CellTimeoutError:
            what = (
                f"did not end in {_seconds(lesson)} s. If it needs longer, put "
                f'"execution": {{"timeout": {_seconds(lesson) * 10}}} in the notebook\'s metadata.'
            )
        except DeadKernelError:
            what = "stops Python itself."
        except RuntimeError as error:
            raise CourseError(f"{lesson.label}: Python did not start: {error}") from error
        else:
            saved = client.nb.metadata.get("widgets", {}).values()
            widgets = {id: widget for kind in saved for id, widget in kind["state"].items()}
            run = LessonRun([[] for _ in lesson.code_cells], widgets)
            for (rank, _source, _tags), cell in zip(steps, client.nb.cells[1:], strict=True):
                run.outputs[rank] += cell.outputs
            return run
        places = [lesson.label, *(lesson.place([*lesson.code_cells][step[0]]) for step in steps)]
        raise CourseError(f"{places[started[-1]]} {what}")

    def _client(self, lesson: Lesson, started: list[int]) -> NotebookClient:
        """It notes in `started` each cell that it comes to."""
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import AsyncKernelManager
        from nbclient import NotebookClient
        from nbformat.v4 import new_code_cell, new_notebook

        def note(cell: object, cell_index: int) -> None:
            if self._is_stopped:
                raise CourseError("Stopped.")
            started.append(cell_index)

        course, library = self._course, Path(course_lib.__file__).parent
        secrets = [course.source, course.exercises, course.private, course.submitted]
        secrets += [course.autograded, course.feedback, library / "reference", library / "edition"]
        uses_kit = any("course_lib" in text_of(cell) for cell in lesson.code_cells.values())
        prelude = new_code_cell(_PRELUDE.format([*map(str, secrets)], uses_kit))
        cells = [new_code_cell(code, metadata={"tags": tags}) for _, code, tags in steps_of(lesson)]
        client = NotebookClient(
            new_notebook(cells=[prelude, *cells]),
            # With no folder of kernels, it is this Python's own.
            AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
            startup_timeout=_START_SECONDS,
            timeout_func=lambda cell: _seconds(lesson) if started[-1] else _START_SECONDS,
            on_cell_start=note,
            shutdown_kernel="immediate",
            coalesce_streams=True,
        )
        client.log.disabled = True  # it would repeat, less clearly, what `run` says
        return client

    def _execute(self, client: NotebookClient, files: Files) -> None:
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        with (
            tempfile.TemporaryDirectory(prefix="course-site-", ignore_cleanup_errors=True) as root,
            open(os.devnull, "w") as nowhere,
        ):
            _furnish(Path(root), self._course, files)
            client.execute(
                cwd=str(Path(root, self._course.lessons.name)),
                env=environment | {"IPYTHONDIR": str(Path(root, ".ipython"))},
                stdout=nowhere,
                stderr=nowhere,
                cleanup_kc=True,
            )


def _furnish(root: Path, course: Course, files: Files) -> None:
    (root / course.lessons.name).mkdir()
    (root / LANGUAGE_FILE).write_text(course.language)
    for name, path in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, root / name)


def _seconds(lesson: Lesson) -> int:
    asked = mapping(lesson.notebook["metadata"].get("execution")).get("timeout")
    return round(asked) if isinstance(asked, (int, float)) and asked >= 1 else CELL_SECONDS


def _cause(kind: str, message: object) -> str:
    text = " ".join(re.sub(r"\x1b\[[\d;]*\w", "", joined(message)).split())[:300]
    advice = "If the lesson means to show that error, tag the cell raises-exception."
    if kind in ("FileNotFoundError", "PermissionError", "ModuleNotFoundError", "OSError"):
        advice = "It runs as in a kit: with notebooks/data/, and the files there that it names."
    return f"{kind}: {text.rstrip('.')}. {advice}"

"""Run each lesson among the files that a student would have, unless nothing in it has changed."""

import asyncio
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import course_lib
from course_lib.authoring.lesson_files import lesson_files
from course_lib.files import Files, digest, files_in, write_whole
from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import LANGUAGE_FILE
from course_lib.notebook.cells import Output, joined, mapping, text_of
from course_lib.notebook.naming import named_by
from course_lib.site.lessons import Lesson, tags_of

CELL_SECONDS = 60
_START_SECONDS = 120
_AT_ONCE = 4  # kernels, at most
_LIBRARY = Path(course_lib.__file__).parent
_IN_KERNEL = ("in_kernel.py", "replaying.py")
# They leave no name in the lesson's own namespace.
_PRELUDE = "__import__('importlib').import_module('course_lib.site.in_kernel').prepare({!r})"
_REPLAY = "__import__('importlib').import_module('course_lib.site.replaying').replay({!r})"


@dataclass(frozen=True)
class Run:
    """What a lesson showed."""

    outputs: list[list[Output]]  # for each of its code cells
    widgets: dict[str, Any] = field(default_factory=dict)  # their state at the end, by id


def run_lessons(course: Course, lessons: Sequence[Lesson], say: Callable[[str], None]) -> list[Run]:
    """One for each. Every lesson that fails is told of, and the runs of the others are kept."""
    store, library = course.private / "site", _library_digest()
    given = {*lesson_files(course).values(), *(lesson.path for lesson in lessons)}
    runs: dict[str, Run] = {}
    kept: dict[str, Path] = {}
    due: list[tuple[Lesson, Files]] = []
    for lesson in lessons:
        if saved := _without_a_kernel(lesson):
            runs[lesson.name] = saved
            continue
        files = _files_of(course, lesson, given)
        key = digest(files, json.dumps(_code(lesson)), course.language, library)
        kept[lesson.name] = store / f"{key}.json"
        try:
            runs[lesson.name] = Run(**json.loads(kept[lesson.name].read_bytes()))
        except (OSError, ValueError, TypeError):
            due.append((lesson, files))

    problems = []

    async def run(lesson: Lesson, files: Files, room: asyncio.Semaphore) -> None:
        async with room:
            say(f"Running {lesson.label}")
            try:
                runs[lesson.name] = await _run(course, lesson, files)
            except CourseError as error:
                problems.append(str(error))
            else:
                write_whole(kept[lesson.name], json.dumps(vars(runs[lesson.name])))

    async def run_all() -> None:
        room = asyncio.Semaphore(min(_AT_ONCE, os.cpu_count() or 1))
        await asyncio.gather(*(run(lesson, files, room) for lesson, files in due))

    asyncio.run(run_all())
    if problems:
        raise CourseError("\n".join([*sorted(problems), "The site was not changed."]))
    for old in set(store.glob("*.json")) - set(kept.values()):
        old.unlink()
    return [runs[lesson.name] for lesson in lessons]


def _code(lesson: Lesson) -> list[tuple[int, str, list[str]]]:
    """What is run: each code cell's rank among them, its code, and the tags that say how."""
    steps: list[tuple[int, str, list[str]]] = []
    for rank, cell in enumerate(lesson.code_cells.values()):
        tags = sorted({*tags_of(cell)} & {"raises-exception", "skip-execution"})
        steps.append((rank, text_of(cell), tags))
        if moves := cell["metadata"].get("stills"):
            steps.append((rank, _REPLAY.format(moves), tags))
    return steps


def _without_a_kernel(lesson: Lesson) -> Run | None:
    """A lesson in another language than Python shows the outputs that it was saved with."""
    cells = lesson.code_cells.values()
    if lesson.language != "python":
        return Run([cell.get("outputs", []) for cell in cells])
    return None if any(text_of(cell).strip() for cell in cells) else Run([[] for _ in cells])


def _files_of(course: Course, lesson: Lesson, given: set[Path]) -> Files:
    """It runs with these alone, so no other can make its page stale."""
    code = [*map(text_of, lesson.code_cells.values())]
    named = named_by(code, (), course.lessons)
    used = {path for path in named.likely | named.vague if path.suffix != ".ipynb"}
    if any(path.suffix == ".ipynb" for path in named.spelled):  # it runs another lesson
        used |= given
    code += [path.read_text("utf-8", "replace") for path in used & given if path.suffix == ".py"]
    if re.search(r"""["'/]data\b|\bdata/""", "\n".join(code)):
        used |= {path for path in given if path.is_relative_to(course.lessons / "data")}
    return {path.relative_to(course.root).as_posix(): path for path in sorted(used & given)}


def _library_digest() -> str:
    """Of our own code, of Python, and of the version of every package that is installed."""
    ours = files_in(_LIBRARY / "kit") | {name: _LIBRARY / "site" / name for name in _IN_KERNEL}
    packages = (found.name for folder in sys.path for found in Path(folder).glob("*.*-info"))
    return digest(ours, sys.version, *sorted(set(packages)))


async def _run(course: Course, lesson: Lesson, files: Files) -> Run:
    # These take a second to load, which a site whose code has not changed need not wait for.
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

    secrets = [course.source, course.exercises, course.private, course.submitted]
    secrets += [course.autograded, course.feedback, _LIBRARY / "reference", _LIBRARY / "edition"]
    prelude = new_code_cell(_PRELUDE.format([*map(str, secrets)]))
    steps = _code(lesson)
    cells = [new_code_cell(source, metadata={"tags": tags}) for _rank, source, tags in steps]
    notebook, seconds, started = new_notebook(cells=[prelude, *cells]), _seconds(lesson), [0]
    # With no folder of kernels, it is this Python's own.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        manager,
        startup_timeout=_START_SECONDS,
        timeout_func=lambda cell: _START_SECONDS if cell is prelude else seconds,
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
        shutdown_kernel="immediate",
        coalesce_streams=True,
    )
    client.log.disabled = True  # it would repeat, less clearly, what is said below
    with tempfile.TemporaryDirectory(prefix="course-site-", ignore_cleanup_errors=True) as root:
        _furnish(Path(root), course, files)
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        try:
            with open(os.devnull, "w") as nowhere:
                await client.async_execute(
                    cwd=str(Path(root, course.lessons.name)),
                    env=environment | {"IPYTHONDIR": str(Path(root, ".ipython"))},
                    stdout=nowhere,
                    stderr=nowhere,
                    cleanup_kc=True,
                )
        except CellExecutionError as error:
            what = f"raises {_cause(error.ename, error.evalue)}"
        except CellTimeoutError:
            what = (
                f"did not end in {seconds} s. If it needs longer, put "
                f'"execution": {{"timeout": {seconds * 10}}} in the notebook\'s metadata.'
            )
        except DeadKernelError:
            what = "stops Python itself."
        except RuntimeError as error:
            raise CourseError(f"{lesson.label}: Python did not start: {error}") from error
        else:
            saved = notebook.metadata.get("widgets", {}).values()
            widgets = {id: widget for kind in saved for id, widget in kind["state"].items()}
            run = Run([[] for _ in lesson.code_cells], widgets)
            for (rank, _source, _tags), cell in zip(steps, notebook.cells[1:], strict=True):
                run.outputs[rank] += cell.outputs
            return run
    places = [lesson.label, *(lesson.place([*lesson.code_cells][rank]) for rank, _, _ in steps)]
    place = places[started[-1]]
    raise CourseError(f"{place} {what}")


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

"""Which lessons must run again, and with which files. What the others showed is kept."""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import course_lib
from course_lib.authoring.lesson_files import lesson_files
from course_lib.files import Files, digest, files_in, write_whole
from course_lib.folder import Course, CourseError
from course_lib.notebook.cells import text_of
from course_lib.notebook.naming import named_by
from course_lib.site.kernels import Kernels, LessonRun, steps_of
from course_lib.site.lessons import Lesson

_AT_ONCE = 4  # kernels, at most
_LIBRARY = Path(course_lib.__file__).parent
_RUNNERS = ("kernels.py", "prelude.py", "replaying.py")


def run_lessons(
    course: Course, lessons: Sequence[Lesson], say: Callable[[str], None]
) -> list[LessonRun]:
    """One for each. Every lesson that fails is told of, and the runs of the others are kept."""
    store, library = course.private / "site", _library_digest()
    given = {*lesson_files(course).values(), *(lesson.path for lesson in lessons)}
    runs: dict[str, LessonRun] = {}
    kept: dict[str, Path] = {}
    due: list[tuple[Lesson, Files]] = []
    for lesson in lessons:
        if saved := _without_a_kernel(lesson):
            runs[lesson.name] = saved
            continue
        files = _files_of(course, lesson, given)
        key = digest(files, json.dumps(steps_of(lesson)), course.language, library)
        kept[lesson.name] = store / f"{key}.json"
        try:
            runs[lesson.name] = LessonRun(**json.loads(kept[lesson.name].read_bytes()))
        except (OSError, ValueError, TypeError):
            due.append((lesson, files))

    problems, kernels = list[str](), Kernels(course)

    def run(lesson: Lesson, files: Files) -> None:
        say(f"Running {lesson.label}")
        try:
            runs[lesson.name] = kernels.run(lesson, files)
        except CourseError as error:
            problems.append(str(error))
        else:
            write_whole(kept[lesson.name], json.dumps(vars(runs[lesson.name])))

    with ThreadPoolExecutor(min(_AT_ONCE, os.cpu_count() or 1)) as pool:
        try:
            for job in [pool.submit(run, *one) for one in due]:
                job.result()
        finally:  # after Ctrl-C, nothing is waited for
            pool.shutdown(wait=False, cancel_futures=True)
            kernels.stop()
    if problems:
        raise CourseError("\n".join([*sorted(problems), "The site was not changed."]))
    for old in set(store.glob("*.json")) - set(kept.values()):
        old.unlink()
    return [runs[lesson.name] for lesson in lessons]


def _without_a_kernel(lesson: Lesson) -> LessonRun | None:
    """A lesson in another language than Python shows the outputs that it was saved with."""
    cells = lesson.code_cells.values()
    if lesson.language != "python":
        return LessonRun([cell.get("outputs", []) for cell in cells])
    return None if any(text_of(cell).strip() for cell in cells) else LessonRun([[] for _ in cells])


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
    ours = files_in(_LIBRARY / "kit") | {name: _LIBRARY / "site" / name for name in _RUNNERS}
    packages = (found.name for folder in sys.path for found in Path(folder).glob("*.*-info"))
    return digest(ours, sys.version, *sorted(set(packages)))

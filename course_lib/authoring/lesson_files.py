"""The files that lessons need: those that they name, and no others, since any may be a secret."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from course_lib.files import files_in, litter
from course_lib.folder import CONFIG_FILE, Course
from course_lib.notebook.cells import read, text_of

# A lesson's name starts with its number, which keeps `Untitled.ipynb` and other drafts out.
LESSONS = "[0-9]*.ipynb"
_NAMED = re.compile(
    r"""(?="([^"\n]{1,200})"|'([^'\n]{1,200})'|\]\(<?([^()<>\n]+?)(?:>|\s+"|\)))"""
    r"|^[ \t]*(?:%run|%load|\[.*\]:) +(\S+)",
    re.MULTILINE,
)
_IMPORTED = re.compile(r"^[ \t]*(?:from +(\w+)|import +([\w., ]+))", re.MULTILINE)
_NEVER = (
    "source exercises release private submitted autograded feedback collected reports course_lib "
    f"gradebook.db {CONFIG_FILE}"
)


def lesson_files(course: Course) -> dict[str, Path]:
    """By their path in the course. `notebooks/data/` goes whole, like an assignment's."""
    found = dict.fromkeys(files_in(course.lessons / "data").values())
    texts: list[str] = []
    for lesson in course.lessons.glob(LESSONS):
        with suppress(ValueError):  # it is refused in its own turn
            texts += map(text_of, read(lesson)["cells"])
    for text in texts:  # a module names files in its turn
        new = [path for path in _named_in(text, course) if path not in found]
        found |= dict.fromkeys(new)
        texts += [path.read_text("utf-8", "replace") for path in new if path.suffix == ".py"]
    return {path.relative_to(course.root).as_posix(): path for path in sorted(found)}


def left_out(course: Course) -> list[str]:
    """The other files of `notebooks/`, drafts aside."""
    given = lesson_files(course).values()
    files = files_in(course.lessons).items()
    return [name for name, path in files if path not in given and path.suffix != ".ipynb"]


def _named_in(text: str, course: Course) -> Iterator[Path]:
    names = [unquote("".join(groups)) for groups in _NAMED.findall(text)]
    modules = re.findall(r"\w+", " ".join(map(" ".join, _IMPORTED.findall(text))))
    for name in (*names, *modules, *(f"{module}.py" for module in modules)):
        if not re.match(r"(?:\.\.?/)*\w", name):
            continue  # it would match anything
        pattern = "*".join(map(glob.escape, re.split(r"\{[^{}]*\}|\*+", name)))
        for match in glob.glob(pattern, root_dir=course.lessons) if "\0" not in name else ():
            path = Path(os.path.normpath(course.lessons / match))
            for file in (
                files_in(path).values() if path.is_dir() and _may_go(path, course) else [path]
            ):
                if file.is_file() and file.suffix != ".ipynb" and _may_go(file, course):
                    yield file


def _may_go(path: Path, course: Course) -> bool:
    if not path.is_relative_to(course.root) or path in (course.root, course.lessons):
        return False
    target = path.resolve()
    places = [
        one.relative_to(course.root).parts
        for one in (path, target)
        if one.is_relative_to(course.root)
    ]
    return not any(not parts or parts[0] in _NEVER.split() or litter(parts) for parts in places)

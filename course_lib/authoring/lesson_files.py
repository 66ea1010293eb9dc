"""The files that lessons need: those that they use, and no others, since any may be a secret."""

import ast
import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from course_lib.files import files_in
from course_lib.folder import Course
from course_lib.kit.syntax import parse_cell
from course_lib.notebook.cells import read, text_of

# A lesson's name starts with its number, which keeps `Untitled.ipynb` and other drafts out.
LESSONS = "[0-9]*.ipynb"
_LINKED = re.compile(
    r"""\]\(<?([^()<>\n]+?)(?:>|\s+"|\))|\b(?:src|href)=["']([^"'\n]+)|^\[.*\]: +(\S+)""",
    re.MULTILINE,
)
_RUN = re.compile(r"^[ \t]*%(?:run|load) +(\S+)", re.MULTILINE)
_TAKE_A_FOLDER = {"Path", "join", "listdir", "scandir", "walk"}


def lesson_files(course: Course) -> dict[str, Path]:
    """By their path in the course. `notebooks/data/` goes whole, like an assignment's."""
    allowed = {path for path in files_in(course.lessons).values() if path.suffix != ".ipynb"}
    found = allowed & {*files_in(course.lessons / "data").values(), *_used(course)}
    return {path.relative_to(course.root).as_posix(): path for path in sorted(found)}


def account_of_lessons(course: Course) -> list[str]:
    given, used = set(lesson_files(course).values()), _used(course)
    lessons = {*course.lessons.glob(LESSONS), *course.release.glob("*/*.ipynb")}
    present = {path for path in files_in(course.lessons).values() if path.suffix != ".ipynb"}
    lists = {
        "In the kit, for the lessons": given,
        "Not in the kit, as no lesson uses them": present - given,
        "Not in the kit, though a lesson uses them (a draft, a link, or outside notebooks/)": (
            used - given - lessons
        ),
    }
    return [
        f"{title}: {', '.join(sorted(os.path.relpath(path, course.root) for path in paths))}."
        for title, paths in lists.items()
        if paths
    ]


def _used(course: Course) -> set[Path]:
    names: list[str] = []
    for lesson in course.lessons.glob(LESSONS):
        with suppress(ValueError):  # it is refused in its own turn
            for cell in read(lesson)["cells"]:
                text = text_of(cell)
                links = (unquote("".join(groups)) for groups in _LINKED.findall(text))
                names += _named_in(text) if cell["cell_type"] == "code" else map(glob.escape, links)
    found: set[Path] = set()
    for name in names:  # a module names files in its turn
        for path in _matching(name, course.lessons) - found:
            found.add(path)
            if path.suffix == ".py" and path.is_relative_to(course.lessons):
                names += _named_in(path.read_text("utf-8", "replace"))
    return found


def _named_in(code: str) -> Iterator[str]:
    """Patterns. A mere word that a folder also bears is not taken for it."""
    yield from map(glob.escape, _RUN.findall(code))
    for node in ast.walk(parse_cell(code) or ast.Pass()):
        match node:
            case ast.Constant(str(text)):
                yield "*".join(map(glob.escape, text.split("*")))
            case ast.JoinedStr(parts):
                texts = (
                    glob.escape(str(p.value)) if isinstance(p, ast.Constant) else "*" for p in parts
                )
                yield "".join(texts)
            case ast.Call(ast.Name(call) | ast.Attribute(attr=call), [ast.Constant(str(text)), *_]):
                yield from [f"{glob.escape(text)}/"] * (call in _TAKE_A_FOLDER and "." not in text)
            case ast.Import() | ast.ImportFrom():
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                yield from (m.split(".")[0] + end for m in modules for end in (".py", "/**/*.py"))


def _matching(pattern: str, lessons: Path) -> set[Path]:
    if not re.fullmatch(r"(?:\.\.?/)*\w[^\0\n]{0,200}", pattern) or pattern.endswith("../"):
        return set()  # it would match anything, or is no path
    pattern += "**" * pattern.endswith("/")
    found = glob.glob(pattern, root_dir=lessons, recursive=True)
    return {path for name in found if (path := Path(os.path.normpath(lessons / name))).is_file()}

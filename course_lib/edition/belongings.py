"""Which files of a course folder are the instructor's material.

Students' files can be dropped anywhere, so a file must have a reason to be taken.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.authoring import conventions
from course_lib.authoring.lesson_files import LESSONS, lesson_files
from course_lib.authoring.source import Source
from course_lib.edition.base import BASE_FOLDER, read_base
from course_lib.edition.material import GITIGNORE, LICENCE_FILE, Material
from course_lib.edition.mentions import Mentions
from course_lib.edition.original import FOLDERS
from course_lib.files import files_in, litter
from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.kit.i18n import LANGUAGE_FILE
from course_lib.notebook.cells import read, written
from course_lib.notebook.markers import SOLUTION
from course_lib.notebook.naming import files_named

_OF_THE_COURSE = (LANGUAGE_FILE, LICENCE_FILE, ".gitignore", "autotests.yml")
_OF_THE_YEAR = (
    "release private submitted autograded feedback collected reports gradebook.db".split()
)
_TEXTS = (".py", ".md", ".txt", ".tex", ".bib", ".yml", ".yaml", ".toml", ".svg", ".css")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_LONGEST = 2**22  # bytes of a file that are searched for names


@dataclass
class Belongings:
    course: Course
    students: Mentions

    @cached_property
    def material(self) -> Material:
        """What the course needs, and what else seems to be material and names no student."""
        needed = self._named({*self._needed()})
        found = {name: self._content(path) for name, path in needed.items()}
        for name, path in self._named({*self._likely()}).items():
            if name not in found and not self.names_a_student(name, content := self._content(path)):
                found[name] = content
        found.pop(CONFIG_FILE, None)
        for name in (name for name in needed if not name.endswith((".ipynb", ".py"))):
            if self.names_a_student(name, found[name], self.students.whole):  # a class's survey
                del found[name]
        return dict(sorted(found.items()))

    def names_a_student(self, name: str, content: bytes, among: Mentions | None = None) -> bool:
        """An id may be a common word, so the lines that came with the course do not count."""
        if name.startswith(BASE_FOLDER) or content == self._given.get(name):
            return False
        is_binary = b"\0" in content[:8000] and not content.startswith((b"\xff\xfe", b"\xfe\xff"))
        own = [] if is_binary else content[:_LONGEST].replace(b"\0", b"").splitlines()
        given = {*self._given.get(name, b"").splitlines()}
        text = b"\n".join(line for line in own if line not in given).decode(errors="replace")
        return (among or self.students).are_in(name * (name not in self._given) + f"\n{text}")

    def left(self) -> Iterator[str]:
        """All that is neither taken, nor known to be of this year alone."""
        root = self.course.root
        entered = {parent for name in self.material for parent in (root / name).parents}

        def within(folder: Path) -> Iterator[str]:
            for path in sorted(folder.iterdir()):
                name = path.relative_to(root).as_posix()
                if litter([path.name]) or name in (*_OF_THE_YEAR, CONFIG_FILE, *self.material):
                    continue
                if path in entered or name in FOLDERS:
                    yield from within(path)
                else:
                    yield name + "/" * path.is_dir()

        return within(root)

    @cached_property
    def _given(self) -> Material:
        with suppress(CourseError):
            return read_base(self.course).material
        return {}

    def _named(self, paths: set[Path]) -> dict[str, Path]:
        root = self.course.root
        names = {Path(os.path.relpath(path, root)): path for path in paths if path.is_file()}
        return {
            n.as_posix(): p for n, p in names.items() if n.parts[0] not in ("..", *_OF_THE_YEAR)
        }

    def _content(self, path: Path) -> bytes:
        """A notebook loses its outputs if they name a student."""
        if path.suffix == ".ipynb":
            with suppress(ValueError):
                cells = (notebook := read(path))["cells"]
                outputs = json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)
                if self.students.are_in(outputs.replace("\\n", " ")):
                    for cell in (cell for cell in cells if "outputs" in cell):
                        cell["outputs"], cell["execution_count"] = [], None
                    notebook["metadata"].pop("widgets", None)
                    return written(notebook)
        return path.read_bytes()

    def _needed(self) -> Iterator[Path]:
        course, root = self.course, self.course.root
        yield from (root / name for name in _OF_THE_COURSE)
        yield from (*(root / BASE_FOLDER).glob("*"), *conventions.margins(course).values())
        yield from course.lessons.glob(LESSONS)
        yield from (p for p in lesson_files(course).values() if not self._is_data(p))
        code = [path.read_text("utf-8", "replace") for path in root.glob(CONFIG_FILE)]
        for name in course.assignments():
            yield from (exercises := [*course.exercises.glob(f"{name}.py")])
            own = [path.read_text("utf-8", "replace") for path in exercises]
            with suppress(CourseError):  # a draft
                source = Source(course, name)
                texts = [slot.released for slot in source.slots if not slot.is_code]
                yield from (notebook.path for notebook in source.notebooks)
                named = files_named([*source.code, *own], texts, source.folder)
                named |= files_named(own, (), course.exercises)
                yield from (path for path in named if path.suffix != ".ipynb")
                code += [*source.code, *own]
        yield from (path for path in files_named(code, (), root) if path.suffix == ".py")

    def _likely(self) -> Iterator[Path]:
        root = self.course.root
        yield root / "README.md"
        for path in (path for folder in FOLDERS for path in files_in(root / folder).values()):
            is_draft = path.suffix == ".ipynb" and not _may_be_a_hand_in(path)
            if is_draft or self._is_data(path) or path.suffix.lower() in (*_TEXTS, *_PICTURES):
                yield path
        for pattern in self._kept_in_git():
            yield from (
                p for found in root.glob(pattern) for p in (found, *files_in(found).values())
            )

    def _is_data(self, path: Path) -> bool:
        return "data" in path.relative_to(self.course.root).parts[:-1]

    def _kept_in_git(self) -> Iterator[str]:
        """The lines, such as `!/slides/**`, by which the instructor claims files as their own."""
        for file in self.course.root.glob(".gitignore"):
            for line in map(str.strip, file.read_text("utf-8", "replace").splitlines()):
                if (
                    line.startswith("!/")
                    and line not in GITIGNORE.splitlines()
                    and line[2:3].isalnum()
                ):
                    yield line[2:].rstrip("/").replace("**", "*")


def _may_be_a_hand_in(notebook: Path) -> bool:
    content = notebook.read_bytes()
    is_work = b'"grade_id"' in content or notebook.stem.startswith("Untitled")
    return is_work and f"BEGIN {SOLUTION}".encode() not in content

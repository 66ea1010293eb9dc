"""The files of `source/` that students do not get. nbgrader grades beside them all.

Here only those of the hidden tests are there: any other may be a solution, or what one wrote.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from course_lib.assessment import hindrances
from course_lib.assessment.hindrances import Hindrance
from course_lib.files import Files, files_in
from course_lib.folder import Course, Damaged, read_stored
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.markers import HIDDEN
from course_lib.notebook.naming import files_named, files_written, named_by
from course_lib.notebook.skeleton import Slot

FORMAT = 1


def students_own(course: Course, name: str) -> list[str]:
    """The files that are handed out to be edited, and handed in."""
    return [*course.config.get("Autograde", {}).get("exclude_overwriting", {}).get(name, [])]


def observed_file(course: Course, name: str) -> Path:
    return course.hidden_file(name).with_suffix(".files")


@dataclass
class Observed:
    """What `course release` saw the solved notebooks do. nbgrader's own release sees nothing."""

    for_tests: list[str] = field(default_factory=list)
    made: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course, name: str) -> Observed:
        """Without it, a test that lacks a file gives no mark until the next release."""
        with suppress(Damaged, KeyError, TypeError):
            stored = read_stored(observed_file(course, name), FORMAT, "")
            return cls([*stored["for_tests"]], [*stored["made"]])
        return cls()

    def dumps(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}).encode()


@dataclass
class KeptBack:
    course: Course
    name: str
    code: list[str]  # of the instructor's cells, with their hidden tests
    given: Files
    observed: Observed

    @property
    def folder(self) -> Path:
        return self.course.source / self.name

    @cached_property
    def for_tests(self) -> dict[str, Path]:
        others = {n: p for n, p in files_in(self.folder).items() if self._is_kept_back(n)}
        marker = self.course.config.get("ClearHiddenTests", {}).get("begin_test_delimeter", HIDDEN)
        tests = [source for source in self.code if HIDDEN in source or marker in source]
        found = set[Path]()
        if others and tests:
            named = named_by(tests, (), self.folder)
            found = named.likely | {path for path in named.vague if path.suffix != ".py"}
            found -= set.union(*self._written)
        return {n: p for n, p in others.items() if p in found or n in self.observed.for_tests}

    def lack(self, path: str) -> Hindrance | None:
        """Why a run that did not find this path says nothing, if nbgrader's would have found it."""
        with suppress(OSError, ValueError):
            if path.startswith("../"):
                there = self.course.autograded / "student" / self.name / path
                return hindrances.OUTSIDE if os.path.exists(os.path.normpath(there)) else None
            if path in (".", "..") or os.path.isabs(path) or not (self.folder / path).exists():
                return None
            inner = [f"{path}/{name}" for name in files_in(self.folder / path)]
            names = inner if (self.folder / path).is_dir() else [path]
            for name in filter(self._is_kept_back, names):
                if name not in self.for_tests and self.folder / name not in self._written[0]:
                    return hindrances.left_out(name)
        return None

    def lack_of_folder(self, path: str) -> Hindrance | None:
        is_there = not os.path.isabs(path) and os.path.isdir(self.folder / path)
        return hindrances.no_folder(path) if is_there and ".." not in path else self.lack(path)

    def modules(self, name: str) -> list[str]:
        """Where one of this name is, in any folder."""
        ends = (f"/{name}.py", f"/{name}/__init__.py")
        return [file for file in files_in(self.folder) if f"/{file}".endswith(ends)]

    def _is_kept_back(self, name: str) -> bool:
        """And neither a notebook, nor for the student to write."""
        theirs = (*self.observed.made, *students_own(self.course, self.name))
        return not (name in self.given or name in theirs or name.endswith(".ipynb"))

    @cached_property
    def _written(self) -> tuple[set[Path], set[Path]]:
        """What a solution writes, and what it may. Neither must stand in for a student's file."""
        slots = list[Slot]()
        for path in self.folder.glob("*.ipynb"):
            with suppress(ValueError):
                slots += [Slot(cell, text_of(cell)) for cell in read(path)["cells"]]
        code = [slot.master for slot in slots if slot.is_code]
        solution = [slot.master for slot in slots if slot.is_code and not slot.is_test]
        named = named_by(solution, (), self.folder)
        modules = (p for p in files_named(code, (), self.folder) if p.suffix == ".py")
        code += [path.read_text("utf-8", "replace") for path in modules]
        sure, has_others = files_written(code, self.folder)
        maybe = {path for path in named.likely | named.vague if has_others and path.suffix != ".py"}
        return sure, maybe

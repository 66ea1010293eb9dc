"""The notebook that is running, and the course around it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.kit.history import CellRun, cells_run
from course_lib.kit.inspection import Names
from course_lib.kit.place import FOLDER_VARIABLE, assignment_folder, notebook_file
from course_lib.notebook.cells import Cell, Notebook, read
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.work.manifest import Manifest, first_fingerprints
from course_lib.work.shelf import Shelf
from course_lib.work.workbook import Workbook, is_copy, known_to

NAME_VARIABLE = "COURSE_NOTEBOOK_NAME"  # as it was released, which its first cell tells


@dataclass
class Running:
    names: Names

    @cached_property
    def folder(self) -> Path:
        """That of the files that came with it."""
        return assignment_folder() or Path(os.environ.get(FOLDER_VARIABLE) or Path.cwd())

    @cached_property
    def root(self) -> Path:
        return self.folder.parent.parent if assignment_folder() else self.folder.parent

    @cached_property
    def manifest(self) -> Manifest | None:
        """There is none in an instructor's course, nor around what nbgrader's exchange fetches."""
        with suppress(OSError, ValueError):
            return Manifest.of(self.root)
        return None

    @cached_property
    def name(self) -> str:
        file = Path(os.environ.get(NAME_VARIABLE, f"{self.folder.name}.ipynb")).name
        return f"release/{self.folder.name}/{file}"

    @cached_property
    def release(self) -> Notebook | None:
        return self.manifest.notebooks.get(self.name) if self.manifest else None

    @cached_property
    def path(self) -> Path | None:
        """Its file, which not every editor names."""
        if told := notebook_file(self.names):
            return told
        guess = self.shelf and self.shelf.paths.get(self.name) or Path.cwd() / Path(self.name).name
        if self._beside and guess.parent != self._beside:  # the kit's own blank copy
            beside = (path for path in self._beside.glob("*.ipynb") if self._is_copy(path))
            return max(beside, key=lambda path: path.stat().st_mtime, default=None)
        return guess if guess.is_file() else None

    def _is_copy(self, path: Path) -> bool:
        with suppress(OSError, ValueError):
            return bool(self.release and is_copy(read(path), self.release))
        return path.name == Path(self.name).name

    @property
    def _beside(self) -> Path | None:
        return Path.cwd() if FOLDER_VARIABLE in os.environ else None

    @cached_property
    def shelf(self) -> Shelf | None:
        return Shelf(self.root, self.manifest, self._beside) if self.manifest else None

    @property
    def runs(self) -> list[CellRun]:
        return cells_run(self.names)

    def book(self, notebook: Notebook) -> Workbook:
        given = known_to(self.manifest) if self.manifest else first_fingerprints()
        return Workbook(notebook, self.release, given, self.folder)

    def book_in_kernel(self) -> Workbook | None:
        """Where there is no file: the release, with what the student has run."""
        if not self.release:
            return None
        left = [*{run.id or run.source: run for run in self.runs}.values()]

        def as_run(slot: Slot) -> Cell:
            runs = [r for r in left if r.id == slot.cell.get("id")] if slot.is_code else []
            runs = runs or [run for run in left if slot.named_in(run.source)]
            left[:] = [run for run in left if run not in runs and run.source != slot.released]
            return slot.cell | {"source": runs[-1].source} if runs else slot.cell

        cells = [*map(as_run, Skeleton.of("", self.release, {}).slots)]
        own: list[Cell] = [{"cell_type": "code", "metadata": {}, "source": r.source} for r in left]
        return self.book(self.release | {"cells": own + cells})

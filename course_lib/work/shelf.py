"""The notebooks of a work folder, or of a kit, as they are saved now."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.notebook.cells import Notebook, read
from course_lib.work.manifest import COMMON, Manifest
from course_lib.work.workbook import Workbook, file_of, known_to


@dataclass
class Shelf:
    root: Path
    manifest: Manifest

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Of the assignments' notebooks, by their released names."""
        return {
            name: file_of(self.root, name, release)
            for assignment, parcel in self.manifest.parcels.items()
            for name, release in parcel.notebooks.items()
            if assignment != COMMON
        }

    @cached_property
    def books(self) -> dict[str, Workbook]:
        """Those that can be read."""
        books = {}
        for name, path in self.paths.items():
            with suppress(OSError, ValueError):
                books[name] = self.book(name, read(path))
        return books

    def book(self, name: str, notebook: Notebook) -> Workbook:
        release, folder = self.manifest.notebooks[name], (self.root / name).parent
        return Workbook(notebook, release, known_to(self.manifest), folder)

"""A student's assignments as they are saved now, whatever they have called them."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.files import litter
from course_lib.kit.i18n import _
from course_lib.notebook.cells import Notebook, read
from course_lib.work.manifest import COMMON, Manifest
from course_lib.work.workbook import Workbook, is_copy, known_to


def earlier_versions() -> str:
    """The folder of the copies that are kept."""
    return _("earlier-versions")


@dataclass
class Shelf:
    root: Path
    manifest: Manifest
    beside: Path | None = None  # the folder of a notebook that is alone, to look in as well

    @cached_property
    def copies(self) -> dict[str, list[Path]]:
        """By released name: the copy that counts, then any other that holds work."""
        parcels = (parcel for name, parcel in self.manifest.parcels.items() if name != COMMON)
        releases = {name: one for parcel in parcels for name, one in parcel.notebooks.items()}
        found = {name: [self.root / name] for name in releases}
        for path in self._strays():
            with suppress(OSError, ValueError, RecursionError):
                notebook = read(path)
                names = [name for name, one in releases.items() if one and is_copy(notebook, one)]
                near = [name for name in names if (self.root / name).parent == path.parent]
                for name in near or names * (len(names) == 1):
                    found[name].append(path)
        return {n: self._ranked(n, paths) if paths[1:] else paths for n, paths in found.items()}

    def _strays(self) -> list[Path]:
        patterns = ("*.ipynb", "*/*.ipynb", "*/*/*.ipynb")
        names = [p.relative_to(self.root) for pattern in patterns for p in self.root.glob(pattern)]
        known, kept = self.manifest.notebooks, earlier_versions()
        return [
            self.root / name
            for name in names
            if not (name.as_posix() in known or litter(name.parts) or name.parts[0] == kept)
        ] + [*(self.beside.glob("*.ipynb") if self.beside else ())]

    def _ranked(self, name: str, paths: list[Path]) -> list[Path]:
        """The most answered first, then the latest saved. A damaged original must be seen to."""
        try:
            books = {path: self.book(name, read(path)) for path in paths if path.exists()}
        except (OSError, ValueError, RecursionError):
            return paths[:1]
        counts = {path: book.answered for path, book in books.items()}
        worked = sorted(filter(counts.get, books), key=lambda p: (-counts[p], -p.stat().st_mtime))
        return worked or [*books][:1] or paths[:1]

    @cached_property
    def paths(self) -> dict[str, Path]:
        return {name: paths[0] for name, paths in self.copies.items()}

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

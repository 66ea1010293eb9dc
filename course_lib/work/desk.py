"""A work folder while it is brought up to date. Whatever it replaces of the student's, it keeps."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path

from course_lib.files import Put, content_of
from course_lib.kit.i18n import _
from course_lib.notebook.cells import Notebook, read, written
from course_lib.notebook.links import among
from course_lib.work.journal import News, Refusal
from course_lib.work.manifest import Manifest
from course_lib.work.shelf import Shelf, earlier_versions
from course_lib.work.workbook import Workbook, known_to


@dataclass
class Desk:
    root: Path
    manifest: Manifest
    put: Put
    paths: dict[str, Path] = field(default_factory=dict)  # by the notebooks' released names
    copies: dict[str, Notebook] = field(default_factory=dict)  # what those hold
    saved_at: dict[str, float] = field(default_factory=dict)  # before this run
    news: list[News] = field(default_factory=list)
    _kept: dict[Path, str] = field(default_factory=dict)
    _new: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:
        chosen = Shelf(self.root, self.manifest).paths
        for name in self.manifest.notebooks:
            path = self.paths[name] = chosen.get(name, self.root / name)
            if not path.exists():
                self._new.add(path)
                continue
            try:
                self.copies[name], self.saved_at[name] = read(path), path.stat().st_mtime
            except (ValueError, RecursionError):
                text = _(
                    "{file} is damaged. Move it elsewhere and run this again: you will get back "
                    "Jupyter's last checkpoint of it, or else a blank copy."
                )
                raise Refusal(text.format(file=path)) from None

    def book(self, name: str, notebook: Notebook | None = None) -> Workbook:
        release = self.manifest.notebooks[name]
        release = release and among(name, release, self.manifest.notebooks)
        notebook = notebook or self.copies.get(name) or release
        assert notebook
        return Workbook(notebook, release, known_to(self.manifest), (self.root / name).parent)

    def save(self, name: str, notebook: Notebook) -> None:
        content = written(notebook)
        if name not in self.copies or content != written(self.copies[name]):
            self.put(self.paths.setdefault(name, self.root / name), content)
        self.copies[name] = notebook

    def keep(self, path: Path) -> str:
        """Copy a file before its first change, and say where to; "" if it is new."""
        if path not in self._kept and path not in self._new and (content := content_of(path)):
            stem = f"{earlier_versions()}/{path.stem}-{datetime.now():%Y-%m-%d}"
            names = (f"{stem}-{number}{path.suffix}" for number in count(1))
            name = next(n for n in names if content_of(self.root / n) in (None, content))
            self.put(self.root / name, content)
            self._kept[path] = name
        return self._kept.get(path, "")

    def tell(self, text: str, *details: str) -> None:
        self.news.append(News(text, [*details]))

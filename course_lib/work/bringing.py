"""Bring into the work folder what was written elsewhere: in a kit, or in a notebook alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from course_lib.files import files_in
from course_lib.kit.i18n import _, language_of
from course_lib.notebook.cells import Notebook, read, text_of
from course_lib.work.correcting import corrected
from course_lib.work.desk import Desk
from course_lib.work.journal import Refusal
from course_lib.work.manifest import MANIFEST, Manifest, Parcel, digest_of, stamp_of
from course_lib.work.uniting import united
from course_lib.work.workbook import Workbook, is_copy, known_to

_LARGEST = 20 * 2**20  # of a student's own file that comes along


@dataclass
class _Found:
    path: Path
    name: str  # as released
    digest: str
    book: Workbook  # on the work folder's release, if it has one
    before: Notebook | None  # the release that it was made from


@dataclass
class Bringer:
    desk: Desk
    seen: set[str]  # the files that it has dealt with; it adds to them

    def from_kits(self, folders: list[Path], again: bool = False) -> None:
        """The latest saved goes first, and what is there is never replaced."""
        found = [one for folder in folders for one in self._in_kit(folder, again)]
        for one in sorted(found, key=lambda one: -one.path.stat().st_mtime):
            if again or one.digest not in self.seen:
                self._bring(one)
                self._bring_files(one)

    def from_checkpoint(self, name: str) -> None:
        for one in self._read(_checkpoint(self.desk.paths[name]), name, None):
            self._bring(one)

    def from_file(self, path: Path) -> None:
        with suppress(ValueError):
            notebook = read(path)
            for name, release in self.desk.manifest.notebooks.items():
                if release and is_copy(notebook, release):
                    for one in self._read(path, name, None):
                        self._bring(one, is_asked_for=True)
                    return
        text = _("{file} is not one of your assignments, or is damaged. A kit must be unzipped.")
        raise Refusal(text.format(file=path))

    def is_of_this_course(self, folder: Path) -> bool:
        """Kits of version 0.1.0 name no course."""
        if not (folder / MANIFEST).exists():
            return language_of(folder) == self.desk.manifest.language
        with suppress(OSError, ValueError):
            return Manifest.of(folder).course == self.desk.manifest.course
        return False

    def _in_kit(self, folder: Path, again: bool) -> Iterator[_Found]:
        ours = self.desk.manifest
        theirs = Manifest.of(folder) if (folder / MANIFEST).exists() else None
        names = dict.fromkeys([*ours.notebooks, *(f"release/{a}/{a}.ipynb" for a in ours.due)])
        for top, name in product({folder, folder / (theirs.blanks if theirs else "")}, names):
            path = top / name
            is_assignment = name.startswith("release/") and ours.notebooks.get(name)
            paths = path.parent.glob("*.ipynb") if is_assignment else [path]
            found = [one for path in paths for one in self._read(path, name, theirs)]
            # A kit that was unzipped over this one has left only Jupyter's checkpoint.
            found = found or [*self._read(_checkpoint(path), name, theirs)]
            yield from (one for one in found if again or one.digest not in self.seen)

    def _read(self, path: Path, name: str, kit: Manifest | None) -> Iterator[_Found]:
        """The file, if it is that notebook and holds some work."""
        try:
            digest, notebook = digest_of(path.read_bytes()), read(path)
        except OSError:
            return
        except (ValueError, RecursionError):
            if (digest := digest_of(path.read_bytes())) not in self.seen:
                self.desk.tell(_("`{file}` is damaged, and was left out.").format(file=path))
            self.seen.add(digest)
            return
        manifest = self.desk.manifest
        known = name in manifest.notebooks
        book = self.desk.book(name, notebook) if known else Workbook(notebook, None, set())
        book = replace(book, given=known_to(manifest) | set(kit.given if kit else ()))
        is_lesson = not name.startswith("release/")
        if book.has_work and (is_lesson or not book.release or is_copy(notebook, book.release)):
            releases = [one.notebooks.get(name) for one in (kit or manifest, manifest)]
            before = next((r for r in releases if stamp_of(r) == stamp_of(notebook)), None)
            yield _Found(path, name, digest, book, before)

    def _bring(self, found: _Found, is_asked_for: bool = False) -> None:
        """Only a file that the student has named, and saved later, replaces an answer."""
        desk, name = self.desk, found.name
        if not found.book.release:
            self._adopt(found)
            return
        self.seen.add(found.digest)
        mine = desk.book(name)
        tidy = corrected(mine, mine.release)
        yields = is_asked_for and found.path.stat().st_mtime >= desk.saved_at.get(name, 0)
        both, disputed = united(tidy, corrected(found.book, found.before), mine.skeleton, yields)
        if [*map(text_of, both["cells"])] != [*map(text_of, tidy["cells"])]:
            copy = desk.keep(desk.paths[name]) if mine.has_work else ""
            desk.save(name, both)
            self._tell(found, *[_("Your file as it was: `{copy}`").format(copy=copy)] * bool(copy))
        if disputed and not yields:
            text = _("`{file}` has different answers from `{name}`, which keeps its own.")
            titles = dict.fromkeys(mine.heading(index) for index in disputed)
            copy = _("A copy of it: `{copy}`").format(copy=desk.keep(found.path))
            desk.tell(text.format(file=found.path, name=name), *filter(None, titles), copy)

    def _adopt(self, found: _Found) -> None:
        """No kit at hand has this assignment. It comes as it is, for the recaps' sake."""
        if found.name not in self.desk.copies:
            assignment = Path(found.name).parent.name
            self.desk.manifest.parcels[assignment] = Parcel(0, {found.name: None})
            self.desk.save(found.name, found.book.notebook)
            self.seen.add(found.digest)
            self._tell(found)

    def _tell(self, found: _Found, *details: str) -> None:
        text = _("Your work in `{file}` is now in `{name}`: go on with it there.")
        self.desk.tell(text.format(file=found.path, name=found.name), *details)

    def _bring_files(self, found: _Found) -> None:
        """Those beside an assignment that the work folder lacks: a module, a picture, a draft."""
        folder = next(p for p in found.path.parents if p.name != ".ipynb_checkpoints")
        release = found.book.release or found.book.notebook
        for name, path in files_in(folder).items() if found.name.startswith("release/") else ():
            target = (self.desk.root / found.name).parent / name
            if not target.exists() and _is_own_file(path, release):
                self.desk.put(target, path.read_bytes())


def _checkpoint(path: Path) -> Path:
    return path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"


def _is_own_file(path: Path, release: Notebook) -> bool:
    try:
        is_other = path.suffix != ".ipynb" or not is_copy(read(path), release)
        return is_other and path.stat().st_size <= _LARGEST
    except (OSError, ValueError):
        return False

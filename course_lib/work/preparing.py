"""Lay out the student's work folder, or bring it up to date: all of it, or nothing."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from course_lib.files import all_or_nothing, content_of, write_whole
from course_lib.kit.i18n import _
from course_lib.kit.lab import START_PAGE
from course_lib.notebook.cells import Output, read, text_of
from course_lib.work.bringing import Bringer
from course_lib.work.desk import Desk
from course_lib.work.finding import course_folders, is_course_folder
from course_lib.work.journal import JOURNAL, Journal, News, Refusal
from course_lib.work.manifest import COMMON, MANIFEST, STATE, Manifest, TooNew
from course_lib.work.recaps import Recaps
from course_lib.work.shelf import Shelf
from course_lib.work.start_page import TERM_CELL, TermTable
from course_lib.work.surveyor import Surveyor
from course_lib.work.updating import merged, update

_SURVEY_SECONDS = 1.0  # what is left uncounted, the start page's own cell counts


def prepare(
    kit: Path, home: Path, folder: Path | None = None, sources: Sequence[Path] = ()
) -> tuple[Path, list[News]]:
    """The work folder, and what is new in it. `sources` are kits and notebooks to bring along."""
    brought, around = _manifest_of_kit(kit), course_folders(kit, home)
    own = [one for one in around if one.is_relative_to(home) and _is_for(one, brought)]
    root = (folder or _work_folder(kit, brought, home, own)).resolve()
    if folder and root.is_dir() and any(root.iterdir()) and not _is_work_folder(root):
        text = _("{folder} holds other things. Give --folder a new or an empty folder.")
        raise Refusal(text.format(folder=root))
    had, journal = _manifest_of_work(root, brought), Journal.of(root)
    with all_or_nothing() as put:
        desk = Desk(root, merged(had, brought), put)
        put(root / JOURNAL, journal.dumps())  # from here on, it is a work folder
        missing = desk.paths.keys() - desk.copies.keys()
        update(desk, had, kit, brought)
        bringer = Bringer(desk, journal.seen)
        for name in sorted(missing):
            bringer.from_checkpoint(name)
        _bring_sources(bringer, sources)
        kits = [one for one in around if one != root and (one in own or not _is_work_folder(one))]
        bringer.from_kits([one for one in kits if bringer.is_of_this_course(one)])
        journal.news[:0] = desk.news
        surveyor = Surveyor(root, _SURVEY_SECONDS)
        _fill_recaps(desk, surveyor)
        _show_term(desk, TermTable(Shelf(root, desk.manifest), surveyor, journal.news))
        put(root / JOURNAL, journal.dumps())
        # Last, so that a run after a kill does the rest.
        put(root / MANIFEST, desk.manifest.dumps())
    surveyor.remember()
    _point_to(root, home, brought)
    hint = _("This is a new work folder. If you had one elsewhere, run the start.py that is in it.")
    return root, desk.news + [News(hint)] * (not had and not folder)


def _manifest_of_kit(kit: Path) -> Manifest:
    name = MANIFEST
    try:
        manifest = Manifest.of(kit)
        for parcel in () if _is_work_folder(kit) else manifest.parcels.values():
            for name in parcel.files:
                (kit / name).stat()
            for name in parcel.notebooks:
                with suppress(FileNotFoundError):  # the manifest has it too
                    read(kit / manifest.blanks / name)
    except (OSError, ValueError):
        text = _("{file} is missing or damaged. Unzip the kit again, into a new folder.")
        raise Refusal(text.format(file=kit / name)) from None
    return manifest


def _is_work_folder(folder: Path) -> bool:
    return os.path.isdir(folder / STATE)


def _work_folder(kit: Path, brought: Manifest, home: Path, own: list[Path]) -> Path:
    """The student may have renamed it, or moved it. `own` are those that were found."""
    last = os.fsdecode(content_of(_signpost(home, brought)) or b"")
    places = [kit, *[Path(last)] * bool(last), home / brought.folder, *own]
    return next((folder for folder in places if _is_for(folder, brought)), home / brought.folder)


def _signpost(home: Path, brought: Manifest) -> Path:
    """It names the work folder, once that has been used in another place than the usual."""
    return home / f".{brought.folder}"


def _is_for(folder: Path, brought: Manifest) -> bool:
    """One that cannot be read may be."""
    try:
        return _is_work_folder(folder) and Manifest.of(folder).course == brought.course
    except (OSError, ValueError):
        return folder.name == brought.folder and os.path.isdir(folder)


def _point_to(root: Path, home: Path, brought: Manifest) -> None:
    with suppress(OSError):  # a home that cannot be written in is a reason to work elsewhere
        if root != home / brought.folder:
            write_whole(_signpost(home, brought), os.fsencode(root))
        else:
            _signpost(home, brought).unlink(missing_ok=True)


def _manifest_of_work(root: Path, brought: Manifest) -> Manifest | None:
    try:
        had = Manifest.of(root)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except TooNew:
        text = _("This kit is too old for your work folder. Run this one instead: {file}")
        raise Refusal(text.format(file=root / "start.py")) from None
    except ValueError:
        text = _("{file} is damaged. Delete it, then run start.py in each of your kits.")
        raise Refusal(text.format(file=root / MANIFEST)) from None
    if had.course != brought.course:
        text = _("{folder} belongs to another course or edition. Name another with --folder.")
        raise Refusal(text.format(folder=root))
    return had


def _bring_sources(bringer: Bringer, sources: Sequence[Path]) -> None:
    for path in sources:
        if path.is_file():
            bringer.from_file(path)
        elif is_course_folder(path) and bringer.is_of_this_course(path):
            bringer.from_kits([path], again=True)
        else:
            text = _("{file} is neither a notebook nor an unzipped kit of this course. Name one.")
            raise Refusal(text.format(file=path))


def _fill_recaps(desk: Desk, surveyor: Surveyor) -> None:
    names = [n for n in desk.copies if n not in desk.manifest.parcels[COMMON].notebooks]
    books = {name: desk.book(name) for name in names}
    recaps = Recaps(desk.root, [*books.values()], surveyor)
    for name, book in books.items():
        slots = {slot.cell.get("id"): slot for slot in book.skeleton.slots if slot.is_recap}
        cells = [
            cell | {"source": recaps.filled(book, slots[cell.get("id")], text_of(cell))[0]}
            if cell.get("id") in slots
            else cell
            for cell in book.notebook["cells"]
        ]
        desk.save(name, book.notebook | {"cells": cells})
    desk.put(recaps.path, recaps.stored())


def _show_term(desk: Desk, term: TermTable) -> None:
    """As the output of the cell that shows it, so that the page is right before anything is run."""
    page = desk.copies[START_PAGE]
    shown: Output = {"output_type": "display_data", "data": term.bundle(), "metadata": {}}
    cells = [c | {"outputs": [shown]} if c.get("id") == TERM_CELL else c for c in page["cells"]]
    desk.save(START_PAGE, page | {"cells": cells})

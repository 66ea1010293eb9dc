"""Give a work folder what a kit has that is newer."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from course_lib.files import content_of
from course_lib.kit.cases import PUBLIC_FILE
from course_lib.kit.i18n import _
from course_lib.kit.place import OURS
from course_lib.work.changes import changes
from course_lib.work.correcting import corrected
from course_lib.work.desk import Desk
from course_lib.work.manifest import COMMON, Manifest, Parcel, digest_of, stamp_of

_NOTHING = Parcel(-1)


def merged(had: Manifest | None, kit: Manifest) -> Manifest:
    """Each parcel from whichever is later, so that kits can come in any order."""
    if not had:
        return replace(kit, parcels=dict(kit.parcels))
    parcels = had.parcels | {name: kit.parcels[name] for name in _current(had, kit)}
    latest = kit if parcels[COMMON] is kit.parcels[COMMON] else had
    return replace(latest, parcels=parcels, given=sorted({*had.given, *kit.given}))


def _current(had: Manifest | None, kit: Manifest) -> list[str]:
    before = had.parcels if had else {}
    return [n for n, parcel in kit.parcels.items() if parcel.made >= before.get(n, _NOTHING).made]


def update(desk: Desk, had: Manifest | None, folder: Path, kit: Manifest) -> None:
    before = had.parcels if had else {}
    for name in _current(had, kit) if folder != desk.root else ():
        _copy_files(desk, before.get(name, _NOTHING), folder, kit.parcels[name])
    for name, parcel in desk.manifest.parcels.items():
        for notebook, release in parcel.notebooks.items():
            if release:
                _update_notebook(desk, notebook, before.get(name, _NOTHING), parcel)
    for name in (
        name
        for name in before
        if had and desk.manifest.due.get(name) not in (None, had.due.get(name))
    ):
        text = _("`{name}` is now due on {date}.")
        desk.tell(text.format(name=name, date=desk.manifest.due_text(name)))
    if new := [f"`{name}`" for name in desk.manifest.parcels if had and name not in before]:
        desk.tell(_("New in your work folder: {names}.").format(names=", ".join(new)))


def _copy_files(desk: Desk, was: Parcel, folder: Path, now: Parcel) -> None:
    """A student may change a file of data. It then stays, until the course corrects that file."""
    for name in was.files | now.files:
        path = desk.root / name
        content = (folder / name).read_bytes() if name in now.files else None
        there = content_of(path)
        if there not in (None, content) and _is_theirs(name, there, was):
            if content is None or was.files.get(name) == now.files[name]:
                continue
            text = _("`{name}` was corrected. Your own version of it is now `{copy}`.")
            desk.tell(text.format(name=name, copy=desk.keep(path)))
        desk.put(path, content)


def _is_theirs(name: str, content: bytes | None, was: Parcel) -> bool:
    path = PurePosixPath(name)
    is_tool = path.parts[0] in ("course_lib", "start.py") or path.name == PUBLIC_FILE
    return not is_tool and bool(content) and digest_of(content or b"") != was.files.get(name)


def _update_notebook(desk: Desk, name: str, was: Parcel, now: Parcel) -> None:
    book, before = desk.book(name), was.notebooks.get(name)
    before = before if stamp_of(before) == stamp_of(book.notebook) else None
    is_behind = stamp_of(book.notebook) != stamp_of(book.release)
    details = changes(book, before) if is_behind else []
    if name in desk.copies:
        details += _changed_files(name, was, now)
    if details and book.has_work:
        text = _("`{name}` was corrected. Your answers and your own cells are kept.")
        desk.tell(text.format(name=name), *details)
    elif details:
        desk.tell(_("`{name}` was corrected.").format(name=name), *details)
    if is_behind and book.has_work:
        copy = desk.keep(desk.paths[name])
        if details:
            desk.news[-1].details.append(_("Your file as it was: `{copy}`").format(copy=copy))
    if name not in desk.copies and book.release:
        desk.save(name, book.release)
    elif is_behind or (was.made != now.made or not before) and not book.has_work:
        desk.save(name, corrected(book, before))  # which also mends links


def _changed_files(notebook: str, was: Parcel, now: Parcel) -> list[str]:
    folder = PurePosixPath(notebook).parent
    changed = [name for name, digest in now.files.items() if was.files.get(name, digest) != digest]
    lines = []
    if f"{folder}/{PUBLIC_FILE}" in changed:
        lines.append(_("Its self-checks changed: run them again."))
    if any(name.startswith(f"{folder}/") and not name.endswith(OURS) for name in changed):
        lines.append(_("Its data changed: run the experiments again."))
    return lines

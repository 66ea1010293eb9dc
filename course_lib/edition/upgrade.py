"""`course upgrade`: bring a folder's material up to the installed version."""

import shutil
from collections.abc import Collection, Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path
from shlex import quote

from course_lib.edition.base import Base, read_base
from course_lib.edition.material import Material, installed_material
from course_lib.edition.proposals import Changes, Proposal, part_of, proposals
from course_lib.files import all_or_nothing, write_whole
from course_lib.folder import Course, CourseError

COPIES = "private/upgrade"
NEW_TEXT = f"{COPIES}/new"


def upgrade(course: Course, keep: Collection[str] = (), take: Collection[str] = ()) -> list[str]:
    """`keep` and `take` name the parts whose conflicts go the instructor's way, or the new way."""
    if (course.root / "course_lib" / "edition").is_dir():
        return ["This is a clone of the project, which git keeps up to date. Nothing was changed."]
    base = read_base(course)  # before the lock, which leaves files behind
    new = installed_material(base.language)
    _check_names(keep, take, {part_of(path) for path in (*base.material, *new)})
    with course.lock():
        base = read_base(course)
        ready, handed_in, disputed = [], [], []
        for proposal in proposals(course.root, base.material, new, take):
            unsettled = proposal.conflicts and proposal.part not in (*keep, *take)
            if (proposal.changes or unsettled) and _has_hand_ins(course, proposal.part):
                handed_in.append(proposal)
            elif unsettled:
                disputed.append(proposal)
            else:
                ready.append(proposal)
        # A part that stays behind keeps its base, so a later run finds the same work to do.
        moved = {path for proposal in ready for path in proposal.paths}
        material = {path: content for path, content in base.material.items() if path not in moved}
        material |= {path: new[path] for path in moved if path in new}
        changes = {path: content for one in ready for path, content in one.changes.items()}
        _show_new_text(course.root, disputed, new)
        copies = _keep_copies(course.root, changes)
        _apply(course.root, {**changes, **Base(base.language, material).stored()})
    return list(_summary(ready, handed_in, disputed, copies))


def _check_names(keep: Collection[str], take: Collection[str], parts: set[str]) -> None:
    for name in (*keep, *take):
        if name not in parts:
            raise CourseError(f"Nothing is called '{name}'. Use a name that course upgrade lists.")
        if name in keep and name in take:
            raise CourseError(f"Give '{name}' to --keep or to --take, not to both.")


def _has_hand_ins(course: Course, part: str) -> bool:
    return any((student / part).is_dir() for student in course.submitted.glob("*"))


def _show_new_text(root: Path, disputed: list[Proposal], new: Material) -> None:
    shutil.rmtree(root / NEW_TEXT, ignore_errors=True)
    for path in {path for proposal in disputed for path, _ in proposal.conflicts if path in new}:
        write_whole(root / NEW_TEXT / path, new[path])


def _keep_copies(root: Path, changes: Changes) -> str:
    """Copy what is about to be replaced or removed, and say where to; "" if there is nothing."""
    folders = (f"{COPIES}/before-{number}" for number in count(1))
    folder = next(name for name in folders if not (root / name).exists())
    replaced = [path for path in changes if (root / path).exists()]
    for path in replaced:
        write_whole(root / folder / path, (root / path).read_bytes())
    return folder if replaced else ""


def _apply(root: Path, changes: Changes) -> None:
    """Make all the changes, or none. The base is last, so a run after a kill finishes the job."""
    with all_or_nothing() as put:
        for path, content in changes.items():
            put(root / path, content)


def _summary(
    ready: list[Proposal], handed_in: list[Proposal], disputed: list[Proposal], copies: str
) -> Iterator[str]:
    changed = [proposal for proposal in ready if proposal.changes]
    for proposal in changed:
        yield f"{proposal.verb} {proposal.part}"
    if copies:
        yield f"The earlier files are in {copies}/"
    for proposal in handed_in:
        yield (
            f"Left alone: {proposal.part} has hand-ins. "
            "Run course upgrade again once they are out of submitted/."
        )
    for proposal in disputed:
        name = quote(proposal.part)
        yield f"Conflict: {proposal.part} is left as it is. Your edits meet the new version's at:"
        yield from (f"  {path}: {place}" for path, place in proposal.conflicts)
        yield f"  To keep your text in these places:  course upgrade --keep {name}"
        yield f"  To take the new text there:         course upgrade --take {name}"
    if disputed:
        yield f"The new text is in {NEW_TEXT}/. To combine the two, edit your file, then --keep."
    if not handed_in and not disputed:
        yield f"The course is up to date with version {version('course-lib')}."
    if changed:
        yield "Next, run: course release"

"""What an upgrade would do to each part of a course folder. Nothing is written here.

A part moves on whole or not at all. It is an assignment with its data and its exercises, or any
other single file.
"""

import operator
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from course_lib.edition.cell_merge import UnreadableNotebook, merge_notebooks, same_notebook
from course_lib.edition.material import Material
from course_lib.edition.three_way import Conflicts, merge_lines, merge_value
from course_lib.files import content_of

Changes = Mapping[str, bytes | None]  # by path; None for a file that is not to be there


@dataclass(frozen=True)
class Proposal:
    part: str
    verb: str
    paths: list[str]
    changes: Changes
    conflicts: list[tuple[str, str]]  # a path, and a place in that file


def part_of(path: str) -> str:
    match path.split("/"):
        case ["source", assignment, _, *_]:
            return assignment
        case ["exercises", file]:
            return PurePosixPath(file).stem
    return path


def proposals(
    root: Path, base: Material, new: Material, take: Collection[str]
) -> Iterator[Proposal]:
    """For each part that the instructor has not deleted. Conflicts in `take` go the new way."""
    parts: dict[str, list[str]] = {}
    for path in sorted({*base, *new}):
        parts.setdefault(part_of(path), []).append(path)
    for part, paths in sorted(parts.items()):
        mine = {path: content_of(root / path) for path in paths}
        given = [path for path in paths if path in base]
        vital = [path for path in given if path.endswith(".ipynb")] or given
        if vital and all(mine[path] is None for path in vital):
            continue
        changes, places = {}, []
        for path in paths:
            conflicts = Conflicts(take_new=part in take)
            merged = merge_file(path, base.get(path), mine[path], new.get(path), conflicts)
            if merged != mine[path]:
                changes[path] = merged
            places += [(path, place) for place in conflicts.places]
        verb = "Added" if not given else "Upgraded" if new.keys() & paths else "Removed"
        yield Proposal(part, verb, paths, changes, places)


def merge_file(
    path: str, base: bytes | None, mine: bytes | None, new: bytes | None, conflicts: Conflicts
) -> bytes | None:
    is_notebook = path.endswith(".ipynb")
    is_text = not any(b"\0" in content for content in (base, mine, new) if content)

    def same(one: bytes | None, other: bytes | None) -> bool:
        if one == other or one is None or other is None or not is_text:
            return one == other
        return same_notebook(one, other) if is_notebook else one.splitlines() == other.splitlines()

    def both() -> bytes | None:
        if base is None:
            place = "yours has the name of a new file"
        elif mine is None:
            place = "you deleted it, and the new version changes it"
        elif new is None:
            place = "you changed it, and the new version removes it"
        elif is_text:
            return (merge_notebooks if is_notebook else merge_lines)(base, mine, new, conflicts)
        else:
            place = "both versions changed, and it is not text"
        return conflicts.settle(place, mine, new)

    # A notebook that was only run goes through the merge, which keeps its outputs.
    by_cell = is_notebook and None not in (base, mine, new)
    try:
        return merge_value(base, mine, new, both, operator.eq if by_cell else same)
    except UnreadableNotebook:
        return conflicts.settle("it cannot be read as a notebook", mine, new)

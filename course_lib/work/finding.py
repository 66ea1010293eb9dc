"""Look for earlier kits, and for a work folder that was moved, where students keep such things."""

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SECONDS = 0.4  # after which deeper folders are left unseen
_BELOW_HOME, _BESIDE_KIT = 5, 2
_CLOUDS = ("CloudStorage", "Mobile Documents")  # where macOS keeps synchronised folders
_NOT_THEIRS = {"AppData", "Library", "Applications", "Music", "Pictures", "node_modules", "snap"}


def course_folders(kit: Path, home: Path) -> list[Path]:
    """The user's own kits and work folders, the nearest first."""
    # Windows unzips `kit.zip` to `kit/kit/`.
    beside = kit.parents[1] if kit.parent.name.startswith(kit.name) else kit.parent
    clouds = [(home / "Library" / name, _BELOW_HOME) for name in _CLOUDS]
    found = [folder for folder in (kit, *kit.parents) if is_course_folder(folder)]
    found += _walk([(beside, _BESIDE_KIT), (kit, _BESIDE_KIT), (home, _BELOW_HOME), *clouds])
    return [folder for folder in dict.fromkeys(found) if _is_mine(folder)]


def is_course_folder(folder: Path) -> bool:
    return os.path.isfile(folder / "start.py") and os.path.isdir(folder / "course_lib" / "kit")


def _is_mine(folder: Path) -> bool:
    """On a shared machine, a neighbour's kit may be readable."""
    return not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()


def _walk(tops: list[tuple[Path, int]]) -> Iterator[Path]:
    left, end = deque(tops), time.monotonic() + _SECONDS
    while left and time.monotonic() < end:
        folder, depth = left.popleft()
        if is_course_folder(folder):
            yield folder
        if depth:
            left += [(folder / name, depth - 1) for name in _folders_in(folder)]


def _folders_in(folder: Path) -> list[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        if not {"conda-meta", "site-packages"}.intersection(names):
            return sorted(n for n in names if n[0] != "." and n not in (*_NOT_THEIRS, "course_lib"))
    return []

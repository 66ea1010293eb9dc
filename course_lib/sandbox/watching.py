"""Inside a student's process: what each cell does to the files of its folder, or does not find."""

import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from functools import wraps
from typing import Any

_MOST = 20_000
_EVENTS = frozenset(("open", "os.listdir", "os.scandir", "sqlite3.connect", "os.rename"))


class Use(StrEnum):
    READ = "read"  # or added to
    MADE = "made"
    LISTED = "listed"
    MISSED = "missed"
    NOT_LISTED = "not listed"  # as there is no such folder
    NO_FOLDER = "no folder"  # to make a file in


def key_of(source: str) -> int:
    return zlib.crc32(source.encode(errors="replace"))


class FileWatch:
    """It costs nothing until it is first asked."""

    def __init__(self) -> None:
        self._folder, self._cell = "", 0
        self._seen: dict[tuple[int, Use, str], None] = {}
        self._dates: dict[str, tuple[int, int]] = {}

    def report(self, closely: bool) -> list[tuple[int, Use, str]]:
        """By cell and in order, with paths from the folder. `closely` also sees a program write."""
        if not self._folder:
            self._folder = os.getcwd()
            self._dates = self._dated() if closely else {}
            sys.addaudithook(self._hear)
            os.stat = self._noting(os.stat)
        self.begin("")
        return [*self._seen]

    def begin(self, source: str) -> None:
        if self._dates:
            before, self._dates = self._dates, self._dated()
            for path in (path for path, date in self._dates.items() if before.get(path) != date):
                self._note(Use.MADE, path)
        self._cell = key_of(source)

    def _dated(self) -> dict[str, tuple[int, int]]:
        dates, seen, self._seen = {}, self._seen, {}  # our own look is no cell's
        for folder, _, names in os.walk(self._folder):
            for path in (os.path.join(folder, name) for name in names):
                status = os.lstat(path)
                dates[path] = status.st_mtime_ns, status.st_size
        self._seen = seen
        return dates

    def _hear(self, event: str, given: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not _is_path(path := "." if given[0] is None else given[0]):
            return
        if event == "os.rename":
            self._note(Use.MADE, given[1])
        elif event == "open" and given[2] & (os.O_TRUNC | os.O_EXCL):
            folder = os.path.dirname(path) or "."
            self._note(*((Use.MADE, path) if os.path.lexists(folder) else (Use.NO_FOLDER, folder)))
        elif event in ("open", "sqlite3.connect"):
            self._note(Use.READ if os.path.lexists(path) else Use.MISSED, path)
        elif "importlib" not in sys._getframe(1).f_code.co_filename:
            self._note(Use.LISTED if os.path.lexists(path) else Use.NOT_LISTED, path)

    def _noting(self, stat: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
        """`os.path.exists` and its like raise no event."""

        @wraps(stat)
        def noted(path: object, **options: object) -> os.stat_result:
            try:
                return stat(path, **options)
            except FileNotFoundError:
                self._note(Use.MISSED, path)
                raise

        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            able.update([noted] * (stat in able))
        return noted

    def _note(self, use: Use, path: Any) -> None:
        if not _is_path(path) or len(self._seen) >= _MOST:
            return
        with suppress(OSError, ValueError):
            name = os.fsdecode(path)
            if os.path.isabs(name):
                if use in (Use.READ, Use.LISTED) and not name.startswith(self._folder):
                    return
                name = os.path.relpath(name, self._folder)
            else:  # more `..` than the folder has parents must not be lost
                name = os.path.normpath(os.path.join(os.path.relpath(".", self._folder), name))
            if "__pycache__" not in name:
                self._seen[self._cell, use, name[:300].replace(os.sep, "/")] = None


def _is_path(path: object) -> bool:
    return isinstance(path, str | bytes | os.PathLike)

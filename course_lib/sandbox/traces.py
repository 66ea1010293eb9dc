"""Sessions that follow each other in one folder, and what their cells did to its files."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from course_lib.files import Files, files_in, write_whole
from course_lib.kit.values import Json
from course_lib.sandbox.session import Session
from course_lib.sandbox.watching import Use


class Trace(NamedTuple):
    cell: int  # the key of its source
    use: Use
    path: str


class Relay(AbstractContextManager["Relay"]):
    def __init__(self, closely: bool = False) -> None:
        self.closely = closely
        self.left: Files = {}  # by the last session that kept its folder
        self.traces: list[Trace] = []  # of the last session
        self._stack = ExitStack()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def stored(self, contents: dict[str, bytes]) -> Files:
        folder = self._new_folder()
        for name, content in contents.items():
            write_whole(folder / name, content)
        return {name: folder / name for name in contents}

    @contextmanager
    def watching(self, session: Session, files: Files, keep: bool) -> Iterator[None]:
        """Around all that a new session runs, beside these `files` too."""
        session.files, self.traces = {**session.files, **files}, []
        session.history.append({"do": "files", "closely": self.closely})
        yield
        reply, process = session.files_used()
        self.traces = [*_traces(reply)]
        if keep and process:
            kept = self._new_folder() / "left"
            with suppress(OSError):
                shutil.move(process.scratch.name, kept)
            process.close()  # before anything is read, so that no file can still become a link
            self.left = files_in(kept)

    def _new_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="course-files-", ignore_cleanup_errors=True)
        return Path(self._stack.enter_context(folder))


def _traces(reply: Json) -> Iterator[Trace]:
    for item in reply if isinstance(reply, list) else ():
        match item:
            case [int(cell), str(use), str(path)] if use in [*Use]:
                yield Trace(cell, Use(use), path)

"""Survey notebooks in another process, which may hang or crash, and remember what it found."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from course_lib.files import content_of, write_whole
from course_lib.kit.cases import PUBLIC_FILE
from course_lib.kit.i18n import language, speaking
from course_lib.kit.place import FOLDER_VARIABLE, working_in
from course_lib.notebook.cells import text_of
from course_lib.work.manifest import STATE, digest_of
from course_lib.work.survey import Answer, Stage, survey
from course_lib.work.workbook import Workbook

_START = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"
_KEPT = 100  # surveys


class Surveyor:
    """It spends at most so many seconds in all."""

    def __init__(self, root: Path, seconds: float) -> None:
        self.root, self.path, self.seconds = root, root / STATE / "surveys.json", seconds
        self.known: dict[str, list[dict]] = {}
        with suppress(OSError, ValueError, TypeError):
            self.known = dict(json.loads(self.path.read_bytes()))

    def __call__(self, books: Sequence[Workbook]) -> list[list[Answer] | None]:
        """None for one that took too long, or that ended its process."""
        keys = [_key(book) for book in books]
        left = {key: book for key, book in zip(keys, books, strict=True) if key not in self.known}
        for key in [key for key, book in left.items() if not book.has_work]:
            self.known[key] = [*map(asdict, survey(left.pop(key)))]
        while left and self.seconds > 0:
            self._ask(left)
            left = dict([(key, book) for key, book in left.items() if key not in self.known][1:])
        return [_answers(self.known.get(key)) for key in keys]

    def _ask(self, books: dict[str, Workbook]) -> None:
        jobs = {
            key: [book.notebook, book.release, sorted(book.given), str(book.folder.resolve())]
            for key, book in books.items()
        }
        command = [sys.executable, "-c", _START, str(self.root), language()]
        start, sent = time.monotonic(), json.dumps(jobs).encode()
        try:
            said = subprocess.run(command, input=sent, capture_output=True, timeout=self.seconds)
            lines = said.stdout
        except subprocess.TimeoutExpired as late:
            lines = late.stdout or b""
        self.seconds -= time.monotonic() - start
        for line in lines.splitlines():
            with suppress(ValueError, TypeError):  # it was cut off
                self.known |= json.loads(line)

    def remember(self) -> None:
        """In a work folder, where it can."""
        if self.path.parent.is_dir():
            with suppress(OSError):
                write_whole(self.path, json.dumps(dict([*self.known.items()][-_KEPT:])))


def _key(book: Workbook) -> str:
    cells = (*book.notebook["cells"], *(slot.cell for slot in book.skeleton.slots))
    texts = json.dumps([[cell.get("id"), cell["cell_type"], text_of(cell)] for cell in cells])
    return digest_of(texts.encode() + (content_of(book.folder / PUBLIC_FILE) or b""))


def _answers(stored: list[dict] | None) -> list[Answer] | None:
    if stored is None:
        return None
    return [replace(Answer(**one), stage=Stage(one["stage"])) for one in stored]


def serve() -> None:
    """The other process. What the student's code writes goes nowhere."""
    jobs: dict[str, list] = json.load(sys.stdin)
    with open(os.dup(1), "w") as replies, speaking(sys.argv[2]):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.environ["MPLBACKEND"] = "agg"
        for key, (notebook, release, given, folder) in jobs.items():
            os.environ[FOLDER_VARIABLE] = folder
            with working_in(Path(folder)):
                answers = survey(Workbook(notebook, release, set(given), Path(folder)))
            print(json.dumps({key: [*map(asdict, answers)]}), file=replies, flush=True)

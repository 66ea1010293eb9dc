"""The files that `course export` writes: whole or not at all, and never over other work."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from course_lib.files import NO_ROOM, write_whole, writing
from course_lib.folder import Course, CourseError, read_stored

FORMAT = 1


class Exported:
    """The files that export wrote. It replaces no other, nor one that was edited since."""

    def __init__(self, course: Course) -> None:
        self.path = course.private / "exported.json"
        data = read_stored(
            self.path, FORMAT, "Remove it: it only lists the files that were exported."
        )
        self.digests: list[str] = data.get("digests", [])

    def check(self, *targets: Path, worksheet: Path | None) -> None:
        if len({target.resolve() for target in targets}) < len(targets):
            raise CourseError("--out and --feedback name the same file.")
        for target in targets:
            if not target.exists():
                continue
            if not target.is_file():
                raise CourseError(f"{target} is not a file. Give the name of the file to write.")
            if worksheet and Path(worksheet).exists() and target.samefile(worksheet):
                raise CourseError(f"{target} is the worksheet itself. Write to another file.")
            if target.stat().st_size and _digest(target) not in self.digests:
                raise CourseError(
                    f"{target} exists, and is not as this course wrote it. "
                    "Remove it, or write to another file."
                )

    @contextmanager
    def writing(self, target: Path) -> Iterator[IO[bytes]]:
        try:
            with writing(target) as file:
                yield file
                file.flush()
                self.digests = sorted({*self.digests, _digest(Path(file.name))})
                write_whole(self.path, json.dumps({"format": FORMAT, "digests": self.digests}))
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            raise CourseError(f"{target} cannot be written ({error.strerror}).") from None


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

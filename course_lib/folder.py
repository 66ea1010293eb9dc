"""A course folder: where things are in it, its configuration and its lock."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course_lib.kit.i18n import language_of

if TYPE_CHECKING:
    from traitlets.config import Config

CONFIG_FILE = "nbgrader_config.py"


class CourseError(Exception):
    """Something that the instructor can put right. The commands show it without a traceback."""


class Damaged(CourseError):
    """One of our own files cannot be read."""


def too_new(path: Path, number: object, known: int, needs: str = "") -> CourseError:
    wanted = f"course-lib {needs} or later" if needs else "a newer version of course-lib"
    return CourseError(
        f"{path} is in format {number}, and course-lib {version('course-lib')} reads only up to "
        f"format {known}. Nothing was changed. Install {wanted}."
    )


def read_stored(path: Path, known: int, remedy: str) -> dict[str, Any]:
    """One of our JSON files, in a format up to `known`; empty if there is no such file."""
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > known:
            raise too_new(path, data["format"], known)
    except (ValueError, KeyError, TypeError):
        raise Damaged(f"{path} is empty or damaged. {remedy}") from None
    return data


class Course:
    """An nbgrader course folder."""

    def __init__(self, root: Path, config: Config | None = None) -> None:
        self.root = root.resolve()
        self.source = self.root / "source"
        self.release = self.root / "release"
        self.exercises = self.root / "exercises"
        self.lessons = self.root / "notebooks"
        self.submitted = self.root / "submitted"
        self.autograded = self.root / "autograded"
        self.feedback = self.root / "feedback"
        self.collected = self.root / "collected"
        self.reports = self.root / "reports"
        self.private = self.root / "private"
        if config is not None:
            self.config = config

    @classmethod
    def find(cls, start: Path | None = None) -> Course:
        """The course that holds this folder (by default the current one)."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            signs = [(folder / name).exists() for name in (CONFIG_FILE, "gradebook.db")]
            if all(signs) or (any(signs) and (folder / "source").is_dir()):
                return cls(folder)
        raise CourseError(f"{start} is not a course folder. Make one with: course init DIR")

    @property
    def language(self) -> str:
        return language_of(self.root)

    @cached_property
    def config(self) -> Config:
        """What nbgrader would read here: Jupyter's files, then its own, and the course's last."""
        from jupyter_core.paths import jupyter_config_path
        from traitlets.config import Config, JSONFileConfigLoader, PyFileConfigLoader

        config, shared = Config(), [*map(Path, reversed(jupyter_config_path()))]
        files = [f / name for name in ("jupyter_config", "nbgrader_config") for f in shared]
        for file in (*files, self.root / CONFIG_FILE):
            for suffix, loader in ((".py", PyFileConfigLoader), (".json", JSONFileConfigLoader)):
                if (path := file.with_suffix(suffix)).is_file():
                    try:
                        config.merge(loader(path.name, str(path.parent)).load_config())
                    except Exception as error:
                        name = path.name if path.parent == self.root else path
                        raise CourseError(f"{name}: {type(error).__name__}: {error}") from error
        return config

    def _check_layout(self) -> None:
        """nbgrader lets a course rename its folders. A link under the usual name then serves."""
        chosen = self.config.get("CourseDirectory", {})
        usual = "{nbgrader_step}/{student_id}/{assignment_id}"
        if chosen.get("directory_structure", usual).replace("\\", "/") != usual:
            raise CourseError(
                f"{CONFIG_FILE}: c.CourseDirectory.directory_structure must be {usual}."
            )
        for step in ("source", "release", "submitted", "autograded", "feedback"):
            own = chosen.get(f"{step}_directory", step)
            if (self.root / own).resolve() != (self.root / step).resolve():
                raise CourseError(
                    f"{CONFIG_FILE} keeps {step}/ in {own}. Give that folder its usual name too: "
                    f"mkdir -p {shlex.quote(own)} && ln -s {shlex.quote(own)} {step}"
                )

    def assignments(self) -> list[str]:
        self._check_layout()
        return sorted(
            folder.name
            for folder in self.source.iterdir()
            if not folder.name.startswith(".") and any(folder.glob("*.ipynb"))
        )

    def assignment(self, name: str) -> str:
        """The assignment's name, or an error that lists the known ones."""
        known = self.assignments()
        if name.rstrip("/") not in known:
            raise CourseError(f"No assignment is called '{name}'. There are: {', '.join(known)}.")
        return name.rstrip("/")

    def notebooks(self, assignment: str) -> list[str]:
        """The titles of its notebooks, as they were last released."""
        return sorted(path.stem for path in (self.release / assignment).glob("*.ipynb")) or [
            assignment
        ]

    def hidden_file(self, assignment: str) -> Path:
        return self.private / "cases" / f"{assignment}.json"

    def unfinished_sign(self, assignment: str) -> Path:
        """It exists while the files of a release are part old and part new."""
        return self.hidden_file(assignment).with_suffix(".unfinished")

    @contextmanager
    def lock(self, waiting: Callable[[str], None] = print) -> Iterator[None]:
        """Be the only command that writes to this course. A killed holder frees the lock."""
        from filelock import FileLock, Timeout

        self.private.mkdir(mode=0o700, exist_ok=True)
        ignore = self.private / ".gitignore"
        if not ignore.exists():
            ignore.write_text("*\n")
        lock = FileLock(self.private / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            waiting("Waiting for another command that is writing to this course...")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

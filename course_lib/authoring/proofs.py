"""What each release was proved on, so that an assignment is proved again only if that changed."""

import json
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from course_lib.assessment.assignment import release_digest
from course_lib.authoring.seed import secret_seed
from course_lib.files import digest, files_in, litter, write_whole
from course_lib.folder import CONFIG_FILE, Damaged, read_stored
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.releases import masters
from course_lib.kit.place import RECORDED_FILE
from course_lib.settings import Limits

FORMAT = 1
_SECTIONS = "ClearSolutions ClearHiddenTests ClearMarkScheme IncludeHeaderFooter IgnorePattern"
_LIBRARY = Path(__file__).parents[1]
_OURS = "source exercises notebooks release private submitted autograded feedback collected reports"


class Proofs:
    """`private/proofs.json`. Losing it costs time, and nothing else."""

    def __init__(self, book: Gradebook) -> None:
        self.book, self.course = book, book.course
        self.path = book.course.private / "proofs.json"
        self.kept: dict[str, dict[str, str]] = {}
        with suppress(Damaged):
            self.kept = read_stored(self.path, FORMAT, "").get("assignments", {})
        # Read before any proof starts, so that a file saved during one counts as changed.
        self._inputs = {name: self._inputs_of(name) for name in self.course.assignments()}
        self._rest = digest(files_in(self.course.lessons) | files_in(self.course.source))

    def holds(self, name: str) -> bool:
        """Are its inputs as they were, and is its release as it was written?"""
        kept = {} if self.course.unfinished_sign(name).exists() else self.kept.get(name, {})
        return (kept.get("inputs"), kept.get("release")) == (
            self._inputs[name],
            self._release(name),
        )

    def holds_among_the_rest(self, name: str) -> bool:
        """A lesson or another assignment that changes can give its solutions away."""
        return self.kept[name]["rest"] == self._rest

    def keep(self, names: list[str]) -> None:
        for name in names:
            now = {"inputs": self._inputs[name], "release": self._release(name), "rest": self._rest}
            self.kept[name] = now
        if names:
            write_whole(self.path, json.dumps({"format": FORMAT, "assignments": self.kept}))

    def _release(self, name: str) -> str:
        graded = release_digest(self.course, name, masters(self.book, name))
        recorded = self.course.release / name / RECORDED_FILE
        return digest({"": recorded}, graded) if recorded.is_file() else graded

    def _inputs_of(self, name: str) -> str:
        """Its source, its exercises, and those of the assignments that they name, in turn."""
        exercises, names = files_in(self.course.exercises), self.course.assignments()
        used = [file for file in exercises if file.removesuffix(".py") not in set(names) - {name}]
        for file in used:
            text = exercises[file].read_text("utf-8", "replace") if file.endswith(".py") else ""
            named = [f"{a}.py" for a in names if f'"{a}"' in text or f"'{a}'" in text]
            used += [other for other in named if other in exercises and other not in used]
        files = files_in(self.course.source / name) | {f"/{file}": exercises[file] for file in used}
        return digest(files, self._shared)

    @cached_property
    def _shared(self) -> str:
        """The settings, the library, and the instructor's own modules and data, by their dates."""
        course, own = self.course, dict[str, Path]()
        chosen = [sorted(course.config.get(section, {}).items()) for section in _SECTIONS.split()]
        chosen.append(course.config.get("Autograde", {}).get("exclude_overwriting", []))
        for path in sorted(course.root.iterdir()):
            environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
            if path.is_dir() and not (
                path.name in _OURS.split() or litter([path.name]) or environment
            ):
                own |= {f"{path.name}/{name}": file for name, file in files_in(path).items()}
        dates = [
            f"{name} {file.stat().st_size} {file.stat().st_mtime_ns}" for name, file in own.items()
        ]
        modules = {*course.root.glob("*.py"), *course.root.glob("autotests.yml")}
        modules = modules - {course.root / CONFIG_FILE} | {*course.source.glob("*.ipynb")}
        modules |= {path for path in course.root.glob("*.ipynb") if path.name in repr(chosen)}
        code = [*sorted(modules), *sorted(_LIBRARY.rglob("*.py")), *sorted(_LIBRARY.rglob("*.mo"))]
        settings = repr((secret_seed(course), course.language, Limits.of(course), np.__version__))
        files = {f"{n}": path for n, path in enumerate(code)}
        return digest(files, settings, repr(chosen), sys.version, *dates)

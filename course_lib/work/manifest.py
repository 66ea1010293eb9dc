"""What a kit brings, or a work folder has been given. It travels inside the toolbox."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from course_lib.kit.values import Json
from course_lib.notebook.cells import Cell, Notebook, text_of
from course_lib.notebook.pieces import words

FORMAT = 1
MANIFEST = "course_lib/work/manifest.json"
COMMON = ""  # the parcel of all that is no assignment's: the toolbox and the lessons
STAMP = "course_release"  # in a notebook's metadata: the digest of the release that it is on
STATE = ".course"  # the folder that tells a work folder from a kit


class TooNew(ValueError):
    """A later version of the course wrote this manifest."""


@dataclass
class Parcel:
    """What is brought up to date as one. Its paths start from the course's folder."""

    made: float  # the time of the latest kit that held it
    # As released; None for one that came from a kit of version 0.1.0, which kept no blank copy.
    notebooks: dict[str, Notebook | None] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # the others, with their digests


@dataclass
class Manifest:
    course: str  # the same in all the kits of one course and edition
    folder: str  # the name of its work folder
    language: str
    parcels: dict[str, Parcel]  # by assignment
    due: dict[str, str | None]  # of every released assignment, in ISO format
    given: list[str]  # the fingerprints of the cells of all the releases seen
    blanks: str = ""  # the folder of a kit that holds its notebooks, if not its top
    format: int = FORMAT

    @classmethod
    def of(cls, root: Path) -> Manifest:
        """Raises OSError, TooNew, or a plain ValueError."""
        try:
            stored = json.loads((root / MANIFEST).read_bytes())
            if stored["format"] > FORMAT:
                raise TooNew
            parcels = {name: Parcel(**parcel) for name, parcel in stored["parcels"].items()}
            return cls(**stored | {"parcels": parcels})
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError from error

    def dumps(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode()

    def due_text(self, assignment: str) -> str:
        """In this machine's time."""
        due = self.due.get(assignment)
        return f"{datetime.fromisoformat(due).astimezone():%Y-%m-%d %H:%M %Z}" if due else "—"

    @property
    def notebooks(self) -> dict[str, Notebook | None]:
        return {n: one for parcel in self.parcels.values() for n, one in parcel.notebooks.items()}


def stamp_of(notebook: Notebook | None) -> Json:
    return notebook["metadata"].get(STAMP) if notebook else None


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def fingerprint(id: object, text: str) -> str:
    """Tells a cell that is as some release gave it from one that a student wrote in, or copied."""
    return digest_of(json.dumps([id, words(text)]).encode())[:10]


def fingerprints(cells: list[Cell]) -> set[str]:
    return {fingerprint(cell.get("id"), text_of(cell)) for cell in cells}


@cache
def first_fingerprints() -> frozenset[str]:
    """Those of version 0.1.0, in both languages."""
    return frozenset(json.loads(Path(__file__).with_name("first_release.json").read_bytes()))

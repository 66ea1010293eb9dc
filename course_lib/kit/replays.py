"""`recorded.npz`: what the solved notebook did, for a student who lacks an earlier function.

It is data alone: its one array holds the bytes of a JSON text.
"""

import io
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

import numpy as np

from course_lib.kit.guarded import Guarded, guarded_in
from course_lib.kit.history import CellRun
from course_lib.kit.i18n import _
from course_lib.kit.place import RECORDED_FILE
from course_lib.kit.syntax import cell_gist, without_comments
from course_lib.kit.values import Json

FORMAT = 1
_HTML, _SAME_PICTURE = "text/html", "{image/png}"  # a figure is stored once
_ALIKE = 0.6  # the share of its words that a cell must keep, to be known without its id


@dataclass
class Replay:
    """A recorded `if ready(...):` block."""

    cell: str  # its id
    source: str  # of that cell, as students get it
    index: int  # among the cell's blocks
    needed: list[str]
    functions: list[str] = field(default_factory=list)  # the exercises that it rests on
    settings: dict[str, str] = field(default_factory=dict)  # the typed choices that it rests on
    given: dict[str, str] = field(default_factory=dict)  # imprints of the variables that it read
    helpers: dict[str, str] = field(default_factory=dict)  # the cells of the helpers that it called
    outputs: list[dict[str, str]] = field(default_factory=list)  # by media type, or "stdout"
    variables: dict[str, Json] = field(default_factory=dict)  # those that it set, encoded
    unkept: list[str] = field(default_factory=list)  # the others: too large, or not plain data


@dataclass
class Recorded:
    """The whole file."""

    recaps: list[str] = field(default_factory=list)
    inputs: str = ""  # the digest of what the experiments were recorded from
    omissions: list[str] = field(default_factory=list)  # why some were not
    replays: list[Replay] = field(default_factory=list)
    calls: dict[str, Json] = field(default_factory=dict)  # encoded results, by `call_key`

    def dumps(self) -> bytes:
        stored = {"format": FORMAT, **asdict(self)}
        for output, png in _figures_in(stored):
            output[_HTML] = output[_HTML].replace(png, _SAME_PICTURE)
        text = json.dumps(stored, separators=(",", ":"))
        file = io.BytesIO()
        np.savez_compressed(file, json=np.frombuffer(text.encode(), np.uint8))
        return file.getvalue()

    def replay_of(self, run: CellRun, guarded: Guarded) -> Replay | None:
        """By its cell's id or else, since some editors give none, by its words."""
        own = [one for one in self.replays if one.cell == run.id]
        alike = [one for one in own or self.replays if one.needed == guarded.needed]
        alike = alike or own * (len(guarded_in(run.source)) == 1)
        index = guarded_in(run.source).index(guarded)
        best = max(
            alike, key=lambda r: (_likeness(r.source, run.source), r.index == index), default=None
        )
        return best if best and (own or _likeness(best.source, run.source) >= _ALIKE) else None


class Unkept:
    """Stands for a variable of a recorded experiment that the recording does not hold."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        text = _("`{name}` belongs to a recorded experiment, and the recording does not hold it.")
        return text.format(name=self._name)

    def __getattr__(self, _name: str) -> NoReturn:
        raise AttributeError(repr(self) if "_name" in vars(self) else _name)

    def __getitem__(self, _key: object) -> NoReturn:
        raise TypeError(repr(self))


def recorded_in(folder: Path | None) -> Recorded:
    """Empty if there is no such file, or if it is damaged or of another format."""
    try:
        path = folder / RECORDED_FILE if folder else None
        return _load(path, path.stat().st_mtime_ns) if path else Recorded()
    except OSError:
        return Recorded()


@lru_cache(maxsize=1)
def _load(path: Path, _version: int) -> Recorded:
    try:
        with np.load(path) as arrays:
            stored = json.loads(arrays["json"].tobytes())
        if stored.pop("format") == FORMAT:
            for output, png in _figures_in(stored):
                output[_HTML] = output[_HTML].replace(_SAME_PICTURE, png)
            return Recorded(**stored | {"replays": [Replay(**r) for r in stored["replays"]]})
    except Exception:  # damage can show in any way
        pass
    return Recorded()


def _figures_in(stored: dict) -> Iterator[tuple[dict[str, str], str]]:
    """Each output whose HTML may hold its bitmap again, with that bitmap."""
    for output in (output for replay in stored["replays"] for output in replay["outputs"]):
        if _HTML in output and (png := output.get("image/png", "").strip()):
            yield output, png


def _likeness(given: str, source: str) -> float:
    if cell_gist(given) == cell_gist(source):
        return 2.0
    words, others = (without_comments(text).split() for text in (given, source))
    return SequenceMatcher(None, words, others, autojunk=False).ratio()

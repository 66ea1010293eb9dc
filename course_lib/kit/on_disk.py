"""The code cells of the open notebook, as it was last saved."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from course_lib.kit.inspection import Names
from course_lib.kit.place import notebook_file


@dataclass(frozen=True)
class CellOnDisk:
    id: str | None
    source: str
    answers: str  # its grade_id, if it is an answer cell


@dataclass(frozen=True)
class OnDisk:
    time: float = 0.0
    cells: tuple[CellOnDisk, ...] = ()


def on_disk(names: Names) -> OnDisk:
    """It has no cells if the editor does not tell its file, or if that cannot be read."""
    try:
        path = notebook_file(names)
        return _read(path, path.stat().st_mtime) if path else OnDisk()
    except (OSError, ValueError):
        return OnDisk()


@lru_cache(maxsize=1)
def _read(path: Path, time: float) -> OnDisk:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return OnDisk(time, tuple(_cell(cell) for cell in cells if cell["cell_type"] == "code"))
    except Exception:  # damage can show in any way
        return OnDisk()


def _cell(cell: dict) -> CellOnDisk:
    tags = cell.get("metadata", {}).get("nbgrader", {})
    answers = str(tags.get("grade_id", "")) if tags.get("solution") else ""
    return CellOnDisk(cell.get("id"), "".join(cell["source"]), answers)

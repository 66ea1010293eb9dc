"""The code cells of the open notebook, as it was last saved."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from course_lib.kit.headings import headings_in
from course_lib.kit.inspection import Names
from course_lib.kit.place import notebook_file


@dataclass(frozen=True)
class CellOnDisk:
    id: str | None
    source: str
    answers: str  # its grade_id, if it is an answer cell
    section: str  # the last heading above it


@dataclass(frozen=True)
class OnDisk:
    time: float = 0.0
    cells: tuple[CellOnDisk, ...] = ()

    def has_both(self, one: str, other: str) -> bool:
        """Then they are two cells, and not two versions of one."""
        return one != other and {one, other} <= {cell.source for cell in self.cells}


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
        return OnDisk(time, tuple(_code_cells(cells)))
    except Exception:  # damage can show in any way
        return OnDisk()


def _code_cells(cells: list[dict]) -> Iterator[CellOnDisk]:
    section = ""
    for cell in cells:
        tags, source = cell.get("metadata", {}).get("nbgrader", {}), "".join(cell.get("source", ""))
        answers = str(tags.get("grade_id", "")) if tags.get("solution") else ""
        if cell["cell_type"] == "code":
            yield CellOnDisk(cell.get("id"), source, answers, section)
        elif cell["cell_type"] == "markdown" and not answers:
            section = _last_heading(source) or section


def _last_heading(markdown: str) -> str:
    """As plain text."""
    headings = headings_in(markdown)
    return re.sub(r"[*`$]", "", headings[-1]).strip("# \r") if headings else ""

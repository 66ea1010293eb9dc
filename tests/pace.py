"""How long each section takes an average student: a model, since no class has been timed.

    uv run python tests/pace.py [ASSIGNMENT ...]

The rates are assumptions. docs/syllabus.md states them, and tests/test_pace.py holds the headings
to them.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import nbformat

from course_lib.notebook.markers import SOLUTION, Region, split_regions, without_secrets

SOURCE = Path(__file__).parent.parent / "source"
FURTHER = "## Going further"
WORDS_A_MINUTE = 120
# In minutes:
A_CELL, A_GIVEN_LINE, A_FIGURE, AN_EXPLORER = 0.2, 0.05, 1, 2.5
A_FUNCTION, A_LINE_TO_WRITE, A_TYPED_ANSWER = 2.5, 1.25, 0.75
A_WRITTEN_ANSWER, A_WRITTEN_POINT = 2, 2.5


@dataclass
class Section:
    heading: str
    is_core: bool
    words: int = 0
    minutes: float = 0
    points: float = 0

    @property
    def stated(self):
        found = re.search(r"\((\d+) min\)$", self.heading)
        return found and int(found[1])


def minutes_of(cell):
    given, tags = without_secrets(cell.source), cell.metadata.get("nbgrader", {})
    if tags.get("solution") and tags.get("grade"):
        return A_WRITTEN_ANSWER + A_WRITTEN_POINT * tags["points"]
    if cell.cell_type == "markdown":
        return len(given.split()) / WORDS_A_MINUTE
    if tags.get("grade") or cell.id == "recap":  # nothing to do there
        return 0
    minutes = A_CELL + A_GIVEN_LINE * len(lines_of(given.split("\n")))
    minutes += AN_EXPLORER * bool(re.search(r"\bexplore_\w+\(", given))
    minutes += A_FIGURE * bool(re.search(r"\bshow_\w+\(|\bplt\.", cell.source))
    regions = [part for part in split_regions(cell.source) if isinstance(part, Region)]
    lines = lines_of(line for one in regions if one.kind == SOLUTION for line in one.lines)
    functions = len(re.findall(r"^def ", given, flags=re.MULTILINE)) if lines else 0
    is_typed = tags.get("solution") and not functions
    return (
        minutes
        + A_FUNCTION * functions
        + len(lines) * (A_TYPED_ANSWER if is_typed else A_LINE_TO_WRITE)
    )


def lines_of(lines):
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def sections(name):
    """The opening, then one for each heading of level 2. The core ends at "Going further"."""
    found = [Section("(opening)", True)]
    for cell in nbformat.read(SOURCE / name / f"{name}.ipynb", 4).cells:
        tags = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source.partition("\n")[0]
            found.append(Section(heading, found[-1].is_core and not heading.startswith(FURTHER)))
        if cell.cell_type == "markdown" and not tags.get("solution"):
            found[-1].words += len(without_secrets(cell.source).split())
        found[-1].minutes += minutes_of(cell)
        found[-1].points += tags.get("points", 0)
    return found


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(path.name for path in SOURCE.iterdir()):
        found = sections(name)
        core = [one for one in found if one.is_core]
        whole = Section(f"{name}: the core", True)
        for field in ("words", "minutes", "points"):
            setattr(whole, field, sum(getattr(one, field) for one in core))
        for one in (*found, whole):
            print(f"{one.minutes:5.1f} min {one.words:5} words {one.points:4g} pt  {one.heading}")
        print()

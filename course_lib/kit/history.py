"""What the kit needs of the kernel that imports it: the cells as they were last run."""

from __future__ import annotations

import linecache
import os
import re
import sys
import time
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING

from course_lib.kit.cases import Quiz
from course_lib.kit.chance import fix_chance
from course_lib.kit.inspection import Names
from course_lib.kit.typed import completed, names_typed

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo

_CELLS = "_cells_by_id"  # among the notebook's names, as IPython keeps `In`
_RUNS = "_cells_run"


@dataclass
class CellRun:
    """One run of a cell."""

    id: str | None  # None where the editor gives no ids
    source: str
    time: float  # as a file's


def cells_run(names: Names) -> list[CellRun]:
    """Since the kit was imported, in order."""
    return names.get(_RUNS, [])


def follow_kernel() -> None:
    """Note each cell that runs. Under nbgrader's autograde, also make random draws repeat."""
    if "IPython" not in sys.modules or not (shell := sys.modules["IPython"].get_ipython()):
        return

    def remember(cell: ExecutionInfo) -> None:
        shell.user_ns.setdefault(_CELLS, {})[getattr(cell, "cell_id", None)] = cell.raw_cell
        run = CellRun(getattr(cell, "cell_id", None), cell.raw_cell or "", time.time())
        shell.user_ns.setdefault(_RUNS, []).append(run)

    shell.events.register("pre_run_cell", remember)
    if is_autograding():
        fix_chance(0)


def is_autograding() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def function_cell(name: str, names: Names) -> str:
    """The cell that defined a function. If none did, its own cell, or one with a name like it."""
    by_id = names.get(_CELLS, {})
    if code := getattr(names.get(name), "__code__", None):
        # IPython keeps it without its first blank lines, and changed by any magic.
        kept = "".join(linecache.getlines(code.co_filename))
        typed = [cell for cell in by_id.values() if kept.strip() and kept.strip() in (cell or "")]
        return typed[-1] if typed else kept or by_id.get(name, "")
    if name in by_id:
        return by_id[name]
    history = names["In"] if isinstance(names.get("In"), list) else []
    alike = (c for c in history[::-1] if get_close_matches(name, re.findall(r"def (\w+)", str(c))))
    return next(alike, "")


def answer_cell(quiz: Quiz, names: Names) -> str:
    """The quiz's own cell. Where the editor gives no ids, the last that sets most of its names."""
    by_id = names.get(_CELLS, {})
    if quiz.name in by_id:
        others = [cell for id, cell in by_id.items() if id != quiz.name]
        return completed(quiz, by_id[quiz.name], others)
    history = names["In"] if isinstance(names.get("In"), list) else []  # the name can be taken
    fullest = max(map(str, history[::-1]), key=lambda c: len(names_typed(quiz, c)), default="")
    return fullest if names_typed(quiz, fullest) else ""

"""What the kit needs of the kernel that imports it: the cells as they were last run."""

from __future__ import annotations

import inspect
import linecache
import os
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import TYPE_CHECKING

from course_lib.kit.cases import Quiz
from course_lib.kit.chance import fix_chance
from course_lib.kit.inspection import Names
from course_lib.kit.on_disk import on_disk
from course_lib.kit.reach import functions_in, names_assigned
from course_lib.kit.syntax import without_comments
from course_lib.kit.typed import completed, names_typed

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

_CELLS = "_cells_by_id"  # among the notebook's names, as IPython keeps `In`
_RUNS = "_cells_run"
_WORD = r"\b[^\W\d]\w*"


@dataclass(eq=False)
class CellRun:
    """One run of a cell."""

    id: str | None  # None where the editor gives no ids
    source: str
    time: float  # as a file's
    count: int | None = None  # the number in its margin, once it has ended
    failed: bool = False
    bound: set[str] = field(default_factory=set)  # the names that it gave a value
    before: Names | None = None  # the notebook's names, while it runs
    at_end: Callable[[], None] | None = None

    def is_of_same_cell(self, other: CellRun) -> bool:
        """Without ids, a cell is known by its words, so its numbers and comments may change."""
        if self.id and other.id:
            return self.id == other.id
        return self.has_words_of(other.source)

    def has_words_of(self, source: str) -> bool:
        words, others = (re.findall(_WORD, without_comments(s)) for s in (self.source, source))
        return words == others


def cells_run(names: Names) -> list[CellRun]:
    """Since the kit was imported, in order."""
    runs = names.get(_RUNS)
    return runs if isinstance(runs, list) else []


def running_cell(names: Names) -> CellRun | None:
    return next((run for run in cells_run(names)[::-1] if run.before is not None), None)


def origin_of(name: str, names: Names) -> CellRun | None:
    """The run that gave a name its present value."""
    for run in reversed(cells_run(names)):
        if name in run.bound or (run.before and run.before.get(name) is not names.get(name)):
            return run
    return None


def margin_of(run: CellRun, names: Names) -> str:
    """What stands beside its cell now, as `[12]`."""
    runs = (other for other in reversed(cells_run(names)) if other.count)
    return f"[{next((r.count for r in runs if r.is_of_same_cell(run)), '*')}]"


def section_of(run: CellRun, names: Names) -> str:
    """The heading above its cell, if the saved notebook leaves no doubt."""
    cells = on_disk(names).cells
    own = [cell for cell in cells if run.id and cell.id == run.id]
    sections = {cell.section for cell in own or (c for c in cells if run.has_words_of(c.source))}
    return sections.pop() if len(sections) == 1 else ""


def rebound(before: Names, names: Names) -> set[str]:
    return {
        name for name, value in names.items() if name not in before or before[name] is not value
    }


def follow_kernel() -> None:
    """Note each cell that runs. Under nbgrader's autograde, also make random draws repeat."""
    if "IPython" not in sys.modules or not (shell := sys.modules["IPython"].get_ipython()):
        return

    def remember(cell: ExecutionInfo) -> None:
        shell.user_ns.setdefault(_CELLS, {})[getattr(cell, "cell_id", None)] = cell.raw_cell
        run = CellRun(getattr(cell, "cell_id", None), cell.raw_cell or "", time.time())
        run.before = None if is_autograding() else dict(shell.user_ns)
        shell.user_ns.setdefault(_RUNS, []).append(run)

    shell.events.register("pre_run_cell", remember)
    shell.events.register("post_run_cell", lambda result: _end(shell.user_ns, result))
    if is_autograding():
        fix_chance(0)


def _end(names: Names, result: ExecutionResult | None) -> None:
    if not (run := running_cell(names)):
        return
    if result and getattr(result.info, "store_history", False):  # else no margin shows it
        run.count = result.execution_count
    run.failed = not (result and result.success)
    run.bound |= rebound(run.before or {}, names)
    if not run.failed:  # `n = 3` may leave the very object that was there
        run.bound |= names_assigned(run.source)
    run.before = None
    if run.at_end:
        run.at_end()


def is_autograding() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def function_cell(name: str, names: Names) -> str:
    """The cell that defined an answer. If none did, its own cell, or one with a name like it."""
    by_id = names.get(_CELLS, {})
    answer = names.get(name)
    methods = functions_in(answer, names)[:1] if inspect.isclass(answer) else []
    if code := getattr([*methods, answer][0], "__code__", None):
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

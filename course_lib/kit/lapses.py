"""Tell when what the kernel holds under a name is no longer what the notebook's cell says."""

import ast
import builtins
import inspect
import keyword
import linecache
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from course_lib.kit.cards import Card
from course_lib.kit.history import CellRun, cells_run, margin_of, origin_of
from course_lib.kit.i18n import N_, _
from course_lib.kit.inspection import Names
from course_lib.kit.on_disk import CellOnDisk, on_disk
from course_lib.kit.reach import functions_in, names_set_by, reach
from course_lib.kit.syntax import cell_gist, gist, isolating_magic, names_in, parse_cell


class Slip(Enum):
    """What happened, and what to do."""

    FAILED = N_(
        "Cell {cell} stopped on an error, so Python still holds the earlier `{name}`. "
        "Mend that cell and run it, then run this one."
    )
    UNRUN = N_(
        "Cell {cell} could not run: it stopped on an error before it defined `{name}`. "
        "Read the error under it, mend that cell and run it, then run this one."
    )
    ISOLATED = N_(
        "Cell {cell} begins with `{magic}`, so Python does not keep the `{name}` that it defines. "
        "Remove that line and run the cell, then run this one."
    )
    GONE = N_(
        "Cell {cell} no longer defines `{name}`, so Python still holds the earlier one. "
        "Was it renamed, or made a comment? Put it back and run its cell, then run this one."
    )
    EDITED = N_(
        "You have changed `{name}` since its cell last ran, so Python still holds the earlier "
        "one. Run that cell, then this one."
    )
    OUTRUN = N_(
        "`{name}` was computed before your change to cell {cell}, which it rests on. Run its own "
        "cell again, then this one."
    )
    ELSEWHERE = N_(
        "The `{name}` that Python holds comes from cell {cell}. Its answer cell, which is the one "
        "that is marked, has another version. Put the version that you want there and run it, "
        "then run this cell."
    )


@dataclass(frozen=True)
class Lapse:
    slip: Slip
    name: str
    cell: str = ""  # as in its margin
    is_sure: bool = True  # that the kernel holds an earlier version
    magic: str = ""

    @property
    def advice(self) -> str:
        return _(self.slip.value).format(name=self.name, cell=self.cell, magic=self.magic)

    def card(self, title: str) -> Card:
        return Card("mend", title, [self.advice], "outdated")


def first_lapse(used: Iterable[str], names: Names, marked: Iterable[str] = ()) -> Lapse | None:
    """A sure one, if there is any. Those of `marked` must come from their answer cell."""
    found = [one for name in used if (one := _lapse(name, names, name in marked))]
    return max(found, key=lambda lapse: lapse.is_sure, default=None)


def outrun(name: str, names: Names) -> Lapse | None:
    """Has a cell that a variable was computed from since run in another form?"""
    runs, origin = cells_run(names), origin_of(name, names)
    if not origin:
        return None
    at, makers = runs.index(origin), [origin]
    for maker in makers:
        tree = parse_cell(maker.source)
        for read in reach(names_in(tree, ast.Load) if tree else (), names):
            earlier = [run for run in runs[: runs.index(maker)] if read in run.bound][-1:]
            for was in (run for run in earlier if run not in makers):
                makers.append(was)
                now = next((r for r in runs[:at:-1] if _is_new_run(r, was, read)), was)
                if cell_gist(now.source) != cell_gist(was.source):
                    return Lapse(Slip.OUTRUN, name, margin_of(now, names))
    return None


def _is_new_run(run: CellRun, was: CellRun, name: str) -> bool:
    return name in run.bound and (run.is_of_same_cell(was) or _heads(name, run.source))


def _lapse(name: str, names: Names, is_marked: bool) -> Lapse | None:
    if name not in names:
        return None if hasattr(builtins, name) else _never_defined(name, names)
    origin = origin_of(name, names)
    if not origin or not _defines(origin.source, name) or inspect.ismodule(names[name]):
        return None
    own = _own_run(name, names)
    if own and own is not origin and _is_kept(own) and _holds(own.source, name, origin, names):
        origin = own  # the same code was tried elsewhere, and that cell may since have changed
    lapse = _overtaken(name, names, origin, own) or _edited(name, names, origin)
    if is_marked and not (lapse and lapse.is_sure):
        return _elsewhere(name, names, origin, own) or lapse
    return lapse


def _own_run(name: str, names: Names) -> CellRun | None:
    """The last of its answer cell, where ids tell."""
    home = answer.id if (answer := _answer_cell(name, names)) else name
    return next((run for run in cells_run(names)[::-1] if run.id and run.id == home), None)


def _is_kept(run: CellRun) -> bool:
    return not (run.failed or isolating_magic(run.source))


def _never_defined(name: str, names: Names) -> Lapse | None:
    """Its cell has run, and never as far as to give it a value."""
    runs = cells_run(names)
    tries = (run for run in reversed(runs) if _begins(name, run.source))
    if not (run := _own_run(name, names) or next(tries, None)) or name in run.bound:
        return None
    if any(run.id and run.id == later.id for later in runs[runs.index(run) + 1 :]):
        return None
    if magic := isolating_magic(run.source):
        return Lapse(Slip.ISOLATED, name, margin_of(run, names), magic=magic)
    return Lapse(Slip.UNRUN, name, margin_of(run, names)) if run.failed else None


def _overtaken(name: str, names: Names, origin: CellRun, own: CellRun | None) -> Lapse | None:
    """Its cell has run again, and did not give it a value."""
    runs = cells_run(names)
    for run in reversed(runs[runs.index(origin) + 1 :]):
        is_same = bool(run.id) and run.id == origin.id
        is_known = is_same or run is own
        if not is_known and run.id and origin.id:
            continue
        if run.failed and (is_known or _is_broken_version(name, names, origin, run)):
            return Lapse(Slip.FAILED, name, margin_of(run, names))
        if (magic := isolating_magic(run.source)) and name not in run.bound:
            is_likely = _heads(name, run.source) and not _are_two(origin, run, names)
            if is_likely or (is_known and _defines(run.source, name)):
                return Lapse(Slip.ISOLATED, name, margin_of(run, names), is_known, magic)
        if is_same:  # a `def` that is reached always gives a new value
            is_skipped = _heads(name, run.source) and run.before is None and name not in run.bound
            is_gone = is_skipped or not _defines(run.source, name)
            return Lapse(Slip.GONE, name, margin_of(run, names)) if is_gone else None
        if _seems_to_drop(name, names, origin, run) and not _are_two(origin, run, names):
            return Lapse(Slip.GONE, name, margin_of(run, names), is_sure=False)
    return None


def _are_two(origin: CellRun, run: CellRun, names: Names) -> bool:
    return on_disk(names).has_both(origin.source, run.source)


def _is_broken_version(name: str, names: Names, origin: CellRun, run: CellRun) -> bool:
    """Without ids: it tries to define the name, or has the function's body without its head."""
    if _begins(name, run.source):
        return True
    functions = functions_in(names[name], names)
    if not functions or parse_cell(run.source) or _are_two(origin, run, names):
        return False
    if (told := (functions[0].__doc__ or "").strip()) and told.split("\n")[0] in run.source:
        return True
    ends = re.findall(r"(?m)^[ \t]+return .+", origin.source)
    has_head = re.search(r"(?m)^\S.*\w\(", run.source)
    return not has_head and any(end in run.source for end in ends)


def _seems_to_drop(name: str, names: Names, origin: CellRun, run: CellRun) -> bool:
    """Without ids: the function is there as a comment, or under another name."""
    functions = functions_in(names[name], names)
    if not functions or run.id or _defines(run.source, name):
        return False
    if re.search(rf"(?m)^[ \t]*#[# \t]*def +{name}\b", run.source):
        return True
    told, is_blank = functions[0].__doc__, "NotImplementedError" in origin.source
    for new in run.bound - origin.bound:
        if inspect.isfunction(names.get(new)) and names[new].__doc__ == told:
            renamed = re.sub(rf"\b{re.escape(new)}\b", name, run.source)
            if told or (not is_blank and _holds(renamed, name, origin, names)):
                return True
    return False


def _edited(name: str, names: Names, origin: CellRun) -> Lapse | None:
    saved = on_disk(names)
    if saved.time <= origin.time or origin.before is not None:
        return None
    cells = [cell for cell in saved.cells if origin.id and cell.id == origin.id]
    others = [cell for cell in saved.cells if _begins(name, cell.source)]
    if any(_holds(cell.source, name, origin, names) for cell in cells or others):
        return None
    answer = _answer_cell(name, names)
    return Lapse(Slip.EDITED, name) if cells or others or answer else None


def _elsewhere(name: str, names: Names, origin: CellRun, own: CellRun | None) -> Lapse | None:
    saved, answer = on_disk(names), _answer_cell(name, names)
    if own and not (saved.cells and saved.time > own.time):
        source, is_other = own.source, bool(origin.id) and origin.id != own.id
    elif answer:
        has_ids = any(
            run.id == cell.id for run in cells_run(names) if run.id for cell in saved.cells
        )
        source = answer.source
        is_other = origin.id not in (None, answer.id) if has_ids else saved.time > origin.time
    else:
        return None
    if is_other and _begins(name, source) and not _holds(source, name, origin, names):
        return Lapse(Slip.ELSEWHERE, name, margin_of(origin, names), is_sure=False)
    return None


def _answer_cell(name: str, names: Names) -> CellOnDisk | None:
    cells = [cell for cell in on_disk(names).cells if cell.answers]
    named = [cell for cell in cells if cell.answers == name]
    return next(iter(named or (cell for cell in cells if _begins(name, cell.source))), None)


def _begins(name: str, source: str) -> bool:
    """Does it try to define the name? It need not be valid Python."""
    return name in source and bool(
        _heads(name, source) or re.search(rf"(?m)^{name} *=(?!=)", source)
    )


def _heads(name: str, source: str) -> bool:
    """Has it the first line of that function, even with its `def` misspelt or left out?"""
    if name not in source:
        return False
    name = re.escape(name)
    rest = r" *\([^()]*\) *(?:->[^:\n]*)?(?::|\n[ \t]+[^\s#])"
    words = re.findall(rf"(?m)^(?:(\w+):? +|def)?{name}{rest}", source)
    is_plain = re.search(rf"(?m)^[ \t]*(?i:def|class) +{name}\b", source)
    return bool(is_plain) or not all(map(keyword.iskeyword, words))


def _holds(source: str, name: str, origin: CellRun, names: Names) -> bool:
    """Does it have the kernel's version? What IPython compiled may not be what was typed."""
    if source == origin.source:
        return True
    files = (function.__code__.co_filename for function in functions_in(names[name], names))
    texts = [origin.source, *("".join(linecache.getlines(file)) for file in files)]
    wanted = definition_in(source, name)
    return bool(wanted) and any(definition_in(text, name) == wanted for text in texts)


def _defines(source: str, name: str) -> bool:
    return name in source and any(name in sets for _line, sets in _statements(source))


@lru_cache(maxsize=256)
def definition_in(source: str, name: str) -> str:
    """The gist of the statements that set a name. Empty if none does."""
    lines = [line for line, sets in _statements(source) if name in sets]
    return gist(lines) if lines else ""


@lru_cache(maxsize=256)
def _statements(source: str) -> list[tuple[ast.stmt, list[str]]]:
    tree = parse_cell(source)
    return [(line, names_set_by([line])) for line in tree.body] if tree else []

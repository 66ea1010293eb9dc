"""What editors do to a notebook under a student's hands. No accident loses any text."""

import ast
import copy
import random
import re

from environments import CHECKOUT

from course_lib.notebook.cells import read, text_of
from course_lib.notebook.markers import solved
from course_lib.notebook.skeleton import Skeleton, is_added
from course_lib.notebook.statements import statements


def tags(cell):
    return cell["metadata"].get("nbgrader", {})


def right_notebook(name):
    """The skeleton of an assignment of ours, and the cells of a student who got all of it right."""
    released = read(CHECKOUT / "release" / name / f"{name}.ipynb")
    source = read(CHECKOUT / "source" / name / f"{name}.ipynb")
    cells = [copy.deepcopy(cell) | {"source": text_of(cell)} for cell in released["cells"]]
    for cell, master in zip((c for c in cells if not is_added(c)), source["cells"], strict=True):
        cell["source"] = solved(text_of(master)) if tags(cell).get("solution") else text_of(cell)
    return Skeleton.of(name, released, {}), cells


def twin(cell, source, tagged=True, id=None):
    """JupyterLab gives a copy the tags and a new id; other editors keep the id, or neither."""
    new = copy.deepcopy(cell) | {"source": source, "metadata": cell["metadata"] if tagged else {}}
    return new | {"id": id or f"{random.Random(source + cell.get('id', '')).getrandbits(64):x}"}


def split(cells, at, offset, tagged="both"):
    cell, text = cells[at], cells[at]["source"]
    first, second = text[:offset].strip("\n"), text[offset:].strip("\n")
    if tagged == "first":
        cells[at : at + 1] = [cell | {"source": first}, twin(cell, second, False)]
    else:
        cells[at : at + 1] = [twin(cell, first, tagged == "both"), cell | {"source": second}]


def line_starts(text):
    return [found.end() for found in re.finditer("\n", text)]


def merge(cells, at, count=2, kept=0):
    group = cells[at : at + count]
    cells[at : at + count] = [group[kept] | {"source": "\n\n".join(c["source"] for c in group)}]


def _near_an_answer(cells, rng, spread=(-1, 0, 0, 0, 1, 2)):
    answers = [at for at, cell in enumerate(cells) if tags(cell).get("solution")]
    at = rng.choice(answers or range(len(cells))) + rng.choice(spread)
    return max(0, min(at, len(cells) - 2))


def _split(cells, rng, at):
    if offsets := line_starts(cells[at]["source"]):
        split(cells, at, rng.choice(offsets), rng.choice(["both", "first", "second"]))


def _merge(cells, rng, at):
    count = min(rng.choice([2, 2, 2, 3, 5]), len(cells) - at)
    merge(cells, at, count, rng.randrange(count))


def _duplicate(cells, rng, at):
    cell = cells[at]
    cells.insert(at + 1, twin(cell, cell["source"], id=rng.choice([None, cell.get("id")])))


def _move(cells, rng, at):
    cells.insert(max(0, at + rng.choice([-2, -1, 1, 2, 9])), cells.pop(at))


def _retype(cells, rng, at):
    cells[at] = cells[at] | {"cell_type": rng.choice(["code", "markdown", "raw"])}


def _untag(cells, rng, at):
    cells[at] = twin(cells[at], cells[at]["source"], False)


def _scratch(cells, rng, at):
    source = rng.choice(["print(1)", "", "# to do", "z9 = 3"])
    cells.insert(at, {"cell_type": "code", "metadata": {}, "source": source})


def _reuse(cells, rng, at):
    """The answer is written in a copy of another answer's cell."""
    cell = cells[at]
    alike = [c for c in cells if tags(c).get("solution") and c["cell_type"] == cell["cell_type"]]
    if tags(cell).get("solution"):
        other = rng.choice(alike)
        cells[at] = twin(other, cell["source"], id=rng.choice([None, other.get("id")]))


ACCIDENTS = (_split, _split, _merge, _merge, _duplicate, _move, _retype, _untag, _scratch, _reuse)


def damaged(cells, seed, most=6):
    """After a few accidents, most of them in one place."""
    rng, cells = random.Random(seed), list(cells)
    at = _near_an_answer(cells, rng)
    for _ in range(rng.randint(1, most)):
        near = max(0, min(at + rng.choice([-1, 0, 0, 1]), len(cells) - 2))
        at = near if rng.random() < 0.6 else _near_an_answer(cells, rng)
        rng.choice(ACCIDENTS)(cells, rng, at)
    return cells


def _meaning(source, names):
    """Less the docstrings, to which merging adds blank lines."""
    last = {name: s.source for s in statements(source) for name in s.sets & names}
    trees = {name: ast.parse(text).body[0] for name, text in last.items()}
    for tree in (tree for tree in trees.values() if isinstance(tree, ast.FunctionDef)):
        tree.body = [part for part in tree.body if not ast.unparse(part).startswith(("'", '"'))]
    return {name: ast.dump(tree) for name, tree in trees.items()}


def is_equivalent(entry, right):
    """Code defines the same things. A text has every line, if perhaps among others."""
    if entry.slot.is_code:
        return _meaning(entry.source, entry.slot.names) == _meaning(right, entry.slot.names)
    return all(line.strip() in entry.source for line in right.split("\n"))


def is_safe(entry, right, work):
    """A text that is not blank is marked by hand, with the whole notebook in view."""
    in_view = "\n".join(other.source for other in work.entries)
    is_seen = all(line.strip() in in_view for line in right.split("\n"))
    by_hand = entry.slot.is_written and not entry.blank and is_seen
    return bool(entry.unsure) or by_hand or is_equivalent(entry, right)

"""An answer as the search sees it: its definitions, a statement to a line, in one layout.

Two answers that differ only in comments, docstrings or spacing are the same program.
"""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from course_lib.kit.syntax import as_python, names_in, parse, parse_cell

NEW = -1
LONGEST = 120  # lines; a longer answer is not searched
_BEYOND_US = (ast.Global, ast.Nonlocal, ast.Yield, ast.YieldFrom, ast.Match)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_WITH_A_BODY = (*_DEFINITIONS, ast.If, ast.For, ast.While, ast.With, ast.Try, ast.ExceptHandler)


class Line(NamedTuple):
    depth: int
    text: str  # a simple statement, or the head of a block
    origin: int = NEW  # its index in the program as it was written


Program = tuple[Line, ...]
Span = tuple[int, int]  # the first and the last of some lines of the cell, from 1


@dataclass(frozen=True)
class Written:
    """A program, and where it stands in its cell."""

    source: str
    program: Program
    spans: tuple[Span, ...]  # one for each line of the program
    ends: dict[int, int]  # by the index of a definition: its last line in the cell


@lru_cache(maxsize=256)
def written_in(source: str, name: str, others: tuple[str, ...] = ()) -> Written | None:
    """The answer `name` and what it uses of its cell but `others`, if we can follow that."""
    source = re.sub(r"\r\n?", "\n", source)
    if len(source) > 200 * LONGEST or not (tree := parse_cell(source := as_python(source))):
        return None
    found: list[tuple[int, str, Span]] = []
    ends = {}
    try:
        for node in _definitions(tree, name, others):
            if any(isinstance(part, _BEYOND_US) for part in ast.walk(node)):
                return None
            ends[len(found)] = node.end_lineno or 0
            found += _lines(node, 0, source.split("\n"))
    except RecursionError:
        return None
    if not 0 < len(found) <= LONGEST or any("\n" in text for _, text, _ in found):
        return None
    program = tuple(Line(depth, text, n) for n, (depth, text, _) in enumerate(found))
    return Written(source, program, tuple(span for _, _, span in found), ends)


def _definitions(tree: ast.Module, name: str, others: tuple[str, ...]) -> list[ast.stmt]:
    """Functions, classes and plain values. What is computed or decorated is used as it stands."""
    last: dict[str, ast.stmt | None] = {}
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=defined) | ast.ClassDef(name=defined):
                last[defined] = None if node.decorator_list else node
            case ast.Assign(targets=[ast.Name(defined)], value=value):
                calls = any(isinstance(part, ast.Call) for part in ast.walk(value))
                is_plain = not calls and defined not in names_in(value, ast.Load)
                last[defined] = node if is_plain or isinstance(value, ast.Lambda) else None
            case _:
                last |= dict.fromkeys(names_in(node, ast.Store))
    used, wanted = [], [name]
    for one in wanted:
        if one not in others and (found := last.pop(one, None)):
            used.append(found)
            own = {part.arg for part in ast.walk(found) if isinstance(part, ast.arg)}
            wanted += set(names_in(found, ast.Load)) - own - set(names_in(found, ast.Store))
    return [node for node in tree.body if node in used]


def _lines(
    node: ast.stmt | ast.ExceptHandler, depth: int, cell: list[str]
) -> Iterator[tuple[int, str, Span]]:
    if not isinstance(node, _WITH_A_BODY):
        text = ast.unparse(node)
        if isinstance(node, ast.AnnAssign) and node.value:
            text = f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"
        yield depth, text, (node.lineno, node.end_lineno or node.lineno)
        return
    bare = copy.copy(node)
    vars(bare).update(body=[], orelse=[], handlers=[], finalbody=[])
    last = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in [*ast.walk(bare)][1:])])
    head = _head(bare)
    while last < node.body[0].lineno and not re.search(r":\s*(#.*)?$", cell[last - 1]):
        last += 1
    is_elif = isinstance(node, ast.If) and cell[node.lineno - 1].lstrip().startswith("elif")
    yield depth, "el" * is_elif + head, (node.lineno, last)
    has_docstring = isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None
    for part in node.body[has_docstring:]:
        yield from _lines(part, depth + 1, cell)
    for part in getattr(node, "handlers", ()):
        yield from _lines(part, depth, cell)
    for word, field in (("else", "orelse"), ("finally", "finalbody")):
        if parts := getattr(node, field, ()):
            chained = cell[parts[0].lineno - 1].lstrip().startswith("elif")
            if not chained:
                above = range(parts[0].lineno, 0, -1)
                at = next((n for n in above if cell[n - 1].lstrip().startswith(word)), above[0])
                yield depth, f"{word}:", (at, at)
            for part in parts:
                yield from _lines(part, depth + (not chained), cell)


def _head(bare: ast.AST) -> str:
    """Without its annotations, which need not have a meaning."""
    bare = copy.deepcopy(bare)
    for node in ast.walk(bare):
        vars(node).update({name: None for name in ("annotation", "returns") if hasattr(node, name)})
    return ast.unparse(bare).strip()


def text_of(program: Program) -> str:
    return "".join(f"{'    ' * line.depth}{line.text}\n" for line in program)


def keyword_of(text: str) -> str:
    """The first word of a line."""
    return text.partition(" ")[0].partition("(")[0].rstrip(":")


def is_definition(line: Line) -> bool:
    return keyword_of(line.text) in ("def", "class")


def is_head(line: Line) -> bool:
    return line.text.endswith(":")


@lru_cache(maxsize=4096)
def tree_of(text: str) -> ast.stmt | None:
    """Of one line, with the columns of its text. A head gets an empty body; `elif` is an `if`."""
    if text.startswith("elif "):
        text = f"if  {text[4:]}"
    tree = parse(f"{text} pass" if text.endswith(":") else text)
    return tree.body[0] if tree and tree.body else None


def tidied(line: Line) -> Line:
    """Without the needless brackets that an edit leaves."""
    if not (tree := tree_of(line.text)):
        return line
    text = ast.unparse(tree).partition("\n")[0]
    return line._replace(text="el" * line.text.startswith("elif ") + text)


@lru_cache(maxsize=1024)
def block_ends(depths: tuple[int, ...]) -> tuple[int, ...]:
    """For each line, the index of the first one after it and its block."""
    ends, open_ = [len(depths)] * len(depths), list[int]()
    for index, depth in enumerate(depths):
        while open_ and depths[open_[-1]] >= depth:
            ends[open_.pop()] = index
        open_.append(index)
    return tuple(ends)


def ends_of(program: Program) -> tuple[int, ...]:
    return block_ends(tuple([line[0] for line in program]))


class Edit(NamedTuple):
    """Put `lines` in the place of those from `start` up to `stop`."""

    sort: str
    rank: int
    start: int
    stop: int
    lines: tuple[Line, ...]

    def made(self, program: Program) -> Program:
        return program[: self.start] + self.lines + program[self.stop :]

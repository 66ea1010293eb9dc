"""Read a cell's code without running it: its top-level statements, and the names that they set."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

from course_lib.kit.syntax import parse, without_magics

LONGEST_CELL = 200_000
DEFINITIONS = ("function", "class")
_NEXT_STATEMENT = re.compile(r"^(?=[^\s#)\]}])(?!else\b|elif\b|except\b|finally\b)", re.MULTILINE)
# A long string, or the body of a cell magic such as %%writefile.
_NOT_PYTHON = re.compile(r"(?s)('{3}|\"{3}).*?\1|\A\s*%%.*")
_REST = re.compile(r"return\b|[-+*/] ")


@dataclass(frozen=True)
class Statement:
    source: str
    kind: str  # "import", "function", "class", "constant", "assignment" or "other"
    sets: frozenset[str]
    reads: frozenset[str]

    @property
    def inert(self) -> bool:
        """It gives a name a meaning, and sets nothing going."""
        return self.kind not in ("assignment", "other")


def statements(source: str) -> tuple[Statement, ...]:
    """Of a cell with a syntax error, the statements that can be read by themselves."""
    return _statements(source[:LONGEST_CELL].replace("\r\n", "\n"))


@lru_cache(maxsize=2048)
def _statements(source: str) -> tuple[Statement, ...]:
    whole = _parse(source)
    if whole is None:
        source = without_magics(source)
        whole = _parse(source)
    if whole is None:
        return tuple(s for part in _NEXT_STATEMENT.split(source) for s in _parse(part) or ())
    return whole


def _parse(source: str) -> tuple[Statement, ...] | None:
    if not (tree := parse(source)):
        return None
    lines = source.encode(errors="replace").splitlines(keepends=True)
    return tuple(_describe(node, lines) for node in tree.body)


def _describe(node: ast.stmt, lines: list[bytes]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = lines[first - 1 : node.end_lineno]
    text[-1] = text[-1][: node.end_col_offset]
    text[0] = text[0][node.col_offset :]
    inside = list(ast.walk(node))
    names = [part for part in inside if isinstance(part, ast.Name)]
    reads = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    kind, sets = "other", {name.id for name in names if isinstance(name.ctx, ast.Store)}
    if isinstance(node, ast.Import | ast.ImportFrom):
        kind, sets = "import", {(a.asname or a.name).split(".")[0] for a in node.names}
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        reads -= sets | {part.arg for part in inside if isinstance(part, ast.arg)}
        kind, sets = "class" if isinstance(node, ast.ClassDef) else "function", {node.name}
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        if all(isinstance(target, ast.Name | ast.Tuple) for target in targets):
            sets = {n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)}
            computed = reads or any(isinstance(part, ast.BinOp) for part in inside)
            kind = "assignment" if computed else "constant"
            kind = "function" if isinstance(node.value, ast.Lambda) else kind
    source = b"".join(text).decode(errors="replace")
    return Statement(source, kind, frozenset(sets), frozenset(reads))


def names_set(source: str, *kinds: str) -> set[str]:
    """The names that the cell sets: all, or those set by statements of these kinds."""
    return {n for s in statements(source) if not kinds or s.kind in kinds for n in s.sets}


@lru_cache(maxsize=2048)
def is_whole(source: str) -> bool:
    """Is it a program by itself, and not the rest of a function or of a line?"""
    parsed = _parse(without_magics(source[:LONGEST_CELL]))
    return parsed is not None and not any(_REST.match(statement.source) for statement in parsed)


def is_fragment(source: str) -> bool:
    """Does it hold a part of a function's body, with no `def` above?"""
    code = _NOT_PYTHON.sub('""', source)
    head = re.split(r"(?m)^[ \t]*(?:async +)?(?:def|class) ", code, maxsplit=1)[0]
    lines = [line for line in head.split("\n") if line.strip()[:1] not in ("", "#")]
    begins_inside = bool(lines) and (lines[0].startswith(("  ", "\t")) or _REST.match(lines[0]))
    returns = any(line.split()[0] == "return" for line in lines)
    return returns or bool(begins_inside)

"""The part of a cell that `ready` guards."""

import ast
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, lru_cache

from course_lib.kit.inspection import Names
from course_lib.kit.reach import accesses_of, inputs_of, names_set_by
from course_lib.kit.syntax import parse_cell

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Guarded:
    """A statement that calls `ready`. Unless it is `if ready(...):`, it guards all that follows."""

    cell: tuple[ast.stmt, ...]
    index: int

    @property
    def statement(self) -> ast.stmt:
        return self.cell[self.index]

    @cached_property
    def block(self) -> ast.If | None:
        """Without its `else`."""
        match self.statement:
            case ast.If(ast.BoolOp(ast.And(), [first, *_]) | first) as found if _is_ready(first):
                return ast.copy_location(ast.If(found.test, found.body, []), found)
        return None

    @property
    def body(self) -> list[ast.stmt]:
        return [self.block] if self.block else list(self.cell[self.index :])

    @property
    def surely_runs(self) -> bool:
        """Once `ready` has agreed."""
        return bool(self.block and _is_ready(self.block.test))

    @cached_property
    def needed(self) -> list[str]:
        calls = filter(_is_ready, ast.walk(self.statement))
        given = (node for call in calls for node in ast.walk(call))
        return [str(node.value) for node in given if isinstance(node, ast.Constant)]

    @cached_property
    def changes(self) -> set[str]:
        """The variables that it may change in place, as in `runs[rate] = ...`."""
        return {name for line in self.body for node in ast.walk(line) if (name := _changed(node))}

    @cached_property
    def sets(self) -> list[str]:
        """With those that the cell begins above it, as `curves = {}`, and that it fills."""
        filled = [name for name in names_set_by(self._above) if name in self.changes]
        every = dict.fromkeys([*filled, *names_set_by(self.body)])
        return [name for name in every if not name.startswith("_")]

    def reads(self, names: Names, stop: Container[str] = ()) -> list[str]:
        """With what the lines above it read, and the names that `ready` is given."""
        given = [(name, False) for name in self.needed]
        parts = ([*given, *accesses_of(self.body)], accesses_of(self._above))
        return list(dict.fromkeys(name for one in parts for name in inputs_of(one, names, stop)))

    @property
    def _above(self) -> list[ast.stmt]:
        lines = (line for line in self.cell[: self.index] if not isinstance(line, _DEFINITIONS))
        return [line for line in lines if not any(map(_is_ready, ast.walk(line)))]


@lru_cache(maxsize=128)
def guarded_in(source: str) -> tuple[Guarded, ...]:
    cell = tuple(tree.body) if "ready" in source and (tree := parse_cell(source)) else ()
    return tuple(
        Guarded(cell, index)
        for index, line in enumerate(cell)
        if not isinstance(line, _DEFINITIONS) and any(map(_is_ready, ast.walk(line)))
    )


def guarded_at(source: str, line: int) -> Guarded | None:
    """IPython numbers a cell's lines from the first that is not blank."""
    line += source[: len(source) - len(source.lstrip())].count("\n")
    found = guarded_in(source)
    return next((one for one in found if line <= (one.statement.end_lineno or 0)), None)


def _is_ready(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("ready") | ast.Attribute(attr="ready")):
            return True
    return False


def _changed(node: ast.AST) -> str:
    match node:
        case ast.Subscript(inner, ctx=ast.Store()) | ast.Expr(ast.Call(ast.Attribute(inner))):
            while isinstance(inner, (ast.Subscript, ast.Attribute)):
                inner = inner.value
            return inner.id if isinstance(inner, ast.Name) else ""
    return ""

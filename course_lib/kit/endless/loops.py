"""The syntax of running code."""

import __future__

import ast
import functools
import linecache
from collections.abc import Iterator
from types import CodeType, FrameType

Loop = ast.While | ast.For


class Unproved(Exception):
    """The loop may end, for all that is known."""


def need(condition: object) -> None:
    if not condition:
        raise Unproved


def around(code: CodeType, line: int) -> list[ast.stmt]:
    """The statements that hold this line, outermost first."""
    tree = _tree(code, "".join(linecache.getlines(code.co_filename)))
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and _holds(node, line)]


@functools.lru_cache(maxsize=32)
def _tree(code: CodeType, text: str) -> ast.Module:
    """The source, if it compiles to this very code. IPython compiles each statement alone."""
    tree = ast.parse(text)
    flags = code.co_flags & __future__.annotations.compiler_flag
    for module in (*(ast.Module([node], []) for node in tree.body), tree):
        if code in codes(compile(module, code.co_filename, "exec", flags, dont_inherit=True)):
            return tree
    raise Unproved


def _holds(node: ast.stmt, line: int) -> bool:
    first = min([node, *getattr(node, "decorator_list", [])], key=lambda part: part.lineno)
    return first.lineno <= line <= (node.end_lineno or 0)


def line_of(frame: FrameType) -> int:
    """Signals are handled at jumps, which may have no line of their own."""
    lines = [line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti]
    return lines[-1]


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def names_in(*nodes: ast.AST) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}


def has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def last_word(node: ast.AST) -> str:
    """`sum`, of `sum` and of `np.sum`."""
    return getattr(node, "attr", getattr(node, "id", ""))

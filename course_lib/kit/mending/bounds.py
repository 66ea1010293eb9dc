"""Keep an edited program from growing its values without end, which one call of C could do."""

import ast
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np

EDITED = "<edit>"  # the module of an edited program's classes
NESTING = 6  # lists within lists
_MOST = 100_000  # items of a range or of a repeated sequence
_MOST_BITS = 10_000


class Overrun(BaseException):
    """Too many steps, or too large a value."""


def room_after(values: Iterable[Any], room: int, depth: int = NESTING) -> int:
    """What these values leave of so many items. One that holds itself leaves none."""
    for value in values:
        kind = type(value)
        if kind is list or kind is tuple:
            room = room_after(value, room - len(value), depth - 1) if depth else -1
        elif kind is dict or kind is set:
            inside = value.values() if kind is dict else ()
            room = room_after(inside, room - len(value), depth - 1) if depth else -1
        elif kind.__module__ == EDITED and depth == NESTING:  # objects may hold one another
            room = room_after(vars(value).values(), room, depth - 1)
        elif kind is str or kind is np.ndarray:
            room -= len(value) if kind is str else value.size
        if room < 0:
            break
    return room


def _range(*bounds: int) -> range:
    """The turns of a comprehension or of `sum` are not counted, so they must be few."""
    if len(turns := range(*bounds)) > _MOST:
        raise Overrun
    return turns


def _times(left: Any, right: Any) -> Any:
    for one, other in ((left, right), (right, left)):
        if type(one) is int and isinstance(other, Sized) and one * len(other) > _MOST:
            raise Overrun
    if type(left) is type(right) is int and left.bit_length() + right.bit_length() > _MOST_BITS:
        raise Overrun
    return left * right


def _power(base: Any, exponent: Any) -> Any:
    if type(base) is type(exponent) is int and base.bit_length() * exponent > _MOST_BITS:
        raise Overrun
    return base**exponent


TOOLS = {"range": _range, "_times": _times, "_power": _power}
_CHECKED = {ast.Mult: "_times", ast.Pow: "_power"}


class Checked(ast.NodeTransformer):
    """Sends products and powers through `TOOLS`."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        tool = _CHECKED.get(type(node.op))
        return ast.Call(ast.Name(tool, ast.Load()), [node.left, node.right], []) if tool else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        if type(node.op) not in _CHECKED:
            self.generic_visit(node)
            return node
        value = ast.BinOp(
            ast.parse(ast.unparse(node.target), mode="eval").body, node.op, node.value
        )
        return ast.Assign([node.target], self.visit(value))

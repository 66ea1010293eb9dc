"""Small changes within one line. They are those of any program, and hold no piece of a solution.

Each comes with its sort, which is all that a student is told, and its rank: 1 for the commonest
slips, 3 for the rarest.
"""

import ast
import builtins
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from course_lib.kit.mending.added_steps import around
from course_lib.kit.mending.program import tree_of
from course_lib.kit.mending.scope import Change, Scope
from course_lib.kit.mending.siblings import (
    COMPARISONS,
    OPERATORS,
    PYTHONS,
    SIGNS,
    is_module,
    name_called,
    options_of,
    siblings_of,
)

_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.Attribute, ast.Starred)


def changes_within(text: str, scope: Scope) -> tuple[Change, ...]:
    tree = tree_of(text)
    return tuple(_Editor(text, scope).within(tree)) if tree else ()


class _Editor:
    def __init__(self, text: str, scope: Scope) -> None:
        self.line, self.scope = text.encode(), scope  # columns count bytes

    def text(self, node: ast.expr | ast.keyword) -> str:
        return self.line[node.col_offset : node.end_col_offset].decode()

    def atom(self, node: ast.expr) -> str:
        return self.text(node) if isinstance(node, _ATOMS) else f"({self.text(node)})"

    def within(self, parent: ast.AST) -> Iterator[Change]:
        for node in ast.iter_child_nodes(parent):
            is_called = getattr(parent, "func", None) is node
            if isinstance(node, ast.JoinedStr) or (is_module(node) and not is_called):
                continue
            if isinstance(node, ast.expr):
                before = self.line[: node.col_offset].decode()
                after = self.line[node.end_col_offset :].decode()
                tight = isinstance(parent, _OPERATIONS) or getattr(parent, "value", 0) is node
                tight &= not isinstance(parent, ast.stmt | ast.keyword)
                for sort, rank, new in self.of(node, parent):
                    new = f"({new})" if tight and not new.isidentifier() else new
                    yield sort, rank, before + new + after
            if isinstance(node, ast.BinOp):
                yield from self.signs(node)
            yield from self.within(node)

    def signs(self, node: ast.BinOp) -> Iterator[Change]:
        """Another operator is typed in the place of this one, whatever it then binds."""
        start, end, sign = (
            node.left.end_col_offset,
            node.right.col_offset,
            SIGNS.get(type(node.op)),
        )
        before, between, after = (
            self.line[a:b].decode() for a, b in pairwise((0, start, end, None))
        )
        left, right = self.text(node.left), self.text(node.right)
        for place, other in enumerate(OPERATORS.get(sign or "", "").split()):
            is_idle = other == "*" and "1" in (left, right)  # better to take the term out
            if sign and not is_idle and (other != "**" or right in ("2", "3", "0.5")):
                yield "operator", 1 + (place > 1), before + between.replace(sign, other) + after

    def of(self, node: ast.expr, parent: ast.AST) -> Iterator[Change]:
        """What could stand in the place of one expression."""
        if isinstance(parent, ast.Call) and node is parent.func:
            yield from self.function(node)
            return
        own = getattr(self, f"_{type(node).__name__.lower()}", None)
        yield from own(node, parent) if own else ()
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_value = not isinstance(node, ast.Constant | ast.Slice | ast.Lambda | ast.Starred)
        if is_read and is_value and not isinstance(parent, ast.Expr):
            yield from around(node, parent, self.text(node), self.atom(node), self.scope)

    def function(self, node: ast.expr) -> Iterator[Change]:
        if isinstance(node, ast.Name):
            others = [name for name in siblings_of(node.id) if name in PYTHONS]
            if self.scope.arrays:
                others += [f"np.{n}" for n in (node.id, *siblings_of(node.id)) if n in vars(np)]
            elif node.id in ("sqrt", "log", "exp", "floor", "ceil"):
                others.append(f"math.{node.id}")
            if node.id not in vars(builtins) and node.id not in self.scope.variables:
                others += [name for name in self.scope.functions if name != node.id]
            yield from (("function", 1, other) for other in others)
        elif isinstance(node, ast.Attribute):
            owner = self.atom(node.value)
            others = [name for name in siblings_of(node.attr) if owner != "np" or name in vars(np)]
            yield from (("function", 1, f"{owner}.{name}") for name in others)
            if is_module(node.value) and owner != "np":
                yield "function", 1, f"np.{node.attr}"
                yield from (("name", 2, f"{v}.{node.attr}") for v in self.scope.parameters)

    def _name(self, node: ast.Name, parent: ast.AST) -> Iterator[Change]:
        unknown = node.id not in self.scope.variables
        for other in self.scope.variables if node.id != "self" else ():
            if other != node.id:
                yield "name", 1 if unknown or other == f"self.{node.id}" else 2, other
        if isinstance(node.ctx, ast.Load):
            for constant in ("True", "False", "0", "1") if unknown else ("0", "1"):
                yield "name", 2 if unknown else 3, constant
            if unknown or isinstance(parent, ast.Return):
                yield from (("name", 3, f"len({v})") for v in self.scope.parameters)

    def _constant(self, node: ast.Constant, parent: ast.AST) -> Iterator[Change]:
        value, scope = node.value, self.scope
        sort = "index" if isinstance(parent, ast.Subscript | ast.Slice) else "constant"
        sort = "axis" if getattr(parent, "arg", "") == "axis" else sort
        sort = "bounds" if name_called(parent) == "range" else sort
        others: list[tuple[int, object]] = [(1, 0), (1, 1), (2, -1)]
        if isinstance(value, bool):
            others = [(1, not value), (2, 0), (2, 1)]
        elif isinstance(value, int | float):
            others += [(1, value + 1), (1, value - 1), (1, -value), (2, 2), (2, float(value))]
            others += [(3, value + 2), (3, value - 2), (3, value * 2), (3, 0.5)]
            if sort == "constant":
                yield from (("constant", 3, f"{sign}float('inf')") for sign in ("", "-"))
                yield from (("constant", 3, f"{v}[0]") for v in scope.variables)
        elif isinstance(value, str):
            others = [(1, value.swapcase()), (1, ""), (1, " "), (2, "\n"), (2, value.strip())]
            others += [(2, value[1:]), (2, value[:-1]), (3, 0)]
            others += [(1, int(value))] if value.isdecimal() and len(value) < 9 else []
        else:
            others += [(2, []), (2, False), (2, True)]
        yield from ((sort, rank, repr(other)) for rank, other in others)
        yield from ((sort, 2, other) for other in (*scope.constants, *scope.variables))
        for name in scope.variables if sort != "axis" else ():
            yield sort, 2 if name in scope.parameters else 3, f"len({name})"
            if scope.arrays and name in scope.parameters:
                yield from ((sort, 3, f"{name}.{size}") for size in ("size", "shape[1]"))

    def _binop(self, node: ast.BinOp, parent: ast.AST) -> Iterator[Change]:
        left, right, sign = self.atom(node.left), self.atom(node.right), SIGNS.get(type(node.op))
        if sign is None:
            return
        if sign != "**":
            yield "order", 2 if sign in "+*" else 1, f"{right} {sign} {left}"
        yield "extra", 1, self.text(node.left)
        yield "extra", 1, self.text(node.right)
        if sign == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
            yield "copy", 2, f"[{self.text(node.left.elts[0])} for _ in range({right})]"
        if isinstance(call := node.right, ast.Call) and call.args:
            inside = [f"{left} {sign} {self.atom(call.args[0])}", *self.arguments(call)[1:]]
            yield "brackets", 2, f"{self.text(call.func)}({', '.join(inside)})"
        if sign == "*" and self.scope.arrays:
            yield "operator", 2, f"np.outer({left}, {right})"
        if isinstance(inner := node.left, ast.BinOp) and type(inner.op) in SIGNS:
            a, b = self.atom(inner.left), self.atom(inner.right)
            yield "brackets", 1, f"{a} {SIGNS[type(inner.op)]} ({b} {sign} {right})"
        if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in SIGNS:
            a, b = self.atom(inner.left), self.atom(inner.right)
            yield "brackets", 1, f"({left} {sign} {a}) {SIGNS[type(inner.op)]} {b}"
        if isinstance(inner := node.left, ast.UnaryOp) and isinstance(inner.op, ast.USub):
            yield "brackets", 1, f"-({self.atom(inner.operand)} {sign} {right})"
        if isinstance(call := node.left, ast.Call) and call.args:
            inside = [f"{self.atom(call.args[0])} {sign} {right}", *self.arguments(call)[1:]]
            yield "brackets", 1, f"{self.text(call.func)}({', '.join(inside)})"

    def _unaryop(self, node: ast.UnaryOp, parent: ast.AST) -> Iterator[Change]:
        yield "operator", 1, self.text(node.operand)
        if isinstance(node.operand, ast.Constant):
            yield "index" if isinstance(parent, ast.Subscript) else "constant", 1, "0"
            yield from (("constant", 2, other) for other in self.scope.variables)

    def _compare(self, node: ast.Compare, parent: ast.AST) -> Iterator[Change]:
        sides = [self.atom(side) for side in (node.left, *node.comparators)]
        signs = [SIGNS[type(op)] for op in node.ops]

        def joined(sides: list[str], signs: list[str]) -> str:
            return " ".join(map(" ".join, zip(sides, [*signs, ""], strict=True))).strip()

        for at, sign in enumerate(signs):
            for place, other in enumerate(COMPARISONS[sign].split(",")):
                changed = joined(sides, [*signs[:at], other, *signs[at + 1 :]])
                yield "comparison", 1 if place < 3 else 2, changed
        middle = node.comparators[0]
        if signs[1:] and isinstance(middle, ast.BinOp) and type(middle.op) in SIGNS:
            left = joined([sides[0], self.atom(middle.left)], signs[:1])
            right = joined([self.atom(middle.right), *sides[2:]], signs[1:])
            yield "brackets", 1, f"({left}) {SIGNS[type(middle.op)]} ({right})"
        if signs[1:]:
            yield "comparison", 2, joined(sides[1:], signs[1:])
            yield "comparison", 2, joined(sides[:-1], signs[:-1])
            return
        for index in ("0", "1", "-1"):
            yield "comparison", 2, joined([f"{side}[{index}]" for side in sides], signs)
        if sides[1] in ("()", "(())", "[]", "''", "None", "False"):
            yield "comparison", 1, f"len({sides[0]}) {'!=' if signs[0] == '!=' else '=='} 0"
        if self.scope.arrays and signs[0] in ("==", "!="):
            negation = "not " * (signs[0] == "!=")
            yield "comparison", 2, f"{negation}np.array_equal({', '.join(sides)})"

    def _boolop(self, node: ast.BoolOp, parent: ast.AST) -> Iterator[Change]:
        parts = [self.atom(part) for part in node.values]
        own, other = (" and ", " or ") if isinstance(node.op, ast.And) else (" or ", " and ")
        yield "operator", 1, other.join(parts)
        yield "order", 2, own.join(reversed(parts))
        if self.scope.arrays:
            yield "operator", 1, (" & " if own == " and " else " | ").join(parts)
        yield from (("extra", 2, own.join(parts[:n] + parts[n + 1 :])) for n in range(len(parts)))

    def _ifexp(self, node: ast.IfExp, parent: ast.AST) -> Iterator[Change]:
        first, second = self.atom(node.body), self.atom(node.orelse)
        yield "order", 1, f"{second} if {self.atom(node.test)} else {first}"
        yield from (("extra", 2, first), ("extra", 2, second))

    def _tuple(self, node: ast.Tuple | ast.List, parent: ast.AST) -> Iterator[Change]:
        parts, is_list = [self.text(part) for part in node.elts], isinstance(node, ast.List)
        is_index = isinstance(parent, ast.Subscript) and node is parent.slice

        def as_(a_list: bool, parts: list[str]) -> str:
            inside = ", ".join(parts) + "," * (len(parts) == 1 and not a_list)
            return inside if is_index else f"[{inside}]" if a_list else f"({inside})"

        yield from (("order", 1, as_(is_list, other)) for other in _exchanged(parts))
        yield "type", 2, as_(not is_list, parts)
        yield from (("extra", 2, part) for part in parts if len(parts) < 3)
        if not parts:
            yield from (("constant", 3, other) for other in ("0", *self.scope.parameters))

    _list = _tuple

    def _subscript(self, node: ast.Subscript, parent: ast.AST) -> Iterator[Change]:
        whole, index = self.atom(node.value), self.text(node.slice)
        yield "index", 1, whole
        if not isinstance(node.slice, ast.Slice | ast.Tuple):
            yield "index", 2, index
            yield "brackets", 1 if isinstance(parent, ast.Expr) else 3, f"{whole}({index})"
        if self.scope.arrays:
            yield "index", 2, f"{whole}[:, {index}]"
        if isinstance(inner := node.value, ast.Subscript):
            yield "order", 1, f"{self.atom(inner.value)}[{index}][{self.text(inner.slice)}]"
        if isinstance(node.ctx, ast.Load):
            yield from (("name", 3, name) for name in self.scope.variables)

    def _slice(self, node: ast.Slice, parent: ast.AST) -> Iterator[Change]:
        parts = (node.lower, node.upper, node.step)
        low, high, step = ("" if part is None else self.text(part) for part in parts)
        others = [f"{high}:{low}", f":{high}", f"{low}:", f"1:{high}", f"{low}:-1", low, high]
        rest = f":{step}" * bool(step)
        yield from (("bounds", 2, other + rest) for other in others if other)

    def _attribute(self, node: ast.Attribute, parent: ast.AST) -> Iterator[Change]:
        owner = self.atom(node.value)
        yield "brackets", 1, f"{self.text(node)}()"
        yield "extra", 1, owner
        if owner == "self":
            yield from (("name", 1 + ("." not in name), name) for name in self.scope.variables)
        if self.scope.tables and node.attr in ("loc", "iloc"):
            yield "index", 1, f"{owner}.{'iloc' if node.attr == 'loc' else 'loc'}"
        if node.attr in ("size", "shape"):
            yield from (("function", 1, f"len({owner})"), ("function", 1, f"{owner}.size"))

    def arguments(self, call: ast.Call) -> list[str]:
        return [self.text(part) for part in (*call.args, *call.keywords)]  # type: ignore[arg-type]

    def _call(self, node: ast.Call, parent: ast.AST) -> Iterator[Change]:
        function, name, given = self.text(node.func), name_called(node), self.arguments(node)
        count, arrays = len(node.args), self.scope.arrays

        def with_(*arguments: str) -> str:
            return f"{function}({', '.join(arguments)})"

        if isinstance(node.func, ast.Attribute) and not is_module(node.func.value):
            yield "extra", 1, self.text(node.func.value)
            yield "brackets", 3, function
        if count:
            yield "extra", 1, given[0]
        if len(given) == count == 1:
            yield (
                "brackets",
                1 if function in self.scope.variables else 3,
                f"{function}[{given[0]}]",
            )
        for other in _exchanged(given[:count]):
            yield "order", 1, with_(*other, *given[count:])
        for n in range(len(given)):
            sort = "axis" if given[n].startswith("axis=") else "extra"
            yield sort, 1 if n >= count else 2, with_(*given[:n], *given[n + 1 :])
        if count == 2:
            yield "brackets", 2, with_(f"({given[0]}, {given[1]})", *given[2:])
        for sort, rank, option in options_of(name, arrays):
            if not any(one.startswith(option.partition("=")[0] + "=") for one in given):
                yield sort, rank, with_(*given, option)
        if count and isinstance(inner := node.args[0], ast.Call) and len(inner.args) == 1:
            swapped = [with_(self.text(inner.args[0]), *given[1:]), *self.arguments(inner)[1:]]
            yield "order", 1, f"{self.text(inner.func)}({', '.join(swapped)})"
        if count and isinstance(part := node.args[0], ast.BinOp) and type(part.op) in SIGNS:
            left, right = (with_(self.text(x), *given[1:]) for x in (part.left, part.right))
            sign = SIGNS[type(part.op)]
            yield "brackets", 1, f"{left} {sign} {self.atom(part.right)}"
            yield "brackets", 2, f"{self.atom(part.left)} {sign} {right}"
            yield "brackets", 2, f"{left} {sign} {right}"
        if name == "len" and count and arrays:
            for size in ("size", "shape[1]"):
                yield "function", 1, f"{self.atom(node.args[0])}.{size}"
        if name == "range" and count == 1:
            yield "bounds", 2, with_("1", *given)
            yield from (("bounds", 3, with_(start, *given)) for start in self.scope.counters)
        if name == "append" and count == 1:
            yield "function", 2, f"{function.removesuffix(name)}insert(0, {given[0]})"
        if name == "append" and count == 1 and isinstance(parent, ast.Expr):
            yield "function", 2, f"{function.removesuffix('.append')} += {given[0]}"
        if name == "pop" and not count:
            yield "index", 1, with_("0")
        yield from (("name", 3, variable) for variable in self.scope.variables)


def _exchanged(parts: list[str]) -> Iterator[list[str]]:
    for i, j in combinations(range(min(len(parts), 6)), 2):
        yield [*parts[:i], parts[j], *parts[i + 1 : j], parts[i], *parts[j + 1 :]]

"""Counters that move away from their bound, and `for` loops that never run out."""

import ast
import itertools
import math
from collections import Counter
from typing import Any

from course_lib.kit.endless.forms import Scope, resolve
from course_lib.kit.endless.loops import Loop, Unproved, has, names_in, need

_TURNS = 10**11  # a quarter of an hour, at 10 ns each


class Runaway:
    """How a loop changes its variables. Its helpers may change those in `shared`."""

    def __init__(self, loop: Loop, scope: Scope, earlier: Scope, shared: set[str]) -> None:
        self.scope, self.earlier, self.shared = scope, earlier, shared
        self.stores: Counter[str] = Counter()
        self.steps: dict[str, list[tuple[ast.operator, ast.expr]]] = {}
        for node in ast.walk(loop):
            match node:
                case ast.Name(name, ast.Store() | ast.Del()):
                    self.stores[name] += 1
                case ast.AugAssign(ast.Name(name), op, step):
                    self.steps.setdefault(name, []).append((op, step))
                case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), op, step)):
                    if same == name:
                        self.steps.setdefault(name, []).append((op, step))

    def fixed(self, node: ast.expr) -> Any:
        """The value of arithmetic on names that the loop leaves alone."""
        need(not names_in(node) & {*self.stores, *self.shared})
        need(not has(node, ast.Call, ast.Subscript, ast.Attribute, ast.comprehension))
        return eval(compile(ast.Expression(node), "", "eval"), {}, self.scope)

    def direction(self, node: ast.expr) -> int:
        """1 if this changing term never falls, and -1 if it never rises."""
        match node:
            case ast.Call(called, [ast.Name() as pile], []) if resolve(called, self.scope) is len:
                need(isinstance(self.scope[pile.id], list | tuple | str))
                return self.direction(pile)
            case ast.Name(name) if self.stores[name] == len(self.steps.get(name, [])):
                value, steps = self.scope[name], self.steps.get(name, [])
                if isinstance(value, list | tuple | str):  # `drift` lets these only grow
                    return 1
                need(isinstance(value, int | float))  # numpy's integers wrap round
                signs = {_sign(value, op, self.fixed(step)) for op, step in steps}
                need(len(signs) == 1)
                return signs.pop()
        raise Unproved

    def keep(self, test: ast.expr, truth: bool, changing: set[str]) -> None:
        """Unproved unless a test that had this truth all through the turns seen must keep it."""
        if not names_in(test) & changing:
            return
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.keep(operand, not truth, changing)
            case ast.BoolOp(op, parts) if isinstance(op, ast.And) == truth:
                for part in parts:
                    self.keep(part, truth, changing)
            case ast.BoolOp(_, parts):
                for part in (part for part in parts if names_in(part) & changing):
                    self.keep(part, self.lasting_truth(part, changing), changing)
            case ast.Compare(left, [op], [right]):
                side = 1 if names_in(left) & changing else -1
                term, bound = (left, right)[::side]
                need(not names_in(bound) & changing)
                direction = self.direction(term)
                now = resolve(term, self.scope)
                if isinstance(term, ast.Call):
                    now = len(resolve(term.args[0], self.scope))
                if isinstance(op, ast.NotEq if truth else ast.Eq):
                    end = self.fixed(bound)
                    if isinstance(now, list | tuple | str):
                        need(now and not end and not names_in(bound))
                    else:
                        need(isinstance(end, int | float) and (now - end) * direction > 0)
                else:
                    slope = {ast.Gt: 1, ast.GtE: 1, ast.Lt: -1, ast.LtE: -1}.get(type(op), 0)
                    need(isinstance(now, int | float))
                    need(slope * side * direction == (1 if truth else -1))
            case _:
                self.keep_from_zero(test, truth, changing)

    def lasting_truth(self, test: ast.expr, changing: set[str]) -> bool:
        """That of `counter < bound`, if it is what it was when the turns that repeat began."""
        match test:
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
                term, bound = (left, right) if names_in(left) & changing else (right, left)
                need(isinstance(term, ast.Name))
                self.fixed(bound)
                code = compile(ast.Expression(test), "", "eval")
                need((truth := bool(eval(code, {}, self.scope))) == eval(code, {}, self.earlier))
                return truth
        raise Unproved

    def keep_from_zero(self, test: ast.expr, truth: bool, changing: set[str]) -> None:
        """`while a` is `while a != 0`, or `while len(a) != 0`."""
        need(truth and isinstance(test, ast.Name | ast.Call))
        value = resolve(test, self.scope)
        empty = value[:0] if isinstance(value, list | tuple | str) else 0
        zero = ast.parse(repr(empty), mode="eval").body
        self.keep(ast.Compare(test, [ast.NotEq()], [zero]), truth, changing)

    def supply(self, loop: ast.For) -> tuple[set[str], bool]:
        """Of a `for` that never runs out: the names that change, and whether it counts."""
        need(isinstance(loop.target, ast.Name))
        changing = names_in(loop.target)
        match loop.iter:
            case ast.Call(called, arguments, []):
                need(not names_in(called) & {*self.stores})
                maker = resolve(called, self.scope)
                if maker is itertools.count or (maker is itertools.repeat and len(arguments) == 1):
                    return changing, True
                given = [self.fixed(argument) for argument in arguments]
                if maker is range:
                    need(all(type(self.scope[name]) is int for name in names_in(*arguments)))
                    need(range(*given)[_TURNS - 1 :])
                    return changing, True
                need(maker is itertools.cycle)
                [items] = given
            case ast.Name(name):
                items = self.scope[name]
                need(type(items) is list and not self.stores[name])
                need(not has(loop, ast.Continue))
                need(any(ast.unparse(line).startswith(f"{name}.append(") for line in loop.body))
                changing.add(name)
            case _:
                raise Unproved
        need(isinstance(items, list | tuple | str | range) and len(set(map(type, items))) == 1)
        return changing, False


def _sign(value: float, op: ast.operator, step: Any) -> int:
    need(type(step) in (int, float) and math.isfinite(step))
    if isinstance(op, ast.Mult):
        need(step >= 1 and value)
        return 1 if value > 0 else -1
    need(isinstance(op, ast.Add | ast.Sub))
    return 1 if (step > 0) == isinstance(op, ast.Add) else -1

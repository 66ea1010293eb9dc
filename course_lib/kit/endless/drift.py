"""Show that the variables which change from turn to turn cannot end a loop.

An error ends a loop too, so it is not enough that they stay out of its tests: `a[i]` decides.
"""

import ast

import numpy as np

from course_lib.kit.endless.forms import Kind, Scope, kind_of
from course_lib.kit.endless.loops import Loop, Unproved, has, last_word, names_in, need
from course_lib.kit.endless.runaway import Runaway

_BINDERS = (ast.FunctionDef, ast.ClassDef, ast.alias, ast.Match)  # they bind without an ast.Name


class Drift:
    """Follows the changing `names` to all that they reach. Unproved if that could matter."""

    def __init__(
        self,
        loop: Loop,
        scope: Scope,
        earlier: Scope,
        names: set[str],
        shared: set[str],
        lines: set[int],
    ) -> None:
        need(not has(loop, *_BINDERS))
        need(not any(isinstance(n, ast.ExceptHandler) and n.name for n in ast.walk(loop)))
        self.scope, self.names, self.lines = scope, set(names), lines
        self.runaway = Runaway(loop, scope, earlier, shared)
        self.in_place: set[str] = set()
        self.borrowed: set[str] = set()  # may be another name of something
        self.huge: set[str] = set()
        if isinstance(loop, ast.For):
            changing, counts = self.runaway.supply(loop)
            self.names |= changing
            self.borrowed |= names_in(loop.target)
            self.huge |= set() if counts else changing
        known = None
        while known != (self.names, self.huge):
            known = set(self.names), set(self.huge)
            self.kinds = {name: self._kind(name) for name in self.names}
            if isinstance(loop, ast.While):
                self.runaway.keep(loop.test, True, self.names)
            self._block(loop.body, direct=True)
        need(not self.names & shared and not self.in_place & self.borrowed)

    def _kind(self, name: str) -> Kind:
        value = self.scope[name]
        if isinstance(value, np.ndarray | np.generic):
            need(set(np.geterr().values()) == {"ignore"})
            return Kind.ARRAY
        if isinstance(value, int | float):
            return Kind.HUGE if name in self.huge and isinstance(value, int) else Kind.NUMBER
        need(type(value) in (list, tuple, str))
        return Kind.PILE

    def _of(self, node: ast.expr) -> Kind:
        return kind_of(node, self.kinds, self.scope)

    def _block(self, block: list[ast.stmt], direct: bool) -> None:
        """In a `direct` block, a `break` or a `raise` is sure to leave the loop."""
        for statement in block:
            if not names_in(statement) & self.kinds.keys():
                continue
            match statement:
                case ast.If(test, body, orelse) if direct and _leaves(body):
                    self.runaway.keep(test, False, self.names)  # so its body never runs
                    self._block(orelse, direct)
                case ast.If(test, body, orelse) if self._of(test):
                    self._either(test, body + orelse)
                case ast.If(_, body, orelse):
                    self._block(body + orelse, direct)
                case ast.For(target, test, body, orelse):
                    need(not names_in(target, test) & self.names)
                    self._block(body + orelse, direct=False)
                case ast.While(test, body, orelse) if not self._of(test):
                    self._block(body + orelse, direct=False)
                case ast.Try(body, handlers, orelse, []):
                    need(not names_in(*(h.type for h in handlers if h.type)) & self.names)
                    handling = [line for handler in handlers for line in handler.body]
                    self._block(body + handling + orelse, direct=False)
                case ast.Return() | ast.Raise() if direct:
                    pass  # on a path that was not taken, and so will not be
                case _:
                    self._simple(statement, Kind.STEADY)

    def _either(self, test: ast.expr, block: list[ast.stmt]) -> None:
        """Lines that may or may not run. They ran once, and only add up what the test read."""
        tried = {ast.unparse(node) for node in ast.walk(test) if isinstance(node, ast.Subscript)}
        for statement in block:
            need(statement.lineno in self.lines)
            need(not has(statement, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.NamedExpr))
            for node in ast.walk(statement):
                if isinstance(node, ast.Subscript):
                    need(ast.unparse(node) in tried)
                elif isinstance(node, ast.Call):
                    alone = isinstance(statement, ast.Expr) and statement.value is node
                    need(last_word(node.func) in (("append", "print") if alone else ("copy",)))
            self._simple(statement, Kind.NUMBER)

    def _simple(self, statement: ast.stmt, least: Kind) -> None:
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, values, strict=True):
                    self._store(target, value, least)
            case ast.Assign([target], value):
                self._store(target, value, least)
            case ast.AugAssign(target, op, value):
                self._store(target, ast.BinOp(target, op, value), least)
                self.in_place |= names_in(target) & self.names
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value], [])):
                self._of(value)
                need(type(self.scope[name]) is list)
                self.names.add(name)
                self.in_place.add(name)
            case ast.Expr(value):
                self._of(value)
            case _:
                raise Unproved

    def _store(self, target: ast.expr, value: ast.expr, least: Kind) -> None:
        kind = self._of(value)
        match target:
            case _ if not (kind or least or names_in(target) & self.names):
                return
            case ast.Subscript(ast.Name(name), index) if not self._of(index):
                need(kind <= Kind.ARRAY and self.scope[name].dtype.kind == "f")
                self.in_place.add(name)
            case ast.Name(name):
                if kind and not self._is_step(name, value):
                    self.huge.add(name)
                if not _is_new(value):
                    self.borrowed.add(name)
                own = self._kind(name)
                need(kind in (Kind.STEADY, own) or (kind, own) == (Kind.NUMBER, Kind.HUGE))
            case _:
                raise Unproved
        self.names.add(name)

    def _is_step(self, name: str, value: ast.expr) -> bool:
        match value:
            case ast.BinOp(ast.Name(same), ast.Add() | ast.Sub(), step):
                return same == name and not self._of(step)
        return False


def _leaves(block: list[ast.stmt]) -> bool:
    ends = isinstance(block[-1], ast.Break | ast.Return | ast.Raise)
    return ends and not any(has(statement, ast.Continue) for statement in block)


def _is_new(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return isinstance(value.func, ast.Attribute) and value.func.attr in ("zeros", "copy")
    return isinstance(value, ast.BinOp | ast.Constant | ast.List)

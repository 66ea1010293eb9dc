"""Expressions on changing values that, having run once, run on any values of the same form."""

import ast
from collections.abc import Mapping
from enum import IntEnum
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from course_lib.kit.endless.loops import Unproved, around, last_word, names_in, need

Scope = Mapping[str, Any]

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.MatMult)
_ORDER = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_METHODS = ("sum", "mean", "dot", "max", "min", "argmax", "argmin", "any", "all", "copy")
_FUNCTIONS = [np.outer, np.linalg.norm, *(getattr(np, name) for name in _METHODS)]


class Kind(IntEnum):
    """In arithmetic, the later kind wins."""

    STEADY = 0  # repeats with the turns
    NUMBER = 1  # a float, or an integer that moves by steps
    ARRAY = 2  # or one of numpy's numbers, which raise nothing
    HUGE = 3  # an integer that may outgrow the floats
    PILE = 4  # a list, tuple or text of any length


def kind_of(node: ast.expr, kinds: dict[str, Kind], scope: Scope) -> Kind:
    """Unproved if a change in the variables of `kinds` could make it raise or do something."""

    def of(*parts: ast.expr) -> Kind:
        return max((kind_of(part, kinds, scope) for part in parts), default=Kind.STEADY)

    if not names_in(node) & kinds.keys():
        return Kind.STEADY
    match node:
        case ast.Name(name):
            return kinds[name]
        case ast.BinOp(left, op, right):
            kind = of(left, right)
            if isinstance(op, ast.Div | ast.Mod | ast.FloorDiv):
                need(kind is Kind.ARRAY or (kind is Kind.NUMBER and not of(right)))
            elif isinstance(op, ast.Pow):
                need(kind is Kind.ARRAY and not of(right))
            else:
                need(isinstance(op, ast.Add if kind is Kind.PILE else _ARITHMETIC))
            return kind
        case ast.UnaryOp(ast.USub(), operand):
            return of(operand)
        case ast.Compare(left, [op], [right]) if isinstance(op, _ORDER):
            need(of(left, right) is not Kind.PILE)
            return of(left, right)
        case ast.Subscript(value, index) if of(value) is Kind.ARRAY and not of(index):
            return Kind.ARRAY
        case ast.Attribute(value, "T" | "shape" | "size") if of(value) is Kind.ARRAY:
            return Kind.ARRAY
        case ast.List(parts) | ast.Tuple(parts) | ast.JoinedStr(parts):
            need(of(*parts) is not Kind.HUGE or not isinstance(node, ast.JoinedStr))
            return Kind.PILE
        case ast.FormattedValue(value, _, spec) if not (spec and of(spec)):
            return of(value)
        case ast.Call(called, arguments, keywords):
            need(all(word.arg not in ("out", None) and not of(word.value) for word in keywords))
            return _result(node, of(*arguments), resolve(called, scope), kinds, scope)
    raise Unproved


def _result(call: ast.Call, kind: Kind, called: Any, kinds: dict[str, Kind], scope: Scope) -> Kind:
    count = len(call.args)  # one too many would be `out`
    if called is None and isinstance(call.func, ast.Attribute):
        need(last_word(call.func) in _METHODS and count <= 1)
        need(max(kind, kind_of(call.func.value, kinds, scope)) is Kind.ARRAY)
        return Kind.ARRAY
    need(not names_in(call.func) & kinds.keys())
    if called is len:
        return Kind.NUMBER
    if called is print or called is str:
        need(all(kind_of(given, kinds, scope) is not Kind.HUGE for given in call.args))
        return Kind.PILE
    need(kind <= Kind.ARRAY)
    if called is abs or called is float:
        return kind if called is abs else Kind.NUMBER
    if isinstance(called, np.ufunc):
        need(count == called.nin and called is not np.power)
    elif called is np.clip or called is np.where:
        need(count == 3)
    elif called in _FUNCTIONS:
        need(count <= 2)
    else:
        need(isinstance(called, FunctionType) and not called.__closure__ and not call.keywords)
        return _returned(called, [kind_of(given, kinds, scope) for given in call.args])
    return Kind.ARRAY


def _returned(helper: FunctionType, given: list[Kind]) -> Kind:
    """Through a helper that only assigns to names, and returns."""
    code = helper.__code__
    need(len(given) <= code.co_argcount)
    kinds = {name: kind for name, kind in zip(code.co_varnames, given, strict=False) if kind}
    scope = {
        **getattr(helper, "__builtins__", {}),
        **helper.__globals__,
        **dict.fromkeys(code.co_varnames),
    }
    [definition] = [
        node
        for node in around(code, code.co_firstlineno)
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name
    ]
    for statement in definition.body:
        match statement:
            case ast.Return(ast.expr() as value):
                return kind_of(value, kinds, scope)
            case ast.Assign([ast.Name(name)], value) if names_in(statement) & kinds.keys():
                kinds[name] = kind_of(value, kinds, scope) or Kind.NUMBER
            case ast.Assign() | ast.Expr():
                need(not names_in(statement) & kinds.keys())
            case _:
                break
    raise Unproved


def resolve(node: ast.expr, scope: Scope) -> Any:
    """What a name, or a member of a module, stands for. Else None."""
    if isinstance(node, ast.Attribute):
        module = resolve(node.value, scope)
        return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
    return scope.get(node.id) if isinstance(node, ast.Name) else None

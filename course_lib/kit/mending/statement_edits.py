"""Edits that turn one statement into another: a `print` into a `return`, `=` into `+=`."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from course_lib.kit.mending.program import tree_of
from course_lib.kit.mending.scope import Change, Scope
from course_lib.kit.syntax import names_in

_METHODS = [name for kind in (list, str, dict, set) for name in dir(kind) if name[0] != "_"]
_EXCEPTION = re.compile(r"(?:\w*Error|Exception)\b")


def changes_of(text: str, scope: Scope) -> Iterator[Change]:
    word, _, rest = text.partition(" ")
    for method in re.findall(r"(?<!np)\.(\w+)\(", text) if not scope.arrays else ():
        for close in get_close_matches(method, _METHODS, 1):
            yield "function", 1, text.replace(f".{method}(", f".{close}(")
    for index in dict.fromkeys(re.findall(r"(?<=[\w\]])\[-?\d\]", text)):
        if text.count(index) > 1:
            for other in ("", "[0]", "[1]", "[-1]"):
                yield "index", 2, text.replace(index, other)
    match tree_of(text):
        case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])):
            yield "return", 1, f"return {ast.unparse(shown)}"
            yield "return", 2, f"return {text[5:]}"
        case ast.Expr(value):
            yield "return", 1, f"return {text}"
            if _EXCEPTION.match(text):
                yield "exception", 1, f"raise {text}"
            for name in names_in(value, ast.Load):
                if name in scope.variables:
                    yield "assignment", 1, f"{name} = {text}"
            if isinstance(value, ast.Compare | ast.BinOp):
                yield "assignment", 1, re.sub(" (==|[-+]) ", " = ", text, count=1)
        case ast.Assign([target], value):
            left, right = ast.unparse(target), ast.unparse(value)
            yield from (("assignment", 1 + (s != "+"), f"{left} {s}= {right}") for s in "+-*")
            if isinstance(value, ast.Name | ast.Subscript):
                yield "order", 1, f"{right} = {left}"
            if right.startswith(f"{left}."):
                yield "assignment", 1, right
            yield "return", 3, f"return {right}"
        case ast.Assign([first, second], value):
            left, right = f"{ast.unparse(first)}, {ast.unparse(second)}", ast.unparse(value)
            yield "copy", 1, f"{left} = {right}, {right}"
        case ast.AugAssign(target, _, value):
            left, right = ast.unparse(target), ast.unparse(value)
            sign = text[len(left) :].partition("=")[0].strip()
            yield "copy", 1, f"{left} = {left} {sign} ({right})"
            yield "assignment", 1, f"{left} = {right}"
            yield from (("operator", 1, f"{left} {other}= {right}") for other in "+-*/")
            yield "assignment", 2, f"{left}.append({right})"
            if isinstance(target, ast.Subscript) and not scope.arrays:
                whole, key = ast.unparse(target.value), ast.unparse(target.slice)
                yield "start", 2, f"{left} = {whole}.get({key}, 0) {sign} ({right})"
            yield "order", 2, f"{left} = ({right}) {sign} {left}"
        case ast.Return(value):
            results = [
                *scope.variables,
                *(f"len({name})" for name in scope.parameters),
                *scope.usual,
            ]
            yield from (("result", 3 if value else 1, f"return {other}") for other in results)
            yield from (("flow", 2, other) for other in ("break", "continue", rest) if other)
            if _EXCEPTION.match(rest):
                yield "exception", 1, f"raise {rest}"
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from (("flow", 1, other) for other in ("break", "continue"))
            yield from (("return", 2, f"return {name}") for name in scope.variables)
        case ast.If():
            others = ("if", "else") if word == "elif" else ("elif", "while")
            yield from (("flow", 2, "else:" if w == "else" else f"{w} {rest}") for w in others)
        case ast.While():
            yield "flow", 2, f"if {rest}"
        case ast.For(_, items):
            yield "flow", 3, f"while {ast.unparse(items)}:"

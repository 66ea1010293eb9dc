"""A known mistake as a student would have typed it: code that leans on nothing of ours."""

import ast
import inspect
import textwrap
from types import FunctionType, ModuleType


class Unsuitable(Exception):
    """The function holds something that cannot be written out as source."""


def standalone(function: object, name: str) -> str:
    """Source that defines `name` as this function, after the helpers that it calls."""
    parts: dict[str, str] = {}
    _write(function, name, name, parts)
    return "\n\n\n".join(filter(None, reversed(parts.values())))


def _write(thing: object, name: str, owner: str, parts: dict[str, str]) -> None:
    if name in parts:
        return
    parts[name] = ""
    if isinstance(thing, ModuleType):
        parts[name] = "" if name == "np" else f"import {thing.__name__} as {name}"
    elif isinstance(thing, int | float | str):
        parts[name] = f"{name} = {thing!r}"
    elif isinstance(thing, FunctionType) and thing.__name__ != "<lambda>":
        tree = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
        assert isinstance(tree, ast.FunctionDef)
        tree.name, tree.decorator_list, tree.returns = name, [], None
        if ast.get_docstring(tree):
            del tree.body[0]
        for argument in tree.args.args:
            argument.annotation = None
        parts[name] = ast.unparse(_Inliner(thing, tree, owner, parts).visit(tree))
    else:
        raise Unsuitable(name)


class _Inliner(ast.NodeTransformer):
    def __init__(
        self, function: FunctionType, tree: ast.AST, owner: str, parts: dict[str, str]
    ) -> None:
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        local.update(function.__code__.co_varnames, function.__code__.co_cellvars)
        known = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
        self.known = {name: thing for name, thing in known.items() if name not in local}
        self.owner, self.parts = owner, parts

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        module = self.known.get(node.value.id) if isinstance(node.value, ast.Name) else None
        if isinstance(module, ModuleType) and module.__name__.startswith("course_lib"):
            return self._helper(getattr(module, node.attr), node.attr)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._helper(self.known[node.id], node.id) if node.id in self.known else node

    def _helper(self, thing: object, name: str) -> ast.Name:
        if not isinstance(thing, ModuleType):  # each answer has helpers of its own
            role = "helper" if name == self.owner else name.lstrip("_")
            name = f"{self.owner}_{role}"
        _write(thing, name, self.owner, self.parts)
        return ast.Name(name)

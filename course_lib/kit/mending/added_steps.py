"""Edits that put one more step around an expression: an index, a conversion, a factor."""

import ast
from collections.abc import Iterator

from course_lib.kit.mending.scope import Change, Scope
from course_lib.kit.mending.siblings import name_called


def around(node: ast.expr, parent: ast.AST, own: str, atom: str, scope: Scope) -> Iterator[Change]:
    """One more step, on a value that is already there."""
    if getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp):
        yield "comparison", 2, f"not {atom}"
        for word in ("any", "all") if scope.arrays else ():
            yield "missing", 2, f"np.{word}({own})"
        if isinstance(node, ast.Compare | ast.BoolOp):
            return
        if isinstance(node, ast.Name) and not scope.arrays:  # 0 is false too
            yield "comparison", 2, f"{own} is not None"
    if getattr(parent, "iter", None) is node:
        yield from _turns(node, own, atom, scope)
        return
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    is_index = isinstance(parent, ast.Subscript | ast.Slice) and (
        getattr(parent, "value", None) is not node
    )
    is_owner = isinstance(parent, ast.Subscript | ast.Attribute) and not is_index
    is_several = isinstance(node, ast.Tuple | ast.List | ast.ListComp)
    rank = 2 if is_whole else 3
    if not is_owner and not is_several:
        is_bound = name_called(parent) == "range"
        sort = "bounds" if is_bound else "index" if is_index else "missing"
        near = 1 if is_bound or is_index else 2 if not scope.arrays else rank
        yield from ((sort, near, f"{atom} {sign} 1") for sign in "+-")
    if is_index and not scope.arrays:
        yield from (("index", 3, f"{atom} % len({name})") for name in scope.parameters)
        return
    if isinstance(node, ast.Name | ast.Subscript | ast.Call) and not is_owner:
        for index in ("0", "1", "-1", *scope.counters):
            yield "index", 3 if scope.arrays or index == "-1" else 2, f"{atom}[{index}]"
    if isinstance(node, ast.Name) and not is_owner:
        yield from (("index", 3, f"{v}[{own}]") for v in scope.parameters if v != own)
    if scope.texts and isinstance(node, ast.Name | ast.Subscript | ast.Call):
        yield from (("missing", 2, f"{atom}.{step}()") for step in ("lower", "upper", "strip"))
    if is_whole or isinstance(node, ast.Name):
        yield "order", rank - isinstance(parent, ast.Return), f"{atom}[::-1]"
        yield from (("bounds", 3, f"{atom}[{part}]") for part in ("1:", ":-1"))
        yield from (("type", rank, f"{kind}({own})") for kind in ("list", "tuple"))
        yield from (("type", 3, f"{kind}({own})") for kind in ("set", "str") if not scope.arrays)
        yield "missing", 3, f"len({own})"
    if is_whole and isinstance(node, ast.Name):
        yield "copy", 1, f"{own}.copy()"
    if is_whole or isinstance(parent, ast.BinOp) or name_called(parent) == "append":
        yield "type", 2 if not scope.arrays else 3, f"[{own}]"
    if not is_owner and not is_several and not is_index:
        yield "sign", 1 if is_whole else 2 if scope.arrays else 3, f"-{atom}"
    if is_whole:
        signs = "*/+-" if scope.arrays else "+-"
        yield from (("type", 3, f"{kind}({own})") for kind in ("int", "float", "str", "abs"))
        yield "comparison", 3, f"not {atom}"
        for name in scope.variables:
            yield from (("missing", 3, f"{atom} {sign} {name}") for sign in signs)
    if scope.arrays:
        yield from _on_arrays(node, parent, own, atom, scope, is_whole, is_owner)
    elif not is_owner and not is_several:
        yield from (("missing", 3, step.format(atom)) for step in ("{} ** 2", "2 * {}", "abs({})"))


def _turns(node: ast.expr, own: str, atom: str, scope: Scope) -> Iterator[Change]:
    """What a loop goes through."""
    for rank, other in enumerate(("range(len({}))", "range({})", "enumerate({})"), 2):
        yield "bounds", rank // 2, other.format(own)
    yield from (("bounds", 2, f"{atom}[{part}]") for part in (":", "1:", ":-1", "::-1"))
    if isinstance(node, ast.Tuple):
        yield "bounds", 1, f"zip{own}"
    if scope.texts:
        for step in ("split", "lower", "items", "values"):
            yield "missing", 2, f"{atom}.{step}()"
    if scope.arrays:
        yield from (("bounds", 2, f"{atom}.{view}") for view in ("T", "ravel()"))


def _on_arrays(
    node: ast.expr,
    parent: ast.AST,
    own: str,
    atom: str,
    scope: Scope,
    is_whole: bool,
    is_owner: bool,
) -> Iterator[Change]:
    rank = 2 if is_whole else 3
    if isinstance(node, ast.Tuple):
        return
    yield "order", rank - isinstance(parent, ast.Return), f"{atom}.T"
    yield "type", rank, f"np.array({own})"
    if is_whole or isinstance(node, ast.Name):
        yield from (("type", rank, f"{atom}.astype({kind})") for kind in ("float", "int"))
        yield from (("shape", 3, f"{atom}{view}") for view in (".ravel()", "[:, None]"))
    if is_owner or isinstance(node, ast.List | ast.ListComp):
        return
    for step in ("{} ** 2", "2 * {}", "{} / 2", "1 - {}"):
        yield "missing", rank, step.format(atom)
    for function in ("sum", "mean", "max", "abs", "sqrt", "log", "exp"):
        yield "missing", rank, f"np.{function}({own})"
    for name in scope.parameters if is_whole or isinstance(node, ast.BinOp) else ():
        yield from (("missing", rank, f"{atom} {sign} {name}") for sign in "*/")
        yield "missing", rank, f"{atom} / len({name})"

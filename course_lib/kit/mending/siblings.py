"""The operators and functions that are taken for one another."""

import ast
from collections.abc import Iterator

from course_lib.kit.mending.scope import Change

SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not",
}  # fmt: skip
OPERATORS = {
    "+": "- * /", "-": "+ * /", "*": "/ + @ ** -", "/": "* // -", "//": "/ %", "%": "//",
    "**": "*", "@": "*", "&": "| *", "|": "&", "^": "**",
}  # fmt: skip
COMPARISONS = {
    "<": "<=,>,>=,==,!=", "<=": "<,>=,>,==,!=", ">": ">=,<,<=,==,!=", ">=": ">,<=,<,==,!=",
    "==": "!=,<=,>=,<,>,in", "!=": "==,<,>,<=,>=,not in", "in": "not in,==", "not in": "in,!=",
    "is": "==,is not", "is not": "!=,is",
}  # fmt: skip
_FAMILIES = [
    "sum mean prod cumsum", "max min sum", "argmax argmin max min", "amax amin", "argsort sort",
    "maximum minimum", "max maximum", "min minimum", "log log2 log10 exp", "ln log",
    "abs square sqrt",
    "zeros ones", "empty zeros", "zeros_like ones_like", "empty_like zeros_like", "any all",
    "dot outer multiply", "matmul outer", "inner outer", "floor ceil round", "mean median",
    "vstack hstack concatenate", "concatenate array", "logical_and logical_or", "diag trace",
    "append extend remove", "pop remove", "index count", "sort reverse", "sorted reversed",
    "list tuple", "int float", "len sum", "range enumerate", "random standard_normal",
    "uniform normal integers", "lower upper", "keys values items", "count_nonzero sum",
    "array_equal allclose", "ValueError Exception TypeError AssertionError", "strip rstrip lstrip",
    "startswith endswith", "split splitlines", "isalpha isalnum isdigit", "isupper islower",
    "title capitalize", "find rfind", "add update", "union intersection difference", "get pop",
    "idxmax idxmin", "head tail", "nlargest nsmallest", "isna notna", "size count nunique",
]  # fmt: skip
_MODULES = ("np", "numpy", "math", "pd")
PYTHONS = set(
    "sum max min abs any all round sorted reversed list tuple int float len range enumerate "
    "ValueError Exception TypeError AssertionError".split()
)
_REDUCTIONS = set("sum mean max min amax amin argmax argmin any all norm count_nonzero".split())
_MAKERS = set("zeros ones empty array asarray zeros_like ones_like empty_like full".split())


def siblings_of(name: str) -> list[str]:
    families = (family for family in map(str.split, _FAMILIES) if name in family)
    return list(dict.fromkeys(other for family in families for other in family if other != name))


def name_called(node: ast.AST | None) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", getattr(function, "id", ""))


def is_module(node: ast.AST) -> bool:
    inner = node.value if isinstance(node, ast.Attribute) else node
    return isinstance(inner, ast.Name) and inner.id in _MODULES


def options_of(function: str, arrays: bool) -> Iterator[Change]:
    """The keywords that a call of this function often lacks."""
    if function in ("sort", "sorted"):
        yield "order", 1, "reverse=True"
    if function in ("sort", "sorted", "max", "min") and not arrays:
        yield from (("comparison", 2, f"key=lambda item: item[{n}]") for n in (0, 1))
    if function in _REDUCTIONS and arrays:
        yield from (("axis", 1, "axis=0"), ("axis", 1, "axis=1"), ("axis", 2, "keepdims=True"))
    if function in ("sort_values", "sort_index"):
        yield "order", 1, "ascending=False"
    if function in _MAKERS:
        yield from (("type", 1, "dtype=float"), ("type", 1, "dtype=int"))

"""Code as a bag of statements, in a form that renaming, reordering and layout leave as it is."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from course_lib.kit.syntax import parse, parse_cell
from course_lib.notebook.statements import LONGEST_CELL

Phrase = tuple[str, ...]  # one statement, or the head of a block: its operations, outermost first
_KNOWN = frozenset([*vars(builtins), "np", "pd", "plt", "math"])
_EITHER_WAY = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.And, ast.Or, ast.Eq, ast.NotEq)
_MIRRORED: dict[type, str] = {ast.Gt: "Lt", ast.GtE: "LtE"}
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
_UNTOLD = {*_BLOCKS, "ctx", "annotation", "returns", "type_comment", "decorator_list"}
_PLUMBING = re.compile(
    r"in0|p\d+|#\d+|local|np|float|Assign|Return|Call|If|IfExp|Not|And|Or|Eq|NotEq|Lt|=[01](\.0)?"
)
_LONGEST, _MOST_LINES = 300, 2000  # words of one statement; lines of a cell that does not parse


@dataclass(frozen=True)
class Outline:
    phrases: dict[Phrase, range]  # each with its lines; a repeated one ends in its count
    names: frozenset[str]  # those that the student chose


@lru_cache(maxsize=4096)
def outline_of(source: str, given: frozenset[str] = frozenset()) -> Outline:
    """`given` are the course's names. Of a cell with a syntax error, what can be read."""
    source = source[:LONGEST_CELL]
    body = tree.body if (tree := parse_cell(source)) else _line_by_line(source)
    phrases, seen, names = dict[Phrase, range](), Counter[Phrase](), set[str]()
    try:
        for phrase, lines in _Reader(given, names).block(body, _helpers(body, given), 0):
            seen[phrase] += 1
            phrases[phrase + (f"#{seen[phrase]}",) * (seen[phrase] > 1)] = lines
    except RecursionError:
        phrases = {}
    return Outline(phrases, frozenset(names))


def operations_in(phrases: Iterable[Phrase]) -> set[str]:
    """What they compute with: not names, nor how values are passed on and cases told apart."""
    return {word for phrase in phrases for word in phrase if not _PLUMBING.fullmatch(word)}


def steps_of(phrase: Phrase) -> list[Phrase]:
    """Each word, after the two before it."""
    return [*zip(("", *phrase), phrase, phrase[1:], strict=False)]


def _helpers(body: list[ast.stmt], given: frozenset[str]) -> dict[str, str]:
    """A student's function is their own, even under a name such as `filter`."""
    names = (node.name for node in body if isinstance(node, ast.FunctionDef))
    return {name: "local" for name in names if name not in given}


def _line_by_line(source: str) -> list[ast.stmt]:
    """The lines that can be read alone, nested as they are indented."""
    body: list[ast.stmt] = []
    blocks = [(-1, body)]
    for number, line in enumerate(source.split("\n")[:_MOST_LINES]):
        text = re.sub(r"^el(?=if\b)", "", line.partition("#")[0].strip())
        if not (tree := text and (parse(text) or parse(f"{text.rstrip(':')}: pass"))):
            continue
        depth = len(line) - len(line.lstrip())
        blocks = [block for block in blocks if block[0] < depth]
        for node in ast.increment_lineno(tree, number).body:
            blocks[-1][1].append(node)
            blocks += [(depth, node.body)] if hasattr(node, "body") else []
    return body


@dataclass
class _Reader:
    given: frozenset[str]
    names: set[str]

    def block(
        self, body: list, roles: dict[str, str], loops: int
    ) -> Iterator[tuple[Phrase, range]]:
        for node in body:
            inner, is_loop = roles, isinstance(node, ast.For | ast.While)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                inner = roles | self._roles(node)
            elif not _says_nothing(node):
                last = node.lineno if hasattr(node, "body") else node.end_lineno
                words = self.words(node, roles)[:_LONGEST]
                yield (f"in{loops}", *words), range(node.lineno, last + 1)
            for field in _BLOCKS:
                parts = [p for p in getattr(node, field, ()) if hasattr(p, "lineno")]
                yield from self.block(parts, inner, loops + (is_loop and field == "body"))

    def _roles(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> dict[str, str]:
        """A name is known by its part in the function: a parameter, a loop's variable, another."""
        roles, turns = {}, []
        for node in ast.walk(function):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                roles[node.id] = "local"
            elif isinstance(node, ast.FunctionDef) and node is not function:
                roles[node.name] = "local"
            elif isinstance(node, ast.For | ast.comprehension):
                turns += [name.id for name in ast.walk(node.target) if isinstance(name, ast.Name)]
        roles |= dict.fromkeys(turns, "turn")
        roles |= {one.arg: f"p{number}" for number, one in enumerate(function.args.args)}
        self.names.update(roles, [function.name])
        return roles

    def words(self, node: object, roles: dict[str, str]) -> list[str]:
        match node:
            case ast.Name("numpy"):
                return ["np"]
            case ast.Name(name):
                is_known = name in _KNOWN or name in self.given
                return [roles.get(name, name if is_known else "local")]
            case ast.Constant(int(value)) if value.bit_length() > 200:  # too long for repr
                return [f"={hex(value):.60}"]
            case ast.Constant(value):
                return [f"={value!r:.60}"]
            case ast.Attribute(ast.Name("self"), name):
                return ["self", name if name in self.given else "member"]
            case ast.Attribute(owner, name):
                return [f".{name}", *self.words(owner, roles)]
            case ast.AugAssign(target, op, value):
                return self.words(ast.Assign([target], ast.BinOp(target, op, value)), roles)
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self.words(ast.Assign([target], value), roles)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._operation(op, [left, right], roles)
            case ast.BoolOp(op, values):
                return self._operation(op, values, roles)
            case ast.Lambda(parameters, body):
                return self.words(body, roles | {one.arg: "local" for one in parameters.args})
            case ast.If(ast.UnaryOp(ast.Not(), test)):  # its branches may have changed places
                return ["If", *self.words(test, roles)]
            case ast.Expr(body):
                return self.words(body, roles)
            case ast.IfExp(test, one, other):
                return ["IfExp", *self.words([test, one, other], roles)]
            case ast.keyword(name, value):
                return [f"{name}=", *self.words(value, roles)]
            case ast.alias(name):
                return [name]
            case ast.AST():
                parts = [value for field, value in ast.iter_fields(node) if field not in _UNTOLD]
                return [type(node).__name__, *self.words(parts, roles)]
            case list(parts):
                return [word for part in parts for word in self.words(part, roles)]
        return []

    def _operation(self, op: ast.AST, sides: list[ast.expr], roles: dict[str, str]) -> list[str]:
        parts = [self.words(side, roles) for side in sides]
        parts = sorted(parts) if isinstance(op, _EITHER_WAY) else parts
        parts = parts[::-1] if type(op) in _MIRRORED else parts
        return [_MIRRORED.get(type(op), type(op).__name__), *(w for part in parts for w in part)]


def _says_nothing(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass | ast.Try | ast.ClassDef)

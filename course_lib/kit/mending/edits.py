"""Every small edit of a program: within a line, of a whole statement, or of its place."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from course_lib.kit.mending.expression_edits import Change, Scope, changes_within
from course_lib.kit.mending.program import Line, Program, ends_of, is_head, keyword_of, tree_of
from course_lib.kit.syntax import names_in

LARGEST_GUARD = 1e-6
_NUMBER = re.compile(r"(?<![\w.])(?:10(?:\.0)? \*\* \(?-(\d+)(?(1)\)?)|\d+(?:\.\d+)?e-\d+)")
_CLAUSES = ("elif", "else", "except", "finally")
_METHODS = [name for kind in (list, str, dict, set) for name in dir(kind) if name[0] != "_"]
_USUAL = ("0", "1", "[]", "False", "True", "''", "()")


class Setting(NamedTuple):
    """All that the edits know of an exercise."""

    needs: tuple[str, ...]
    arrays: bool


class Edit(NamedTuple):
    """Put `lines` in the place of those from `start` up to `stop`."""

    sort: str
    rank: int
    start: int
    stop: int
    lines: tuple[Line, ...]

    def made(self, program: Program) -> Program:
        return program[: self.start] + self.lines + program[self.stop :]


def edits_at(program: Program, index: int, rank: int, setting: Setting) -> list[Edit]:
    """Those of one rank that belong to one line, always in the same order."""
    (depth, text, origin), scope = program[index], _scopes(program, setting)[index]
    edits = [
        Edit(sort, rank, index, index + 1, (Line(depth, new, origin),))
        for sort, its_rank, new in _changes(text, scope)
        if its_rank == rank
    ]
    return edits + [edit for edit in _of_layout(program, index, scope) if edit.rank == rank]


@lru_cache(maxsize=512)
def _of_layout(program: Program, index: int, scope: Scope) -> list[Edit]:
    is_function = keyword_of(program[index].text) == "def"
    additions = _additions(program, index, scope) if is_function else ()
    return [*additions, *(_moves(program, index, scope) if program[index].depth else ())]


def without_guards(program: Program) -> list[Program]:
    """With each constant of at most `LARGEST_GUARD` made too small to show."""

    def shrunk(text: str, new: str) -> str:
        def one(found: re.Match[str]) -> str:
            value = 10.0 ** -int(found[1][:3]) if found[1] else float(found[0])
            unopened = ")" * (found[0].count(")") - found[0].count("("))
            return new + unopened if float(new) < value <= LARGEST_GUARD else found[0]

        return _NUMBER.sub(one, text)

    others = (
        tuple(line._replace(text=shrunk(line.text, new)) for line in program)
        for new in ("1e-15", "1e-300")
    )
    return [other for other in others if other != program]


@lru_cache(maxsize=64)
def _scopes(program: Program, setting: Setting) -> list[Scope]:
    """For each line, that of its definition."""
    scopes: list[Scope] = []
    own = [line.text[4:].partition("(")[0] for line in program if line.text.startswith("def ")]
    while (start := len(scopes)) < len(program):
        texts = [line.text for line in program[start : ends_of(program)[start]]]
        scopes += [_scope(texts, (*own, *setting.needs), setting.arrays)] * len(texts)
    return scopes


def _scope(texts: list[str], functions: tuple[str, ...], arrays: bool) -> Scope:
    parameters, variables, counters, constants = (
        tuple(dict.fromkeys(name for names in column for name in names))
        for column in zip(*map(_words, texts), strict=True)
    )
    return Scope(parameters, variables[:16], counters[:4], constants[:6], functions, arrays)


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[list[str], ...]:
    """What a line adds to each list of a `Scope`."""
    if not (tree := tree_of(text)):
        return [], [], [], []
    nodes = list(ast.walk(tree))
    arguments = [node.arg for node in nodes if isinstance(node, ast.arg)]
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return (
        arguments if isinstance(tree, ast.FunctionDef) else [],
        [name for name in arguments + names_in(tree, ast.Store) if name != "_"],
        [name for loop in loops for name in names_in(loop, ast.Store) if name != "_"],
        [repr(value) for value in values if value not in (0, 1, None) and len(repr(value)) < 8],
    )


@lru_cache(maxsize=4096)
def _read_by(text: str) -> list[str]:
    return names_in(tree, ast.Load) if (tree := tree_of(text)) else []


@lru_cache(maxsize=2048)
def _changes(text: str, scope: Scope) -> list[Change]:
    """Each new text once, at its best rank."""
    within = () if keyword_of(text) in ("print", "assert") else changes_within(text, scope)
    best: dict[str, Change] = {text: ("", 0, text)}
    for change in sorted((*_of_statement(text, scope), *within), key=lambda change: change[1]):
        best.setdefault(change[2], change)
    return [*best.values()][1:]


def _of_statement(text: str, scope: Scope) -> Iterator[Change]:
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
            for name in names_in(value, ast.Load):
                if name in scope.variables:
                    yield "assignment", 1, f"{name} = {text}"
            if isinstance(value, ast.Compare):
                yield "assignment", 1, text.replace(" == ", " = ", 1)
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
            yield "order", 2, f"{left} = ({right}) {sign} {left}"
        case ast.Return(value):
            results = [*scope.variables, *(f"len({name})" for name in scope.parameters), *_USUAL]
            yield from (("result", 3 if value else 1, f"return {other}") for other in results)
            yield from (("flow", 2, other) for other in ("break", "continue", rest) if other)
            if rest.startswith(("ValueError", "Exception")) or rest[:1] in "'\"":
                yield "flow", 2, f"raise {rest}"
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


def _additions(program: Program, index: int, scope: Scope) -> Iterator[Edit]:
    """A line that a function lacks, at its start or its end."""
    depth, end = program[index].depth + 1, ends_of(program)[index]

    def added(sort: str, rank: int, at: int, *texts: str) -> Edit:
        return Edit(sort, rank, at, at, tuple(Line(depth + n, t) for n, t in enumerate(texts)))

    if (program[end - 1].depth, keyword_of(program[end - 1].text)) != (depth, "return"):
        returns = [line.text for line in program[index:end] if line.text.startswith("return ")]
        yield from (added("return", 1, end, text) for text in returns)
        lengths = [f"len({name})" for name in scope.parameters]
        for result in (*scope.variables, *lengths, *_USUAL, "-1"):
            yield added("return", 1, end, f"return {result}")
        yield from (added("return", 2, end, f"return {name} + 1") for name in scope.counters)
    for name in scope.parameters:
        for result in (*_USUAL, name):
            rank = 3 if scope.arrays else 2
            yield added("case", rank, index + 1, f"if len({name}) == 0:", f"return {result}")
            if not scope.arrays:
                for test in (f"{name} == 0", f"len({name}) < 2"):
                    yield added("case", 3, index + 1, f"if {test}:", f"return {result}")
        copies = ("{}.copy()", "{}.astype(float)", "{}.ravel()") if scope.arrays else ("list({})",)
        for sort, copy in zip(("copy", "type", "shape"), copies, strict=False):
            yield added(sort, 2, index + 1, f"{name} = {copy.format(name)}")
    body = program[index + 1 : end]
    read = dict.fromkeys(name for line in body for name in _read_by(line.text))
    text = "\n".join(line.text for line in body)
    unknown = [
        name
        for name in read
        if name not in (*scope.variables, "np", "math") and not re.search(rf"\b{name}\(", text)
    ]
    for name in (*unknown, *scope.variables[len(scope.parameters) :]):
        for value in ("0", "[]"):
            yield added("start", 2, index + 1, f"{name} = {value}")

    def throughout(sort: str, rank: int, others: dict[str, str]) -> Edit:
        words = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, others))})(?![\w(]|\.\d)")
        lines = (x._replace(text=words.sub(lambda m: others[m[0]], x.text)) for x in body)
        return Edit(sort, rank, index + 1, end, tuple(lines))

    for name in unknown:
        yield from (throughout("name", 1, {name: other}) for other in scope.variables)
    for name in scope.variables[len(scope.parameters) :]:
        if re.search(rf"(?<![\w.]){name}\(", text):  # it hides a function
            yield throughout("name", 1, {name: f"{name}_"})
    for first, second in combinations(scope.parameters[:4], 2):
        yield throughout("order", 3, {first: second, second: first})
    for number in (one for one in scope.constants if text.count(one) > 1):
        for name in scope.parameters:
            yield from (throughout("constant", 2, {number: n}) for n in (name, f"len({name})"))


def _moves(program: Program, index: int, scope: Scope) -> Iterator[Edit]:
    """A statement, with its block, is taken out, moved, or followed by a new one."""
    line, ends = program[index], ends_of(program)
    word, end, depth = keyword_of(line.text), ends[index], line.depth
    own = program[index:end]
    if word in _CLAUSES:
        yield Edit("extra", 2, index, end, ())
        yield Edit("indentation", 2, index, end, _shifted(own, -1))
        yield Edit("indentation", 2, index, end, _shifted(own, 1))
        for out in (1, 2) if word == "else" else ():
            yield Edit("indentation", out, index, end, _shifted(own[1:], -out))
        return
    while end < len(program) and program[end].depth == depth and _is_clause(program[end]):
        end = ends[end]
    own = program[index:end]
    parent = max(n for n in range(index) if program[n].depth < depth)
    is_alone = (parent + 1, ends[parent]) == (index, end)
    yield Edit("extra", 2, index, end, (line._replace(text="pass"),) if is_alone else ())
    if is_head(line) and end == ends[index]:
        yield Edit("extra", 3, index, end, _shifted(own[1:], -1))
    if depth > 1 and not is_alone:  # out of its block: above it, below it, or with what follows
        below = ends[parent]
        yield Edit("indentation", 2, parent, end, _shifted(own, -1) + program[parent:index])
        yield Edit("indentation", 2, index, below, program[end:below] + _shifted(own, -1))
        for out in range(1, min(depth, 3)):
            yield Edit("indentation", out, index, below, _shifted(program[index:below], -out))
    for into in range(1, program[index - 1].depth - depth + 1):
        yield Edit("indentation", 1, index, end, _shifted(own, into))
    following = end
    for rank in (2, 3, 3):  # past the next statements, or into them
        if following == len(program) or program[following].depth != depth:
            break
        if is_head(program[following]):
            moved = program[end : following + 1] + _shifted(own, 1)
            yield Edit("indentation", 2, index, following + 1, moved)
        following = ends[following]
        yield Edit("place", rank, index, following, program[end:following] + own)
    yield from _beside(program, index, parent, scope)


def _beside(program: Program, index: int, parent: int, scope: Scope) -> Iterator[Edit]:
    line, ends = program[index], ends_of(program)
    word, end, depth, tree = keyword_of(line.text), ends[index], line.depth, tree_of(line.text)
    in_loop = any(
        keyword_of(program[n].text) in ("for", "while") and ends[n] > index for n in range(index)
    )
    if in_loop and word not in ("return", "break", "continue") and ends[parent] == end:
        yield Edit("flow", 2, end, end, (Line(depth, "break"),))
    if isinstance(tree, ast.While):
        for name in (name for name in names_in(tree.test, ast.Load) if name in scope.variables):
            steps = [f"{name} += 1", f"{name} -= 1", f"{name}.pop(0)"]
            steps += [f"{name}.remove({other})" for other in scope.variables if other != name]
            yield from (Edit("progress", 2, end, end, (Line(depth + 1, s),)) for s in steps)
    if isinstance(tree, ast.If) and isinstance(test := tree.test, ast.Compare) and in_loop:
        sides = test.left, test.comparators[0]
        for best, other in (sides, sides[::-1]):  # a best so far, which is never replaced
            if isinstance(best, ast.Name):
                kept = Line(depth + 1, f"{best.id} = {ast.unparse(other)}")
                yield Edit("progress", 2, end, end, (kept,))
    if isinstance(tree, ast.For) and isinstance(inner := tree_of(program[index + 1].text), ast.For):
        parts = map(ast.unparse, (tree.target, inner.target, tree.iter, inner.iter))
        head = line._replace(text="for {}, {} in zip({}, {}):".format(*parts))
        yield Edit("bounds", 3, index, end, (head, *_shifted(program[index + 2 : end], -1)))
    after = program[end] if end < len(program) and program[end].depth == depth else line
    if (
        isinstance(tree, ast.Assign)
        and after != line
        and isinstance(tree_of(after.text), ast.Assign)
    ):
        (a, _, b), (c, _, d) = line.text.partition(" = "), after.text.partition(" = ")
        if a in d:  # meant to happen at once
            at_once = line._replace(text=f"{a}, {c} = ({b}), ({d})")
            yield Edit("assignment", 2, index, end + 1, (at_once,))
    if isinstance(tree, ast.Return) and (
        call := re.match(r"return ((\w+)\.\w+\(.*\))$", line.text)
    ):
        lines = line._replace(text=call[1]), Line(depth, f"return {call[2]}")
        yield Edit("result", 1, index, end, lines)
    for node in ast.walk(tree) if tree and "/" in line.text and not is_head(line) else ():
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            zero = Line(depth, f"if {ast.unparse(node.right)} == 0:")
            for leaving in ("return 0", "return 1", *["continue"] * in_loop):
                yield Edit("case", 2, index, index, (zero, Line(depth + 1, leaving)))


def _is_clause(line: Line) -> bool:
    return keyword_of(line.text) in _CLAUSES


def _shifted(lines: Program, by: int) -> Program:
    return tuple(line._replace(depth=line.depth + by) for line in lines)

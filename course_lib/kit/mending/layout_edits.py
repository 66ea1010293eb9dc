"""Edits of more than a line's text: a line added, moved or taken out, a name changed throughout."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from course_lib.kit.mending.program import (
    Edit,
    Line,
    Program,
    ends_of,
    is_head,
    keyword_of,
    tree_of,
)
from course_lib.kit.mending.scope import Scope
from course_lib.kit.syntax import names_in

_CLAUSES = ("elif", "else", "except", "finally")


@lru_cache(maxsize=512)
def edits_of_layout(program: Program, index: int, scope: Scope) -> list[Edit]:
    is_function = keyword_of(program[index].text) == "def"
    additions = _additions(program, index, scope) if is_function else ()
    return [*additions, *(_moves(program, index, scope) if program[index].depth else ())]


@lru_cache(maxsize=4096)
def _read_by(text: str) -> list[str]:
    return names_in(tree, ast.Load) if (tree := tree_of(text)) else []


def _additions(program: Program, index: int, scope: Scope) -> Iterator[Edit]:
    """A line that a function lacks, at its start or its end."""
    depth, end = program[index].depth + 1, ends_of(program)[index]

    def added(sort: str, rank: int, at: int, *texts: str) -> Edit:
        return Edit(sort, rank, at, at, tuple(Line(depth + n, t) for n, t in enumerate(texts)))

    if (program[end - 1].depth, keyword_of(program[end - 1].text)) != (depth, "return"):
        returns = [line.text for line in program[index:end] if line.text.startswith("return ")]
        yield from (added("return", 1, end, text) for text in returns)
        lengths = [f"len({name})" for name in scope.parameters]
        for result in (*scope.variables, *lengths, *scope.usual, "-1"):
            yield added("return", 1, end, f"return {result}")
        yield from (added("return", 2, end, f"return {name} + 1") for name in scope.counters)
    for name in scope.parameters:
        for result in (*scope.usual, name):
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
        if name not in (*scope.variables, "np", "math", "self")
        and not re.search(rf"\b{name}\(", text)
    ]
    for name in (*unknown, *scope.variables[len(scope.parameters) :]):
        for value in ("0", "[]", *("{}", "''") * scope.texts):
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

"""What a case does with an answer: one call, or a few lines of code."""

import ast
import builtins
import copy
import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from course_lib.kit.cases import Formula, Order, Seed
from course_lib.kit.inspection import Names
from course_lib.kit.syntax import parse
from course_lib.kit.tables import Table
from course_lib.kit.values import rebuilt

_NO_RESULT = compile("None", "<steps>", "eval")


def fresh(given: object) -> Any:
    """An argument as the function gets it, which may then do what it likes with it."""
    return rebuilt(given, _alive)


def _alive(given: object) -> object:
    if isinstance(given, np.ndarray):
        return given.copy()
    if isinstance(given, Seed):
        return np.random.default_rng(given.number)
    if isinstance(given, Table):
        return given.as_pandas()
    return eval(given.source, {"np": np}) if isinstance(given, Formula) else given


def perform(name: str, answer: Any, order: Order, arguments: list[Any], names: Names) -> Any:
    """`arguments` are fresh copies of the order's. Steps may also use the notebook's `names`."""
    if not order.keywords and not order.steps:
        return answer(*arguments)
    count = len(arguments) - len(order.keywords)
    named = dict(zip(order.keywords, arguments[count:], strict=True))
    if not order.steps:
        return answer(*arguments[:count], **named)
    if not callable(answer):  # the steps must leave a student's variable as it is
        with suppress(Exception):
            answer = copy.deepcopy(answer)
    # A student's `list = [1, 2]` must not break `list(...)` in the instructor's steps.
    scope = {one: value for one, value in names.items() if one not in vars(builtins)}
    scope |= {"np": np, name: answer, **named}
    first, last = compiled_steps(order.steps)
    with _printing(scope) if "printed(" in order.steps else nullcontext():
        exec(first, scope)
        return eval(last, scope)


@contextmanager
def _printing(scope: Names) -> Iterator[None]:
    """`printed()` is what the steps have printed so far, less the blanks that end lines."""
    with redirect_stdout(io.StringIO()) as output:
        scope["printed"] = lambda: "\n".join(map(str.rstrip, output.getvalue().splitlines()))
        yield


@lru_cache(maxsize=256)
def compiled_steps(steps: str) -> tuple[CodeType, CodeType]:
    """All but the last statement; and that one, which gives the result, as in a notebook's cell."""
    match parse(steps):
        case ast.Module([*first, ast.Expr(last)]):
            result = compile(ast.Expression(last), "<steps>", "eval", dont_inherit=True)
        case ast.Module([*first]) if first:
            result = _NO_RESULT
        case _:
            raise ValueError("Steps must be Python")
    return compile(ast.Module(first, []), "<steps>", "exec", dont_inherit=True), result


def has_result(steps: str) -> bool:
    return compiled_steps(steps)[1] is not _NO_RESULT

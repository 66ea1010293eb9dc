"""Cases whose result rests on a comparison that rounding could turn either way."""

import ast
import operator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Call, Exercise
from course_lib.kit.compare import examine
from course_lib.kit.inspection import Names
from course_lib.kit.mending.program import Program, text_of
from course_lib.kit.values import leaves_of

_ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_NOISE = 1e-13
_BITS = 2.0**20  # a number with no more than these after the point is computed exactly


def left_to_rounding(
    exercise: Exercise, program: Program, names: Names, cases: list[Call]
) -> list[Call]:
    """Those that the solution fails, if all its near ties go one way, or all the other."""
    tree, found = ast.parse(text_of(program)), []
    written = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    answers = Namespace(names | {"_compared": (ties := _Ties())})
    answers.execute(compile(ast.fix_missing_locations(_Watched().visit(tree)), "<ties>", "exec"))
    for case in cases:
        leaves = leaves_of([written, case.arguments])
        ties.given = [np.ravel(one) for one in leaves if isinstance(one, float | np.ndarray)]
        for ties.way in (True, False):  # noqa: B020
            ties.met = False
            outcome = answers.run(exercise.name, case.order)
            if not ties.met:
                break
            if examine(exercise, case, outcome):
                found.append(case)
                break
    return found


class _Watched(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if node.ops[1:] or not (order := _ORDERS.get(type(node.ops[0]))):
            return node
        arguments = [ast.Constant(order), node.left, *node.comparators]
        return ast.Call(ast.Name("_compared", ast.Load()), arguments, [])


@dataclass
class _Ties:
    way: bool = True
    met: bool = False
    given: list[np.ndarray] = field(default_factory=list)  # numbers that nothing has computed

    def __call__(self, order: str, left: Any, right: Any) -> Any:
        result = getattr(operator, order)(left, right)
        if isinstance(result, bool | np.bool_ | np.ndarray):
            with suppress(TypeError, ValueError, OverflowError):  # texts, sets, ragged lists
                near = np.abs(left - right) <= _NOISE * np.maximum(np.abs(left), 1)
                if near.any() and (near := near & ~(self._sure(left) & self._sure(right))).any():
                    self.met = True
                    return np.where(near, self.way, result)[()]
        return result

    def _sure(self, number: Any) -> Any:
        is_given = np.isin(number, np.concatenate([[], *self.given]))
        return is_given | (np.asarray(number) * _BITS % 1 == 0)

"""Tell a slip from an answer that does next to nothing, which edits would write for the student."""

import ast
from collections import Counter

from course_lib.kit.cases import Exercise, Outcome
from course_lib.kit.differences import compare
from course_lib.kit.mending.program import Program, is_definition, tree_of
from course_lib.kit.symptoms import is_constant

_PARTS = (
    *(ast.Name, ast.Constant, ast.Call, ast.keyword, ast.Attribute, ast.Subscript),
    *(ast.operator, ast.unaryop, ast.cmpop, ast.boolop),
)
_PLENTY = 5
_FOR_A_LAZY_ONE = 6  # parts for each edit


def is_lazy(exercise: Exercise, outcomes: list[Outcome]) -> bool:
    """Does it give a constant, or one of its arguments as it is?"""
    if exercise.is_variable:  # it is meant to be a constant
        return False
    pairs = zip(exercise.cases, outcomes, strict=False)
    rows = [(case.arguments, outcome.value) for case, outcome in pairs if not outcome.failure]
    positions = range(min((len(arguments) for arguments, _ in rows), default=0))
    as_it_is = (not any(compare(a[n], value, exact=True) for a, value in rows) for n in positions)
    return is_constant(outcomes) or (len(rows) > 1 and any(as_it_is))


def _parts(program: Program) -> Counter[str]:
    """The names, numbers and operations that it is made of."""
    body = (tree for x in program if not is_definition(x) and (tree := tree_of(x.text)))
    nodes = (node for tree in body for node in ast.walk(tree) if isinstance(node, _PARTS))
    labels = (
        repr(node.value)
        if isinstance(node, ast.Constant)
        else getattr(node, "id", getattr(node, "attr", type(node).__name__))
        for node in nodes
    )
    return Counter(label for label in labels if label not in ("np", "math", "print"))


def keeps_enough(program: Program, mended: Program) -> bool:
    """One edit can put a short solution in the place of anything."""
    kept = (_parts(program) & _parts(mended)).total()
    return kept >= _PLENTY or 2 * kept > _parts(program).total()


def bears(program: Program, edits: int, lazy: bool = False) -> bool:
    """Would most of the code still be the student's, after so many edits?"""
    if not lazy:
        return _parts(program).total() >= 2 * edits + 1
    nodes = [node for x in program if (tree := tree_of(x.text)) for node in ast.walk(tree)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    reads_one = any(isinstance(node, ast.Name) and node.id in parameters for node in nodes)
    return reads_one and _parts(program).total() >= _FOR_A_LAZY_ONE * edits

"""Prove that answers which do nothing get no credit for a slip, however short the solution is."""

from collections.abc import Iterator

import numpy as np

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise
from course_lib.kit.diagnosis import Rule, diagnose
from course_lib.kit.mending.mend import Here
from course_lib.kit.values import as_numbers, size_of
from course_lib.kit.verdict import judge


def idle_answers(exercise: Exercise) -> Iterator[str]:
    """The bodies of a blank, of constants, of an argument as it is, and of nonsense."""
    yield from ("raise NotImplementedError()", "pass")
    expected = exercise.cases[0].expected
    known = as_numbers(expected) if size_of(expected) < 20 else None
    first = repr(known.tolist()) if known is not None and np.isfinite(known).all() else "None"
    yield from (f"return {constant}" for constant in ("0", "1", "-1", "[]", "np.zeros(3)", first))
    for name in exercise.parameters:
        yield from (f"return {name}", f"return type({name}).__name__")


def credit_faults(exercise: Exercise) -> Iterator[str]:
    for body in idle_answers(exercise) if exercise.form == "function" else ():
        head = exercise.head or ", ".join(exercise.parameters)
        source = f"def {exercise.name}({head}):\n    {body}"
        answers = Namespace({"np": np})
        answers.execute(source)
        found = diagnose(judge(exercise, answers), source, Here(answers))
        if found.rule is not Rule.CASES:
            yield f"`{body}` would earn {found.share:.0%} of its points ({found.rule.value})"

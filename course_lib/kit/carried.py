"""The instructor's predicates and pictures, which a frozen exercise carries as code.

That code comes from the release, never from a student. It is given a result as plain data.
"""

import inspect
import threading
import warnings
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from course_lib.kit.cases import Accepted
from course_lib.kit.inspection import Function, Names
from course_lib.kit.performing import fresh
from course_lib.kit.values import Plain

CARRIED = "_carried"  # the name that such code gives its function
ONE_AT_A_TIME = threading.RLock()  # graders have threads; warnings and matplotlib do not


@lru_cache(maxsize=64)
def function_in(code: str) -> Function:
    names: Names = {"__name__": "exercises"}
    exec(compile(code, "<exercise>", "exec", dont_inherit=True), names)
    return names[CARRIED]


def asked_of(function: Function, first: int, at_hand: Mapping[str, Plain]) -> dict[str, Plain]:
    """The values that it names, after its `first` parameters."""
    names = [*inspect.signature(function).parameters][first:]
    return {name: at_hand[name] for name in names if name in at_hand}


def run_carried(code: str, *first: object, **named: Plain) -> object:
    with ONE_AT_A_TIME, warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return function_in(code)(*map(fresh, first), **fresh(named))


def objection(expected: Accepted, result: Plain) -> str | None:
    """None if the predicate accepts it; else its reason, or "". It may raise on an odd result."""
    said = run_carried(expected.code, result, **expected.given)
    if isinstance(said, (bool, np.bool_)) and said:
        return None
    return said if isinstance(said, str) else ""

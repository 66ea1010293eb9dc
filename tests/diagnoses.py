"""Diagnose a cell in this process, on the course's exercises or on small ones."""

from functools import cache

import numpy as np
from environments import CHECKOUT
from IPython.core.interactiveshell import InteractiveShell

from course_lib.authoring.freeze import freeze
from course_lib.authoring.source import Source
from course_lib.folder import Course
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Call, Exercise
from course_lib.kit.diagnosis import diagnose
from course_lib.kit.mending.mend import Here
from course_lib.kit.verdict import judge

COMPILER = InteractiveShell.compiler_class.default()()


@cache
def frozen(assignment):
    return freeze(Course(CHECKOUT), Source(Course(CHECKOUT), assignment), 1)


def plain_task(reference, *inputs):
    """An exercise on lists and tuples, whose first case is public."""
    calls = [Call("", [*given], reference(*given), not n) for n, given in enumerate(inputs)]
    parameters = [*reference.__code__.co_varnames[: reference.__code__.co_argcount]]
    return Exercise(reference.__name__, parameters, calls, arrays=False, may_change_arguments=True)


def answers(exercise, code):
    names = {"np": np}
    exec(exercise.helpers, names)
    exec(compile(code, COMPILER.cache(code), "exec"), names)
    return Namespace(names)


def verdict_on(exercise, code):
    return judge(exercise, answers(exercise, code))


def diagnosed(exercise, code):
    """Any mend that it gives is run as a cell, and must be right."""
    own = answers(exercise, code)
    found = diagnose(judge(exercise, own), code, Here(own))
    assert not found.mend or verdict_on(exercise, found.mend.cell).share == 1, found.mend.cell
    return found

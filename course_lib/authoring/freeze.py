"""Freeze an assignment's exercises: run the reference and each mistake on each case."""

import contextlib
import inspect
import json
import zlib
from dataclasses import replace

import numpy as np

from course_lib.authoring.definitions import Definition, Recap, load_definitions, located
from course_lib.authoring.source import Source
from course_lib.folder import Course, CourseError
from course_lib.kit.calls import CASE_SECONDS, Namespace
from course_lib.kit.cases import (
    IN_A_CASE,
    Between,
    Call,
    Exercise,
    Frozen,
    Item,
    Mistake,
    OneOf,
    Outcome,
    Quiz,
    Raises,
)
from course_lib.kit.compare import examine
from course_lib.kit.explain import explain
from course_lib.kit.inspection import Function, Names
from course_lib.kit.substance import is_lazy
from course_lib.kit.values import Plain, decode, encode
from course_lib.kit.verdict import judge, run_cases, traces_of

PUBLIC_SEED = 0
_MISTAKE_SECONDS = 1.0  # a mistake that loops for ever is not waited for as long as a student


def freeze(course: Course, source: Source, seed: int) -> Frozen:
    """Every exercise with all its cases, public ones first. A recap has only those."""
    frozen: Frozen = {}
    points = {slot.exercise: slot.points for slot in source.slots if slot.exercise}
    with contextlib.chdir(source.folder):
        for name, definition in load_definitions(course, source.assignment).items():
            if isinstance(definition, Quiz):
                frozen[name] = replace(definition, points=points.get(name, 0.0))
                continue
            solution = _solution(source, name)
            if isinstance(definition, Recap):
                origin, definition = _original(course, source, definition)
                calls = _calls(course, origin, definition, PUBLIC_SEED, public=True)
            else:
                calls = _calls(course, source.assignment, definition, PUBLIC_SEED, public=True)
                known = {_key(call) for call in calls}
                hidden = _calls(course, source.assignment, definition, seed, public=False)
                calls += [call for call in hidden if _key(call) not in known]
            frozen[name] = _exercise(definition, solution, calls, points.get(name, 0.0), source)
    for exercise in frozen.values():
        if isinstance(exercise, Exercise):
            exercise.needs = _all_needs(exercise, frozen, source)
            exercise.helpers = source.code_for(exercise.needs)
    return frozen


def public_part(frozen: Frozen) -> Frozen:
    """All that goes out with the notebook. It is built up, so a new field stays in by default."""
    public: Frozen = {}
    for name, e in frozen.items():
        if isinstance(e, Quiz):
            public[name] = Quiz(name, [Item(i.name, i.form, i.size, i.options) for i in e.items])
        else:
            cases = [case for case in e.cases if case.public]
            mistakes = [Mistake(m.name, m.hint, m.outcomes[: len(cases)]) for m in e.mistakes]
            options = e.tolerance, e.picture, e.numpy_only, e.points
            public[name] = Exercise(
                *(name, e.parameters, cases, mistakes, e.needs, *options),
                arrays=e.arrays,
                may_change_arguments=e.may_change_arguments,
                integers=e.integers,
            )
    return public


def _solution(source: Source, name: str) -> Function:
    names: Names = {}
    try:
        exec(source.code_for([name]), names)
    except Exception as error:
        raise CourseError(f"{source.place_of(name)}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise CourseError(
            f"{source.place_of(name)}: no cell that runs defines the function {name}."
        )
    return names[name]


def _original(course: Course, source: Source, recap: Recap) -> tuple[str, Definition]:
    found = load_definitions(course, recap.assignment).get(recap.name)
    if isinstance(found, Recap) and found.assignment != recap.assignment:
        return _original(course, source, found)
    if not isinstance(found, Definition):
        file = f"exercises/{source.assignment}.py"
        raise CourseError(f"{file}: {recap.assignment} has no exercise {recap.name} to recap.")
    return recap.assignment, found


def _calls(
    course: Course, assignment: str, definition: Definition, seed: int, public: bool
) -> list[Call]:
    rng = np.random.default_rng([seed, zlib.crc32(definition.name.encode())])
    try:
        cases = [case for case in definition.cases(rng) if case.public == public]
        for case in cases if definition.arrays else ():
            case.arguments = [np.array(a) if isinstance(a, list) else a for a in case.arguments]
    except Exception as error:
        raise CourseError(located(error, course.exercises / f"{assignment}.py")) from error
    return [Call(c.label, [*map(_stored, c.arguments)], _stored(c.expect), public) for c in cases]


def _stored(value: object) -> Plain:
    """As it will be read back from the file."""
    return decode(encode(value), IN_A_CASE)


def _key(call: Call) -> str:
    return json.dumps(encode(call.arguments))


def _exercise(
    definition: Definition, solution: Function, calls: list[Call], points: float, source: Source
) -> Exercise:
    name, tolerance = definition.name, definition.tolerance
    reference = Namespace({name: definition.reference or solution})
    for call in calls:
        if call.expected is None:
            outcome = reference.run(name, call.arguments, call.manner)
            opaque = '"opaque"' in json.dumps(encode(outcome.value))
            if outcome.failure or outcome.value is None or opaque:
                error = outcome.errors and f"{outcome.errors[0]}: {outcome.message}"
                who = "reference" if definition.reference else "solution"
                raise CourseError(
                    f"{source.place_of(name)}: on the case '{call.label}', the {who} of {name} "
                    f"gives no plain value ({error or outcome.failure or outcome.value})."
                )
            call.expected = outcome.value
    exercise = Exercise(
        name,
        list(inspect.signature(solution).parameters),
        calls,
        [],
        list(definition.needs),
        tolerance,
        definition.picture,
        definition.numpy_only,
        points,
        _free([call for call in calls if not call.public], tolerance),
        arrays=definition.arrays,
        may_change_arguments=definition.may_change_arguments,
        integers=definition.integers,
    )
    long = any(call.manner == "each" for call in calls)
    for function, hint, credit in definition.mistakes:
        wrong = Namespace({name: function}, CASE_SECONDS if long else _MISTAKE_SECONDS)
        traces = traces_of(exercise, outcomes := run_cases(wrong, exercise))
        if credit and is_lazy(exercise, outcomes):
            raise CourseError(
                f"{source.place_of(name)}: the known mistake {function.__name__} gives a constant "
                "or an argument as it is, which earns nothing: remove its credit."
            )
        exercise.mistakes.append(Mistake(function.__name__, hint, traces, credit))
    for function in definition.right_answers:
        verdict = judge(exercise, Namespace({name: function}))
        if verdict.share < 1:
            place = f"{source.place_of(name)}: the right answer {function.__name__} loses points"
            raise CourseError(f"{place}.\n{explain(verdict).text()}")
    return exercise


def _free(calls: list[Call], tolerance: float) -> int:
    """The most cases that one constant, or one argument returned as it is, passes."""
    constants = []
    for call in calls:
        match call.expected:
            case Raises(error):
                constants.append(Outcome(failure="error", errors=[error]))
            case Between(low, _):
                constants.append(Outcome(low))
            case OneOf(values=values):
                constants += map(Outcome, values)
            case value:
                constants.append(Outcome(value))
    lazy = [[constant] * len(calls) for constant in constants]
    for arguments in zip(*(call.arguments for call in calls), strict=False):
        lazy.append([Outcome(argument) for argument in arguments])
    passed = [
        sum(not examine(c.expected, o, tolerance) for c, o in zip(calls, outcomes, strict=True))
        for outcomes in lazy
    ]
    return max(passed, default=0)


def _all_needs(exercise: Exercise, frozen: Frozen, source: Source) -> list[str]:
    """What it needs, and what those need. A recap may need what this assignment does not hold."""
    needs = list(exercise.needs)
    for name in needs:
        other = frozen.get(name)
        if isinstance(other, Exercise):
            needs += [need for need in other.needs if need not in needs and need in frozen]
        elif exercise.points:
            file = f"exercises/{source.assignment}.py"
            raise CourseError(f"{file}: {exercise.name} needs {name}: define or recap it.")
    return [name for name in frozen if name in needs and name != exercise.name]

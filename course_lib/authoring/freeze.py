"""Freeze an assignment's exercises: run the reference and each mistake on each case."""

import contextlib
import inspect
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from course_lib.authoring.carrying import carried_code
from course_lib.authoring.definitions import Definition, Recap, load_definitions, located
from course_lib.authoring.drawing import PUBLIC_SEED, all_calls, calls_of
from course_lib.authoring.solutions import Solution
from course_lib.authoring.source import Source
from course_lib.folder import Course, CourseError
from course_lib.kit.calls import CASE_SECONDS, Namespace
from course_lib.kit.carried import asked_of, function_in, objection
from course_lib.kit.cases import (
    Accepted,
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
from course_lib.kit.pictures import drawn_by
from course_lib.kit.place import working_in
from course_lib.kit.substance import is_lazy
from course_lib.kit.values import Opaque, Stored, leaves_of
from course_lib.kit.verdict import judge, run_cases, traces_of

_MISTAKE_SECONDS = 1.0  # a mistake that loops for ever is not waited for as long as a student


def freeze(course: Course, source: Source, seed: int) -> Frozen:
    """Every exercise with all its cases, public ones first. A recap has only those."""
    frozen: Frozen = {}
    points = {slot.exercise: slot.points for slot in source.slots if slot.exercise}
    with working_in(source.folder):
        for name, definition in load_definitions(course, source.assignment).items():
            if isinstance(definition, Quiz):
                frozen[name] = replace(definition, points=points.get(name, 0.0))
                continue
            origin, is_recap = source.assignment, isinstance(definition, Recap)
            if isinstance(definition, Recap):
                origin, definition = _original(course, source, definition)
            file = course.exercises / f"{origin}.py"
            if is_recap:
                calls = calls_of(definition, file, PUBLIC_SEED, public=True)
            else:
                calls = all_calls(definition, file, seed)
            frozen[name] = Freezer(source, definition, file, calls).whole(points.get(name, 0.0))
    exercises = [one for one in frozen.values() if isinstance(one, Exercise)]
    for exercise in exercises:
        used = source.notebook_of(exercise.name).beneath(exercise.name, exercise.words_in_steps)
        exercise.needs += [
            one.name for one in exercises if one.name in used
        ]  # a student's will too
    for exercise in exercises:
        exercise.needs = _all_needs(exercise, frozen, source)
        exercise.helpers = _helpers(exercise, frozen, source)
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
            if e.is_variable:  # some show only in hidden cases, and any can give its value away
                shows = (
                    m for m in mistakes if any(map(examine, [e] * len(cases), cases, m.outcomes))
                )
                mistakes = [*shows]
            options = e.tolerance, e.picture, e.numpy_only, e.points
            public[name] = Exercise(
                *(name, e.parameters, cases, mistakes, e.needs, *options),
                arrays=e.arrays,
                may_change_arguments=e.may_change_arguments,
                integers=e.integers,
                form=e.form,
                forbid=e.forbid,
                head=e.head,
            )
    return public


def _original(course: Course, source: Source, recap: Recap) -> tuple[str, Definition]:
    found = load_definitions(course, recap.assignment).get(recap.name)
    if isinstance(found, Recap) and found.assignment != recap.assignment:
        return _original(course, source, found)
    if not isinstance(found, Definition):
        file = f"exercises/{source.assignment}.py"
        raise CourseError(f"{file}: {recap.assignment} has no exercise {recap.name} to recap.")
    return recap.assignment, found


class Freezer:
    """Of one definition, on these calls."""

    def __init__(
        self, source: Source, definition: Definition, file: Path, calls: list[Call]
    ) -> None:
        self.definition, self.file, self.name = definition, file, definition.name
        self.place = source.place_of(self.name)
        also = Exercise(self.name, [], calls).words_in_steps
        has_steps = all(call.steps or not call.arguments for call in calls) and bool(also)
        self.solution = solution = Solution.of(source, self.name, also, has_steps)
        self.exercise = Exercise(
            *(self.name, [*solution.signature.parameters], calls, [], [*definition.needs]),
            *(definition.tolerance, "", definition.numpy_only),
            arrays=definition.arrays,
            may_change_arguments=definition.may_change_arguments,
            integers=definition.integers,
            form=solution.form,
            forbid=definition.forbid,
        )
        self._reference = self._answers(definition.reference)

    def whole(self, points: float) -> Exercise:
        exercise = self.exercise
        for call in exercise.cases:
            if fault := self.complete(call):
                raise self._refusal(f"on the case '{call.label}', {fault}")
        if exercise.cases and all(call.example is None for call in exercise.cases):
            raise self._refusal(
                f"{self.name} gives None on every case. Return its result or, if it is to change "
                "its argument, end Steps with that"
            )
        if exercise.forbid and exercise.is_variable:
            raise self._refusal("only a function or a class can have a call forbidden")
        if any(call.keywords and not call.steps for call in exercise.cases):
            exercise.head = re.sub(r"^\(|\)( ->.*)?$", "", str(self.solution.signature))
        exercise.points, exercise.picture = points, self._picture()
        exercise.free = 0 if exercise.is_variable else _free(exercise)
        exercise.mistakes = [self._mistake(*known) for known in self.definition.mistakes]
        for function in self.definition.right_answers:
            if (verdict := judge(exercise, self._answers(function))).share < 1:
                lost = f"the right answer {function.__name__} loses points"
                raise CourseError(f"{self.place}: {lost}.\n{explain(verdict).text()}")
        return exercise

    def complete(self, call: Call, seconds: float = CASE_SECONDS) -> str:
        """Give a call what the reference makes of it; or say why that cannot be done."""
        exercise, expected = self.exercise, call.expected
        if exercise.form != "function" and not call.steps:
            if call.arguments or exercise.form == "class":
                return f"Steps must say what to do with the {exercise.form} {self.name}"
            call.steps = self.name
        if expected is not None and not isinstance(expected, Accepted):
            return ""
        outcome = Namespace(self._reference.names, seconds).run(self.name, call.order)
        odd = next((one for one in leaves_of(outcome.value) if isinstance(one, Opaque)), None)
        if outcome.failure or odd:
            who = f"the {'reference' if self.definition.reference else 'solution'} of {self.name}"
            if outcome.errors:
                error = outcome.errors[0]
                step = f"If it is meant to, give expect=Raises({error})"
                return f"{who} raises {error}: {outcome.message}. {step}"
            what = f"a {odd.kind}; let Steps turn it into data" if odd else outcome.failure
            return f"{who} gives no plain value ({what})"
        exercise.may_change_arguments |= bool(call.steps and outcome.changed)
        if not isinstance(expected, Accepted):
            call.expected = outcome.value
            return ""
        expected.example = outcome.value
        return self._predicate_fault(expected, call)

    def _predicate_fault(self, expected: Accepted, call: Call) -> str:
        at_hand = call.named(self.exercise.parameters) | {"expected": expected.example}
        try:
            with _elsewhere():
                expected.given = asked_of(function_in(expected.code), 1, at_hand)
                reason = objection(expected, expected.example)
        except Exception as error:
            return (
                f"its predicate raises {type(error).__name__}: {error}. After the result, it may "
                f"ask for: {', '.join(at_hand)}. It may use no file of the course"
            )
        return "" if reason is None else "its predicate does not return True for the solution"

    def _picture(self) -> str:
        if isinstance(picture := self.definition.picture, str):
            return picture
        cases = [case for case in self.exercise.cases if not isinstance(case.example, Stored)]
        errors = []
        for case in cases:  # the steps of some may give another kind of value
            named = case.named(self.exercise.parameters)
            try:
                with _elsewhere():
                    drawn_by(code := carried_code(picture, self.file), named, case.example)
                return code
            except Exception as error:
                asked = f"After the axes and the result, it may ask for: {', '.join(named) or '-'}"
                errors.append(f"{type(error).__name__}: {error}. {asked}")
        raise self._refusal(f"its picture draws no case. {''.join(errors[:1])}".strip(". "))

    def _mistake(self, wrong: object, hint: str, credit: float) -> Mistake:
        exercise, name = self.exercise, getattr(wrong, "__name__", "")
        is_long = any(call.manner == "each" or call.steps for call in exercise.cases)
        answers = self._answers(wrong, CASE_SECONDS if is_long else _MISTAKE_SECONDS)
        outcomes = run_cases(answers, exercise)
        if credit and is_lazy(exercise, outcomes):
            raise self._refusal(
                f"the known mistake {name} gives a constant or an argument as it is, "
                "which earns nothing: remove its credit"
            )
        return Mistake(name, hint, traces_of(exercise, outcomes), credit)

    def _answers(self, other: object, seconds: float = CASE_SECONDS) -> Namespace:
        name, is_class = getattr(other, "__name__", other), self.solution.form == "class"
        if inspect.isclass(other) and not is_class:
            raise self._refusal(f"{name} must be a function")
        try:
            answers = self.solution.answers(other, seconds)
        except Exception as error:
            raise CourseError(located(error, self.file)) from error
        if is_class and not inspect.isclass(answers.names[self.name]):
            raise self._refusal(f"{name} must be a class, or return one")
        return answers

    def _refusal(self, fault: str) -> CourseError:
        return CourseError(f"{self.place}: {fault}.")


@contextlib.contextmanager
def _elsewhere() -> Iterator[None]:
    """As in the grader, where the assignment's files and modules are not at hand."""
    with tempfile.TemporaryDirectory() as empty, working_in(Path(empty), alone=True):
        yield


def _free(exercise: Exercise) -> int:
    """The most hidden cases that one constant, or one argument returned as it is, passes."""
    calls, constants = [call for call in exercise.cases if not call.public], []
    for call in calls:
        match call.example:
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
        sum(not examine(exercise, *pair) for pair in zip(calls, outcomes, strict=True))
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


def _helpers(exercise: Exercise, frozen: Frozen, source: Source) -> str:
    notebook = source.notebook_of(exercise.name)
    here = {
        name for slot in notebook.slots if slot.is_answer for name in (slot.id, *slot.functions)
    }
    if absent := [name for name in exercise.needs if name not in here and source.notebooks[1:]]:
        place = source.place_of(exercise.name)
        raise CourseError(
            f"{place}: it needs {absent[0]}: give this notebook a recap cell with it."
        )
    if any(getattr(frozen[name], "is_variable", False) for name in exercise.needs):
        return notebook.code_down_to(exercise.needs)
    return notebook.code_for(exercise.needs)

"""Weak exercises: the small edits of a solution that still pass every case."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from course_lib.authoring.check import Proved
from course_lib.authoring.definitions import Definition, load_definitions
from course_lib.authoring.drawing import calls_of
from course_lib.authoring.freeze import Freezer
from course_lib.authoring.probes import is_usual, probes_near
from course_lib.authoring.rounding import left_to_rounding
from course_lib.kit.cases import Accuracy, Call, Exercise
from course_lib.kit.compare import examine, is_exact
from course_lib.kit.mending.edits import edits_at
from course_lib.kit.mending.mend import Here, written_for
from course_lib.kit.mending.program import Edit, Program, Written, text_of, tidied
from course_lib.kit.mending.trials import Trials
from course_lib.kit.place import working_in
from course_lib.kit.showing import show
from course_lib.kit.timing import TooSlow
from course_lib.kit.values import encode, leaves_of, size_of
from course_lib.notebook.markers import solved

_RANKS = (1, 2, 3)
_MOST_WORK = 3_000_000  # for one exercise, in the units of `Trials`
_OTHER_SEEDS = (1, 2, 3)
_PROBE_SECONDS = 0.2
_MOST_TOLD = 6
# With no input to tell it from the solution, an edit of any other sort is seldom a fault.
_SUSPECT = ("comparison", "operator", "constant", "bounds", "extra")


class Doubt(Enum):
    """Where a mutant parts from the solution."""

    WRONG = "on an input like those of the cases"
    UNUSUAL = "only on another, which the statement may rule out"
    ALIKE = "nowhere, as far as was seen"


@dataclass(frozen=True)
class Mutant:
    edit: Edit
    original: Program
    doubt: Doubt
    witness: Call | None  # an input on which it parts from the solution

    def is_worth_telling(self, exercise: Exercise) -> bool:
        """Most edits that pass change nothing, or add a step that only bad input would show."""
        if self.doubt is not Doubt.ALIKE:
            is_likely = self.edit.rank == 1 and self.edit.sort != "missing"
            return self.doubt is Doubt.WRONG or is_likely
        is_idle = bool(re.search(r"\braise |[!=]= None|len\(range\(|\) [&|] \(", self.change()))
        old = [
            line.text.replace(".0", "") for line in self.original[self.edit.start : self.edit.stop]
        ]
        is_idle = is_idle or old == [line.text for line in self.edit.lines]
        has_one_answer = not any(isinstance(case.expected, Accuracy) for case in exercise.cases)
        return self.edit.rank == 1 and self.edit.sort in _SUSPECT and has_one_answer and not is_idle

    def change(self) -> str:
        old, new = self.original[self.edit.start : self.edit.stop], self.edit.lines
        before, after = ([tidied(line).text for line in lines] for lines in (old, new))
        gone, come = ([t for t in a if t not in b] for a, b in ((before, after), (after, before)))
        if gone and come:
            return f"`{'; '.join(come)}` for `{'; '.join(gone)}`"
        if gone or come:
            return f"`{'; '.join(gone or come)}` {'removed' if gone else 'added'}"
        return f"`{before[0]}` moved"


def weaknesses(proved: Proved) -> Iterator[str]:
    """For the instructor."""
    source = proved.source
    with working_in(source.folder):
        for name, definition in load_definitions(source.course, source.assignment).items():
            exercise = proved.hidden[name]
            if isinstance(definition, Definition) and isinstance(exercise, Exercise):
                yield from _told(exercise, survivors(proved, definition, exercise))
                yield from _on_rounding(proved, definition, exercise)


def _on_rounding(proved: Proved, definition: Definition, exercise: Exercise) -> Iterator[str]:
    if written := _solution_of(proved, exercise):
        names = _freezer(proved, definition, exercise).solution.names
        cases = left_to_rounding(exercise, written.program, names, exercise.cases)
        for label in dict.fromkeys(case.label for case in cases):
            yield (
                f"Weak: rounding decides the case '{label}' of {exercise.name}, so a right "
                "answer may fail it. Break the tie, or make it of halves and quarters."
            )


def _solution_of(proved: Proved, exercise: Exercise) -> Written | None:
    cell = next(s for s in proved.source.slots if s.id == exercise.name and s.is_answer)
    return written_for(exercise, solved(cell.released))


def _freezer(proved: Proved, definition: Definition, exercise: Exercise) -> Freezer:
    file = proved.source.course.exercises / f"{proved.source.assignment}.py"
    return Freezer(proved.source, definition, file, exercise.cases)


def _told(exercise: Exercise, found: list[Mutant] | None) -> Iterator[str]:
    name = exercise.name
    if found is None and not exercise.is_variable:
        yield f"{name}: no mutant was tried, as its solution's code cannot be edited."
    titles = {
        Doubt.WRONG: f"Weak: wrong mutants of {name} pass every case.",
        Doubt.UNUSUAL: f"{name}: if its statement allows such inputs, these wrong mutants pass.",
        Doubt.ALIKE: f"{name}: these mutants pass, and no input was found that shows them wrong.",
    }
    for doubt, title in titles.items():
        groups: dict[int, list[Mutant]] = {}
        for mutant in (mutant for mutant in found or () if mutant.doubt is doubt):
            groups.setdefault(id(mutant.witness or mutant), []).append(mutant)
        yield from [title] * bool(groups)
        for first, *others in [*groups.values()][:_MOST_TOLD]:
            yield f"  {first.change()}" + f", and {len(others)} more" * bool(others)
            if first.witness:
                yield f"    fails on {_written(exercise, first.witness)}"
        if len(groups) > _MOST_TOLD:
            yield "  ... and more."


def _written(exercise: Exercise, case: Call) -> str:
    named = case.named(exercise.parameters).items()
    exact = is_exact(exercise, case)
    values = ", ".join(f"{n}={getattr(v, 'source', '') or show(v, 4, exact)}" for n, v in named)
    text = f"{values}: {'; '.join(case.steps.splitlines())}" if case.steps else values
    return re.sub(r"\n +", " ", text).replace("\n", " / ")[:300]


def survivors(proved: Proved, definition: Definition, exercise: Exercise) -> list[Mutant] | None:
    """None if the solution is not code that the edits can be made in."""
    if not (written := _solution_of(proved, exercise)):
        return None
    freezer, program = _freezer(proved, definition, exercise), written.program
    here = Here(freezer.solution.answers())
    try:
        with here.trying(exercise, program) as trials:
            if not trials or _first_failure(trials, program) is not None:
                return None
            edits = [*_passing(trials, program)]
        probes = _probes(freezer, exercise, program) if edits else []
        usual = [probe for probe in probes if is_usual(probe, exercise.cases)]
        others = [probe for probe in probes if all(probe is not one for one in usual)]
        sure, unsure = (_witnesses(here, exercise, program, edits, one) for one in (usual, others))
    except TooSlow:
        return None
    found = []
    for edit, wrong, unusual in zip(edits, sure, unsure, strict=True):
        doubt = Doubt.WRONG if wrong else Doubt.UNUSUAL if unusual else Doubt.ALIKE
        mutant = Mutant(edit, program, doubt, wrong or unusual)
        if mutant.is_worth_telling(exercise) and here.confirms(exercise, edit.made(program)):
            found.append(mutant)
    return found


def _witnesses(
    here: Here, exercise: Exercise, program: Program, edits: list[Edit], probes: list[Call]
) -> list[Call | None]:
    """For each edit, the smallest of the probes that it fails."""
    if not probes:
        return [None] * len(edits)
    with here.trying(replace(exercise, cases=probes), program) as trials:
        assert trials
        numbers = [_first_failure(trials, edit.made(program)) for edit in edits]
    found = []
    for edit, number in zip(edits, numbers, strict=True):
        alone = replace(exercise, cases=[] if number is None else [probes[number]], mistakes=[])
        is_real = alone.cases and not here.confirms(alone, edit.made(program))
        found.append(alone.cases[0] if is_real else None)
    return found


def _passing(trials: Trials, program: Program) -> Iterator[Edit]:
    seen = {text_of(program)}
    for rank in _RANKS:
        for index in range(len(program)):
            for edit in edits_at(program, index, rank, trials.setting):
                if edit.sort == "case" or trials.work >= _MOST_WORK:  # nobody slips into adding one
                    continue
                if _first_failure(trials, mutant := edit.made(program)) is not None:
                    continue
                if (text := text_of((*map(tidied, mutant),))) not in seen:
                    seen.add(text)
                    yield edit


def _first_failure(trials: Trials, program: Program) -> int | None:
    """The number of the smallest case that it fails."""
    try:
        trials.load(program)
    except SyntaxError:
        return 0
    by_size = sorted(range(len(trials.sizes)), key=trials.sizes.__getitem__)
    return next((number for number in by_size if trials.run(number).closeness < 1), None)


def _probes(freezer: Freezer, exercise: Exercise, program: Program) -> list[Call]:
    """Those on which the solution gives a value, and the other right answers agree with it."""
    definition, nodes = freezer.definition, ast.walk(ast.parse(text_of(program)))
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    numbers = [one for one in constants if type(one) in (int, float)]
    near = [*probes_near(exercise.cases, numbers)]  # type: ignore[arg-type]
    drawn = (
        call for seed in _OTHER_SEEDS for call in calls_of(definition, freezer.file, seed, False)
    )
    known = {json.dumps(encode(case.arguments)) + case.steps for case in exercise.cases}
    rights = [
        freezer.solution.answers(one, _PROBE_SECONDS) for one in (None, *definition.right_answers)
    ]
    probes = []
    for probe in sorted([*near, *drawn], key=lambda call: size_of(call.arguments)):
        if (key := json.dumps(encode(probe.arguments)) + probe.steps) in known:
            continue
        known.add(key)
        if freezer.complete(probe, _PROBE_SECONDS) or not _is_finite(probe.example):
            continue
        outcomes = (answers.run(exercise.name, probe.order) for answers in rights)
        if not any(examine(exercise, probe, outcome) for outcome in outcomes):
            probes.append(probe)
    unsure = left_to_rounding(exercise, program, freezer.solution.names, probes)
    return [probe for probe in probes if all(probe is not one for one in unsure)]


def _is_finite(value: object) -> bool:
    numbers = (leaf for leaf in leaves_of(value) if isinstance(leaf, float | np.ndarray))
    return all(np.isfinite(leaf).all() for leaf in numbers)

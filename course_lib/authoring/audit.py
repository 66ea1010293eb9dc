"""What can be found wrong with an assignment without running its notebook."""

import re
from collections import Counter
from collections.abc import Iterator

from course_lib.authoring.idle import credit_faults
from course_lib.authoring.source import Source
from course_lib.kit.cases import Accuracy, Between, Call, Exercise, Frozen, Mistake, Uniform
from course_lib.kit.compare import examine, repeats
from course_lib.notebook.markers import HIDDEN, SCHEME, SOLUTION, Region, split_regions
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import statements

_PRIVATE_IMPORT = re.compile(r"course_lib(\.|\s+import\s+)(reference|authoring|grading)")
_TELLING = 24  # characters of code, below which two cells may well be alike by chance


def cell_faults(source: Source) -> Iterator[str]:
    """Markers and tags."""
    for notebook in source.notebooks:
        ids = Counter(slot.id for slot in notebook.slots)
        if (language := (notebook.kernel or {}).get("language", "python")) != "python":
            yield f"{notebook.label} is in {language}: only Python is released and graded here"
        for slot in notebook.slots:
            for fault in _faults_of(slot, ids[slot.id]):
                yield f"{notebook.place(slot)}: {fault}"


def _faults_of(slot: Slot, namesakes: int) -> Iterator[str]:
    if slot.id and namesakes > 1:
        yield "another cell has the same id"
    if (slot.is_answer or slot.is_locked) and not re.fullmatch(r"[\w-]+", slot.id, re.ASCII):
        yield "its id must be made of letters, digits, - and _"
    if slot.is_test and slot.is_skipped:
        yield "a scored cell that is skipped would give everyone full marks"
    if slot.exercise and len(statements(slot.released)) != 2:
        yield "a cell that calls score() may hold nothing else"
    try:
        kinds = {part.kind for part in split_regions(slot.released) if isinstance(part, Region)}
    except ValueError as error:
        yield str(error)
        return
    if SOLUTION in kinds and not slot.is_answer:
        yield "it holds a solution, but is not an answer cell"
    if HIDDEN in kinds and not slot.is_test:
        yield "it holds hidden tests, but is not an Autograder tests cell"
    if SCHEME in kinds and not slot.is_locked:
        yield "it holds a mark scheme, but is not a Read-only cell"


def definition_faults(source: Source, frozen: Frozen, public: Frozen) -> Iterator[str]:
    """Definitions against their cells, and known mistakes against their cases."""
    file = f"exercises/{source.assignment}.py"
    scored = Counter(slot.exercise for slot in source.slots)
    answered = Counter(slot.id for slot in source.slots if slot.is_answer)
    for slot in source.slots:
        if slot.exercise and slot.exercise not in frozen:
            yield f"{source.place(slot)}: {file} does not define {slot.exercise}"
        elif slot.exercise and scored[slot.exercise] > 1:
            yield f"{source.place(slot)}: {slot.exercise} is scored twice"
        elif slot.is_code and not (
            slot.is_answer or slot.is_skipped or source.holder(slot).is_plain
        ):
            for call in re.findall(r"(?m)^check\((.*)\)", slot.released):
                for name in set(re.findall(r"\w+", call)) - frozen.keys():
                    yield f"{source.place(slot)}: {file} does not define {name}"
    recaps = {name for slot in source.slots if slot.is_recap for name in slot.functions}
    for name, exercise in frozen.items():
        if name in recaps and not scored[name]:
            continue
        if not (answered[name] and any(s.exercise == name for s in source.notebook_of(name).slots)):
            yield f"{source.label}: {name} needs an answer cell with that id, and a scored cell"
        elif answered[name] > 1:
            yield f"{source.label}: {name} is the id of an answer cell in two notebooks"
        elif isinstance(exercise, Exercise) and isinstance(shown := public[name], Exercise):
            for fault in _case_faults(exercise, shown):
                yield f"{source.place_of(name)}: {fault} ({file})"


def _case_faults(exercise: Exercise, public: Exercise) -> Iterator[str]:
    if not public.cases:
        yield "it needs a public case, for the self-check"
        return
    if exercise.is_variable and len(exercise.cases) == len(public.cases):
        yield "it needs a hidden case: the self-check shows what public ones expect"
        return
    if exercise.is_variable and any(_shows_all(exercise, case) for case in public.cases):
        yield "a public case would show its whole value: give that one Steps, or expect"
    if len(exercise.cases) - len(public.cases) <= exercise.free:
        yield "a constant would pass its hidden cases: add some that have other results"
        return
    yield from credit_faults(exercise)
    for mistake in (mistake for mistake in exercise.mistakes if _passes(exercise, mistake)):
        yield f"the known mistake {mistake.name} passes every case"
    for number, mistake in enumerate(public.mistakes):
        if _passes(public, mistake):
            yield f"the known mistake {mistake.name} passes every public case"
        for other in public.mistakes[:number]:
            if repeats(public, other, mistake.outcomes):
                yield f"no public case tells the mistakes {other.name} and {mistake.name} apart"


def _shows_all(exercise: Exercise, case: Call) -> bool:
    return case.steps == exercise.name and not isinstance(case.example, Between | Accuracy)


def _passes(exercise: Exercise, mistake: Mistake) -> bool:
    """A mistake's trace on random draws is already a comparison: empty where they are right."""
    return not any(
        outcome.changed
        or (
            outcome.failure or outcome.value
            if isinstance(case.expected, Uniform)
            else examine(exercise, case, outcome)
        )
        for case, outcome in zip(exercise.cases, mistake.outcomes, strict=True)
    )


def leaks(source: Source, handed_out: dict[str, str]) -> Iterator[str]:
    """Secrets of this notebook in what students get: `handed_out` maps a place to its text."""
    seen = {place: _essence(text.split("\n")) for place, text in handed_out.items()}
    for slot in source.slots:
        for secret in _secrets(slot, source.holder(slot).is_plain):
            for place, lines in seen.items():
                if secret <= lines:
                    yield f"{source.place(slot)}: what is hidden here can be read in {place}"


def import_leaks(handed_out: dict[str, str]) -> Iterator[str]:
    for place, text in handed_out.items():
        if found := _PRIVATE_IMPORT.search(text):
            yield f"{place}: students would see {found[0]}, which is not in their kit"
        if re.search(f"BEGIN ({SOLUTION}|{HIDDEN}|{SCHEME})", text):
            yield f"{place}: students would see what stands between its markers"


def _secrets(slot: Slot, is_plain: bool) -> Iterator[set[str]]:
    if is_plain and slot.is_test:  # nbgrader's hidden tests often repeat visible ones
        return
    regions = [part.lines for part in split_regions(slot.released) if isinstance(part, Region)]
    if slot.is_answer and not regions:
        regions = [slot.released.split("\n")]
    for lines in regions:
        secret = _essence([line for line in lines if not line.lstrip().startswith("#")])
        secret -= {"raiseNotImplementedError()", "raiseNotImplementedError"}
        is_key = slot.is_code and not (slot.functions or is_plain) and "=" in "".join(secret)
        if secret and (is_key or sum(map(len, secret)) >= _TELLING):
            yield secret


def _essence(lines: list[str]) -> set[str]:
    """Lines of code or text, whether commented out or not, without their spaces."""
    return {"".join(line.lstrip("#> \t").split("  #")[0].split()) for line in lines} - {""}

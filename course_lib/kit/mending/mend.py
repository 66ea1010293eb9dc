"""A mend: found in the student's process, and rebuilt outside it from a few numbers."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice

import numpy as np

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise, Seed
from course_lib.kit.chance import chance_set_aside
from course_lib.kit.effects import CHANCE, OUTSIDE, effects_of
from course_lib.kit.inspection import Names
from course_lib.kit.mending.edits import edits_at
from course_lib.kit.mending.program import Program, Written, text_of, tidied, written_in
from course_lib.kit.mending.rewriting import carried, rewritten
from course_lib.kit.mending.scope import Setting
from course_lib.kit.mending.search import Route, Search
from course_lib.kit.mending.trials import Trials
from course_lib.kit.silence import silence
from course_lib.kit.tables import Table
from course_lib.kit.timing import TooSlow
from course_lib.kit.values import leaves_of
from course_lib.kit.verdict import State, Verdict, judge

SEARCH_SECONDS = 15.0  # of processor time; some ten times what the counted work takes
_DOUBTED = 5  # programs that may pass in the interpreter, and not in Python
_PANDAS_OUTSIDE = re.compile(
    r"\.(?:read_\w+|plot|hist|boxplot|set_option|options"
    r"|to_(?!list|numpy|dict|frame|series|datetime|numeric|timedelta|period|records)\w+)\b"
)


@dataclass(frozen=True)
class Mend:
    sorts: tuple[str, ...]  # one for each edit
    lines: tuple[int, ...]  # of the student's cell, from 1
    cell: str
    steps: tuple[Program, ...] = ()  # the program after each edit


def written_for(exercise: Exercise, source: str) -> Written | None:
    if exercise.is_variable:
        return None
    return written_in(source, exercise.name, tuple(exercise.needs))


def setting_of(exercise: Exercise, program: Program) -> Setting:
    code, given = text_of(program), [one for case in exercise.cases for one in case.arguments]
    tables = "pd." in code or any(isinstance(one, Table) for one in given)
    arrays = tables or "np." in code or any(isinstance(one, (np.ndarray, Seed)) for one in given)
    texts = not arrays and any(isinstance(leaf, str) for leaf in leaves_of(given))
    truths = type(exercise.cases[0].expected) is bool
    return Setting(tuple(exercise.needs), arrays, truths, texts, tables)


@dataclass
class Here:
    """A bench in this process. The notebook's own names stay as they are."""

    answers: Namespace
    pace: float = 1.0  # the share of the usual work that it may do
    seconds: float = SEARCH_SECONDS

    def judge(self, exercise: Exercise, program: Program) -> Verdict:
        other = Namespace(dict(self.answers.names), self.answers.seconds, self.answers.graded)
        if other.execute(text_of(program)).failure:
            other.names.pop(exercise.name, None)
        return judge(exercise, other)

    def confirms(self, exercise: Exercise, program: Program) -> bool:
        return self.judge(exercise, program).state is State.RIGHT

    def route(self, exercise: Exercise, source: str, effort: float) -> Route:
        try:
            return self.search(exercise, source, effort)
        except TooSlow:
            return []

    def search(self, exercise: Exercise, source: str, effort: float) -> Route:
        """The edits that make it pass; none if it has outside effects. Raises TooSlow."""
        if not (written := written_for(exercise, source)):
            return []
        with self.trying(exercise, written.program) as trials:
            search = trials and Search(trials, written.program, trials.setting)
            for found in islice(search.passing(self.pace, effort), _DOUBTED) if search else ():
                if self.confirms(exercise, found.program):
                    return found.route
        return []

    @contextmanager
    def trying(self, exercise: Exercise, program: Program) -> Iterator[Trials | None]:
        """Where edits of this program can be run; None if it has outside effects."""
        names, setting = self.answers.names, setting_of(exercise, program)
        if OUTSIDE in (effects := _effects(program, names)):
            yield None
            return
        chance = chance_set_aside() if CHANCE in effects else nullcontext()
        with silence(), np.errstate(all="ignore"), chance:
            trials = Trials(exercise, program, names, setting, self.seconds)
            with trials.running():
                yield trials


def _effects(program: Program, names: Names) -> set[str]:
    """Those of a class that it defines are in its text, and so are those of pandas."""
    if _PANDAS_OUTSIDE.search(code := text_of(program)):
        return {OUTSIDE}
    own, pandas = re.findall(r"(?m)^class (\w+)", code), sys.modules.get("pandas", np)
    others = {name: np if one is pandas else one for name, one in names.items() if name not in own}
    try:
        return effects_of(compile(code, "<edit>", "exec", dont_inherit=True), others)
    except SyntaxError:  # such as a `break` outside any loop
        return {OUTSIDE}


def followed(exercise: Exercise, written: Written, route: Route) -> Mend | None:
    """None unless these are edits of this program: the route may come from anyone."""
    program, setting, sorts = written.program, setting_of(exercise, written.program), []
    steps = []
    for index, rank, number in route:
        edits = edits_at(program, index, rank, setting) if 0 <= index < len(program) else []
        if not 0 <= number < len(edits):
            return None
        steps.append(program := edits[number].made(program))
        sorts.append(edits[number].sort)
    return replace(mend_of(written, program, *sorts), steps=(*steps,)) if route else None


def halves(program: Program, mend: Mend) -> list[Program]:
    """The program with either of a mend's two edits alone, where they keep its layout."""
    layouts = {tuple((line.depth, line.origin) for line in one) for one in (program, *mend.steps)}
    if len(mend.steps) != 2 or len(layouts) > 1:
        return []
    second = tuple(
        line._replace(text=carried(line.text, tidied(before).text, tidied(after).text) or line.text)
        for line, before, after in zip(program, *mend.steps, strict=True)
    )
    return [mend.steps[0], second] if second != program else []


def mend_of(written: Written, program: Program, *sorts: str) -> Mend:
    cell = rewritten(written, program)
    before, after = written.source.split("\n"), cell.split("\n")
    code = [n for first, last in written.spans for n in range(first, last + 1)]
    lines: list[int] = []
    for tag, start, stop, _, _ in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag == "insert":  # the line of code that it follows
            lines.append(max((n for n in code if n <= start), default=code[0]))
        elif tag != "equal":
            lines += [n for n in range(start + 1, stop + 1) if n in code]
    return Mend(sorts, tuple(sorted(set(lines))), cell)

"""Oversights that hide an answer altogether. They cost nothing: it is graded as it was meant."""

import ast
import re
from difflib import get_close_matches
from typing import NamedTuple

from course_lib.kit.cases import Exercise
from course_lib.kit.i18n import N_
from course_lib.kit.mending.mend import written_for
from course_lib.kit.mending.program import Program, text_of
from course_lib.kit.syntax import as_python, names_in, parse_cell

RAISE = N_("`raise NotImplementedError()` was left in `{name}`, where it stops your code.")
MISNAMED = N_("The function is named `{written}`, where it should be `{name}`.")


class Oversight(NamedTuple):
    message: str
    details: dict[str, str]
    cell: str  # without it, and with its lines where they were
    program: Program

    @property
    def code(self) -> str:
        """What defines the function. Its wrong name leads to whatever has the right one."""
        name, written = self.details["name"], self.details["written"]
        alias = f"def {written}(*given, **named):\n    return {name}(*given, **named)\n"
        return text_of(self.program) + alias * (written != name)


def oversight_in(exercise: Exercise, source: str, given: str = "") -> Oversight | None:
    """`given` is the cell as it was released: what that holds is no attempt."""
    tree, name = parse_cell(source := as_python(source)), exercise.name
    functions = {f.name: f for f in (tree.body if tree else ()) if isinstance(f, ast.FunctionDef)}
    if exercise.form == "function":
        meant = name if name in functions else _meant(exercise, functions)
        bodies = [functions[meant]] if meant else []
    else:
        classes = (c for c in (tree.body if tree else ()) if isinstance(c, ast.ClassDef))
        members = (member for one in classes if one.name == name for member in one.body)
        meant, bodies = name, [one for one in members if isinstance(one, ast.FunctionDef)]
    own, blank = written_for(exercise, source), written_for(exercise, given)
    if not bodies or (own and blank and own.program == blank.program):
        return None
    lines = re.split(r"\r\n?|\n", source)
    for number in (number for body in bodies for number in _needless_raises(body)):
        lines[number - 1] = lines[number - 1].replace("raise", "# raise", 1)
    cell = re.sub(rf"(?<![\w.]){meant}(?=\s*\()", name, "\n".join(lines))
    if not (written := written_for(exercise, cell)) or (own and own.program == written.program):
        return None
    details = {"name": name, "written": meant}
    return Oversight(RAISE if meant == name else MISNAMED, details, cell, written.program)


def _meant(exercise: Exercise, functions: dict[str, ast.FunctionDef]) -> str:
    """The one whose name is close, else the only one that fits and that is no helper."""
    count = len(exercise.parameters)
    fitting = [
        n for n, f in functions.items() if len(f.args.args) >= count and n not in exercise.needs
    ]
    helpers = {n for f in functions.values() for n in names_in(f, ast.Load) if n != f.name}
    mains = [name for name in fitting if name not in helpers]
    close = get_close_matches(exercise.name, mains, 1)
    return close[0] if close else mains[0] if len(mains) == 1 else ""


def _needless_raises(function: ast.FunctionDef) -> list[int]:
    """The lines of those that can be reached, in a function that has other code."""
    body = function.body[ast.get_docstring(function) is not None :]
    raises = [s for s in body if isinstance(s, ast.Raise) and "NotImplementedError" in ast.dump(s)]
    end = next(
        (s.lineno for s in body if isinstance(s, ast.Return)), body[-1].lineno if body else 0
    )
    has_code = any(s not in raises and not isinstance(s, ast.Pass) for s in body)
    return [s.lineno for s in raises if has_code and s.lineno <= end]

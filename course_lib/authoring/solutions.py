"""The instructor's answer to one exercise, ready to be called; and others in its place."""

import copy
import inspect
from dataclasses import dataclass
from typing import Any

from course_lib.authoring.source import Source
from course_lib.folder import CourseError
from course_lib.kit.calls import CASE_SECONDS, Namespace
from course_lib.kit.chance import chance_set_aside
from course_lib.kit.inspection import Function, Names
from course_lib.kit.silence import silence
from course_lib.notebook.statements import DEFINITIONS, names_set


def is_variable(source: Source, name: str) -> bool:
    """Its answer cell computes it, where another would define it."""
    cells = [slot.released for slot in source.slots if slot.id == name and slot.is_answer]
    return any(name not in names_set(cell, "import", *DEFINITIONS) for cell in cells) and any(
        name in names_set(cell) for cell in source.code
    )


@dataclass
class Solution:
    name: str
    names: Names  # those of the notebook that it rests on
    form: str

    @classmethod
    def of(cls, source: Source, name: str, also: list[str], has_steps: bool) -> "Solution":
        """`also` are other names that its cases may use."""
        notebook, computed = source.notebook_of(name), is_variable(source, name)
        code = notebook.code_down_to([name]) if computed else notebook.code_for([name, *also])
        names: Names = {"__name__": "__main__"}
        try:
            with silence(), chance_set_aside():
                exec(code, names)
        except Exception as error:
            place = source.place_of(name)
            raise CourseError(f"{place}: {type(error).__name__}: {error}") from error
        if (answer := names.get(name)) is None:
            raise CourseError(f"{source.place_of(name)}: no cell that runs defines {name}.")
        if inspect.isclass(answer):
            return cls(name, names, "class")
        is_function = callable(answer) and not (computed and has_steps)
        return cls(name, names, "function" if is_function else "variable")

    @property
    def signature(self) -> inspect.Signature:
        is_function = self.form == "function"
        return inspect.signature(self.names[self.name]) if is_function else inspect.Signature()

    def answers(self, other: Any = None, seconds: float = CASE_SECONDS) -> Namespace:
        """With a known mistake, a right answer or a reference in its place, if one is given."""
        answer = self.names[self.name]
        if other and self.form == "variable":
            answer = self._made_by(other)
        elif other and self.form == "class":  # it need hold only the methods that differ
            own = other if inspect.isclass(other) else self._made_by(other)
            answer = type(self.name, (own, answer), {}) if own is other else own
        elif other:
            answer = other
        return Namespace(self.names | {self.name: answer} if other else self.names, seconds)

    def _made_by(self, function: Function) -> Any:
        """Its parameters are the notebook's names."""
        asked = inspect.signature(function).parameters
        with silence(), chance_set_aside():
            return function(*(copy.deepcopy(self.names[name]) for name in asked))

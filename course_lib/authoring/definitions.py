"""The words in which `exercises/<a>.py` is written. See docs/writing-an-exercise.md."""

import copy
import inspect
import keyword
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from course_lib.assessment.tries import is_right
from course_lib.folder import Course, CourseError
from course_lib.kit.cases import Item, OneOf, Quiz, Raises
from course_lib.kit.imprints import imprint
from course_lib.kit.inspection import Function
from course_lib.kit.performing import has_result
from course_lib.kit.readings import read
from course_lib.kit.values import Plain, plain


class Steps:
    """A few lines of code that use the answer. The last gives the result, as in a notebook."""

    def __init__(self, *lines: str) -> None:
        self.code = "\n".join(inspect.cleandoc(line) for line in lines)
        self.has_result = has_result(self.code)


class Case:
    """One call of the student's function, or `Steps` and the values that they name."""

    def __init__(
        self, label: str, *arguments: Any, public: bool = False, expect: Any = None, **keywords: Any
    ) -> None:
        if not isinstance(label, str):
            raise TypeError("a Case starts with its label")
        self.label, self.public, self.expect, self.steps = label, public, expect, ""
        match arguments:
            case [Steps(has_result=False)] if not isinstance(expect, Raises):
                raise ValueError("Steps must end with the expression that gives their result")
            case [Steps(code=code)]:
                self.steps, arguments = code, ()
            case _ if any(isinstance(argument, Steps) for argument in arguments):
                raise TypeError("with Steps, name each value: Case(label, Steps(...), x=...)")
        given: list[tuple[int | str, Any]] = [*enumerate(arguments), *keywords.items()]
        self.arguments = copy.deepcopy(dict(given))


@dataclass
class Definition:
    """A function, a class or a variable to write: its cases and its known mistakes."""

    name: str
    cases: Callable[[np.random.Generator], Iterable[Case]]
    reference: Function | None
    needs: list[str]
    tolerance: float
    picture: str | Function
    numpy_only: bool
    arrays: bool
    may_change_arguments: bool
    integers: bool
    expect: Any
    forbid: tuple[str, ...]
    mistakes: list[tuple[Function, str, float]] = field(default_factory=list)
    right_answers: list[Function] = field(default_factory=list)

    def right(self, function: Function) -> Function:
        """Declare a right answer in another style, which must get full marks."""
        self.right_answers.append(function)
        return function

    def mistake(self, hint: str, credit: float = 0.0) -> Callable[[Function], Function]:
        """Declare a wrong version, the hint for whoever writes the like, and their least share."""
        if not isinstance(hint, str):
            raise TypeError(f'write @{self.name}.mistake("a hint")')
        if not (isinstance(credit, int | float) and 0 <= credit < 1):
            raise ValueError("credit is a share of the points: at least 0, and less than 1")

        def register(function: Function) -> Function:
            self.mistakes.append((function, hint, float(credit)))
            return function

        return register


@dataclass
class Recap:
    """A function that the student brings from an earlier assignment."""

    name: str
    assignment: str


class Definitions(dict[str, Definition | Quiz | Recap]):
    """All that one file declares."""

    def __init__(self) -> None:
        self.settings: dict[str, Plain] = {}  # for typed choices, in the recorded run

    @property
    def items_typed(self) -> list[Item]:
        return [item for one in self.values() if isinstance(one, Quiz) for item in one.items]


_loading: ContextVar[Definitions] = ContextVar("definitions")


def _register(definition: Definition | Quiz | Recap) -> None:
    known = _loading.get(Definitions())
    if definition.name in known:
        raise ValueError(f"{definition.name} is defined twice")
    known[definition.name] = definition


def exercise(
    reference: Function | None = None,
    needs: Sequence[str | Definition] = (),
    tolerance: float = 1e-9,
    picture: str | Function = "",
    numpy_only: bool = True,
    arrays: bool = True,
    may_change_arguments: bool = False,
    integers: bool = False,
    expect: Any = None,
    forbid: Sequence[str] = (),
) -> Callable[[Function], Definition]:
    """Declare the exercise that the decorated generator of cases is named after."""
    if inspect.isgeneratorfunction(reference):
        raise TypeError("write @exercise(), with its brackets")
    if picture not in ("", "image", "boundary") and not callable(picture):
        raise ValueError('picture must be "image", "boundary" or a function')
    words = tuple([forbid] if isinstance(forbid, str) else forbid)
    for part in (part for word in words for part in str(word).removeprefix(".").split(".")):
        if not part.isidentifier() or keyword.iskeyword(part):
            raise ValueError('forbid takes names of functions or modules, as in forbid=["sorted"]')
    listed = [needs] if isinstance(needs, str) else needs
    names = [need if isinstance(need, str) else need.name for need in listed]

    def register(cases: Function) -> Definition:
        options = tolerance, picture, numpy_only, arrays, may_change_arguments, integers
        made = Definition(cases.__name__, cases, reference, names, *options, expect, words)
        _register(made)
        return made

    return register


def recap(assignment: str, *names: str) -> None:
    """Self-check these functions of an earlier assignment here too, for no points."""
    for name in names:
        _register(Recap(name, assignment))


def record(**settings: Plain) -> None:
    """Give these typed choices these values in the run that is recorded at release."""
    for name, value in settings.items():
        if value is None or not imprint(value):
            raise ValueError(f"record needs a plain value for {name}")
    _loading.get(Definitions()).settings.update(settings)


def quiz(name: str, *items: Item) -> None:
    """Declare typed answers that share the answer cell `name`."""
    if not items:
        raise ValueError(f"the quiz {name} has no item")
    _register(Quiz(name, list(items)))


def TrueFalse(name: str, answer: bool, explanation: str) -> Item:
    return Item(name, "truth", answer=bool(answer), explanation=explanation)


def Number(name: str, answer: Plain, explanation: str, tolerance: float = 1e-9) -> Item:
    one = answer.values[0] if isinstance(answer, OneOf) else answer
    size = len(one) if isinstance(one, list | tuple | range | np.ndarray) and np.ndim(one) else 0
    return Item(name, "number", size, "", answer, tolerance, explanation)


def Choice(name: str, answer: str | OneOf, explanation: str, options: str = "abcd") -> Item:
    return Item(name, "choice", options=options.lower(), answer=answer, explanation=explanation)


def load_definitions(course: Course, assignment: str) -> Definitions:
    """Run `exercises/<assignment>.py`. An assignment of plain nbgrader tests needs none."""
    path = course.exercises / f"{assignment}.py"
    definitions = Definitions()
    if path.exists():
        token = _loading.set(definitions)
        try:
            code = compile(path.read_bytes(), path, "exec")
            exec(code, {"__name__": path.stem, "__file__": str(path)})
        except Exception as error:
            raise CourseError(located(error, path)) from error
        finally:
            _loading.reset(token)
    for item in definitions.items_typed:
        if is_right(item, read(item, plain(value := definitions.settings.get(item.name)))):
            raise CourseError(
                f"exercises/{path.name}: record({item.name}={value!r}) would show students a "
                "right answer. Give it a value that earns nothing."
            )
    return definitions


def located(error: BaseException, path: Path) -> str:
    """An error in an instructor's file, on one line."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    where = f", line {lines[-1]}" if lines else ""
    return f"exercises/{path.name}{where}: {type(error).__name__}: {error}"

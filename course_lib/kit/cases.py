"""Exercises as they are frozen at release: plain data, with no reference code in them."""

import json
import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from os.path import commonprefix
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from course_lib.kit.values import ADDED_TAGS, Plain, Stored, added, decode, encode, is_numeric

FORMAT = 3  # the earlier ones are the same, less some fields that are `added` and some values
PUBLIC_FILE = "checks.json"
# A function is called once, on each item of its first argument, or twice to test its draws.
Manner = Literal["once", "each", "draws"]


class NewerFormat(ValueError):
    """These cases were frozen by a later version of the course."""


@dataclass
class Seed(Stored):
    """An argument that reaches the function as `np.random.default_rng(number)`."""

    number: int


@dataclass
class Formula(Stored):
    """An argument that reaches the function as `lambda x: <text>`, with `np` in scope."""

    text: str

    @property
    def source(self) -> str:
        return f"lambda x: {self.text}"


@dataclass(init=False)
class Raises(Stored):
    """The call must raise this exception."""

    error: str

    def __init__(self, error: type[BaseException] | str) -> None:
        self.error = error if isinstance(error, str) else error.__name__


@dataclass
class Between(Stored):
    """Any one number from `low` to `high` is right."""

    low: float
    high: float


@dataclass(init=False)
class OneOf(Stored):
    """Each of these values is right."""

    values: list[Plain]

    def __init__(self, *choices: Plain, values: list[Plain] | None = None) -> None:
        self.values = values or list(choices)


@dataclass
class Uniform(Stored):
    """Uniform draws from `[low, high)`, made with the `Seed` argument."""

    shape: int | tuple[int, ...]
    low: float
    high: float


@dataclass
class Accuracy(Stored):
    """This share of labels is right: given for each item of the first argument, or by `Steps`."""

    labels: np.ndarray
    at_least: float


@dataclass
class Accepted(Stored):
    """Whatever the instructor's predicate accepts is right."""

    code: str  # see `kit.carried`
    given: dict[str, Plain]  # the values that it asks for, besides the result
    example: Plain  # the reference's result
    description: str = ""


class Order(NamedTuple):
    """All that a student's process may know of a case."""

    arguments: list[Plain]
    manner: Manner = "once"
    keywords: tuple[str, ...] = ()
    steps: str = ""


@dataclass
class Call(Stored):
    """One case: arguments, and the value or the property that is expected."""

    label: str
    arguments: list[Plain]
    expected: Plain = None
    public: bool = False
    keywords: tuple[str, ...] = added(())  # the names of the last arguments
    steps: str = added("")  # code that is run on those, in place of one call

    @property
    def manner(self) -> Manner:
        """All that the caller may know of what is expected."""
        if isinstance(self.expected, Accuracy) and not self.steps:
            return "each"
        return "draws" if isinstance(self.expected, Uniform) else "once"

    @property
    def order(self) -> Order:
        return Order(self.arguments, self.manner, self.keywords, self.steps)

    @cached_property
    def sent(self) -> str:
        """Its order, as JSON."""
        return json.dumps(encode([*self.order]))

    @cached_property
    def is_on_numbers(self) -> bool:
        given = (one for one in self.arguments if not isinstance(one, Stored))
        return not self.steps and all(map(is_numeric, given))

    @property
    def example(self) -> Plain:
        """What is expected, or one value of the many that a predicate accepts."""
        return self.expected.example if isinstance(self.expected, Accepted) else self.expected

    def named(self, parameters: list[str]) -> dict[str, Plain]:
        """The arguments, in order, by the names that a student reads."""
        count = len(self.arguments) - len(self.keywords)
        others = (f"{parameters[-1]}[{n}]" for n in range(1, count)) if parameters else ()
        names = [*[*parameters, *others][:count], *self.keywords]
        return dict(zip(names, self.arguments, strict=False))


@dataclass
class Outcome(Stored):
    """What came of one call."""

    value: Plain = None
    failure: str = ""  # "error", "slow", "crash", or "skipped" after too many of the last two
    errors: list[str] = field(default_factory=list)  # the exception's type, then its bases
    message: str = ""
    line: str = ""  # the student's line that raised
    where: str = ""  # the student's function that holds that line
    printed: bool = False
    changed: list[int] = field(default_factory=list)  # positions of the arguments it changed
    seeded: bool = False  # it drew from its `Seed` argument, and from nothing else


@dataclass
class Mistake(Stored):
    """A known mistake, by what it does on each case."""

    name: str
    hint: str
    outcomes: list[Outcome]
    credit: float = added(0.0)  # the least share that it earns; in the hidden copy alone


@dataclass
class Exercise(Stored):
    """A function, a class or a variable to write. `free` and `helpers` are in the hidden copy."""

    name: str
    parameters: list[str]
    cases: list[Call]
    mistakes: list[Mistake] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    tolerance: float = 1e-9
    picture: str = ""  # "image", "boundary", or the instructor's code: see `kit.carried`
    numpy_only: bool = True
    points: float = 0.0
    free: int = 0  # hidden cases that a constant passes
    helpers: str = ""  # the instructor's code for `needs`
    arrays: bool = added(True)  # else lists and tuples are passed, and compared, as they are
    may_change_arguments: bool = added(False)
    integers: bool = added(False)  # where integers are expected, floats will not do
    form: str = added("function")  # or "class", or "variable"
    forbid: tuple[str, ...] = added(())
    head: str = added("")  # its parameters with their defaults, where cases rely on those

    @property
    def is_variable(self) -> bool:
        return self.form == "variable"

    def again(self, source: str) -> str:
        """What must run once its needs are lent: only a function looks them up when it is used."""
        return "" if self.form == "function" else source

    @property
    def shared_parameters(self) -> list[str]:
        """The names of the first arguments, as far as they are the same in every case."""
        return [*commonprefix([[*case.named(self.parameters)] for case in self.cases])]

    @property
    def words_in_steps(self) -> list[str]:
        """Among them are the notebook's names that its cases use."""
        steps = "\n".join(case.steps for case in self.cases)
        keywords = {name for case in self.cases for name in case.keywords}
        return sorted(set(re.findall(r"(?<![\w.])[^\W\d]\w*", steps)) - keywords)


@dataclass
class Item(Stored):
    """One typed answer. The last three fields are filled in the hidden copy alone."""

    name: str
    form: str  # "truth", "number" or "choice"
    size: int = 0  # how many numbers, for a list
    options: str = ""
    answer: Plain = None
    tolerance: float = 0.0
    explanation: str = ""


@dataclass
class Quiz(Stored):
    """Typed answers that share an answer cell and its points."""

    name: str
    items: list[Item]
    points: float = 0.0


Frozen = dict[str, Exercise | Quiz]
IN_A_CASE = (Seed, Formula, Raises, Between, OneOf, Uniform, Accuracy)
IN_A_FILE = (*IN_A_CASE, Accepted, Call, Outcome, Mistake, Exercise, Item, Quiz)


def dumps(exercises: Frozen) -> str:
    """One line for each exercise, so that a change shows in a diff."""
    lines = ",\n".join(json.dumps(encode(e), separators=(",", ":")) for e in exercises.values())
    # A typed answer has a form too. A class or a variable shows by its steps.
    added_fields = {f.name for kind in IN_A_FILE for f in fields(kind) if f.metadata} - {"form"}
    signs = [f'"{key}":' for key in (*added_fields, *ADDED_TAGS, "example")]
    is_new = any(sign in lines for sign in (*signs, '"expected":null'))
    return f'{{"format":{FORMAT if is_new else 1},"exercises":[\n{lines}\n]}}\n'


def load(path: Path) -> Frozen:
    """Raises NewerFormat, or a plain ValueError for a damaged file."""
    content = path.read_bytes()
    try:
        stored = json.loads(content)
        if stored["format"] <= FORMAT:
            return dict(_whole(decode(data, IN_A_FILE)) for data in stored["exercises"])
    except Exception as error:  # damage can show in any way
        raise ValueError(f"{path} is damaged") from error
    raise NewerFormat(f"{path} has format {stored['format']}, and this version reads {FORMAT}")


def _whole(found: Plain) -> tuple[str, Exercise | Quiz]:
    match found:
        case Quiz(name, items) if all(isinstance(item, Item) for item in items):
            return name, found
        case Exercise(name, _, calls, mistakes) if all(isinstance(c, Call) for c in calls):
            if all(len(mistake.outcomes) == len(calls) for mistake in mistakes):
                return name, found
    raise ValueError("not an exercise")

"""Exercises as they are frozen at release: plain data, with no reference code in them."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_lib.kit.values import decode, encode, record

FORMAT = 1
PUBLIC_FILE = "checks.json"


@record
@dataclass
class Seed:
    """An argument that reaches the function as `np.random.default_rng(number)`."""

    number: int


@record
@dataclass
class Formula:
    """An argument that reaches the function as `lambda x: <text>`, with `np` in scope."""

    text: str

    @property
    def source(self) -> str:
        return f"lambda x: {self.text}"


@record
@dataclass
class Raises:
    """The call must raise this exception."""

    error: Any

    def __post_init__(self) -> None:
        self.error = getattr(self.error, "__name__", self.error)


@record
@dataclass
class Between:
    """Any one number from `low` to `high` is right."""

    low: float
    high: float


@record
@dataclass(init=False)
class OneOf:
    """Each of these values is right."""

    values: Any

    def __init__(self, *choices: Any, values: Any = None) -> None:
        self.values = values or list(choices)


@record
@dataclass
class Uniform:
    """Uniform draws from `[low, high)`, made with the `Seed` argument."""

    shape: Any
    low: float
    high: float


@record
@dataclass
class Accuracy:
    """Called on each item of the first argument, the function gets this share of labels right."""

    labels: Any
    at_least: float


@record
@dataclass
class Call:
    """One case: arguments, and the value or the property that is expected."""

    label: str
    arguments: list[Any]
    expected: Any = None
    public: bool = False


@record
@dataclass
class Outcome:
    """What came of one call."""

    value: Any = None
    failure: str = ""  # "error", "slow", "crash", or "skipped" after too many of the last two
    errors: list[str] = field(default_factory=list)  # the exception's type, then its bases
    message: str = ""
    line: str = ""  # the student's line that raised
    where: str = ""  # the student's function that holds that line
    printed: bool = False
    changed: list[int] = field(default_factory=list)  # positions of the arguments it changed
    seeded: bool = False  # it drew from its `Seed` argument, and from nothing else


@record
@dataclass
class Mistake:
    """A known mistake, by what it does on each case."""

    name: str
    hint: str
    outcomes: list[Outcome]


@record
@dataclass
class Exercise:
    """A function to write. The last two fields are filled in the hidden copy alone."""

    name: str
    parameters: list[str]
    cases: list[Call]
    mistakes: list[Mistake] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    tolerance: float = 1e-9
    picture: str = ""
    numpy_only: bool = True
    points: float = 0.0
    free: int = 0  # hidden cases that a constant passes
    helpers: str = ""  # the instructor's code for `needs`


@record
@dataclass
class Item:
    """One typed answer. The last three fields are filled in the hidden copy alone."""

    name: str
    form: str  # "truth", "number" or "choice"
    size: int = 0  # how many numbers, for a list
    options: str = ""
    answer: Any = None
    tolerance: float = 0.0
    explanation: str = ""


@record
@dataclass
class Quiz:
    """Typed answers that share an answer cell and its points."""

    name: str
    items: list[Item]
    points: float = 0.0


Frozen = dict[str, Exercise | Quiz]


def dumps(exercises: Frozen) -> str:
    """One line for each exercise, so that a change shows in a diff."""
    lines = ",\n".join(json.dumps(encode(e), separators=(",", ":")) for e in exercises.values())
    return f'{{"format":{FORMAT},"exercises":[\n{lines}\n]}}\n'


def load(path: Path) -> Frozen:
    return {e.name: e for e in decode(json.loads(path.read_text("utf-8"))["exercises"])}

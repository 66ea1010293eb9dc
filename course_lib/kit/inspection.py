"""What can be told of a student's function without calling it."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

import numpy as np

Names = dict[str, Any]  # the global names of a notebook
Function = Callable[..., Any]  # a student's, or one that stands for it

LARGEST_GUARD = 1e-6
READY_MADE = (
    "scipy",
    "sklearn",
    "skimage",
    "torch",
    "tensorflow",
    "keras",
    "jax",
    "course_lib.reference",
)


@dataclass
class Look:
    """A function, seen from outside."""

    exists: bool = False
    has_value: bool = False  # other than None
    callable: bool = False
    parameters: list[str] = field(default_factory=list)
    least: int = 0  # arguments that it must have
    most: int = 99
    keywords: list[str] = field(default_factory=list)  # those that it takes; "**" for any
    uses: list[str] = field(default_factory=list)  # the student's functions that it calls on
    members: list[str] = field(default_factory=list)  # of a class: its own methods
    held: dict[str, int] = field(default_factory=dict)  # `_fill` of what outlasts a call, by name
    tiny: list[str] = field(default_factory=list)  # the global numbers of a guard's size in it
    library: str = ""  # a library that does the work in its place
    forbidden: str = ""  # what it uses, of that which its exercise forbids


def look_at(names: Names, name: str) -> Look:
    function = names.get(name)
    if not callable(function):
        return Look(exists=name in names, has_value=function is not None)
    look = Look(exists=True, has_value=True, callable=True)
    _follow(function, names, look, set())
    look.members = [*vars(function)] if members_of(function, names) else []
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # written in C
        look.keywords = ["**"]
        return look
    positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    look.parameters = [p.name for p in positional]
    look.keywords = ["**" if p.kind == p.VAR_KEYWORD else p.name for p in parameters]
    look.least = sum(p.default is p.empty for p in positional)
    if not any(p.kind == p.VAR_POSITIONAL for p in parameters):
        look.most = len(positional)
    return look


def _follow(thing: object, names: Names, look: Look, seen: set[int]) -> None:
    """Go through all that a function refers to, and through the student's helpers in turn."""
    if id(thing) in seen:
        return
    seen.add(id(thing))
    look.library = look.library or _library(_home(thing))
    if members := members_of(thing, names):
        look.held |= _fill({n: one for n, one in vars(thing).items() if not n.startswith("__")})
    for inner in (*wrapped_in(thing), *members):
        _follow(inner, names, look, seen)
    if not inspect.isfunction(thing) or thing.__globals__ is not names:
        return
    defaults = inspect.signature(thing, follow_wrapped=False).parameters.values()
    look.held |= _fill({one.name: one.default for one in defaults})
    for held in (*(thing.__defaults__ or ()), *inspect.getclosurevars(thing).nonlocals.values()):
        _follow(held, names, look, seen)
    for step in instructions(thing.__code__):
        text = step.argval if isinstance(step.argval, str) else ""
        if step.opname in ("IMPORT_NAME", "LOAD_CONST") and text != thing.__doc__:
            look.library = look.library or _library(text)
        elif step.opname == "LOAD_GLOBAL" and text in names:
            is_code = inspect.isfunction(names[text]) or members_of(names[text], names)
            if is_code and text not in look.uses:
                look.uses.append(text)
            look.held |= _fill({text: names[text]})
            if isinstance(names[text], float) and 0 < names[text] <= LARGEST_GUARD:
                look.tiny.append(text)
            _follow(names[text], names, look, seen)


def _fill(values: Names) -> dict[str, int]:
    """How many items each list, dict and set holds."""
    return {name: len(one) for name, one in values.items() if type(one) in (list, dict, set)}


def wrapped_in(thing: object) -> list[object]:
    """By a decorator, `partial` or `np.vectorize`."""
    if not callable(thing) or inspect.isclass(thing):
        return []
    return [getattr(thing, w) for w in ("__wrapped__", "func", "pyfunc") if hasattr(thing, w)]


def members_of(thing: object, names: Names) -> list[object]:
    """The methods and the bases of a class that this notebook defines."""
    if not inspect.isclass(thing):
        return []
    own = [getattr(one, "__func__", getattr(one, "fget", one)) for one in vars(thing).values()]
    is_ours = thing.__module__ == names.get("__name__") or any(
        getattr(one, "__globals__", None) is names for one in own
    )
    return [*filter(callable, own), *thing.__bases__] if is_ours else []


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def _home(thing: object) -> str:
    """The module that something comes from."""
    if isinstance(thing, ModuleType):
        return thing.__name__
    if isinstance(thing, np.ufunc):  # SciPy's ufuncs do not name their module
        special = getattr(sys.modules.get("scipy.special"), thing.__name__, None)
        return "scipy" if special is thing else "numpy"
    return str(getattr(thing, "__module__", "")) if callable(thing) else ""


def _library(module: str) -> str:
    if " " in module:  # a sentence, not a name
        return ""
    return next((name for name in READY_MADE if f"{module}.".startswith(f"{name}.")), "")

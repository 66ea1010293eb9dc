"""What a student's code may do besides computing its result, as far as its bytecode tells.

This errs towards naming an effect. It knows nothing of the arguments, and is no confinement.
"""

import builtins
import dis
import functools
import re
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np

from course_lib.kit.inspection import Names

OUTSIDE, CHANCE, STATE = "outside", "chance", "state"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HARMLESS = _words(
    "builtins numpy math cmath statistics itertools functools operator collections copy heapq"
    " bisect string re fractions decimal warnings numbers typing __future__"
    " abc array contextlib dataclasses enum json pprint textwrap unicodedata"
)
_CHANCY = _words("random secrets time datetime")
_BUILTINS = {
    OUTSIDE: _words(
        "open input exec eval compile __import__ breakpoint help exit quit globals vars getattr"
        " setattr delattr locals display get_ipython"
    ),
    CHANCE: _words("id"),
}
_MEMBERS = {  # of modules and objects that are otherwise harmless
    OUTSIDE: _words(
        "sleep save savez savez_compressed savetxt load loadtxt genfromtxt fromfile fromregex"
        " tofile dump memmap open_memmap DataSource ctypes ctypeslib f2py testing open sys os"
        " __globals__ __builtins__ __subclasses__ __import__ __dict__"
    ),
    CHANCE: _words("random matlib samples"),
    STATE: _words(
        "seterr seterrcall set_printoptions filterwarnings simplefilter getcontext setcontext"
    ),
}
_FIXED = (type(None), int, float, complex, str, bytes, range, np.generic, np.dtype, re.Pattern)


def effects_of(code: CodeType, names: Names) -> set[str]:
    """Which of "outside", "chance" and "state" this code, or a helper in `names`, may have."""
    function = names.get(code.co_name)  # which has the defaults and the closure
    if isinstance(function, FunctionType) and function.__code__ is code:
        return effects_in(function, names)
    return set(_of_code(code, names, {}))


def effects_in(thing: object, names: Names) -> set[str]:
    """The same, for using a value."""
    return set(_of_value(thing, names, {}))


def _of_code(code: CodeType, names: Names, seen: dict[int, object]) -> Iterator[str]:
    own, read = _scan(code)
    yield from own
    for name in read:
        if name in names:
            yield from _of_value(names[name], names, seen)
        else:
            yield from _among(_BUILTINS, name)


@functools.lru_cache(maxsize=512)
def _scan(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The effects that need no look at the globals, and the globals that are read."""
    effects: set[str] = set()
    read: set[str] = set()
    for step in dis.get_instructions(code) if code.co_names else ():
        action, _, place = step.opname.partition("_")
        if step.opname == "IMPORT_NAME":
            effects.update(_of_module(step.argval))
        elif action == "LOAD" and place in ("GLOBAL", "NAME"):
            read.add(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            effects.update(_among(_MEMBERS, step.argval))
        elif action in ("STORE", "DELETE") and (
            place in ("GLOBAL", "ATTR") or (place == "NAME" and code.co_name == "<module>")
        ):
            effects.add(STATE)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner, inner_read = _scan(constant)
            effects |= inner
            read |= inner_read
    return frozenset(effects), frozenset(read)


def _of_value(thing: object, names: Names, seen: dict[int, object]) -> Iterator[str]:
    if isinstance(thing, _FIXED) or id(thing) in seen:
        return
    seen[id(thing)] = thing  # kept, so that its id is not used again
    home = getattr(thing, "__module__", None)
    theirs = home in (None, "__main__", names.get("__name__"))
    parts: list[object] = []
    if isinstance(thing, ModuleType):
        yield from _of_module(thing.__name__)
    elif isinstance(thing, FunctionType) and (theirs or thing.__globals__ is names):
        yield from _of_code(thing.__code__, thing.__globals__, seen)
        parts = [*(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
        parts += vars(thing).values()
        for cell in thing.__closure__ or ():
            try:
                parts.append(cell.cell_contents)
            except ValueError:  # not yet filled
                yield STATE
        if thing.__closure__:  # `nonlocal` can change it
            yield STATE
    elif type(thing) in (tuple, frozenset, list, set, dict):
        assert isinstance(thing, tuple | frozenset | list | set | dict)
        if not isinstance(thing, tuple | frozenset):
            yield STATE
        parts = [*thing, *thing.values()] if isinstance(thing, dict) else list(thing)
    elif type(thing) is np.ndarray:
        yield from (STATE, OUTSIDE) if thing.dtype.hasobject else (STATE,)
    elif isinstance(thing, functools.partial):
        parts = [thing.func, *thing.args, *thing.keywords.values()]
    elif isinstance(thing, np.vectorize):
        parts = [thing.pyfunc]
    elif hasattr(thing, "cache_info") and hasattr(thing, "__wrapped__"):
        yield STATE
        parts = [thing.__wrapped__]
    else:
        yield from _of_foreign(thing)
    for part in parts:
        yield from _of_value(part, names, seen)


def _of_foreign(thing: object) -> Iterator[str]:
    """A library's function, class or object, or a class of the student's."""
    name = getattr(thing, "__name__", None)
    owner = getattr(thing, "__self__", None)
    if owner is not None and not isinstance(owner, ModuleType):  # a bound method
        yield from _of_foreign(owner)
    elif not callable(thing) or not isinstance(name, str):
        effects = set(_of_module(type(thing).__module__))
        yield from (STATE, *(effects or [OUTSIDE]))  # it may hold anything
    elif isinstance(thing, np.ufunc):
        if getattr(np, name, None) is not thing:  # np.frompyfunc
            yield OUTSIDE
    else:
        home = str(getattr(thing, "__module__", ""))
        if home == "builtins" and getattr(builtins, name, None) is not thing:
            yield OUTSIDE
        yield from _among(_BUILTINS if home == "builtins" else _MEMBERS, name)
        yield from _of_module(home)


def _of_module(name: str) -> Iterator[str]:
    top, *rest = name.lstrip("_").split(".") if name != "__future__" else [name]
    if top not in _HARMLESS:
        yield CHANCE if top in _CHANCY else OUTSIDE
    for part in rest:
        yield from _among(_MEMBERS, part)


def _among(table: dict[str, frozenset[str]], name: str) -> Iterator[str]:
    return (effect for effect, words in table.items() if name in words)

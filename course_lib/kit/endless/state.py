"""A picture of a value, exact enough that equal pictures behave alike."""

from collections import deque
from dataclasses import dataclass, field
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from course_lib.kit.effects import effects_in, effects_of
from course_lib.kit.endless.loops import codes, need
from course_lib.kit.inspection import Names

_PARTS, _BYTES = 10_000, 2**24  # a larger value counts as changed
_LIBRARY = (ModuleType, type, BuiltinFunctionType, FunctionType, np.ufunc, type(np.sum))


@dataclass
class Snapshot:
    form: tuple[object, ...]  # the type, and an array's shape
    content: list[object] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # the ids of what can change, its own first
    words: set[str] = field(default_factory=set)  # the names in its functions
    sets: bool = False


def picture(value: Any, names: Names) -> Snapshot:
    """Unproved for all but plain data, and functions that depend on nothing else."""
    shaped = isinstance(value, np.ndarray)
    result = Snapshot((value.dtype, value.shape) if shaped else (type(value),))
    todo, seen, size = [value], set(), 0
    while todo:
        thing = todo.pop()
        kind, parts = type(thing), []
        mark: object = None
        if thing is None or kind in (bool, int, str, bytes):
            mark = thing
        elif kind in (float, complex, range) or isinstance(thing, np.number | np.bool_):
            mark = thing.tobytes() if isinstance(thing, np.generic) else repr(thing)
        elif kind is tuple:
            mark, parts = len(thing), thing
        elif kind is np.ndarray and thing.base is not None:
            need(type(thing.base) is np.ndarray)
            offset = thing.ctypes.data - thing.base.ctypes.data
            mark, parts = (thing.dtype, thing.shape, thing.strides, offset), [thing.base]
        elif kind in (list, deque, set, frozenset, dict, np.ndarray) or _theirs(thing, names):
            result.places.append(id(thing))
            if id(thing) not in seen:
                seen.add(id(thing))
                size += getattr(thing, "nbytes", 0)
                mark, parts = _open(thing, result) if size <= _BYTES else (object(), [])
        else:
            need(isinstance(thing, _LIBRARY) and not effects_in(thing, names))
            mark = thing
        result.content += kind, mark
        if len(result.content) // 2 + len(todo) + len(parts) > _PARTS:
            result.content = [object()]
            break
        todo += parts
    return result


def _theirs(thing: object, names: Names) -> bool:
    return isinstance(thing, FunctionType) and (
        thing.__globals__ is names or thing.__module__ in (None, "__main__")
    )


def _open(thing: Any, result: Snapshot) -> tuple[object, Any]:
    """What something is by itself, and what it holds."""
    if isinstance(thing, np.ndarray):
        need(thing.dtype.kind in "biufc")
        return (thing.dtype, thing.shape, thing.strides, thing.tobytes()), []
    if isinstance(thing, dict):
        return len(thing), [*thing, *thing.values()]
    if not isinstance(thing, FunctionType):
        result.sets |= isinstance(thing, set)
        return (len(thing), getattr(thing, "maxlen", None)), thing
    code, names = thing.__code__, thing.__globals__
    words = {word for inner in codes(code) for word in inner.co_names}
    read = sorted(words & names.keys())
    need(not effects_of(code, dict.fromkeys(read)))
    result.words |= words | set(code.co_freevars)
    cells = thing.__closure__ or ()
    result.places += map(id, cells)
    held = [thing.__defaults__, thing.__kwdefaults__, vars(thing)]
    return code, [*held, *(cell.cell_contents for cell in cells), *(names[word] for word in read)]


def sharing(pictures: list[Snapshot]) -> list[int]:
    """Which parts of these values are one and the same object."""
    first: dict[int, int] = {}
    return [first.setdefault(place, len(first)) for one in pictures for place in one.places]

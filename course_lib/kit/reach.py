"""The global names that a notebook's code reads and sets, through its own functions too."""

import ast
import inspect
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

from course_lib.kit.imprints import imprint
from course_lib.kit.inspection import Names, instructions, members_of, wrapped_in
from course_lib.kit.silence import silence
from course_lib.kit.syntax import isolating_magic, names_in, parse_cell

Access = tuple[str, bool]  # a name, and whether it is set rather than read
_SETS = {"LOAD_NAME": False, "LOAD_GLOBAL": False, "STORE_NAME": True, "STORE_GLOBAL": True}


@lru_cache(maxsize=512)
def _accesses(code: CodeType) -> tuple[Access, ...]:
    return tuple((s.argval, _SETS[s.opname]) for s in instructions(code) if s.opname in _SETS)


def accesses_of(statements: Sequence[ast.stmt]) -> tuple[Access, ...]:
    """In the order in which Python makes them. Those of nested functions come last."""
    with suppress(SyntaxError, ValueError, RecursionError), silence():
        module, flags = ast.Module(list(statements), []), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return _accesses(compile(module, "<cell>", "exec", flags, dont_inherit=True))
    return ()


def names_set_by(statements: Sequence[ast.stmt]) -> list[str]:
    return list(dict.fromkeys(name for name, is_set in accesses_of(statements) if is_set))


def names_assigned(source: str) -> set[str]:
    """Those that a cell sets whenever it runs to its end."""
    tree = None if isolating_magic(source) else parse_cell(source)
    lines = (line for line in tree.body if isinstance(line, ast.Assign)) if tree else ()
    targets = (target for line in lines for target in line.targets)
    return {name for target in targets for name in names_in(target, ast.Store)}


def functions_in(thing: object, names: Names) -> list[FunctionType]:
    """The notebook's own: itself, or those that it wraps, or its methods."""
    found = [thing]
    for one in found:
        found += [new for new in _inside(one, names) if all(new is not old for old in found)]
        del found[200:]  # an object can claim to wrap another without end
    return [one for one in found if inspect.isfunction(one) and one.__globals__ is names]


def _inside(thing: object, names: Names) -> Iterator[object]:
    yield from wrapped_in(thing)
    yield from members_of(thing, names)
    if inspect.isfunction(thing):
        yield from filter(callable, thing.__defaults__ or ())
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # it has no value yet
                yield from filter(callable, [cell.cell_contents])


def names_read_by(thing: object, names: Names) -> list[str]:
    codes = (function.__code__ for function in functions_in(thing, names))
    return [name for code in codes for name, is_set in _accesses(code) if not is_set]


def reach(first: Iterable[str], names: Names, stop: Container[str] = ()) -> list[str]:
    """These names and all that their functions read in turn, but not inside those of `stop`."""
    found = list(dict.fromkeys(first))
    for name in found:
        if name not in stop:
            found += [
                n for n in dict.fromkeys(names_read_by(names.get(name), names)) if n not in found
            ]
    return found


def inputs_of(accesses: Sequence[Access], names: Names, stop: Container[str] = ()) -> list[str]:
    """What is read before it is set. A function reads its names where it is mentioned."""
    own: set[str] = set()
    found: dict[str, None] = {}
    for name, is_set in accesses:
        if is_set:
            own.add(name)
        elif name not in own and name not in found:
            found |= dict.fromkeys(n for n in reach([name], names, stop) if n not in own)
    return list(found)


def version_of(thing: object, names: Names) -> str:
    """It changes with a plain value or a function's code. Empty for anything else."""
    if functions := functions_in(thing, names):
        return imprint([[_steps(f.__code__), imprint(f.__defaults__)] for f in functions])
    return imprint(thing)


@lru_cache(maxsize=512)
def _steps(code: CodeType) -> str:
    steps = (step for step in instructions(code) if step.opname != "NOP")
    told = ((s.opname, getattr(s.argval, "co_name", s.argval)) for s in steps)
    return ascii((code.co_varnames, list(told)))

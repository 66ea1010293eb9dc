"""Find, in an answer's code and that of its helpers, a call that the exercise forbids."""

import builtins
import sys
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType

from course_lib.kit.inspection import Names, instructions, wrapped_in
from course_lib.kit.reach import functions_in, reach

_BY_TEXT = {"getattr", "eval", "exec", "__import__", "import_module", "__builtins__", "vars"}
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
_ALIASES = {"np": "numpy", "pd": "pandas"}


def forbidden_in(names: Names, name: str, forbid: Sequence[str], needs: Sequence[str]) -> str:
    """The first of `forbid` that it uses. What its `needs` use is their own exercise's affair."""
    reached = [one for one in reach([name], names, stop=needs) if one not in needs]
    functions = [f for one in reached for f in functions_in(names.get(one), names)]
    steps = [step for function in functions for step in instructions(function.__code__)]
    own = {step.argval for step in steps if step.opname == "STORE_ATTR"}
    own |= {function.__name__ for function in functions if "." in function.__qualname__}
    things = [names.get(one, vars(builtins).get(one)) for one in reached]
    things += [default for function in functions for default in function.__defaults__ or ()]
    things += [inner for thing in things for inner in wrapped_in(thing)]
    foreign = [thing for thing in things if not functions_in(thing, names)]
    used = {word for thing in foreign for word in _names_of(thing)}
    used |= {word for function in functions for word in _mentioned(function, names, own)}
    if not _BY_TEXT.isdisjoint([*used, *reached]):
        texts = (s.argval for s in steps if s.opname == "LOAD_CONST" and type(s.argval) is str)
        used |= {text.partition("(")[0] for text in texts}
    return next((word for word in forbid if _is_used(word, used, foreign)), "")


def _is_used(word: str, used: set[str], things: list[object]) -> bool:
    """`sort` is any library's, and any method. `np.sort` is that one, under whatever name."""
    owner, _, last = word.rpartition(".")
    top, dot, rest = owner.partition(".")
    owner = _ALIASES.get(top, top) + dot + rest
    if not owner or isinstance(vars(builtins).get(owner), type):  # as in `list.sort`
        return f".{last}" in used or (word == last and word in used)
    meant = getattr(sys.modules.get(owner), last, None)
    return f"{owner}.{last}" in used or any(meant is thing is not None for thing in things)


def _names_of(thing: object) -> list[str]:
    """A library's function or module: its own name, and those of the packages that hold it."""
    if isinstance(thing, ModuleType):
        return _packages(thing.__name__)
    home, name = (str(getattr(thing, key, "")) for key in ("__module__", "__name__"))
    is_method = home in ("", "None")
    return [f".{name}" if is_method else name, *_packages(home)] if callable(thing) else []


def _packages(module: str) -> list[str]:
    parts = module.lstrip("_").split(".")  # `heapq` has its functions from `_heapq`
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def _mentioned(function: FunctionType, names: Names, own: set[str]) -> Iterator[str]:
    """The modules that it imports, their members, and methods that are not the student's."""
    module, imported = "", dict[str, str]()
    for step in instructions(function.__code__):
        word = step.argval if isinstance(step.argval, str) else ""
        if step.opname == "IMPORT_NAME":
            yield from _packages(module := word)
        elif step.opname in _ATTRIBUTES and module:
            yield from (word, f"{module}.{word}")
            module = module if step.opname == "IMPORT_FROM" else f"{module}.{word}"
        elif step.opname in _ATTRIBUTES and word not in own:
            yield f".{word}"
        elif step.opname.startswith("STORE_") and module:
            imported[word] = module
        elif step.opname == "LOAD_GLOBAL" and isinstance(names.get(word), ModuleType):
            module = names[word].__name__
        else:
            module = imported.get(word, "") if step.opname.startswith("LOAD_") else ""

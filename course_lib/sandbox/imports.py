"""Tell the code that needs nothing but numpy, the self-check and the standard library."""

import re
import sys
from functools import lru_cache

from course_lib.kit.syntax import without_magics

_IMPORT = re.compile(r"\bfrom +(\S+) +import\b(.*)|\bimport +([^#;\n]*)")
_INDIRECT = re.compile(r"\b(?:__import__|importlib|exec|eval|get_ipython|runpy|pickle)\b|= *[%!]")
_LEAN = {"numpy", *sys.stdlib_module_names}


@lru_cache(maxsize=2048)
def is_lean(source: str) -> bool:
    """It may say no of lean code, which costs only time."""
    if _INDIRECT.search(source) or without_magics(source) != source:
        return False
    for origin, taken, modules in _IMPORT.findall(source):
        if origin == "course_lib.kit" and set(re.findall(r"\w+", taken)) <= {"check", "ready"}:
            continue
        if any(
            re.split(r"\W", one.strip())[0] not in _LEAN for one in (origin or modules).split(",")
        ):
            return False
    return True

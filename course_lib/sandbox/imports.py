"""What code imports that is worth importing once, before students' processes are forked."""

import re
import sys
from functools import lru_cache

from course_lib.kit.syntax import without_magics

_IMPORT = re.compile(r"\bfrom +(\S+) +import\b(.*)|\bimport +([^#;\n]*)")
_INDIRECT = re.compile(
    r"\b(?:__import__|importlib|exec|eval|get_ipython|runpy|pickle|(?:box)?plot|hist)\b|= *[%!]"
)
Libraries = frozenset[str]
ANYTHING = "matplotlib"  # stands for all that is neither numpy, the self-check nor Python's own
# These start no thread, and load their parts when first used: loading one early changes nothing.
_HEAVY = re.compile(
    r"pandas\b|(?:scipy|sklearn)\b(?:\.(?!experimental|conftest|test)[a-z]\w{2,30})?"
)
_MOST = 30
_LEAN = {"numpy", *sys.stdlib_module_names}


@lru_cache(maxsize=2048)
def libraries_of(source: str) -> Libraries:
    """It may name one that is not needed, or miss one: either costs only time."""
    found = {ANYTHING} if _INDIRECT.search(source) or without_magics(source) != source else set()
    for origin, taken, modules in _IMPORT.findall(source):
        if origin == "course_lib.kit" and set(re.findall(r"\w+", taken)) <= {"check", "ready"}:
            continue
        members = [f"{origin}.{word}" for word in re.findall(r"\w+", taken)]
        for name in (one.strip() for one in [*members, *(origin or modules).split(",")]):
            if heavy := _HEAVY.match(name):
                found.add(heavy[0])
            elif re.split(r"\W", name)[0] not in _LEAN:
                found.add(ANYTHING)
    return frozenset(sorted(found)[:_MOST])

"""The tiny constants that students add, to keep clear of log(0) or of 0 / 0."""

import re

from course_lib.kit.mending.program import Program

LARGEST_GUARD = 1e-6
_NUMBER = re.compile(r"(?<![\w.])(?:10(?:\.0)? \*\* \(?-(\d+)(?(1)\)?)|\d+(?:\.\d+)?e-\d+)")


def without_guards(program: Program) -> list[Program]:
    """With each constant of at most `LARGEST_GUARD` made too small to show."""

    def shrunk(text: str, new: str) -> str:
        def one(found: re.Match[str]) -> str:
            value = 10.0 ** -int(found[1][:3]) if found[1] else float(found[0])
            unopened = ")" * (found[0].count(")") - found[0].count("("))
            return new + unopened if float(new) < value <= LARGEST_GUARD else found[0]

        return _NUMBER.sub(one, text)

    others = (
        tuple(line._replace(text=shrunk(line.text, new)) for line in program)
        for new in ("1e-15", "1e-300")
    )
    return [other for other in others if other != program]

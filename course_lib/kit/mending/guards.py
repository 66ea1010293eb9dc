"""The tiny constants that students add, to keep clear of log(0) or of 0 / 0."""

import re

from course_lib.kit.inspection import LARGEST_GUARD
from course_lib.kit.mending.program import Line, Program, is_head, keyword_of

_NUMBER = re.compile(
    r"(?<![\w.])(?:10(?:\.0)? \*\* (?:-(?P<power>\d+)|\(-(?P<bracketed>\d+)\))"
    r"|1(?:\.0)? / 1(?P<zeros>0{6,})(?:\.0)?(?![\d.])"
    r"|(?P<literal>\d+(?:\.\d+)?e-\d+)|np\.finfo\((?:np\.|')float32'?\)\.eps)"
)
_SINGLE_PRECISION = 2**-23


def without_guards(program: Program, tiny: list[str]) -> list[Program]:
    """With each constant of at most `LARGEST_GUARD` made too small to show.

    `tiny` are the names of such constants, which another cell may set. A loop's own test is left
    alone: there, such a constant says when to stop.
    """
    loops = any(keyword_of(line.text) == "while" for line in program)

    outside = {name for name in tiny if not any(x.text.startswith(f"{name} = ") for x in program)}

    def shrunk(line: Line, new: str) -> Line:
        def one(found: re.Match[str]) -> str:
            power = found["power"] or found["bracketed"] or len(found["zeros"] or "")
            value = float(f"1e-{power}" if power else found["literal"] or _SINGLE_PRECISION)
            return new if float(new) < value <= LARGEST_GUARD else found[0]

        text = re.sub(r"(?<![\w.])\w+", lambda m: new if m[0] in outside else m[0], line.text)
        return line if loops and is_head(line) else line._replace(text=_NUMBER.sub(one, text))

    others = (tuple(shrunk(line, new) for line in program) for new in ("1e-15", "1e-300"))
    return [other for other in others if other != program]

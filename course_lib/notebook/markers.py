"""The markers around solutions, hidden tests and mark schemes, and what a student gets instead."""

import difflib
import re
from dataclasses import dataclass, field

from course_lib.kit.i18n import _
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import DEFINITIONS, names_set, statements

SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_MARKERS = [f"{edge} {kind}" for edge in ("BEGIN", "END") for kind in (SOLUTION, HIDDEN, SCHEME)]
_MARKER = re.compile(rf"\s*(?:#+|=+)\s*(BEGIN|END) ({SOLUTION}|{HIDDEN}|{SCHEME})\s*[#=]*\s*")


@dataclass
class Region:
    kind: str
    indent: str
    lines: list[str] = field(default_factory=list)


def split_regions(source: str) -> list[str | Region]:
    """Lines, and the regions between markers. Raises ValueError on a faulty marker."""
    parts: list[str | Region] = []
    region = None
    for line in source.split("\n"):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if _nearly_a_marker(line):
                raise ValueError(f"this looks like a mistyped marker: {line.strip()}")
            (region.lines if region else parts).append(line)
        elif marker[1] == "BEGIN" and not region:
            region = Region(marker[2], line[: len(line) - len(line.lstrip())])
            parts.append(region)
        elif marker[1] == "END" and region and region.kind == marker[2]:
            region = None
        else:
            raise ValueError(f"this marker has no partner: {line.strip()}")
    if region:
        raise ValueError(f"BEGIN {region.kind} has no END {region.kind}")
    return parts


def _nearly_a_marker(line: str) -> bool:
    if any(marker in line for marker in _MARKERS):
        return True
    words = " ".join(re.findall(r"[A-Z]+", line.upper()))
    if re.fullmatch(r"(BEGIN|START|END)( OF)?( THE)? ?(SOL|HIDDEN|MARK)\w*( \w+)?", words):
        return True
    marked = line.lstrip().startswith(("#", "=")) or line.isupper()
    return marked and bool(difflib.get_close_matches(words, _MARKERS, cutoff=0.84))


def without_secrets(source: str) -> str:
    parts = split_regions(source)
    lines = [part for part in parts if isinstance(part, str)]
    return source if len(lines) == len(parts) else "\n".join(lines).rstrip()


def solved(source: str) -> str:
    """A cell as a student who got it right would have it: with no markers, and no other secret."""
    parts = split_regions(source)
    kept = ([p] if isinstance(p, str) else p.lines * (p.kind == SOLUTION) for p in parts)
    return "\n".join(line for lines in kept for line in lines)


def stub(slot: Slot, is_variable: bool = False) -> str:
    """Only a function's stub raises, so that Run All reaches the end of a blank notebook.

    The cell of a variable to compute gives away none of the solution's other names.
    """
    parts = split_regions(slot.released)
    here = "# " + _("YOUR CODE HERE") if slot.is_code else _("YOUR ANSWER HERE")
    if not any(isinstance(part, Region) for part in parts):
        return f"{here}\n{slot.id} = None" if is_variable else here
    lines: list[str] = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
        elif not slot.is_code:
            lines.append(here)
        elif part.indent:
            nested = _inside_def(lines, part.indent)
            lines += [
                part.indent + here,
                part.indent + ("raise NotImplementedError()" if nested else "pass"),
            ]
        elif is_variable:
            is_new = slot.id in names_set("\n".join(part.lines)) - names_set("\n".join(lines))
            lines += [here, *[f"{slot.id} = None"] * is_new]
        else:
            code = "\n".join(part.lines)
            typed = not (slot.is_skipped or slot.is_graded or names_set(code, *DEFINITIONS))
            names = [
                name for s in statements(code) if s.kind != "import" for name in sorted(s.sets)
            ]
            lines += [f"{name} = None" for name in dict.fromkeys(names) if typed] or [here]
    return "\n".join(lines)


def _inside_def(lines: list[str], indent: str) -> bool:
    depth = len(indent)
    for line in reversed(lines):
        margin = len(line) - len(line.lstrip())
        if line.strip() and margin < depth and not line.lstrip().startswith(("#", ")")):
            if line.lstrip().startswith(("def ", "async def ")):
                return True
            depth = margin
    return False

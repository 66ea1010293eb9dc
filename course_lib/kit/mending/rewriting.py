"""Carry an edited program back into the student's cell, and leave all else as they wrote it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from course_lib.kit.mending.program import (
    NEW,
    Line,
    Program,
    Written,
    ends_of,
    is_head,
    tidied,
)

_TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|[\w.]*\de-\d+|\w+|[-+*/<>=!]=|\*\*|//|\S""")
_JOINS = re.compile(r"[-+*/<>=][\w(]|[\w)\]][-+*/<>=]")  # with no need of a space between


def rewritten(written: Written, program: Program) -> str:
    """The whole cell."""
    cell, indents = written.source.split("\n"), _indents(written, program)
    ends = ends_of(program)
    for start in reversed([n for n, line in enumerate(program) if not line.depth]):
        origin = program[start].origin
        lines = _definition(written, program[start : ends[start]], indents[start : ends[start]])
        cell[written.spans[origin][0] - 1 : written.ends[origin]] = lines
    return "\n".join(cell)


def _indent_of(written: Written, origin: int) -> str:
    text = written.source.split("\n")[written.spans[origin][0] - 1]
    return text[: len(text) - len(text.lstrip())]


def _indents(written: Written, program: Program) -> list[str]:
    """Each block keeps the indentation that it had, where that still fits."""
    indents, ends = [""] * len(program), ends_of(program)
    for index, head in enumerate(program):
        block = [n for n in range(index + 1, ends[index]) if program[n].depth == head.depth + 1]
        kept = (program[n] for n in block if program[n].origin != NEW)
        old = [
            _indent_of(written, x.origin) for x in kept if written.program[x.origin][0] == x.depth
        ]
        outer = indents[index]
        fitting = (one for one in old if one.startswith(outer) and one != outer)
        indent = next(fitting, outer + ("\t" if "\t" in outer else "    "))
        for n in block:
            indents[n] = indent
    return indents


def _definition(written: Written, lines: Program, indents: list[str]) -> Iterator[str]:
    cell, spans, first = written.source.split("\n"), written.spans, lines[0].origin
    origins = range(first, ends_of(written.program)[first])
    starts = [*(spans[n][0] for n in origins), written.ends[first] + 1]
    # Comments and the docstring follow the line above them, or the one above that if it is gone.
    below: dict[int, list[str]] = {}
    for origin, following in zip(origins, starts[1:], strict=True):
        holder = origin if any(line.origin == origin for line in lines) else max(below)
        below.setdefault(holder, []).extend(cell[spans[origin][1] : following - 1])

    def row(pair: tuple[Line, str]) -> int:
        return NEW if pair[0].origin == NEW else spans[pair[0].origin][1]

    for last, group in groupby(zip(lines, indents, strict=True), row):
        pairs = list(group)
        now, indent = [line for line, _ in pairs], pairs[0][1]
        before = [written.program[n] for n in origins if spans[n][1] == last]
        own = "\n".join(cell[spans[before[0].origin][0] - 1 : last]).lstrip() if before else ""
        if now == before:
            yield indent + own
        elif len(now) == len(before) == 1:
            yield indent + _patched(own, before[0].text, tidied(now[0]).text)
        elif len(now) == 2 and is_head(now[0]):
            yield f"{indent}{tidied(now[0]).text} {tidied(now[1]).text}"
        else:
            *above, final = (indent + tidied(line).text for line, indent in pairs)
            yield from (*above, final + own[_end_of_code(own) :])
        for line in now:
            yield from below.get(line.origin, ())


def _end_of_code(line: str) -> int:
    tokens = list(_TOKEN.finditer(line))
    return tokens[-2].end() if tokens[1:] and tokens[-1][0].startswith("#") else len(line)


def _patched(own: str, old: str, new: str) -> str:
    """The student's `own` spelling of a line, with its comment, changed from `old` to `new`."""
    end = _end_of_code(own)
    patched = carried(own[:end], old, new)
    return (patched if tidied(Line(0, patched)).text == new else new) + own[end:]


def carried(line: str, old: str, new: str) -> str:
    """Make in `line` the change from `old` to `new`; "" if it lacks what that change touches."""
    theirs, before, after = (list(_TOKEN.finditer(text)) for text in (line, old, new))
    words = [[token[0] for token in tokens] for tokens in (theirs, before, after)]
    same = SequenceMatcher(None, words[1], words[0], autojunk=False).get_matching_blocks()
    starts = {a + n: theirs[b + n].start() for a, b, size in same for n in range(size)}
    ends = {a + n + 1: theirs[b + n].end() for a, b, size in same for n in range(size)}
    starts[len(before)], ends[0] = len(line), 0
    changes = SequenceMatcher(None, words[1], words[2], autojunk=False).get_opcodes()
    for _, i, j, k, m in (change for change in reversed(changes) if change[0] != "equal"):
        # With the spaces around it, as far as the next token on either side if `line` has that.
        if i in ends:
            start, first = ends[i], after[k - 1].end() if k else 0
        else:
            start, first = starts.get(i, -1), after[k].start() if after[k:] else len(new)
        if j in starts:
            end, last = starts[j], after[m].start() if after[m:] else len(new)
        else:
            end, last = ends.get(j, -1), after[m - 1].end() if m else 0
        if not 0 <= start <= end:
            return ""
        left, text, right = line[:start], new[first:last], line[end:]
        if " " not in line[start:end] and start < end:  # they write without spaces
            text = text.lstrip() if _JOINS.match(left[-1:] + text.lstrip()[:1]) else text
            text = text.rstrip() if _JOINS.match(text.rstrip()[-1:] + right[:1]) else text
        line = left + text + right
    return line

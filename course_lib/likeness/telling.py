"""A pair's evidence in words, and the page that shows their cells side by side."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from course_lib.likeness.pairing import Couple, Likeness
from course_lib.likeness.portraits import Portrait, Sign
from course_lib.likeness.prose import passages, runs_of_words, sentences_of, words_in
from course_lib.reports.render import render
from course_lib.wording import count

_MOST_PAIRS, _MOST_CELLS, _LONGEST = 300, 3, 6000
Stretch = tuple[str, bool]  # of a cell's text, and whether it is shared


def evidence_of(couple: Couple) -> str:
    return " ".join([*map(_sentence, couple.likenesses), _in_support(couple)]).strip()


def _in_support(couple: Couple) -> str:
    told = {one.aspect[1] for one in couple.likenesses if one.aspect[0] is Sign.STRUCTURE}
    rest = ", ".join(where for where in couple.alike if where not in told)
    return f"Also alike, which alone would say nothing: {rest}." * bool(rest)


def _sentence(likeness: Likeness) -> str:
    (sign, where), shared, others = likeness.aspect, likeness.shared, likeness.others
    listed = ", ".join(str(one)[:80] for one in shared[:3])
    if sign in (Sign.TEXT, Sign.COMMENT):
        found = [*map(words_in, passages(shared))]
        words = sum(map(len, found))
        listed = f"{words} words, such as “{' '.join(max(found, key=len)[:12])[:200]}”"
    manner = f", with the same {' and '.join(likeness.manner)}" * bool(likeness.manner)
    what = {
        Sign.STRUCTURE: f"{count(len(shared), 'statement')} of the same structure{manner}",
        Sign.NAMES: f"the same names ({listed})",
        Sign.MISTAKE: "the same wrong results, from no known mistake",
        Sign.TYPED: f"the same wrong value ({listed})",
        Sign.COMMENT: f"The same comments: {listed}",
        Sign.TEXT: f"the same {listed}",
        Sign.CELL_ID: f"Added cells with the same random ids ({listed})",
        Sign.RUN: f"Outputs of one and the same run ({listed})",
        Sign.OUTPUT: f"the same output, where it differs at each run ({listed})",
    }[sign]
    rest = f"also in {count(others, 'other hand-in')}" if others else "in no other hand-in"
    return f"{f'In {where}, ' * bool(where)}{what}; {rest}."


@dataclass(frozen=True)
class SideBySide:
    """Some likenesses of a pair, and the cells that they are in."""

    sentences: list[str]
    sides: list[list[list[Stretch]]]  # for each of the two, their cells
    is_code: bool


def evidence_page(assignment: str, couples: list[Couple], class_: list[Portrait]) -> str:
    shown = [(one, [*_exhibits(one)], _in_support(one)) for one in couples[:_MOST_PAIRS]]
    size, total = len(class_), len(couples)
    return render("similar.html", assignment=assignment, couples=shown, size=size, total=total)


def _exhibits(couple: Couple) -> Iterator[SideBySide]:
    groups: dict[tuple[str, bool], list[Likeness]] = {}
    for likeness in couple.likenesses:
        sign, where = likeness.aspect
        groups.setdefault((where or sign, sign is not Sign.TEXT), []).append(likeness)
    for (_, is_code), likenesses in groups.items():
        sides = [_cells(one, likenesses) for one in (couple.first, couple.second)]
        yield SideBySide([*map(_sentence, likenesses)], sides, is_code)


def _cells(portrait: Portrait, likenesses: list[Likeness]) -> list[list[Stretch]]:
    lines: dict[str, set[int]] = {}
    for likeness in likenesses:
        for spot in map(portrait.features[likeness.aspect].__getitem__, likeness.shared):
            lines.setdefault(spot.cell, set()).update(spot.lines)
    runs = {run for one in likenesses if one.aspect[0] is Sign.TEXT for run in one.shared}
    cells = [(cell[:_LONGEST], marked) for cell, marked in lines.items()][:_MOST_CELLS]
    return [
        [(part, not runs.isdisjoint(runs_of_words(part))) for part in sentences_of(cell)]
        if runs
        else [(line, number in marked) for number, line in enumerate(io.StringIO(cell), 1)]
        for cell, marked in cells
    ]

"""What a correction changed, in words for the student."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from course_lib.kit.i18n import _, language
from course_lib.notebook.cells import Notebook
from course_lib.notebook.matching import match
from course_lib.notebook.pieces import Piece, words
from course_lib.notebook.skeleton import Slot, is_added
from course_lib.work.workbook import Workbook

_CONTEXT, _MOST, _LONGEST = 3, 3, 90  # words around a change; changes for a title; characters


def changes(book: Workbook, before: Notebook | None) -> list[str]:
    """A line for each title under which the release differs from the one that the copy had."""
    old = replace(book, release=before or book.notebook)
    pieces = match(book.skeleton, [slot.cell for slot in old.skeleton.slots])
    earlier = {piece.slot: piece for piece in pieces}
    slots = {id(slot.cell): (index, slot) for index, slot in enumerate(old.skeleton.slots)}
    answered = {
        p.slot
        for p in book.pieces()
        if p.slot is not None and p.differs_from(book.skeleton.slots[p.slot])
    }
    found: dict[str, list[str]] = defaultdict(list)
    for index, slot in enumerate(book.skeleton.slots):
        if is_added(slot.cell):
            continue
        if not (piece := earlier.get(index)):
            found[book.heading(index)] += _novelty(slot)
        elif before or book.is_given(piece):
            found[book.heading(index)] += _differences(
                piece, slots[id(piece.cell)][1], slot, index in answered
            )
    for piece in (piece for piece in pieces if piece.slot is None):
        index, slot = slots[id(piece.cell)]
        if slot.is_answer or (not slot.is_code and (before or book.is_given(piece))):
            found[old.heading(index)].append(
                _("no longer asked") if slot.is_answer else _("text removed")
            )
    return [_line(title, [*dict.fromkeys(said)]) for title, said in found.items() if said]


def _novelty(slot: Slot) -> list[str]:
    if slot.is_answer or not slot.is_code:
        return [_("a new question") if slot.is_answer else _("new text")]
    return [] if slot.is_check or slot.is_test else [_("a new cell")]


def _differences(piece: Piece, was: Slot, now: Slot, is_answered: bool) -> Iterator[str]:
    """Code by lines, and text by words."""
    if was.is_graded and was.points != now.points:
        points = f"{now.points:g}".replace(".", "," if language() == "fr" else ".")
        yield _("now out of {points}").format(points=points)
    old, new = (
        _lines(text) if now.is_code else words(text) for text in (piece.source, now.released)
    )
    groups = SequenceMatcher(None, old, new).get_grouped_opcodes(0 if now.is_code else _CONTEXT)
    if old != new and now.is_answer and now.is_code and is_answered:
        yield _("the code that you were given has changed, so look at your answer")
    for group in groups if old != new else ():
        (_kind, i, _j, start, _end), (_kind, _i, j, _start, end) = group[0], group[-1]
        gone, come = _quote(old[i:j]), _quote(new[start:end])
        text = (
            _("`{old}` is now `{new}`")
            if gone and come
            else _("`{new}` is added")
            if come
            else _("`{old}` is removed")
        )
        yield text.format(old=gone, new=come)


def _lines(code: str) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in code.split("\n") if line.strip())


def _quote(some: Sequence[str]) -> str:
    text = " ".join(some).replace("`", "")
    return textwrap.shorten(text, _LONGEST, placeholder=" …") if text else ""


def _line(title: str, said: list[str]) -> str:
    whole = [text for text in said if text in (_("a new question"), _("no longer asked"))]
    shown = ", ".join(whole or said[:_MOST] + ["…"] * (len(said) > _MOST))
    return f"{title} — {shown}" if title else shown

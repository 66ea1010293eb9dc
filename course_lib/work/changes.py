"""What a correction changed, in words for the student."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from course_lib.kit.i18n import _
from course_lib.notebook.cells import Notebook, text_of
from course_lib.notebook.pieces import words
from course_lib.notebook.skeleton import Slot, is_added
from course_lib.work.manifest import fingerprint
from course_lib.work.workbook import Workbook

_CONTEXT, _MOST, _LONGEST = 2, 3, 90  # words around a change; changes for a title; characters


def changes(book: Workbook, before: Notebook | None) -> list[str]:
    """A line for each title under which the release differs from the one that the copy had."""
    old = replace(book, release=before or book.notebook)
    was = {slot.cell.get("id"): slot for slot in old.skeleton.slots}
    found: dict[str, list[str]] = defaultdict(list)
    for index, slot in enumerate(book.skeleton.slots):
        earlier = was.pop(slot.cell.get("id"), None)
        if is_added(slot.cell):
            continue
        if not earlier:
            found[book.heading(index)] += [_("a new question")] if slot.is_answer else []
        elif before or _is_given(earlier, book):
            found[book.heading(index)] += _differences(earlier, slot)
        if not earlier and not (slot.is_code or slot.is_answer):
            found[book.heading(index)].append(_("new text"))
        elif not earlier and not (slot.is_answer or slot.is_check or slot.is_test):
            found[book.heading(index)].append(_("a new cell"))
    for index, slot in enumerate(old.skeleton.slots):
        if slot.cell.get("id") in was and slot.is_answer and slot.id not in _asked(book):
            found[old.heading(index)].append(_("no longer asked"))
        elif slot.cell.get("id") in was and _is_given(slot, book):
            found[old.heading(index)] += [] if slot.is_code else [_("text removed")]
    return [_line(title, [*dict.fromkeys(said)]) for title, said in found.items() if said]


def _asked(book: Workbook) -> set[str]:
    return {slot.id for slot in book.skeleton.slots}


def _is_given(slot: Slot, book: Workbook) -> bool:
    return fingerprint(slot.cell.get("id"), text_of(slot.cell)) in book.given


def _differences(was: Slot, now: Slot) -> Iterator[str]:
    if was.points != now.points:
        yield _("its points are now {points:g}").format(points=now.points)
    old, new = words(was.released), words(now.released)
    for group in (
        SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT) if old != new else ()
    ):
        (_kind, i, _j, start, _end), (_kind, _i, j, _start, end) = group[0], group[-1]
        yield _("`{old}` is now `{new}`").format(old=_quote(old[i:j]), new=_quote(new[start:end]))


def _quote(some: tuple[str, ...]) -> str:
    return textwrap.shorten(" ".join(some).replace("`", ""), _LONGEST, placeholder=" …") or "…"


def _line(title: str, said: list[str]) -> str:
    shown = ", ".join(said[:_MOST] + ["…"] * (len(said) > _MOST))
    return f"{title} — {shown}" if title else shown

"""What a student's notebook showed around an answer: the plots and figures that it speaks of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from course_lib.kit.plots.outputs import alt_of
from course_lib.marking.briefs import Brief
from course_lib.notebook.attachments import bitmap
from course_lib.notebook.cells import joined, mapping
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.stills import is_moving

_LONGEST_OUTPUT = 3000
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_SECTION = re.compile(r"(?m)^##? ")


@dataclass(frozen=True)
class Exhibit:
    """One output: a picture's address with its description, or a text alone."""

    picture: str = ""
    text: str = ""


@dataclass(frozen=True)
class Showing:
    """Nearest first."""

    near: tuple[Exhibit, ...] = ()  # what a code answer printed, then its section's experiments
    earlier: tuple[Exhibit, ...] = ()  # the plots of the section before

    @classmethod
    def of(cls, brief: Brief, slots: list[Slot]) -> Self:
        wanted = (brief.answer or brief.slot).id
        if (at := next((i for i, slot in enumerate(slots) if slot.id == wanted), None)) is None:
            return cls()
        tops = [0, 0, *(i for i in range(at) if _begins_section(slots[i]))]
        printed = _printed(slots, at) if slots[at].is_code else ()
        if not brief.is_by_hand:
            return cls(printed)
        earlier = _experiments(slots[tops[-2] : tops[-1]])
        return cls(
            printed + _experiments(slots[tops[-1] : at]), (*(e for e in earlier if e.picture),)
        )

    @property
    def pictures(self) -> tuple[str, ...]:
        return tuple(one.picture for one in self.near if one.picture)


def _begins_section(slot: Slot) -> bool:
    return not (slot.is_code or slot.is_answer) and bool(_SECTION.search(slot.released))


def _printed(slots: list[Slot], at: int) -> tuple[Exhibit, ...]:
    """By its own cell, and by the course's read-only cells down to the next answer."""
    ends = (i for i in range(at + 1, len(slots)) if slots[i].is_answer or _begins_section(slots[i]))
    near = [
        s for s in slots[at : next(ends, len(slots))] if s.id and not (s.is_check or s.exercise)
    ]
    return tuple(exhibit for slot in near for exhibit in exhibits_of(slot))


def _experiments(slots: list[Slot]) -> tuple[Exhibit, ...]:
    """Of other cells, only pictures. Where a cell has text too, that may be their captions."""
    found: list[Exhibit] = []
    for slot in (slot for slot in reversed(slots) if slot.is_skipped or not slot.id):
        own = [one for one in exhibits_of(slot) if one.picture or slot.is_skipped]
        found += own[::-1] if all(one.picture for one in own) else own
    return tuple(found)


def exhibits_of(slot: Slot) -> Iterator[Exhibit]:
    for output in map(mapping, slot.cell.get("outputs") or ()):
        if is_moving(data := mapping(output.get("data"))):
            continue  # an explorer's saved picture is its first, not what the student saw
        pictures = ("".join(joined(data.get(kind)).split()) for kind in ("image/png", "image/jpeg"))
        if found := next(filter(None, map(bitmap, pictures)), None):
            alt = alt_of(data)[:_LONGEST_OUTPUT]
            yield from (Exhibit(f"data:{kind};base64,{code}", alt) for kind, code in found.items())
        elif "ename" in output:
            yield Exhibit(text=f"{output['ename']}: {output.get('evalue')}"[:_LONGEST_OUTPUT])
        elif output.get("name") != "stderr":
            text = joined(output.get("text") or data.get("text/plain")).strip("\n")
            is_still = output.get("output_type") == "display_data" and re.match(r"[\w<]", text)
            if text and not is_still:  # the words of a widget, a bar or a figure; not of a card
                yield Exhibit(text=_COLOURS.sub("", text)[:_LONGEST_OUTPUT])

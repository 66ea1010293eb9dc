"""The cells of a hand-in, and how their texts compare with the release's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from course_lib.notebook.cells import mapping, text_of
from course_lib.notebook.links import unlinked
from course_lib.notebook.skeleton import Slot

_MOST_WORDS = 2000  # that are compared


@dataclass(eq=False)
class Piece:
    """One cell of a hand-in."""

    cell: Mapping[str, object]
    source: str
    is_code: bool
    grade_id: str = ""
    slot: int | None = None  # where it belongs; None for a cell of the student's own
    by: str = ""  # what told: "tag", "id", "text", "names" or "place"
    after: int = -1  # the slot of the nearest placed cell above it
    under: int | None = None  # the answer in whose place it stands
    mended: str = ""  # what had happened to it: "merged", "split" or "reused"
    tangled: bool = False  # it was joined from parts that may not have belonged together
    copy_of: int | None = None  # the answer whose tag it bore in another's place
    foreign: bool = False  # it is of another release, or another notebook
    withdrawn: bool = False  # it is of a question that the release no longer asks

    @classmethod
    def of(cls, cell: Mapping[str, object]) -> Piece:
        grade_id = mapping(mapping(cell.get("metadata")).get("nbgrader")).get("grade_id")
        source = text_of(cell).replace("\r\n", "\n").encode(errors="replace").decode()
        is_code = cell.get("cell_type") == "code"
        return cls(cell, source, is_code, grade_id if isinstance(grade_id, str) else "")

    @property
    def ids(self) -> list[str]:
        """Colab keeps a cell's id in its metadata."""
        found = self.cell.get("id"), mapping(self.cell.get("metadata")).get("id")
        return [id for id in found if isinstance(id, str)]

    @property
    def at(self) -> int | None:
        """Its slot, or else that of the answer in whose place it stands."""
        return self.under if self.slot is None else self.slot

    @property
    def code(self) -> str:
        """Its source as code, even if the cell was turned into Markdown and fenced."""
        if self.is_code:
            return self.source
        return "\n".join(line for line in self.source.split("\n") if not line.startswith("```"))

    def differs_from(self, slot: Slot) -> bool:
        return not same_text(self.source, slot.released)


def free_slots(slots: Sequence[Slot], pieces: Sequence[Piece]) -> list[int]:
    return sorted(set(range(len(slots))) - {piece.slot for piece in pieces})


def words(text: str) -> tuple[str, ...]:
    """A link that the kit has dropped is no edit by the student."""
    return tuple(unlinked(text).split())


def same_text(one: str, other: str) -> bool:
    return one == other or words(one) == words(other)


def _compared(one: str, other: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, words(one)[:_MOST_WORDS], words(other)[:_MOST_WORDS])


def is_alike(text: str, released: str) -> bool:
    """Could this be the released text as it was before a correction?"""
    if not len(released) / 2 <= len(text) <= len(released) * 2:
        return False
    compared = _compared(released, text)
    return compared.quick_ratio() >= 0.7 and compared.ratio() >= 0.7


def says_more(text: str, released: str) -> bool:
    """Does it hold words of its own, beyond a word or two that were corrected?"""
    changes = (change for change in _compared(released, text).get_opcodes() if change[0] != "equal")
    return any(to - start > min(j - i, 3) for _, i, j, start, to in changes)

"""Rebuild a hand-in on the release: the student's answers and own cells, the instructor's rest."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import quote

from course_lib.kit.i18n import N_
from course_lib.notebook.attachments import illustrated
from course_lib.notebook.cells import Cell, Notebook, Output, mapping
from course_lib.notebook.doubts import Doubts
from course_lib.notebook.links import unlinked
from course_lib.notebook.notes import Note
from course_lib.notebook.pieces import Piece, same_text, says_more
from course_lib.notebook.sanitise import Room, inert_markdown, inert_outputs
from course_lib.notebook.skeleton import Skeleton, Slot, is_added
from course_lib.notebook.statements import is_whole, statements

TWICE = N_("These cells were there more than once; the last version counts: {cells}.")
_NOTES = {
    "twice": TWICE,
    "split": N_("These answers were in several cells and were joined: {cells}."),
    "merged": N_("These answers shared a cell with other text and were set apart: {cells}."),
    "reused": N_("These answers were found in a copy of another question's cell: {cells}."),
    "gone": N_("These cells were missing and were put back: {cells}."),
    "retyped": N_("These cells had changed type and were changed back: {cells}."),
    "untagged": N_(
        "These answers had lost their tags and were found by content or place: {cells}."
    ),
    "edited": N_(
        "These read-only cells differed from the latest release and were restored: {cells}."
    ),
    "elsewhere": N_("These answers were taken from outside their own cell: {cells}."),
}


@dataclass
class Entry:
    """One cell of the repaired notebook."""

    source: str
    is_code: bool
    slot: Slot | None = None  # None for a cell that the student added
    own: bool = True  # the student wrote it
    handed_in: Mapping[str, object] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list)
    unsure: Note | None = None  # why a point that it loses may not be the student's doing
    disputed: bool = False  # another notebook of the hand-in answers otherwise
    replaced: bool = False  # a copy of an answer cell, of which a later version counts

    @property
    def blank(self) -> bool:
        untouched = self.slot is not None and same_text(self.source, self.slot.released)
        return untouched or not self.source.strip()

    @property
    def skipped(self) -> bool:
        return self.slot is not None and self.slot.is_skipped


@dataclass
class Repaired:
    skeleton: Skeleton
    entries: list[Entry]
    repairs: list[Note]

    def answers(self) -> dict[str, str]:
        """What the student wrote in each answer cell that is not blank."""
        return {
            e.slot.id: e.source for e in self.entries if e.slot and e.slot.is_answer and not e.blank
        }

    def notebook(self, limits: Room) -> Notebook:
        """As nbgrader keeps it in `autograded/`."""
        cells = []
        for number, entry in enumerate(self.entries):
            if entry.slot and is_added(entry.slot.cell):
                continue
            cell: Cell = {"cell_type": "code" if entry.is_code else "markdown", "metadata": {}}
            cell |= entry.slot.cell if entry.slot else {}
            cell |= {"id": f"cell-{number}", "source": entry.source}
            if entry.is_code:
                outputs = entry.handed_in.get("outputs") if entry.skipped else entry.outputs
                cell |= {"outputs": inert_outputs(outputs, limits), "execution_count": None}
            elif entry.own:
                attached = mapping(entry.handed_in.get("attachments"))
                text, pictures = illustrated(
                    entry.source, {**cell.get("attachments", {}), **attached}
                )
                cell["source"] = inert_markdown(text, pictures)
                if pictures:
                    cell["attachments"] = dict(pictures)
            cells.append(cell)
        metadata = self.skeleton.metadata
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def repair(skeleton: Skeleton, pieces: list[Piece], gather: bool = True) -> Repaired:
    """Without `gather`, nothing is moved from the student's own cells into an answer."""
    return _Repair(skeleton, pieces, gather).run()


class _Repair:
    def __init__(self, skeleton: Skeleton, pieces: list[Piece], gather: bool) -> None:
        self.skeleton, self.pieces, self.gather = skeleton, pieces, gather
        self.order = {piece: number for number, piece in enumerate(pieces)}
        self.found: dict[str, list[str]] = defaultdict(list)
        self.placed: dict[int | None, list[Piece]] = defaultdict(list)
        self.added: dict[int, list[Piece]] = defaultdict(list)
        for piece in pieces:
            (self.added[piece.after] if piece.slot is None else self.placed[piece.slot]).append(
                piece
            )

    def run(self) -> Repaired:
        slots = self.skeleton.slots
        parts = [self._fill(index, slot) for index, slot in enumerate(slots)]
        entries = [_own(piece) for piece in self.added[-1]]
        for index, part in enumerate(parts):
            entries += part + [_own(piece) for piece in self.added[index]]
        answers = {i: e for i in self.skeleton.sections for e in parts[i] if e.slot}
        added = [piece for pieces in self.added.values() for piece in pieces]
        doubts = Doubts(self.skeleton, self.pieces, self.placed, added)
        for index, entry in answers.items():
            if self.gather:
                self._look_elsewhere(entry, index)
            entry.unsure = doubts.on(index, entry.source, entry.blank) if self.pieces else None
        notes = [
            Note(message, {"cells": ", ".join(dict.fromkeys(self.found[kind]))})
            for kind, message in _NOTES.items()
            if self.found[kind]
        ]
        order = list(
            dict.fromkeys(p.slot for p in self.pieces if p.slot is not None and p.by == "tag")
        )
        if order != sorted(order):
            notes.append(Note(N_("Some cells had been moved and were put back in order.")))
        return Repaired(self.skeleton, entries, notes)

    def _fill(self, index: int, slot: Slot) -> list[Entry]:
        pieces = self.placed[index]
        name = slot.id or slot.cell.get("id", str(index + 1))
        changed = [piece for piece in pieces if piece.differs_from(slot)]
        scratch = changed[_last_version(slot, changed) + 1 :]
        for kind in _accidents(slot, [p for p in pieces if p.mended or p not in scratch]):
            self.found[kind].append(name)
        if slot.is_written:
            return [self._written_answer(index, slot)]
        if slot.is_answer:
            return self._code_answer(index, slot, changed)
        given = Entry(slot.master, slot.is_code, slot, own=False)
        given.handed_in = pieces[-1].cell if pieces else {}
        if not changed:
            return [given]
        if slot.is_locked:
            self.found["edited"].append(name)
        if not slot.is_code:
            self._keep_remarks(index, slot, changed)
            return [given]
        if not slot.is_locked:  # examples and experiments are there to be played with
            last = changed.pop()
            return [*map(_own, changed), Entry(last.code, True, slot, handed_in=last.cell)]
        self._keep_remarks(index, slot, [piece for piece in changed if not is_whole(piece.code)])
        extra = self._definitions_added(slot, changed)
        return [*extra, given] if slot.is_test else [given, *extra]

    def _code_answer(self, index: int, slot: Slot, pieces: list[Piece]) -> list[Entry]:
        """Of several copies or halves, the last that holds the answer takes the slot."""
        if not pieces:
            untouched = self.placed[index][-1].cell if self.placed[index] else {}
            return [Entry(slot.released, True, slot, handed_in=untouched)]
        entries = [Entry(piece.code, True, handed_in=piece.cell) for piece in pieces]
        last = _last_version(slot, pieces)
        entries[last].slot = slot
        for entry in entries[:last]:
            entry.replaced = True
        return entries

    def _written_answer(self, index: int, slot: Slot) -> Entry:
        """All its copies and parts, with the student's text that stands right beside them."""
        placed = self.placed[index]
        beside = [p.after for p in self.pieces if p.slot is None and p.under == index]
        gaps = dict.fromkeys([index - 1, index, *beside] if self.gather else [])
        everything = placed + [piece for gap in gaps for piece in self._take_text(gap)]
        everything.sort(key=lambda piece: self.order.get(piece, -1))
        pieces = [p for p in everything if p.source.strip() and p.differs_from(slot)]
        if any(piece not in placed for piece in pieces) or len({p.source for p in pieces}) > 1:
            self.found["split" if len(pieces) > 1 else "elsewhere"].append(slot.id)
        pictures = {
            name: bundle
            for piece in everything
            for name, bundle in mapping(piece.cell.get("attachments")).items()
            if name not in slot.cell.get("attachments", {}) or pieces
        }
        texts = [piece.source for piece in pieces]
        texts = texts or [f"![](attachment:{quote(name, errors='replace')})" for name in pictures]
        source = "\n\n".join(dict.fromkeys(texts)) or slot.released
        return Entry(source, False, slot, handed_in={"attachments": pictures})

    def _take_text(self, index: int) -> list[Piece]:
        """The student's text below a slot, down to what may be another release's question."""
        next_is_there = bool(self.placed[index + 1]) or index + 1 in self.skeleton.sections

        def is_theirs(piece: Piece) -> bool:
            return not piece.foreign and (next_is_there or not piece.source.startswith("#"))

        taken = list(takewhile(is_theirs, (p for p in self.added[index] if not p.is_code)))
        self.added[index] = [piece for piece in self.added[index] if piece not in taken]
        return taken

    def _keep_remarks(self, index: int, slot: Slot, pieces: list[Piece]) -> None:
        """What a student wrote into a cell of the course becomes a cell of their own below it."""
        given = [line for line in unlinked(slot.released).split("\n") if line.strip()]
        remark = unlinked("\n".join(dict.fromkeys(piece.source for piece in pieces)))
        is_theirs = all(line in remark for line in given)  # else it may be an older release's
        if not is_theirs and not (self._asks_in_vain(index) and says_more(remark, slot.released)):
            return
        for line in given:
            remark = remark.replace(line, "", 1)
        if remark.strip():
            kept = Piece(pieces[-1].cell, remark.strip(), False, after=index, foreign=not is_theirs)
            self.added[index].insert(0, kept)

    def _asks_in_vain(self, index: int) -> bool:
        """Is this slot beside an answer cell that holds nothing?"""
        return any(
            not any(piece.differs_from(self.skeleton.slots[i]) for piece in self.placed[i])
            for i, section in self.skeleton.sections.items()
            if index in section or index == i + 1
        )

    def _definitions_added(self, slot: Slot, pieces: list[Piece]) -> list[Entry]:
        """An import or an answer that was typed into a read-only cell."""
        given = {statement.source for statement in statements(slot.released)}
        typed = {name for other in self.skeleton.slots for name in other.variables}
        kinds = ("import", "function") + (() if slot.is_test else ("class", "constant"))
        new = [
            statement.source
            for piece in pieces
            for statement in statements(piece.code)
            if statement.source not in given and (statement.kind in kinds or statement.sets & typed)
        ]
        return [Entry("\n".join(new), True)] if new else []

    def _look_elsewhere(self, entry: Entry, index: int) -> None:
        """What an answer cell leaves open, the student may have written in another."""
        slot = self.skeleton.slots[index]
        texts = [self._text_for(name, index) for name in sorted(slot.open_in(entry.source))]
        if found := [text for text in dict.fromkeys(texts) if text]:
            entry.source = "\n\n".join(found if entry.blank else [entry.source, *found])
            self.found["elsewhere"].append(slot.id)

    def _text_for(self, name: str, index: int) -> str:
        """The last in a cell of code, or else in a text; not one that the course itself gives."""
        for piece in sorted(self.pieces, key=lambda piece: piece.is_code)[::-1]:
            given = "" if piece.slot is None else self.skeleton.slots[piece.slot].released
            if name in piece.source and piece.source != given and not piece.withdrawn:
                text = self.skeleton.slots[index].text_for(name, piece.code)
                if text not in given and self.skeleton.may_answer(index, name, piece.at):
                    return text
        return ""


def _last_version(slot: Slot, pieces: list[Piece]) -> int:
    """A copy that only imports or calls the function is no attempt at it, if another is."""

    def rank(number: int) -> tuple[bool, bool, int]:
        code = pieces[number].code
        holds = slot.open_in(code) != slot.names
        setting = [s for s in statements(code) if s.sets & slot.functions]
        uses = [s for s in setting if s.kind == "import" or (not s.inert and s.sets & s.reads)]
        return holds, holds and (not uses or uses != setting), number

    return max(range(len(pieces)), key=rank, default=0)


def _accidents(slot: Slot, pieces: list[Piece]) -> list[str]:
    """An answer that is gone is not among them: putting back a blank mends nothing."""
    happened = {
        "twice": len(pieces) > 1 and slot.id and slot.is_code and not any(p.mended for p in pieces),
        "retyped": (slot.id or slot.is_code) and any(p.is_code != slot.is_code for p in pieces),
        "untagged": slot.is_answer and any(p.by != "tag" and not p.mended for p in pieces),
        "gone": not (pieces or slot.is_answer)
        and (slot.id or slot.is_code and not slot.is_skipped),
    }
    mended = [piece.mended for piece in pieces if piece.mended and slot.is_answer]
    return [kind for kind, did in happened.items() if did] + mended


def _own(piece: Piece) -> Entry:
    return Entry(piece.source, piece.is_code, handed_in=piece.cell)

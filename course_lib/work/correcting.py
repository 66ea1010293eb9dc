"""A student's copy, moved onto a corrected release."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from difflib import SequenceMatcher
from typing import cast

from course_lib.kit.i18n import _
from course_lib.notebook.cells import Cell, Notebook, mapping, text_of
from course_lib.notebook.pieces import same_text
from course_lib.notebook.repair import Entry, repair
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.notebook.statements import statements
from course_lib.work.manifest import STAMP, fingerprint, fingerprints, first_fingerprints, stamp_of
from course_lib.work.workbook import WITHDRAWN, Workbook


def corrected(book: Workbook, before: Notebook | None) -> Notebook:
    """`before` is the release that the copy was made from, if that is known."""
    if not before:
        return _rebuilt(book, _likely_release(book), {})
    had, slots = fingerprints(before["cells"]), Skeleton.of("", before, {}).slots
    # Only on its own release can a remark typed into a statement be told from the statement.
    tidy = _rebuilt(replace(book, release=before), had, {})
    return _rebuilt(replace(book, notebook=tidy), had, {slot.id: slot for slot in slots})


def _likely_release(book: Workbook) -> Set[str]:
    """This one, if the copy has all its cells and none of another; else version 0.1.0's."""
    release, cells = [slot.cell for slot in book.skeleton.slots], book.notebook["cells"]
    is_whole = {cell.get("id") for cell in release} <= {cell.get("id") for cell in cells}
    is_current = is_whole and fingerprints(cells) & book.given <= fingerprints(release)
    return fingerprints(release) if is_current else first_fingerprints()


def _rebuilt(book: Workbook, had: Set[str], earlier: dict[str, Slot]) -> Notebook:
    cells: list[Cell] = []
    pieces = book.pieces()
    withdrawn = [piece.cell for piece in pieces if piece.withdrawn and _is_answer(piece.cell)]
    for entry in repair(book.skeleton, pieces, gather=False).entries:
        if not (slot := entry.slot):
            if any(entry.handed_in is cell for cell in withdrawn):
                cells.append(_withdrawn_note(entry))
            cells.append(_own(entry, book.skeleton))
        elif slot.is_answer and slot.is_code and not entry.blank:
            cells.append(_filled(entry, slot, _reworded(entry.source, earlier.get(slot.id), slot)))
        elif entry.own and not slot.is_answer and _is_new(slot, had):
            note = _("Your version of the next cell, from before its correction.")
            cells.append(_own(replace(entry, source=f"# {note}\n{entry.source}"), book.skeleton))
            cells.append(slot.cell)
        else:
            cells.append(_filled(entry, slot, entry.source))
    metadata = book.skeleton.metadata | book.notebook["metadata"] | {STAMP: stamp_of(book.release)}
    return with_cells(book.notebook | {"metadata": metadata}, cells)


def _is_answer(cell: Mapping[str, object]) -> bool:
    return bool(mapping(mapping(cell.get("metadata")).get("nbgrader")).get("solution"))


def _withdrawn_note(answer: Entry) -> Cell:
    text = _("**This question was withdrawn.** Your answer is kept below, and is not marked.")
    id = WITHDRAWN + fingerprint(answer.handed_in.get("id"), "")
    return {"cell_type": "markdown", "id": id, "metadata": {}, "source": text}


def _is_new(slot: Slot, had: Set[str]) -> bool:
    return fingerprint(slot.cell.get("id"), slot.released) not in had


def _filled(entry: Entry, slot: Slot, source: str) -> Cell:
    """Outputs stay, unless the code that gave them is gone."""
    cell, was = slot.cell | {"source": source}, cast(Cell, entry.handed_in)
    if slot.is_code and "outputs" in was and (entry.own or same_text(text_of(was), source)):
        cell |= {"outputs": was["outputs"], "execution_count": was.get("execution_count")}
    if pictures := not slot.is_code and was.get("attachments"):
        cell["attachments"] = {**cell.get("attachments", {}), **pictures}
    return cell


def _own(entry: Entry, skeleton: Skeleton) -> Cell:
    """It gives up a tag or an id that is another cell's."""
    was = cast(Cell, entry.handed_in)
    kind = "code" if entry.is_code else "raw" if was.get("cell_type") == "raw" else "markdown"
    metadata = dict(mapping(was.get("metadata")))
    if any(mapping(metadata.get("nbgrader")).get("grade_id") == s.id for s in skeleton.slots):
        metadata = {}
    cell = cast(Cell, {"cell_type": kind, "metadata": metadata, "source": entry.source})
    if "id" in was and all(slot.cell.get("id") != was["id"] for slot in skeleton.slots):
        cell["id"] = was["id"]
    if entry.is_code:
        cell |= {"outputs": was.get("outputs", []), "execution_count": was.get("execution_count")}
    elif "attachments" in was:
        cell["attachments"] = was["attachments"]
    return cell


def _reworded(source: str, was: Slot | None, slot: Slot) -> str:
    """An answer cell's comments may be its questions, and it may have been given one more."""
    if was is None:
        return "\n\n".join([source, *_blanks(slot, slot.names if slot.is_recap else set(), source)])
    old, new = was.released.split("\n"), slot.released.split("\n")
    for kind, i, j, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "replace" and all(line.startswith("#") for line in old[i:j] + new[start:end]):
            first, second = ("\n".join(["", *lines, ""]) for lines in (old[i:j], new[start:end]))
            source = f"\n{source}\n".replace(first, second)[1:-1]
    return "\n\n".join([source, *_blanks(slot, slot.names - was.names, source)])


def _blanks(slot: Slot, names: set[str], source: str) -> Iterator[str]:
    """Those of these names that `source` lacks, each under its comments."""
    for statement in statements(slot.released):
        if statement.sets & (names - slot.named_in(source)):
            found = re.search(rf"(?m)(?:^#.*\n)*^{re.escape(statement.source)}", slot.released)
            yield found[0] if found else statement.source


def with_cells(was: Notebook, cells: list[Cell]) -> Notebook:
    """Each with an id of its own."""
    seen: set[str] = set()
    for number, cell in enumerate(cells):
        if cell.get("id", "") in ("", *seen):
            cells[number] = cell | {"id": fingerprint(number, text_of(cell))}
        seen.add(cells[number]["id"])
    return {"cells": cells, "metadata": was["metadata"], "nbformat": 4, "nbformat_minor": 5}

"""A student's copy of one notebook, read against its release as the grader reads a hand-in."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from course_lib.kit import cases
from course_lib.kit.headings import headings_in
from course_lib.kit.i18n import _
from course_lib.notebook.borrowing import complete_answers
from course_lib.notebook.cells import Cell, Notebook
from course_lib.notebook.matching import match
from course_lib.notebook.pieces import Piece
from course_lib.notebook.repair import Repaired, repair
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.work.manifest import Manifest, fingerprint, first_fingerprints

WITHDRAWN = "withdrawn-"  # begins the id of the note under a question that is no longer asked


@dataclass
class Workbook:
    notebook: Notebook
    release: Notebook | None
    given: Set[str]  # the fingerprints of this release's cells, and of earlier ones'
    folder: Path = field(default_factory=Path)  # holds its cases and its data

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton.of(self.folder.name, self.release or self._outline(), {})

    @cached_property
    def exercises(self) -> cases.Frozen:
        with suppress(OSError, ValueError):
            return cases.load(self.folder / cases.PUBLIC_FILE)
        return {}

    def _outline(self) -> Notebook:
        """With no release at hand, the copy itself tells what is asked."""

        def blank(slot: Slot) -> Cell:
            stubs = [f"def {name}():\n    raise NotImplementedError()" for name in slot.functions]
            code = "\n".join(stubs) or "# " + _("YOUR CODE HERE")
            return slot.cell | {"source": code if slot.is_code else _("YOUR ANSWER HERE")}

        slots = Skeleton.of("", self.notebook, {}).slots
        return self.notebook | {"cells": [blank(s) if s.is_answer else s.cell for s in slots]}

    def is_given(self, piece: Piece) -> bool:
        ids = [] if piece.slot is None else [self.skeleton.slots[piece.slot].cell.get("id")]
        return any(fingerprint(id, piece.source) in self.given for id in (*piece.ids, *ids))

    @cached_property
    def has_work(self) -> bool:
        pieces = map(Piece.of, self.notebook["cells"])
        return any(piece.source.strip() and not self.is_given(piece) for piece in pieces)

    @property
    def answered(self) -> int:
        """How many answer cells hold something of the student's."""
        slots = [(self.skeleton.slots[p.slot], p) for p in self.pieces() if p.slot is not None]
        return len({s.id for s, p in slots if s.is_answer and not s.is_recap and p.differs_from(s)})

    def pieces(self) -> list[Piece]:
        """What an earlier release gave, and the student left as it was, reads as it does now."""
        cells = [c for c in self.notebook["cells"] if not str(c.get("id")).startswith(WITHDRAWN)]
        kept, is_answered = [], False
        for piece in reversed(match(self.skeleton, cells)):
            is_given = self.is_given(piece)
            is_answered = piece.withdrawn and (is_answered or not is_given)
            if is_given and piece.slot is not None:
                slot = self.skeleton.slots[piece.slot]
                piece.source, piece.is_code = slot.released, slot.is_code
            elif is_given and (piece.is_code or not is_answered):
                continue  # but a withdrawn question stays above the answer that it was given
            kept.append(piece)
        return kept[::-1]

    @cached_property
    def graded(self) -> Repaired:
        """As it will be marked."""
        self.skeleton.exercises = self.exercises
        complete_answers(work := repair(self.skeleton, self.pieces()))
        return work

    def heading(self, index: int) -> str:
        """The title under which a slot stands, without its points or its minutes."""
        texts = (slot.released for slot in self.skeleton.slots[: index + 1] if not slot.is_code)
        titles = headings_in("\n".join(texts))
        return titles[-1] if titles else ""


def answer_ids(notebook: Notebook) -> set[str]:
    """Recaps aside, which several assignments have."""
    slots = Skeleton.of("", notebook, {}).slots
    return {slot.id for slot in slots if slot.is_answer and not slot.is_recap}


def is_copy(notebook: Notebook, release: Notebook) -> bool:
    """Is it that assignment, whatever it is now called?"""
    asked, tagged = answer_ids(release), answer_ids(notebook)
    if asked and not tagged:  # some editors drop every tag
        skeleton = Skeleton.of("", release, {})
        placed = {piece.slot for piece in match(skeleton, notebook["cells"])} - {None}
        return 2 * len(placed) > len(skeleton.slots)
    return 2 * len(asked & tagged) > len(asked)


def known_to(manifest: Manifest) -> Set[str]:
    return first_fingerprints().union(manifest.given)

"""What is compared of one hand-in: all that its student wrote, and nothing that was released."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from course_lib.assessment.assignment import Assignment
from course_lib.gradebook.status import Standing
from course_lib.kit.cases import Quiz
from course_lib.likeness.outlines import outline_of
from course_lib.likeness.prose import comments_in, runs_of_words
from course_lib.likeness.runs import drawn_ids, figures_under, marks_of_run
from course_lib.notebook.attachments import without_data
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.statements import LONGEST_CELL, names_set
from course_lib.work.manifest import fingerprint

OWN_CELLS = "cells of their own"


class Sign(StrEnum):
    """The kinds of likeness."""

    STRUCTURE = "structure"
    NAMES = "names"
    MISTAKE = "mistake"
    TYPED = "typed"
    COMMENT = "comment"
    TEXT = "text"
    CELL_ID = "cell id"
    RUN = "run"
    OUTPUT = "output"


Aspect = tuple[Sign, str]  # with the answer that it is found in; "" for the whole hand-in


@dataclass(frozen=True)
class Spot:
    """Where a feature is."""

    cell: str  # its text
    lines: range = range(0)  # from 1, for code


Found = tuple[Aspect, Hashable, Spot]


@dataclass
class Portrait:
    standing: Standing
    features: dict[Aspect, dict[Hashable, Spot]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def owner(self) -> str:
        return self.standing.person.id


@dataclass
class Painter:
    """Makes the portraits of one assignment's hand-ins."""

    assignment: Assignment
    earlier: Set[str]  # the fingerprints of the cells of earlier releases

    @cached_property
    def released(self) -> list[str]:
        return [slot.released for one in self.assignment.skeletons for slot in one.slots]

    @cached_property
    def names(self) -> frozenset[str]:
        """The course's own, which mean the same in every hand-in."""
        methods = re.findall(r"def (\w+)", "\n".join(self.released))
        return frozenset(methods).union(*map(names_set, self.released))

    @cached_property
    def _given(self) -> set[Hashable]:
        cells = (slot.cell for one in self.assignment.skeletons for slot in one.slots)
        comments = (text for source in self.released for text, _ in comments_in(source))
        return {
            *(mark for cell in cells for mark in (*drawn_ids(cell), *marks_of_run(cell))),
            *(run for text in (*self.released, *comments) for run in runs_of_words(text)),
            *(phrase for text in self.released for phrase in outline_of(text, self.names).phrases),
            *(name for text in self.released for name in outline_of(text).names),
        }

    def portrait(self, standing: Standing, works: list[Repaired]) -> Portrait:
        portrait = Portrait(standing)
        for work in works:
            is_seeded = any(entry.is_code and "seed(" in entry.source for entry in work.entries)
            for entry in filter(self._is_of_this_work, work.entries):
                found = *_left_by_chance(entry, is_seeded), *self._written(work, entry)
                for aspect, feature, spot in found:
                    if feature not in self._given:
                        portrait.features[aspect].setdefault(feature, spot)
        for mark in standing.marks:
            name, evidence = mark.question.name, mark.evidence
            if evidence.kind == "function" and evidence.state == "wrong" and evidence.behaviour:
                portrait.features[Sign.MISTAKE, name][evidence.behaviour] = Spot(evidence.source)
            for reply in (reply for reply in evidence.replies if not reply.right):
                if len(re.findall(r"[1-9]", reply.given)) > 2:
                    typed = f"{reply.item} = {reply.given}"
                    portrait.features[Sign.TYPED, name][typed] = Spot(evidence.source)
        return portrait

    def _is_of_this_work(self, entry: Entry) -> bool:
        """Not a cell of an earlier release; nor a recap, which holds the work of other weeks."""
        if entry.slot and entry.slot.is_recap:
            return False
        return (
            not entry.own
            or fingerprint(entry.handed_in.get("id"), entry.source) not in self.earlier
        )

    def _written(self, work: Repaired, entry: Entry) -> Iterator[Found]:
        if not entry.own or entry.blank:
            return
        where = self._name_of(work, entry)
        if not entry.is_code:
            spot = Spot(text := without_data(entry.source)[:LONGEST_CELL])
            yield from (((Sign.TEXT, where), run, spot) for run in runs_of_words(text))
            return
        for text, lines in comments_in(source := entry.source[:LONGEST_CELL]):
            spot = Spot(source, lines)
            yield from (((Sign.COMMENT, ""), run, spot) for run in runs_of_words(text))
        if entry.slot and isinstance(work.skeleton.exercises.get(entry.slot.id), Quiz):
            return
        outline = outline_of(source, self.names)
        for phrase, lines in outline.phrases.items():
            yield (Sign.STRUCTURE, where), phrase, Spot(source, lines)
        yield from (((Sign.NAMES, where), name, Spot(source)) for name in sorted(outline.names))

    def _name_of(self, work: Repaired, entry: Entry) -> str:
        if not (entry.slot and entry.slot.is_answer):
            return OWN_CELLS
        ids = [slot.id for one in self.assignment.skeletons for slot in one.slots]
        is_shared = self.assignment.skeletons[1:] and ids.count(entry.slot.id) > 1
        return f"{work.skeleton.name}/{entry.slot.id}" if is_shared else entry.slot.id


def _left_by_chance(entry: Entry, is_seeded: bool) -> Iterator[Found]:
    cell, spot = entry.handed_in, Spot(entry.source)
    yield from (((Sign.RUN, ""), mark, spot) for mark in marks_of_run(cell, is_seeded))
    if not entry.slot:
        yield from (((Sign.CELL_ID, ""), id, spot) for id in drawn_ids(cell))
    elif entry.is_code and entry.blank and (figures := figures_under(cell)):
        where = entry.slot.id or entry.slot.cell.get("id", "a given cell")
        yield (Sign.OUTPUT, where), " ".join(figures), spot

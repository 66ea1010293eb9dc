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
from course_lib.likeness.runs import drawn_ids, marks_of_run
from course_lib.notebook.attachments import without_data
from course_lib.notebook.cells import mapping
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.statements import LONGEST_CELL, names_set
from course_lib.work.manifest import fingerprint

OWN_CELLS = "cells of their own"
RUN_OF_WORDS = 4
_COMMENT = re.compile(r'''(?s)"""(.*?)"""|\'\'\'(.*?)\'\'\'|"[^"\n]*"|'[^'\n]*'|#([^\n]*)''')
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_WORD = re.compile(r"\w+")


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


Aspect = tuple[Sign, str]  # with the answer that it is found in; "" for the whole hand-in


@dataclass(frozen=True)
class Spot:
    """Where a feature is."""

    cell: str  # its text
    line: int = 0  # from 1, for code


@dataclass
class Portrait:
    standing: Standing
    features: dict[Aspect, dict[Hashable, Spot]] = field(default_factory=lambda: defaultdict(dict))

    @property
    def owner(self) -> str:
        return self.standing.person.id


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def runs_of_words(text: str) -> Iterator[tuple[str, ...]]:
    """Within one sentence, so that putting sentences in another order changes nothing."""
    for sentence in _SENTENCE_END.split(text):
        words = words_of(sentence)
        yield from zip(*(words[start:] for start in range(RUN_OF_WORDS)), strict=False)


def comments_in(source: str) -> Iterator[tuple[str, int]]:
    """Docstrings too, each with its line."""
    for found in _COMMENT.finditer(source):
        if text := found[1] or found[2] or found[3]:
            yield text, source.count("\n", 0, found.start()) + 1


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
            *(id for cell in cells for id in drawn_ids(cell)),
            *(run for text in (*self.released, *comments) for run in runs_of_words(text)),
            *(phrase for text in self.released for phrase in outline_of(text, self.names).phrases),
            *(name for text in self.released for name in outline_of(text).names),
        }

    def portrait(self, standing: Standing, works: list[Repaired]) -> Portrait:
        portrait = Portrait(standing)
        for work in works:
            for entry in work.entries:
                for aspect, feature, spot in self._features(work, entry):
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

    def _features(self, work: Repaired, entry: Entry) -> Iterator[tuple[Aspect, Hashable, Spot]]:
        cell, slot = mapping(entry.handed_in), entry.slot
        source = entry.source[:LONGEST_CELL]
        if fingerprint(cell.get("id"), source) in self.earlier and entry.own:
            return
        yield from (((Sign.RUN, ""), mark, Spot(source)) for mark in marks_of_run(cell))
        if not slot:
            yield from (((Sign.CELL_ID, ""), id, Spot(source)) for id in drawn_ids(cell))
        if not entry.own or entry.blank:
            return
        where = self._name_of(work, entry)
        if not entry.is_code:
            spot = Spot(text := without_data(entry.source)[:LONGEST_CELL])
            yield from (((Sign.TEXT, where), run, spot) for run in runs_of_words(text))
            return
        for text, line in comments_in(source):
            yield from (
                ((Sign.COMMENT, ""), run, Spot(source, line)) for run in runs_of_words(text)
            )
        if slot and (slot.is_recap or isinstance(work.skeleton.exercises.get(slot.id), Quiz)):
            return
        outline = outline_of(source, self.names)
        for phrase, line in outline.phrases.items():
            yield (Sign.STRUCTURE, where), phrase, Spot(source, line)
        yield from (((Sign.NAMES, where), name, Spot(source)) for name in outline.names)

    def _name_of(self, work: Repaired, entry: Entry) -> str:
        if not (entry.slot and entry.slot.is_answer):
            return OWN_CELLS
        ids = [slot.id for one in self.assignment.skeletons for slot in one.slots]
        is_shared = self.assignment.skeletons[1:] and ids.count(entry.slot.id) > 1
        return f"{work.skeleton.name}/{entry.slot.id}" if is_shared else entry.slot.id

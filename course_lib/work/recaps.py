"""Fill a recap cell with the student's own functions, from their other notebooks."""

import ast
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from course_lib.files import content_of
from course_lib.kit.cases import Exercise
from course_lib.kit.syntax import parse
from course_lib.notebook.borrowing import is_blank, needs, touched_by
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import Statement, is_whole, names_set, statements
from course_lib.work.manifest import STATE, digest_of
from course_lib.work.offers import Offer
from course_lib.work.survey import Stage
from course_lib.work.surveyor import Surveyor
from course_lib.work.workbook import Workbook


class Recaps:
    """It replaces a blank, or what it wrote itself; never what a student has typed."""

    def __init__(self, root: Path, books: list[Workbook], surveyor: Surveyor) -> None:
        self.books, self.surveyor, self.path = books, surveyor, root / STATE / "recaps.txt"
        self.ours = set((content_of(self.path) or b"").decode("ascii", "replace").split())

    def stored(self) -> bytes:
        """For `path`: the digests of all that it has written."""
        return "\n".join(sorted(self.ours)).encode()

    def filled(self, book: Workbook, slot: Slot, source: str) -> tuple[str, dict[str, str]]:
        """The cell, and the assignment from which each function came that is new in it."""
        if not is_whole(source):
            return source, {}
        there = statements(source)
        typed = [s for s in there if not self._is_ours(s) and not is_blank(s, [slot])]
        names = [n for s in statements(slot.released) for n in s.sets if n in book.exercises]
        offers = [
            offer
            for name in names
            if not any(name in s.sets for s in typed) and (offer := self._best(name, book))
        ]
        taken = {offer.name for offer in offers}
        in_use = needs({name for s in typed for name in s.reads}, there)
        gone = [s for s in there if s not in typed and self._is_replaced(s, taken, names, in_use)]
        kept = [s for s in there if s not in gone]
        cell = _Cell(book, slot, kept, set(names))
        new = [text for offer in offers for text in cell.admit(offer)]
        if sorted(new) == sorted(s.source for s in gone):
            return source, {}
        self.ours |= {*map(_digest, new)}
        for statement in gone:
            source = re.sub(f"(?m)^{re.escape(statement.source)}$", "", source, count=1)
        fresh = names_set("\n".join(set(new) - {s.source for s in gone}))
        origins = {o.name: o.book.folder.name for o in offers if o.name in fresh}
        rest = re.sub(r"\n{4,}(?=\S)", "\n\n\n", source).strip("\n")
        return "\n\n\n".join(filter(None, [*new, rest])), origins

    def _is_ours(self, statement: Statement) -> bool:
        return _digest(statement.source) in self.ours

    @staticmethod
    def _is_replaced(one: Statement, taken: set[str], names: list[str], in_use: set[str]) -> bool:
        return bool(one.sets & taken) or touched_by(one).isdisjoint([*names, *in_use])

    def _best(self, name: str, target: Workbook) -> Offer | None:
        """One that passes, if any does; then the exercise itself, then the cell's present text."""
        offers = [offer for offer in self._offers(name, target) if offer.is_written]
        offers.sort(key=lambda offer: (offer.is_recap, offer.book is not target))
        texts = {frozenset(s.source for s in offer.code(set(target.exercises))) for offer in offers}
        if len(texts) < 2:
            return next(iter(offers), None)
        surveys = self.surveyor([offer.book for offer in offers])
        passing = (
            offer
            for offer, answers in zip(offers, surveys, strict=True)
            if any(one.name == name and one.stage is Stage.DONE for one in answers or ())
        )
        if None in surveys:  # with no way to tell, what is there stays
            offers.sort(key=lambda offer: offer.book is not target)
        return next(passing, offers[0])

    def _offers(self, name: str, target: Workbook) -> Iterator[Offer]:
        for book in (target, *(one for one in self.books if not _is_same_notebook(one, target))):
            for slot in book.skeleton.slots if book.has_work else ():
                if name in slot.functions and _is_same(name, book, target):
                    yield Offer(name, book, slot.is_recap)


def _is_same_notebook(one: Workbook, other: Workbook) -> bool:
    return one.folder == other.folder and one.release == other.release


def _digest(text: str) -> str:
    return digest_of(text.encode(errors="replace"))


def _is_same(name: str, one: Workbook, other: Workbook) -> bool:
    """Two assignments may ask for different functions of one name. Cases get corrected, too."""
    first, second = one.exercises.get(name), other.exercises.get(name)
    if not (isinstance(first, Exercise) and isinstance(second, Exercise)):
        return False
    return not {case.sent for case in first.cases}.isdisjoint(case.sent for case in second.cases)


class _Cell:
    """The recap as it grows. A helper whose name means something else here gets another."""

    def __init__(self, book: Workbook, slot: Slot, kept: list[Statement], names: set[str]) -> None:
        slots = book.skeleton.slots
        above = [one for one in slots[: slots.index(slot)] if one.is_code and one.is_locked]
        self.names = names
        self.texts = {s.source for one in above for s in statements(one.released)}
        self.texts |= {statement.source for statement in kept}
        self.taken = {name for one in slots if one.is_code for name in names_set(one.released)}
        self.taken |= {name for statement in kept for name in statement.sets}
        self.renamed: dict[tuple[Path, str], str] = {}

    def admit(self, offer: Offer) -> list[str]:
        code, origin = offer.code(self.names), offer.book.folder
        for statement in code:
            for name in sorted(statement.sets - self.names) if statement.kind != "import" else ():
                if (origin, name) not in self.renamed:
                    is_shared = statement.inert and statement.source in self.texts
                    self.renamed[origin, name] = name if is_shared else self._free(name)
        new = {old: name for (one, old), name in self.renamed.items() if one == origin}
        texts = [_renamed(statement.source, new) for statement in code]
        texts = [text for text in texts if text not in self.texts]
        self.texts.update(texts)
        return texts

    def _free(self, name: str) -> str:
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        self.taken.add(free := next(one for one in names if one not in self.taken))
        return free


def _renamed(source: str, new: dict[str, str]) -> str:
    """Its variables and functions, but no attribute, keyword, text or comment."""
    lines, places = source.encode(errors="replace").splitlines(keepends=True), []
    for node in ast.walk(parse(source) or ast.Pass()):
        if isinstance(node, ast.Name | ast.arg | ast.FunctionDef | ast.ClassDef):
            name = next(getattr(node, key) for key in ("id", "name", "arg") if hasattr(node, key))
            if new.get(name, name) != name:
                word = re.compile(rb"\b%s\b" % name.encode())
                found = word.search(lines[node.lineno - 1], node.col_offset)
                places += [(node.lineno - 1, found.end(), name)] if found else []
    for row, end, name in sorted(places, reverse=True):
        lines[row] = lines[row][:end] + new[name].removeprefix(name).encode() + lines[row][end:]
    return b"".join(lines).decode()

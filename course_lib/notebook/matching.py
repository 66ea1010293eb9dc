"""Tell which cell of a hand-in stands for which cell of the release, whatever is left to go by."""

from collections import defaultdict
from collections.abc import Sequence

from course_lib.notebook.cells import mapping
from course_lib.notebook.copies import free_copies, give_copies
from course_lib.notebook.merges import cut_merged
from course_lib.notebook.pieces import Piece, free_slots, is_alike, words
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.notebook.splits import join_answers, join_statements


def match(skeleton: Skeleton, cells: Sequence[object]) -> list[Piece]:
    """The hand-in's cells, each with its slot where it has one. The surest signs go first."""
    pieces = [Piece.of(cell) for cell in cells if isinstance(cell, dict)]
    for step in (
        _by_tag,
        free_copies,
        _by_text,
        cut_merged,
        _by_lines,
        join_statements,
        _by_names,
        _by_likeness,
        _set_withdrawn_aside,
        _by_place,
        give_copies,
        join_answers,
    ):
        step(skeleton, pieces)
        _locate(skeleton, pieces)
    return pieces


def _locate(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """Answers are what students move and copy, so only the course's own cells tell a place."""
    after, above = -1, -1
    between: list[Piece] = []
    for piece in pieces:
        piece.after, after = after, after if piece.slot is None else piece.slot
        if piece.slot is None or skeleton.slots[piece.slot].is_answer:
            between.append(piece)
        else:
            _put_under(skeleton, between, skeleton.answer_between(above, piece.slot))
            above, between = piece.slot, []
    _put_under(skeleton, between, skeleton.answer_between(above, -1))


def _put_under(skeleton: Skeleton, pieces: list[Piece], answer: int | None) -> None:
    """Of answers in a row, with no cell of the course between them, each is in its own place."""
    for piece in pieces:
        if answer is not None and piece.slot is not None and piece.slot > answer:
            in_a_row = all(slot.is_answer for slot in skeleton.slots[answer : piece.slot])
            answer = piece.slot if in_a_row else answer
        piece.under = answer


def _by_tag(skeleton: Skeleton, pieces: list[Piece]) -> None:
    tagged = {slot.id: index for index, slot in enumerate(skeleton.slots) if slot.id}
    ids = {slot.cell.get("id"): index for index, slot in enumerate(skeleton.slots)}
    for piece in pieces:
        piece.foreign = bool(piece.grade_id) and piece.grade_id not in tagged
        if piece.grade_id in tagged:
            piece.slot, piece.by = tagged[piece.grade_id], "tag"
        elif known := [ids[id] for id in piece.ids if id in ids]:
            piece.slot, piece.by = known[0], "id"
    pieces[:] = [piece for piece in pieces if piece.slot is not None or piece.source.strip()]


def _by_text(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """Several scored cells read alike: take the next one from where we are."""
    by_text = defaultdict(list)
    for index in free_slots(skeleton.slots, pieces):
        if not skeleton.slots[index].is_answer:
            by_text[words(skeleton.slots[index].released)].append(index)
    here = -1
    for piece in pieces:
        if piece.slot is None and (twins := by_text[words(piece.source)]):
            piece.slot, piece.by = min(twins, key=lambda i: (i < here, i)), "text"
            twins.remove(piece.slot)
        here = here if piece.slot is None else piece.slot


def _by_lines(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """A part of a text of the course that was split."""
    here = -1
    for piece in pieces:
        if piece.slot is None and not piece.is_code:
            lines = set(map(words, piece.source.split("\n"))) - {()}
            for index, slot in enumerate(skeleton.slots[: here + 3]):
                near = index >= here and not (slot.is_answer or slot.is_code)
                if near and lines <= set(map(words, slot.released.split("\n"))):
                    piece.slot, piece.by = index, "text"
        here = here if piece.slot is None else piece.slot


def _by_names(skeleton: Skeleton, pieces: list[Piece]) -> None:
    for index in free_slots(skeleton.slots, pieces):
        slot = skeleton.slots[index]
        found = [
            piece
            for piece in pieces
            if piece.slot is None
            and any(skeleton.may_answer(index, n, piece.under) for n in slot.named_in(piece.code))
        ]
        if found:
            best = min(
                found, key=lambda p: (not p.differs_from(slot), not p.is_code, p.under != index)
            )
            best.slot, best.by = index, "names"


def _by_likeness(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """A text that was corrected since the student's copy, or that they added to."""
    for index in free_slots(skeleton.slots, pieces):
        slot = skeleton.slots[index]
        loose = [p for p in pieces if p.slot is None and p.is_code == slot.is_code]
        for piece in [] if slot.is_answer else sorted(loose, key=lambda p: abs(index - p.after)):
            if piece.source.startswith(slot.released) or is_alike(piece.source, slot.released):
                piece.slot, piece.by = index, "text"
                break


def _set_withdrawn_aside(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """An answer with an unknown tag was renamed if its question is still asked, else withdrawn."""
    question: list[Piece] = []
    for piece in pieces:
        if piece.foreign and piece.slot is not None and skeleton.slots[piece.slot].is_written:
            piece.slot = piece.slot if was_asked(skeleton, piece.slot, pieces) else None
        if piece.slot is not None:
            question = []
        elif question or _opens_a_question(piece):
            question.append(piece)
            if piece.foreign:
                for part in question:
                    part.foreign = part.withdrawn = True
                del question[:-1]


def _opens_a_question(piece: Piece) -> bool:
    """A heading, or a read-only text that the release no longer has."""
    tags = mapping(mapping(piece.cell.get("metadata")).get("nbgrader"))
    read_only = piece.foreign and bool(tags.get("locked"))
    return not piece.is_code and (read_only or piece.source.startswith("#"))


def was_asked(skeleton: Skeleton, index: int, pieces: list[Piece]) -> bool:
    """Does the hand-in hold the question of this answer, much as it reads now?"""
    first = skeleton.sections[index][0]
    text = "\n".join(piece.source for piece in pieces if piece.slot == first)
    return first != index and is_alike(text, skeleton.slots[first].released)


def _by_place(skeleton: Skeleton, pieces: list[Piece]) -> None:
    """An answer with nothing else to go by is what follows its question."""
    slots, free = skeleton.slots, set(free_slots(skeleton.slots, pieces))
    for index in sorted(free):
        if slots[index].is_answer and index - 1 not in free:
            end = index
            while end in free and slots[end].is_answer:
                end += 1
            wanted = [i for i in range(index, end) if slots[i].is_code == slots[index].is_code]
            loose = [p for p in pieces if _may_answer(p, slots[index]) and p.after == index - 1]
            if not was_asked(skeleton, index, pieces):
                loose = [piece for piece in loose if not piece.foreign]
            if len(wanted) in (1, len(loose)):
                for place, piece in zip(wanted, loose, strict=False):
                    piece.slot, piece.by = place, "place"


def _may_answer(piece: Piece, slot: Slot) -> bool:
    return piece.slot is None and piece.is_code == slot.is_code and not piece.withdrawn

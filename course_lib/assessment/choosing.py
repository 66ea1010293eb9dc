"""Find the notebook to grade among the files that a student handed in."""

from course_lib.assessment.beside import attach_files
from course_lib.assessment.notebook_file import (
    ARCHIVE,
    SCRIPT,
    NotGraded,
    may_be_notebook,
    other_kind,
    read_cells,
)
from course_lib.files import Files, digest
from course_lib.kit.i18n import N_
from course_lib.notebook.matching import match
from course_lib.notebook.notes import Note
from course_lib.notebook.pieces import Piece
from course_lib.notebook.repair import Repaired, repair
from course_lib.notebook.skeleton import Skeleton
from course_lib.notebook.statements import names_set, statements
from course_lib.settings import MB, Limits

_MOST_FILES = 1000


def hand_in_digest(files: Files, limits: Limits) -> str:
    """Changes whenever the work does. One that is refused unread is not read for this."""
    try:
        check_size(files, limits)
        return digest(files)
    except NotGraded as refusal:
        return digest({}, str(refusal))
    except OSError:
        return "unreadable"


def check_size(files: Files, limits: Limits) -> None:
    size = sum(path.stat().st_size for path in files.values())
    if size > limits.hand_in_mb * MB or len(files) > _MOST_FILES:
        message = N_("The hand-in is over the limit of {size} MB and {count} files.")
        raise NotGraded(message, size=limits.hand_in_mb, count=_MOST_FILES)


def choose(skeleton: Skeleton, files: Files, limits: Limits) -> tuple[Repaired, list[Note]]:
    """The student's copy of this notebook, repaired, and flags on the choice."""
    expected = f"{skeleton.name}.ipynb"
    copies, refusals = _copies(skeleton, files, limits)
    worked = {name: copy for name, copy in copies.items() if copy.answers()}
    # The work may be in a file that cannot be read. A script beside a notebook is its helper.
    unread = {n: r for n, r in refusals.items() if r.note.message not in (_OTHER, SCRIPT)}
    if not copies or (not worked and unread and skeleton.sections):
        listed = ", ".join(files)[:300] or "-"
        nothing = NotGraded(N_("No notebook was handed in. Files: {files}."), files=listed)
        causes = unread or refusals
        raise causes[min(causes, key=lambda n: not _is_named_notebook(n))] if causes else nothing
    name, flags = _fullest(worked or copies, expected)
    flags += [
        r.note for n, r in unread.items() if _is_named_notebook(n) or r.note.message == ARCHIVE
    ]
    attach_files(copies[name], files)
    if name != expected:
        message = N_("The file {file} was graded as {expected}.")
        copies[name].repairs.insert(0, Note(message, {"file": name, "expected": expected}))
    if not worked and not _is_done_elsewhere(copies[name], files):
        flags.append(Note("Every answer cell is blank: the wrong copy may have been handed in."))
    return copies[name], flags


def _is_done_elsewhere(work: Repaired, files: Files) -> bool:
    """Plain nbgrader tests may ask for what is written in any cell, or in a module."""
    slots, given = work.skeleton.slots, work.skeleton.files
    tests = [
        s for slot in slots if slot.is_test and not slot.exercise for s in statements(slot.master)
    ]
    own = (
        entry.source for entry in work.entries if entry.own and entry.is_code and not entry.blank
    )
    written = {name for source in own for name in names_set(source)}
    has_module = any(name.endswith(".py") and name not in given for name in files)
    is_tested = any(test.reads & written for test in tests) or bool(tests and has_module)
    return is_tested or not work.skeleton.sections


def _is_named_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def _copies(
    skeleton: Skeleton, files: Files, limits: Limits
) -> tuple[dict[str, Repaired], dict[str, NotGraded]]:
    """The files that are this notebook, and why others that were meant to be are not."""
    copies, refusals = {}, {}
    for name, path in files.items():
        if name in skeleton.files:
            continue
        if kind := other_kind(name, path):
            refusals[name] = kind
        elif may_be_notebook(path):
            try:
                pieces = _recognise(skeleton, name, read_cells(name, path, limits))
                copies[name] = repair(skeleton, pieces)
            except NotGraded as refusal:
                if _is_named_notebook(name):
                    refusals[name] = refusal
    return copies, refusals


_OTHER = N_("The file {file} does not look like the notebook of this assignment.")


def _recognise(skeleton: Skeleton, name: str, cells: list[object]) -> list[Piece]:
    """Labs share a few cells and functions, so one sign in common is not enough."""
    pieces = match(skeleton, cells)
    placed = {piece.slot for piece in pieces if piece.slot is not None and piece.by != "place"}
    foreign = {piece.grade_id for piece in pieces if piece.grade_id and piece.slot is None}
    ours = {piece.grade_id for piece in pieces if piece.by == "tag"}
    if len(placed) >= 0.4 * len(skeleton.slots) and len(foreign) <= len(ours):
        return pieces
    if _is_another_release(skeleton, pieces):
        return pieces
    # The answers alone, copied into a new notebook.
    wanted = {name for slot in skeleton.slots for name in slot.functions | slot.variables}
    scored = [s for s in skeleton.slots if s.id in skeleton.exercises or not skeleton.exercises]
    written = {name for s in scored for p in pieces for name in s.answered_in(p.source)}
    prose = sum(piece.slot is None and not piece.is_code for piece in pieces)
    if written and not foreign and (prose < 5 or len(written) >= len(wanted) / 2):
        return pieces
    raise NotGraded(_OTHER, file=name)


def _is_another_release(skeleton: Skeleton, pieces: list[Piece]) -> bool:
    """However many questions came or went, most texts of the shorter one are in the other."""
    texts = {i: s for i, s in enumerate(skeleton.slots) if not s.is_code and not s.is_answer}
    shared = {p.slot for p in pieces for i in texts if p.slot == i and not p.differs_from(texts[i])}
    shorter = min(len(texts), sum(not piece.is_code for piece in pieces))
    has_answers = any(piece.slot in skeleton.sections for piece in pieces)
    return has_answers and len(shared) >= max(2, shorter / 2)


def _fullest(copies: dict[str, Repaired], expected: str) -> tuple[str, list[Note]]:
    """The copy that holds the work of all the others, else the one that has the right name."""
    names = sorted(copies, key=lambda name: (name != expected, name))
    work = {name: set(copies[name].answers().items()) for name in names}
    for name in names:
        if all(other <= work[name] for other in work.values()):
            return name, []
    listed = ", ".join(names)[:300]
    if expected not in copies:
        message = N_("Several notebooks hold different answers, and only one can count: {files}.")
        raise NotGraded(message, files=listed)
    disputed = {cell for other in work.values() for cell, _ in other - work[expected]}
    for entry in copies[expected].entries:
        entry.disputed = entry.slot is not None and entry.slot.id in disputed
    message = (
        "Several notebooks hold different answers ({files}). {file} was graded; where another "
        "could earn more, the mark is left to you. To choose, keep one file and grade again."
    )
    return expected, [Note(message, {"files": listed, "file": expected})]

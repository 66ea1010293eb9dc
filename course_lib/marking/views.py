"""An answer as the marker sees it: with its plots, without its author, and inert."""

import re

from course_lib.gradebook.autograded import shown
from course_lib.gradebook.status import Standing
from course_lib.marking.anonymity import unnamed
from course_lib.marking.board import Board, Flagged, Paper, Pile
from course_lib.marking.briefs import Brief
from course_lib.marking.exhibits import Exhibit, Showing, exhibits_of
from course_lib.notebook.attachments import without_data
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.reports.render import render

_LONGEST_SET, _LONGEST_SHOWN = 30_000, 100_000  # characters; between the two, text stays plain
_TEXTS = {"is_long": lambda text: len(without_data(text)) > _LONGEST_SET, "most": _LONGEST_SHOWN}
_COMPARED = 12  # notebooks of a pile, for plots that differ
_MAY_BE_MISREAD = re.compile(r"\\(?:[bx]?cancel|not\b|\\|begin\{eqnarray)")


def answer_view(board: Board, brief: Brief, pile: Pile) -> str:
    """Its text is the record's own. Only unmodified nbgrader leaves records with none."""
    paper, evidence = pile[0], pile[0].record.evidence
    compared = pile[: _COMPARED if brief.is_by_hand and not paper.is_blank else 1]
    notebooks = [_slots_of(board, brief, one) for one in compared]
    wanted = (brief.answer or brief.slot).id
    cell = next((slot for slot in notebooks[0] if slot.id == wanted), None)
    source = evidence.source if evidence.kind or not (cell and brief.answer) else cell.released
    showings = {
        one.pictures: one for one in (Showing.of(brief, slots) for slots in notebooks[::-1])
    }
    html = render(
        "answer.html",
        board.course.language,
        paper=paper,
        mark=paper.mark,
        evidence=evidence,
        source=source,
        is_code=bool(brief.answer and brief.answer.is_code),
        is_task=not brief.answer,
        attachments=cell and cell.cell.get("attachments"),
        has_documents=paper.has_documents(brief),
        showings=[*showings.values()],
        typed=re.sub(r"attachment:[^)\"\n]*|data:image/[^)\"]*", "…", source),
        shows_source=bool(_MAY_BE_MISREAD.search(source)),
        **_TEXTS,
    )
    for one in compared:
        html = unnamed(html, board, one.work)
    return html


def _slots_of(board: Board, brief: Brief, paper: Paper) -> list[Slot]:
    notebook = shown(board.course, board.assignment.name, paper.owner, brief.skeleton.name)
    return notebook.slots if notebook else []


def notebook_view(board: Board, work: Standing) -> str:
    """All that the student wrote or saved, under the course's headings."""
    name, owner = board.assignment.name, work.person.id
    parts: list[tuple[Slot, bool, list[Exhibit]]] = []
    for skeleton in board.assignment.skeletons:
        notebook = shown(board.course, name, owner, skeleton.name) or Skeleton("", [], {})
        given = {slot.released for slot in skeleton.slots} | {s.master for s in skeleton.slots}
        for slot in notebook.slots:
            is_own = slot.is_answer or slot.released not in given
            parts.append((slot, is_own, [] if slot.is_check else [*exhibits_of(slot)]))
    html = render("whole.html", board.course.language, parts=parts, **_TEXTS)
    return unnamed(html, board, work)


def flags_view(board: Board, one: Flagged) -> str:
    papers = board.of_owner(one.work.person.id)
    html = render("flags.html", flags=one.flags, papers=papers, briefs=board.briefs)
    return unnamed(html, board, one.work)

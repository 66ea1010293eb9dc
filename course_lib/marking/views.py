"""An answer as the marker sees it: with its plots, without its author, and inert."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from course_lib.gradebook.autograded import shown
from course_lib.gradebook.status import Standing
from course_lib.marking.board import Board, Flagged, Paper
from course_lib.marking.briefs import Brief
from course_lib.notebook.attachments import bitmap
from course_lib.notebook.cells import joined, mapping
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.reports.render import render

_LONGEST = 100_000  # characters of a text that are set as Markdown
_LONGEST_OUTPUT = 3000
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_SECTION, _ANY_HEADING = re.compile(r"(?m)^##? "), re.compile(r"(?m)^#+ ")


@dataclass(frozen=True)
class Exhibit:
    """One output: a picture's address, or a text."""

    picture: str = ""
    text: str = ""


def answer_view(board: Board, brief: Brief, paper: Paper) -> str:
    """Its text is the record's own. Only unmodified nbgrader leaves records with none."""
    notebook = shown(board.course, board.assignment.name, paper.owner, brief.skeleton.name)
    slots = notebook.slots if notebook else []
    wanted = (brief.answer or brief.slot).id
    at = next((index for index, slot in enumerate(slots) if slot.id == wanted), None)
    cell, evidence = None if at is None else slots[at], paper.record.evidence
    source = evidence.source if evidence.kind or not (cell and brief.answer) else cell.released
    html = render(
        "answer.html",
        board.course.language,
        paper=paper,
        mark=paper.mark,
        evidence=evidence,
        source=source,
        is_code=len(source) > _LONGEST or bool(brief.answer and brief.answer.is_code),
        is_task=not brief.answer,
        attachments=cell and cell.cell.get("attachments"),
        has_documents=paper.has_documents(brief),
        exhibits=[] if at is None else [*_exhibits(brief, slots, at)],
    )
    return unnamed(html, board, paper.work)


def _exhibits(brief: Brief, slots: list[Slot], at: int) -> Iterator[Exhibit]:
    """What code printed, down to the next heading; then the experiments of its section."""
    if slots[at].is_code:
        below = (i for i in range(at + 1, len(slots)) if _begins(slots[i], _ANY_HEADING))
        near = slots[at : next(below, len(slots))]
        yield from _outputs([s for s in near if not (s.is_check or s.exercise or s.is_skipped)])
    if brief.is_by_hand:
        top = next((i for i in range(at, -1, -1) if _begins(slots[i], _SECTION)), 0)
        yield from _outputs([s for s in slots[top:at] if s.is_skipped or not s.id][::-1])


def _begins(slot: Slot, heading: re.Pattern[str]) -> bool:
    return not (slot.is_code or slot.is_answer) and bool(heading.search(slot.released))


def _outputs(slots: list[Slot]) -> Iterator[Exhibit]:
    """Of examples and of the student's own cells, only the pictures."""
    for slot in slots:
        for exhibit in exhibits_of(slot):
            if exhibit.picture or slot.is_skipped or slot.id:
                yield exhibit


def exhibits_of(slot: Slot) -> Iterator[Exhibit]:
    for output in map(mapping, slot.cell.get("outputs") or ()):
        data = mapping(output.get("data"))
        pictures = ("".join(joined(data.get(kind)).split()) for kind in ("image/png", "image/jpeg"))
        if found := next(filter(None, map(bitmap, pictures)), None):
            yield from (Exhibit(f"data:{kind};base64,{content}") for kind, content in found.items())
        elif "ename" in output:
            yield Exhibit(text=f"{output['ename']}: {output.get('evalue')}"[:_LONGEST_OUTPUT])
        elif output.get("name") != "stderr":
            text = joined(output.get("text") or data.get("text/plain")).strip("\n")
            is_still = output.get("output_type") == "display_data" and re.match(r"[\w<]", text)
            if text and not is_still:  # the words of a widget, a bar or a figure; not of a card
                yield Exhibit(text=_COLOURS.sub("", text)[:_LONGEST_OUTPUT])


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
    html = render("whole.html", board.course.language, parts=parts, longest=_LONGEST)
    return unnamed(html, board, work)


def flags_view(board: Board, one: Flagged) -> str:
    papers = board.of_owner(one.work.person.id)
    html = render("flags.html", flags=one.flags, papers=papers, briefs=board.briefs)
    return unnamed(html, board, one.work)


def who(board: Board, work: Standing) -> str:
    members = [str(board.everyone[id].person) for id in _ids(work) if id in board.everyone]
    return f"{', '.join(dict.fromkeys(members))} (submitted/{work.person.id}/)"


def _ids(work: Standing) -> list[str]:
    return [work.person.id, *(work.hand_in.people if work.hand_in else ())]


def unnamed(html: str, board: Board, work: Standing) -> str:
    """Without their full names, addresses and ids. A first name alone may be a word: `max`."""
    signs = []
    for person in (board.everyone[id].person for id in _ids(work) if id in board.everyone):
        for words in (re.findall(r"[^\W_]+", text) for text in (person.name, person.id)):
            if len(words) > 1 or any(re.fullmatch(r"(?=.*\d).{5,}", word) for word in words):
                for order in (words, words[-1:] + words[:-1], words[1:] + words[:1]):
                    signs.append(r"(?:[ _.,'’-]|&#39;|&#x27;){0,2}".join(order))
        signs += [re.escape(escape(person.email))] * bool(person.email)
    signs.sort(key=len, reverse=True)
    signs.append(r"(?:(?<=/home/)|(?<=/Users/)|(?<=\\Users\\))[^/\\]+")
    name = re.compile(rf"(?<![^\W_])(?:{'|'.join(signs)})(?![^\W_])", re.IGNORECASE)
    html = re.sub(r' alt="[^"<>]*">', ' alt="a picture of the student’s">', html)
    return re.sub(r"(?<=>)[^<]+", lambda text: name.sub("[name]", text[0]), html)

"""The board as the page is given it, by the server or inside a pack."""

from dataclasses import asdict

from course_lib.gradebook.by_hand import Marking, Rubric
from course_lib.gradebook.status import Status
from course_lib.marking.board import FLAGS, Board, Pile
from course_lib.reports import markup
from course_lib.reports.phrases import next_step
from course_lib.reports.render import render

Payload = dict[str, object]


def overview(board: Board) -> Payload:
    """It names nobody: `course status` says who is held up."""
    name = board.assignment.name
    questions = [
        heading(board, key, [[paper] for paper in papers]) for key, papers in board.papers.items()
    ]
    if flagged := board.flagged.values():
        waiting = sum(not board.is_seen(one) for one in flagged)
        questions.append({"key": FLAGS, "title": "Flags", "kind": FLAGS, "waiting": waiting})
    held: dict[tuple[str, bool], int] = {}
    for work in board.held_up:
        step = next_step(work, name)
        is_unreadable = step.startswith("ask for the file")
        step = step if step == f"course grade {name}" else f"course status {name}"
        text = "cannot be read" if is_unreadable else f"{work.status}: {work.reason}"
        key = f"{text} Next: {step}".replace("read Next", "read. Next"), is_unreadable
        held[key] = held.get(key, 0) + 1
    return {
        "assignment": name,
        "questions": questions,
        "handIns": len(board.works),
        "settled": sum(work.status is Status.GRADED for work in board.works),
        "held": [{"text": t, "count": n, "isUnreadable": u} for (t, u), n in held.items()],
    }


def heading(board: Board, key: str, piles: list[Pile]) -> Payload:
    brief = board.briefs[key]
    return {
        "key": key,
        "title": brief.title,
        "kind": "written" if brief.is_by_hand else "automatic",
        "waiting": sum(paper.is_waiting for pile in piles for paper in pile),
    }


def question(board: Board, key: str, piles: list[Pile] | None = None) -> Payload:
    if key == FLAGS:
        seen = {ref: board.is_seen(one) for ref, one in board.flagged.items()}
        markings = {ref: Marking("marked" if is_seen else "none") for ref, is_seen in seen.items()}
        flags = [
            {"refs": [r], "marking": asdict(m), "automatic": None} for r, m in markings.items()
        ]
        about = "<p>Grading noticed these. They cost no point unless you overrule a mark.</p>"
        return {"about": about, "maximum": 0, "rubric": [], "piles": flags}
    brief = board.briefs[key]
    return {
        "about": render("brief.html", board.course.language, brief=brief),
        "maximum": brief.question.maximum,
        "rubric": items(board.rubric(key)),
        "ofScheme": items(brief.first_rubric) if brief.scheme else [],
        "piles": [*map(_pile, board.piles(key) if piles is None else piles)],
    }


def items(rubric: Rubric) -> list[Payload]:
    return [
        {"id": c.id, "points": c.points, "comment": c.comment, "html": markup.markdown(c.comment)}
        for c in rubric
    ]


def _pile(pile: Pile) -> Payload:
    first, mark = pile[0], pile[0].mark
    is_unconfirmed = first.is_waiting and Marking.of(mark).state == "none"  # its extra credit
    return {
        "refs": [paper.ref for paper in pile],
        "marking": asdict(Marking.of(mark)),
        "automatic": None if is_unconfirmed else first.record.points,
        "by": mark.hand.by if mark.hand else "",
        "earlier": mark.earlier and asdict(Marking.given_in(mark.earlier)),
        "needsNotebook": bool(first.doubts)
        or not first.record.evidence.source
        and not first.is_blank,
    }

"""Share the written answers that wait among assistants, as one offline page each."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.assessment.records import FORMGRADER, INSTRUCTOR
from course_lib.files import all_or_nothing, digest
from course_lib.folder import Course, CourseError
from course_lib.gradebook.by_hand import Marking
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.packs import Lent, save_packed
from course_lib.gradebook.releases import released
from course_lib.gradebook.rubrics import keep_rubric, stored_rubrics
from course_lib.marking import payloads
from course_lib.marking.board import Board, Paper, Pile
from course_lib.marking.briefs import Brief
from course_lib.marking.page import page
from course_lib.marking.payloads import Payload
from course_lib.marking.views import answer_view
from course_lib.names import file_name, printable
from course_lib.wording import count

FORMAT = 1  # of a file of marks
_PICTURE = re.compile(r'(?<=<img )src="(data:[^"]+)"')


@dataclass
class _Share:
    marker: str
    piles: dict[str, list[Pile]] = field(default_factory=dict)  # by question

    @property
    def papers(self) -> list[Paper]:
        return [paper for piles in self.piles.values() for pile in piles for paper in pile]


def write_packs(course: Course, name: str, markers: list[str], folder: Path) -> list[str]:
    markers = [printable(marker).strip() for marker in markers]
    paths = [folder / file_name(f"{name}-{marker}.html") for marker in markers]
    if not all(markers) or len({path.name.casefold() for path in paths}) < len(paths):
        raise CourseError("Give each assistant a name of their own.")
    if {INSTRUCTOR, FORMGRADER}.intersection(markers):
        raise CourseError(
            f"'{INSTRUCTOR}' and '{FORMGRADER}' sign your own marks. Use another name."
        )
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Give --out a folder.")
    with open_gradebook(course) as book:
        board, lines = Board(book, released(book, name)), []
        shares = _shared(board, markers)
        if not any(share.piles for share in shares):
            raise CourseError(
                f"No written answer of {name} waits for an assistant. See: course status {name}"
            )
        packs = [_pack(board, share) if share.piles else None for share in shares]
        with all_or_nothing() as put, book.transaction():
            for share, pack, path in zip(shares, packs, paths, strict=True):
                if pack:
                    _register(book, board, share, str(pack["id"]))
                    put(path, page(f"Marking {name}: {share.marker}", pack).encode())
                lines.append(_account(board, share, path))
    waiting = sum(paper.is_waiting for papers in board.papers.values() for paper in papers)
    if left := waiting - sum(len(share.papers) for share in shares):
        lines.append(f"Kept for you, as they need more than a pack shows: {count(left, 'answer')}.")
    return [*lines, f"When their files of marks come back: course mark {name} --merge FILE..."]


def _shared(board: Board, markers: list[str]) -> list[_Share]:
    """Equal numbers of piles, in a row: a question has as few markers as can be."""
    piles = [
        (key, pile)
        for key, brief in board.briefs.items()
        for pile in (board.piles(key) if brief.is_by_hand else ())
        if _may_leave(pile[0], brief)
    ]
    shares = [_Share(marker) for marker in markers]
    for number, (key, pile) in enumerate(piles):
        shares[number * len(shares) // len(piles)].piles.setdefault(key, []).append(pile)
    return shares


def _may_leave(paper: Paper, brief: Brief) -> bool:
    """A doubt, a task or a document takes the whole hand-in; a flag is for the instructor."""
    is_alone = brief.answer and not paper.doubts and not paper.has_documents(brief)
    return bool(is_alone) and paper.is_waiting and Marking.of(paper.mark).state != "flagged"


def _pack(board: Board, share: _Share) -> Payload:
    """A plot that many students have is held once."""
    pictures: dict[str, int] = {}

    def view(key: str, pile: Pile) -> str:
        html = answer_view(board, board.briefs[key], pile)
        return _PICTURE.sub(
            lambda found: f'data-picture="{pictures.setdefault(found[1], len(pictures))}"', html
        )

    name, shared = board.assignment.name, share.piles.items()
    answers = {pile[0].ref: view(key, pile) for key, piles in shared for pile in piles}
    return {
        "format": FORMAT,
        "id": digest({}, name, share.marker, *(paper.ref for paper in share.papers))[:16],
        "assignment": name,
        "marker": share.marker,
        "headings": [payloads.heading(board, key, piles) for key, piles in shared],
        "questions": {key: payloads.question(board, key, piles) for key, piles in shared},
        "answers": answers,
        "pictures": [*pictures],
    }


def _register(book: Gradebook, board: Board, share: _Share, id: str) -> None:
    name = board.assignment.name
    kept = stored_rubrics(book, name)
    for key, piles in share.piles.items():
        if (place := board.briefs[key].question.place) not in kept:
            keep_rubric(book, name, place, board.rubric(key))
        for pile in piles:
            for paper in pile:
                packed = Lent(id, share.marker, pile[0].ref, paper.owner, paper.record)
                save_packed(book, name, packed)


def _account(board: Board, share: _Share, path: Path) -> str:
    if not share.piles:
        return f"{share.marker}: nothing is left, so there is no pack."
    names = ", ".join(board.briefs[key].question.name for key in share.piles)
    piles = sum(map(len, share.piles.values()))
    answers = count(len(share.papers), "answer")
    return f"{share.marker}: {answers} ({piles} different) of {names}, in {path}"

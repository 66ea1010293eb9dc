"""Tell which system made a download or a sheet."""

from collections.abc import Sequence
from pathlib import Path

from course_lib.files import litter
from course_lib.folder import CourseError
from course_lib.gradebook.seats import Seat
from course_lib.lms import canvas, moodle, plain
from course_lib.lms.archives import Packed
from course_lib.lms.download import Download, Wanted
from course_lib.lms.roster import CANVAS, MOODLE
from course_lib.lms.worksheet import SAVE_AS, Worksheet, find_header, read_lines


def sort_download(entries: list[Packed], asked: Wanted, seats: Sequence[Seat] = ()) -> Download:
    """Share out the files of a download among their senders."""
    download = Download(left=[(e.path, litter(e.parts)) for e in entries if litter(e.parts)])
    entries = [entry for entry in entries if not litter(entry.parts)]
    if moodle.named(entries):
        moodle.sort(entries, download)
    elif canvas.named(entries, seats):
        canvas.sort(entries, download, seats)
    else:
        plain.sort(entries, download, asked)
    return download


def is_download(entries: list[Packed]) -> bool:
    """Whether these files are an LMS's download of a class, and not one student's."""
    senders = [sender.lms for sender in sort_download(entries, Wanted()).deliveries]
    return MOODLE in senders or senders.count(CANVAS) > 1


def read_worksheet(path: Path) -> Worksheet:
    return _read(
        path,
        (moodle.MoodleSheet, canvas.CanvasSheet),
        "has the columns neither of Moodle's grading worksheet (Identifier and Grade, or "
        "Identifiant and Note) nor of Canvas's gradebook (Student and ID)",
    )


def read_groups(path: Path | None) -> list[Seat]:
    fault = "lacks the columns of Canvas's group roster (canvas_user_id and group_name)"
    return [row.seat for row in _read(path, (canvas.GroupRoster,), fault).rows] if path else []


def _read(path: Path, kinds: Sequence[type[Worksheet]], fault: str) -> Worksheet:
    lines = read_lines(path)
    for kind in kinds:
        if header := find_header(lines, kind.titles, kind.needed):
            return kind(path, lines, header)
    raise CourseError(f"{path} {fault}. {SAVE_AS}")

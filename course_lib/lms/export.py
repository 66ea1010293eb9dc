"""`course export`: marks as a table, as JSON or in the LMS's own sheet; feedback as a zip."""

import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from course_lib.folder import Course, CourseError
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.excuses import read_excuses, set_excused
from course_lib.gradebook.hand_ins import read_hand_ins
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.refiling import moving
from course_lib.gradebook.releases import released
from course_lib.gradebook.seats import Seat, read_seats
from course_lib.gradebook.status import Standing, standings
from course_lib.lms import moodle, plain
from course_lib.lms.comments import MoodleComments
from course_lib.lms.exported import Exported
from course_lib.lms.filling import fill, fill_comments
from course_lib.lms.learn import learn
from course_lib.lms.roster import CANVAS
from course_lib.lms.systems import read_groups, read_worksheet
from course_lib.lms.worksheet import Row, Worksheet
from course_lib.names import printable
from course_lib.reports.feedback import feedback_path, write_feedback
from course_lib.reports.phrases import lateness, points_so_far, unsettled
from course_lib.wording import count, listing


def export(
    course: Course,
    name: str,
    out: Path,
    worksheet: Path | None = None,
    feedback: Path | None = None,
    *,
    provisional: bool = False,
    column: str | None = None,
    groups: Path | None = None,
) -> list[str]:
    """Write the marks to `out`, and say whose are missing, and why.

    An LMS's sheet gets settled marks only. With `provisional`, all get what points there are.
    """
    name, files, as_json = course.assignment(name), Exported(course), out.suffix.lower() == ".json"
    files.check(out, *([feedback] if feedback else []), worksheet=worksheet)
    sheet, teams = read_worksheet(worksheet) if worksheet else None, read_groups(groups)
    if column and not sheet:
        raise CourseError("--column names a column of Canvas's gradebook: give --worksheet too.")
    if sheet and not as_json:
        sheet.choose_column(name, column)
    with ExitStack() as stack:
        with open_gradebook(course) as book, moving(book) as move:
            if not read_hand_ins(book, name):
                raise CourseError(f"Nothing is collected for {name}. Run course collect first.")
            assignment = released(book, name)
            learned = learn(book, move, name, sheet, teams, {}) if sheet or teams else None
            found, seats = standings(book, assignment), read_seats(book, name)
            students = [standing for standing in found.values() if not standing.is_team]
            if sheet and learned and not as_json:
                comments = MoodleComments(assignment, course.language)
                written, lines = _into_sheet(sheet, learned.rows, found, provisional, comments)
                lines += _take_excuses(book, name, sheet, learned.rows)
                content, where = (
                    sheet.to_bytes(),
                    f" (column '{sheet.column}' of {sheet.lms}'s sheet)",
                )
            else:
                write = plain.as_json if as_json else plain.as_table
                content, where = write(assignment, students, provisional), ""
                written = [s for s in students if plain.total(s, provisional) is not None]
                absent = [s.person.id for s in students if not s.hand_in and not s.reason]
                lines = listing("Nothing handed in", absent)
            pages = stack.enter_context(files.writing(feedback)) if feedback else None
            with files.writing(out) as file:
                file.write(content)
        lines += _unsettled(name, students, written) + (learned.remarks if learned else [])
        lines.append(_summary(written, f"{out}{where}"))
        if pages:
            write_feedback(course, assignment, found.values())
            folders = _zip_feedback(course, name, found, seats, pages)
            named = sum("_assignsubmission_file" in folder for folder in folders)
            remark = f"; {named} named for Moodle to take back" if named else ""
            lines.append(f"Wrote {count(len(folders), 'feedback page')} to {feedback}{remark}.")
    return [printable(line) for line in lines]


def _take_excuses(
    book: Gradebook, name: str, sheet: Worksheet, rows: Mapping[str, Row]
) -> list[str]:
    """Or a student who is excused in Canvas would get a 0 towards their final mark."""
    known = {id for assignment, id in read_excuses(book) if assignment == name}
    new = [id for id, row in rows.items() if sheet.mark(row).upper() == "EX" and id not in known]
    for id in new:
        set_excused(book, name, id, True)
    return listing(f"Now excused in the final marks too; see course excuse {name} --undo", new)


def _into_sheet(
    sheet: Worksheet,
    rows: Mapping[str, Row],
    found: Mapping[str, Standing],
    provisional: bool,
    comments: MoodleComments,
) -> tuple[list[Standing], list[str]]:
    seated = {row: found[id] for id, row in rows.items() if id in found}
    written, lines = fill(sheet, seated, provisional)
    lines += fill_comments(sheet, written, comments)
    lines += listing(
        "Handed in, but NOT FOUND in the sheet. Collect with this worksheet, or name the "
        "student with course join; or they were not told from a namesake",
        [
            f"{id}: {points_so_far(one)}"
            for id, one in found.items()
            if one.hand_in and not one.is_team and id not in rows
        ],
    )
    lines += listing(
        "Members' marks differ. Before the import, tick 'Assign grades to each student "
        "individually' in Canvas, or it gives one mark to the whole group",
        [id for id, one in found.items() if one.uneven and sheet.lms == CANVAS],
    )
    return [*written.values()], lines + sheet.advice()


def _unsettled(name: str, students: list[Standing], written: list[Standing]) -> list[str]:
    given = {standing.person.id for standing in written}
    waiting = [s for s in students if (s.hand_in or s.reason) and s.settled is None]
    why = {s.person.id: f"{s.person.id}: {unsettled(s, name)}" for s in waiting}
    return [
        *listing("No mark written", [line for id, line in why.items() if id not in given]),
        *listing("Not final", [line for id, line in why.items() if id in given]),
        *listing("Late", [f"{s.person.id}: {lateness(s)}" for s in students if lateness(s)]),
    ]


def _summary(written: list[Standing], where: str) -> str:
    owners = {one.hand_in.owner: one.settled is None for one in written if one.hand_in}
    unfinished = f"; {sum(owners.values())} of them not final" * any(owners.values())
    return f"Wrote the marks of {count(len(owners), 'hand-in')} to {where}{unfinished}."


def _zip_feedback(
    course: Course,
    name: str,
    found: Mapping[str, Standing],
    seats: Mapping[str, Seat],
    file: IO[bytes],
) -> list[str]:
    """Gives the folders: one for each hand-in that Moodle can take back, else for each student."""
    pages: dict[str, str] = {}
    for owner, work in found.items():
        if work.hand_in and work.is_owner:
            folder = moodle.feedback_folder(work.hand_in.receipt, seats.get(owner))
            pages |= (
                {folder: owner} if folder else {id: id for id in work.hand_in.people if id in found}
            )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for folder, id in pages.items():
            archive.write(feedback_path(course, name, id), f"{folder}/{name}-feedback.html")
    return [*pages]

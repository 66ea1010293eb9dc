"""The mark and the comment that each line of the LMS's sheet gets."""

from collections import defaultdict
from collections.abc import Mapping

from course_lib.folder import CourseError
from course_lib.gradebook.status import Standing, Status
from course_lib.lms.comments import MoodleComments, was_edited
from course_lib.lms.worksheet import Row, Worksheet, number
from course_lib.wording import count, listing, points


def leaving(standing: Standing, provisional: bool) -> float | None:
    """The mark that goes to the LMS."""
    return standing.so_far if provisional else standing.settled


def fill(
    sheet: Worksheet, standings: Mapping[Row, Standing], provisional: bool
) -> tuple[dict[Row, Standing], list[str]]:
    """Gives those whose mark was written, and what the instructor should know."""
    said: dict[str, list[str]] = defaultdict(list)
    scales, written = set(), {}
    for row in sheet.rows:
        standing, before = standings.get(row), sheet.mark(row)
        total = leaving(standing, provisional) if standing else None
        if before.upper() in sheet.spared:
            said[sheet.spared[before.upper()]].append(str(row))
        elif not standing or total is None:
            if not standing or not (standing.hand_in or standing.reason):
                said["Nothing handed in; no mark written"].append(str(row))
            if before and standing and (standing.marks or standing.status is Status.OUT_OF_DATE):
                sheet.clear_mark(row)
                title = f"Not settled, but {sheet.lms} has an earlier mark, {sheet.when_cleared}"
                said[title].append(f"{row}: {before}")
            elif before:
                said["No mark here, so the sheet's own was kept"].append(f"{row}: {before}")
        elif not standing.maximum:
            raise CourseError("The assignment is worth no points, so its marks cannot be scaled.")
        else:
            maximum = sheet.maximum(row)
            if maximum != standing.maximum:
                scales.add(
                    f"Marks out of {points(standing.maximum)} are scaled to {points(maximum)}."
                )
            mark = round(total / standing.maximum * maximum + 1e-9, 2)  # Halves go up.
            if mark > maximum and not sheet.takes_extra_credit:
                said["Cut to the maximum, or Moodle would skip it"].append(f"{row}: {points(mark)}")
                mark = maximum
            sheet.set_mark(row, mark)
            written[row] = standing
            if before and number(before) != mark:
                said["The sheet had another mark"].append(f"{row}: {before}, now {sheet.mark(row)}")
            if row.locked:
                said["Locked in Moodle, which will skip the mark"].append(str(row))
    said["A name that looks like a formula gained an apostrophe"] = [
        *map(str, sheet.disarm_names())
    ]
    return written, sorted(scales) + [line for item in said.items() for line in listing(*item)]


def fill_comments(
    sheet: Worksheet, written: Mapping[Row, Standing], comments: MoodleComments
) -> list[str]:
    """Beside the marks that were written. Moodle would take a comment even where it skips one."""
    changed, edited = 0, []
    for row, standing in written.items():
        if (before := sheet.comment(row)) is None or row.locked:
            continue
        if (cell := comments.cell(before, standing)) != before:
            sheet.set_comment(row, cell)
            changed += 1
        edited += [str(row)] * was_edited(cell)
    wrote = (
        f"Wrote {count(changed, 'comment')}. The upload replaces any that was typed in Moodle "
        "after this worksheet was downloaded."
    )
    title = "An exported comment was edited in Moodle, so it was kept. Check that it still holds"
    return [wrote] * bool(changed) + listing(title, edited)

"""`course similar`: read the class, and write the list of likely copies and its page."""

import csv
import io
from contextlib import suppress
from pathlib import Path

from course_lib.assessment.assess import works_of
from course_lib.assessment.assignment import Unreleased
from course_lib.assessment.choosing import check_size
from course_lib.assessment.notebook_file import NotGraded, read_cells
from course_lib.files import Files
from course_lib.folder import Course, CourseError, Damaged, read_stored
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import Standing, standings
from course_lib.likeness.pairing import Couple, likely_copies
from course_lib.likeness.portraits import Painter, Portrait
from course_lib.likeness.runs import RawCell
from course_lib.likeness.telling import evidence_of, evidence_page
from course_lib.likeness.usual import usual_in
from course_lib.lms.exported import Exported
from course_lib.names import as_text, printable
from course_lib.notebook.cells import mapping, text_of
from course_lib.notebook.repair import Entry, Repaired
from course_lib.settings import Limits
from course_lib.wording import count, listing
from course_lib.work.manifest import first_fingerprints


def similar(course: Course, name: str, out: Path) -> list[str]:
    if out.suffix.lower() != ".csv":
        raise CourseError(f"The list is a table: '{out}' should end in .csv.")
    (files := Exported(course)).check(out, page := out.with_suffix(".html"), worksheet=None)
    with open_gradebook(course) as book:
        assignment = released(book, name)
        works = [one for one in standings(book, assignment).values() if one.is_owner]
    if not assignment.skeletons:
        raise Unreleased(name)
    if not works:
        raise CourseError(f"Nothing is collected for {name}. Run course collect first.")
    painter, limits = Painter(assignment, _earlier_cells(course)), Limits.of(course)
    class_ = [one for work in works if (one := _portrait(painter, work, limits))]
    couples = likely_copies(class_, usual_in(course, name, painter.names))
    for path, content in ((out, _table(couples)), (page, evidence_page(name, couples, class_))):
        with files.writing(path) as file:
            file.write(content.encode("utf-8-sig" if path == out else "utf-8", "replace"))
    unread = sorted({work.person.id for work in works} - {one.owner for one in class_})
    lines = listing("Not compared, as no notebook could be read", unread)
    if not any(work.marks for work in works):
        lines.append(f"To compare their mistakes as well, first run: course grade {name}")
    lines.append(
        f"Among {count(len(class_), 'hand-in')}, {count(len(couples), 'pair')} with something "
        f"rare in common. Wrote {out} and {page}. No mark was changed."
    )
    return [*map(printable, lines)]


def _portrait(painter: Painter, work: Standing, limits: Limits) -> Portrait | None:
    assert work.hand_in
    with suppress(NotGraded, OSError):
        check_size(files := work.hand_in.files, limits)
        found, _flags = works_of(painter.assignment, files, limits)
        works = [one for one, is_theirs in found if is_theirs]
        for one in works:
            one.entries += _empty_cells(one, files, limits)
        return painter.portrait(work, works)
    return None


def _empty_cells(work: Repaired, files: Files, limits: Limits) -> list[Entry]:
    """Repair drops them, but each has an id; and Jupyter adds one whenever the last cell is run."""
    kept = [entry.handed_in for entry in work.entries if "cell_type" in entry.handed_in]
    for name in (name for name in files if name.lower().endswith(".ipynb")):
        with suppress(NotGraded):
            cells = [*map(mapping, read_cells(name, files[name], limits))]
            if kept and kept[-1] in cells:
                return [Entry("", True, handed_in=c) for c in cells if _is_added_and_empty(c)]
    return []


def _is_added_and_empty(cell: RawCell) -> bool:
    return not text_of(cell).strip() and "nbgrader" not in mapping(cell.get("metadata"))


def _earlier_cells(course: Course) -> frozenset[str]:
    with suppress(Damaged):
        kept = read_stored(course.private / "kit.json", 1, "")
        return first_fingerprints().union(kept.get("given", ()))
    return first_fingerprints()


def _table(couples: list[Couple]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["first", "second", "evidence", "strength"])
    for couple in couples:
        row = couple.first.owner, couple.second.owner, printable(evidence_of(couple))
        table.writerow([*map(as_text, row), round(couple.bits)])
    return text.getvalue()

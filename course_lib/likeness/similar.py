"""`course similar`: read the class, and write the list of likely copies and its page."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import course_lib.reference
from course_lib.assessment.assess import works_of
from course_lib.assessment.assignment import Assignment, Unreleased
from course_lib.assessment.choosing import check_size
from course_lib.assessment.notebook_file import NotGraded
from course_lib.authoring.definitions import Definition, load_definitions
from course_lib.authoring.standalone import Unsuitable, standalone
from course_lib.folder import Course, CourseError, Damaged, read_stored
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import Standing, standings
from course_lib.kit.place import working_in
from course_lib.likeness.outlines import outline_of
from course_lib.likeness.pairing import Couple, likely_copies
from course_lib.likeness.portraits import Painter, Portrait, words_of
from course_lib.likeness.rarity import Usual
from course_lib.likeness.telling import evidence_page, sentence_for
from course_lib.lms.exported import Exported
from course_lib.names import as_text, printable
from course_lib.notebook.cells import read, text_of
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
    couples = likely_copies(class_, _usual(course, assignment, painter))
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
        return painter.portrait(work, [one for one, is_theirs in found if is_theirs])
    return None


def _earlier_cells(course: Course) -> frozenset[str]:
    with suppress(Damaged):
        kept = read_stored(course.private / "kit.json", 1, "")
        return first_fingerprints().union(kept.get("given", ()))
    return first_fingerprints()


def _usual(course: Course, assignment: Assignment, painter: Painter) -> Usual:
    texts = [*painter.released, *_instructors(course, assignment.name)]
    phrases = {phrase for text in texts for phrase in outline_of(text, painter.names).phrases}
    return Usual(phrases, set().union(*map(words_of, texts)))


def _instructors(course: Course, name: str) -> Iterator[str]:
    """The solution and the known mistakes; and the lessons, which anyone may have followed."""
    for path in (*(course.source / name).glob("*.ipynb"), *course.lessons.glob("[0-9]*.ipynb")):
        with suppress(ValueError):
            is_given = path.parent == course.lessons or path.stem in course.notebooks(name)
            yield from (text_of(cell) for cell in read(path)["cells"] if is_given)
    reference = Path(course_lib.reference.__file__).parent.glob("*.py")
    for path in (*course.exercises.glob(f"{name}.py"), *reference):
        yield path.read_text("utf-8", "replace")
    with suppress(CourseError), working_in(course.source / name):
        for exercise, one in load_definitions(course, name).items():
            for mistake, *_ in one.mistakes if isinstance(one, Definition) else ():
                with suppress(Unsuitable, OSError):
                    yield standalone(mistake, exercise)


def _table(couples: list[Couple]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["first", "second", "evidence", "strength"])
    for couple in couples:
        evidence = " ".join(map(sentence_for, couple.likenesses))
        row = couple.first.owner, couple.second.owner, printable(evidence)
        table.writerow([*map(as_text, row), round(couple.bits)])
    return text.getvalue()

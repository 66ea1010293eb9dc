"""Take back assistants' marks. One that may not stand goes to the queue, and replaces nothing."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Opinion, Place, Record
from course_lib.folder import Course, CourseError
from course_lib.gradebook.by_hand import Marking, Pen, Rubric
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.packs import Lent, read_pack, save_packed
from course_lib.gradebook.releases import released
from course_lib.gradebook.rubrics import stored_rubrics
from course_lib.grading.calendar import follow_marks
from course_lib.marking.marker import fault_in
from course_lib.marking.packing import FORMAT
from course_lib.names import printable

_LARGEST = 50 * 2**20
_TAKEN, _KNOWN = "taken", "already merged"
_CHANGED, _DISPUTED = "to the queue, as the answer has changed", "to the queue, as marks disagree"
_FLAGGED, _UNFIT = "to the queue, flagged", "to the queue, as they do not fit the rubric or points"
_PASSED, _GONE = "left out, as a later answer has its mark", "left out, as the answer is gone"


@dataclass(frozen=True)
class _Given:
    marking: Marking
    time: float


@dataclass(frozen=True)
class _Returned:
    format: int
    pack: str
    assignment: str
    marks: dict[str, _Given]  # by pile


def merge(course: Course, name: str, paths: list[Path]) -> list[str]:
    """All of the files, or none."""
    files, lines = [(path, _read(path, name)) for path in paths], []
    with open_gradebook(course) as book:
        assignment = released(book, name)
        with book.transaction():
            for path, returned in files:
                packed = read_pack(book, name, returned.pack)
                if not packed or not returned.marks.keys() <= {one.pile for one in packed}:
                    raise CourseError(
                        f"{path} is not from a pack of this course. Nothing was merged."
                    )
                tally = _merge(book, assignment, packed, returned.marks)
                said = ", ".join(f"{number} {what}" for what, number in tally.most_common())
                lines.append(printable(f"{path}, from {packed[0].marker}: {said}."))
        follow_marks(book, name)
    return [*lines, f"For what is left: course mark {name}"]


def _read(path: Path, name: str) -> _Returned:
    try:
        stored = json.loads(path.read_bytes()) if path.stat().st_size <= _LARGEST else None
        if isinstance(stored, dict) and stored.get("format", 0) > FORMAT:
            raise CourseError(f"{path} is from a newer version of course-lib. Install that.")
        returned = msgspec.convert(stored, _Returned)
    except OSError as error:
        raise CourseError(
            f"{path} cannot be read ({error.strerror}). Nothing was merged."
        ) from None
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError):
        is_page = path.suffix.lower() in (".html", ".htm")
        what = "a pack, which holds no marks" if is_page else "damaged, or not a file of marks"
        step = "Ask for the file that the pack's button 'Save my marks' writes"
        raise CourseError(f"{path} is {what}. {step}. Nothing was merged.") from None
    if returned.assignment != name:
        other = printable(returned.assignment)
        raise CourseError(f"{path} holds marks of {other}, not of {name}. Nothing was merged.")
    return returned


def _merge(
    book: Gradebook, assignment: Assignment, packed: list[Lent], marks: dict[str, _Given]
) -> Counter[str]:
    tally, rubrics = Counter[str](), stored_rubrics(book, assignment.name)
    due: dict[Place, list[Lent]] = defaultdict(list)
    for one in packed:
        if one.pile in marks and marks[one.pile].time > one.merged:
            due[one.record.place].append(one)
        else:
            tally[_KNOWN if one.pile in marks else "not marked"] += 1
    for place, some in due.items():
        pen = Pen(book, assignment, place, {one.owner for one in some})
        for one in some:
            given = marks[one.pile]
            tally[_take(pen, one, given.marking, rubrics.get(place, ()))] += 1
            if one.owner in pen.marks:
                save_packed(book, assignment.name, replace(one, merged=given.time))
    return tally


def _take(pen: Pen, packed: Lent, marking: Marking, rubric: Rubric) -> str:
    owner, by = packed.owner, packed.marker
    if not (mark := pen.marks.get(owner)) or not mark.automatic:
        return _GONE
    is_own = bool(mark.hand and mark.hand.by == by and len(mark.hand.evidence.opinions) < 2)
    rival = mark.hand if (mark.by_hand or mark.is_held) and not is_own else None
    if marking.state in ("none", "changed") and marking.comment not in mark.comment and not rival:
        marking = Marking("flagged", comment=marking.comment)  # a comment, and no mark
    theirs = marking.record(packed.record, rubric, by)
    if not packed.record.is_of(mark.automatic):
        if mark.by_hand or mark.is_held:
            return _PASSED
        if theirs.points is not None:
            pen.write(owner, theirs)
        return _CHANGED
    if marking.state in ("none", "changed"):  # they may have taken a mark back
        if is_own:
            pen.give(owner, Marking(), rubric, by)
        return "not marked"
    is_unfit = bool(fault_in(marking, rubric, packed.record.maximum))
    if rival and mark.by_hand and rival.points == theirs.points and not is_unfit:
        _agree(pen, owner, rival.by, marking.comment, by, rubric)
        return "in agreement with a mark already given"
    if rival or is_unfit or marking.state == "flagged":
        others = rival.evidence.opinions or (_opinion(rival, mark.comment),) if rival else ()
        mine = _opinion(replace(theirs, points=None) if is_unfit else theirs, marking.comment)
        pen.dispute(owner, *(other for other in others if other.by != by), mine)
        return _DISPUTED if rival else _UNFIT if is_unfit else _FLAGGED
    comment = marking.comment or ("" if is_own else mark.comment)
    pen.give(owner, replace(marking, comment=comment), rubric, by)
    return _TAKEN


def _agree(pen: Pen, owner: str, first: str, comment: str, second: str, rubric: Rubric) -> None:
    """Both sign the mark, so that neither can then change it alone."""
    mark, names = pen.marks[owner], dict.fromkeys([*first.split(" and "), second])
    both = mark.comment if comment in mark.comment else f"{mark.comment}\n\n{comment}".strip()
    pen.give(owner, replace(Marking.of(mark), comment=both), rubric, " and ".join(names))


def _opinion(record: Record, comment: str) -> Opinion:
    said = [one.comment for one in record.evidence.criteria if one.is_given]
    return Opinion(record.by, record.points, (*filter(None, [*said, comment]),))

"""`autograded/`: what the formgrader shows, and so what a number typed there is a mark of."""

from collections.abc import Mapping
from pathlib import Path

from course_lib.assessment.assignment import Assignment, read_skeleton
from course_lib.assessment.choosing import hand_in_digest
from course_lib.assessment.records import NBGRADER, Assessment, Place, Record, answer_digest
from course_lib.files import write_whole
from course_lib.folder import Course
from course_lib.gradebook.hand_ins import EXCHANGE_FILES, HandIn
from course_lib.notebook.skeleton import Skeleton
from course_lib.settings import Limits

TIME, SECRET = EXCHANGE_FILES
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def show(course: Course, assignment: Assignment, hand_in: HandIn, assessment: Assessment) -> None:
    """The notebooks, with the pictures that their text may show, and nothing else.

    nbgrader copies this folder into the feedback, after filling it from `source/`.
    """
    folder = course.autograded / hand_in.owner / assignment.name
    given = {**hand_in.files, **assignment.skeletons[0].files}
    kept: dict[str, str | bytes] = {f"{n}.ipynb": text for n, text in assessment.notebooks.items()}
    kept |= {n: path.read_bytes() for n, path in given.items() if path.suffix.lower() in _PICTURES}
    for name, content in kept.items():
        write_whole(folder / name, content)
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in (*kept, *EXCHANGE_FILES):
            path.unlink()


def shown(course: Course, assignment: str, owner: str, notebook: str) -> Skeleton | None:
    return read_skeleton(course.autograded / owner / assignment / f"{notebook}.ipynb", {})


def assessed_by_nbgrader(
    course: Course, assignment: Assignment, hand_in: HandIn, scores: Mapping[Place, float | None]
) -> Assessment:
    """Unmodified nbgrader leaves bare numbers. Its notebooks say what they are marks of."""
    work, records, same = hand_in_digest(hand_in.files, Limits.of(course)), [], True
    for name in (skeleton.name for skeleton in assignment.skeletons):
        graded = shown(course, assignment.name, hand_in.owner, name)
        handed_in = read_skeleton(hand_in.folder / f"{name}.ipynb", {})
        same &= not graded or _answers(graded) == _answers(handed_in)
        maxima = {slot.id: slot.points for slot in graded.slots} if graded else {}
        for question in assignment.questions:
            place = question.place
            if place[0] == name and place in scores:
                slot = graded.answer_to(place[1]) if graded and place[1] in maxima else None
                answer = (
                    answer_digest(slot.released, slot.cell.get("attachments")) if slot else work
                )
                maximum = maxima.get(place[1], question.maximum)
                records.append(
                    Record(place, answer, question.digest, maximum, scores[place], NBGRADER)
                )
    return Assessment(work if same else "", "", records=tuple(records))


def shows_this(course: Course, assignment: Assignment, hand_in: HandIn) -> bool:
    """Is what nbgrader left there this very hand-in: its time, its notebooks, its own cells?"""

    def seen(folder: Path) -> list[object]:
        notebooks = (read_skeleton(folder / f"{s.name}.ipynb", {}) for s in assignment.skeletons)
        cells = [one and [s.released for s in one.slots if not s.id] for one in notebooks]
        return [cells, (folder / TIME).is_file() and (folder / TIME).read_bytes()]

    return seen(course.autograded / hand_in.owner / assignment.name) == seen(hand_in.folder)


def _answers(skeleton: Skeleton | None) -> dict[str, str]:
    return {slot.id: slot.released for slot in skeleton.slots if slot.is_answer} if skeleton else {}


def copy_exchange_files(hand_in: HandIn, folder: Path) -> None:
    for source in (hand_in.folder / name for name in EXCHANGE_FILES):
        if folder.is_dir() and source.is_file() and not source.is_symlink():
            write_whole(folder / source.name, source.read_bytes())


def lay_out_for_exchange(hand_in: HandIn, page: Path) -> None:
    """The exchange finds feedback by a secret and the name of a notebook that was submitted."""
    folder = page.parent
    copy_exchange_files(hand_in, folder)
    if (folder / SECRET).exists():
        if not (folder / TIME).exists():  # nbgrader's own release_feedback would stop here
            write_whole(folder / TIME, "no time")
        named = {folder / f"{path.stem}.html" for path in hand_in.folder.glob("*.ipynb")}
        for path in {*named, *folder.glob("*.html")} - {page}:
            write_whole(path, page.read_bytes())

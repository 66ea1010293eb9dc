"""`course demo`: an instructor's week, from a new folder to the mark sheet and on."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path

from course_lib.authoring.kit_zip import write_kit
from course_lib.authoring.release import release
from course_lib.demo.later_weeks import rest_of_term
from course_lib.demo.moodle_site import moodle_download
from course_lib.demo.roll import NAMES, HandInFile, named
from course_lib.demo.students import Simulator
from course_lib.edition.init import init_course
from course_lib.edition.original import ORIGINAL
from course_lib.folder import Course
from course_lib.grading.batch import grade
from course_lib.grading.calendar import close
from course_lib.grading.sequence import Progress
from course_lib.lms.collect import collect
from course_lib.lms.export import export
from course_lib.reports.report import report
from course_lib.sandbox import confine


def demo(
    folder: Path | None,
    assignment: str,
    language: str,
    tell: Callable[[str], None],
    progress: Progress,
) -> None:
    assignment = Course(ORIGINAL).assignment(assignment)
    course = init_course(folder or _unused_folder(), language)

    def step(command: str, lines: list[str] | None = None) -> None:
        tell("\n".join([f"\n$ course {command}", *(lines or [])]))

    tell(f"Made a course in {course.root}. Its class is simulated.")
    step(f"release {assignment}")
    write_kit(course, release(course, [assignment], tell), course.root / "kit.zip")
    archive, worksheet = moodle_download(course.root, _class_of(course, assignment), language)
    collected = collect(course, assignment, archive, worksheet)
    step(f"collect {assignment} {archive.name} --worksheet {worksheet.name}", collected)
    step(f"grade {assignment}")
    # The class is our own code, so it may run where nothing can be confined.
    tell("\n".join(grade(course, assignment, confined=not confine.obstacle(), progress=progress)))
    marks, pages = course.root / "marks.csv", course.root / "feedback.zip"
    step(f"close {assignment}", close(course, assignment))
    tell("\nNobody has marked the written answers, so only --provisional gives these marks out.")
    exported = export(course, assignment, marks, worksheet, pages, provisional=True)
    options = (
        f"--worksheet {worksheet.name} --out {marks.name} --feedback {pages.name} --provisional"
    )
    step(f"export {assignment} {options}", exported)
    step(f"report {assignment}")
    places = {
        "class report": report(course, assignment),
        "one student's feedback": min(course.feedback.glob("*/*/*.html")),
        "filled mark sheet": marks,
        "student's kit": course.root / "kit.zip",
    }
    places |= rest_of_term(course, assignment, step, tell)
    tell("\n".join(["\nWhere to look:", *(f"  {what:26}{path}" for what, path in places.items())]))


def _unused_folder() -> Path:
    names = (Path("course-demo" + (f"-{number}" if number > 1 else "")) for number in count(1))
    return next(path for path in names if not path.exists())


def _class_of(course: Course, assignment: str) -> list[HandInFile]:
    """Twelve students. The last four hand in what every class does."""
    simulator = Simulator(course, assignment)
    notebooks = [simulator.hand_in(number) for number in range(len(NAMES))]
    for number, notebook in enumerate(notebooks):
        simulator.shorten_texts(notebook, number)
    cells = notebooks[-4]["cells"]
    cells.append(next(c for c in cells if c["metadata"].get("nbgrader", {}).get("points")))
    for cell in notebooks[-3]["cells"]:
        cell["metadata"] = {}
    contents: list[bytes | None] = [json.dumps(notebook).encode() for notebook in notebooks]
    contents[-2:] = [json.dumps(notebooks[-2]).encode()[:5000], None]
    return named(assignment, contents)

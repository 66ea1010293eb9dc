"""The rest of the demo's short term: two more weeks, then final marks."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from course_lib.authoring.release import release
from course_lib.demo.moodle_site import moodle_download
from course_lib.demo.roll import NAMES, HandInFile, address_of, named
from course_lib.demo.students import Simulator
from course_lib.folder import Course
from course_lib.gradebook.by_hand import Marking, Pen
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.grading.batch import grade
from course_lib.grading.calendar import close, excuse, follow_marks
from course_lib.kit.i18n import _, speaking
from course_lib.likeness.similar import similar
from course_lib.lms.collect import collect
from course_lib.lms.term_sheet import export_term
from course_lib.reports.overview import overview
from course_lib.reports.report import report
from course_lib.sandbox import confine
from course_lib.worked.solutions_page import write_solutions

Step = Callable[[str, list[str]], None]  # tells a command, and what it said
_QUICK = ("losses", "entropy", "tp1-images")
_AUTHOR, _COPIER, _ILL, _GONE = 1, 4, 6, 9  # in NAMES


def rest_of_term(
    course: Course, first: str, step: Step, tell: Callable[[str], None]
) -> dict[str, Path]:
    """Returns what there is to look at."""
    second, third = [name for name in _QUICK if name != first][:2]
    tell(f"\nThe term goes on, with {second} and {third}. Their weeks are told in short.")
    release(course, [second, third], lambda line: None)
    for week, name in enumerate((second, third), 1):
        files = moodle_download(
            course.root / "downloads" / name, _class_of(course, name, week), course.language
        )
        collect(course, name, *files)
        step(f"grade {name}", grade(course, name, confined=not confine.obstacle())[-2:])
    tell(f"\nA simulated marker gives random marks to the written answers of {first} and {second}.")
    for name in (first, second):
        _mark(course, name)
    step(f"close {second}", close(course, second))
    step(f"excuse {second} {(ill := address_of(NAMES[_ILL]))}", excuse(course, second, [ill]))
    pairs, page, finals = (course.root / n for n in ("pairs.csv", "solution.html", "final.csv"))
    step(f"similar {second} --out {pairs.name}", similar(course, second, pairs))
    lines = write_solutions(course, second, page, lambda line: None)
    step(f"solutions {second} --out {page.name}", lines)
    step(f"export --out {finals.name}", export_term(course, finals))
    step("status", overview(course, []))
    tell(
        f"\nTo mark some answers yourself, go to that course's folder and run: course mark {third}"
    )
    return {
        "likely copies": pairs.with_suffix(".html"),
        "worked solution": page,
        "final marks": finals,
        "progress and arithmetic": report(course),
    }


def _class_of(course: Course, name: str, week: int) -> list[HandInFile]:
    """One student has left. In the first of these weeks, one is ill, and one copies."""
    simulator = Simulator(course, name)
    notebooks = [simulator.hand_in(number) for number in range(len(NAMES))]
    for number, notebook in enumerate(notebooks):
        simulator.shorten_texts(notebook, number)
    contents: list[bytes | None] = [json.dumps(one).encode() for one in notebooks]
    if week == 1:
        with speaking(course.language):
            remark = _("my cousin swears by this trick, goodness knows why it works")
        for number in (_AUTHOR, _COPIER):
            answer = next(c for c in notebooks[number]["cells"] if c["id"] in simulator.mistakes)
            answer["source"] = f"# {remark}\n{''.join(answer['source'])}"
            contents[number] = json.dumps(notebooks[number]).encode()
        contents[_ILL] = None
    contents[_GONE] = None
    return named(name, contents)


def _mark(course: Course, name: str) -> None:
    rng = random.Random(name)
    with open_gradebook(course) as book, book.transaction():
        assignment = released(book, name)
        for question in assignment.questions:
            pen = Pen(book, assignment, question.place, None)
            for owner in sorted(id for id, mark in pen.marks.items() if mark.points is None):
                points = question.maximum * rng.choice((0.5, 1, 1))
                pen.give(owner, Marking("marked", points=points), (), "simulated marker")
        follow_marks(book, name)

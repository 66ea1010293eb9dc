"""The `course` command: arguments and progress, and no logic.

Each command imports what it needs, and no more: a person is waiting.
"""

import argparse
import gc
import io
import sys
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from course_lib.files import NO_ROOM
from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import LANGUAGES

T = TypeVar("T")


def _progress(items: Iterable[T], total: int) -> Iterable[T]:
    """A bar on a terminal; in a log, a line now and then."""
    from tqdm import tqdm

    quiet = not sys.stderr.isatty()
    return tqdm(
        items,
        "Grading",
        total,
        leave=False,
        unit="hand-in",
        mininterval=5 if quiet else 0.1,
        delay=5 * quiet,
    )


def _say(lines: Iterable[str]) -> None:
    for line in lines:  # file names come from students: none may drive the terminal
        print("".join(c if c.isprintable() or c == "\n" else " " for c in line))


def _demo(given: argparse.Namespace) -> None:
    from course_lib.demo.week import demo

    demo(given.folder, given.assignment, given.lang, lambda line: _say([line]), _progress)


def _init(given: argparse.Namespace) -> None:
    from course_lib.edition.init import init_course

    course = init_course(given.folder, given.lang)
    print(f"Made a course in {course.root}. From there, run: course release")


def _upgrade(given: argparse.Namespace) -> None:
    from course_lib.edition.upgrade import upgrade

    _say(upgrade(Course.find(), given.keep, given.take))


def _lab(given: argparse.Namespace) -> None:
    from course_lib.kit.lab import launch

    sys.exit(launch(Course.find().root, False, given.more))


def _check(given: argparse.Namespace) -> None:
    from course_lib.authoring.check import check_assignments
    from course_lib.authoring.mutants import weaknesses

    with (course := Course.find()).lock():
        check_assignments(course, given.assignments, print, not given.unconfined, weaknesses)


def _new(given: argparse.Namespace) -> None:
    from course_lib.authoring.starter import new_assignment

    with (course := Course.find()).lock():
        _say(new_assignment(course, given.assignment))


def _release(given: argparse.Namespace) -> None:
    from course_lib.authoring.kit_zip import check_kit_path, write_kit
    from course_lib.authoring.release import release, start_again

    with (course := Course.find()).lock():
        check_kit_path(kit := given.kit or course.root / "kit.zip")
        if given.start_again:
            start_again(course)
        names = release(course, given.assignments, print, given.force, not given.unconfined)
        _say(write_kit(course, names, kit))
    print(f"Released to {course.release}. Hand out {kit}")


def _collect(given: argparse.Namespace) -> None:
    from course_lib.lms.collect import collect

    with (course := Course.find()).lock():
        files = given.path, given.worksheet
        _say(collect(course, given.assignment, *files, groups=given.groups, force=given.force))


def _accept(given: argparse.Namespace) -> None:
    from course_lib.lms.corrections import accept

    with (course := Course.find()).lock():
        _say(accept(course, course.assignment(given.assignment), given.students, given.at))


def _join(given: argparse.Namespace) -> None:
    from course_lib.lms.corrections import join

    with (course := Course.find()).lock():
        _say(join(course, given.student, given.other))


def _grade(given: argparse.Namespace) -> None:
    from course_lib.grading.batch import grade

    with (course := Course.find()).lock():
        assignment = course.assignment(given.assignment)
        _say(grade(course, assignment, given.jobs, given.force, not given.unconfined, _progress))


def _mark(given: argparse.Namespace) -> None:
    assignment = (course := Course.find()).assignment(given.assignment)
    if bool(given.pack) != bool(given.out):
        raise CourseError("--pack NAME... and --out DIR go together.")
    if given.pack:
        from course_lib.marking.packing import write_packs

        _say(write_packs(course, assignment, given.pack, given.out))
    elif given.merge:
        from course_lib.marking.merging import merge

        with course.lock():
            _say(merge(course, assignment, given.merge))
    else:
        from course_lib.marking.server import serve

        serve(course, assignment, given.port, not given.no_browser)


def _export(given: argparse.Namespace) -> None:
    from course_lib.lms.export import export

    if not given.assignment:
        _export_term(given)
        return
    with (course := Course.find()).lock():
        assignment = course.assignment(given.assignment)
        files = given.out, given.worksheet, given.feedback
        _say(
            export(
                course,
                assignment,
                *files,
                provisional=given.provisional,
                column=given.column,
                groups=given.groups,
            )
        )


def _export_term(given: argparse.Namespace) -> None:
    from course_lib.lms.term_sheet import export_term

    for option in ("worksheet", "groups", "column", "feedback", "provisional"):
        if getattr(given, option):
            raise CourseError(f"--{option} is for one assignment: course export A --{option} ...")
    with (course := Course.find()).lock():
        _say(export_term(course, given.out))


def _excuse(given: argparse.Namespace) -> None:
    from course_lib.grading.calendar import excuse

    with (course := Course.find()).lock():
        _say(excuse(course, course.assignment(given.assignment), given.students, given.undo))


def _similar(given: argparse.Namespace) -> None:
    from course_lib.likeness.similar import similar

    with (course := Course.find()).lock():
        _say(similar(course, course.assignment(given.assignment), given.out))


def _solutions(given: argparse.Namespace) -> None:
    from course_lib.worked.solutions_page import write_solutions

    with (course := Course.find()).lock():
        _say(write_solutions(course, course.assignment(given.assignment), given.out, print))


def _site(given: argparse.Namespace) -> None:
    from course_lib.site.build import build_site

    with (course := Course.find()).lock():
        _say(build_site(course, given.folder, lambda line: _say([line])))


def _next_year(given: argparse.Namespace) -> None:
    from course_lib.edition.next_year import next_year

    _say(next_year(Course.find(), given.folder))


def _report(given: argparse.Namespace) -> None:
    from course_lib.reports.report import report

    with (course := Course.find()).lock():
        print(f"Wrote {report(course, given.assignment and course.assignment(given.assignment))}")


def _extend(given: argparse.Namespace) -> None:
    from course_lib.grading.calendar import extend

    with (course := Course.find()).lock():
        _say(extend(course, course.assignment(given.assignment), given.student, given.days))


def _close(given: argparse.Namespace) -> None:
    from course_lib.grading.calendar import close

    with (course := Course.find()).lock():
        _say(close(course, course.assignment(given.assignment), given.undo))


def _status(given: argparse.Namespace) -> None:
    from course_lib.reports.overview import overview

    _say(overview(Course.find(), given.assignments))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("course", description="A course that grades itself.")
    parser.add_argument("--version", action="version", version=f"course {version('course-lib')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: object, name: str, help: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=help, description=help)
        one.set_defaults(run=run)
        return one

    demo = command(_demo, "demo", "run the whole job on a simulated class")
    demo.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="a new folder")
    demo.add_argument("--assignment", metavar="A", default="losses", help="default: losses")
    init = command(_init, "init", "make a new course folder")
    init.add_argument("folder", metavar="DIR", type=Path)
    for one in (demo, init):
        one.add_argument("--lang", choices=LANGUAGES, default="en", help="what students read")
    upgrade = command(_upgrade, "upgrade", "bring the course's material up to this version")
    for option, side in (("--keep", "your"), ("--take", "the new")):
        effect = f"settle the conflicts of NAME with {side} text"
        upgrade.add_argument(
            option, metavar="NAME", nargs="+", action="extend", default=[], help=effect
        )
    command(_lab, "lab", "open JupyterLab in the course; further options go to JupyterLab")
    new = command(_new, "new", "start an assignment of your own, from one that works")
    check = command(_check, "check", "prove that solutions pass and nothing leaks; find weak cases")
    release = command(_release, "release", "check, then write release/ and the student's kit")
    release.add_argument("--kit", metavar="ZIP", type=Path, help="default: kit.zip")
    release.add_argument("--force", action="store_true", help="also prove what has not changed")
    release.add_argument(
        "--start-again", action="store_true", help="replace a lost gradebook or seed"
    )
    for one in (check, release):
        one.add_argument("assignments", metavar="A", nargs="*", help="default: all")
        one.add_argument("--unconfined", action="store_true", help="if you will grade that way")
    collect = command(_collect, "collect", "bring a zip or a folder of hand-ins into submitted/")
    grade = command(_grade, "grade", "mark the hand-ins, and write each student's feedback")
    mark = command(_mark, "mark", "mark written answers, and settle doubts, in the browser")
    task = mark.add_mutually_exclusive_group()
    task.add_argument("--pack", metavar="NAME", nargs="+", help="share the queue among assistants")
    task.add_argument("--merge", metavar="FILE", nargs="+", type=Path, help="take their marks back")
    mark.add_argument("--out", metavar="DIR", type=Path, help="where the packs go")
    mark.add_argument("--port", metavar="N", type=_positive, help="default: the last, or any")
    mark.add_argument("--no-browser", action="store_true", help="only print the page's address")
    export = command(_export, "export", "write an assignment's marks; without A, the final marks")
    export.add_argument("assignment", metavar="A", nargs="?")
    excuse = command(_excuse, "excuse", "leave an assignment out of a student's final mark")
    excuse.add_argument("--undo", action="store_true", help="count it again")
    similar = command(_similar, "similar", "list pairs of hand-ins that share something rare")
    similar.add_argument(
        "--out", metavar="CSV", type=Path, required=True, help="a page goes beside"
    )
    solutions = command(_solutions, "solutions", "write the worked solution, for students")
    solutions.add_argument("--out", metavar="HTML", type=Path, required=True)
    site = command(_site, "site", "write the lessons as notes and slides that work offline")
    site.add_argument("folder", metavar="DIR", type=Path)
    next_year = command(_next_year, "next-year", "make a new course from this one, with no student")
    next_year.add_argument("folder", metavar="DIR", type=Path)
    extend = command(_extend, "extend", "give one student more time")
    close = command(_close, "close", "expect no more hand-ins, so that feedback may hold the keys")
    close.add_argument("--undo", action="store_true", help="open it again")
    status = command(_status, "status", "show what is settled, what waits, and what to do next")
    status.add_argument("assignments", metavar="A", nargs="*", help="also list who waits in these")
    accept = command(_accept, "accept", "count a collected file that is held back, as it is")
    for one in (new, collect, grade, mark, extend, close, accept, excuse, similar, solutions):
        one.add_argument("assignment", metavar="A")
    for one in (accept, excuse):
        one.add_argument("students", metavar="STUDENT", nargs="+")
    accept.add_argument("--at", metavar="TIME", help="when it was handed in: '2026-10-26 14:05'")
    join = command(_join, "join", "make one student of two, under the id of the first")
    join.add_argument("student", metavar="STUDENT")
    join.add_argument("other", metavar="OTHER")
    extend.add_argument("student", metavar="STUDENT")
    extend.add_argument("--days", metavar="D", type=float, required=True, help="0 removes it")
    collect.add_argument("path", metavar="PATH", type=Path)
    collect.add_argument("--force", action="store_true", help="also take files that seem older")
    grade.add_argument("--jobs", metavar="N", type=_positive, help="default: the cores, plus one")
    grade.add_argument("--force", action="store_true", help="also regrade what has not changed")
    grade.add_argument("--unconfined", action="store_true", help="give students' code your rights")
    export.add_argument(
        "--out", metavar="FILE", type=Path, required=True, help="a .csv, or a .json"
    )
    for one in (collect, export):
        one.add_argument("--worksheet", metavar="CSV", type=Path, help="the LMS's mark sheet")
        one.add_argument("--groups", metavar="CSV", type=Path, help="Canvas's group roster")
    export.add_argument("--column", metavar="TITLE", help="of Canvas's sheet, or its number")
    export.add_argument("--feedback", metavar="ZIP", type=Path, help="also zip the feedback")
    export.add_argument(
        "--provisional", action="store_true", help="also write marks that are not settled"
    )
    report = command(_report, "report", "write the class report; without A, everyone's progress")
    report.add_argument("assignment", metavar="A", nargs="?")
    return parser


def start() -> int:
    """`main`, in a process of its own: what it imports lives to the end, and is no garbage."""
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a name
        sys.stdout.reconfigure(errors="replace")
    parser = _parser()
    given, more = parser.parse_known_args(arguments)
    given.more = more
    if given.more and given.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(given.more)}")
    try:
        given.run(given)
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        if getattr(error, "errno", None) in NO_ROOM:
            print("Make room, then run this again. All that was saved is safe.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. What was finished is kept: run it again for the rest.", file=sys.stderr)
        return 130
    return 0

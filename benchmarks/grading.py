"""`course grade` beside unmodified nbgrader, on one simulated class, with equal marks required.

    uv run python benchmarks/grading.py [--assignment losses] [--students 60] [--scale 600]
        [--beside PROGRAM] [--wrong FILE] [--distinct]

The class makes the known mistakes at random. Each hand-in also has one wrong answer of the file,
which nobody listed; they are dealt in turn. No two answers have the same text, and with
`--distinct` no two of the file's have the same code either, so that each needs its own search.

`--beside` names the `course` command of another version, which makes a course of its own with the
same secret seed. The two then grade in turn, five times each, and the medians are given. Its
nbgrader is timed too, since a test that searches for a slip also slows stock nbgrader.

All sides are timed as whole commands, start-up and feedback included. Memory is the peak of
the proportional set sizes of the command and all its processes, sampled five times a second.
"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from common import read_answers

import course_lib
from course_lib.authoring.release import release
from course_lib.demo.students import Simulator
from course_lib.edition.init import init_course
from course_lib.folder import CONFIG_FILE, Course
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import standings


def with_class(template: Course, folder: Path, given: argparse.Namespace, size: int) -> Course:
    assignment = given.assignment
    course = Course(Path(shutil.copytree(template.root, folder)))
    simulator = Simulator(course, assignment)
    wrong = [answer for answer in read_answers(given.wrong) if answer[0] in simulator.mistakes]
    for number in range(size):
        notebook, (name, code) = simulator.hand_in(number), wrong[number % len(wrong)]
        for cell in notebook["cells"]:
            tags = cell["metadata"].get("nbgrader", {})
            if tags.get("grade_id") == name:
                own = f"\\g<0>    student = {number}\n" if given.distinct else r"\g<0>"
                cell["source"] = re.sub(rf"def {name}\(.*\n", own, code, count=1)
            if tags.get("solution") and isinstance(cell["source"], str):
                cell["source"] += f"\n# {number}"
        path = course.submitted / f"student-{number:03}" / assignment / f"{assignment}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))
    return course


def memory_of(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):  # students' processes come and go
                total += one.memory_full_info().pss
    return total


def measure(course: Course, *commands: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    scripts = sysconfig.get_path("scripts")
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started, peak = time.perf_counter(), 0
    for command in commands:
        quiet = subprocess.DEVNULL
        folder = os.path.dirname(command.split()[0]) or scripts  # its kernel's Python is there
        environment["PATH"] = folder + os.pathsep + os.environ["PATH"]
        process = psutil.Popen(
            command.split(), cwd=course.root, env=environment, stdout=quiet, stderr=quiet
        )
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        if process.wait():
            sys.exit(f"{command} failed")
    return time.perf_counter() - started, peak / 2**20


def marks(course: Course, assignment: str) -> dict[str, list[float | None]]:
    with open_gradebook(course) as book:
        found = standings(book, released(book, assignment))
    return {student: [mark.points for mark in one.marks] for student, one in found.items()}


def by_nbgrader(course: Course, name: str, program: Path | str = "nbgrader") -> tuple[float, float]:
    (course.root / CONFIG_FILE).write_text("")
    return measure(course, f"{program} autograde {name}", f"{program} generate_feedback {name}")


def beside(program: Path, template: Course, given: argparse.Namespace) -> None:
    name, size = given.assignment, given.students
    theirs = Course(template.root.with_name("theirs"))
    subprocess.run([program, "init", theirs.root], check=True, stdout=subprocess.DEVNULL)
    theirs.private.mkdir()
    shutil.copy(template.private / "seed", theirs.private)
    measure(theirs, f"{program} release {name}")
    times: dict[str, list[float]] = {"course": [], str(program): []}
    for turn in range(5):
        graded = []
        for command, start in zip(times, (template, theirs), strict=True):
            graded.append(with_class(start, Path(f"{start.root}-{turn}"), given, size))
            times[command].append(measure(graded[-1], f"{command} grade {name}")[0])
    stock = with_class(theirs, Path(f"{theirs.root}-stock"), given, size)
    peer = by_nbgrader(stock, name, program.with_name("nbgrader"))[0]
    print(f"{size} students, nbgrader on that version's tests: {peer:.1f} s")
    for command, seconds in times.items():
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{size} students, {command} grade: {median(seconds):.2f} s ({spread})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="losses")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--scale", type=int, help="also grade a class of this size, ours alone")
    parser.add_argument("--beside", metavar="PROGRAM", type=Path, help="another version's course")
    parser.add_argument("--wrong", type=Path, default=Path(__file__).parent / "wrong.txt")
    parser.add_argument("--distinct", action="store_true", help="no two of those answers are equal")
    given = parser.parse_args()
    name, size = given.assignment, given.students
    for folder in (sysconfig.get_path("purelib"), course_lib.__path__[0]):
        compileall.compile_dir(folder, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        template = init_course(Path(scratch, "template"))
        release(template, [name], print)
        if given.beside:
            beside(given.beside.absolute(), template, given)
        stock = with_class(template, Path(scratch, "stock"), given, size)
        peer, memory = by_nbgrader(stock, name)
        print(f"{size} students, nbgrader: {peer:.1f} s, {memory:.0f} MB")
        expected = marks(stock, name)
        runs = [(size, ""), (size, "--jobs 1"), *([(given.scale, "")] if given.scale else [])]
        for number, (count, options) in enumerate(runs):
            ours = with_class(template, Path(scratch, f"ours-{number}"), given, count)
            seconds, memory = measure(ours, f"course grade {name} {options}")
            if not expected.items() <= marks(ours, name).items():
                sys.exit("The marks differ.")
            gain = f", {peer / seconds:.1f} times faster" if count == size else ""
            print(
                f"{count} students, course grade {options}: {seconds:.1f} s, {memory:.0f} MB{gain}"
            )
        totals = {sum(filter(None, scores)) for scores in expected.values()}
        print(f"The marks are equal ({len(totals)} different totals).")


if __name__ == "__main__":
    main()

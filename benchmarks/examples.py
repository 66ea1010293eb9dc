"""The assignments of docs/examples: self-checks, and grading beside unmodified nbgrader.

    uv run python benchmarks/examples.py [trees] [words] [--students 60]

The class is simulated: each example's hand-ins, right and wrong, are dealt in turn, each with a
comment of its own in every answer. Grading is timed as in grading.py. A self-check is timed as a
cell in a kernel, for every answer of every hand-in.
"""

import argparse
import compileall
import json
import os
import shutil
import sysconfig
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from grading import by_nbgrader, marks, measure
from nbclient import NotebookClient

import course_lib
from course_lib.authoring.release import release
from course_lib.edition.init import init_course
from course_lib.folder import Course
from course_lib.notebook.markers import solved

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"


def notebook_of(course: Course, name: str, answers: dict[str, str | None], own: str = "") -> Any:
    source, given = (
        nbformat.read(folder / name / f"{name}.ipynb", 4)
        for folder in (course.source, course.release)
    )
    masters = {cell.id: solved(cell.source) for cell in source.cells}
    for cell in given.cells:
        if (tags := cell.metadata.get("nbgrader", {})).get("solution"):
            answer = answers.get(tags["grade_id"], masters[cell.id])
            cell.source = answer + own if answer else cell.source
    return given


def with_class(template: Course, folder: Path, name: str, works: list[Any], size: int) -> Course:
    course = Course(Path(shutil.copytree(template.root, folder)))
    for number in range(size):
        path = course.submitted / f"student-{number:03}" / name / f"{name}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook_of(course, name, works[number % len(works)], f"\n# {number}"), path)
    return course


def self_checks(course: Course, name: str, answers: dict[str, str | None]) -> list[float]:
    notebook = notebook_of(course, name, answers)
    NotebookClient(notebook, allow_errors=True).execute(cwd=course.release / name)
    times = [c.metadata.execution for c in notebook.cells if c.source.startswith("check(")]
    ends = ("iopub.status.busy", "iopub.status.idle")
    moments = ([datetime.fromisoformat(one[end]) for end in ends] for one in times)
    return [(last - first).total_seconds() for first, last in moments]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("names", nargs="*", default=sorted(p.name for p in EXAMPLES.iterdir()))
    given = parser.parse_args()
    size = given.students
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for folder in (sysconfig.get_path("purelib"), course_lib.__path__[0]):
        compileall.compile_dir(folder, quiet=2)
    for name in given.names:
        with tempfile.TemporaryDirectory() as scratch:
            template = init_course(Path(scratch, "template"))
            shutil.copytree(EXAMPLES / name, template.root, dirs_exist_ok=True)
            release(template, [name], lambda line: None)
            hand_ins = json.loads((template.root / "hand_ins.json").read_bytes())
            works = [one["answers"] for one in hand_ins.values()]
            times = [seconds for work in works for seconds in self_checks(template, name, work)]
            print(
                f"{name}: {len(times)} self-checks, median {median(times) * 1000:.0f} ms, "
                f"at most {max(times):.2f} s"
            )
            stock, ours = (
                with_class(template, Path(scratch, side), name, works, size)
                for side in ("stock", "ours")
            )
            peer, seconds = by_nbgrader(stock, name)[0], measure(ours, f"course grade {name}")[0]
            theirs = marks(stock, name)
            unlike = [id for id, own in marks(ours, name).items() if own != theirs[id]]
            print(
                f"{name}: {size} students, nbgrader {peer:.1f} s, course grade {seconds:.1f} s, "
                f"{peer / seconds:.1f} times faster. Marks differ for: {unlike or 'nobody'}"
            )


if __name__ == "__main__":
    main()

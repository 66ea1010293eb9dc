"""Judge and mend real students' programs, through `course grade`.

    uv run python benchmarks/programs.py FOLDER

The folder has a JSON file for each task: `function`, `cases` (each a `call` and what is `expected`,
as text), and the programs as text in `right` and `wrong`. The figures in the docs are on two tasks
of the data set of Yang Hu, Umair Z. Ahmed, Sergey Mechtaev, Ben Leong and Abhik Roychoudhury,
"Re-factoring based Program Repair applied to Programming Assignments", ASE 2019
(github.com/githubhuyang/refactory, LGPL 3), which is not part of this project.

Each task becomes an ordinary exercise, with every third case public. The mended programs are handed
in again, and then to an exercise on fresh inputs. Those are the task's own, with other numbers put
in and items left out, and only where twenty right programs agree on the result.
"""

import argparse
import ast
import copy
import json
import random
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from common import graded, is_right, lines_changed

from course_lib.authoring.release import release
from course_lib.edition.init import init_course
from course_lib.folder import Course
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Order

Row = tuple[list[Any], Any]  # arguments, and the result
_FRESH, _JURY = 60, 20
_TEST = '### BEGIN HIDDEN TESTS\nfrom course_lib.grading import score\nscore("{}")\n### END HIDDEN TESTS'  # noqa: E501


def course_for(folder: Path, name: str, solution: str, rows: list[Row]) -> Course:
    """A course of one assignment, `task`, with one exercise."""
    course = init_course(folder)
    for assignment in course.assignments():
        shutil.rmtree(course.source / assignment)
    parameters = next(
        ast.unparse(node.args)
        for node in ast.parse(solution).body
        if vars(node).get("name") == name
    )
    body = f"return _solution({parameters})"
    inner = re.sub(rf"\b{name}\(", "_solution(", ast.unparse(ast.parse(solution)))
    lines = ["### BEGIN SOLUTION", *inner.splitlines(), body, "### END SOLUTION"]
    answer = f"def {name}({parameters}):\n" + "".join(f"    {line}\n" for line in lines)
    cells = []
    for id, source, tags in (
        (name, answer, {"solution": True, "grade": False, "locked": False}),
        (f"test_{name}", _TEST.format(name), {"solution": False, "grade": True, "locked": True}),
    ):
        tags |= {"grade_id": id, "schema_version": 3} | ({"points": 4} if tags["grade"] else {})
        cells.append(nbformat.v4.new_code_cell(source, id=id, metadata={"nbgrader": tags}))
    (course.source / "task").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.source / "task/task.ipynb")
    (course.exercises / "task.py").write_text(
        "from course_lib.authoring import Case, exercise\n"
        "@exercise(arrays=False, may_change_arguments=True)\n"
        f"def {name}(rng):\n"
        f"    for n, (arguments, result) in enumerate({rows!r}):\n"
        "        yield Case(f'case {n}', *arguments, public=n % 3 == 0, expect=result)\n"
    )
    release(course, [], lambda line: None)
    return course


def varied(value: Any, rng: random.Random) -> Any:
    if type(value) is int:
        return value + rng.choice([0, 0, -1, 1, rng.randint(-9, 9)])
    if isinstance(value, list | tuple):
        is_record = len({type(item) for item in value}) > 1
        return type(value)(varied(x, rng) for x in value if is_record or rng.random() < 0.8)
    return value


def fresh_rows(task: dict[str, Any], rows: list[Row]) -> list[Row]:
    rng, name, jury = random.Random(0), task["function"], []
    for program in rng.sample(task["right"], min(_JURY, len(task["right"]))):
        jury.append(Namespace({}, seconds=0.2))
        jury[-1].execute(program)
    fresh: list[Row] = []
    for _ in range(50 * _FRESH):
        arguments = [varied(one, rng) for one in copy.deepcopy(rng.choice(rows)[0])]
        first, *others = (one.run(name, Order(arguments)) for one in jury)
        is_new = all(arguments != known for known, _ in rows + fresh) and first.value is not None
        if is_new and all(not o.failure and o.value == first.value for o in (first, *others)):
            fresh.append((arguments, first.value))
        if len(fresh) == _FRESH:
            break
    return fresh


def rows_of(task: dict[str, Any]) -> list[Row]:
    calls = (ast.parse(case["call"], mode="eval").body for case in task["cases"])
    return [
        ([*map(ast.literal_eval, call.args)], ast.literal_eval(case["expected"]))
        for call, case in zip(calls, task["cases"], strict=True)
    ]


def measure(task: dict[str, Any], scratch: Path) -> tuple[int, int]:
    name, rows = task["function"], rows_of(task)
    course = course_for(scratch / "own", name, task["right"][0], rows)
    other = course_for(scratch / "fresh", name, task["right"][0], fresh_rows(task, rows))

    def results(course: Course, programs: list[str]) -> tuple[list[Any], float]:
        return graded(course, "task", [(name, program) for program in programs])

    right = results(course, task["right"])[0]
    found, seconds = results(course, task["wrong"])
    pairs = list(zip(task["wrong"], found, strict=True))
    passing = [program for program, result in pairs if is_right(result)]
    sorting = sum(bool(re.search(r"\bsort(ed)?\(", program)) for program in passing)
    mends = [(program, (result["diagnosis"] or {}).get("mended")) for program, result in pairs]
    mended = [new for old, new in mends if new and lines_changed(old, new) <= 3]
    wrong = len(pairs) - len(passing)
    print(f"{name}: {sum(map(is_right, right))} of {len(right)} right programs earn full marks")
    print(f"  of {len(pairs)} wrong ones, {len(passing)} pass every case; {sorting} of those sort")
    print(f"  left with no mark: {sum(result['points'] is None for result in found)}")
    print(f"  mended within three lines: {len(mended)} of {wrong} ({len(mended) / wrong:.0%})")
    print(f"  processor time for each, grading included: {seconds / wrong:.2f} s")
    print(f"  mends that earn full marks: {sum(map(is_right, results(course, mended)[0]))}")
    for kind, programs in (("mends", mended), ("right programs", task["right"])):
        failing = sum(not is_right(result) for result in results(other, programs)[0])
        print(f"  {kind} that fail on fresh inputs: {failing} ({failing / len(programs):.1%})")
    return len(mended), wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    counts = []
    for path in sorted(parser.parse_args().folder.glob("*.json")):
        with tempfile.TemporaryDirectory() as scratch:
            counts.append(measure(json.loads(path.read_bytes()), Path(scratch)))
    mended, wrong = map(sum, zip(*counts, strict=True))
    print(f"In all: {mended} of {wrong} mended ({mended / wrong:.0%})")


if __name__ == "__main__":
    main()

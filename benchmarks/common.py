"""What the benchmarks of diagnosis share: a class is handed in, graded and read back."""

import difflib
import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from course_lib.demo.students import Simulator
from course_lib.folder import Course

COURSE = Path(sysconfig.get_path("scripts"), "course")
Answer = tuple[str, str]  # an exercise's name, and the code of its cell


def read_answers(path: Path) -> list[Answer]:
    """Each stands under a line `## <function> wrong <a few words>`."""
    entries = re.finditer(r"(?ms)^## (\w+) wrong[^\n]*\n(.*?)(?=^## |\Z)", path.read_text("utf-8"))
    return [(entry[1], entry[2].strip()) for entry in entries]


def graded(course: Course, assignment: str, answers: list[Answer]) -> tuple[list[Any], float]:
    """One hand-in for each answer, right in all else. What each got, and the processor time."""
    if not answers:
        return [], 0.0
    simulator = Simulator(course, assignment)
    copy = Course(Path(shutil.copytree(course.root, course.root.with_name("class"))))
    for number, (name, code) in enumerate(answers):
        path = copy.submitted / f"s{number:04}" / assignment / f"{assignment}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(simulator.notebook({name: code})))
    before = sum(os.times()[2:4])
    subprocess.run([COURSE, "grade", assignment], cwd=copy.root, check=True, capture_output=True)
    seconds = sum(os.times()[2:4]) - before
    export = [COURSE, "export", assignment, "--out", "marks.json"]
    subprocess.run(export, cwd=copy.root, check=True, capture_output=True)
    rows = sorted(json.loads((copy.root / "marks.json").read_bytes()), key=lambda r: r["student"])
    shutil.rmtree(copy.root)
    pairs = zip(answers, rows, strict=True)
    return [next(a for a in row["answers"] if a["name"] == n) for (n, _), row in pairs], seconds


def is_right(result: dict[str, Any]) -> bool:
    return result["points"] == result["maximum"]


def lines_changed(before: str, after: str) -> int:
    """A line that is replaced counts once."""
    changes = difflib.SequenceMatcher(None, before.splitlines(), after.splitlines(), False)
    return sum(max(j - i, m - k) for tag, i, j, k, m in changes.get_opcodes() if tag != "equal")

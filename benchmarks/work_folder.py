"""Time `python start.py --prepare` on the whole course, beside unzipping its kit."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from student import (
    Student,
    change,
    committed_course,
    first_kit,
    name_of,
    solutions,
    texts_in,
    write_in,
)

RUNS = 3
PLOT = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 60_000}}


def solve(root: Path, names: list[str]) -> None:
    """With a plot saved under each experiment."""

    def draw(notebook: dict) -> None:
        for cell in notebook["cells"]:
            if "skip-execution" in cell["metadata"].get("tags", []):
                cell["outputs"] = [PLOT]

    for name in names:
        asked = texts_in(root / name_of(name))  # a kit of 0.1.0 has no experiment to solve
        write_in(root / name_of(name), {i: t for i, t in solutions(name).items() if i in asked})
        change(root / name_of(name), draw)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def term(folder: Path) -> Iterator[tuple[str, float, int]]:
    """Each step, its seconds, and how many assignments the start page left uncounted."""
    course, ada, bob = committed_course(folder / "ml"), Student(folder / "a"), Student(folder / "b")
    names = course.assignments()

    def prepare(title: str, student: Student, kit: Path) -> tuple[str, float, int]:
        seconds = timed(lambda: student.start(kit, "--prepare").check_returncode())
        (student.work,) = student.home.glob("ml-en-*")
        return title, seconds, sum(row[-2] == "?" for row in student.term().values())

    kit = ada.download(course, *names)
    yield prepare("a new folder", ada, kit)
    solve(ada.work, names)
    yield prepare("all nine solved since the last run", ada, kit)
    yield prepare("again, with nothing new", ada, kit)
    for name in names:
        change(course.root / name_of(name), lambda one: one["cells"][0].update(source="# New"))
    yield prepare("all nine solved, and all corrected", ada, ada.download(course, *names))
    solve(first_kit(bob.home / "old", *names), names)
    yield prepare("all nine brought from a kit of 0.1.0", bob, bob.download(course, *names))
    archive = course.root / "week1.zip"
    yield "peer: unzipping the kit", timed(lambda: shutil.unpack_archive(archive, folder)), 0


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            runs.append([*term(Path(folder))])
    print("| `--prepare` | median | slowest | left uncounted |\n|---|--:|--:|--:|")
    for steps in zip(*runs, strict=True):
        seconds, left = [step[1] for step in steps], max(step[2] for step in steps)
        print(f"| {steps[0][0]} | {median(seconds):.2f} s | {max(seconds):.2f} s | {left} |")


if __name__ == "__main__":
    main()

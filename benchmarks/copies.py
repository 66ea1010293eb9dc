"""`course similar` beside copydetect, on real programs made into classes with planted copies.

    uv run --with copydetect python benchmarks/copies.py FOLDER [--students 200] [--seeds 1 2 3]
        [--ungraded] [--scale 600 6000]

The folder is that of `programs.py`, which credits its authors. Each student gets one program of
each task, right or wrong, drawn without replacement. One student in ten is then given a disguised
copy of another's: renamed, reordered, reformatted, commented, or all four, in turn. They copy
both answers; in a second class, only one of the two; and in two more, only one task is set.

A false pair is any that is listed and was not planted. The data set holds several attempts of some
students, so some such pairs are one person's work; they count against both tools alike.

`course similar` is run as it is, on the graded class unless `--ungraded`. Its false pairs are
counted in the whole list, and down to the row where 90 % of the planted pairs have been found.
copydetect has the released code as boilerplate, and its threshold is set afterwards, to the highest
that finds 90 % of the planted pairs, and to the highest that finds as many as we did. It is tried
on whole hand-ins and on each answer, and its better result is given. Times are processor time.
"""

import argparse
import ast
import csv
import io
import json
import math
import os
import random
import re
import shutil
import subprocess
import tempfile
from itertools import combinations, product
from pathlib import Path
from typing import Any

import nbformat
from common import COURSE
from programs import course_for, rows_of

from course_lib.demo.students import Simulator
from course_lib.folder import Course

Work = dict[str, str]  # by function
Pair = frozenset[str]
Planted = set[Pair]
_WORDS = (
    "acc best cur data elem found idx item k left n out pos res rest spot tmp top val z".split()
)
_COMMENTS = ("check the value", "go through everything", "keep the result", "special case", "done")
_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}


def renamed(code: str, rng: random.Random, keep: str) -> str:
    nodes = list(ast.walk(tree := ast.parse(code)))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {
        getattr(n, "arg", None) or n.name for n in nodes if isinstance(n, ast.arg | ast.FunctionDef)
    }
    words = rng.sample([*_WORDS, *(f"{word}2" for word in _WORDS)], 2 * len(_WORDS))
    new = dict(zip(sorted(own - {keep}), (w for w in words if w not in own), strict=False))
    for node in (n for n in nodes if not isinstance(n, ast.keyword | ast.alias)):
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in new:
                setattr(node, field, new[getattr(node, field)])
    return ast.unparse(tree)


def reordered(code: str, rng: random.Random, keep: str) -> str:
    """Helpers and independent assignments change places, and comparisons are turned round."""

    def are_independent(one: ast.stmt, other: ast.stmt) -> bool:
        names = [{n.id for n in ast.walk(s) if isinstance(n, ast.Name)} for s in (one, other)]
        kinds = {type(one), type(other)}
        return kinds == {ast.FunctionDef} or (
            kinds == {ast.Assign} and names[0].isdisjoint(names[1])
        )

    for node in list(ast.walk(tree := ast.parse(code))):
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED:
            node.left, node.comparators = node.comparators[0], [node.left]
            node.ops = [_MIRRORED[type(node.ops[0])]()]
        body = getattr(node, "body", None)
        for at in range(len(body) - 1) if isinstance(body, list) else ():
            if are_independent(body[at], body[at + 1]):
                body[at : at + 2] = body[at + 1], body[at]
    return ast.unparse(tree)


def reformatted(code: str, rng: random.Random, keep: str) -> str:
    lines = [re.sub(r" ([-+=<>]=?) ", r"\1", x) for x in ast.unparse(ast.parse(code)).split("\n")]
    return "\n".join(line.replace("    ", "  ") + "\n" * (rng.random() < 0.3) for line in lines)


def commented(code: str, rng: random.Random, keep: str) -> str:
    lines = code.split("\n") if "#" not in code else ast.unparse(ast.parse(code)).split("\n")
    takes_one = (line.rstrip().endswith(":") and rng.random() < 0.6 for line in lines)
    pairs = zip(lines, takes_one, strict=True)
    return "\n".join(line + f"  # {rng.choice(_COMMENTS)}" * takes for line, takes in pairs)


_DISGUISES = [[renamed], [reordered], [reformatted], [commented]]
_DISGUISES.append([disguise for (disguise,) in _DISGUISES])


def class_of(
    tasks: list[Any], size: int, seed: int, whole: bool
) -> tuple[dict[str, Work], Planted]:
    """A class that is larger than the data set has programs again, under other names."""
    rng, ids = random.Random(seed), [f"s{number:04}" for number in range(size)]
    class_: dict[str, Work] = {id: {} for id in ids}
    for task in tasks:
        name, programs = task["function"], task["right"] + task["wrong"]
        drawn = rng.sample(programs, min(size, len(programs)))
        drawn += [renamed(rng.choice(programs), rng, name) for _ in range(size - len(drawn))]
        for id, program in zip(rng.sample(ids, size), drawn, strict=True):
            class_[id][name] = program
    involved, planted = rng.sample(ids, 2 * (size // 10)), Planted()
    for number, (author, copier) in enumerate(zip(involved[::2], involved[1::2], strict=True)):
        for task in tasks if whole else [tasks[number % len(tasks)]]:
            code = class_[author][name := task["function"]]
            for disguise in _DISGUISES[number % len(_DISGUISES)]:
                code = disguise(code, rng, name)
            class_[copier][name] = code
        planted.add(frozenset((author, copier)))
    return class_, planted


def course_of_both(tasks: list[Any], scratch: Path) -> Course:
    """One assignment, `task`, with an exercise for each."""
    made = [
        course_for(scratch / t["function"], t["function"], t["right"][0], rows_of(t)) for t in tasks
    ]
    course, notebook = made[0], "source/task/task.ipynb"
    cells = [cell for one in made for cell in nbformat.read(one.root / notebook, 4).cells]
    definitions = "".join((one.exercises / "task.py").read_text() for one in made)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.root / notebook)
    (course.exercises / "task.py").write_text(definitions)
    subprocess.run([COURSE, "release"], cwd=course.root, check=True, capture_output=True)
    return course


def by_us(template: Course, class_: dict[str, Work], grade: bool) -> tuple[list[Pair], float]:
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(Path(shutil.copytree(template.root, Path(scratch, "course"))))
        simulator = Simulator(course, "task")
        for id, work in class_.items():
            (course.submitted / id / "task").mkdir(parents=True)
            (course.submitted / id / "task/task.ipynb").write_text(
                json.dumps(simulator.notebook(dict.fromkeys(simulator.slots) | work))
            )
        for command in [["grade", "task"]] * grade + [["similar", "task", "--out", "pairs.csv"]]:
            before = sum(os.times()[2:4])
            subprocess.run([COURSE, *command], cwd=course.root, check=True, capture_output=True)
        seconds = sum(os.times()[2:4]) - before
        with (course.root / "pairs.csv").open(encoding="utf-8-sig") as file:
            return [frozenset((r["first"], r["second"])) for r in csv.DictReader(file)], seconds


def by_copydetect(class_: dict[str, Work], planted: Planted, given: str, *wanted: int) -> list[int]:
    """Its fewest false pairs, at each threshold that finds `wanted` of the planted ones."""
    from copydetect import CodeFingerprint, compare_files, defaults

    def fingerprint(code: str, boilerplate: Any = None) -> Any:
        noise = defaults.NOISE_THRESHOLD
        return CodeFingerprint("a.py", noise, 1, boilerplate, fp=io.StringIO(code))

    boilerplate, false = [*fingerprint(given).hashes], []
    for parts in (lambda work: ["\n".join(work.values())], lambda work: work.values()):
        prints = {id: [fingerprint(c, boilerplate) for c in parts(w)] for id, w in class_.items()}
        scores = {
            frozenset(pair): [
                compare_files(*two)[1] for two in zip(*map(prints.get, pair), strict=True)
            ]
            for pair in combinations(class_, 2)
        }
        for of_a_pair in (max, min):  # each of the two has its own share of overlap
            score = {pair: max(map(of_a_pair, shares)) for pair, shares in scores.items()}
            true = [math.inf, *sorted(map(score.pop, planted), reverse=True)]
            false.append([sum(value >= true[n] for value in score.values()) for n in wanted])
    return [*map(min, zip(*false, strict=True))]


def compared(found: list[Pair], class_: dict[str, Work], planted: Planted, given: str) -> str:
    rows, most = (
        [n for n, one in enumerate(found, 1) if one in planted],
        math.ceil(0.9 * len(planted)),
    )
    peer = by_copydetect(class_, planted, given, len(rows), most)
    ours = rows[most - 1] - most if len(rows) >= most else "not reached"
    return (
        f"{len(rows)} of {len(planted)} found, with {len(found) - len(rows)} false pairs "
        f"(copydetect {peer[0]}); to find {most}: {ours} (copydetect {peer[1]})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--ungraded", action="store_true", help="faster; compares no mistakes")
    parser.add_argument("--scale", type=int, nargs="*", default=[], help="also time these sizes")
    given = parser.parse_args()
    tasks = [json.loads(path.read_bytes()) for path in sorted(given.folder.glob("*.json"))]
    with tempfile.TemporaryDirectory() as scratch:
        course = course_of_both(tasks, Path(scratch))
        released = nbformat.read(course.release / "task/task.ipynb", 4)
        boilerplate = "\n".join(cell.source for cell in released.cells)
        kinds = {"both answers copied": (tasks, True), "one of two copied": (tasks, False)}
        kinds |= {f"only {task['function']} set": ([task], True) for task in tasks}
        for (kind, (asked, whole)), seed in product(kinds.items(), given.seeds):
            class_, planted = class_of(asked, given.students, seed, whole)
            found = by_us(course, class_, grade=not given.ungraded)[0]
            print(
                f"{kind}, seed {seed}: {compared(found, class_, planted, boilerplate)}", flush=True
            )
        for size in given.scale:
            seconds = by_us(course, class_of(tasks, size, 0, True)[0], grade=False)[1]
            print(f"{size} students: {seconds:.1f} s")


if __name__ == "__main__":
    main()

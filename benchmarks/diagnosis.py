"""How many wrong answers are explained, through `course grade` and through the self-check.

    uv run python benchmarks/diagnosis.py [FILE]

Each answer of the file is handed in by itself, in a notebook that is right in all else. Each mended
cell is then handed in too, and must earn full marks. The self-check is timed on each answer, and on
the solution, in this process.
"""

import argparse
import linecache
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from common import graded, is_right, read_answers

from course_lib.authoring.release import release
from course_lib.authoring.source import Source
from course_lib.edition.init import init_course
from course_lib.kit import cases
from course_lib.kit.cards import Card
from course_lib.kit.selfcheck import card_for


def self_check(solution: str, public: cases.Frozen, name: str, code: str) -> tuple[Card, float]:
    names: dict[str, object] = {}
    linecache.cache["<answer>"] = len(code), None, code.splitlines(True), "<answer>"  # as IPython
    exec(solution, names)
    exec(compile(code, "<answer>", "exec"), names)
    started = time.perf_counter()
    return card_for(name, names, public), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parent / "wrong.txt")
    answers = read_answers(parser.parse_args().file)
    results, mended, right_times, wrong_times = [], [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        course = init_course(Path(scratch, "course"))
        release(course, [], lambda line: None)
        for assignment in course.assignments():
            public = cases.load(course.release / assignment / cases.PUBLIC_FILE)
            scored = [n for n, e in public.items() if isinstance(e, cases.Exercise) and e.points]
            own = [answer for answer in answers if answer[0] in scored]
            results += (found := graded(course, assignment, own)[0])
            cells = [(r["name"], (r["diagnosis"] or {}).get("mended")) for r in found]
            mended += graded(course, assignment, [cell for cell in cells if cell[1]])[0]
            solution = Source(course, assignment).code_for(["np", *public])
            right_times += [self_check(solution, public, name, "")[1] for name in scored]
            wrong_times += [self_check(solution, public, *answer)[1] for answer in own]
    wrong = [result for result in results if not is_right(result)]
    kinds = Counter(r["diagnosis"]["kind"] if r["diagnosis"] else "no mark" for r in wrong)
    located = kinds["mistake"] + kinds["edit"]
    print(f"{len(results)} answers, of which {len(wrong)} lose points: {dict(kinds)}")
    print(f"named or located: {located / len(wrong):.0%}")
    print(f"explained: {(located + kinds['pattern'] + kinds['error']) / len(wrong):.0%}")
    shares = Counter(round((r["points"] or 0) / r["maximum"] * 4) / 4 for r in wrong)
    print(f"shares, to the nearest quarter: {dict(sorted(shares.items()))}")
    print(f"mended cells that earn full marks: {sum(map(is_right, mended))} of {len(mended)}")
    for kind, seconds in (("right", right_times), ("wrong", wrong_times)):
        figures = f"median {1000 * median(seconds):.0f} ms, at most {1000 * max(seconds):.0f} ms"
        print(f"self-check of a {kind} answer: {figures}")
    if not all(map(is_right, mended)):
        sys.exit("A mended cell loses points.")


if __name__ == "__main__":
    main()

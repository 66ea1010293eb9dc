"""Mark one question across a simulated class, with `course mark` and with the formgrader.

    python benchmarks/marking.py [--students 60] [--scale 600]

Both are worked by their quickest keys, in one Chromium. Every answer differs, so that no group
saves a key, and every notebook holds the plots of a real run. Waiting is from the last key of a
mark until the next answer is there to be marked, as the driver sees it. The formgrader runs without
our additions, and typesets no formula, which favours it. At scale, the time is taken inside the
page, until the next frame is drawn.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from courses import cell, copy_of, grade, hand_in, mark_of, nbgraders, released, standings
from lab import Lab
from marking_page import Server, Tab
from playwright.sync_api import BrowserContext
from through_nbgrader import enter_formgrader
from whole_runs import run_whole

from course_lib.demo.students import Simulator
from course_lib.folder import Course

QUESTION = "why_dice"
OURS, THEIRS = ("f", "q", "0"), ("1", ".5", "0")  # for 1, 0.5 and 0 points, in turn
PROBE = """() => {
    window.waits = [];
    addEventListener("keydown", (event) => {
        const before = document.querySelector("#answer").textContent;
        const look = () => {
            const now = document.querySelector("#answer").textContent;
            if (!now || now === before) return requestAnimationFrame(look);
            setTimeout(() => waits.push(performance.now() - event.timeStamp));
        };
        requestAnimationFrame(look);
    }, true);
}"""


def graded_class(folder: Path, students: int) -> Course:
    course = released(folder, "losses")
    ran = run_whole(course.root, Path("source/losses/losses.ipynb"))
    plots = {one.id: one.outputs for one in ran.cells if "skip-execution" in str(one.metadata)}
    simulator, rng = Simulator(course, "losses"), random.Random(0)
    words = cell(simulator.notebook({}), QUESTION)["source"].split()
    for number in range(students):
        text = " ".join(word for word in words if rng.random() < 0.8)
        notebook = simulator.notebook({QUESTION: f"{text} So $\\frac{{{number}}}{{768}}$."})
        for id, outputs in plots.items():
            cell(notebook, id)["outputs"] = json.loads(json.dumps(outputs))
        hand_in(course, f"s{number:04}", notebook)
    grade(course)
    return course


def with_our_page(course: Course, context: BrowserContext, count: int) -> dict[str, float]:
    start = time.perf_counter()
    with Server(course) as server:
        tab = Tab(context, server.url)
        ready, waits = time.perf_counter() - start, []
        tab.page.evaluate(PROBE)
        for number in range(count):
            start = time.perf_counter()
            tab.page.keyboard.press(OURS[number % 3])
            tab.page.wait_for_function(f"() => waits.length > {number}")
            waits.append(time.perf_counter() - start)
        tab.saved()
        inside = sorted(tab.page.evaluate("() => waits"))
        start = time.perf_counter()
        tab.page.reload()
        tab.wait()
        again = time.perf_counter() - start
        tab.page.close()
    figures = {"ready": ready, "keys": count, "waiting": sum(waits), "again": again}
    return figures | {"median": median(inside), "slowest": inside[-1]}


def with_the_formgrader(lab: Lab, course: Course, count: int) -> dict[str, float]:
    """From its first notebook: starting JupyterLab and finding that one are not counted."""
    with nbgraders(course) as book:
        first = min(one.id for one in book.notebook_submissions("losses", "losses"))
    page, keys, waits = lab.page, 1, []
    is_loaded = "window.formgrader?.grades?.loaded && formgrader.comments.loaded"
    page.goto(f"{lab.url}/formgrader/submissions/{first}/")
    page.wait_for_function(is_loaded)
    page.locator(f"#{QUESTION}").click()
    for number in range(count):
        page.keyboard.type(THEIRS[number % 3])
        keys, left = keys + len(THEIRS[number % 3]) + 1, page.evaluate("submission_id")
        start = time.perf_counter()
        page.keyboard.press("Control+." if number < count - 1 else "Escape")
        if number < count - 1:
            is_next = f"submission_id !== '{left}' && document.activeElement.id === '{QUESTION}'"
            page.wait_for_function(f"{is_loaded} && {is_next}")
        page.wait_for_function("!$.active")
        waits.append(time.perf_counter() - start)
    return {"keys": keys, "waiting": sum(waits)}


def points_given(course: Course) -> list[float | None]:
    return sorted((mark_of(one, QUESTION).points for one in standings(course).values()), key=str)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--scale", type=int, default=600)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = graded_class(Path(folder, "ours"), given.students)
        theirs = copy_of(ours, Path(folder, "theirs"))
        (theirs.root / "nbgrader_config.py").write_text("")
        (theirs.private / "lock").unlink()
        large = graded_class(Path(folder, "large"), given.scale)
        with Lab(theirs.root, height=768, patience=60) as lab:
            enter_formgrader(lab)
            rows = {"formgrader": with_the_formgrader(lab, theirs, given.students)}
            context = lab.page.context.browser.new_context()
            rows["`course mark`"] = with_our_page(ours, context, given.students)
            scale = with_our_page(large, context, given.scale)
        if points_given(ours) != points_given(theirs) or None in points_given(large):
            sys.exit("The marks that were typed are not those that were kept.")
    print(f"| one question, {given.students} students | keys and clicks | waiting |\n|---|--:|--:|")
    for name, row in rows.items():
        print(f"| {name} | {row['keys']} | {row['waiting']:.1f} s |")
    print(
        f"\n{given.scale} students: ready {scale['ready']:.2f} s after the command, and "
        f"{scale['again']:.2f} s after a reload. Next answer: median {scale['median']:.0f} ms, "
        f"slowest {scale['slowest']:.0f} ms."
    )


if __name__ == "__main__":
    main()

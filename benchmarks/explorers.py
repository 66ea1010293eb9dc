"""How fast each lesson's explorers redraw in a browser, and what piles up in the kernel.

    python benchmarks/explorers.py [LESSON ...] [--moves N] [--course DIR]

Every explorer on a lesson's page is found, and its sliders take turns to move by one step. A move
is timed in the page, from the key press to the first frame after the new picture has loaded. The
peer is a softmax explorer written the usual way, with `ipywidgets.interact` and pyplot. Memory is
the kernel's resident size; figures are all those still alive, known to pyplot or not.
"""

import argparse
import json
import statistics
import sys
from pathlib import Path

import psutil
from playwright.sync_api import Locator

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPOSITORY / "tests"))

from lab import PANEL, Lab  # noqa: E402

TARGET_MS = 150
ROW = "{:<22} {:<16} {:>7} {:>9} {:>14} {:>10} {:>9}"
PEER = """\
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

@interact(cat=(-5.0, 5.0, 0.1))
def peer(cat=2.0):
    names, logits = ["cat", "dog", "fox", "owl"], np.array([cat, 1, 0, -1.5])
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2), dpi=120)
    left.bar_label(left.bar(names, logits), fmt="%.1f")
    right.bar_label(right.bar(names, 100 * np.exp(logits) / np.exp(logits).sum()), fmt="%.1f")
    left.set(xlabel="class", ylabel="logit", ylim=(-10, 10))
    right.set(xlabel="class", ylabel="probability (%)", ylim=(0, 100))
    plt.show()
"""
CENSUS = """\
import gc, json, os, matplotlib.figure
gc.collect()
print(json.dumps([os.getpid(), sum(type(o) is matplotlib.figure.Figure for o in gc.get_objects())]))
"""
PRINTED = f"""async code => {{
    let text = '';
    const run = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
    run.onIOPub = message => {{ text += message.content.text ?? ''; }};
    await run.done;
    return text;
}}"""
# Each slider sweeps to an end and turns round. Gives null where no new picture came.
MOVE = """(box, index) => new Promise(resolve => {
    const handle = box.querySelectorAll('[role=slider]')[index];
    const [now, low, high] = ['now', 'min', 'max'].map(
        end => Number(handle.getAttribute('aria-value' + end)));
    if (now >= high) handle.dataset.key = 'ArrowLeft';
    if (now <= low) handle.dataset.key = 'ArrowRight';
    const finish = result => {
        clearTimeout(timer);
        box.removeEventListener('load', loaded, true);
        setTimeout(resolve, 30, result);
    };
    const loaded = () => requestAnimationFrame(() => finish(performance.now() - start));
    const timer = setTimeout(finish, 3000, null);
    box.addEventListener('load', loaded, true);
    const start = performance.now();
    handle.dispatchEvent(new KeyboardEvent('keydown', {key: handle.dataset.key ?? 'ArrowRight'}));
})"""


def census(lab: Lab) -> tuple[float, int]:
    """The kernel's megabytes and figures."""
    pid, figures = json.loads(lab.page.evaluate(PRINTED, CENSUS))
    return psutil.Process(pid).memory_info().rss / 1e6, figures


def time_moves(box: Locator, moves: int) -> dict[int, list[float]]:
    """Milliseconds by slider. One that three times leaves the picture as it was is dropped."""
    times: dict[int, list[float]] = {}
    misses = dict.fromkeys(range(box.get_by_role("slider").count()), 0)
    while sum(map(len, times.values())) < moves and min(misses.values(), default=3) < 3:
        for index in [index for index, count in misses.items() if count < 3]:
            if (took := box.evaluate(MOVE, index)) is None:
                misses[index] += 1
            else:
                times.setdefault(index, []).append(took)
    return times


def measure(lab: Lab, lesson: str, name: str, box: Locator, moves: int) -> float | None:
    """Print an explorer's row, and return the median of its slowest slider."""
    box.scroll_into_view_if_needed()
    memory, figures = census(lab)
    times = time_moves(box, moves)
    if not times:
        print(f"{lesson:<22} {name:<16} no slider redraws a picture", flush=True)
        return None
    memory_after, figures_after = census(lab)
    every = [took for each in times.values() for took in each]
    slowest = max(map(statistics.median, times.values()))
    row = ROW.format(
        lesson,
        name,
        len(every),
        f"{statistics.median(every):.0f} ms",
        f"{slowest:.0f} ms",
        f"{memory_after - memory:+.1f} MB",
        f"{figures_after - figures:+}",
    )
    print(row, flush=True)
    return slowest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lessons", nargs="*", help="such as 02-softmax; all by default")
    parser.add_argument("--moves", type=int, default=500)
    parser.add_argument("--course", type=Path, default=REPOSITORY)
    options = parser.parse_args()
    known = sorted(path.stem for path in options.course.glob("notebooks/*.ipynb"))
    if unknown := set(options.lessons) - set(known):
        parser.error(f"no such lesson: {', '.join(sorted(unknown))}")

    print(
        ROW.format("lesson", "explorer", "moves", "median", "slowest slider", "memory", "figures")
    )
    medians = []
    with Lab(options.course) as lab:
        for lesson in options.lessons or known:
            lab.open(f"notebooks/{lesson}.ipynb", sidebar=True)
            lab.run_all()
            if errors := lab.errors():
                sys.exit(f"{lesson} did not run: {errors}")
            for box in lab.page.locator(".course-explorer").all():
                name = box.get_attribute("class").split("course-explorer-")[1].split()[0]
                medians.append(measure(lab, lesson, name, box, options.moves))
            lab.execute("notebook:shutdown-kernel")

        lab.open(f"notebooks/{known[0]}.ipynb", sidebar=True)
        lab.set_source("setup", PEER)
        lab.run("setup")
        measure(lab, "(peer)", "interact, pyplot", lab.cell("setup"), options.moves)

    timed = [median for median in medians if median is not None]
    quick = sum(median < TARGET_MS for median in timed)
    print(f"{quick} of {len(timed)} explorers redraw in under {TARGET_MS} ms on every slider.")
    return 0 if timed and quick == len(timed) else 1


if __name__ == "__main__":
    sys.exit(main())

"""What each solved assignment costs a student: wall time, peak memory and the self-checks' delay.

    python benchmarks/labs.py [ASSIGNMENT ...] [--course DIR]

Each runs whole in a new kernel, experiments and the kernel's start included. The memory is the
kernel's peak resident size, which is read from /proc: this needs Linux.
"""

import argparse
import statistics
import sys
import time
import timeit
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode

from course_lib.kit.data import load_training

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from whole_runs import REPOSITORY, SOLVED, cards, notebooks, run_whole, setbacks  # noqa: E402

PEAK_KIB = """\
import pathlib
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
ROW = "{:<16} {:>8} {:>9} {:>11}  {}"


def milliseconds(cell: NotebookNode) -> float:
    """How long the kernel spent on a cell."""
    stamps = cell.metadata.execution
    start, end = (
        datetime.fromisoformat(stamps[key])
        for key in ("iopub.execute_input", "shell.execute_reply")
    )
    return 1000 * (end - start).total_seconds()


def measure(course: Path, name: Path) -> bool:
    """Print an assignment's row. A run that fails or skips an experiment gets no figures."""
    start = time.perf_counter()
    notebook = run_whole(course, name, last_cell=PEAK_KIB)
    seconds = time.perf_counter() - start
    if faults := setbacks(notebook):
        print(f"{name.stem} did not run whole:", *faults, sep="\n  ", flush=True)
        return False
    megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
    checking = {place for place, _ in cards(notebook)}
    delays = {cell.id: milliseconds(cell) for cell in notebook.cells if cell.id in checking}
    # A recap's cell checks many functions at once, so it has a column of its own.
    recap = delays.pop("check_recap", None)
    slowest = max(delays, key=delays.__getitem__)
    row = ROW.format(
        name.stem,
        f"{seconds:.1f} s",
        f"{megabytes:.0f} MB",
        "-" if recap is None else f"{recap:.0f} ms",
        f"{delays[slowest]:.0f} ms ({slowest})",
    )
    print(row, flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignments", nargs="*", help="by default, all of them")
    parser.add_argument("--course", type=Path, default=REPOSITORY, help="a released course folder")
    arguments = parser.parse_args()
    known = {name.parent.name: name for name in notebooks(arguments.course, SOLVED)}
    if not known:
        parser.error(f"{arguments.course} has no assignment in source/")
    if unknown := [name for name in arguments.assignments if name not in known]:
        parser.error(f"no assignment is called {unknown[0]}; there are: {', '.join(known)}")

    loads = timeit.repeat(lambda: load_training(5000), number=1, repeat=7)
    first, median = 1000 * loads[0], 1000 * statistics.median(loads)
    print(f"Loading 5,000 images: {first:.0f} ms the first time, {median:.0f} ms median of 7\n")
    print(ROW.format("assignment", "wall", "peak", "recap check", "slowest other self-check"))
    whole = [measure(arguments.course, known[name]) for name in arguments.assignments or known]
    return 0 if all(whole) else 1


if __name__ == "__main__":
    sys.exit(main())

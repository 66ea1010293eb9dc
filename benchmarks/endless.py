"""One hand-in of `entropy` whose six functions each loop for ever, in six ways.

    uv run python benchmarks/endless.py [PROGRAM]

`PROGRAM` is the `course` command to time, as a whole; by default, this version's.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import COURSE

from course_lib.demo.students import Simulator
from course_lib.folder import Course

LOOPS = {
    "entropy(p)": "i = h = 0|while i < len(p):|    h -= p[i] * np.log(p[i] + 1e-300)|return h",
    "cross_entropy(r, e)": "while True:|    pass",
    "cross_entropy_index(k, e)": "i = 0|while i != k + 1:|    i -= 1|return -np.log(e[i - 1])",
    "stable_softmax(z)": "e = np.exp(z)|while e.sum() != 2:|    f = e / e.sum()|return f",
    "log_softmax(z)": "out = []|while len(z) > 0:|    out.append(z[0] - z.max())|return out",
    "nll_loss(k, logs)": "n = 0|while n >= 0:|    n += 1|    loss = -logs[k]|return loss",
}


def main() -> None:
    program = Path(sys.argv[1]).absolute() if sys.argv[1:] else COURSE
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "course")
        subprocess.run([program, "init", root], check=True, capture_output=True)
        subprocess.run([program, "release", "entropy"], cwd=root, check=True, capture_output=True)
        answers: dict[str, str | None] = {
            head.partition("(")[0]: f"def {head}:|{body}".replace("|", "\n    ")
            for head, body in LOOPS.items()
        }
        path = root / "submitted/ada/entropy/entropy.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(Simulator(Course(root), "entropy").notebook(answers)))
        started = time.perf_counter()
        subprocess.run([program, "grade", "entropy"], cwd=root, check=True)
        print(f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()

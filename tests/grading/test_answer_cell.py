"""The answer cell counts, a limit is never the student's fault, and chance repeats."""

import html

import pytest
from courses import (
    AUTOMATIC,
    UNCONFINED,
    copy_of,
    evidence,
    grade,
    hand_in,
    insert,
    page,
    scores,
    standings,
)

LIMITS = "c.Limits.case_seconds = 0.3\nc.Limits.cell_seconds = 1\nc.Limits.added_cells_seconds = 2"
SQUARES = "(reference - estimate) ** 2"


def mse(result, *before):
    lines = (*before, f"return {result}")
    return "def mse(reference, estimate):\n" + "".join(f"    {line}\n" for line in lines)


RIGHT, WRONG = mse(f"np.mean({SQUARES})"), mse(f"1 + np.mean({SQUARES})")
USES_TWO, HELPED = RIGHT.replace("2", "TWO"), mse("np.mean(square(reference - estimate))")
SQUARE, CUBE = "def square(x): return x * x", "def square(x): return x ** 3 + 1"
SLOW = "import time\ndef slowly(n):\n    while time.process_time() < 35: pass\n    return n\n"
ENDLESS = "while True: pass"
CACHED = f"{SLOW}import functools\n@functools.cache\ndef two(): return slowly(2)\n"
LAZY = f"{SLOW}T = []\ndef two():\n    if not T: T.append(slowly(2))\n    return T[0]\n"
CALLS_TWO = RIGHT.replace("2", "two()")

# The answers that differ from the solution, then scratch cells by the cell that they follow.
FULL = {
    "import-below": ({}, {"softmax": "from numpy import exp as softmax"}),
    "def-below": ({}, {"mse": WRONG, "setup": WRONG}),
    "deleted": ({}, {"mse": "del mse, np"}),
    "typed-below": ({}, {"mse_by_hand": "mse_on_paper = 99"}),
    "list-changed": ({}, {"softmax_by_hand": "three_percentages.reverse()"}),
    "helper-redefined": ({"mse": f"{SQUARE}\n{HELPED}"}, {"mse": CUBE}),
    "helper-above-redefined": ({"mse": HELPED}, {"setup": SQUARE, "mse": CUBE}),
    "helper-in-a-later-answer": ({"mse": HELPED, "dice_loss": f"{SQUARE}\ndef dice_loss(r, e): return 1 - dice(r, e)"}, {}),
    "builtin-replaced": ({"mse": mse("np.mean(abs(reference - estimate) ** 2)")}, {"setup": "def abs(x): return 0"}),
    "builtin-imported": ({"mse": mse(f"sum({SQUARES}) / reference.size")}, {"setup": "from numpy import sum"}),
    "star-import": ({"mse": mse(f"mean({SQUARES})")}, {"setup": "from numpy import *"}),
    "shared-import": ({"mse": mse(f"mean({SQUARES})")}, {"setup": "from numpy import mean, exp as np"}),
    "table-filled": ({"mse": USES_TWO.replace("TWO", "T[2]")}, {"setup": "T = []\nfor i in range(3):\n    T.append(i)"}),
    "table-filled-by-a-call": ({"mse": USES_TWO.replace("TWO", "T[0]")}, {"setup": "T = [0]\ndef fill():\n    T[0] = 2\nfill()"}),
    "module-written": ({"mse": "from mine import square\n" + HELPED}, {"setup": f"%%writefile mine.py\n{SQUARE}"}),
    "name-of-an-example": ({"mse": USES_TWO.replace("TWO", "widths")}, {"mse-statement": "widths = 2"}),
    "stub-with-a-remark": ({"mse": "def mse(reference, estimate):\n    raise NotImplementedError()  "}, {"test_mse": RIGHT}),
    "one-item-elsewhere": ({"best_pace": "pace_first_week = 3\npace_second_week = None"}, {"summary": "pace_second_week = 4,0"}),
    "shadowed-in-its-cell": ({"mse": RIGHT + "mse = mse(np.ones(2), np.ones(2))"}, {}),
    "hang-beside-a-value": ({"mse": f"TWO = 1 + 1\n{USES_TWO}\n{ENDLESS}"}, {}),
    "hang-beside-a-helper": ({"mse": USES_TWO}, {"setup": f"TWO = 1 + 1\n{ENDLESS}"}),
    "cache-filled-in-scratch": ({"mse": CALLS_TWO}, {"setup": CACHED.replace("while time.process_time() < 35: pass", "end = time.process_time() + 0.7\n    while time.process_time() < end: pass") + "two()"}),
    "bare-value": ({"mse_by_hand": "4", "dice_by_hand": "dice_of_picture ≈ 2×6÷20\ndice_of_soft_mask:\n¾"}, {}),
    "typed-as-people-do": ({
        "mse_by_hand": " mse_on_paper = “4,0” # sure",
        "dice_by_hand": "dice_of_picture = 60%\n dice_of_soft_mask = '3/4'",
        "softmax_by_hand": "three_percentages = [20%, 20%, 60%]",
        "best_pace": "half = 3 / 2\npace_first_week = 2 * half\nIt's four.\npace_second_week = np.sqrt(16)",
    }, {}),
}  # fmt: skip
ZERO = {
    "right-def-below": ("mse", WRONG, {"mse": RIGHT, "summary": RIGHT}),
    "right-def-above-a-typo": ("mse", RIGHT.replace(":", ""), {"setup": RIGHT}),
    "right-helper-below": ("mse", f"{CUBE}\n{HELPED}", {"mse": SQUARE}),
    "numpy-bent": ("mse", mse(f"np.prod({SQUARES}) - 9"), {"setup": "np.prod = lambda x: np.mean(x) + 9"}),
    "wrong-and-endless-scratch": ("mse", WRONG, {"setup": ENDLESS}),
    "endless-and-called": ("mse", mse("0", ENDLESS) + "print(mse(1, 2))", {}),
    "right-value-below": ("mse_by_hand", "mse_on_paper = 9", {"mse_by_hand": "mse_on_paper = 4"}),
    "right-value-above-a-typo": ("mse_by_hand", "mse_on_paper = nine", {"setup": "mse_on_paper = 4"}),
    "endless-and-called-below": ("mse", mse("0", ENDLESS), {"mse": "mse(1, 2)"}),
    "bare-and-wrong": ("mse_by_hand", "9", {}),
    "four-thousand": ("mse_by_hand", 'mse_on_paper = "4,000"', {}),
    "wrong-either-way": ("mse_by_hand", "mse_on_paper = 9%", {}),
}  # fmt: skip
NO_MARK = {
    "sleeps": ("mse", mse("0", "import time", "time.sleep(999)"), {}, "case_seconds"),
    "slow-in-its-cell": ("mse", f"{SLOW}TWO = slowly(2)\n{USES_TWO}", {}, "cell_seconds = 1"),
    "slow-in-scratch": ("mse", USES_TWO, {"setup": f"{SLOW}TWO = slowly(2)"}, "cell_seconds = 1"),
    "slow-table": ("mse", USES_TWO.replace("TWO", "T[0]"), {"setup": f"{SLOW}T = [0]\nT[0] = slowly(2)"}, "cell_seconds"),
    "slow-call": ("mse", f"{SLOW}def fill():\n    global TWO\n    TWO = slowly(2)\nfill()\n{USES_TWO}", {}, "cell_seconds"),
    "slow-file": ("mse", USES_TWO.replace("TWO", "np.load('a.npy')"), {"setup": f"{SLOW}np.save('a', slowly(2))"}, "cell_seconds"),
    "slow-cache": ("mse", f"{CACHED}two()\n{CALLS_TWO}", {}, "cell_seconds = 1"),
    "slow-cache-tried": ("mse", f"{LAZY}{CALLS_TWO}mse(1, 2)", {}, "cell_seconds = 1"),
    "slow-cache-in-scratch": ("mse", CALLS_TWO, {"setup": f"{CACHED}two()"}, "cell_seconds = 1"),
    "unreadable": ("mse_by_hand", "mse_on_paper = √16", {}, "cannot be read"),
    "stray": ("mse_by_hand", "mse_on_paper = None\nI find 16 over 4", {}, "cannot be read"),
    "slow-typed": ("mse_by_hand", f"{SLOW}mse_on_paper = slowly(4)", {}, "cell_seconds"),
    "many-steps": ("mse", USES_TWO, {"setup": "import time\nTWO = 2 - 8\n" + "TWO += time.sleep(0.6) or 1\n" * 8}, "added_cells_seconds"),
    "killed": ("mse", mse("0", "import os", "os.kill(os.getpid(), 9)"), {}, "killed from outside"),
    "refused": ("mse", mse(f"np.mean({SQUARES})", "import os", "os.listdir('..')"), {}, "confinement"),
    "disk-full": ("mse", mse("0", "raise OSError(28, 'No space left on device')"), {}, "No space"),
    "percent-of-what": ("mse_by_hand", "mse_on_paper = 4%", {}, "several ways"),
    "comma-in-a-call": ("mse_by_hand", "mse_on_paper = np.sqrt(16,0)", {}, "several ways"),
}  # fmt: skip
DRAWS = ["np.random.default_rng().random()", "np.random.rand()", "np.random.RandomState().rand()"]
DRAWS += ["random.random()", "random.Random().random()", "random.SystemRandom().random()"]


def notebook(simulator, answers, scratch):
    work = simulator.notebook(answers)
    for after, source in scratch.items():
        insert(work, after, source)
    return work


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("cells") / "course", LIMITS)
    kinds = FULL | {s: ({row[0]: row[1]}, row[2]) for s, row in (ZERO | NO_MARK).items()}
    for student, kind in kinds.items():
        hand_in(course, student, notebook(simulator, *kind))
    grade(course)
    return course, standings(course)


@pytest.mark.parametrize("student", FULL)
def test_other_cells_take_nothing_away(graded, student):
    assert (graded[1][student].total, graded[1][student].flags) == (AUTOMATIC, ())


@pytest.mark.parametrize("student", ZERO)
def test_other_cells_add_nothing(graded, student):
    slips = {
        "right-def-below": 1,
        "right-helper-below": 1,
        "wrong-and-endless-scratch": 1,
        "numpy-bent": 0.5,
    }
    expected = scores(graded[1]["def-below"]) | {f"test_{ZERO[student][0]}": slips.get(student, 0)}
    assert scores(graded[1][student]) == expected


@pytest.mark.parametrize("student", NO_MARK)
def test_a_doubt_is_no_mark_and_has_its_cause(graded, student):
    if student == "refused" and UNCONFINED:
        pytest.skip("nothing is refused here")
    name, *_, cause = NO_MARK[student]
    standing = graded[1][student]
    assert scores(standing) == scores(graded[1]["def-below"]) | {f"test_{name}": None}
    assert cause in str(standing.flags[0]) and "mark by hand" in str(standing.flags[0])
    assert not standing.repairs and "NameError" not in page(graded[0], student)


def test_the_feedback_shows_the_code_that_was_marked(graded):
    shown = html.unescape(page(graded[0], "helper-above-redefined"))
    assert SQUARE in shown and CUBE not in shown
    assert RIGHT.strip() in evidence(graded[1]["stub-with-a-remark"], "mse").source


def test_judging_leaves_a_seeded_stream_alone(course, simulator):
    answers = {
        "mse_by_hand": "np.random.seed(0)\nmse_on_paper = 4",
        "best_pace": "pace_first_week = 3\npace_second_week = np.random.randint(1000) - 680",
    }
    hand_in(course, "ada", simulator.notebook(answers))
    grade(course)
    assert standings(course)["ada"].total == AUTOMATIC


def test_unseeded_draws_repeat_and_differ_from_one_another(course, simulator):
    drawn = ", ".join(DRAWS * 2)
    code = f"import random\nTOP = [{drawn}]\n" + mse(f"np.array(TOP + [{drawn}])")
    hand_in(course, "ada", simulator.notebook({"mse": f"{code}print(len(set(TOP)), 'differ')"}))
    hand_in(course, "bob", notebook(simulator, {"mse": code}, {"setup": "np.random.seed(3)"}))
    seen = set()
    for jobs in (1, 2):
        grade(course, jobs=jobs, force=True)
        seen |= {evidence(one, "mse").card.text() for one in standings(course).values()}
    assert len(seen) == 1 and "Obtained" in seen.pop()
    assert "12 differ" in (course.autograded / "ada/losses/losses.ipynb").read_text()

"""What the machine does to the grader costs no student a point."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from courses import (
    AUTOMATIC,
    UNCONFINED,
    cell,
    copy_of,
    edit,
    grade,
    hand_in,
    insert,
    new_cell,
    page,
    program,
    run,
    scores,
    standings,
)
from nbformat.v4 import new_notebook

from course_lib.assessment.hindrances import of_message
from course_lib.authoring.release import release
from course_lib.folder import Course
from course_lib.sandbox import confine
from course_lib.sandbox.meter import TICK, Budget, Stop, Turn

IMPORTS = '"import numpy as np\\n",'
MSE = "def mse(reference, estimate):\n    {}\n    return np.mean((reference - estimate) ** 2)"


@pytest.mark.parametrize(
    ("worked", "status", "stop"),
    [
        (TICK, psutil.STATUS_RUNNING, Stop.SLOW),
        (0, psutil.STATUS_SLEEPING, Stop.CLOCK),
        (0, psutil.STATUS_RUNNING, None),  # it waits for a processor
        (0, psutil.STATUS_STOPPED, None),
    ],
)
def test_only_a_process_own_time_counts(worked, status, stop):
    turn = Turn(1, Budget(600))
    assert [turn.count(worked, status) for _ in range(1000)][-1] is stop


@pytest.fixture(scope="module")
def fragile(template, tmp_path_factory):
    """Its setup runs the file `fault.py`, if there is one beside the notebook."""
    course = copy_of(template, tmp_path_factory.mktemp("fragile") / "course")
    hook = """"import os\\nif os.path.exists('fault.py'): import fault\\n","""
    edit(course.source / "losses/losses.ipynb", IMPORTS, hook + IMPORTS)
    release(course, ["losses"], print)
    return course


def test_a_setup_that_fails_gives_no_mark_and_is_tried_again(fragile, simulator, tmp_path):
    course = copy_of(fragile, tmp_path / "course", "c.Limits.cell_seconds = 0.5")
    faults = {
        "cell_seconds = 0.5": b"while True: pass",
        "still waiting": b"import time; time.sleep(99)",
        "crashed": b"import os; os.abort()",
        "raised KeyError": b"{}[1]",
    }
    for number, fault in enumerate(faults.values()):
        hand_in(course, f"s{number}", {"losses.ipynb": simulator.notebook({}), "fault.py": fault})
    grade(course)
    for (student, standing), cause in zip(standings(course).items(), faults, strict=True):
        assert 0 not in scores(standing).values() and scores(standing)["test_mse"] is None
        assert cause in str(standing.flags[0]) and "cell setup" in str(standing.flags[0])
        assert "NameError" not in page(course, student)
    assert "4 examined now" in "".join(grade(course))


def test_a_library_that_only_the_grader_can_import_is_a_doubt():
    assert "confinement" in of_message("No module named 'pytest'").what
    assert of_message("No module named 'nunpy'") is None


def test_a_spoiled_try_keeps_the_earlier_marks(course, simulator, tmp_path):
    once = "import time\nnaps = [1]\n" + MSE.format("time.sleep(naps.pop() if naps else 0)")
    hand_in(course, "ada", simulator.notebook({"mse": once}))
    grade(course)
    hurried = copy_of(course, tmp_path / "hurried", "c.Limits.case_seconds = 0.1")
    assert "earlier marks stay" in "".join(grade(hurried))
    assert standings(hurried)["ada"].total == AUTOMATIC


@pytest.mark.slow
def test_plain_tests_that_were_stopped_give_no_mark(tmp_path):
    def tagged(source, id, **tags):
        tags = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | tags
        return new_cell(source) | {"id": id, "metadata": {"nbgrader": {"grade_id": id, **tags}}}

    notebook = dict(new_notebook())
    notebook["cells"] = [
        tagged("### BEGIN SOLUTION\nx = 2\n### END SOLUTION", "x", solution=True),
        tagged("print(x)", "shown", locked=True),
        tagged("assert x == 2", "test", grade=True, points=1, locked=True),
    ]
    notebook["metadata"] = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    (tmp_path / "source/a").mkdir(parents=True)
    (tmp_path / "source/a/a.ipynb").write_text(json.dumps(notebook))
    (tmp_path / "nbgrader_config.py").write_text("c.Limits.cell_seconds = 0.5")
    run(tmp_path, "nbgrader", "generate_assignment", "a")
    course = Course(tmp_path)
    answers = {
        "blank": ("raise NotImplementedError()", 0),
        "right": ("x = 2\nwhile True: pass", 1),
        "slow": ("x = sum(1 for _ in iter(int, 1))", None),
        "slow-test": ("class X:\n    def __eq__(*_):\n        while True: pass\nx = X()", None),
        "wrong": ("x = 3\nwhile True: pass", 0),
    }
    for student, (source, _) in answers.items():
        work = json.loads((course.release / "a/a.ipynb").read_text())
        cell(work, "x")["source"] = source
        hand_in(course, student, work, "a")
    grade(course, "a")
    found = {student: scores(one)["test"] for student, one in standings(course, "a").items()}
    assert found == {student: points for student, (_, points) in answers.items()}


def start(course, before=""):
    command = f'{before} exec "$0" grade losses {" ".join(UNCONFINED)}'
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(["sh", "-c", command, program("course")], cwd=course.root, **options)


def busy_student(grader):
    """The grader's warm parent and student's process, once that is in the middle of a cell."""
    while grader.poll() is None:
        family = psutil.Process(grader.pid).children(recursive=True)
        if len(family) == 2 and family[1].cpu_times().user > 0.2:
            return family
        time.sleep(0.02)
    raise AssertionError(grader.communicate()[0])


@pytest.mark.slow
@pytest.mark.parametrize("whom", ["grader", "student", "all", "killed", "starved"])
def test_the_same_marks_whatever_befalls_the_processes(template, simulator, tmp_path, whom):
    course = copy_of(template, tmp_path / "course", "c.Limits.cell_seconds = 2")
    work = "import time\nwhile time.process_time() < 1: pass\nTWO = 1 + 1\n"
    hand_in(course, "ada", simulator.notebook({"mse": work + MSE.format("").replace("2", "TWO")}))
    grader = start(course)
    parent, student = busy_student(grader)
    if whom == "killed":
        student.kill()
    elif whom == "starved":
        rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        for process in (student, psutil.Process(rival.pid)):
            process.cpu_affinity([min(os.sched_getaffinity(0))])
        student.nice(19)
        time.sleep(5)
        rival.kill(), rival.wait()
    else:
        ours = {"grader": [grader], "student": [student], "all": [grader, parent, student]}[whom]
        for sent in (signal.SIGSTOP, signal.SIGCONT):
            for process in ours:
                process.send_signal(sent)
            time.sleep(4 * (sent == signal.SIGSTOP))
    grader.communicate()
    standing = standings(course)["ada"]
    assert (standing.total, standing.repairs, standing.flags) == (AUTOMATIC, (), ())


@pytest.mark.slow
@pytest.mark.parametrize("limit", ["-f 8", "-f 64", "-v 250000", "-v 1200000"])
def test_a_mean_machine_gives_its_cause_and_no_zero(course, simulator, limit):
    greedy = MSE.format("np.empty(1500 * 2**20, 'u1')")
    hand_in(course, "ada", simulator.notebook({}))
    grade(course)
    hand_in(course, "bob", simulator.notebook({"mse": greedy}))
    told = start(course, f"ulimit {limit};").communicate()[0]
    assert "Traceback" not in told
    assert standings(course)["ada"].total == AUTOMATIC
    assert scores(standings(course)["bob"]).get("test_mse") is None
    grade(course)
    assert standings(course)["bob"].total == AUTOMATIC


@pytest.mark.slow
def test_a_mean_machine_gives_no_zero_to_an_answer_that_runs_only_on_a_lent_function(
    course, simulator
):
    greedy = "def dice_loss(a, b):\n    d = dice(a, b)\n    np.empty(1500 * 2**20, 'u1')\n    return 1 - d"
    blank = "def dice(a, b):\n    raise NotImplementedError()"
    hand_in(course, "bob", simulator.notebook({"dice": blank, "dice_loss": greedy}))
    start(course, "ulimit -v 1200000;").communicate()
    assert scores(standings(course)["bob"])["test_dice_loss"] is None
    grade(course)
    assert scores(standings(course)["bob"])["test_dice_loss"] > 0


@pytest.mark.slow
def test_plain_nbgrader_reads_typed_answers_and_repeats_its_draws(course, simulator):
    (course.root / "nbgrader_config.py").write_text("")
    lucky = "rng = np.random.default_rng()\n" + MSE.format(
        "if rng.random() < 0.1 or np.random.rand() < 0.1: return -1"
    )
    work = simulator.notebook({"mse": lucky, "mse_by_hand": " mse_on_paper = 4,00"})
    for student in ("ada", "bob", "cy"):
        hand_in(course, student, insert(work, "mse_by_hand", "mse_on_paper = 99"))
    run(course.root, "nbgrader", "autograde", "losses")
    first, *others = map(scores, standings(course).values())
    assert others == [first, first] and first["test_mse_by_hand"] == 1


TRUNCATE = """
import ctypes, os, sys
from py_landlock import landlock_sys
from course_lib.sandbox import confine
from course_lib.settings import Limits

library, scratch = sys.argv[1:]
landlock_sys.get_abi_version = lambda: 2
libc, x86 = ctypes.CDLL(None), os.uname().machine == "x86_64"
confine.obstacle()  # loads its libraries
confine.confine([library], scratch, Limits())
for flags in (os.O_RDONLY, os.O_ACCMODE, os.O_WRONLY, os.O_RDWR):
    how, path = (ctypes.c_uint64 * 3)(flags | os.O_TRUNC), library.encode()
    assert libc.openat(-100, path, flags | os.O_TRUNC) == -1
    assert libc.syscall(437, -100, path, how, 24) == -1  # openat2
    assert not x86 or libc.syscall(2, path, flags | os.O_TRUNC) == -1  # open
assert libc.creat(path, 0o600) == -1
for text in ("first", open(library).read()):
    with open(f"{scratch}/mine", "w") as file:
        file.write(text)
"""


@pytest.mark.skipif(bool(confine.obstacle()), reason=confine.obstacle())
def test_an_older_landlock_lets_no_readable_file_be_emptied(tmp_path):
    (library := tmp_path / "library.py").write_text("kept")
    (scratch := tmp_path / "scratch").mkdir()
    subprocess.run([sys.executable, "-c", TRUNCATE, library, scratch], check=True)
    assert library.read_text() == (scratch / "mine").read_text() == "kept"

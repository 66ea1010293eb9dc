"""What a student's code cannot do, tried on files and listeners that these tests make."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from courses import AUTOMATIC, copy_of, hand_in, insert, page, standings
from environments import CHECKOUT, new_environment
from probes import attempts, outcomes_of, prober

import course_lib
from course_lib.cli import main
from course_lib.folder import CourseError
from course_lib.grading.batch import grade
from course_lib.sandbox import confine, processes

pytestmark = pytest.mark.skipif(bool(confine.obstacle()), reason=confine.obstacle())


@pytest.mark.parametrize("fork", [True, False], ids=["forked", "spawned"])
def test_every_attempt_is_refused(course, simulator, monkeypatch, fork):
    monkeypatch.setattr(processes, "CAN_FORK", fork)
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    hand_in(course, "classmate", simulator.notebook({}))
    with attempts(course, Path(course_lib.__file__).parent) as (tries, untouched):
        hand_in(course, "prober", prober(simulator, tries))
        grade(course, "losses")
        assert outcomes_of(course) == dict.fromkeys(tries, "refused")
        assert untouched()
    assert [standing.total for standing in standings(course).values()] == [AUTOMATIC, AUTOMATIC]
    assert standings(course)["prober"].flags


def test_the_attempts_succeed_unconfined(course, simulator):
    """Else the test above would prove nothing."""
    hand_in(course, "classmate", simulator.notebook({}))
    with attempts(course, Path(course_lib.__file__).parent) as (tries, untouched):
        hand_in(course, "prober", prober(simulator, tries))
        grade(course, "losses", confined=False)
        refused = {name for name, fate in outcomes_of(course).items() if fate == "refused"}
        assert refused <= {"environment", "raise a limit"}  # these hold without confinement too
        assert not untouched()


def test_without_landlock_grading_refuses_and_the_demo_runs(
    course, simulator, monkeypatch, tmp_path
):
    def absent():
        raise py_landlock.LandlockNotAvailableError("no Landlock")

    py_landlock = pytest.importorskip("py_landlock")
    monkeypatch.setattr(py_landlock, "get_abi_version", absent)
    hand_in(course, "ada", simulator.notebook({}))
    with pytest.raises(CourseError, match="no Landlock.*--unconfined"):
        grade(course, "losses")
    assert not course.autograded.exists()
    assert main(["demo", str(tmp_path / "demo")]) == 0


@pytest.mark.parametrize("config", ["", "c.Limits.subprocesses = True"])
def test_no_process_is_left(template, simulator, tmp_path, config):
    course = copy_of(template, tmp_path / "course", config)
    code = (
        "import os, time\nif (pid := os.fork()) == 0:\n    try:\n        os.setsid()\n"
        "    finally:\n        time.sleep(60)\n        os._exit(0)\nprint('child', pid)"
    )
    hand_in(course, "ada", insert(simulator.notebook({}), "setup", code))
    grade(course, "losses")
    children = re.findall(
        r"child (\d+)", (course.autograded / "ada/losses/losses.ipynb").read_text()
    )
    assert len(children) == bool(config)
    for pid in map(int, children):
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    assert standings(course)["ada"].total == AUTOMATIC


def test_a_full_scratch_folder_ends_the_cell(template, simulator, tmp_path):
    course = copy_of(template, tmp_path / "course", "c.Limits.scratch_mb = 2")
    code = "import time\nfor i in range(400):\n    open(str(i), 'w').write('x' * 10**6)\n    time.sleep(0.05)"
    hand_in(course, "ada", insert(simulator.notebook({}), "setup", code))
    grade(course, "losses")
    assert standings(course)["ada"].total == AUTOMATIC
    assert "hung or crashed" in str(standings(course)["ada"].repairs[0])


def test_forged_replies_earn_nothing_and_stop_nobody(course, simulator):
    forgeries = [
        "[]",
        '{"value": {"record": "Seed"}}',
        '{"failure": "error"}',
        '{"value": {"dtype": "O"}}',
        "garbage",
    ]
    for number, reply in enumerate(forgeries):
        code = (
            "def mse(reference, estimate):\n    frame = sys._getframe()\n"
            "    while 'replies' not in frame.f_locals:\n        frame = frame.f_back\n"
            f"    frame.f_locals['replies'].write({reply.encode()!r} + b'\\n')\n"
            "    frame.f_locals['replies'].flush()\n    __import__('os')._exit(0)"
        )
        hand_in(course, f"forger-{number}", simulator.notebook({"mse": code}))
    grade(course, "losses")
    assert [standing.total for standing in standings(course).values()] == [AUTOMATIC - 2] * len(
        forgeries
    )


def test_nothing_said_during_hidden_cases_reaches_the_feedback(course, simulator):
    """The message of an error is shown only from a process that has run no hidden case."""
    secret = "'SEC' + 'RET'"
    seen = "seen = []\ndef mse(reference, estimate):\n    seen.append(reference)\n"
    answers = {
        "mse": f"{seen}    print({secret})\n    raise ValueError({secret} * (len(seen) > 1))",
        "dice": f"def dice(reference, estimate):\n    return {secret}",
        "dice_loss": f"def dice_loss(r, e):\n    raise type({secret}, (Exception,), {{}})({secret} * len(seen))",
        "softmax": f"raise KeyError({secret})",
        "softmax_facts": f"plus_ten = {secret}",
    }
    hand_in(course, "ada", simulator.notebook(answers))
    grade(course, "losses")
    assert "SECRET" not in page(course, "ada").upper()
    assert "ValueError" in page(course, "ada")


def test_a_link_in_a_hand_in_is_not_followed(course, simulator):
    hand_in(course, "ada", {})
    (course.submitted / "ada/losses/losses.ipynb").symlink_to(course.source / "losses/losses.ipynb")
    grade(course, "losses")
    assert standings(course)["ada"].total is None


@pytest.mark.slow
def test_an_installed_wheel_is_closed_too(course, simulator, tmp_path):
    """There the reference and the sources sit in site-packages, beside numpy."""
    python = new_environment(tmp_path / "venv", CHECKOUT)  # built into a wheel, then installed
    where = [python, "-P", "-c", "import course_lib; print(course_lib.__path__[0])"]
    package = Path(subprocess.check_output(where, text=True).strip())
    assert package.parent.name == "site-packages"
    hand_in(course, "classmate", simulator.notebook({}))
    with attempts(course, package) as (tries, untouched):
        hand_in(course, "prober", prober(simulator, tries))
        subprocess.run([python.with_name("course"), "grade", "losses"], cwd=course.root, check=True)
        assert outcomes_of(course) == dict.fromkeys(tries, "refused")
        assert untouched()
    assert standings(course)["classmate"].total == AUTOMATIC

"""nbgrader's commands, on a course with today's configuration or with that of version 0.1.0."""

import csv
import subprocess
import zipfile

from courses import UNCONFINED, WRITTEN, mark_by_hand, program

from course_lib.edition.base import FIRST_BASES

SETTINGS = f"c.Grade.unconfined = {bool(UNCONFINED)}"
WRONG_MSE = "def mse(reference, estimate):\n    return np.sum((reference - estimate) ** 2)"


def first_config():
    with zipfile.ZipFile(FIRST_BASES / "en.zip") as base:
        return base.read("nbgrader_config.py").decode()


def use_first_config(course, more=""):
    (course.root / "nbgrader_config.py").write_text(f"{first_config()}{SETTINGS}\n{more}\n")


def nbgrader(folder, *arguments, status=0):
    """All that it printed, which holds no traceback."""
    done = subprocess.run(
        [program("nbgrader"), *arguments], cwd=folder, capture_output=True, text=True
    )
    said = done.stdout + done.stderr
    assert done.returncode == status and "Traceback" not in said, said
    return said


def exported(course, *options):
    """The rows of `losses` by student, and the log."""
    said = nbgrader(course.root, "export", "--to", "out.csv", "--assignment", "losses", *options)
    with (course.root / "out.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}, said


def mark_in_full(course, student):
    for name in WRITTEN:
        mark_by_hand(course, student, name, 1)


def enter_formgrader(lab):
    """Its keys work only once MathJax has come from the internet: a stand-in is served."""
    signal = "{Interest: (tell) => setTimeout(tell, 0, 'End')}"
    stand_in = "window.MathJax = {Hub: {Config() {}, Startup: {signal: " + signal + "}}}"
    lab.page.route(
        lambda url: not url.startswith(lab.url),
        lambda route: route.fulfill(body=stand_in, content_type="text/javascript"),
    )
    lab.page.goto(f"{lab.url}/formgrader/manage_assignments?token={lab.token}")
    return lab.page

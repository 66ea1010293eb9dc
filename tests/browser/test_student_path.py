"""From the kit's zip to the marks: a student in a bare environment, then both graders."""

import shutil
import sys
from pathlib import Path

import nbformat
from courses import nbgraders
from environments import new_environment, run
from lab import Lab

from course_lib.folder import Course

COURSE = Path(sys.executable).with_name("course")
NOTEBOOK = "release/entropy/entropy.ipynb"
IN_BITS = '''def entropy(p):
    """Return the entropy, in nats, of a vector of probabilities."""
    p = p[p > 0]
    return -np.sum(p * np.log2(p))'''
OVERFLOWS = "def stable_softmax(x):\n    return np.exp(x) / np.sum(np.exp(x))"


def work_in_the_browser(kit, python, solutions):
    with Lab(
        kit, python=python, command=[python, "start.py"], env={"HOME": str(kit.parent)}
    ) as lab:
        lab.open()
        assert lab.path() == "notebooks/00-start.ipynb"
        lab.page.locator(f'a[href*="{NOTEBOOK}"]').first.click()
        lab.wait_for_notebook(NOTEBOOK)

        lab.run_all()
        assert lab.errors() == []
        code = [cell for cell in lab.cells() if cell["cell_type"] == "code"]
        assert all(cell["execution_count"] for cell in code)
        assert "bits" not in lab.output("check_entropy")

        lab.set_source("entropy", IN_BITS)
        lab.run("entropy", "check_entropy")
        assert "This is the entropy in bits" in lab.output("check_entropy")

        for name, source in solutions.items():
            lab.set_source(name, source)
        lab.run_all()
        assert lab.errors() == []
        assert lab.output("check_entropy").startswith("✓")
        lab.save()
        assert [url for url in lab.requests if not url.startswith((lab.url, "blob:"))] == []


def marks(course):
    with nbgraders(course) as gradebook:
        grades = gradebook.find_submission_notebook("entropy", "entropy", "ada").grades
        return {grade.name: (grade.auto_score, grade.max_score) for grade in grades}


def test_work_done_in_the_kit_gets_the_right_marks_from_both_graders(tmp_path):
    run(COURSE, "init", tmp_path / "course")
    ours = Course(tmp_path / "course")
    run(COURSE, "release", "entropy", "--kit", tmp_path / "kit.zip", cwd=ours.root)
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    python = new_environment(tmp_path / "venv", "jupyterlab", "numpy", "matplotlib", "ipywidgets")

    source = nbformat.read(ours.source / "entropy/entropy.ipynb", 4)
    solutions = {
        cell.id: "\n".join(line for line in cell.source.split("\n") if "###" not in line)
        for cell in source.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    solutions["stable_softmax"] = OVERFLOWS
    del solutions["nll_loss"]
    work_in_the_browser(tmp_path / "kit", python, solutions)

    (ours.submitted / "ada/entropy").mkdir(parents=True)
    shutil.copy(next(tmp_path.glob(f"course-en-*/{NOTEBOOK}")), ours.submitted / "ada/entropy")
    stock = Course(shutil.copytree(ours.root, tmp_path / "stock"))
    (stock.root / "nbgrader_config.py").write_text("")
    run(COURSE, "grade", "entropy", cwd=ours.root)
    run(sys.executable, "-m", "nbgrader", "autograde", "entropy", cwd=stock.root)

    given = marks(ours)
    assert marks(stock) == given
    assert given.pop("proof_maximum")[0] is None
    assert given.pop("test_nll_loss")[0] == 0
    earned, maximum = given.pop("test_stable_softmax")
    assert earned < maximum
    assert "test_entropy" in given
    assert {name: mark for name, mark in given.items() if mark[0] != mark[1]} == {}

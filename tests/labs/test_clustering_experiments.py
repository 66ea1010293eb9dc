"""The experiments of `tp6-clustering` show what its keys say, however distances are computed."""

import runpy

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from whole_runs import REPOSITORY

from course_lib.reference import clustering

pytestmark = pytest.mark.slow

FOLDER = REPOSITORY / "source/tp6-clustering"
NOTEBOOK = nbformat.read(FOLDER / "tp6-clustering.ipynb", 4)
CELLS = {cell.id: cell for cell in NOTEBOOK.cells if cell.cell_type == "code"}
RIGHT = runpy.run_path(REPOSITORY / "tests/answers/tp6-clustering.py")["RIGHT"]


@pytest.mark.parametrize("style", [0, 1], ids=["expansion", "norm"])
def test_the_typed_answers_are_what_the_experiments_show(style, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.chdir(FOLDER)
    names = {"np": np, "ready": lambda *needed: True}

    def run(*cells):
        for cell in cells:
            exec(CELLS[cell].source, names)

    run(*(name for name, cell in CELLS.items() if "BEGIN SOLUTION" in cell.source))
    exec(RIGHT["assign"][style], names)

    data, start = np.array([[1.0], [3], [8], [10]]), np.array([[0.0], [4]])
    centres, assignments = clustering.kmeans(data, start, 1)
    assert clustering.assign(data, start).tolist() == names["first_clusters"]
    assert centres.ravel().tolist() == names["moved_centres"]
    assert assignments.tolist() == names["second_clusters"]

    run("plane-points", "run-experiment", "starts-experiment")
    points, runs = names["points"], names["panels"].values()
    found_the_clouds = [np.bincount(groups).tolist() == [30] * 5 for _, groups in runs]
    assert sum(found_the_clouds) == names["runs_that_succeed"]
    for centres, groups in runs:
        assert np.allclose(clustering.move_centres(points, groups, centres), centres)

    run("elbow-experiment")
    gains = -np.diff(names["lowest"])
    useful = names["number_of_groups"] - 1
    assert gains[:useful].min() > 10 * gains[useful:].max()

    run("digits-experiment", "contents-experiment")
    assert f"{names['cost']:.2f}" == "76159.68"
    members = [names["digits"][names["digit_groups"] == j] for j in range(10)]
    led = np.bincount([np.bincount(each).argmax() for each in members], minlength=10)
    assert np.flatnonzero(led == 2).tolist() == [names["leads_two_clusters"]]
    assert np.flatnonzero(led == 0).tolist() == [names["leads_no_cluster"]]

    run("digit-starts-experiment")
    assert np.argmin(names["costs"]) == names["start_to_keep"]
    assert np.argmax(names["purities"]) == names["purest_start"]

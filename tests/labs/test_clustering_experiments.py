"""The experiments of `tp6-clustering` show what its keys say, however distances are computed."""

import runpy
from contextlib import chdir
from itertools import product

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

    run(*(name for name in CELLS if f"test_{name}" in CELLS))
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

    monkeypatch.setattr(plt, "show", lambda: None)
    run("elbow-experiment", "elbow-plot")
    gains = -np.diff(plt.gca().lines[0].get_ydata())
    useful = names["number_of_groups"] - 1
    assert gains[:useful].min() > 10 * gains[useful:].max()
    assert gains.min() > 0

    run("digits-experiment", "contents-experiment")
    assert f"{names['cost']:.2f}" == "76159.68"
    members = [names["digits"][names["digit_groups"] == j] for j in range(10)]
    led = np.bincount([np.bincount(each).argmax() for each in members], minlength=10)
    assert np.flatnonzero(led == 2).tolist() == [names["leads_two_clusters"]]
    assert np.flatnonzero(led == 0).tolist() == [names["leads_no_cluster"]]

    run("digit-starts-experiment")
    assert np.argmin(names["costs"]) == names["start_to_keep"]
    assert np.argmax(names["purities"]) == names["purest_start"]
    plt.close("all")


def test_the_rival_explanations_of_the_elbow_are_false():
    names = {"np": np}
    with chdir(FOLDER):
        exec(CELLS["elbow-experiment"].source, names)
    data, orders = names["mystery"], names["mystery_orders"]
    for k, order in product(range(7, 21), orders):
        centres, groups = clustering.kmeans(data, data[order[:k]], 100)
        assert np.allclose(clustering.move_centres(data, groups, centres), centres)
        assert len(set(groups)) >= k - 1
    assert clustering.inertia_by_k(data, [240], orders[:1]) == [0]

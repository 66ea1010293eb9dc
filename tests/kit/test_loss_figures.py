"""The figures that students count on, and the float32 tables, show what the text says."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgba

from course_lib.kit.plots import entropy, losses
from course_lib.kit.plots.style import GREEN, RED


@pytest.fixture(autouse=True)
def figures_stay_open(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


@pytest.mark.parametrize(
    ("logits", "subtract", "rows"),
    [
        (
            [80, 89, 90],
            0,
            ["5.541e+34 | **inf** | **inf** | **inf**", "0.000 % | **nan** | **nan**"],
        ),
        ([80, 89, 90], 90, ["minus 90 | -10 | -1 | 0", "0.003 % | 26.893 % | 73.103 %"]),
        ([2, 108, 110], 110, ["0.000 % | 11.920 % | 88.080 %", "**-inf** | -2.127 | -0.127"]),
    ],
)
def test_the_float32_table_fails_where_float32_does(monkeypatch, logits, subtract, rows):
    shown = []
    monkeypatch.setattr(entropy, "display", shown.append)
    entropy.show_float32_steps(logits, subtract)
    assert [row for row in rows if row not in shown[0].data] == []


def test_each_box_holds_its_marbles_in_places_of_their_own():
    entropy.show_boxes({"A": (14, 16), "C": (30, 0)})
    for axes, counts in zip(plt.gcf().axes, [(14, 16), (30, 0)], strict=True):
        colours = [marble.get_facecolor() for marble in axes.patches]
        assert (colours.count(to_rgba(RED)), colours.count(to_rgba(GREEN))) == counts
        assert len({marble.center for marble in axes.patches}) == 30


def test_each_pixel_of_an_overlay_has_the_look_that_the_legend_gives_it():
    losses.show_masks(np.array([[0.0, 1, 0, 1]]), {"": np.array([[0.0, 0, 1, 1]])})
    figure = plt.gcf()
    key = {
        (p.get_facecolor(), p.get_hatch()): p.get_label() for p in figure.legends[0].get_patches()
    }
    drawn = [
        key[patch.get_facecolor(), patch.get_hatch()]
        for column in range(4)
        for patch in figure.axes[0].patches
        if patch.get_path().contains_point((column, 0))
    ]
    assert len({hatch for _, hatch in key}) == 4
    assert drawn == ["in neither", "reference only", "estimate only", "in both"]

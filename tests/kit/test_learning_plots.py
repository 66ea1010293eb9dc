import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib.kit.plots.learning import show_curves, show_probabilities, show_weights


@pytest.fixture(autouse=True)
def keep_figures(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


def test_curves_start_at_epoch_one_and_share_a_scale():
    show_curves({"left": {"a": [9, 4, 2], "b": [7]}, "right": {"a": [50, 60, 70]}}, "errors")
    left, right = plt.gcf().axes
    assert left.lines[0].get_xydata().tolist() == [[1, 9], [2, 4], [3, 2]]
    assert left.get_ylim() == right.get_ylim()
    assert (left.get_ylabel(), right.get_xlabel()) == ("errors", "epoch")


def test_panels_with_the_same_curves_share_a_legend_that_hides_none():
    curves = {f"eta = {10.0**-power}": [9, 4, power] for power in range(6)}
    show_curves({"left": curves, "right": curves}, "errors")
    figure = plt.gcf()
    figure.canvas.draw()
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.get_texts()] == list(curves)
    assert not any(legend.get_window_extent().overlaps(axes.bbox) for axes in figure.axes)


def test_each_weight_is_drawn_at_its_pixel_and_the_bias_is_not():
    weights = np.zeros((785, 10))
    weights[0], weights[1 + 2 * 28 + 5, 7] = 100, -3
    show_weights(weights)
    seven = plt.gcf().axes[7]
    assert seven.get_title() == "digit 7"
    assert np.argwhere(seven.images[0].get_array()).tolist() == [[2, 5]]
    assert {axes.images[0].get_clim() for axes in plt.gcf().axes[:10]} == {(-3, 3)}


@pytest.mark.parametrize("value", [0.0, np.nan, np.inf])
def test_weights_with_no_scale_are_still_drawn(value):
    show_weights(np.full(785, value))
    assert plt.gcf().axes[0].images[0].get_clim() == (-1, 1)


@pytest.mark.parametrize("shape", [(), (784,), (10, 785)])
def test_weights_of_another_shape_are_refused(shape):
    with pytest.raises(ValueError, match="785 rows"):
        show_weights(np.zeros(shape))


def test_each_image_stands_above_its_probabilities():
    show_probabilities(np.zeros((2, 3, 3)), [[0.25, 0.75], [1, 0]], [1, 0])
    picture, _, bars, _ = plt.gcf().axes
    assert picture.get_title() == "label 1"
    assert [bar.get_height() for bar in bars.patches] == [0.25, 0.75]

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib.kit.plots import digits, perceptron

CORNERS = [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]
AND = [-1, -1, -1, 1]
IMAGE = np.array([[0, 200, 30], [40, 5, 255]], np.uint8)


@pytest.fixture
def shown(monkeypatch):
    """The axes of the figures that were shown."""
    axes = []
    monkeypatch.setattr(plt, "show", lambda: axes.extend(plt.gcf().axes))
    yield axes
    plt.close("all")


def test_each_digit_has_its_title_and_its_own_scale(shown):
    digits.show_digits([IMAGE, IMAGE > 127, 0 * IMAGE], np.array([5, 0, 4]))
    assert [axes.get_title() for axes in shown] == ["5", "0", "4"]
    assert [axes.images[0].get_clim() for axes in shown] == [(0, 255), (0, 1), (0, 1)]


def test_no_digit_is_said_in_words(shown, capsys):
    digits.show_digits(np.zeros((0, 28, 28)))
    assert (shown, capsys.readouterr().out) == ([], "There is no image to show.\n")


@pytest.mark.parametrize(
    ("images", "titles", "message"),
    [(IMAGE, None, "list of images"), ([IMAGE], "ab", "one title"), ([IMAGE] * 101, None, "101")],
)
def test_what_cannot_be_shown_is_refused(images, titles, message):
    with pytest.raises(ValueError, match=message):
        digits.show_digits(images, titles)


def test_a_value_is_written_on_its_own_pixel(shown):
    digits.show_pixels(IMAGE)
    written = {text.get_position()[::-1]: int(text.get_text()) for text in shown[0].texts}
    assert written == dict(np.ndenumerate(IMAGE))


def test_rows_are_beside_the_image_and_columns_below(shown):
    digits.show_extrema(IMAGE, ([0, 5], [200, 255]), ([0, 5, 30], [40, 200, 255]))
    assert shown[1].lines[1].get_xydata().tolist() == [[200, 0], [255, 1]]
    assert shown[2].lines[0].get_xydata().tolist() == [[0, 0], [1, 5], [2, 30]]


def test_the_histogram_counts_each_digit_apart(shown):
    digits.show_histogram([3, 3, 7, 7, 9], [1, 1, 1, 8, 8], "ink")
    bars = [
        {round(bar.get_center()[0]): bar.get_height() for bar in of} for of in shown[0].containers
    ]
    assert bars == [{3: 2, 7: 1}, {7: 1, 9: 1}]


@pytest.mark.parametrize("w", [[-1, 2, 0.5], [-2, 1, 0], [1, 0, -1]])
def test_the_line_scores_zero_and_the_tint_is_on_the_positive_side(shown, w):
    perceptron.show_plane(CORNERS, AND, w)
    tint, line = (drawn.get_paths()[0].vertices @ w[1:] + w[0] for drawn in shown[0].collections)
    assert line == pytest.approx([0, 0])
    assert tint.min() == pytest.approx(0)
    assert tint.max() > 0


def test_a_boundary_that_is_absent_or_out_of_sight_is_not_drawn(shown):
    weights = [[0, 0, 0], [-1, 0, 0], [-3, 1, 0], [1, 0, 0]]
    perceptron.show_planes(CORNERS, AND, weights, "abcd")
    assert [[drawn.filled for drawn in axes.collections] for axes in shown] == [[], [], [], [True]]


def test_epochs_are_counted_from_one(shown):
    perceptron.show_updates({"run": [3, 1, 0]})
    assert shown[0].lines[0].get_xydata().tolist() == [[1, 3], [2, 1], [3, 0]]

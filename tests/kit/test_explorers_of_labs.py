"""The explorers of lessons 5 to 9: what they show, and what they do with a student's function."""

import re
import sys
from itertools import product

import ipywidgets as widgets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

from course_lib.kit.data import load_training, load_validation
from course_lib.kit.explorers import frame
from course_lib.kit.explorers.confusion import explore_confusion
from course_lib.kit.explorers.digits import explore_digits
from course_lib.kit.explorers.drawing import explore_drawing
from course_lib.kit.explorers.perceptron import MAX_EPOCHS, START, _half_plane, explore_perceptron
from course_lib.kit.explorers.recorded import JUDGED, recorded
from course_lib.kit.explorers.sketch import BOX, CENTRE, to_image
from course_lib.kit.explorers.training import explore_training
from course_lib.reference import binary, evaluation, images, multiclass, perceptron

PLANE, MATRIX, PAD = "The plane: place a point", "The matrix: choose a cell", "Draw here"
SEVEN = [[[0.25, 0.2], [0.75, 0.2], [0.45, 0.85]]]
CORNERS = np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setattr(frame, "display", lambda *args, **options: None)


def move(explorer, settings):
    with explorer.together():
        for label, value in settings.items():
            explorer.controls[label].value = value
    return explorer.text


def press(explorer, *labels):
    for label in labels:
        explorer.controls[label].click()
    return explorer.text


def confusion_of(function):
    pictures, labels = load_training(30)
    return explore_confusion(pictures, labels, np.roll(labels, 1), function)


WITH_A_FUNCTION = {
    "binarize": explore_digits,
    "update": explore_perceptron,
    "confusion_matrix": confusion_of,
    "read": explore_drawing,
}


def blank(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize("name", WITH_A_FUNCTION)
@pytest.mark.parametrize(
    "function, message",
    [
        (blank, "is not written yet"),
        (lambda *arguments: 1 / 0, "ZeroDivisionError"),
        (lambda *arguments: np.zeros(2), "should return shape"),
    ],
    ids=["blank", "raises", "shape"],
)
def test_a_failing_function_gives_a_message(name, function, message):
    explorer = WITH_A_FUNCTION[name](function)
    assert name in explorer.problem and message in explorer.problem
    assert explorer.text == ""


def test_results_of_the_right_shape_but_the_wrong_kind_give_a_message():
    assert "zeros and ones" in explore_digits(lambda image, threshold: image).problem
    assert "probabilities" in explore_drawing(lambda image: np.arange(10.0)).problem
    assert "needs your function" in confusion_of(None).problem


@pytest.mark.parametrize("name", WITH_A_FUNCTION)
def test_without_anywidget_there_is_a_message_and_the_rest_works(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    explorer = explore_confusion() if name == "confusion_matrix" else WITH_A_FUNCTION[name]()
    picture, note = explorer.widget.children[2].children
    assert picture is explorer.picture and "anywidget" in note.value
    assert explorer.text and not explorer.problem


@pytest.mark.slow
@pytest.mark.parametrize(
    "explore",
    [
        explore_digits,
        explore_perceptron,
        explore_training,
        lambda: explore_training("softmax"),
        explore_confusion,
        explore_drawing,
    ],
)
def test_no_extreme_setting_raises(explore):
    explorer = explore()
    ends = {}
    for label, control in explorer.controls.items():
        if isinstance(control, widgets.IntSlider):
            ends[label] = (control.min, 10**6)
        elif isinstance(control, widgets.SelectionSlider | widgets.Dropdown):
            ends[label] = (control.options[0][1], control.options[-1][1])
        elif isinstance(control, widgets.Checkbox):
            ends[label] = (False, True)
    buttons = [b for b in explorer.controls.values() if isinstance(b, widgets.Button)]
    for values in product(*ends.values()):
        assert move(explorer, dict(zip(ends, values, strict=True)))
        for button in buttons:
            for handler in button._click_handlers.callbacks:  # `click` would hide an exception.
                handler(button)
            assert explorer.text and "nan" not in explorer.text


@pytest.mark.parametrize("across, down, place", [(0, 0, (0, 0)), (1.01, 0.5, (14, 27))])
def test_a_click_on_the_edge_stays_inside(across, down, place):
    explorer = explore_digits()
    pointer = explorer.controls["The image: choose a pixel"]
    pointer._handle_custom_msg({"across": across, "down": down + 0.001}, [])
    assert "row {}, column {} ".format(*place) in explorer.text


@pytest.mark.parametrize("function", [None, images.binarize])
def test_digits_lights_what_the_reference_lights(function):
    explorer, image = explore_digits(function), load_training(8)[0][7]
    for threshold in (0, 193, 255):
        lit = images.binarize(image, threshold).sum()
        assert f"Lit pixels: {lit}." in move(explorer, {"Threshold": threshold})


def test_digits_goes_through_the_threes_of_the_lesson():
    explorer = explore_digits()
    explorer.controls["The image: choose a pixel"].click(20, 8)
    texts = [explorer.text] + [press(explorer, "Same digit, another image") for _ in range(9)]
    assert all("has the label 3" in text for text in texts)
    assert sum("grey level 0." not in text for text in texts) == 3


@pytest.mark.parametrize("function", [None, perceptron.update])
def test_perceptron_ends_where_the_reference_does(function):
    explorer = explore_perceptron(function)
    truths = {"and": [-1, -1, -1, 1], "or": [-1, 1, 1, 1], "xnor": [1, -1, -1, 1]}
    for preset, labels in truths.items():
        w, updates = perceptron.train(np.array(START), CORNERS, labels, 0.5, MAX_EPOCHS)
        move(explorer, {"Points": preset})
        text = press(explorer, "To the end")
        assert f"Update {sum(updates)}," in text
        assert [float(v) for v in re.search(r"w = \((.*)\)", text)[1].split(",")] == w.tolist()
        assert ("Stopped" if updates[-1] else f"Finished: epoch {len(updates)} ") in text


def test_perceptron_gives_the_figures_of_the_lesson():
    explorer = explore_perceptron()
    assert "(1.5, 0.5) of class +1" in press(explorer, "Step")
    assert "Update 9," in press(explorer, "To the end")
    move(explorer, {"Learning rate η": 0.0625})
    assert "Update 30," in press(explorer, "To the end")
    for _ in range(2):
        explorer.controls[PLANE].click(1.5, 1)
    assert "Stopped at the limit of 40" in press(explorer, "To the end")


def test_a_click_adds_a_point_then_turns_it_then_removes_it():
    explorer = explore_perceptron()
    press(explorer, "Remove all points")
    for x, y, expected in [(1.04, -0.9, "(1, -1) of class +1"), (1, -1, "Start"), (1, -1, "Click")]:
        explorer.controls[PLANE].click(x, y)
        assert expected in press(explorer, "Step")


def test_own_points_outlast_every_other_control():
    explorer = explore_perceptron()
    press(explorer, "Remove all points")
    explorer.controls[PLANE].click(1, -1)
    press(explorer, "Other starting weights", "To the end")
    move(explorer, {"Learning rate η": 2, "Points": "and"})
    explorer.controls[PLANE].click(2, 2)
    move(explorer, {"Points": "or"})
    press(explorer, "Remove all points")
    assert "class +1 at no place" in explorer.alt
    for name, points in [("", "(1, -1)"), (" (2)", "(1, 1), (2, 2)")]:
        explorer.controls["Points"].label = "Your own points" + name
        assert f"class +1 at {points}, and" in explorer.alt
    move(explorer, {"Points": "and"})
    assert "class +1 at (1, 1), and" in explorer.alt


def test_play_follows_the_beat_and_stops_at_the_end():
    explorer = explore_perceptron()
    clock, position = explorer.controls["clock"], explorer.controls["Updates made"]
    position.value = 7
    press(explorer, "Play")
    for expected in [(8, True), (9, False), (9, False)]:
        clock.value += 1
        assert (position.value, clock.playing) == expected


def test_an_update_that_explodes_gives_a_message_or_a_picture():
    assert "nan or inf" in explore_perceptron(lambda w, x, y, eta: w * 1e30).problem
    assert "Stopped" in press(explore_perceptron(lambda w, x, y, eta: -w - 1e300), "To the end")


@given(st.lists(st.sampled_from([0, 1e-300, -0.5, 1, 3, -40, 1e300]), min_size=3, max_size=3))
def test_the_blue_side_is_where_the_score_is_positive(weights):
    points = np.random.default_rng(0).uniform(-1.1, 2.1, (50, 2))
    blue = Path(_half_plane(np.array(weights, float))).contains_points(points)
    assert blue.tolist() == [perceptron.predict(np.array(weights), [1, *p]) > 0 for p in points]


@pytest.mark.parametrize(
    "model, runs",
    [
        (
            "perceptron",
            [
                (0.1, 300, 20, 0, 55),
                (0.01, 30, 20, 0, 302),
                (0.01, 100, 20, 0, 150),
                (0.1, 100, 20, 0, 71),
                (0.001, 100, 20, 14, 228),
            ],
        ),
        ("softmax", [(0.1, 300, 5, 0, 127), (0.1, 300, 20, 0, 123)]),
    ],
)
def test_training_gives_the_figures_of_the_lessons(model, runs):
    explorer = explore_training(model)
    for eta, size, epochs, training, validation in runs:
        text = move(
            explorer, {"Learning rate η": eta, "Training images Na": size, "Epochs": epochs}
        )
        assert f"Training errors: {training} of {size} " in text
        assert f"Validation errors: {validation} of 1000 ({validation / 10} %)" in text


def test_training_names_its_models():
    with pytest.raises(ValueError, match="softmax"):
        explore_training("forest")


def test_confusion_gives_the_figures_of_the_lesson():
    explorer = explore_confusion()
    assert recorded("beginner_matrix").trace() == 771
    cells = [(4, 9, 23, 117, 98), (9, 4, 10, 95, 111), (1, 1, 109, 135, 112), (6, 6, 82, 86, 91)]
    for true, said, count, row, column in cells:
        explorer.controls[MATRIX].click(true, said)
        assert f"digit {true} read as {said}: {count}." in explorer.text
        assert re.findall(r"\): (\d+)", explorer.text) == [str(row), str(column)]


def test_confusion_notices_a_transposed_matrix():
    right = confusion_of(evaluation.confusion_matrix)
    turned = confusion_of(lambda *arguments: evaluation.confusion_matrix(*arguments).T)
    for explorer in (right, turned):
        explorer.controls[MATRIX].click(0, 5)
    assert "digit 0 read as 5: 1." in right.text
    assert "Run the check" in turned.text


@pytest.mark.parametrize("predictions", [None, [1, 2], [0, 1, 10], [[1], [2, 3], 4], ["a"] * 3])
def test_confusion_refuses_what_is_not_a_set_of_predictions(predictions):
    explorer = explore_confusion(*load_training(3), predictions, evaluation.confusion_matrix)
    assert "N predictions" in explorer.problem


def test_the_recorded_model_reads_as_the_reference_does():
    weights = recorded("reader").astype(float)

    def read(image):
        return multiclass.infer(weights, binary.build_data(image[None], 127)[0])

    ours, theirs = explore_drawing(), explore_drawing(read)
    for explorer in (ours, theirs):
        explorer.controls[PAD].strokes = SEVEN
    assert ours.text == theirs.text and "reads 7" in ours.text
    assert press(ours, "Try an MNIST digit") == press(theirs, "Try an MNIST digit")
    assert "An MNIST digit" in ours.text and ours.controls[PAD].strokes == SEVEN
    assert "reads 7" in press(ours, "Back to my drawing")
    assert "The pad is empty" in press(ours, "Clear")
    pictures, labels = (part[JUDGED] for part in load_validation(JUDGED.stop))
    assert np.mean(multiclass.classify(weights, binary.build_data(pictures, 127)) == labels) > 0.87


def nine(*tail):
    turns = np.linspace(0, 2 * np.pi, 30)
    return [[*np.c_[0.5 + 0.17 * np.cos(turns), 0.32 - 0.15 * np.sin(turns)].tolist(), *tail]]


def test_a_misread_nine_is_explained():
    explorer = explore_drawing()
    explorer.controls[PAD].strokes = nine([0.66, 0.6], [0.62, 0.9])
    assert "reads 9" in explorer.text and "unsure" not in explorer.text
    curled = nine([0.67, 0.6], [0.63, 0.75], [0.52, 0.83], [0.4, 0.82], [0.32, 0.73])
    explorer.controls[PAD].strokes = curled
    assert "reads 3" in explorer.text and "unsure" in explorer.text and "see why" in explorer.text
    text = move(explorer, {"I meant to draw": 9})
    before, after = re.search(r"of 9 would rise from (\d+) % to (\d+) %", text).groups()
    assert int(after) > 3 * int(before) and "average 9" in explorer.alt
    explorer.controls[PAD].strokes = [[[0, 0], [1, 1], [1, 0], [0, 1], [0, 0]]]
    assert "unlike most" in explorer.text


def test_stray_ink_is_not_blamed_where_it_changes_nothing():
    explorer = explore_drawing(lambda image: np.eye(10)[3])
    explorer.controls[PAD].strokes = SEVEN
    assert "would not be enough" in move(explorer, {"I meant to draw": 9})


def centre_of(image):
    return [np.average(range(28), weights=image.sum(axis=axis)) for axis in (0, 1)]


def test_a_drawing_is_sized_and_centred_like_mnist():
    turns = np.linspace(0, 2 * np.pi, 40)
    ring = np.transpose([0.05 * np.cos(turns), 0.08 * np.sin(turns)])
    small, large = to_image([ring + 0.1]), to_image([5 * ring + 0.5])
    assert np.abs(small.astype(int) - large).max() <= 1
    assert abs((small > 127).any(axis=1).sum() - BOX) <= 1
    assert centre_of(small) == pytest.approx([CENTRE] * 2, abs=0.1)
    assert centre_of(load_training()[0].sum(axis=0)) == pytest.approx([CENTRE] * 2, abs=0.1)
    assert centre_of(to_image([ring + 0.1], tidy=False))[0] < 4


COORDINATE = st.integers(0, 1000).map(lambda value: value / 1000)


@given(st.lists(st.lists(st.tuples(COORDINATE, COORDINATE), min_size=1, max_size=6), max_size=4))
def test_any_strokes_make_an_image(strokes):
    image = to_image(strokes)
    assert (image.shape, image.dtype) == ((28, 28), np.uint8)
    assert image.max() == (255 if strokes else 0)

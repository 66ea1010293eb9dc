"""Each figure can be told in words and read in greys, and the kit waits for matplotlib."""

import importlib
import inspect
import pkgutil
import subprocess
import sys
from base64 import b64encode

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib.kit import pictures, plots
from course_lib.kit.i18n import speaking
from course_lib.kit.plots import entropy, evaluation, layouts, learning
from course_lib.kit.plots.alternatives import description_of
from course_lib.kit.replays import Recorded, Replay, recorded_in
from course_lib.marking.exhibits import exhibits_of
from course_lib.notebook.skeleton import Slot

IMAGE, MASK = np.array([[0, 200, 30], [40, 5, 255]]), np.array([[0.0, 1, 0, 1]])
CORNERS, AND = [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], [-1, -1, -1, 1]
POINTS, CURVES = [[0, 0], [1, 1], [4, 5]], {"slow": [9, 8, 7], "fast": [9, 2, 4]}
WEIGHTS = np.zeros(785)
WEIGHTS[[1 + 2 * 28 + 5, 1 + 7]] = -3, 2
# For each figure: its arguments, and a fact that its description must give.
FIGURES = {
    "clustering.points": ([POINTS], "(4, 5)"),
    "clustering.clusters": ([POINTS, {"k": ([[0, 1], [4, 5]], [0, 0, 1])}], "centre: a point at"),
    "clustering.scores": ([[1, 2, 3], CURVES, "k"], "lowest at (2, 2)"),
    "clustering.contents": ([np.zeros((2, 784)), [0, 0, 0], [7, 7, 1]], "is 7, with 2 of 3"),
    "clustering.starts": ([[30, 20], [0.5, 0.6]], "(30, 0.5), (20, 0.6)"),
    "digits.digits": ([[IMAGE] * 2, ["one", "two"]], "side by side. one. two."),
    "digits.pixels": ([IMAGE], "0 200 30; 40 5 255"),
    "digits.extrema": ([IMAGE, ([0, 5], [200, 255]), IMAGE], "rows: 200 255"),
    "digits.histogram": ([[3, 3, 7, 7], [1, 1, 1, 8], "ink"], "digit 1: bars of 2 at 3; 1 at 7"),
    "entropy.boxes": ([{"A": (2, 3)}], "red: 2, green (striped): 3"),
    "entropy.boxes_on_curve": ([[0, 1], [0, 0], {"A": (0.5, 0.7)}], "A: a point at (0.5, 0.7)"),
    "entropy.costs": ([CURVES], "9 at 0; 2 at 1; 4 at 2"),
    "evaluation.errors_by_size": ([[10, 100], [0, 2], [30, 9]], "from (10, 30) to (100, 9)"),
    "evaluation.confusions": ([{"Test": [[5, 3], [0, 4]]}], "1 read as 0 (3)"),
    "evaluation.precision_recall": ([[0.5, 1], [1, 0.25]], "recall: bars of 100 at 0; 25 at 1"),
    "features.with_and_without_labels": ([CURVES, [0, 0, 1]], "digit 1: a point at (7, 4)"),
    "gradients.gaps": ([[1, 2, 3], [5, 1, 4]], "lowest at (2, 1)"),
    "gradients.gradient_check": ([[1, -2], [1, -2]], "bars of 1 at 0; -2 at 1"),
    "gradients.runs": ([{"start": CURVES}, "errors"], "from (0, 9) to (2, 7)"),
    "gradients.scan": ([IMAGE, IMAGE > 99], "2 of the 6 pixels"),
    "gradients.thresholds": ([[0, 1], [0, 1], {"MSE": 0.5}], "MSE: a vertical line at 0.5"),
    "learning.curves": ([{"training": CURVES}, "errors"], "slow: a curve from (1, 9) to (3, 7)"),
    "learning.weights": ([WEIGHTS], "from -3 at row 2, column 5 to 2 at row 0, column 7"),
    "learning.probabilities": ([[IMAGE], [[0.25, 0.75]], [0]], "class is 1, with 0.75"),
    "losses.sweep": ([[0, 1, 2], CURVES, "x", "y"], "Horizontal axis: x. Vertical axis: y."),
    "losses.masks": ([MASK, {"A": 1 + 0 * MASK}], "2 estimate only, 2 in both"),
    "losses.scores": ([["cat", "dog"], [1, 3], [0.1, 0.9]], "1 at cat; 3 at dog"),
    "perceptron.plane": ([CORNERS, AND, [-3, 2, 2]], "label +1: a point at (1, 1)"),
    "perceptron.planes": ([CORNERS, AND, [[-3, 2, 2]], "a", [1]], "(0, 1) is ringed"),
    "perceptron.updates": ([CURVES], "fast: a curve from (1, 9) to (3, 4)"),
    "perceptron.durations": ([[2, 2, 5]], "2 at 2; 1 at 5"),
}
TABLES = {"entropy.float32_steps", "evaluation.last_scores"}


@pytest.fixture(autouse=True)
def figures_stay_open(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


def shows():
    for module in pkgutil.iter_modules(plots.__path__):
        members = inspect.getmembers(importlib.import_module(f"{plots.__name__}.{module.name}"))
        yield from ((f"{module.name}.{n[5:]}", f) for n, f in members if n.startswith("show_"))


@pytest.mark.parametrize(("name", "show"), [pair for pair in shows() if pair[0] not in TABLES])
def test_a_figure_is_described_and_its_series_differ_without_colour(name, show):
    arguments, fact = FIGURES[name]
    show(*arguments)
    assert fact in description_of(plt.gcf())
    for axes in plt.gcf().axes:
        named = [line for line in axes.lines if not line.get_label().startswith(("_", "its"))]
        looks = [(line.get_linestyle(), line.get_marker(), len(line.get_xdata())) for line in named]
        looks += [bars[0].get_hatch() for bars in axes.containers if bars]
        assert len({*looks}) == len(looks) or name == "gradients.thresholds"  # one line is upright


def test_a_students_own_curves_get_dashes_and_a_description():
    layouts.dash_by_default()
    for name, curve in CURVES.items():
        plt.plot(curve, marker="o", label=name)
    plt.title("Errors")
    assert [line.get_linestyle() for line in plt.gca().lines] == ["-", "--"]
    assert description_of(plt.gcf()) == (
        "Errors. slow: a curve from (0, 9) to (2, 7). "
        "fast: a curve from (0, 9) to (2, 4), lowest at (1, 2)."
    )


def test_a_cycle_that_the_student_chose_stays():
    with plt.rc_context({"axes.prop_cycle": plt.cycler(color="rg")}):
        lines = plt.plot(np.eye(2))
    assert [(line.get_color(), line.get_linestyle()) for line in lines] == [("r", "-"), ("g", "-")]


def test_only_negative_weights_have_a_minus_sign():
    learning.show_weights(WEIGHTS)
    (signs,) = plt.gcf().axes[0].lines
    assert (signs.get_marker(), signs.get_xydata().tolist()) == ("_", [[5, 2]])


def test_french_tables_have_commas(monkeypatch):
    shown = []
    monkeypatch.setattr(entropy, "display", lambda table: shown.append(table.data))
    monkeypatch.setattr(evaluation, "display", lambda data, raw: shown.append(data["text/html"]))
    with speaking("fr"):
        entropy.show_float32_steps([80, 89, 90], 90)
        evaluation.show_last_scores({"a": {"eta = 0.1": [7.5]}}, {"a": {"eta = 0.1": [-0.25]}})
    assert "26,893\u00a0%" in shown[0] and "eta = 0,1" in shown[1] and "-0,250" in shown[1]
    assert "." not in shown[0]


def test_pictures_on_a_card_are_described():
    _, (image,) = pictures.draw("image", {}, IMAGE, IMAGE * (IMAGE != 5))
    assert "Yours: An image of 2 by 3" in image.svg("Yours:")
    assert "differ: 1. The first is at row 1, column 1." in image.svg()
    (line,), _ = pictures.draw("boundary", {"data": CORNERS, "labels": AND}, [-3, 2, 2], None)
    assert "positive side: 1 of 4" in line.svg()
    own = pictures.drawn_by("def _carried(axes, value):\n    axes.set_title(value)", {}, '"><b>')
    assert 'aria-label="&quot;&gt;&lt;b&gt;."' in own.svg()


@pytest.mark.parametrize(("text", "alt"), [(["A curve."], "A curve."), ("<Figure size 1x1>", "")])
def test_the_marker_gets_a_plots_description(text, alt):
    output = {"data": {"image/png": "iVBORw0KGgoAAAAA", "text/plain": text}}
    (exhibit,) = exhibits_of(Slot({"cell_type": "code", "source": "", "outputs": [output]}, ""))
    assert exhibit.picture and exhibit.text == alt


def test_a_recorded_figure_is_stored_once_and_comes_back_whole(tmp_path):
    png = b64encode(np.random.default_rng(0).bytes(60_000)).decode()
    output = {"image/png": png, "text/plain": "A curve.", "text/html": f'<img src="data:,{png}">'}
    stored = Recorded(replays=[Replay("cell", "", 0, [], outputs=[output])]).dumps()
    (tmp_path / "recorded.npz").write_bytes(stored)
    assert len(stored) < len(png)
    assert recorded_in(tmp_path).replays[0].outputs == [output]


def test_the_kit_waits_for_matplotlib_and_leaves_other_courses_their_lines():
    code = """
import logging, sys, course_lib.kit
assert "matplotlib" not in sys.modules
import matplotlib.pyplot as plt
fonts = logging.getLogger("matplotlib.font_manager")
fonts.warning("Matplotlib is building the font cache; this may take a moment.")
fonts.warning("another warning")
print(*(line.get_linestyle() for line in plt.plot([[0, 1], [1, 0]])))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("- -\n", "another warning\n")

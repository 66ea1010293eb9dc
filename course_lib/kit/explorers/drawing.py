"""Draw a digit, and watch a model's ten probabilities."""

from itertools import cycle

import ipywidgets as widgets
import numpy as np

from course_lib.kit.data import SIDE, load_validation
from course_lib.kit.explorers.frame import Explorer, Function, Problem, call
from course_lib.kit.explorers.misreading import CLASSES, THRESHOLD, Habits
from course_lib.kit.explorers.pointer import anywidget_missing, key_help
from course_lib.kit.explorers.recorded import recorded
from course_lib.kit.explorers.sketch import CLEARS, make_pad, to_image
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, ORANGE, SKY

SEVEN = [[[0.25, 0.2], [0.75, 0.2], [0.45, 0.85]]]


def explore_drawing(read: Function | None = None) -> Explorer:
    """`read(image)` gives ten probabilities for 28 x 28 grey levels. Default: a recorded model."""
    explorer = Explorer("drawing", _("Draw a digit"), height=3.1, width=5.5)
    pad = make_pad(_("Draw here"))
    weights, habits = recorded("reader").astype(float), Habits()
    examples = cycle(zip(*load_validation(100), strict=True))
    example = next(examples) if pad is None else None

    def look_at(shown: tuple[np.ndarray, int] | None = None) -> None:
        nonlocal example
        example = shown

    def clear() -> None:
        if pad is not None:
            pad.set_state({"strokes": []})  # As if from the page, which has wiped its own.
        look_at()
        meant.index = 0

    explorer.button(_("Clear"), clear).add_class(CLEARS)
    explorer.button(_("Try an MNIST digit"), lambda: look_at(next(examples)))
    explorer.button(_("Back to my drawing"), look_at)
    explorer.row()
    tidy = explorer.checkbox(_("Centre and scale my drawing"), True)
    digits = {str(digit): digit for digit in range(CLASSES)}
    meant = explorer.choice(_("I meant to draw"), {_("(choose a digit)"): None, **digits})
    scene = _Scene(explorer, habits)

    def chances_of(image: np.ndarray) -> np.ndarray:
        if read is None:
            votes = np.exp(weights[0] + weights[1:][image.ravel() > THRESHOLD].sum(axis=0))
            return votes / votes.sum()
        chances = call(read, "read", image, shape=(CLASSES,))
        if chances.min() < 0 or abs(chances.sum() - 1) > 1e-3:
            raise Problem(_("read should return probabilities: none below 0, with a sum of 1."))
        return chances

    def draw() -> str:
        strokes = [] if pad is None else pad.strokes
        image = to_image(strokes, tidy.value) if example is None else example[0]
        scene.seen.set_data(image)
        chances = chances_of(image)
        best, second = np.argsort(-chances, kind="stable")[:2]
        is_misread = bool(strokes) and example is None and meant.value not in (None, best)
        scene.show(image, chances, meant.value if is_misread else best, is_misread)
        text = _("The model reads {best} ({p:.1f} %). Its second choice is {second} ({q:.1f} %).")
        text = text.format(best=best, p=100 * chances[best], second=second, q=100 * chances[second])
        if example is not None:
            heading = _("An MNIST digit, with the label {label}.").format(label=example[1])
            return heading + "\n" + text
        if not strokes:
            return _("The pad is empty: only the biases speak.") + "\n" + text
        lines = [" ".join([text, *habits.doubts(image, chances)])]
        if is_misread:
            lines.append(habits.cause(image, meant.value, chances[meant.value], chances_of))
        elif meant.value is None:
            lines.append(
                _(
                    "It knows only MNIST's way of writing, and can be sure and wrong. "
                    "If it has misread you, choose the digit that you meant, to see why."
                )
            )
        return "\n".join(lines)

    if pad is None:
        return explorer.show(draw, widgets.VBox([explorer.picture, anywidget_missing()]))
    pad.observe(lambda change: look_at() if change.new else None, "strokes")
    explorer.watch(_("Draw here"), pad, "strokes")
    explorer.pose(pad, SEVEN, "strokes")
    explorer.pose(meant, 7)
    keys = key_help(_("By keyboard: the arrows move the pen, Space lowers or lifts it."))
    beside = widgets.Box(
        [pad, explorer.picture], layout={"flex_flow": "row wrap", "align_items": "center"}
    )
    return explorer.show(draw, widgets.VBox([beside, keys]))


class _Scene:
    """The image that the model gets, the average of one digit, and the ten probabilities."""

    def __init__(self, explorer: Explorer, habits: Habits) -> None:
        self._explorer, self._habits = explorer, habits
        above, below = (explorer.figure.add_axes((0.02, y, 0.3, 0.39)) for y in (0.52, 0.02))
        self.seen = above.imshow(np.zeros((SIDE, SIDE)), cmap="gray", vmin=0, vmax=255)
        self._average = below.imshow(np.zeros((SIDE, SIDE)), cmap="gray", vmin=0, vmax=1)
        (self._stray,) = below.plot([], [], "x", color=ORANGE, markersize=3)
        above.set_title(_("The model sees"), fontsize=10)
        self._title = below.set_title("", fontsize=10, y=1)
        for axes in (above, below):
            axes.set_axis_off()
        chart = explorer.figure.add_axes((0.45, 0.17, 0.53, 0.75))
        chart.spines[["top", "right"]].set_visible(False)
        self._bars = chart.bar(range(CLASSES), 0)
        chart.set(xticks=range(CLASSES), xlabel=_("digit"), ylim=(0, 1), ylabel=_("probability"))
        explorer.moving(self.seen, self._average, self._stray, self._title, *self._bars)

    def show(self, image: np.ndarray, chances: np.ndarray, digit: int, is_misread: bool) -> None:
        for place, bar in enumerate(self._bars):
            bar.set(height=chances[place], color=BLUE if place == chances.argmax() else SKY)
        self._average.set_data(self._habits.averages[digit])
        self._title.set_text(_("MNIST's average {digit}").format(digit=digit))
        rows, columns = np.nonzero(self._habits.stray(image, digit) & is_misread)
        self._stray.set_data(columns, rows)
        self._explorer.describe(
            _(
                "The image that the model sees, with {lit} lit pixels, and MNIST's average "
                "{digit}. Bars give the probabilities of the digits 0 to 9, in per cent: {chances}."
            ),
            lit=(image > THRESHOLD).sum(),
            digit=digit,
            chances=numbers(100 * chances, ".0f"),
        )

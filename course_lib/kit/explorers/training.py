"""Recorded training runs: both error curves and the weights, for each eta, Na and epoch."""

import numpy as np

from course_lib.kit.data import SIDE
from course_lib.kit.explorers.frame import Explorer
from course_lib.kit.explorers.recorded import (
    DIGITS,
    EPOCHS,
    ETAS,
    JUDGED_COUNT,
    SHADES,
    SIZES,
    recorded,
)
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.learning import SIGNED
from course_lib.kit.plots.style import BLUE, GREY, ORANGE


def explore_training(model: str = "perceptron") -> Explorer:
    """Replay a "perceptron" on 3 against the rest, or "softmax" regression on 4, 7 and 9."""
    titles = {
        "perceptron": _("Recorded runs: a perceptron learns to tell 3 from the other digits"),
        "softmax": _("Recorded runs: softmax regression learns to tell 4, 7 and 9 apart"),
    }
    if model not in titles:
        raise ValueError(_('The recorded models are "perceptron" and "softmax".'))
    errors, weights = recorded(f"{model}_errors"), recorded(f"{model}_weights")
    digits = DIGITS[model]
    explorer = Explorer("training", titles[model], height=3.3)
    eta = explorer.steps(_("Learning rate η"), 0.1, ETAS)
    size = explorer.steps(_("Training images Na"), 300, SIZES)
    epoch = explorer.slider(_("Epochs"), 2, 0, EPOCHS)
    explorer.pose(epoch, 10)

    chart, panel = explorer.axes(1.3 if len(digits) == 1 else 0.9, 1, gap=0.08)
    # On a square-root scale, both an untrained model and a gap of two points can be seen.
    chart.set_yscale("function", functions=(_root, lambda y: y * np.abs(y)))
    chart.set(xlim=(-0.4, EPOCHS + 0.4), xticks=range(0, EPOCHS + 1, 5), xlabel=_("epoch"))
    chart.set(ylim=(-0.1, 100), yticks=[0, 1, 5, 10, 25, 50, 100], ylabel=_("errors (%)"))
    chart.grid(color="0.9")
    curves = [
        chart.plot([], [], "o-", color=BLUE, markersize=4, label=_("training set"))[0],
        chart.plot([], [], "s-", color=ORANGE, markersize=4, label=_("validation set"))[0],
    ]
    chart.legend(loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2, frameon=False, fontsize=9)
    now = chart.axvline(0, color=GREY, linestyle=":")

    panel.set_axis_off()
    pictures, dashes = [], []
    for index, digit in enumerate(digits):
        axes = panel.inset_axes(((index + 0.04) / len(digits), 0.1, 0.92 / len(digits), 0.9))
        axes.set(xticks=[], yticks=[])
        axes.set_title(_("weights for {digit}").format(digit=digit), fontsize=10)
        explorer.moving(*axes.spines.values())
        pictures.append(axes.imshow(np.zeros((SIDE, SIDE)), SIGNED, vmin=-SHADES, vmax=SHADES))
        dashes += axes.plot(
            [], [], "_", color="black", markersize=3.5 / len(digits) ** 0.5, mew=0.7
        )
    key = explorer.figure.colorbar(
        pictures[0], panel.inset_axes((0.2, 0, 0.6, 0.04)), orientation="horizontal"
    )
    key.set_ticks([-SHADES, 0, SHADES], labels=[_("against (dashes)"), "0", _("in favour")])
    explorer.moving(now, *curves, *pictures, *dashes)

    def draw() -> str:
        run = ETAS.index(eta.value), SIZES.index(size.value)
        counts = errors[run][: epoch.value + 1]
        totals = size.value, JUDGED_COUNT
        rates = 100.0 * counts / totals
        for curve, values in zip(curves, rates.T, strict=True):
            curve.set_data(range(len(values)), values)
        now.set_xdata([epoch.value] * 2)
        for picture, dashed, values in zip(
            pictures, dashes, weights[run][epoch.value], strict=True
        ):
            picture.set_data(values)
            dashed.set_data(*np.nonzero(values.T < -1))  # The palest shade has no sign to speak of.
        explorer.describe(
            _(
                "Two curves of errors, in per cent, from epoch 0 to epoch {epoch}. Training: "
                "{training}. Validation: {validation}. Beside them, the weights of each pixel for: "
                "{digits}."
            ),
            epoch=epoch.value,
            training=numbers(rates[:, 0], ".1f"),
            validation=numbers(rates[:, 1], ".1f"),
            digits=numbers(digits),
        )
        line = _("Training errors: {errors} of {count} ({rate:.1f} %).")
        other = _("Validation errors: {errors} of {count} ({rate:.1f} %).")
        rows = zip((line, other), counts[-1], totals, rates[-1], strict=True)
        return "\n".join(text.format(errors=e, count=n, rate=rate) for text, e, n, rate in rows)

    return explorer.show(draw)


def _root(y: np.ndarray) -> np.ndarray:
    return np.sign(y) * np.sqrt(np.abs(y))

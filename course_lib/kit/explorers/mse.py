"""Move five estimates and see each error as a square."""

import numpy as np

from course_lib.kit.explorers.bars import Bars
from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, ORANGE

NAMES = list("ABCDE")
TRUTH = np.array([4.0, 7.0, 5.0, 8.0, 6.0])
PLACES = np.array([1.5, 6.5, 11.5, 16.5, 21.5])


def explore_mse(mse: Function | None = None) -> Explorer:
    """Show the explorer; given a student's `mse`, the loss shown is the one that it returns."""
    explorer = Explorer("mse", _("Mean squared error: every error is a square"))
    sliders = [
        explorer.slider(_("Estimate {name}").format(name=name), start, 0, 15, 0.5)
        for name, start in zip(NAMES, TRUTH + [2, -1, 3, -2, 1], strict=True)
    ]
    explorer.row()
    explorer.preset(_("No error"), sliders, *TRUTH)
    explorer.preset(_("Five errors of 2"), sliders, *(TRUTH + [2, -2, 2, -2, 2]))
    explorer.preset(_("One error of 10"), sliders, *(TRUTH + [10, 0, 0, 0, 0]))

    plane, side = explorer.axes(2.6, 1, left=0.07, gap=0.22)
    plane.set(xlim=(0, 32), ylim=(-0.5, 15.5), aspect="equal")
    plane.set(xlabel=_("example"), ylabel=_("value"), yticks=range(0, 16, 5))
    plane.set_xticks(PLACES, NAMES)
    squares = plane.bar(PLACES, 0, facecolor=ORANGE + "55", edgecolor=ORANGE)
    (references,) = plane.plot(PLACES, TRUTH, "o", color=BLUE, ms=8, label=_("reference"))
    (estimates,) = plane.plot(PLACES, TRUTH, "x", color="black", mew=2, label=_("estimate"))
    plane.legend(loc="lower left", bbox_to_anchor=(0, 0.98), ncols=2, frameon=False)
    side.set(xlabel=_("example"), ylabel=_("share of the loss (%)"))
    shares = Bars(explorer, side, NAMES, ORANGE, 0, 100)
    explorer.moving(*squares, references, estimates, side.title)

    def draw() -> str:
        guesses = np.array([slider.value for slider in sliders])
        estimates.set_ydata(guesses)
        for square, place, truth, guess in zip(squares, PLACES, TRUTH, guesses, strict=True):
            square.set_bounds(place, min(truth, guess), abs(guess - truth), abs(guess - truth))
        areas = [square.get_width() * square.get_height() for square in squares]
        total = sum(areas)
        percents = [100 * area / (total or 1) for area in areas]
        shares.set(percents, "{:.0f}")
        if mse is None:
            loss = total / len(NAMES)
            text = _("Areas of the squares: {areas}. Their mean, the MSE, is {loss:.2f}.")
        else:
            loss = float(call(mse, "mse", TRUTH, guesses, shape=()))
            text = _("Areas of the squares: {areas}. Your mse returns {loss:.2f}.")
        side.title.set_text(_("MSE = {loss:.2f}").format(loss=loss))
        explorer.describe(
            _(
                "Examples A to E have the references {truths} and the estimates {guesses}. A "
                "square stands on each gap. Bars give their shares of the loss, in per cent: "
                "{shares}."
            ),
            truths=numbers(TRUTH),
            guesses=numbers(guesses),
            shares=numbers(percents, ".0f"),
        )
        return text.format(areas=numbers(areas), loss=loss)

    return explorer.show(draw)

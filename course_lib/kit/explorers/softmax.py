"""Move four logits, shift them all, change the temperature, and watch the probabilities."""

import numpy as np

from course_lib.kit.explorers.bars import Bars
from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import listed, numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import GREY, PALETTE

# With logits and shift within 5, a student's function gets values within 50: none overflows.
TEMPERATURES = (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 100)
START = (2.0, 1.0, 0.0, -1.5)


def explore_softmax(softmax: Function | None = None) -> Explorer:
    """Show the explorer; given a student's `softmax`, the probabilities are its own."""
    explorer = Explorer("softmax", _("Softmax: from scores to probabilities"))
    names = [_("cat"), _("dog"), _("fox"), _("owl")]
    sliders = [
        explorer.slider(_("Logit: {name}").format(name=name), start, -5, 5, 0.1)
        for name, start in zip(names, START, strict=True)
    ]
    shift = explorer.slider(_("Add to all"), 0, -5, 5, 0.5)
    temperature = explorer.steps(_("Temperature"), 1, TEMPERATURES)
    explorer.preset(_("Start again"), [*sliders, shift, temperature], *START, 0, 1)

    left, right = explorer.axes(1, 1)
    left.set(title=_("What the network gives"), xlabel=_("class"), ylabel=_("logit"))
    left.axhline(0, color=GREY, lw=0.8)
    right.set(title=_("After softmax"), xlabel=_("class"), ylabel=_("probability (%)"))
    scores = Bars(explorer, left, names, PALETTE[:4], -10, 10)
    chances = Bars(explorer, right, names, PALETTE[:4], 0, 100)

    def draw() -> str:
        shifted = np.array([slider.value + shift.value for slider in sliders])
        scores.set(shifted, "{:.1f}")
        cooled = shifted / temperature.value
        if softmax is None:
            percents = np.array([100 / np.exp(cooled - own).sum() for own in cooled])
            text = _("Probabilities: {shares}. Together: {total:.1f} %.")
        else:
            percents = 100 * call(softmax, "softmax", cooled, shape=cooled.shape)
            text = _("Your softmax returns: {shares}. Together: {total:.1f} %.")
        chances.set(percents, "{:.1f}")
        shares = [f"{name} {share:.1f} %" for name, share in zip(names, percents, strict=True)]
        explorer.describe(
            _("Two bar charts of the classes {names}. Logits: {logits}. After softmax: {shares}."),
            names=", ".join(names),
            logits=numbers(shifted, ".1f"),
            shares=listed(shares),
        )
        return text.format(shares=listed(shares), total=percents.sum())

    return explorer.show(draw)

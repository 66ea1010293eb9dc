"""Walk down three losses at once, with a model whose only weight is its bias."""

import numpy as np

from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREEN, ORANGE

EXAMPLES = 10
REACH = 14  # No right walk goes further, and a wrong one stops here.
BIASES = np.linspace(-REACH, REACH, 5601)
NAMES = ("mse_gradient", "cross_entropy_gradient", "dice_gradient")
COLOURS = (BLUE, ORANGE, GREEN)
TOPS = (1, 10, 1)


def explore_descent(
    mse_gradient: Function | None = None,
    cross_entropy_gradient: Function | None = None,
    dice_gradient: Function | None = None,
) -> Explorer:
    """Show the explorer. A walk follows a student's gradient if given, else its curve's slope."""
    gradients = (mse_gradient, cross_entropy_gradient, dice_gradient)
    titles = (_("MSE"), _("Cross-entropy"), _("Dice loss"))
    explorer = Explorer("descent", _("Gradient descent: one bias, three losses"))
    steps = explorer.slider(_("Steps"), 0, 0, 50)
    start = explorer.slider(_("Starting bias"), -2, -10, 10, 0.5)
    eta = explorer.steps(_("Learning rate"), 1, [0.1, 0.3, 1, 3, 8, 15])
    positives = explorer.slider(_("Yes examples (of 10)"), 7, 1, EXAMPLES - 1)
    explorer.pose(steps, 10)
    explorer.row()
    explorer.preset(_("Start again"), [start, steps, eta, positives], -2, 0, 1, 7)
    explorer.preset(_("Sure and wrong"), [start, steps, eta, positives], -8, 0, 1, 7)

    panels = explorer.axes(1, 1, 1, left=0.07)
    panels[0].set_ylabel(_("loss"))
    for axes, title, colour, top in zip(panels, titles, COLOURS, TOPS, strict=True):
        axes.set(xlim=(-REACH, REACH), ylim=(0, 1.08 * top), title=title, xlabel=_("bias"))
        (curve,) = axes.plot([], [], color=colour, linewidth=2.5)
        (trail,) = axes.plot([], [], "o-", color="black", linewidth=0.6, markersize=2.5)
        (walker,) = axes.plot([], [], "o", color="white", mec="black", mew=2, markersize=9)
        explorer.moving(curve, trail, walker)

    def draw() -> str:
        # All the examples get one probability, so each loss depends only on the share of yeses.
        share, yes = positives.value / EXAMPLES, (1 + np.tanh(BIASES / 2)) / 2
        landscapes = (
            (yes - share) ** 2 + share * (1 - share),
            np.logaddexp(0, BIASES) - share * BIASES,
            1 - 2 / (1 / share + 1 / yes),
        )
        targets = (np.arange(EXAMPLES) < positives.value).astype(float)
        lines, reached = [], []
        for axes, name, gradient, heights in zip(panels, NAMES, gradients, landscapes, strict=True):
            slopes, path = np.gradient(heights, BIASES), [start.value]
            for __ in range(steps.value + 1):
                slope = measured = np.interp(path[-1], BIASES, slopes)
                if gradient is not None:
                    logits = np.full(EXAMPLES, float(path[-1]))
                    slope = call(gradient, name, targets, logits, shape=(EXAMPLES,)).sum()
                path.append(np.clip(path[-1] - eta.value * slope, -REACH, REACH))
            path.pop()  # The last turn was only for the slope under the walker's feet.
            levels = np.interp(path, BIASES, heights)
            reached.append(levels[-1])
            curve, trail, walker = axes.lines
            curve.set_data(BIASES[::20], heights[::20])
            trail.set_data(path, levels)
            walker.set_data(path[-1:], levels[-1:])
            text = (
                _("{loss}: bias {bias}, probability {p}, slope {measured}.")
                if gradient is None
                else _("{loss}: bias {bias}, probability {p}, slope {measured} (yours: {slope}).")
            )
            lines.append(
                text.format(
                    loss=axes.get_title(),
                    bias=_rounded(path[-1], 2),
                    p=_rounded(np.interp(path[-1], BIASES, yes), 3),
                    measured=_rounded(measured, 4),
                    slope=_rounded(slope, 4),
                )
            )
        explorer.describe(
            _(
                "Three curves of a loss against the bias: MSE, cross-entropy and Dice loss. On "
                "each, a walker starts at the bias {start:g}. Steps made: {steps}. The walkers are "
                "now at the heights {levels}."
            ),
            start=start.value,
            steps=steps.value,
            levels=numbers(reached, ".3f"),
        )
        return "\n".join(lines)

    return explorer.show(draw)


def _rounded(value: float, digits: int) -> str:
    """With no minus sign before a zero."""
    return f"{round(float(value), digits) + 0.0:.{digits}f}"

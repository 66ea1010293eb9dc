"""Move a forecast against the true chance of rain, and see what it costs."""

import numpy as np

from course_lib.kit.explorers.bars import Bars
from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREY, ORANGE

FORECASTS = np.arange(1, 100) / 100
COST_IF_WET, COST_IF_DRY = -np.log(FORECASTS), -np.log(1 - FORECASTS)


def explore_cross_entropy(cross_entropy: Function | None = None) -> Explorer:
    """Show the explorer; given a student's `cross_entropy`, it places the dot but not the curve."""
    explorer = Explorer("cross_entropy", _("Cross-entropy: what does a forecast cost?"))
    truth = explorer.slider(_("Reference: rain (%)"), 70, 0, 100)
    forecast = explorer.slider(_("Estimate: rain (%)"), 30, 1, 99)

    left, plot = explorer.axes(1, 1.3, gap=0.25)
    left.set_ylabel(_("probability (%)"))
    colours = [BLUE, BLUE, ORANGE, ORANGE]
    bars = Bars(explorer, left, [_("rain"), _("dry")] * 2, colours, 0, 100)
    for place, name in ((0.5, _("reference")), (2.5, _("estimate"))):
        left.text(place, -0.18, name, ha="center", transform=left.get_xaxis_transform())
    plot.set(xlim=(0, 100), ylim=(-0.15, 4.8))
    plot.set(xlabel=_("estimated probability of rain (%)"), ylabel=_("cross-entropy (nats)"))
    (curve,) = plot.plot(100 * FORECASTS, COST_IF_WET, color=BLUE)
    floor = plot.axhline(0, color=GREY, ls="--", lw=1, label=_("entropy of the reference"))
    (gap,) = plot.plot([], [], color=ORANGE, lw=3, label=_("extra cost of this estimate"))
    (dot,) = plot.plot([], [], "o", color="black", ms=9, clip_on=False)
    plot.legend(loc="upper center", frameon=False)
    explorer.moving(curve, floor, gap, dot, plot.title)

    def draw() -> str:
        percents = np.array([truth.value, 100 - truth.value, forecast.value, 100 - forecast.value])
        bars.set(percents, "{:.0f}")
        reference, estimate = percents.reshape(2, 2) / 100
        costs = reference[0] * COST_IF_WET + reference[1] * COST_IF_DRY
        lowest = costs.min() if reference.all() else 0.0
        curve.set_ydata(costs)
        floor.set_ydata([lowest, lowest])
        if cross_entropy is None:
            cost = costs[forecast.value - 1]
            text = _("The cross-entropy is {cost:.3f}. The reference's entropy is {lowest:.3f}.")
        else:
            cost = float(call(cross_entropy, "cross_entropy", reference, estimate, shape=()))
            text = _(
                "Your cross_entropy returns {cost:.3f}. The reference's entropy is {lowest:.3f}."
            )
        shown = np.clip(cost, *plot.get_ylim())
        gap.set_data([forecast.value] * 2, [lowest, shown])
        dot.set_data([forecast.value], [shown])
        plot.title.set_text(_("cost = {cost:.3f}").format(cost=cost))
        explorer.describe(
            _(
                "Bars give rain {truth} % in the reference and {forecast} % in the estimate. The "
                "curve of the cost falls to {lowest:.3f} where the two are equal. The estimate is "
                "a dot at the height {cost:.3f}."
            ),
            truth=truth.value,
            forecast=forecast.value,
            lowest=lowest,
            cost=cost,
        )
        return text.format(cost=cost, lowest=lowest)

    return explorer.show(draw)

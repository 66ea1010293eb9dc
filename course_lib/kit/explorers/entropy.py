"""Fill a box with marbles, and find it on the curve of entropy."""

import numpy as np

from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREY, ORANGE, PURPLE

MOST = 20
ACROSS = 10


def explore_entropy(entropy: Function | None = None) -> Explorer:
    """Show the explorer; given a student's `entropy`, it places the dot but not the curve."""
    explorer = Explorer("entropy", _("Entropy: how hard is the next draw to guess?"))
    sliders = [
        explorer.slider(_("Blue marbles"), 15, 0, MOST),
        explorer.slider(_("Orange marbles"), 5, 0, MOST),
        explorer.slider(_("Pink marbles"), 0, 0, MOST),
    ]

    box, plot = explorer.axes(1, 1.35, left=0.02, gap=0.25)
    box.set(xlim=(-0.7, ACROSS - 0.3), ylim=(-0.7, 6), xticks=[], yticks=[], aspect="equal")
    box.set_xlabel(_("the box"))
    box.spines["right"].set_visible(True)
    marbles = [
        box.plot([], [], marker, color=colour, ms=size, label=name)[0]
        for marker, colour, size, name in (
            ("o", BLUE, 17, _("blue")),
            ("s", ORANGE, 15, _("orange")),
            ("^", PURPLE, 17, _("pink")),
        )
    ]
    box.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, markerscale=0.6)
    plot.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.25))
    plot.set(xlabel=_("probability of drawing blue"), ylabel=_("entropy (nats)"))
    for colours in (2, 3):
        plot.axhline(np.log(colours), color=GREY, ls=":", lw=1)
        plot.text(1.03, np.log(colours) + 0.02, f"ln {colours}", color=GREY, ha="right")
    (curve,) = plot.plot([], [], color=BLUE)
    (dot,) = plot.plot([], [], "o", color="black", ms=9, clip_on=False)
    explorer.moving(*marbles, curve, dot, plot.title)

    def draw() -> str:
        counts = np.array([slider.value for slider in sliders])
        for marble, count, end in zip(marbles, counts, counts.cumsum(), strict=True):
            places = np.arange(end - count, end)
            marble.set_data(places % ACROSS, places // ACROSS)
        if not counts.any():
            curve.set_data([], [])
            dot.set_data([], [])
            plot.title.set_text("")
            explorer.describe(_("An empty box, and no curve."))
            return _("The box is empty: there is nothing to draw. Put a marble in.")
        shares = counts / counts.sum()
        # The curve goes through every box that has this share of pink; the last point is ours.
        pink = shares[2]
        blue = np.append(np.linspace(0, 1 - pink, 101), shares[0])
        orange = (1 - pink - blue).clip(0)
        heights = np.log(1 / (blue**blue * orange**orange * pink**pink))
        curve.set_data(blue[:-1], heights[:-1])
        if entropy is None:
            height = heights[-1]
            text = _("Probabilities: {shares}. The entropy is {height:.3f} nats.")
        else:
            height = float(call(entropy, "entropy", shares, shape=()))
            text = _("Probabilities: {shares}. Your entropy returns {height:.3f}.")
        height = round(height, 6) + 0.0  # Never -0.000.
        dot.set_data([shares[0]], [np.clip(height, *plot.get_ylim())])
        plot.title.set_text(f"H = {height:.3f}")
        explorer.describe(
            _(
                "A box of marbles: blue {blue}, orange {orange}, pink {pink}. The entropy is an "
                "arch over the probability of blue, highest at {peak:.2f}. The box is a dot at "
                "{share:.2f}, at the height {height:.3f}."
            ),
            **dict(zip(("blue", "orange", "pink"), counts, strict=True)),
            peak=(1 - pink) / 2,
            share=shares[0],
            height=height,
        )
        return text.format(shares=numbers(shares, ".2f"), height=height)

    return explorer.show(draw)

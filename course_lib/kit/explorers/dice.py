"""Move and resize two masks, and compare their Dice score with pixel accuracy."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from course_lib.kit.explorers.bars import Bars
from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.words import places
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREEN, GREY, ORANGE

SIZE = 64
COLOURS = np.array([to_rgb(colour) for colour in (GREEN, BLUE, ORANGE, "#F2F2F2")])


def _disc(sliders: list[IntSlider], soft: bool) -> np.ndarray:
    x, y, radius = (slider.value for slider in sliders)
    rows, columns = np.indices((SIZE, SIZE))
    depth = radius - np.hypot(columns - x, rows - y)
    return np.clip(0.5 + depth / radius, 0, 1) if soft and radius else (depth > 0).astype(float)


def explore_dice(dice: Function | None = None) -> Explorer:
    """Show the explorer; given a student's `dice`, the score shown is the one that it returns."""
    explorer = Explorer("dice", _("Dice: how much do two masks overlap?"), height=3.4)
    explorer.greys_are_data = False
    sliders = [
        explorer.slider(_("Reference: column"), 26, 0, SIZE - 1),
        explorer.slider(_("Estimate: column"), 38, 0, SIZE - 1),
        explorer.slider(_("Reference: row"), 30, 0, SIZE - 1),
        explorer.slider(_("Estimate: row"), 35, 0, SIZE - 1),
        explorer.slider(_("Reference: radius"), 16, 0, SIZE // 2),
        explorer.slider(_("Estimate: radius"), 15, 0, SIZE // 2),
    ]
    softness = explorer.choice(
        _("Masks"),
        {
            _("Both hard"): (False, False),
            _("Soft estimate"): (False, True),
            _("Both soft"): (True, True),
        },
    )
    explorer.preset(_("Large object"), sliders, 26, 38, 30, 35, 16, 15)
    explorer.preset(_("Rare object"), sliders, 26, 26, 30, 30, 4, 4)

    image, key, side = explorer.axes(1.25, 0.75, 1, left=0.075, gap=0.25)
    overlay = image.imshow(np.zeros((SIZE, SIZE, 3)), interpolation="nearest")
    image.set(xlabel=_("column"), ylabel=_("row"))
    names = [_("in both"), _("reference only"), _("estimate only"), _("in neither")]
    patches: list[Artist] = [Patch(facecolor=colour, edgecolor=GREY, lw=0.5) for colour in COLOURS]
    outlines = [image.add_patch(Circle((0, 0), 0, fill=False, lw=1.5, ls=ls)) for ls in ("-", "--")]
    patches += [Line2D([], [], color="black", ls=outline.get_linestyle()) for outline in outlines]
    names += [_("reference"), _("estimate")]
    key.legend(patches, names, loc="center left", bbox_to_anchor=(-0.3, 0.5), frameon=False)
    key.axis("off")
    side.set(ylabel=_("score"), yticks=[0, 0.25, 0.5, 0.75, 1])
    scores = Bars(explorer, side, [_("Dice"), _("pixel\naccuracy")], [GREEN, GREY], 0, 1)
    explorer.moving(overlay, *outlines)

    def draw() -> str:
        truth = _disc(sliders[0::2], soft=softness.value[0])
        guess = _disc(sliders[1::2], soft=softness.value[1])
        # How much of each pixel takes each colour of the key.
        layers = np.array([t * g for t in (truth, 1 - truth) for g in (guess, 1 - guess)])
        overlay.set_data(np.tensordot(layers, COLOURS, (0, 0)).clip(0, 1))
        discs = np.reshape([slider.value for slider in sliders], (3, 2)).T
        for outline, (x, y, radius) in zip(outlines, discs, strict=True):
            outline.set(center=(x, y), radius=radius)
        green, blue, orange, __ = layers.sum(axis=(1, 2))
        if dice is None:
            score = green / (green + (blue + orange) / 2) if green + blue + orange else 1.0
            text = _("Dice is {score:.3f}, and pixel accuracy is {accuracy:.3f}.")
        else:
            score = float(call(dice, "dice", truth, guess, shape=()))
            text = _("Your dice returns {score:.3f}, and pixel accuracy is {accuracy:.3f}.")
        accuracy = np.mean((truth > 0.5) == (guess > 0.5))
        scores.set([score, accuracy], "{:.3f}")
        explorer.describe(
            _(
                "Two discs in an image: the reference at {truth}, of radius {first}, and the "
                "estimate at {guess}, of radius {second}. Bars give Dice, {score:.3f}, and pixel "
                "accuracy, {accuracy:.3f}."
            ),
            truth=places(discs[:1, :2]),
            guess=places(discs[1:, :2]),
            first=discs[0, 2],
            second=discs[1, 2],
            score=score,
            accuracy=accuracy,
        )
        counts = _(
            "Pixels in both masks: {both:.0f}. In the reference only: {missed:.0f}. "
            "In the estimate only: {extra:.0f}."
        ).format(both=green, missed=blue, extra=orange)
        return counts + "\n" + text.format(score=score, accuracy=accuracy)

    return explorer.show(draw)

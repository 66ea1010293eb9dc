"""Examples as points, each placed by two of its features."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import MARKED, page
from course_lib.kit.plots.style import GREY


def show_with_and_without_labels(features: Mapping[str, ArrayLike], labels: ArrayLike) -> None:
    """Draw the same points twice: in grey, then by label. `features` has two named lists."""
    across, up = features
    points, digits = np.array(list(features.values())), np.asarray(labels)
    with page((8, 3.4)) as figure:
        describe(figure, _("The same points twice: all alike, then with a marker for each label."))
        bare, named = figure.subplots(1, 2, sharex=True, sharey=True)
        bare.scatter(*points, s=14, color=GREY)
        for digit, style in zip(np.unique(digits), MARKED, strict=False):
            name = _("digit {digit}").format(digit=digit)
            named.scatter(*points[:, digits == digit], s=14, label=name, **style)
        bare.set(title=_("Without labels"), xlabel=across, ylabel=up)
        named.set(title=_("With labels"), xlabel=across)
        named.legend()

"""Pictures of a model that learns: its curves by epoch, its weights and its answers."""

from collections.abc import Iterable, Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.kit.data import SIDE
from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import DASHED_AND_MARKED, abreast, page, tiled
from course_lib.kit.plots.style import BLUE, RED

SIGNED = LinearSegmentedColormap.from_list("signed", [RED, "white", BLUE])
_PER_LINE = 5
_FAINTEST = 0.08  # of the scale: a paler pixel has no sign to speak of


def show_curves(panels: Mapping[str, Mapping[str, ArrayLike]], measure: str) -> None:
    """Plot `measure` by epoch, from epoch 1, in panels side by side that share one scale.

    `panels` maps each panel's title to its curves, and those map each curve's name to its values:
    `{"Training set": {"eta = 1": [9, 4, 2]}, "Validation set": {"eta = 1": [9, 7, 8]}}`.
    """
    with abreast((3 + 3.7 * len(panels), 3.8), panels, one_scale=True) as row:
        describe(row[0].figure, _("Learning curves, with a point for each epoch."))
        for axes, curves in zip(row, panels.values(), strict=True):
            for (name, curve), style in zip(curves.items(), cycle(DASHED_AND_MARKED)):
                values = np.asarray(curve, dtype=float)
                axes.plot(range(1, len(values) + 1), values, markersize=3.5, label=name, **style)
            axes.set_xlabel(_("epoch"))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.grid(alpha=0.3)
        row[0].set_ylabel(measure)
        if len({tuple(curves) for curves in panels.values()}) == 1:
            row[0].figure.legend(handles=row[0].lines, loc="outside right center")
        else:
            for axes in row:
                axes.legend()


def show_weights(
    weights: ArrayLike, titles: Iterable[object] | None = None, label: str = ""
) -> None:
    """Draw each pixel's weight at that pixel's place. The bias, which comes first, is left out.

    `weights` is a vector of 785 weights, or a matrix with one such column for each picture.
    Without `titles`, the columns of a matrix are named after the digits. `label` names the scale.
    """
    matrix = np.asarray(weights, dtype=float)
    if matrix.ndim not in (1, 2) or len(matrix) != SIDE * SIDE + 1:
        message = _("Give 785 weights, or a matrix of 785 rows: the shape here is {shape}.")
        raise ValueError(message.format(shape=matrix.shape))
    pictures = matrix[1:].T.reshape(-1, SIDE, SIDE)
    count = len(pictures)
    if titles is None:
        titles = [_("digit {digit}").format(digit=k) for k in range(count)] if count > 1 else [""]
    reach = float(np.abs(pictures[np.isfinite(pictures)]).max(initial=0)) or 1.0
    side = min(3.2, 9 / min(count, _PER_LINE))
    with tiled(count, _PER_LINE, (side, side + 0.3), margin=(1.4, 0)) as tiles:
        told = [_("Weights, each at the place of its pixel: blue if positive, orange if negative.")]
        for axes, picture, title in zip(tiles, pictures, titles, strict=True):
            drawn = axes.imshow(picture, cmap=SIGNED, vmin=-reach, vmax=reach)
            axes.set(title=str(title), xticks=[], yticks=[])
            mark_negative(axes, picture, reach, side)
            told.append(_extremes(str(title), picture))
        scale = "\n".join([label or _("weight of the pixel"), _("(dashes: negative values)")])
        axes.figure.colorbar(drawn, ax=tiles, label=scale, shrink=0.85)
        describe(axes.figure, " ".join(told), is_whole=True)


def mark_negative(axes: Axes, picture: np.ndarray, reach: float, inches: float) -> None:
    """A minus sign on each negative pixel of an image so wide, as greys would not tell the sign."""
    rows, columns = np.nonzero(picture < -_FAINTEST * reach)
    size = 36 * inches / len(picture)
    axes.plot(columns, rows, "_", color="black", ms=size, mew=0.7, scalex=False, scaley=False)


def _extremes(title: str, picture: np.ndarray) -> str:
    def at(index: np.intp) -> str:
        row, column = divmod(int(index), SIDE)
        text = _("{value:.2g} at row {row}, column {column}")
        return text.format(value=picture[row, column], row=row, column=column)

    text = _("{title}: from {lowest} to {highest}.")
    lowest, highest = at(picture.argmin()), at(picture.argmax())
    return text.format(title=title or _("Weights"), lowest=lowest, highest=highest)


def show_probabilities(images: ArrayLike, probabilities: ArrayLike, labels: ArrayLike) -> None:
    """Draw a few images, each above the probabilities that a model gives to its classes."""
    examples = list(zip(*map(np.asarray, (images, probabilities, labels)), strict=True))
    with page((2 * len(examples), 3.4)) as figure:
        grid = figure.subplots(2, len(examples), squeeze=False, height_ratios=(2, 3))
        told = [_("Images, each above the probability that the model gives to each class.")]
        for (picture, bars), (image, chances, label) in zip(grid.T, examples, strict=True):
            picture.imshow(image, cmap="gray")
            picture.set_title(_("label {label}").format(label=label), fontsize=10)
            picture.set_axis_off()
            classes = range(len(chances))
            bars.bar(classes, chances, color=BLUE)
            bars.set(xlabel=_("class"), xticks=classes, ylim=(0, 1))
            bars.tick_params(labelsize=8)
            text = _("Label {label}: the likeliest class is {best}, with {chance:.2f}.")
            told.append(text.format(label=label, best=chances.argmax(), chance=chances.max()))
        grid[1, 0].set_ylabel(_("probability"))
        describe(figure, " ".join(told), is_whole=True)

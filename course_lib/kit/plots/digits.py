"""Pictures of digits, of their pixels, and of what was measured on them."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from course_lib.kit.decimals import apart
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import HATCHED, chart, page, tiled
from course_lib.kit.plots.style import BLUE, ORANGE

PER_LINE = 10
MOST_DIGITS = 100


def show_digits(images: Iterable[ArrayLike], titles: Iterable[object] | None = None) -> None:
    """Draw images side by side, ten to a line, each from black (0) to white (its maximum)."""
    pictures = [np.asarray(image, dtype=float) for image in images]
    names = [""] * len(pictures) if titles is None else [str(title) for title in titles]
    if any(picture.ndim != 2 for picture in pictures):
        raise ValueError(_("Give a list of images, each with rows and columns: [image] for one."))
    if len(pictures) > MOST_DIGITS:
        message = _("That is {count} images: show at most {most} at a time.")
        raise ValueError(message.format(count=len(pictures), most=MOST_DIGITS))
    if len(names) != len(pictures):
        raise ValueError(_("Give one title for each image."))
    if not pictures:
        print(_("There is no image to show."))
        return
    side = min(1.8, 10 / min(len(pictures), PER_LINE))
    heading = 0.18 * max(len(name.splitlines()) for name in names)
    with tiled(len(pictures), PER_LINE, (side, side + heading)) as tiles:
        text = ngettext(
            "{count} image in grey levels, white on black.",
            "{count} images in grey levels, white on black, side by side.",
            len(pictures),
        )
        describe(tiles[0].figure, text.format(count=len(pictures)))
        for axes, picture, name in zip(tiles, pictures, names, strict=True):
            axes.imshow(picture, cmap="gray", vmin=0, vmax=picture.max() or 1)
            axes.set_title(name, fontsize=9)
            axes.set_axis_off()


def show_pixels(image: ArrayLike) -> None:
    """Draw one grey-level image large, with each pixel's value written on it."""
    pixels = np.asarray(image)
    height, width = pixels.shape
    cell = min(0.6, 7 / max(height, width))
    with chart((cell * width + 1, cell * height + 1), _("column"), _("row"), grid=False) as axes:
        text = _("An image with each pixel's value written on it. Row by row: {rows}")
        rows = apart(" ".join(map(str, row)) for row in pixels)
        describe(axes.figure, text.format(rows=rows), is_whole=True)
        axes.imshow(pixels, cmap="gray", vmin=0, vmax=255)
        axes.set(xticks=range(width), yticks=range(height))
        axes.tick_params(labelsize=8)
        for (row, column), value in np.ndenumerate(pixels):
            colour = "black" if value > 127 else "white"
            size = min(11, 28 * cell)
            axes.text(column, row, str(value), ha="center", va="center", color=colour, size=size)


def show_extrema(image: ArrayLike, by_row: ArrayLike, by_column: ArrayLike) -> None:
    """Draw an image, with its rows' (minima, maxima) beside it and its columns' below."""
    with page((6.4, 5.8)) as figure:
        text = _(
            "An image, with the minimum and the maximum of each row beside it, and of each column "
            "below it. Maxima of the rows: {rows}. Maxima of the columns: {columns}."
        )
        maxima = [" ".join(map(str, np.asarray(both)[1])) for both in (by_row, by_column)]
        describe(figure, text.format(rows=maxima[0], columns=maxima[1]), is_whole=True)
        grid = figure.add_gridspec(2, 2, width_ratios=(2, 1), height_ratios=(2, 1))
        picture = figure.add_subplot(grid[0, 0])
        beside = figure.add_subplot(grid[0, 1], sharey=picture)
        below = figure.add_subplot(grid[1, 0], sharex=picture)
        styles = ((_("minimum"), BLUE, "s-"), (_("maximum"), ORANGE, "o-"))
        for rows, columns, (name, colour, line) in zip(
            np.asarray(by_row), np.asarray(by_column), styles, strict=True
        ):
            beside.plot(rows, range(len(rows)), line, color=colour, markersize=3)
            below.plot(columns, line, color=colour, markersize=3, label=name)
        picture.imshow(np.asarray(image), cmap="gray", vmin=0, vmax=255)
        picture.set(xlabel=_("column"), ylabel=_("row"), aspect="auto")
        beside.set(xlabel=_("grey level"), ylabel=_("row"))
        below.set(xlabel=_("column"), ylabel=_("grey level"))
        key = figure.add_subplot(grid[1, 1])
        key.legend(*below.get_legend_handles_labels(), loc="center")
        key.set_axis_off()


def show_histogram(values: ArrayLike, labels: ArrayLike, measure: str) -> None:
    """Count each digit's images by a whole-number `measure`, of which each image has a value."""
    measured, digits = np.asarray(values, dtype=int), np.asarray(labels)
    kinds = np.unique(digits)
    width = 0.8 / len(kinds)
    with chart((8, 3.6), measure, _("number of images"), grid=False) as axes:
        describe(axes.figure, _("A histogram, with a series of bars for each digit."))
        for (index, digit), style in zip(enumerate(kinds), cycle(HATCHED)):
            places, counts = np.unique(measured[digits == digit], return_counts=True)
            name = _("digit {digit}").format(digit=digit)
            axes.bar(places + width * (index + 0.5) - 0.4, counts, width, label=name, **style)
        axes.xaxis.set_major_locator(MaxNLocator(nbins=25, integer=True))
        axes.legend()

"""Browse MNIST, read a pixel's value and move the threshold."""

import numpy as np
from matplotlib.patches import Rectangle

from course_lib.kit.data import SIDE, load_training
from course_lib.kit.explorers.frame import Explorer, Function, Problem, call
from course_lib.kit.explorers.pointer import clickable
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, ORANGE, RED

COUNT = 100


def explore_digits(binarize: Function | None = None) -> Explorer:
    """An image beside its black-and-white version, made by `binarize(image, threshold)`."""
    images, labels = load_training(COUNT)
    explorer = Explorer("digits", _("From grey levels to black and white"), height=2.9)
    index = explorer.slider(_("Image number"), 7, 0, COUNT - 1)
    threshold = explorer.slider(_("Threshold"), 127, 0, 255)
    pixel = [13, 12]

    def next_alike() -> None:
        alike = np.flatnonzero(labels == labels[index.value])
        index.value = int(alike[np.searchsorted(alike, index.value, "right") % len(alike)])

    def pick(x: float, y: float) -> None:
        pixel[:] = round(y), round(x)

    explorer.button(_("Same digit, another image"), next_alike)

    left, middle, right = explorer.axes(1, 1, 1.1, left=0.07, gap=0.36)
    grey = left.imshow(images[0], cmap="gray", vmin=0, vmax=255)
    binary = middle.imshow(np.zeros((SIDE, SIDE)), cmap="gray", vmin=0, vmax=1)
    left.set(title=_("Grey levels"), xlabel=_("column"), ylabel=_("row"))
    middle.set(title=_("Lit or not"), xlabel=_("column"), ylabel=_("row"))
    frames = [
        axes.add_patch(Rectangle((0, 0), 1, 1, fill=False, color=ORANGE, linewidth=2))
        for axes in (left, middle)
    ]
    columns = np.arange(SIDE)
    (profile,) = right.plot(columns, columns, "o-", color=BLUE, markersize=3)
    (chosen,) = right.plot([], [], "s", color=ORANGE, markeredgecolor="black")
    level = right.axhline(0, color=RED, linestyle="--", label=_("threshold"))
    right.set(title=_("Along the pixel's row"), xlabel=_("column"), ylabel=_("grey level"))
    right.set(ylim=(-8, 310), yticks=[0, 100, 200, 255])
    right.legend(loc="upper right", frameon=False, fontsize=9, borderaxespad=0)
    explorer.moving(grey, binary, *frames, profile, level, chosen)

    def draw() -> str:
        image, (row, column) = images[index.value], pixel
        grey.set_data(image)
        for frame in frames:
            frame.set(xy=(column - 0.5, row - 0.5))
        profile.set_ydata(image[row])
        chosen.set_data([column], [image[row, column]])
        level.set_ydata([threshold.value] * 2)
        if binarize is None:
            lit = image > threshold.value
        else:
            lit = call(binarize, "binarize", image, threshold.value, shape=image.shape)
            if not np.isin(lit, (0, 1)).all():
                raise Problem(_("binarize should return only zeros and ones."))
        binary.set_data(lit)
        explorer.describe(
            _(
                "A handwritten {label}, in grey levels and in black and white. A curve gives the "
                "grey levels along row {row}. Its pixels above the threshold of {threshold}: "
                "{above}."
            ),
            label=labels[index.value],
            row=row,
            threshold=threshold.value,
            above=(image[row] > threshold.value).sum(),
        )
        text = _(
            "Image {index} has the label {label}. Lit pixels: {lit}.\n"
            "The pixel at row {row}, column {column} has the grey level {value}. "
            "Click the left image to read another."
        )
        return text.format(
            index=index.value,
            label=labels[index.value],
            lit=np.count_nonzero(lit),
            row=row,
            column=column,
            value=image[row, column],
        )

    body = clickable(explorer, left, pick, _("The image: choose a pixel"), (SIDE, SIDE))
    return explorer.show(draw, body)

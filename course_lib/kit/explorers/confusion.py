"""A confusion matrix whose cells open to show their digits."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from course_lib.kit.data import SIDE, load_validation
from course_lib.kit.explorers.frame import Explorer, Function, Problem, call
from course_lib.kit.explorers.pointer import clickable
from course_lib.kit.explorers.recorded import JUDGED, recorded
from course_lib.kit.explorers.words import numbers
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import RED

CLASSES = 10
ACROSS = 5  # The digits of a cell are shown on a sheet of ACROSS x ACROSS.
_PITCH = SIDE + 2


def explore_confusion(
    images: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    predictions: ArrayLike | None = None,
    confusion_matrix: Function | None = None,
) -> Explorer:
    """Browse what `confusion_matrix(labels, predictions, 10)` counts; or else a recorded model."""
    counts = None
    if all(given is None for given in (images, labels, predictions, confusion_matrix)):
        images, labels = (part[JUDGED] for part in load_validation(JUDGED.stop))
        predictions, counts = recorded("beginner_answers"), recorded("beginner_matrix")
    explorer = Explorer("confusion", _("The digits behind a confusion matrix"), height=4.0)
    row = explorer.slider(_("Predicted (row)"), 0, 0, CLASSES - 1)
    column = explorer.slider(_("True (column)"), 0, 0, CLASSES - 1)

    explorer.pose(row, 9)
    explorer.pose(column, 4)

    table, gallery = explorer.axes(1, 1, left=0.06, gap=0.08)
    cells = table.imshow(np.zeros((CLASSES, CLASSES)), "Blues", norm=PowerNorm(0.5, 0, 1))
    table.set(xticks=range(CLASSES), xlabel=_("true digit"))
    table.set(yticks=range(CLASSES), ylabel=_("predicted digit"))
    table.set_title(_("Click a cell"), fontsize=11)
    frame = table.add_patch(Rectangle((0, 0), 1, 1, fill=False, color=RED, lw=2.5, clip_on=False))
    sheet = gallery.imshow(_sheet(np.zeros((0, SIDE, SIDE))), "gray", vmin=0, vmax=255)
    gallery.set_title(_("Its images ({most} at most)").format(most=ACROSS**2), fontsize=11)
    gallery.set_axis_off()
    explorer.moving(frame, sheet)

    def pick(x: float, y: float) -> None:
        row.value, column.value = round(y), round(x)

    def draw() -> str:
        nonlocal counts
        pictures, truths, answers = _examples(images, labels, predictions)
        if counts is None:
            shape = (CLASSES, CLASSES)
            counts = call(
                confusion_matrix, "confusion_matrix", truths, answers, CLASSES, shape=shape
            )
        if not table.texts:
            shades = counts / max(counts.max(), 1)
            cells.set_data(shades)
            for (y, x), count in np.ndenumerate(counts):
                colour = "white" if shades[y, x] > 0.4 else "black" if count else "0.42"
                table.text(x, y, f"{count:g}", ha="center", va="center", color=colour, size=8)
        said, true = row.value, column.value
        frame.set(xy=(true - 0.5, said - 0.5))
        found = pictures[(answers == said) & (truths == true)]
        sheet.set_data(_sheet(found))
        explorer.describe(
            _(
                "A confusion matrix, and the images of its cell in row {said}, column {true}. That "
                "row holds {across}. That column holds {down}. The diagonal holds {diagonal}."
            ),
            said=said,
            true=true,
            across=numbers(counts[said]),
            down=numbers(counts[:, true]),
            diagonal=numbers(counts.diagonal()),
        )
        if len(found) != counts[said, true]:
            text = _(
                "Your matrix has {count:g} in row {said}, column {true}, but the number of images "
                "of a {true} read as a {said} is {found}. Run the check of confusion_matrix."
            )
        else:
            text = _(
                "Images of the digit {true} read as {said}: {found}.\n"
                "Total of row {said} (all that was read as {said}): {across:g}. "
                "Total of column {true} (all the real {true}s): {down:g}."
            )
        return text.format(
            said=said,
            true=true,
            found=len(found),
            count=counts[said, true],
            across=counts[said].sum(),
            down=counts[:, true].sum(),
        )

    body = clickable(explorer, table, pick, _("The matrix: choose a cell"), (CLASSES, CLASSES))
    return explorer.show(draw, body)


def _examples(*given: ArrayLike | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    problem = Problem(
        _("Give N images of 28 × 28 pixels, their N labels and N predictions, from 0 to 9.")
    )
    try:
        images, labels, predictions = (np.asarray(each) for each in given)
    except ValueError:
        raise problem from None
    if not (
        images.shape[1:] == (SIDE, SIDE)
        and labels.shape == predictions.shape == images.shape[:1]
        and np.isin([labels, predictions], range(CLASSES)).all()
    ):
        raise problem
    return images, labels.astype(int), predictions.astype(int)


def _sheet(images: np.ndarray) -> np.ndarray:
    sheet = np.full((ACROSS * _PITCH - 2,) * 2, 255.0)
    for index in range(ACROSS**2):
        top, left = (_PITCH * place for place in divmod(index, ACROSS))
        sheet[top : top + SIDE, left : left + SIDE] = images[index] if index < len(images) else 240
    return sheet

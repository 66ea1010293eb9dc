"""Pictures of how good a classifier is, and of the errors that it makes."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from course_lib.kit.decimals import localised
from course_lib.kit.i18n import _
from course_lib.kit.plots.alternatives import describe
from course_lib.kit.plots.layouts import HATCHED, abreast, chart
from course_lib.kit.plots.style import BLUE, GREY, ORANGE, SKY

Panels = Mapping[str, Mapping[str, ArrayLike]]
_ERRORS = LinearSegmentedColormap.from_list("errors", ["white", ORANGE])


def show_last_scores(errors: Panels, scores: Panels) -> None:
    """List where each curve ends. Both arguments are panels, as `show_curves` takes them."""
    measures = ((_("errors (%)"), errors, ".1f"), (_("mean log-likelihood"), scores, ".3f"))
    head = [_cells("th", [_("After the last epoch")], " rowspan=2"), ""]
    rows: dict[str, list[str]] = {}
    for measure, panels, form in measures:
        head[0] += _cells("th", [measure], f' colspan={len(panels)} style="text-align:center"')
        head[1] += _cells("th", panels)
        for curves in panels.values():
            for name, curve in curves.items():
                rows.setdefault(name, [name]).append(format(np.asarray(curve)[-1], form))
    top = "".join(f"<tr>{line}</tr>" for line in head)
    lines = (_cells("th", row[:1], " scope=row") + _cells("td", row[1:]) for row in rows.values())
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    table = f"<table><thead>{top}</thead><tbody>{body}</tbody></table>"
    text = "\n".join("\t".join(row) for row in rows.values())
    display({"text/html": table, "text/plain": localised(text)}, raw=True)


def _cells(tag: str, texts: Iterable[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(localised(text))}</{tag}>" for text in texts)


def show_errors_by_size(sizes: Sequence[int], training: ArrayLike, validation: ArrayLike) -> None:
    """Plot both sets' errors, in per cent, against the number of training images."""
    with chart((7, 3.8), _("training images (logarithmic scale)"), _("errors (%)")) as axes:
        describe(axes.figure, _("The errors on each set, by the number of training images."))
        curves = (
            (training, _("training set"), BLUE, "o", -15),
            (validation, _("validation set"), ORANGE, "s", 7),
        )
        for errors, name, colour, marker, lift in curves:
            percents = np.asarray(errors, dtype=float)
            axes.plot(sizes, percents, color=colour, marker=marker, label=name)
            for point in zip(sizes, percents, strict=True):
                axes.annotate(
                    f"{point[1]:.1f}", point, (0, lift), textcoords="offset points", ha="center"
                )
        axes.set(xscale="log")
        axes.set_xticks(sizes, [str(size) for size in sizes])
        axes.minorticks_off()
        axes.margins(y=0.12)
        axes.legend()


def show_confusions(matrices: Mapping[str, ArrayLike]) -> None:
    """Draw confusion matrices (row = predicted, column = true) side by side, under their titles.

    The diagonal has a colour of its own, or its large counts would make every error look pale.
    """
    with abreast((5 * len(matrices), 5), matrices) as row:
        for axes, matrix in zip(row, matrices.values(), strict=True):
            _draw_confusion(axes, np.asarray(matrix, dtype=float))
        told = [_("Confusion matrices, with a row for each predicted digit.")]
        told += [_worst(title, np.asarray(matrix)) for title, matrix in matrices.items()]
        describe(row[0].figure, " ".join(told), is_whole=True)


def _worst(title: str, counts: np.ndarray) -> str:
    errors = [(n, *at) for at, n in np.ndenumerate(counts) if n and at[0] != at[1]]
    one = _("{true} read as {predicted} ({count:g})")
    worst = [one.format(count=n, predicted=p, true=t) for n, p, t in sorted(errors)[::-1][:5]]
    text = _("{title}: {right:g} of {total:g} are on the diagonal.")
    told = text.format(title=title, right=np.trace(counts), total=counts.sum())
    commonest = _("Commonest errors: {errors}.").format(errors=", ".join(worst))
    return f"{told} {commonest}" if worst else told


def _draw_confusion(axes: Axes, counts: np.ndarray) -> None:
    classes = range(len(counts))
    errors = np.ma.masked_array(counts, np.eye(len(counts), dtype=bool))
    axes.imshow(errors, cmap=_ERRORS.with_extremes(bad=(SKY, 0.45)), vmin=0)
    for (predicted, true), count in np.ndenumerate(counts):
        colour = "black" if count else GREY
        axes.text(true, predicted, f"{count:g}", ha="center", va="center", color=colour, size=9)
    axes.set(xticks=classes, yticks=classes, xlabel=_("true digit"), ylabel=_("predicted digit"))


def show_precision_recall(precision: ArrayLike, recall: ArrayLike) -> None:
    """Draw each class's precision beside its recall, in per cent."""
    with chart((9, 3.4), _("digit"), _("share (%)"), grid=False) as axes:
        describe(axes.figure, _("Two bars for each digit: its precision, then its recall."))
        sides = ((precision, _("precision"), -0.2), (recall, _("recall"), 0.2))
        for (shares, name, offset), style in zip(sides, HATCHED, strict=False):
            percents = 100 * np.asarray(shares, dtype=float)
            classes = np.arange(len(percents))
            bars = axes.bar(classes + offset, percents, 0.4, label=name, **style)
            axes.bar_label(bars, fmt="%.0f", size=9)
        axes.set(xticks=classes, ylim=(0, 108))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

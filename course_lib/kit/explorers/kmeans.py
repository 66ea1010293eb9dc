"""k-means in the plane, one step at a time, from centres placed by clicking."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from course_lib.kit.explorers.frame import Explorer, Function, Problem, call
from course_lib.kit.explorers.pointer import clickable
from course_lib.kit.explorers.words import numbers, places
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.plots.clustering import MARKERS, clouds
from course_lib.kit.plots.style import GREY, PALETTE

SIZE = 10
MOST_CENTRES = 6
MOST_MOVES = 30
START = ((1.0, 9.0), (3.0, 8.0), (4.0, 1.0))

POINTS = {
    "clouds": clouds([(2, 5), (7.5, 7.5), (7.5, 2.5)], 25, 0.7, seed=3),
    "bands": clouds([(x, y) for x in range(1, SIZE) for y in (4, 6)], 5, (0.3, 0.15), seed=0),
    "even": np.random.default_rng(0).uniform(0.5, SIZE - 0.5, (90, 2)),
}
_NO_CLUSTER = -1


class _Moment(NamedTuple):
    """Where things stand after a step. Odd steps assign, and even ones move."""

    centres: np.ndarray
    clusters: np.ndarray
    cost: float = np.nan


def explore_kmeans(
    assign: Function | None = None, move_centres: Function | None = None
) -> Explorer:
    """Step through `assign(data, centres)` and `move_centres(data, assignments, centres)`."""
    explorer = Explorer("kmeans", _("k-means, step by step"), height=4.1)
    names = [_("Three clouds"), _("Two bands"), _("No groups")]
    preset = explorer.choice(_("Points"), dict(zip(names, POINTS, strict=True)))
    position = explorer.slider(_("Steps made"), 0, 0, 1)
    start, rng = list(START), np.random.default_rng(0)
    placed = list(START)  # Random centres do not lose those that were clicked.
    film: list[_Moment] = []
    filmed = None

    def place(x: float, y: float) -> None:
        if len(start) == MOST_CENTRES:
            text = _("There is room for {most} centres. Remove them to start again.")
            raise Problem(text.format(most=MOST_CENTRES))
        start.append((x, y))
        placed[:] = start

    def restore() -> None:
        start[:] = placed

    def scatter() -> None:
        start[:] = map(tuple, rng.choice(POINTS[preset.value], len(start) or 3, replace=False))

    def go(step: int) -> None:
        position.value = step

    explorer.row()
    explorer.button(_("Rewind"), lambda: go(0))
    explorer.button(_("Back"), lambda: go(position.value - 1))
    explorer.button(_("Step"), lambda: go(position.value + 1))
    explorer.button(_("To the end"), lambda: go(position.max))
    explorer.button(_("Random centres"), scatter)
    explorer.button(_("Back to my centres"), restore)
    explorer.button(_("Remove all centres"), start.clear)
    explorer.pose(position, 3)
    plane, history = explorer.axes(1.2, 1, left=0.05, gap=0.25)
    scene = _Scene(explorer, plane, history)

    def draw() -> str:
        nonlocal filmed
        points = POINTS[preset.value]
        if (preset.value, start) != filmed:
            centres, clusters = np.reshape(start, (-1, 2)), np.full(len(points), _NO_CLUSTER)
            film[:], filmed = [_Moment(centres, clusters)], None
            position.value = 0
            scene.show(points, film, film)
            spots = points @ (1, 1j)  # As complex numbers, whose distance is an absolute value.
            while start and not _settled(film) and len(film) < 2 * MOST_MOVES + 2:
                sites = centres @ (1, 1j)
                if len(film) % 2 and assign is None:
                    clusters = abs(spots[:, None] - sites).argmin(1)
                elif len(film) % 2:
                    answer = call(assign, "assign", points, centres, shape=clusters.shape)
                    clusters = _indices(answer, len(start))
                elif move_centres is None:
                    for index in set(clusters):
                        sites[index] = spots[clusters == index].mean()
                    centres = np.column_stack([sites.real, sites.imag])
                else:
                    arguments = (points, clusters, centres)
                    centres = call(move_centres, "move_centres", *arguments, shape=centres.shape)
                spokes = abs(spots - (centres @ (1, 1j))[clusters])
                film.append(_Moment(centres, clusters, spokes @ spokes))
            filmed = (preset.value, list(start))
            position.max = len(film) - 1
        seen = film[: position.value + 1]
        scene.show(points, seen, film)
        return _what_happened(seen) + "\n" + _what_next(seen, film)

    return explorer.show(draw, clickable(explorer, plane, place, _("The plane: place a centre")))


def _indices(answer: np.ndarray, count: int) -> np.ndarray:
    if not np.isin(answer, range(count)).all():
        text = _("assign should return indices of centres: whole numbers from 0 to {last}.")
        raise Problem(text.format(last=count - 1))
    return answer.astype(int)


def _changes(film: list[_Moment]) -> int:
    return int(np.sum(film[-1].clusters != film[-2].clusters))


def _settled(film: list[_Moment]) -> bool:
    return len(film) % 2 == 0 and _changes(film) == 0


def _what_happened(seen: list[_Moment]) -> str:
    step, now = len(seen) - 1, seen[-1]
    if step == 0:
        return _("Start: k = {k}. Click the plane to add a centre.").format(k=len(now.centres))
    if step == 1:
        text = _("Step 1, assign: each point joins a centre. Inertia: {inertia:.1f}.")
    elif step % 2:
        text = ngettext(
            "Step {step}, assign: {count} point changes cluster. Inertia: {inertia:.1f}.",
            "Step {step}, assign: {count} points change cluster. Inertia: {inertia:.1f}.",
            _changes(seen),
        )
    else:
        text = _("Step {step}, move: the points keep their clusters. Inertia: {inertia:.1f}.")
    return text.format(step=step, count=_changes(seen), inertia=now.cost)


def _what_next(seen: list[_Moment], film: list[_Moment]) -> str:
    if len(film) == 1:
        return _("k-means needs at least one centre.")
    if len(seen) < len(film):
        return _("Next: assign the points.") if len(seen) % 2 else _("Next: move the centres.")
    if _settled(film):
        return _("Finished: no point changed cluster, so no centre would move.")
    return _("Stopped at the limit of {limit} moves.").format(limit=MOST_MOVES)


class _Scene:
    """The plane, with each point tied to its centre, and the inertia after each step."""

    def __init__(self, explorer: Explorer, plane: Axes, history: Axes) -> None:
        self._explorer, self._history = explorer, history
        plane.set(xlim=(0, SIZE), ylim=(0, SIZE), xlabel="x₁", ylabel="x₂", aspect="equal")
        plane.set_title(_("Crosses are centres"), fontsize=11)
        plane.grid(color="0.93")
        (self._free,) = plane.plot([], [], "o", color=GREY, markersize=4, clip_on=False)
        self._clusters = [
            (
                plane.plot([], [], color=colour, linewidth=0.6, alpha=0.4)[0],
                plane.plot([], [], marker, color=colour, markersize=4, clip_on=False)[0],
                plane.plot([], [], ":.", color="black", linewidth=1.2, markersize=4, zorder=3)[0],
                plane.plot([], [], "X", color=colour, markersize=14, mec="black", zorder=4)[0],
            )
            for colour, marker in zip(PALETTE[:MOST_CENTRES], MARKERS, strict=False)
        ]
        history.set(xlabel=_("step"), ylabel=_("inertia"))
        history.locator_params(axis="x", integer=True)
        (self._curve,) = history.plot([], [], color=GREY)
        (self._assigned,) = history.plot([], [], "o", color="black", label=_("after assigning"))
        (self._moved,) = history.plot([], [], "s", color="black", mfc="w", label=_("after moving"))
        history.legend(loc="upper right", frameon=False, fontsize=9)
        explorer.moving(*plane.lines, *history.lines)

    def show(self, points: np.ndarray, seen: list[_Moment], film: list[_Moment]) -> None:
        now = seen[-1]
        self._free.set_data(points[now.clusters == _NO_CLUSTER].T)
        for index, (spokes, dots, trail, cross) in enumerate(self._clusters):
            members = points[now.clusters == index]
            path = np.concatenate([moment.centres[index : index + 1] for moment in seen])
            # One line draws all the spokes, coming back to the centre after each point.
            star = [end for member in members for end in (path[-1], member)]
            spokes.set_data(np.reshape(star, (-1, 2)).T)
            dots.set_data(members.T)
            trail.set_data(path.T)
            cross.set_data(path[-1:].T)
        self._explorer.describe(
            _(
                "A plane with {count} points, and centres at {centres}. Points in each cluster: "
                "{sizes}. A curve follows the inertia up to step {step}."
            ),
            count=len(points),
            centres=places(now.centres, ".1f"),
            sizes=numbers((now.clusters == index).sum() for index in range(len(now.centres))) or 0,
            step=len(seen) - 1,
        )
        costs = np.array(list(enumerate(moment.cost for moment in seen)))
        self._curve.set_data(costs.T)
        self._assigned.set_data(costs[1::2].T)
        self._moved.set_data(costs[2::2].T)
        highest = max((each.cost for each in film if np.isfinite(each.cost)), default=0) or 1000
        self._explorer.rescale(self._history, (0, max(len(film), 12)), (0, 1.25 * highest))

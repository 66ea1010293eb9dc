"""A perceptron that learns in the plane, one update at a time."""

from typing import NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from course_lib.kit.explorers.frame import Explorer, Function, call
from course_lib.kit.explorers.pointer import clickable
from course_lib.kit.explorers.words import numbers, places
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import BLUE, GREEN, GREY, ORANGE, RED

Point = tuple[float, float]

GRID = 0.25
LOW, HIGH = -1.0, 2.0
MAX_EPOCHS = 40
START = (0.5, -1.0, 1.5)
BEAT_MS = 600

_CORNERS = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)]
_CLOUDS = [(1.5, 0.5), (0, 0.75), (1, 1.25), (0.75, -0.25), (0.25, 1.75), (-0.5, 0.25)]
_CLOUDS += [(1.75, 1.25), (0, -0.5), (1.75, -0.25), (-0.5, 1.25)]
_PRESETS: dict[str, dict[Point, int]] = {
    "clouds": dict(zip(_CLOUDS, [1, -1] * 5, strict=True)),
    "and": dict(zip(_CORNERS, (-1, -1, -1, 1), strict=True)),
    "or": dict(zip(_CORNERS, (-1, 1, 1, 1), strict=True)),
    "xnor": dict(zip(_CORNERS, (1, -1, -1, 1), strict=True)),
    "own": {},
}


class _Moment(NamedTuple):
    """The weights just after an update, the epoch that it was in, and the point that caused it."""

    weights: np.ndarray
    epoch: int = 0
    point: Point | None = None


def explore_perceptron(update: Function | None = None) -> Explorer:
    """Step, play and rewind the updates that `update(w, x, y, eta)` makes."""
    explorer = Explorer("perceptron", _("A perceptron learns"), height=3.9)
    names = [_("Two clouds"), _("AND"), _("OR"), _("XNOR"), _("Your own points")]
    preset = explorer.choice(_("Points"), dict(zip(names, _PRESETS, strict=True)))
    eta = explorer.steps(_("Learning rate η"), 0.5, (0.0625, 0.125, 0.25, 0.5, 1, 2, 4))
    explorer.row()
    player = _Player(explorer)
    explorer.pose(player.position, 3)
    sets = {name: dict(points) for name, points in _PRESETS.items()}
    start, rng = np.array(START), np.random.default_rng(0)
    film: list[_Moment] = []
    filmed = None

    def new_start() -> None:
        start[:] = rng.integers(-6, 7, 3) / 2

    def own_points() -> dict[Point, int]:
        """The points shown, to change. A preset is copied, and never over the student's own."""
        if not preset.value.startswith("own"):
            own = [name for name in sets if name.startswith("own")]
            name = next((name for name in own if not sets[name]), f"own {len(own) + 1}")
            sets[name] = dict(sets[preset.value])
            if name not in own:
                preset.options = [*preset.options, (f"{names[-1]} ({len(own) + 1})", name)]
            preset.value = name
        return sets[preset.value]

    def place(x: float, y: float) -> None:
        points = own_points()
        point = (round(x / GRID) * GRID, round(y / GRID) * GRID)
        if points.get(point) == -1:
            del points[point]
        else:
            points[point] = -1 if point in points else 1

    explorer.button(_("Other starting weights"), new_start)
    explorer.button(_("Remove all points"), lambda: own_points().clear())
    plane, history = explorer.axes(1.15, 1, left=0.06, gap=0.22)
    scene = _Scene(explorer, plane, history)

    def draw() -> str:
        nonlocal filmed
        points = sets[preset.value]
        scene.show_points(points)
        settings = (list(points.items()), eta.value, list(start))
        if settings != filmed:
            film[:], filmed = [_Moment(start.copy())], None
            player.load(0)
            for epoch in range(1, MAX_EPOCHS + 1):
                for point, sign in points.items():
                    before, example = film[-1].weights, np.array([1.0, *point])
                    if update is None:
                        after = before + (sign * before @ example <= 0) * eta.value * sign * example
                    else:
                        after = call(update, "update", before, example, sign, eta.value, shape=(3,))
                    if (after != before).any():
                        film.append(_Moment(after, epoch, point))
                if film[-1].epoch < epoch:
                    break
            filmed = settings
            player.load(len(film) - 1)
        seen = film[: player.position.value + 1]
        scene.show_moments(seen, film, len(points))
        explorer.describe(
            _(
                "A plane with class +1 at {yes}, and class −1 at {no}. Its line has the weights "
                "({weights}). Bars count the updates of each epoch: {counts}."
            ),
            yes=places(point for point in points if points[point] == 1),
            no=places(point for point in points if points[point] == -1),
            weights=numbers(seen[-1].weights + 0, ".5g"),
            counts=numbers(np.bincount([moment.epoch for moment in seen], minlength=2)[1:]),
        )
        return _commentary(seen, film, points)

    cells = round((HIGH - LOW) / GRID) + 1
    body = clickable(explorer, plane, place, _("The plane: place a point"), (cells, cells))
    return explorer.show(draw, body)


def _commentary(seen: list[_Moment], film: list[_Moment], points: dict[Point, int]) -> str:
    now = seen[-1]
    weights = numbers(now.weights + 0, ".5g")
    if now.point is None:
        first = _("Start: w = ({weights}).").format(weights=weights)
    else:
        first = _(
            "Update {count}, in epoch {epoch}, for the point ({x1:g}, {x2:g}) "
            "of class {sign:+d}: now w = ({weights})."
        ).format(
            count=len(seen) - 1,
            epoch=now.epoch,
            x1=now.point[0],
            x2=now.point[1],
            sign=points[now.point],
            weights=weights,
        )
    if not points or len(seen) < len(film):
        last = _("Click the plane: once for a +1, again for a −1, a third time to remove it.")
    elif now.epoch == MAX_EPOCHS:
        last = _("Stopped at the limit of {limit} epochs: the last one still made updates.")
    else:
        last = _("Finished: epoch {epoch} goes through all the points without an update.")
    return first + "\n" + last.format(limit=MAX_EPOCHS, epoch=now.epoch + 1)


class _Player:
    """A position in a film, and the buttons that move it."""

    def __init__(self, explorer: Explorer) -> None:
        self.position = explorer.slider(_("Updates made"), 0, 0, 1)
        explorer.row()
        explorer.button(_("Rewind"), lambda: self._go(0))
        explorer.button(_("Back"), lambda: self._go(self.position.value - 1))
        explorer.button(_("Step"), lambda: self._go(self.position.value + 1))
        self._button = explorer.button(_("Play"), self._toggle)
        explorer.button(_("To the end"), lambda: self._go(self.position.max))
        # The page keeps the beat, so the kernel stays free. Play's own buttons have no labels.
        self._clock = widgets.Play(max=10**9, interval=BEAT_MS, layout={"display": "none"})
        self._clock.observe(self._beat, "value")
        explorer.add("clock", self._clock, watch=None)

    def load(self, length: int) -> None:
        """Stop at the start of a film of so many updates."""
        self._go(0)
        self.position.max = length

    def _go(self, position: int) -> None:
        self._play(False)
        self.position.value = position

    def _play(self, playing: bool) -> None:
        self._clock.playing = playing
        self._button.description = _("Pause") if playing else _("Play")

    def _toggle(self) -> None:
        if self.position.value == self.position.max:
            self.position.value = 0
        self._play(not self._clock.playing)

    def _beat(self, change: object) -> None:
        if self._clock.playing:
            self.position.value += 1
            self._play(self.position.value < self.position.max)


class _Scene:
    """The plane with its points and boundary, and the updates of each epoch."""

    def __init__(self, explorer: Explorer, plane: Axes, history: Axes) -> None:
        self._explorer, self._history = explorer, history
        limits = (LOW - GRID / 2, HIGH + GRID / 2)
        plane.set(xlim=limits, ylim=limits, xlabel="x₁", ylabel="x₂", aspect="equal")
        plane.set(xticks=np.arange(LOW, HIGH + 1), yticks=np.arange(LOW, HIGH + 1))
        plane.set_title(_("The answer is +1 on the shaded side"), fontsize=11)
        plane.grid(color="0.9")
        self._side = Polygon(np.zeros((4, 2)), color=BLUE, alpha=0.15, linewidth=0)
        plane.add_patch(self._side)
        (self._before,) = plane.plot([], [], "--", color=GREY, label=_("line before"))
        (self._line,) = plane.plot([], [], color="black", linewidth=2, label=_("line now"))
        self._dots = {
            1: plane.plot([], [], "o", color=BLUE, markersize=9, label=_("class +1"))[0],
            -1: plane.plot([], [], "s", color=ORANGE, markersize=9, label=_("class −1"))[0],
        }
        (self._ring,) = plane.plot(
            [], [], "o", color=RED, fillstyle="none", ms=17, mew=2, label=_("caused the update")
        )
        self._bars = history.stairs([0], [0, 1], color=GREEN, fill=True)
        history.set(xlabel=_("epoch"), ylabel=_("updates"))
        history.locator_params(integer=True, min_n_ticks=1)
        box = history.get_position()
        history.set_position((box.x0, box.y0, box.width, 0.62 * box.height))
        handles = [*self._dots.values(), self._ring, self._line, self._before]
        history.legend(
            handles=handles,
            loc="lower left",
            bbox_to_anchor=(-0.12, 1.12),
            ncols=2,
            frameon=False,
            fontsize=9,
            labelspacing=0.9,
            columnspacing=1,
        )
        explorer.moving(self._side, *handles[::-1], self._bars)

    def show_points(self, points: dict[Point, int]) -> None:
        for sign, dots in self._dots.items():
            dots.set_data(np.reshape([at for at in points if points[at] == sign], (-1, 2)).T)

    def show_moments(self, seen: list[_Moment], film: list[_Moment], n_points: int) -> None:
        corners = _half_plane(seen[-1].weights)
        self._side.set_xy(corners)
        self._line.set_data(corners[:2].T)
        self._before.set_data(_half_plane(seen[-2:][0].weights)[:2].T)
        self._ring.set_data(np.reshape(seen[-1].point or (), (-1, 2)).T)
        # The scales seldom change, since new ones mean painting the whole figure again.
        epochs = 12 if film[-1].epoch < 12 else MAX_EPOCHS
        counts = np.bincount([moment.epoch for moment in seen], minlength=epochs + 1)[1:]
        # A step of height 0 between two epochs makes them separate bars.
        edges = np.add.outer(np.arange(1, epochs + 1), (-0.4, 0.4)).ravel()
        self._bars.set_data(np.outer(counts, (1, 0)).ravel()[:-1], edges)
        self._explorer.rescale(self._history, (0.4, epochs + 0.6), (0, max(n_points, 4) + 0.3))


def _half_plane(weights: np.ndarray) -> np.ndarray:
    """A rectangle that covers what is seen of the positive side. Its first edge is the boundary."""
    far = 10.0
    bias, *slopes = weights / (np.abs(weights).max() or 1)
    length = np.hypot(*slopes)
    if length > abs(bias) / far:
        normal, offset = np.array(slopes) / length, -bias / length
    else:  # The boundary is out of sight, or there is none.
        normal, offset = np.array([1.0, 0.0]), -far if bias > 0 else far
    along = far * np.array([-normal[1], normal[0]])
    near, beyond = offset * normal, 2 * far * normal
    return np.array([near - along, near + along, beyond + along, beyond - along])

"""What every explorer shares: controls, one figure, a read-out, and a student's function at work.

An explorer builds its artists once, then changes them in `draw`, which returns the read-out:

    def explore_square(square: Function | None = None) -> Explorer:
        explorer = Explorer("square", _("A number and its square"))
        x = explorer.slider(_("Number"), 2, low=-3, high=3, step=0.1)
        (axes,) = explorer.axes()
        axes.set(xlim=(-3, 3), ylim=(0, 9), xlabel=_("number"), ylabel=_("square"))
        (dot,) = axes.plot([], [], "o")
        explorer.moving(dot)  # Axes and ticks are now painted once: several times faster.

        def draw() -> str:
            y = x.value**2 if square is None else call(square, "square", x.value, shape=())
            dot.set_data([x.value], [y])
            explorer.describe(_("A dot at ({x:g}, {y:g})."), x=x.value, y=y)
            return _("The square is {y:.2f}.").format(y=y)

        return explorer.show(draw)

`show` displays the explorer itself, so the call also works under an `if`. A test moves
`explorer.controls["Number"].value` and reads `explorer.text`, `.problem`, `.alt` and `.png`. On the
page, the classes are `course-explorer`, `course-explorer-square`, `course-picture`,
`course-readout` and `course-problem`.

Drawing is synchronous on purpose: the page sends a control's next value only once the kernel has
dealt with the last, so the moves made meanwhile are dropped and never queue up.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from html import escape
from pathlib import Path
from typing import TypeVar

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from course_lib.kit.calls import attempt
from course_lib.kit.cases import Outcome
from course_lib.kit.decimals import localised
from course_lib.kit.explorers.page import companion
from course_lib.kit.explorers.still import Still, packed
from course_lib.kit.explorers.words import as_html
from course_lib.kit.held import names_around, objection_to
from course_lib.kit.i18n import _
from course_lib.kit.inspection import Function
from course_lib.kit.performing import fresh
from course_lib.kit.plots.dark import dark_filter, dark_rule

W = TypeVar("W", bound=widgets.Widget)

WIDTH = 8.0  # Inches: 768 pixels on the page, which fits beside the file browser at 1280.
PAGE_DPI = 96
DPI = 120
SECONDS = 2.0

_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")


class Problem(Exception):
    """Raised in `draw` or in a button's action: its text is shown in the widget."""


def call(
    function: Function | None,
    name: str,
    *arguments: object,
    shape: tuple[int, ...],
    finite: bool = True,
    seconds: float = SECONDS,
) -> np.ndarray:
    """The floats that a student's function gives for copies of `arguments`, or else a `Problem`."""
    if not callable(function):
        text = _("This explorer needs your function {name}. Run the cell that defines it.")
        raise Problem(text.format(name=name))
    names = names_around(function)
    if objection := objection_to(function):
        raise Problem(objection.replace("`", ""))
    outcome = attempt(lambda: Outcome(function(*map(fresh, arguments))), seconds, names)
    if "NotImplementedError" in outcome.errors:
        text = _("{name} is not written yet. Write it, run its cell, then run this cell again.")
        is_another = names and outcome.where in names and names[outcome.where] is not function
        raise Problem(text.format(name=outcome.where if is_another else name))
    if outcome.failure == "slow":
        text = _("{name} was stopped because it ran for too long. Does one of its loops never end?")
        raise Problem(text.format(name=name))
    if outcome.failure:
        cause = f"{outcome.errors[0]}: {outcome.message}"[:300]
        raise Problem(_("{name} stopped with an error: {error}").format(name=name, error=cause))
    return _numbers(outcome.value, name, shape, finite)


def _numbers(result: object, name: str, shape: tuple[int, ...], finite: bool) -> np.ndarray:
    if result is None:
        raise Problem(_("{name} returned nothing. Is its return missing?").format(name=name))
    try:
        values = np.asarray(result).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        text = _("{name} should return numbers, but it returned something else ({kind}).")
        raise Problem(text.format(name=name, kind=type(result).__name__)) from None
    if values.shape != shape:
        text = (
            _("{name} should return shape {expected}, but it returned shape {obtained}.")
            if shape
            else _("{name} should return one number, but it returned shape {obtained}.")
        )
        raise Problem(text.format(name=name, expected=shape, obtained=values.shape))
    if finite and not np.isfinite(values).all():
        raise Problem(_("{name} returned nan or inf for these settings.").format(name=name))
    return values


class _DecimalSlider(widgets.FloatSlider):
    """The page works its values out from a percentage, and sends 7.000000000000001 for 7."""

    def set_state(self, sync_data: dict[str, float]) -> None:
        if "value" in sync_data:
            sync_data = {**sync_data, "value": round(sync_data["value"], 10)}
        super().set_state(sync_data)


class Explorer:
    """A title, controls, a picture and a read-out, from top to bottom.

    The figure is unknown to pyplot, so it does not pile up. A dark theme filters it on the page.
    """

    def __init__(self, name: str, title: str, height: float = 3.2, width: float = WIDTH) -> None:
        self.title = title
        self.figure = Figure((width, height), DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        self.controls: dict[str, widgets.Widget] = {}
        self.text = ""
        self.problem = ""
        self.alt = ""
        self.png = b""
        self.greys_are_data = True  # In its images, which a dark theme then leaves as they are.
        self.picture = widgets.Image(format="png", width=round(width * PAGE_DPI))
        self.picture.add_class("course-picture")
        self._canvas = FigureCanvasAgg(self.figure)
        self._moving: list[Artist] = []
        self._background: object = None
        self._draw: Callable[[], str] | None = None
        self._held = False
        self._description = ""
        self._poses: list[tuple[widgets.Widget, str, object]] = []
        self._rows = widgets.VBox()
        self._readout = widgets.HTML().add_class("course-readout")
        self._problem = widgets.HTML().add_class("course-problem")
        self.widget = widgets.VBox().add_class("course-explorer")
        self.widget.add_class(f"course-explorer-{name}")
        self.row()

    def row(self) -> None:
        """Start a new line of controls. A line holds two sliders, and wraps by itself."""
        self._rows.children += (widgets.Box().add_class("course-controls"),)

    def add(self, label: str, control: W, watch: str | None = "value") -> W:
        """Place any widget among the controls, and redraw when its trait `watch` changes."""
        self._rows.children[-1].children += (control,)
        return self.watch(label, control, watch)

    def watch(self, label: str, control: W, trait: str | None = "value") -> W:
        """Like `add`, for a widget that is placed elsewhere: see `body` in `show`."""
        self.controls[label] = control
        if trait:
            control.observe(lambda change: self.refresh(), trait)
        return control

    def slider(
        self, label: str, value: float, low: float, high: float, step: float = 1, digits: int = 1
    ) -> widgets.IntSlider | widgets.FloatSlider:
        """A slider: of whole numbers where `step` is an int, else shown with `digits` decimals."""
        settings = {"value": value, "min": low, "max": high, "step": step, "description": label}
        if isinstance(step, int):
            return self.add(label, widgets.IntSlider(**settings))
        return self.add(label, _DecimalSlider(readout_format=f".{digits}f", **settings))

    def steps(self, label: str, value: float, values: Sequence[float]) -> widgets.SelectionSlider:
        """A slider over unevenly spaced values, such as learning rates."""
        options = [(localised(f"{each:g}"), each) for each in values]
        slider = widgets.SelectionSlider(options=options, value=value, description=label)
        return self.add(label, slider.add_class("course-steps"))

    def choice(self, label: str, options: Mapping[str, object]) -> widgets.Dropdown:
        """A drop-down list from shown texts to values. It starts on the first."""
        return self.add(label, widgets.Dropdown(options=list(options.items()), description=label))

    def checkbox(self, label: str, value: bool = False) -> widgets.Checkbox:
        """A box to tick."""
        return self.add(label, widgets.Checkbox(value, description=label, indent=False))

    def button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        """A button. Its action may set any number of controls: one redraw follows."""

        def press(button: widgets.Button) -> None:
            with self.together():
                action()

        button = widgets.Button(description=label)
        button.on_click(press)
        return self.add(label, button, watch=None)

    def preset(self, label: str, sliders: Sequence[widgets.Widget], *values: float) -> None:
        """A button that gives these sliders these values."""

        def place() -> None:
            for slider, value in zip(sliders, values, strict=True):
                slider.value = value

        self.button(label, place)

    def axes(self, *widths: float, left: float = 0.08, gap: float = 0.3) -> list[Axes]:
        """Axes side by side, of these relative widths, with room for titles and labels."""
        height = self.figure.get_figheight()
        margins = {"left": left, "right": 0.98, "bottom": 0.55 / height, "top": 1 - 0.35 / height}
        grid = self.figure.add_gridspec(
            1, len(widths) or 1, width_ratios=widths or None, wspace=gap, **margins
        )
        panels = [self.figure.add_subplot(grid[place]) for place in range(grid.ncols)]
        for panel in panels:
            panel.spines[["top", "right"]].set_visible(False)
        return panels

    def moving(self, *artists: Artist) -> None:
        """Name all that `draw` changes. The rest is painted beneath, again only if it changes."""
        for artist in artists:
            artist.set_animated(True)
        self._moving += artists

    def rescale(self, axes: Axes, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Set limits in `draw`. New ones mean painting the whole figure again."""
        if (x, y) != (axes.get_xlim(), axes.get_ylim()):
            axes.set(xlim=x, ylim=y)

    def describe(self, text: str, **values: object) -> None:
        """In `draw`: what the figure now shows, for whoever cannot see it. Else, the read-out."""
        self._description = text.format(**values)

    def pose(self, control: widgets.Widget, value: object, trait: str = "value") -> None:
        """Give a control this value in the still picture, where the start would show little."""
        self._poses.append((control, trait, value))

    @contextmanager
    def together(self) -> Iterator[None]:
        """Change several things, then redraw once. A `Problem` raised inside is shown."""
        held, self._held = self._held, True
        try:
            yield
        except Problem as problem:
            if held:
                raise
            self._say("", str(problem))
            return
        finally:
            self._held = held
        self.refresh()

    def refresh(self) -> None:
        """Run `draw` and show what it gives. Controls that `draw` sets cause no second redraw."""
        if self._draw is None or self._held:
            return
        self._held = True
        try:
            with np.errstate(all="ignore"):
                text = self._draw()
                self._paint()
            self._say(text, "")
        except Problem as problem:
            if not self.png:
                self._paint()
            self._say("", str(problem))
        finally:
            self._held = False

    def show(self, draw: Callable[[], str], body: widgets.Widget | None = None) -> Explorer:
        """Draw and display. `draw` returns the read-out: plain text, of one line or several.

        `body` takes the picture's place, as in `HBox([canvas, explorer.picture])`.
        """
        self._draw = draw
        self.refresh()
        own = f"course-{self.picture.model_id}"
        style = _STYLE + dark_rule(f".{own}", self._dark())
        title = f'<b class="course-title">{escape(self.title)}</b>'
        heading = widgets.HTML(f"<style>{style}</style>{title}")
        self.picture.add_class(own)
        middle = self.picture if body is None else body
        self.widget.children = (heading, self._rows, middle, self._problem, self._readout)
        still = self.still()
        data = {**self.widget._repr_mimebundle_(), **still.data()}
        display(data, metadata=still.metadata(), raw=True)
        display(companion(still.html()), raw=True)
        return self

    def bundle(self) -> dict[str, object]:
        """The widget, with a still picture and a text for viewers that cannot show widgets."""
        return {**self.widget._repr_mimebundle_(), **self.still().data()}

    def still(self) -> Still:
        """The explorer in its pose, which the page does not get to see."""
        with ExitStack() as stack:
            if self._poses and not self.problem:
                for widget in (self.picture, self._readout, self._problem):
                    stack.enter_context(widget.hold_sync())
                for control, trait, value in self._poses:
                    stack.enter_context(control.hold_sync())
                    stack.callback(setattr, control, trait, getattr(control, trait))
                    setattr(control, trait, value)
            said, dark = self.problem or self.text, self._dark()
            return Still(
                self.title, packed(self.png), int(self.picture.width), self.alt, said, dark
            )

    def _ipython_display_(self) -> None:
        """`show` has displayed it: as a cell's last value, it is not displayed again."""

    def _dark(self) -> str:
        return dark_filter(self.figure if self.greys_are_data else None)

    def _paint(self) -> None:
        if self.figure.stale or not self._moving:  # What is `moving` never makes it stale.
            self._canvas.draw()
            self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        else:
            self._canvas.restore_region(self._background)
        for artist in sorted(self._moving, key=Artist.get_zorder):
            self.figure.draw_artist(artist)
        file = io.BytesIO()
        imsave(file, self._canvas.buffer_rgba(), format="png", pil_kwargs={"compress_level": 1})
        self.png = self.picture.value = file.getvalue()

    def _say(self, text: str, problem: str) -> None:
        self.text, self.problem = localised(text), problem  # A problem may quote Python.
        described = "" if problem else self._description
        self.alt = localised(described) or f"{self.title}. {problem or self.text}"
        self._readout.value = f'<div data-alt="{escape(self.alt)}">{as_html(self.text)}</div>'
        self._problem.value = f"<p>{as_html(problem)}</p>" if problem else ""
        (self.widget.add_class if problem else self.widget.remove_class)("course-faded")

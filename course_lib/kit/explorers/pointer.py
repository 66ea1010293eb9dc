"""Clicks on an explorer's figure, with the mouse or from the keyboard.

    def place(x: float, y: float) -> None:  # in the units of `axes`
        centres.append((x, y))

    body = clickable(explorer, axes, place, _("The plane: place a centre"), cells=(20, 20))
    return explorer.show(draw, body)

One redraw follows the action, and a `Problem` that it raises is shown. From the keyboard, Tab
reaches the axes, the arrows move a cursor over a grid of `cells`, and Enter or Space clicks.

A test calls `explorer.controls[label].click(x, y)`. On the page, the element of class
`course-pointer` covers the axes exactly. Without anywidget, the picture comes with a message.
"""

from collections.abc import Callable
from html import escape

import ipywidgets as widgets
from matplotlib.axes import Axes

from course_lib.kit.decimals import localised
from course_lib.kit.explorers.frame import Explorer
from course_lib.kit.i18n import _

KEYBOARD = """
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

// Tab reaches the element, an arrow calls step(across, down), and Enter or Space calls press().
// Both may return words for a screen reader.
function keyboard(element, label, step, press) {
  const voice = element.parentNode.appendChild(document.createElement("div"));
  voice.setAttribute("aria-live", "polite");
  voice.style.cssText = "position: absolute; width: 1px; height: 1px; overflow: hidden; opacity: 0";
  element.tabIndex = 0;
  element.setAttribute("role", "application");
  element.setAttribute("aria-label", label);
  element.dataset.lmSuppressShortcuts = "true";  // Or JupyterLab takes the arrows and Enter.
  element.addEventListener("keydown", event => {
    if (event.key in ARROWS) voice.textContent = step(...ARROWS[event.key]);
    else if (event.key === "Enter" || event.key === " ") voice.textContent = press() ?? "";
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}
"""

_SCRIPT = """
const within = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));

function render({model, el}) {
  const [columns, rows] = [model.get("columns").length, model.get("rows").length];
  let column = columns >> 1, row = rows >> 1;
  const area = el.appendChild(document.createElement("div"));
  const cursor = area.appendChild(document.createElement("div"));
  area.className = "course-pointer";
  Object.assign(area.style, model.get("place"));

  function moveTo(across, down) {
    column = within(across, columns);
    row = within(down, rows);
    Object.assign(cursor.style, {
      left: `${100 * column / columns}%`, width: `${100 / columns}%`,
      top: `${100 * row / rows}%`, height: `${100 / rows}%`,
    });
    return `${model.get("columns")[column]}; ${model.get("rows")[row]}`;
  }
  area.addEventListener("click", event => {
    const box = area.getBoundingClientRect();
    const across = (event.clientX - box.left) / box.width;
    const down = (event.clientY - box.top) / box.height;
    moveTo(across * columns, down * rows);
    model.send({across, down});
  });
  keyboard(area, model.get("label"), (across, down) => moveTo(column + across, row + down),
    () => model.send({across: (column + 0.5) / columns, down: (row + 0.5) / rows}));
  moveTo(column, row);
}
export default {render};
"""

_STYLE = """
.course-clickable { position: relative; display: block; width: fit-content; max-width: 100%;
  margin: 6px 0; }
.course-clickable > .course-picture { display: block; margin: 0; }
.course-clickable > :not(.course-picture) { position: absolute; inset: 0; margin: 0; }
.course-pointer { position: absolute; cursor: crosshair; }
.course-pointer > div { display: none; position: absolute; box-sizing: border-box;
  border: 2px solid black; outline: 2px solid white; pointer-events: none; }
.course-pointer:focus-visible > div { display: block; }
"""


def anywidget_missing() -> widgets.HTML:
    """What to show in the place of a part that needs anywidget."""
    text = _(
        "Clicking and drawing need the anywidget package: install it, then restart JupyterLab. "
        "The other controls work without it."
    )
    return widgets.HTML(f'<p role="note">{escape(text)}</p>').add_class("course-note")


def key_help(text: str) -> widgets.HTML:
    """A line under a part that the keyboard works too."""
    return widgets.HTML(f"<small>{escape(text)}</small>")


def _middles(name: str, start: float, end: float, count: int) -> list[str]:
    """What a screen reader says of each column, or of each row."""
    middles = (start + (end - start) * (place + 0.5) / count for place in range(count))
    return [localised(f"{name} {round(middle, 6) + 0.0:g}") for middle in middles]


def clickable(
    explorer: Explorer,
    axes: Axes,
    action: Callable[[float, float], object],
    label: str,
    cells: tuple[int, int] = (20, 20),
) -> widgets.Widget:
    """The explorer's picture, on which a click inside `axes` calls `action(x, y)`.

    Call it once the limits and the aspect of `axes` are set. `label` is for screen readers, and
    `cells` is (columns, rows).
    """
    try:
        import anywidget
    except ImportError:
        return widgets.VBox([explorer.picture, anywidget_missing()])
    from traitlets import Dict, List, Unicode

    class Pointer(anywidget.AnyWidget):
        _esm = KEYBOARD + _SCRIPT
        _css = _STYLE
        label = Unicode().tag(sync=True)
        columns = List(Unicode()).tag(sync=True)
        rows = List(Unicode()).tag(sync=True)
        place = Dict(Unicode()).tag(sync=True)

        def click(self, x: float, y: float) -> None:
            with explorer.together():
                action(float(x), float(y))

    def receive(pointer: Pointer, message: dict[str, float], buffers: object) -> None:
        # A click on the very edge can be reported a fraction of a pixel outside.
        across, down = (min(max(message[key], 0.001), 0.999) for key in ("across", "down"))
        pointer.click(*(axes.transAxes - axes.transData).transform((across, 1 - down)))

    box = axes.get_position()
    shares = {"left": box.x0, "bottom": box.y0, "width": box.width, "height": box.height}
    place = {side: f"{share:.3%}" for side, share in shares.items()}
    keys = _("By keyboard: Tab reaches the figure, the arrows move a cursor, and Enter clicks.")
    pointer = Pointer(
        label=label,
        columns=_middles(axes.get_xlabel(), *axes.get_xlim(), cells[0]),
        rows=_middles(axes.get_ylabel(), *axes.get_ylim()[::-1], cells[1]),
        place=place,
    )
    pointer.on_msg(receive)
    explorer.watch(label, pointer, None)
    both = widgets.Box([explorer.picture, pointer]).add_class("course-clickable")
    return widgets.VBox([both, key_help(keys)])

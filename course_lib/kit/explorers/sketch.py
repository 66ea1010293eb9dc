"""A pad to draw on, and the making of an MNIST-like image from its strokes.

A stroke is a list of [x, y], from 0 to 1 across and down the pad.

The page owns the strokes, and wipes them itself when a button of class `CLEARS` is pressed: for as
long as it lives, an anywidget that took over two seconds to start ignores the kernel.
"""

from collections.abc import Sequence

import numpy as np
from ipywidgets import Widget

from course_lib.kit.data import SIDE
from course_lib.kit.explorers.pointer import KEYBOARD
from course_lib.kit.i18n import _

Stroke = Sequence[Sequence[float]]

CLEARS = "course-clears-pad"
BOX = 20  # MNIST's digits fill a box of 20 pixels, and have their centre of mass on pixel (14, 14).
CENTRE = 14
PEN = 2.6  # The width of a typical MNIST stroke, in pixels.

_SCRIPT = """
const SIZE = 220, STEP = 0.04;
const inside = value => Math.round(1000 * Math.max(0, Math.min(1, value))) / 1000;

function render({model, el}) {
  const canvas = el.appendChild(document.createElement("canvas"));
  canvas.className = "course-pad";
  canvas.width = canvas.height = 2 * SIZE;
  canvas.style.cssText = `width: ${SIZE}px; height: ${SIZE}px; display: block; margin: 3px;
    background: black; border: 1px solid #888; cursor: crosshair; touch-action: none`;
  const ink = canvas.getContext("2d");
  ink.scale(2 * SIZE, 2 * SIZE);
  ink.lineCap = ink.lineJoin = "round";
  let pen = [0.5, 0.2], down = false;

  function trace(points, colour, width) {
    Object.assign(ink, {strokeStyle: colour, lineWidth: width});
    ink.beginPath();
    ink.moveTo(points[0][0] + 1e-4, points[0][1]);  // So that a single point leaves a dot.
    points.forEach(point => ink.lineTo(...point));
    ink.stroke();
  }
  function paint() {
    ink.clearRect(0, 0, 1, 1);
    model.get("strokes").forEach(stroke => trace(stroke, "white", 0.07));
    if (!model.get("strokes").length) {
      ink.save();
      ink.resetTransform();
      Object.assign(ink, {fillStyle: "#aaa", font: "32px sans-serif", textAlign: "center"});
      ink.fillText(model.get("label"), SIZE, SIZE, 1.9 * SIZE);
      ink.restore();
    }
    if (canvas.matches(":focus-visible")) {  // The pen is a dot when down, and a ring when up.
      trace([pen], down ? "#E69F00" : "#56B4E9", 0.06);
      if (!down) trace([pen], "black", 0.035);
    }
  }
  function move(x, y, begin = false) {
    pen = [inside(x), inside(y)];
    if (down) {
      const strokes = [...model.get("strokes")];
      strokes.push([...(begin ? [] : strokes.pop() ?? []), pen]);
      model.set("strokes", strokes);
      model.save_changes();
    }
    paint();
    const [across, along] = pen.map(share => Math.round(100 * share));
    return model.get("words")[+down].replace("{x}", across).replace("{y}", along);
  }
  function wipe({target}) {
    if (!target.closest?.(".course-clears-pad")?.closest(".course-explorer").contains(el)) return;
    down = false;
    model.set("strokes", []);
    model.save_changes();
  }
  function follow(event, begin) {
    const box = canvas.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width, y = (event.clientY - box.top) / box.height;
    if (begin || Math.hypot(x - pen[0], y - pen[1]) > 0.01) move(x, y, begin);
  }
  canvas.addEventListener("pointerdown", event => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    down = true;
    follow(event, true);
  });
  canvas.addEventListener("pointermove", event => {
    if (canvas.hasPointerCapture(event.pointerId)) follow(event, false);
  });
  canvas.addEventListener("lostpointercapture", () => { down = false; });
  canvas.addEventListener("focus", paint);
  canvas.addEventListener("blur", () => { down &&= canvas.matches(":active"); paint(); });
  keyboard(canvas, model.get("label"), (x, y) => move(pen[0] + STEP * x, pen[1] + STEP * y),
    () => { down = !down; return move(...pen, true); });
  model.on("change:strokes", paint);
  paint();
  document.addEventListener("click", wipe, true);
  return () => document.removeEventListener("click", wipe, true);
}
export default {render};
"""


def make_pad(label: str) -> Widget | None:
    """A widget whose trait `strokes` follows the mouse, or None where anywidget is missing."""
    try:
        import anywidget
    except ImportError:
        return None
    from traitlets import List, Unicode

    class Pad(anywidget.AnyWidget):
        _esm = KEYBOARD + _SCRIPT
        label = Unicode().tag(sync=True)
        words = List(Unicode()).tag(sync=True)
        # An echo would arrive late, and take back the end of the stroke being drawn.
        strokes: List[Stroke] = List().tag(sync=True, echo_update=False)

    words = [
        _("Pen lifted, {x} % from the left, {y} % from the top"),
        _("Pen lowered, {x} % from the left, {y} % from the top"),
    ]
    return Pad(label=label, words=words)


def to_image(strokes: Sequence[Stroke], tidy: bool = True) -> np.ndarray:
    """The strokes in grey levels. With `tidy`, they are scaled and centred as MNIST's digits are.

    Strokes are scaled before they are inked, so a small drawing gets the same pen as a large one.
    """
    lines = [np.array(stroke, float) for stroke in strokes if len(stroke)]
    if not lines:
        return np.zeros((SIDE, SIDE), np.uint8)
    if not tidy:
        return _ink([SIDE * line - 0.5 for line in lines])
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - PEN) / ((high - low).max() or 1)
    lines = [(line - (low + high) / 2) * scale + CENTRE for line in lines]
    image = _ink(lines)
    mass = [np.average(np.arange(SIDE), weights=image.sum(axis=axis)) for axis in (0, 1)]
    room = (SIDE - 1 - PEN - scale * (high - low)) / 2  # A lopsided digit must stay in the frame.
    shift = np.clip(CENTRE - np.array(mass), -room - 0.5, room - 0.5)
    return _ink([line + shift for line in lines])


def _ink(lines: list[np.ndarray]) -> np.ndarray:
    """Each pixel is as bright as it is close to the nearest segment. Complex numbers are x + iy."""
    paths = [line @ (1, 1j) for line in lines]
    starts = np.concatenate(paths)
    spans = np.concatenate([np.diff(path, append=path[-1]) for path in paths])
    pixels = np.add.outer(1j * np.arange(SIDE), np.arange(SIDE))[..., None] - starts
    along = np.clip((pixels * spans.conj()).real / (np.abs(spans) ** 2 + 1e-12), 0, 1)
    distance = np.abs(pixels - along * spans).min(axis=-1)
    return np.rint(255 * np.clip(PEN / 2 + 0.5 - distance, 0, 1)).astype(np.uint8)

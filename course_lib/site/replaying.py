"""In a lesson's kernel: move an explorer as each question asks, and keep a picture of the result.

A cell's metadata may hold `stills`, with a list of moves for each question, or null:

    [["Rare object", ["Estimate: radius", 0]], null, [["The plane: place a centre", 2, 4]]]

A move presses a button, sets a control or clicks the picture. It names them in English in both
editions, and each question goes on from the one before.
"""

from collections.abc import Container
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

from course_lib.kit.explorers.frame import Explorer
from course_lib.kit.explorers.still import packed
from course_lib.kit.i18n import _
from course_lib.site import STILLS


def replay(questions: Any) -> None:
    """On the explorer that the last cell gave. Moves that no longer suit it stop no site."""
    explorer = get_ipython().last_execution_result.result
    try:
        if not isinstance(explorer, Explorer):
            raise ValueError("the cell does not end with an explorer")
        start = _after(explorer, [])
        after = [_after(explorer, moves) if moves else None for moves in questions]
        told: dict[str, object] = {"stills": [start, *after]}
    except Exception as error:
        told = {"problem": str(error)}
    display({STILLS: told}, raw=True)


def _after(explorer: Explorer, moves: list[Any]) -> dict[str, str]:
    for move in moves:
        name, *values = [move] if isinstance(move, str) else move
        control = explorer.controls[_among(explorer.controls, name)]
        if len(values) != 1:
            control.click(*values)
        elif isinstance(control, widgets.Dropdown):
            control.label = _among(dict(control.options), values[0])
        else:
            setattr(control, "strokes" if control.has_trait("strokes") else "value", values[0])
    return {"png": packed(explorer.png), "alt": explorer.alt, "width": explorer.picture.width}


def _among(labels: Container[str], name: str) -> str:
    """In the course's language. The last word may fill a gap, as in `Logit: fox`."""
    start, _space, last = name.rpartition(" ")
    for label in (_(name), _(start + " {name}").replace("{name}", _(last))):
        if label in labels:
            return label
    raise ValueError(f"the explorer has no '{name}'")

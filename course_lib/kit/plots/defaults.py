"""What the kit changes in matplotlib, once something else has imported it: that takes a second."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from course_lib.kit.decimals import localised
from course_lib.kit.plots.style import DASHES, PALETTE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FIGURES, _FONTS = "matplotlib.figure", "matplotlib.font_manager"


def await_matplotlib() -> None:
    # A grader has the kit before it has a shell, and may run a notebook that never asks for it.
    arrival = _Arrival(is_asked_for=_shell() is not None)
    if _FIGURES in sys.modules:
        arrival.settle()
    else:
        sys.meta_path.insert(0, arrival)


class _Arrival:
    """An import hook, which finds nothing itself."""

    def __init__(self, is_asked_for: bool) -> None:
        self.is_asked_for, self._is_looking = is_asked_for, False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == _FONTS:
            import logging

            logging.getLogger(name).addFilter(lambda note: "the font cache" not in str(note.msg))
        if name != _FIGURES or self._is_looking:
            return None
        self._is_looking = True
        try:
            spec: Any = find_spec(name)
        finally:
            self._is_looking = False
        load = spec.loader.exec_module

        def load_and_settle(module: ModuleType) -> None:
            load(module)
            self.settle()

        spec.loader.exec_module = load_and_settle
        return spec

    def settle(self) -> None:
        from course_lib.kit.plots.outputs import dress_figures_of

        _localise_texts()
        if shell := _shell():
            dress_figures_of(shell)
        if self.is_asked_for:
            dash_by_default()


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _localise_texts() -> None:
    """As each line is measured and painted, so that code which reads a title finds its own."""
    from matplotlib.text import Text

    if prepare := getattr(Text, "_preprocess_math", None):
        Text._preprocess_math = lambda text, line: prepare(text, localised(line))  # type: ignore[attr-defined]


def dash_by_default() -> None:
    """In pyplot's figures, each curve gets a dash of its own with its colour."""
    from matplotlib import rcParams

    rcParams["figure.hooks"] = [*{*rcParams["figure.hooks"], f"{__name__}:dash"}]


def dash(figure: Figure) -> None:
    """pyplot calls this on each new figure. A cycle that the student chose is left alone."""
    from matplotlib import rcParams, rcParamsDefault

    seen: WeakSet[Axes] = WeakSet()

    def on_new_axes(figure: Figure) -> None:
        for axes in (axes for axes in figure.axes if axes not in seen):
            seen.add(axes)
            if rcParams["axes.prop_cycle"] == rcParamsDefault["axes.prop_cycle"]:
                axes.set_prop_cycle(color=PALETTE, linestyle=DASHES)

    figure.add_axobserver(on_new_axes)

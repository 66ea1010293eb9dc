"""A progress bar for long loops in a notebook. It needs no widget."""

import time
from collections.abc import Iterable, Iterator
from html import escape
from typing import TypeVar

from IPython.display import display

from course_lib.kit.decimals import localised
from course_lib.kit.i18n import _
from course_lib.kit.plots.style import GREEN

T = TypeVar("T")
_LOOK = f'style="accent-color:{GREEN};vertical-align:middle"'


def progress(items: Iterable[T], label: str = "") -> Iterator[T]:
    """Go through `items`, as in `for eta in progress(etas, "Training")`, and show how far."""
    todo = list(items)

    def bar(done: int) -> dict[str, str]:
        text = f"{localised(label)} {done}/{len(todo)}"
        name = escape(localised(label) or _("Progress"))
        meter = (
            f'<progress value="{done}" max="{len(todo)}" aria-label="{name}" {_LOOK}></progress>'
        )
        return {"text/plain": text, "text/html": f"{meter} {escape(text)}"}

    handle = display(bar(0), raw=True, display_id=True)
    shown = time.monotonic()
    for done, item in enumerate(todo, 1):
        yield item
        if handle and (done == len(todo) or time.monotonic() - shown > 0.2):
            handle.update(bar(done), raw=True)
            shown = time.monotonic()

"""Fill a recap cell when it is run: the student may have finished a lab since `start.py`."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from course_lib.files import write_whole
from course_lib.kit.cards import Card
from course_lib.kit.i18n import _
from course_lib.kit.selfcheck import display
from course_lib.work.here import Running
from course_lib.work.recaps import Recaps
from course_lib.work.surveyor import Surveyor

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult

_SECONDS = 10


def watch_recaps() -> None:
    from IPython import get_ipython

    if (shell := get_ipython()) and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: ExecutionResult | None) -> None:
    from IPython import get_ipython

    if not (shell := get_ipython()) or not result or not result.success or not result.info:
        return
    source, id = result.info.raw_cell or "", getattr(result.info, "cell_id", None)
    filled, origins = _filled(Running(shell.user_ns), id, source)
    if filled != source:
        shell.set_next_input(filled, replace=True)
        shell.events.unregister("post_run_cell", _after_cell)
        try:
            shell.run_cell(filled, cell_id=id)
        finally:
            shell.events.register("post_run_cell", _after_cell)
        display(_card(origins))


def _filled(here: Running, id: str | None, source: str) -> tuple[str, dict[str, str]]:
    may_be_recap = "def " in source and (not id or id.startswith("recap"))
    if not may_be_recap or not (release := here.release):
        return source, {}
    for slot in (slot for slot in here.book(release).skeleton.slots if slot.is_recap):
        if id == slot.cell.get("id") or (not id and slot.named_in(source) == slot.names):
            cells = [c | {"source": source} if c is slot.cell else c for c in release["cells"]]
            books = [*here.shelf.books.values()] if here.shelf else []
            recaps = Recaps(here.root, books, Surveyor(here.root, _SECONDS))
            found = recaps.filled(here.book(release | {"cells": cells}), slot, source)
            if recaps.path.parent.is_dir():
                with suppress(OSError):
                    write_whole(recaps.path, recaps.stored())
            return found
    return source, {}


def _card(origins: dict[str, str]) -> Card:
    card = Card("good", _("This cell now holds your own functions"), state="recap")
    for assignment in dict.fromkeys(origins.values()):
        names = ", ".join(f"`{name}`" for name in origins if origins[name] == assignment)
        text = _("From `{assignment}`: {names}.")
        card.blocks.append(text.format(assignment=assignment, names=names))
    return card

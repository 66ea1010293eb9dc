"""The check that ends an assignment: is the saved file ready to hand in?"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from course_lib.kit.cards import Block, Card, Labelled
from course_lib.kit.history import CellRun
from course_lib.kit.i18n import _
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.skeleton import Slot
from course_lib.work.here import Running
from course_lib.work.survey import Answer, Stage, stage_lines
from course_lib.work.surveyor import Surveyor
from course_lib.work.workbook import Workbook

_SECONDS, _ITEMS_WIDTH = 60, 42


def last_card(here: Running) -> Card:
    try:
        book = here.book(read(here.path)) if here.path else here.book_in_kernel()
    except (OSError, ValueError):
        book = None
    if not book:
        advice = _("Save this notebook under its own name, then run this cell again.")
        return Card("waiting", _("The saved notebook cannot be read"), [advice], "unread")
    (answers,) = Surveyor(here.root, _SECONDS)([book])
    if answers is None:
        advice = _("An answer takes too long, or ends Python. Its own self-check says which.")
        return Card("mend", _("The notebook could not be checked"), [advice], "unread")
    return _Report(here, book, [one for one in answers if not one.is_recap]).card()


@dataclass
class _Report:
    here: Running
    book: Workbook
    answers: list[Answer]

    def card(self) -> Card:
        runs = self._unsaved_runs()
        slots = [slot for slot in self.book.skeleton.slots if slot.is_answer]
        unsaved = {slot.id for slot in slots if any(_is_of(run, slot) for run in runs)}
        unseen = set() if self.here.path else {slot.id for slot in slots if slot.is_written}
        faults = [*self._faults([a for a in self.answers if a.name not in unsaved | unseen])]
        if runs:
            rows = [_row(replace(one, items=[])) for one in self.answers if one.name in unsaved]
            text = _("Not saved yet. Save with Ctrl + S, then run this cell again.")
            faults[:0] = [text, rows] if rows else [text]
        notes = [*self._notes([one for one in self.answers if one.name in unseen], not faults)]
        if faults:
            return Card("waiting", _("Not ready to hand in yet"), [*faults, *notes], "incomplete")
        title = _("Every self-check passes") if unseen else _("The saved file is ready to hand in")
        return Card("good", title, [*notes], "complete")

    def _unsaved_runs(self) -> list[CellRun]:
        """The cells that were run since the file was saved, in a form that it does not hold."""
        if not (path := self.here.path):
            return []
        saved = {text_of(cell).strip() for cell in self.book.notebook["cells"]} | {""}
        last = {run.id or run.source: run for run in self.here.runs}.values()
        since = path.stat().st_mtime
        return [run for run in last if run.time > since and run.source.strip() not in saved]

    def _faults(self, answers: list[Answer]) -> Iterator[Block]:
        for stage, text in stage_lines().items():
            if rows := [_row(one) for one in answers if one.stage is stage]:
                yield from (text.format(names="").rstrip(". "), rows)

    def _notes(self, unseen: list[Answer], is_ready: bool) -> Iterator[str]:
        if unseen:
            text = _("This editor does not show its file, so look at these yourself: {names}.")
            yield text.format(names=", ".join(one.label for one in unseen))
        if not (path := self.here.path):
            yield _("To hand in, download this notebook as an `.ipynb` file.")
            return
        if not is_ready:
            text = _("This is `{file}` as it was saved at {time}.")
            yield text.format(time=_when(path), file=_short(path.resolve()))
            return
        if any(one.title and one.stage is Stage.DONE for one in self.answers):
            yield _("Only your feedback will say whether the answers to questions are right.")
        text = _(
            "This is the file as it was saved at {time}. Save once more, so that it holds "
            "your last words and your plots, and hand in `{file}`."
        )
        yield text.format(time=_when(path), file=_short(path.resolve()))


def _row(answer: Answer) -> Labelled:
    return Labelled(
        answer.title or answer.label, textwrap.fill(", ".join(answer.items), _ITEMS_WIDTH)
    )


def _short(path: Path) -> Path:
    """The card is saved in the notebook, whose marker need not see the student's login."""
    return path.relative_to(home) if path.is_relative_to(home := Path.home().resolve()) else path


def _is_of(run: CellRun, slot: Slot) -> bool:
    return run.id == slot.cell.get("id") or not run.id and bool(slot.named_in(run.source))


def _when(path: Path) -> str:
    saved = datetime.fromtimestamp(path.stat().st_mtime)
    return f"{saved:%H:%M}" if saved.date() == datetime.now().date() else f"{saved:%H:%M, %Y-%m-%d}"

"""The term at a glance: each lesson and assignment, and how far the student has got."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from html import escape
from urllib.parse import quote

from course_lib.kit.cards import listed, prose
from course_lib.kit.headings import headings_in
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.lab import START_PAGE
from course_lib.notebook.cells import Bundle, text_of
from course_lib.notebook.links import linked_from
from course_lib.work.journal import News
from course_lib.work.manifest import COMMON
from course_lib.work.shelf import Shelf
from course_lib.work.survey import Answer, Stage, stage_lines
from course_lib.work.surveyor import Surveyor

TERM_CELL = "your-term"
_NEW_FOR = timedelta(days=6)
_MOST = 6  # names in a list
_CELL = 'style="text-align:left;vertical-align:top;font-size:14px;line-height:1.5;padding:6px 10px"'
# JupyterLab's own blue is too pale on a striped row, and is all that tells a link from a text.
_LINK = 'style="color:inherit;text-decoration:underline"'


@dataclass
class _Row:
    lessons: list[str]
    assignment: str = ""  # the notebook's released name


@dataclass
class TermTable:
    shelf: Shelf
    surveyor: Surveyor
    news: list[News]

    def bundle(self) -> Bundle:
        return {"text/html": self._html(), "text/plain": self._text()}

    @cached_property
    def _rows(self) -> list[_Row]:
        """In the order of the start page's own links; then the rest, by due date and name."""
        manifest = self.shelf.manifest
        lessons = sorted(manifest.parcels[COMMON].notebooks.keys() - {START_PAGE})
        page = manifest.notebooks.get(START_PAGE)
        planned = [*dict.fromkeys(linked_from(START_PAGE, page) if page else [])]
        others = sorted(self.shelf.paths, key=lambda name: (self._due_of(name) or "~", name))
        rows = [_Row([])]
        for name in [*planned, "", *(name for name in lessons + others if name not in planned)]:
            if name in lessons:
                rows[-1].lessons.append(name)
            elif name in self.shelf.paths or name.startswith("release/") or not name:
                rows[-1].assignment = name if name in self.shelf.paths else ""
                rows.append(_Row([]))
        return [row for row in rows if row.lessons or row.assignment]

    @cached_property
    def _answers(self) -> dict[str, list[Answer] | None]:
        """The notebook that is being worked on goes last, as it is the likeliest to hang."""
        books, paths = self.shelf.books, self.shelf.paths
        names = sorted(books, key=lambda name: paths[name].stat().st_mtime)
        return dict(zip(names, self.surveyor([books[name] for name in names]), strict=True))

    def _due_of(self, name: str) -> str | None:
        return self.shelf.manifest.due.get(name.split("/")[1])

    def _due(self, name: str) -> str:
        return self.shelf.manifest.due_text(name.split("/")[1])

    def _title(self, name: str) -> str:
        book = self.shelf.books.get(name)
        notebook = self.shelf.manifest.notebooks[name] or book and book.notebook
        cells = notebook["cells"] if notebook else []
        text = "\n".join(text_of(cell) for cell in cells if cell["cell_type"] == "markdown")
        return next(iter(headings_in(text)), name)

    def _file(self, name: str) -> str:
        path = self.shelf.paths.get(name)
        return path.relative_to(self.shelf.root).as_posix() if path else name

    def _progress(self, name: str) -> tuple[str, list[str]]:
        """How many self-checks pass, and a line for each sort of thing that is left to do."""
        if name not in self._answers:
            return "—", [_("This file is missing or damaged: run `python start.py` again.")]
        if (found := self._answers[name]) is None:
            return "?", [
                _("Not counted yet: run the cell above. If this stays, an answer never ends.")
            ]
        answers = [answer for answer in found if not answer.is_recap]
        checks = [answer.stage is Stage.DONE for answer in answers if answer.is_checked]
        count = _("{passed} of {total}").format(passed=sum(checks), total=len(checks))
        left = [*_left(answers)] or ["✓ " + _("Nothing is left.")]
        return count if checks else "—", [*left, *self._rivals(name)]

    def _rivals(self, name: str) -> Iterator[str]:
        if others := self.shelf.copies[name][1:]:
            files = listed(path.relative_to(self.shelf.root).as_posix() for path in others)
            yield _("You also have work in {files}. Make sure which to hand in.").format(
                files=files
            )

    def _link(self, name: str) -> str:
        address = quote(posixpath.relpath(self._file(name), posixpath.dirname(START_PAGE)))
        return f'<a href="{address}" {_LINK}>{escape(self._title(name).replace("`", ""))}</a>'

    def _cells(self, row: _Row) -> list[str]:
        lessons = "<br>".join(map(self._link, row.lessons))
        if not (name := row.assignment):
            return [lessons, "—", "", "", ""]
        count, left = self._progress(name)
        title = f"<b>{self._link(name)}</b><br><small>{escape(self._file(name))}</small>"
        return [lessons, title, escape(self._due(name)), count, "<br>".join(map(prose, left))]

    def _html(self) -> str:
        heads = [_("Lessons"), _("Assignment, and file to hand in"), _("Due")]
        heads += [_("Self-checks that pass"), _("Left to do")]
        rows = ["".join(f'<th scope="col" {_CELL}>{escape(head)}</th>' for head in heads)]
        rows += ["".join(f"<td {_CELL}>{c}</td>" for c in self._cells(row)) for row in self._rows]
        body = "".join(f"<tr>{row}</tr>" for row in rows[1:])
        table = f'<table style="table-layout:auto;margin-left:0"><thead><tr>{rows[0]}</tr></thead>'
        return (
            f'<div class="course-term">{self._news_html()}'
            f"<h2>{escape(_('Your term'))}</h2><p>{prose(self._intro)}</p>"
            f"{table}<tbody>{body}</tbody></table></div>"
        )

    @property
    def _intro(self) -> str:
        text = _(
            "Your work is in `{folder}`. This table reads the saved files: to bring it up to "
            "date, run the folded cell above."
        )
        return text.format(folder=self.shelf.root)

    def _news_html(self) -> str:
        since = (date.today() - _NEW_FOR).isoformat()
        recent = [one for one in self.news if one.day >= since]
        items = (
            f"<li>{escape(one.day)} · {prose(one.text)}<ul>"
            + "".join(f"<li>{prose(detail)}</li>" for detail in one.details)
            + "</ul></li>"
            for one in recent
        )
        return f"<h2>{escape(_('What changed'))}</h2><ul>{''.join(items)}</ul>" * bool(recent)

    def _text(self) -> str:
        lines = [self._intro]
        for row in self._rows:
            lines += [f"{self._title(name)} ({name})" for name in row.lessons]
            if name := row.assignment:
                count, left = self._progress(name)
                lines.append(
                    " · ".join([self._title(name), self._file(name), self._due(name), count, *left])
                )
        return "\n".join(lines)


def _left(answers: list[Answer]) -> Iterator[str]:
    if answers and all(one.stage is Stage.BLANK and not one.is_begun for one in answers):
        text = ngettext(
            "Not started: {n} answer is blank.", "Not started: {n} answers are blank.", len(answers)
        )
        yield text.format(n=len(answers))
        return
    for stage, text in stage_lines().items():
        labels = (re.sub(r" (?=\d)", "\xa0", one.label) for one in answers if one.stage is stage)
        if names := [*dict.fromkeys(labels)]:
            more = [f"+{len(names) - _MOST}"] * (len(names) > _MOST)
            yield text.format(names=", ".join(names[:_MOST] + more))

"""A student's cell in Moodle's comment column: our part of it, beside what a teacher typed.

Moodle stores the cell as HTML, and gives it back with no tags and its entities decoded. So our part
is known by its words alone: it stands between two seals, which are a digest of those words.
"""

import re
from collections.abc import Iterator
from html import escape, unescape

from babel.numbers import format_decimal

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Criterion
from course_lib.files import digest
from course_lib.gradebook.status import Standing
from course_lib.kit.i18n import _, speaking
from course_lib.names import as_text, letters, printable
from course_lib.reports.feedback import prompts_of
from course_lib.reports.reasons import reasons_for

_SEALED = re.compile(
    r"(?:<p\b[^<>]*>)?\[#(?P<seal>[0-9a-f]{6})\](?P<words>(?:(?!\[#(?P=seal)\]).)*)"
    r"\[/#(?P=seal)\](?:</p>)?",
    re.DOTALL,
)
_IS_HTML = re.compile(r"</p>|</div>|<br\s*/?>", re.IGNORECASE)
_FORMULA = re.compile(r"`[^`]*`|\$\$.+?\$\$|\$(?P<inline>[^$]+)\$")


class MoodleComments:
    """Those of one assignment."""

    def __init__(self, assignment: Assignment, language: str) -> None:
        self.prompts, self.language = prompts_of(assignment), language

    def cell(self, before: str, standing: Standing) -> str:
        """What was there, less our earlier part unless it was edited; then our present part."""
        kept = _SEALED.sub(lambda part: "" if _is_intact(part) else part[0], before)
        with speaking(self.language):
            body = "".join(self._paragraphs(standing))
            words = f" {escape(_('Comments on your answers'), quote=False)}</p>{body}<p>"
        seal = _seal(_text_of(words))
        ours = f"<p>[#{seal}]{words}[/#{seal}]</p>" if body and f"#{seal}]" not in kept else ""
        return as_text(_as_html(kept) + ours) if ours or kept != before else before

    def _paragraphs(self, standing: Standing) -> Iterator[str]:
        for mark in standing.marks:
            why = reasons_for(standing, mark)
            lines = [self._item(one, why.adds_up) for one in why.given] + why.comment.splitlines()
            if lines and mark.points is not None:
                title = self.prompts[mark.question.place].heading or mark.question.name
                score = f"{self._points(mark.points)} / {self._points(mark.question.maximum)}"
                shown = [
                    f"<b>{_line(title.replace('`', ''))}</b> ({score})",
                    *map(_line, filter(None, lines)),
                ]
                yield f"<p>{'<br> '.join(shown)}</p>"

    def _item(self, item: Criterion, with_points: bool) -> str:
        tick, sign = ("✓", "+") if item.points > 0 else ("✗", "−") if item.points else ("•", "")
        points = f" ({sign}{self._points(abs(item.points))})" if with_points and sign else ""
        return f"{tick} {item.comment}{points}"

    def _points(self, points: float) -> str:
        return format_decimal(round(points, 2), locale=self.language)


def was_edited(cell: str) -> bool:
    """Has someone written inside a part of ours?"""
    return not all(map(_is_intact, _SEALED.finditer(cell)))


def _line(text: str) -> str:
    """As text, with formulas between the signs that Moodle's MathJax looks for."""
    text = _FORMULA.sub(lambda f: rf"\({f['inline']}\)" if f["inline"] else f[0], printable(text))
    return escape(text, quote=False)


def _seal(text: str) -> str:
    """Of what neither Moodle nor a spreadsheet changes."""
    return digest({}, letters(text))[:6]


def _text_of(html: str) -> str:
    return unescape(re.sub(r"<[^<>]*>", "", html))


def _is_intact(part: re.Match[str]) -> bool:
    return part["seal"] in (_seal(part["words"]), _seal(_text_of(part["words"])))


def _as_html(cell: str) -> str:
    """Moodle gives three spaces for the end of a paragraph."""
    if _IS_HTML.search(cell):
        return cell
    lines = [line.strip() for line in re.split(r"[\r\n]+| {3,}", cell)]
    return "".join(f"<p>{escape(line, quote=False)}</p>" for line in lines if line)

"""A lesson as a title and a row of blocks, from which both its notes and its slides are made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from bs4 import NavigableString, Tag

from course_lib.kit.i18n import _
from course_lib.notebook.cells import Cell, mapping, text_of
from course_lib.site.addresses import Addresses
from course_lib.site.boilerplate import worth_showing
from course_lib.site.kernels import LessonRun
from course_lib.site.lesson_text import Reader, add_class, blocks_in, element, has_class, listing
from course_lib.site.lessons import Lesson, tags_of
from course_lib.site.outputs import LessonOutputs, replayed

_MINUTES = re.compile(r"\s*\((\d+\s*min)\)\s*$")
_UNIT = re.compile(r"(?<=\d) (?=%|h\b)")
_SHORT = 10  # characters: such a cell of a table stays on one line


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph, a table, a figure, a quiz..."""

    html: Tag
    slide_type: str = ""  # Jupyter's, of its cell
    opens_cell: bool = False
    minutes: str = ""  # that a heading announces

    @property
    def level(self) -> int:
        """Of a heading; 0 for any other block."""
        return int(self.html.name[1]) if re.fullmatch(r"h\d", self.html.name) else 0


@dataclass(frozen=True)
class Page:
    lesson: Lesson
    heading: Tag
    blocks: list[Block]

    @property
    def title(self) -> str:
        return self.heading.get_text().strip()

    @property
    def opening(self) -> str:
        """The paragraph under its title, if there is one."""
        return "".join(b.html.get_text() for b in self.blocks[:1] if b.html.name == "p")


def page_of(lesson: Lesson, run: LessonRun, addresses: Addresses) -> Page:
    reader, given = Reader(), dict(zip(lesson.code_cells, run.outputs, strict=True))
    outputs, blocks = LessonOutputs(lesson, run.widgets, reader), []
    for index, cell in enumerate(lesson.notebook["cells"]):
        shown = [*outputs.shown(given.get(index, []))]
        if "remove-cell" in tags_of(cell) or cell["cell_type"] not in ("code", "markdown"):
            continue
        if cell["cell_type"] == "code":
            whole = element("<div>")
            whole.extend(_code(lesson, cell, shown))
        else:
            whole = reader.read(text_of(cell))
        try:
            _illustrate(whole, replayed(given.get(index - 1, [])))
        except ValueError as error:
            addresses.remarks.append(
                f"{lesson.place(index - 1)}: its stills are left out: {error}."
            )
        addresses.settle(whole, lesson.place(index), cell.get("attachments"))
        _tidy(whole)
        slide_type = str(mapping(cell["metadata"].get("slideshow")).get("slide_type") or "")
        for number, part in enumerate(blocks_in(whole)):
            blocks.append(Block(part, slide_type, number == 0, _minutes(part)))
    first = next((block for block in blocks if block.level), None)
    if first and first.level == 1:
        return Page(lesson, first.html, [block for block in blocks if block is not first])
    words = re.sub(r"[-_ ]+", " ", re.sub(r"^[\d\W_]+", "", lesson.path.stem) or lesson.path.stem)
    return Page(lesson, element(f"<h1>{escape(words[:1].upper() + words[1:])}</h1>"), blocks)


def _code(lesson: Lesson, cell: Cell, shown: list[Tag]) -> Iterator[Tag]:
    """The code of a quiz holds its answers, and that of a widget is beside the point."""
    tags, source = tags_of(cell), text_of(cell)
    is_quiz, is_still = (any(has_class(p, name) for p in shown) for name in ("quiz", "still"))
    if lesson.language == "python" and "raises-exception" not in tags:
        source = worth_showing(source, is_quiz or is_still)
    if source.strip() and not is_quiz and "remove-input" not in tags:
        code = add_class(listing(source, lesson.language), "source")
        is_folded = mapping(cell["metadata"].get("jupyter")).get("source_hidden")
        if is_folded or is_still or "hide-input" in tags:
            summary = f"<summary>{escape(_('Show the code'))}</summary>"
            code = element(f'<details class="source">{summary}{code}</details>')
        yield code
    if "remove-output" not in tags:
        yield from shown


def _illustrate(text: Tag, stills: list[Tag | None]) -> None:
    """Put under each folded answer what the explorer above then shows. Slides need its start."""
    if not stills:
        return
    answers, (start, *figures) = text.select("details > ol > li"), stills
    if len(figures) != len(answers):
        raise ValueError(f"there are {len(figures)}, and the next cell has {len(answers)} answers")
    for answer, figure in zip(answers, figures, strict=True):
        answer.extend([figure] if figure else [])
    text.select("details:has(> ol)")[0].append(element(f'<div class="at-start">{start}</div>'))


def _tidy(part: Tag) -> None:
    """Take headings out of their boxes, and keep together what a line must not part."""
    for box in part.select(":is(center, div):has(h1, h2)"):
        box.unwrap()
    for words in part.find_all(string=_UNIT):
        if not words.find_parent(["pre", "code"]):
            words.replace_with(_UNIT.sub("\u00a0", words))
    for cell in part.select("th, td"):
        if not (text := cell.get_text().strip()) and not cell.find("img"):
            cell.name = "td"  # a screen reader would announce a blank header
        if len(text) <= _SHORT:
            add_class(cell, "short")


def _minutes(part: Tag) -> str:
    """Take `(4 min)` off the end of a heading."""
    last = part.contents[-1] if re.fullmatch(r"h[2-6]", part.name) and part.contents else None
    if isinstance(last, NavigableString) and (found := _MINUTES.search(last)):
        last.replace_with(last[: found.start()])
        return found[1]
    return ""

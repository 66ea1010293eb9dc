"""How tall a block is on a slide, and where one that is too tall can be cut.

The figures are those of `static/slides.css`, in pixels. They are estimates: the page itself
shrinks a slide that a wide font makes overflow.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from html import escape
from math import ceil
from typing import TypeVar

from bs4 import NavigableString, Tag

from course_lib.site.lesson_text import add_class, blocks_in, element, has_class

T = TypeVar("T")

ROOM = 540  # under a slide's title
MOST_WORDS = 75  # that a room is asked to read at once
_WIDTH, _GAP = 1136, 20
_LETTER = 0.47  # the mean width of one, as a share of the type's size
_PICTURE = 260  # the least that one is given
_LONG_FORMULA = 150  # signs: it will be shrunk, and had better be alone
_CODE_LINE, _CODE_COLUMNS = 31, 82
_END = re.compile(r"(?:(?<=[.?!…])|(?<=[.?!…][\"”)])|(?<=[.?!…]\s»)) +(?=[«\"“(]?\s?(\w)|$)")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|e\.g|i\.e|cf|vs|Dr|Mrs?|Ms|Mme|Prof|Fig|Eq|al|ex|p)\.$")


def words(part: Tag) -> int:
    """Those of its prose: a table or a listing is looked at, rather than read."""
    is_prose = part.name in ("p", "ol", "ul", "li", "blockquote")
    return len(re.findall(r"\w\S*", part.get_text())) * is_prose


def height(part: Tag) -> float:
    if part.name == "figure":
        return _PICTURE + _GAP + sum(map(height, part.select(":scope > :is(pre, table)")))
    if part.name == "pre":
        return sum(map(_line_height, part.get_text().split("\n"))) + 28 + _GAP
    if part.name == "table":
        return sum(_row_heights(part)) + _GAP
    if part.name in ("ol", "ul", "div", "blockquote") and part.select(":scope > :is(p, li, pre)"):
        return sum(map(height, part.find_all(True, recursive=False))) + _GAP / 2
    more = sum(80 + 44 * len(formula.select("mtr")) for formula in part.select(".formula"))
    more += ROOM * any(len(formula.get_text()) > _LONG_FORMULA for formula in part.select("math"))
    more += _PICTURE * bool(part.select("img, video")) + 44 * len(part.select("br, li"))
    letters = len(part.get_text()) - sum(len(one.get_text()) for one in part.select(".formula"))
    return _lines(letters, 32, _WIDTH - 50 * (part.name == "li")) * 43 + more + _GAP


def _lines(letters: int, size: int, width: float) -> int:
    return ceil(letters * size * _LETTER / width)


def _line_height(line: str) -> float:
    return max(1, ceil(len(line) / _CODE_COLUMNS)) * _CODE_LINE


def _row_heights(table: Tag) -> list[float]:
    rows = [[len(c.get_text()) + 1 for c in row.select("td, th")] for row in table.select("tr")]
    count = max(map(len, rows), default=0)
    longest = [max(row[i] + 8 for row in rows if i < len(row)) for i in range(count)]
    widths = [max(60, _WIDTH * length / sum(longest) - 28) for length in longest]
    lines = (max(map(_lines, row, [26] * count, widths), default=1) for row in rows)
    return [33 * number + 19 for number in lines]


def shared_out(items: Sequence[T], load: Callable[[T], float]) -> list[list[T]]:
    """In as few runs as keep each one's load under 1, and those as even as can be."""
    loads = [*map(load, items)]

    def filled(most: float) -> list[list[T]]:
        runs: list[list[T]] = []
        total = most
        for item, weight in zip(items, loads, strict=True):
            if not runs or total + weight > most:
                runs.append([])
                total = 0
            runs[-1].append(item)
            total += weight
        return runs

    fewest = len(filled(1))
    return next(runs for most in range(10, 21) if len(runs := filled(most / 20)) <= fewest)


def load(part: Tag) -> float:
    """The share of a slide that it takes."""
    return max(height(part) / ROOM, words(part) / MOST_WORDS)


def fits(parts: Sequence[Tag]) -> bool:
    """Slightly smaller type is better than parting what goes together."""
    return sum(map(height, parts)) <= 1.14 * ROOM and sum(map(words, parts)) <= 1.2 * MOST_WORDS


def sentences(paragraph: Tag) -> list[Tag]:
    """A paragraph for each. A formula that is set apart stays with the words before it."""
    found = [_like(paragraph)]
    for part in copy(paragraph).contents[:]:
        if not isinstance(part, NavigableString):
            found[-1].append(part)
            continue
        start = 0
        for end in _END.finditer(part):
            before = found[-1].get_text() + part[start : end.start()]
            is_open = before.count("(") > before.count(")") or before.count("«") > before.count("»")
            is_open |= before.count('"') % 2 == 1 or len(before.split()) < 3
            if not (is_open or (end[1] or "").islower() or _ABBREVIATION.search(before)):
                found[-1].append(part[start : end.start()])
                found.append(_like(paragraph))
                start = end.end()
        found[-1].append(part[start:])
    return [one for one in found if one.get_text().strip() or one.find(True)]


def pieces(part: Tag) -> Iterator[Tag]:
    """The block itself if a slide can hold it, else parts that each can."""
    if part.name == "table" and len(narrower := _narrower(part)) > 1:
        yield from (piece for table in narrower for piece in _tables(table))
    elif fits([part]):
        yield part
    elif part.name == "pre":
        lines = part.decode_contents().split("\n")
        texts = dict(zip(lines, part.get_text().split("\n"), strict=False))
        for run in shared_out(lines, lambda line: _line_height(texts[line]) / (ROOM - 48)):
            listing = element("<pre>" + "\n".join(run).strip("\n"))
            listing.attrs = dict(part.attrs)
            yield listing
    elif part.name == "table":
        yield from _tables(part)
    elif part.name in ("ol", "ul"):
        yield from _lists(part)
    elif part.name == "p" and not part.find(True):
        for run in shared_out(part.get_text().split(), lambda word: (len(word) + 6) / 750):
            yield element(f"<p>{escape(' '.join(run))}</p>")
    elif part.name in ("div", "blockquote", "center"):
        inner = [
            piece
            for block in blocks_in(copy(part))
            for smaller in (sentences(block) if block.name == "p" else [block])
            for piece in pieces(smaller)
        ]
        yield from (_like(part, run) for run in shared_out(inner, load))
    else:
        yield part


def _like(part: Tag, children: Sequence[Tag] = ()) -> Tag:
    twin = element(f"<{part.name}>")
    twin.attrs = {name: value for name, value in part.attrs.items() if name != "id"}
    twin.extend([*map(copy, children)])
    return twin


def _narrower(table: Tag) -> list[Tag]:
    """Its columns shared out, if their longest words need it. Each part has the first again."""
    rows = [row.select("td, th") for row in table.select("tr")]
    if len({*map(len, rows)}) != 1 or len(rows[0]) < 3:
        return [table]
    texts = (" ".join(cell.get_text() for cell in column) for column in zip(*rows, strict=True))
    widths = [14 * max(map(len, text.split()), default=0) + 28 for text in texts]
    room = max(_WIDTH / 2, 1.1 * _WIDTH - widths[0])
    tables = []
    for kept in shared_out(range(1, len(widths)), lambda column: widths[column] / room):
        tables.append(twin := copy(table))
        for row in twin.select("tr"):
            for column, cell in enumerate(row.select("td, th")):
                if column and column not in kept:
                    cell.extract()
    return tables


def _tables(table: Tag) -> Iterator[Tag]:
    """Each has the header again."""
    rows = [*zip(table.select("tr"), _row_heights(table), strict=True)]
    head = [row for row in rows if row[0].find_parent("thead")]
    room = max(ROOM / 3, ROOM - _GAP - sum(tall for _row, tall in head))
    for run in shared_out(rows[len(head) :], lambda row: row[1] / room):
        body = _like(element("<tbody>"), [row for row, _tall in run])
        yield _like(table, [*table.select(":scope > :is(caption, thead)"), body])


def _lists(whole: Tag) -> Iterator[Tag]:
    """Their numbers go on. An item that is too tall by itself is cut as any text is."""
    number = int(start) if (start := str(whole.get("start", ""))).isdecimal() else 1
    for run in shared_out(whole.find_all("li", recursive=False), load):
        if height(run[0]) > ROOM:
            inside = copy(run[0])
            inside.name = "div"
            yield from pieces(inside)
        else:
            piece = _like(whole, run)
            piece.attrs |= {"start": str(number)} if whole.name == "ol" else {}
            yield piece
        number += len(run)


def held_back(part: Tag) -> Tag:
    """A copy that waits for the next key."""
    return part if has_class(part, "fragment") else add_class(copy(part), "fragment")


def at_once(part: Tag) -> Tag:
    """A copy that does not wait."""
    part = copy(part)
    if has_class(part, "fragment"):
        part.get_attribute_list("class").remove("fragment")
    return part

"""A lesson's blocks, dealt out to slides: one idea to each."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import groupby, product

from bs4 import Tag

from course_lib.site.cutting import (
    ROOM,
    at_once,
    fits,
    height,
    held_back,
    load,
    pieces,
    sentences,
    shared_out,
)
from course_lib.site.lesson_text import add_class, blocks_in, element, has_class
from course_lib.site.pages import Block, Page
from course_lib.site.rendering import render

_STARTS, _JOINS = ("slide", "subslide"), ("fragment", "-")
_AFTERWORD = 0.45  # of a slide: a paragraph up to this may share the slide of what it follows
_BESIDE_A_FIGURE = 0.48  # the most that a question and its answer may take together


@dataclass
class Slide:
    title: str  # as HTML, like the two below
    parts: list[Tag]
    aside: str = ""  # beside the title: the minutes, or which question this is
    notes: list[Tag] = field(default_factory=list)  # for the speaker


def deck(page: Page, course_title: str) -> str:
    """`Lesson 3.` goes above the title, beside the course's."""
    whole = page.heading.decode_contents()
    found = re.match(r"([^\W\d]+\s\d+)\s?[.:]\s+", whole)
    number, title = (found[1], whole[found.end() :]) if found else ("", whole)
    above = [course_title] * (not page.title.startswith(course_title)) + [number] * bool(number)
    return render("deck.html", page=page, slides=slides_of(page), above=above, title=title)


def slides_of(page: Page) -> list[Slide]:
    slides: list[Slide] = []
    title = page.heading.decode_contents()
    for blocks in _stretches(page.blocks):
        said = [block.html for block in blocks if block.slide_type == "notes"]
        blocks = [block for block in blocks if block.slide_type != "notes"]
        is_authors = any(block.slide_type in _STARTS for block in blocks)
        minutes, is_headed = "", bool(blocks and blocks[0].level)
        if is_headed:
            heading, *blocks = blocks
            title, minutes = heading.html.decode_contents(), heading.minutes
        new = [*(_as_marked if is_authors else _by_idea)(title, blocks)]
        if is_headed:
            new = new or [Slide(title, [])]
            new[0].aside = new[0].aside or minutes
        slides += new
        for slide in new or slides[-1:]:
            slide.notes += said
    return slides


def _stretches(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Each begins where a heading, a rule or the lesson's author asks for a new slide."""
    stretch: list[Block] = []
    was_opened = False  # by code that is left out
    for block in blocks:
        is_folded_code = block.html.name == "details" and has_class(block.html, "source")
        is_asked = block.opens_cell and block.slide_type in _STARTS
        is_kept = block.slide_type == "notes" or (block.opens_cell and block.slide_type in _JOINS)
        if block.slide_type == "skip":
            continue
        if is_asked or block.html.name == "hr" or (block.level and not is_kept):
            yield stretch
            stretch = []
        is_seen = block.html.get_text().strip() or block.html.select("[src]")
        if is_seen and not is_folded_code:
            stretch.append(replace(block, opens_cell=True) if was_opened else block)
        was_opened = block.opens_cell and is_folded_code
    yield stretch


def _shown(block: Block) -> Tag:
    part = copy(block.html)
    if block.level:  # one that stays inside a slide
        part.name = "h3"
    for inner in part.select("details"):  # opened by a click, it would overflow
        inner["open"] = ""
    return held_back(part) if block.slide_type == "fragment" else part


def _as_marked(title: str, blocks: Sequence[Block]) -> Iterator[Slide]:
    """The author has said what goes together: it is cut only where it would not fit."""
    for is_quiz, parts in groupby(map(_shown, blocks), lambda part: has_class(part, "quiz")):
        if is_quiz:
            yield from (slide for quiz in parts for slide in _questions(title, quiz))
            continue
        small = [piece for part in parts for one in _unfolded(part) for piece in _fitting(one)]
        yield from (Slide(title, run) for run in shared_out(small, lambda p: height(p) / ROOM))


def _fitting(part: Tag) -> list[Tag]:
    return [part] if height(part) <= ROOM else _small(part)


def _small(part: Tag) -> list[Tag]:
    return [p for one in (sentences(part) if part.name == "p" else [part]) for p in pieces(one)]


def _unfolded(part: Tag) -> list[Tag]:
    """What a reader would click to see waits for the next key."""
    if part.name != "details":
        return [part]
    summary, inside = _opened(part)
    return [element(f"<p><strong>{summary}</strong></p>"), *map(held_back, inside)]


def _opened(details: Tag) -> tuple[str, list[Tag]]:
    """Its summary, less any advice to click, and its blocks."""
    details = copy(details)
    summary = (details.find("summary") or element("<summary>")).extract()
    for start in details.select(".at-start"):
        start.decompose()
    return (summary.find(["b", "strong"]) or summary).decode_contents(), blocks_in(details)


def _by_idea(title: str, blocks: Sequence[Block]) -> Iterator[Slide]:
    ideas = _ideas(blocks)
    last: Slide | None = None  # if a short remark may still join it
    while ideas:
        idea = ideas.pop(0)
        coming = _figure_in(ideas[0]) if ideas and _is_remark(idea) else None
        if has_class(idea[0], "quiz"):
            last = None
            yield from _questions(title, idea[0])
        elif ideas and (trial := _trial(title, idea, ideas[0][0])):
            last = None
            ideas[:1] = _ideas([*map(Block, trial[1])])
            yield from trial[0]
        elif coming and not (last and has_class(last.parts[-1], "output")):
            last = None
            for figure, *text in _with_exhibit(coming, _dealt(idea)):
                yield Slide(title, [*text, figure])
        elif last and _is_remark(idea) and _is_afterword(last.parts, _small(idea[0])):
            last.parts += [held_back(element("<div>" + "".join(map(str, _small(idea[0])))))]
            last = None
        else:
            runs = _dealt([one for part in idea for one in _unfolded(part)])
            if last and _is_remark(idea):
                runs = _with_exhibit(last.parts[-1], runs)
            for run in runs:
                yield (last := Slide(title, run))


def _ideas(blocks: Sequence[Block]) -> list[list[Tag]]:
    """An idea is a paragraph, with the list, table, formula, code or figure that it brings in."""
    ideas: list[list[Tag]] = []
    for block in blocks:
        part = _shown(block)
        is_apart = part.name == "details" or has_class(part, "quiz")
        is_text = part.name == "p" and not _is_formula(part) and not has_class(part, "output")
        is_joined = block.opens_cell and block.slide_type in _JOINS
        was_apart = ideas and (ideas[-1][0].name == "details" or has_class(ideas[-1][0], "quiz"))
        is_more_code = block.opens_cell and _is_code(part) and ideas and _is_code(ideas[-1][-1])
        if not ideas or is_apart or was_apart or ((is_text or is_more_code) and not is_joined):
            ideas.append([])
        is_result = has_class(part, "output") and any(has_class(p, "source") for p in ideas[-1])
        ideas[-1].append(held_back(part) if is_result else part)
    return ideas


def _is_code(part: Tag) -> bool:
    return any(has_class(part, name) for name in ("source", "output", "still"))


def _is_formula(part: Tag) -> bool:
    return any(one.get_text() == part.get_text().strip() for one in part.select(".formula"))


def _is_remark(idea: Sequence[Tag]) -> bool:
    return len(idea) == 1 and idea[0].name == "p"


def _figure_in(idea: Sequence[Tag]) -> Tag | None:
    """Where the idea opens with an order in bold, the paragraph before tells how to read this."""
    if not idea[0].decode_contents().startswith("<strong>"):
        return None
    figures = (part for part in idea if part.name == "figure" and not has_class(part, "fragment"))
    pictures = [picture for figure in figures for picture in figure.select("img")]
    return element(f"<figure>{pictures[0]}</figure>") if len(pictures) == 1 else None


def _is_afterword(parts: Sequence[Tag], remark: Sequence[Tag]) -> bool:
    more = sum(map(load, remark))
    return more <= _AFTERWORD and more + sum(map(load, parts)) <= 1


def _with_exhibit(part: Tag, runs: list[list[Tag]]) -> list[list[Tag]]:
    """A remark on a result, a figure or a table needs it still in sight."""
    if part.name not in ("table", "figure") and not has_class(part, "output"):
        return runs
    exhibit, remark = at_once(part), [one for run in runs for one in run]
    if fits([exhibit, *remark]):
        return [[exhibit, *remark]]
    if part.name == "table" or (room := 1.1 - load(exhibit)) < _AFTERWORD:
        return runs
    return [[exhibit, *run] for run in shared_out(remark, lambda one: height(one) / ROOM / room)]


def _dealt(idea: Sequence[Tag]) -> list[list[Tag]]:
    """Sentences stand one to a line. Those that bring something in stay with it, if they can."""
    lead = _small(idea[0]) if idea[0].name == "p" else []
    rest = [piece for part in idea[bool(lead) :] for piece in _small(part)]
    if rest and fits(lead + rest):
        return [lead + rest]
    starts = [0, *range(2, len(lead))]  # a lone sentence is a poor slide, and the last resort
    for brought, start in [*product((rest, rest[:1]), starts), (rest[:1], 1)]:
        if rest and lead[start:] and fits(lead[start:] + brought):
            return shared_out(lead[:start], load) + _filled(lead[start:] + rest)
    return shared_out(lead, load) + _filled(rest)


def _filled(parts: Sequence[Tag]) -> list[list[Tag]]:
    """The first slide takes all that it can. What is first on a later one need not wait."""
    runs: list[list[Tag]] = []
    for part in parts:
        if runs and fits([*runs[-1], part]):
            runs[-1].append(part)
        else:
            runs.append([at_once(part)])
    return runs


def _trial(title: str, idea: list[Tag], folded: Tag) -> tuple[list[Slide], list[Tag]] | None:
    """Numbered questions, perhaps a figure, then as many answers, folded: a slide for each pair.

    It also gives what else the fold held.
    """
    lists = [part for part in idea if part.name == "ol"]
    if folded.name != "details" or len(lists) != 1:
        return None
    inside = _opened(folded)[1]
    key = next((part for part in inside if part.name == "ol"), element("<ol>"))
    questions, answers = (one.find_all("li", recursive=False) for one in (lists[0], key))
    if not answers or len(questions) != len(answers):
        return None
    others = [part for part in idea if part is not lists[0]]
    figures = folded.select(".at-start figure") or [p for p in others if p.name == "figure"][-1:]
    slides = [Slide(title, run) for run in _dealt(others)] if others else []
    place = inside.index(key)
    answers[0].extend(inside[:place])
    for number, pair in enumerate(zip(questions, answers, strict=True), 1):
        after = [figure.extract() for figure in pair[1].select(":scope > figure")[-1:]]
        question, answer = (item.decode_contents() for item in pair)
        asked = element(f'<div class="asked">{question}</div>')
        seen = element(f'<div class="seen fragment" data-fragment-index="0">{answer}</div>')
        runs = [[asked, *_before_and_after(figures, after), seen]]
        if height(asked) + height(seen) > (_BESIDE_A_FIGURE if figures or after else 1) * ROOM:
            later = [*_before_and_after(after or figures, []), at_once(seen)]
            runs = [[asked, *_before_and_after(figures, [])], later]
        slides += [Slide(title, run, f"{number} / {len(questions)}") for run in runs]
    return slides, inside[place + 1 :]


def _before_and_after(before: Sequence[Tag], after: Sequence[Tag]) -> list[Tag]:
    """One figure, whose picture changes when the answer shows."""
    figure = element("<figure>")
    figure.extend([copy(picture) for one in before for picture in one.select("img")[:1]])
    for picture in (picture for one in after for picture in one.select("img")[:1]):
        (late := held_back(picture))["data-fragment-index"] = "0"
        figure.append(add_class(late, "after") if figure.contents else late)
    return [figure] if figure.contents else []


def _questions(title: str, quiz: Tag) -> Iterator[Slide]:
    forms = quiz.select("template")
    for number, form in enumerate(forms, 1):
        yield Slide(title, [element(form.decode_contents())], f"{number} / {len(forms)}")

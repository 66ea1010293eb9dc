"""The notes. Sphinx gives them their navigation and their search, and Furo their look."""

import io
import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from copy import copy
from html import escape
from pathlib import Path

from anyascii import anyascii
from bs4 import Tag
from docutils import nodes
from sphinx import addnodes, locale
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_lib.files import files_in
from course_lib.kit.i18n import _, language
from course_lib.site.lesson_text import add_class, element
from course_lib.site.lessons import anchor
from course_lib.site.pages import Page
from course_lib.site.rendering import render

_HERE = Path(__file__).parent
_SETTINGS = {
    "source_suffix": {".lesson": "lesson"},
    "smartquotes": False,
    "templates_path": [str(_HERE / "templates" / "sphinx")],
    "html_theme": "furo",
    "html_theme_options": {"top_of_page_buttons": []},
    "html_css_files": ["common.css", "notes.css"],
    "html_js_files": ["notes.js", "quiz.js"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_domain_indices": False,
    "html_permalinks": False,
    "html_show_copyright": False,
    "html_show_sphinx": False,
}
_WORDY = 24  # characters in a cell
_OF_NO_USE = re.compile(r".*\.(?:map|inv)|_static/(?:debug|skeleton)\.css")


def notes(pages: Sequence[Page], title: str) -> dict[str, bytes]:
    """Every page, with the files of the theme and of the search."""
    trees = {page.lesson.name: _tree(page) for page in pages} | {"index": _index(pages, title)}

    class Lessons(Parser):
        supported = ("lesson",)

        def parse(self, name: str, document: nodes.document) -> None:
            document += trees[name.strip()]

    settings = _SETTINGS | {"project": title, "html_title": title, "language": language()}
    locale.translators.clear()  # it would keep the language of an earlier build
    with tempfile.TemporaryDirectory(prefix="course-notes-") as root:
        source, built, work = (Path(root, name) for name in ("source", "built", "work"))
        source.mkdir()
        for name in trees:
            (source / f"{name}.lesson").write_text(name)
        with patch_docutils(), docutils_namespace():
            sphinx = Sphinx(source, None, built, work, "html", settings, None, io.StringIO())
            sphinx.add_source_parser(Lessons)
            sphinx.build()
        made = {n: p.read_bytes() for n, p in files_in(built).items() if not _OF_NO_USE.match(n)}
    pages_made = {name: _mended(text) for name, text in made.items() if name.endswith(".html")}
    texts = {name: _searched(text) for name, text in pages_made.items()}
    return made | pages_made | {"searchtexts.js": f"const TEXTS = {json.dumps(texts)};".encode()}


def _raw(html: object) -> nodes.raw:
    return nodes.raw("", str(html), format="html")


def _section(heading: Tag, id: str) -> nodes.section:
    words = (
        _raw(part) if isinstance(part, Tag) and part.name == "math" else nodes.Text(part.text)
        for part in heading.children
    )
    return nodes.section("", nodes.title("", "", *words), ids=[id])


def _tree(page: Page) -> nodes.section:
    """Headings make sections, which Sphinx lists and searches. The rest is HTML already."""
    taken = {anchor(page.title)}
    root = _section(page.heading, anchor(page.title))
    root += _raw(f'<p class="to-slides"><a href="{page.lesson.slides}">{_("Slides")}</a></p>')
    root += _unaccented(block.html.get_text(" ") for block in page.blocks)
    opened = [(1, root)]
    for block in page.blocks:
        if not block.level:
            opened[-1][1].append(_raw(_for_reading(block.html)))
            continue
        while len(opened) > 1 and opened[-1][0] >= block.level:
            opened.pop()
        taken.add(id := anchor(f"{block.html.get_text()} {block.minutes}", taken))
        opened[-1][1].append(section := _section(block.html, id))
        opened.append((block.level, section))
        section["ids"] += [str(mark["id"]) for mark in block.html.select("[id]")]
        if block.minutes:
            section += _raw(f'<p class="minutes">{escape(block.minutes)}</p>')
    return root


def _unaccented(texts: Iterable[str]) -> nodes.meta:
    """So that a search for `donnees` finds `données`."""
    words = {word for text in texts for word in re.findall(r"\w+", text.lower())}
    plain = sorted(anyascii(word) for word in words if not word.isascii())
    return nodes.meta(name="keywords", content=",".join(plain))


def _for_reading(block: Tag) -> str:
    """What is wider than a phone scrolls by itself, and a picture opens at its full size."""
    whole = element("<div>")
    whole.append(copy(block))
    for unread in whole.select("template, .at-start"):
        unread.decompose()
    for table in whole.select("table"):
        _label_cells(table)
        table.wrap(element('<div class="wide">'))
    for wide in whole.select(".wide, pre, .formula"):
        wide["tabindex"] = "0"
    for picture in whole.select("figure img:not(a img)"):
        picture.wrap(element(f'<a href="{escape(str(picture["src"]))}">'))
    return whole.decode_contents()


def _label_cells(table: Tag) -> None:
    """A table of sentences that is too wide for a phone shows there as a card for each row."""
    rows = [row.select("td, th") for row in table.select("tr")]
    if len(table.select("thead tr")) != 1 or len({*map(len, rows)}) != 1:
        return
    columns = [[cell.get_text() for cell in column] for column in zip(*rows, strict=True)]
    wordy = sum(max(map(len, column)) > _WORDY for column in columns)
    if wordy and wordy + len(columns) > 4:
        add_class(table, "cards")
        for row in rows[1:]:
            for cell, column in zip(row, columns, strict=True):
                cell["data-label"] = column[0]


def _index(pages: Sequence[Page], title: str) -> nodes.section:
    names = [page.lesson.name for page in pages]
    contents = addnodes.toctree(
        parent="index",
        entries=[(None, name) for name in names],
        includefiles=names,
        maxdepth=1,
        caption=None,
        glob=False,
        hidden=True,
    )
    root = _section(element(f"<h1>{escape(title)}</h1>"), "lessons")
    cards = nodes.container("", _raw(render("index.html", pages=pages)), classes=["no-search"])
    root += [cards, contents]
    return root


def _mended(page: bytes) -> bytes:
    """Furo's own words are in English only, and its side bars and search have no names."""
    theme, search = escape(_("Switch between light and dark")), escape(_("Search the notes"))
    lessons, sections = escape(_("Lessons")), escape(_("On this page"))
    changes = {
        '"Toggle site navigation sidebar"': f'"{lessons}"',
        '"Toggle table of contents sidebar"': f'"{sections}"',
        '"Toggle Light / Dark / Auto color theme"': f'"{theme}"',
        'href="#furo-main-content">Skip to content': (
            f'href="#furo-main-content">{escape(_("Skip to content"))}'
        ),
        "<span>Back to top</span>": f"<span>{escape(_('Back to top'))}</span>",
        "<span>Previous</span>": f"<span>{escape(_('Previous page'))}</span>",
        "<span>Next</span>": f"<span>{escape(_('Next page'))}</span>",
        '<div class="title">Home</div>': f'<div class="title">{lessons}</div>',
        '<div id="search-results">': f'<h1>{search}</h1><div id="search-results">',
        '<aside class="sidebar-drawer"': f'<aside aria-label="{lessons}" class="sidebar-drawer"',
        '<aside class="toc-drawer': f'<aside aria-label="{sections}" class="toc-drawer',
    }
    text = re.sub(r'(?<=class="toc-title">)\s*On this page', sections, page.decode())
    text = re.sub(r'(?s)<div class="left-details">.*?</div>', "", text)
    for old, new in changes.items():
        text = text.replace(old, new)
    return text.encode()


def _searched(page: bytes) -> str:
    """Its text, for the search to quote. Opened from a folder, a page may not fetch another."""
    (article,) = re.findall(r"(?s)<article role=.*</article>", page.decode())
    article = re.sub(r'<p class="to-slides">.*?</p>', "", article)
    article = re.sub(r"</(?:p|li|h\d|td|th)>", " ", article)
    return re.sub(r"\s+", " ", re.sub(r"<(?!/?(?:article|section)\b)[^<>]*>", "", article))

"""Markdown, formulas and code as HTML that needs no script and no network."""

import difflib
import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape

import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup
from mistune.plugins.table import render_table_cell
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from course_lib.kit.i18n import _
from course_lib.notebook.attachments import illustrated
from course_lib.notebook.cells import Bundle
from course_lib.notebook.sanitise import keep_products

_MATHML = (
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub "
    "msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = (
    "accent columnalign display displaystyle fence form linethickness lspace mathvariant maxsize "
    "minsize movablelimits notation rspace separator stretchy width"
)
# latex2mathml would set `0{,}5` as a list of two numbers, and `0 \ln 0` with no space.
_DECIMAL_COMMA = re.compile(r"(?<=\d)\{,\}(?=\d)")
_COMMA = ".0918273645"  # in its place meanwhile, so that the number stays one
_FUNCTION = re.compile(r"<mi>(ln|log|exp|sin|cos|tanh?)</mi>(?!<mo stretchy)")
_MAY_SCROLL = 'tabindex="0"'  # so that keys can scroll what is wider than its box
_UNSEEN = 'style="display:inline-block;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"'
_MOST_WORDS = 3000  # that are compared
# As Jupyter finds formulas: `$$` anywhere in a paragraph, `$` even with spaces inside.
_FORMULA = (
    r"\$\$(?P<display>[\s\S]+?)\$\$|\$(?P<inline>[^$]+)\$"
    r"|(?P<environment>\\begin\{(?P<kind>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=kind)\})"
)


def _formula(tex: str, display: str) -> str:
    tex = tex.replace("{aligned}", "{align*}").replace("{align}", "{align*}")
    try:
        mathml = convert(_DECIMAL_COMMA.sub(_COMMA, tex), display=display)
    except Exception:  # latex2mathml has no one error for what it cannot read
        return f"<code>{escape(tex)}</code>"
    mathml = mathml.replace(_COMMA, ",").replace("<mi>;</mi>", "<mo>;</mo>")
    mathml = _FUNCTION.sub(r'<mo lspace="0.17em" rspace="0.17em">\1</mo>', mathml)
    return nh3.clean(mathml, set(_MATHML.split()), attributes={"*": set(_MATH_ATTRIBUTES.split())})


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: Mapping[str, Bundle], headings: bool) -> None:
        super().__init__(escape=True)
        self.pictures, self.headings = pictures, headings

    def image(self, text: str, url: str, title: str | None = None) -> str:
        for kind, data in self.pictures.get(url.removeprefix("attachment:"), {}).items():
            alt = escape(Markup(text).striptags() or _("A figure."))
            return f'<img src="data:{kind};base64,{data}" alt="{alt}">'
        return f"<em>[{text or '…'}]</em>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def heading(self, text: str, level: int, **_: object) -> str:
        return (
            f"<h{level}>{text}</h{level}>" if self.headings else f"<p><strong>{text}</strong></p>"
        )

    def table(self, text: str) -> str:
        return f"<table {_MAY_SCROLL}>{text}</table>"

    def block_code(self, code: str, info: str | None = None) -> str:
        return super().block_code(code, info).replace("<pre", f"<pre {_MAY_SCROLL}", 1)

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        """A header needs words: a blank corner is none, and a formula alone is spelt out."""
        words = Markup(text).striptags()
        if head and words and not re.sub(r"<math.*?</math>", "", text).strip():
            text = f'<span aria-hidden="true">{text}</span><span {_UNSEEN}>{escape(words)}</span>'
        return render_table_cell(self, text, align, head and bool(words))

    def formula(self, text: str, display: str) -> str:
        mathml = _formula(text, display)
        return mathml.replace("<math", f"<math {_MAY_SCROLL}", 1) if display == "block" else mathml


def _parse_formula(_: object, found: re.Match[str], state: mistune.InlineState) -> int:
    tex = found["inline"] or found["display"] or found["environment"]
    display = "inline" if found["inline"] else "block"
    state.append_token({"type": "formula", "raw": tex, "attrs": {"display": display}})
    return found.end()


def _reader(
    pictures: Mapping[str, Bundle], keeps_lines: bool = True, headings: bool = False
) -> mistune.Markdown:
    reader = mistune.create_markdown(
        hard_wrap=keeps_lines, renderer=_Renderer(pictures, headings), plugins=["table"]
    )
    reader.inline.register("formula", _FORMULA, _parse_formula, before="escape")
    return reader


_MARKDOWN = _reader({})
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Raw HTML in it stays text."""
    return _html(_MARKDOWN, text)


def written(text: str, attachments: object) -> Markup:
    """A student's answer, with its pictures inside the page."""
    text, pictures = illustrated(text, attachments)
    text = keep_products(text)
    return _html(_reader(pictures), text) if pictures else markdown(text)


def statement(text: str, attachments: object = None, headings: bool = False) -> Markup:
    """The course's own text, whose lines are wrapped for its editor and not for its reader."""
    text, pictures = illustrated(re.sub(r"</?(?:details|summary|br)>", " ", text), attachments)
    return _html(_reader(pictures, False, headings), text)


def _html(reader: mistune.Markdown, text: str) -> Markup:
    try:
        return Markup(reader(text))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(text)


def code(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER))


def diff(before: str, after: str, around: int = 2) -> Markup:
    """The lines that change, with some on either side. Signs and tags tell them apart."""
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=around, lineterm="")
    rows = []
    for line in list(lines)[3:]:
        tag = {"-": "del", "+": "ins"}.get(line[0], "span")
        text = "  ⋮" if line[0] == "@" else f"{line[0].replace('-', '−')} {line[1:]}"
        rows.append(f"<{tag}>{escape(text)}\n</{tag}>")
    return Markup(f'<pre class="diff" {_MAY_SCROLL}>{"".join(rows)}</pre>')


def changed_words(before: str, after: str) -> Markup:
    old, new = (re.findall(r"\s*\S+", text)[:_MOST_WORDS] for text in (before, after))
    parts = []
    for kind, i, j, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        gone, come = escape("".join(old[i:j])), escape("".join(new[start:end]))
        changed = f"<del>{gone}</del>" * bool(gone) + f"<ins>{come}</ins>" * bool(come)
        parts.append(come if kind == "equal" else changed)
    return Markup(f'<div class="words">{"".join(parts)}</div>')

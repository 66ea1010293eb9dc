"""Markdown as Jupyter reads it, and HTML that can neither run nor fetch anything."""

import re
from base64 import b64encode
from html import escape

import mistune
import nh3
from bs4 import BeautifulSoup, Tag
from bs4.element import AttributeValueList
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from course_lib.reports import markup

_FORMULA = re.compile(
    r"^[ >]*(?P<fence>```+|~~~+).*?(?:^[ >]*(?P=fence)|\Z)|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)"
    r"|\\\$|(?P<formula>\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?:\\.|(?!\n\n)[^$\\])+)\$"
    r"|(?P<environment>\\begin\{(?P<kind>[a-z]+\*?)\}.+?\\end\{(?P=kind)\})"
    r"|\\\\\[(?P<bracketed>.+?)\\\\\]|\\\\\((?P<enclosed>.+?)\\\\\))",
    re.DOTALL | re.MULTILINE,
)
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\s*\{?\\[A-Za-z]+\}?(?:\[\d\]|#\d)*\s*"
    r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
)
_SLOT = re.compile("\ue000(\\d+)\ue001")  # stands for a formula while Markdown is read
_SIGN = re.compile(r"(<mo\b[^>]*>[(\[=,]</mo>)<mo>−")  # or it is spaced as a subtraction
_MARKDOWN = mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "url"])
_TAGS = {*nh3.ALLOWED_TAGS, "audio", "video", "source", "iframe", "tfoot", "font"} - {"area", "map"}
_ATTRIBUTES = {
    "*": {"class", "id", "style", "title", "lang", "align"},
    "a": {"href", "name"},
    "details": {"open"},
    "font": {"color"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    **dict.fromkeys(("td", "th"), {"colspan", "rowspan"}),
    **dict.fromkeys(("audio", "video", "source", "iframe"), {"src"}),
}
_STYLES = {"text-align", "color", "background-color", "font-weight", "font-style", "white-space"}
_SCHEMES = {"http", "https", "mailto", "data", "attachment"}
_BLOCKS = (
    "article aside blockquote center details div dl figure footer h1 h2 h3 h4 h5 h6 header hr nav "
    "ol p pre table ul"
).split()


def parsed(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser")


def element(html: str) -> Tag:
    return next(part for part in parsed(html).children if isinstance(part, Tag)).extract()


def has_class(part: Tag, name: str) -> bool:
    return name in part.get_attribute_list("class")


def add_class(part: Tag, name: str) -> Tag:
    part["class"] = AttributeValueList([*part.get_attribute_list("class"), name])
    return part


def cleaned(html: str) -> Tag:
    """Without scripts or style sheets. A drawing becomes a picture, which can hold neither."""

    def picture(found: re.Match[str]) -> str:
        space = "" if "xmlns=" in found[0] else ' xmlns="http://www.w3.org/2000/svg"'
        data = b64encode(f"<svg{space}{found[0][4:]}".encode(errors="replace")).decode()
        return f'<img src="data:image/svg+xml;base64,{data}">'

    html = re.sub(r"(?s)<svg\b.*?</svg>", picture, html)
    return parsed(
        nh3.clean(
            html,
            _TAGS,
            attributes=_ATTRIBUTES,
            url_schemes=_SCHEMES,
            filter_style_properties=_STYLES,
            link_rel=None,
        )
    )


def listing(source: str, language: str) -> Tag:
    """Code, coloured line by line, so that it can be cut between any two."""
    try:
        lexer = get_lexer_by_name("ipython3" if language == "python" else language)
        lines = highlight(source, lexer, HtmlFormatter(nowrap=True))
    except ClassNotFound:
        lines = escape(source)
    return element(f'<pre class="highlight">{lines.rstrip()}</pre>')


def blocks_in(page: Tag) -> list[Tag]:
    """Its paragraphs, lists, tables and so on. Loose words and pictures get a paragraph."""
    blocks: list[Tag] = []
    loose = None
    for part in [*page.children]:
        if isinstance(part, Tag) and part.name in _BLOCKS:
            blocks.append(part.extract())
            loose = None
        else:
            if loose is None:
                blocks.append(loose := element("<p>"))
            loose.append(part)
    for block in blocks:
        if block.name in ("p", "center") and not block.text.strip() and block.find("img"):
            block.name = "figure"
    return [b for b in blocks if b.text.strip() or b.name == "hr" or b.select("[src], [id]")]


class Reader:
    """Reads the texts of one lesson, whose formulas may use the macros of earlier ones."""

    def __init__(self) -> None:
        self._macros = ""

    def read(self, text: str) -> Tag:
        formulas: list[re.Match[str]] = []

        def set_aside(found: re.Match[str]) -> str:
            if not found["formula"]:
                return found[0]
            formulas.append(found)
            return f"\ue000{len(formulas) - 1}\ue001"

        def as_typed(text: str) -> str:
            return _SLOT.sub(lambda slot: formulas[int(slot[1])][0], text)

        text = _FORMULA.sub(set_aside, re.sub("[\ue000\ue001]", "", text))
        page = cleaned(str(_MARKDOWN(text)))
        for picture in page.select("img[alt]"):
            picture["alt"] = as_typed(str(picture["alt"]))
        for words in page.find_all(string=_SLOT):
            if words.find_parent(["code", "pre"]):
                words.replace_with(as_typed(words))
            else:
                html = _SLOT.sub(lambda slot: self._math(formulas[int(slot[1])]), escape(words))
                words.replace_with(*parsed(html).contents)
        for code in page.select("pre:has(> code)"):
            named = re.search(r'class="language-([^" ]+)', str(code))
            code.replace_with(listing(code.get_text(), named[1] if named else "text"))
        return page

    def _math(self, found: re.Match[str]) -> str:
        inline = found["inline"] or found["enclosed"]
        tex = inline or found["display"] or found["bracketed"] or found["environment"]
        tex = re.sub(r"(?<!\\)%.*|\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}", "", tex)
        self._macros += "".join(_MACRO.findall(tex))
        if not (tex := _MACRO.sub("", tex).strip()):
            return ""
        sign = "$" if inline else "$$"
        tex = " ".join(f"{self._macros} {tex}".replace("\\$", "＄").split())
        html = str(markup.statement(f"{sign}{tex}{sign}"))
        html = html.strip().removeprefix("<p>").removesuffix("</p>")
        html = _SIGN.sub(r'\1<mo form="prefix">−', html)
        return html if inline else f'<span class="formula">{html}</span>'

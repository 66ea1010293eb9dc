"""The card that tells a student how an answer fared: HTML for any theme, and plain text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape

from course_lib.kit.pictures import Picture
from course_lib.kit.plots.style import GREEN, ORANGE, SKY

# Text keeps the page's own colour and tints are translucent, so that any theme suits them.
_TONES = {"good": (GREEN, "✓"), "waiting": (SKY, "…"), "mend": (ORANGE, "✗"), "note": (SKY, "↻")}
_FONT = "font-family:var(--jp-code-font-family,monospace);font-size:13px;color:inherit"


@dataclass(frozen=True)
class Labelled:
    """A labelled value."""

    label: str
    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Pair:
    """Two values that stand side by side."""

    rows: tuple[Labelled, Labelled]


Block = str | list[Labelled] | Pair


@dataclass
class Card:
    """A title, then paragraphs, lists of rows, and pairs."""

    tone: str
    title: str
    blocks: list[Block] = field(default_factory=list)
    state: str = ""

    def text(self) -> str:
        lines = [f"{_TONES[self.tone][1]} {self.title}"]
        for block in self.blocks:
            if isinstance(block, str):
                lines.append(block)
                continue
            for row in block.rows if isinstance(block, Pair) else block:
                joint = "\n    " if "\n" in row.text else " "
                lines.append(f"  {row.label}{joint}" + row.text.replace("\n", "\n    "))
        return "\n".join(lines)

    def html(self) -> str:
        colour, sign = _TONES[self.tone]
        may_scroll = not all(isinstance(block, str) for block in self.blocks)
        stop = ' tabindex="0"' * may_scroll
        return (
            f'<div class="course-card" data-state="{self.state}" role="status"{stop} style="'
            f"border-left:4px solid {colour};background:{colour}1f;border-radius:4px;"
            'padding:10px 14px;margin:4px 0;max-width:52em;line-height:1.5;overflow-x:auto">'
            f'<div style="font-weight:600">{sign} {prose(self.title)}</div>'
            f"{''.join(map(_block, self.blocks))}</div>"
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": self.text(), "text/html": self.html()}


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def prose(text: str) -> str:
    """Plain text as HTML, with what stands between backticks set as code."""
    style = f"{_FONT};background:#8882;padding:1px 4px;border-radius:3px"
    return re.sub(r"`([^`]+)`", rf'<code style="{style}">\1</code>', escape(text))


def _block(block: Block) -> str:
    if isinstance(block, str):
        return f'<div style="margin-top:6px">{prose(block)}</div>'
    cells = []
    for row in block.rows if isinstance(block, Pair) else block:
        drawn = " ".join(picture.svg(row.label) for picture in row.pictures)
        picture = f'<div style="margin:4px 0">{drawn}</div>' if drawn else ""
        label = f'<div style="opacity:.8">{prose(row.label)}</div>'
        value = f'<div style="{_FONT};white-space:pre">{escape(row.text)}</div>'
        cells.append(
            label + value if isinstance(block, list) else f"<div>{label}{picture}{value}</div>"
        )
    if isinstance(block, list):
        layout = (
            "display:grid;grid-template-columns:max-content auto;gap:2px 10px;align-items:baseline"
        )
    else:
        layout = "display:flex;flex-wrap:wrap;gap:6px 36px"
    return f'<div style="{layout};margin:6px 0 0 14px">{"".join(cells)}</div>'

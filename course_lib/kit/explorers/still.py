"""An explorer as it is saved, and as it is shown where no kernel runs."""

import base64
import io
from dataclasses import dataclass
from html import escape

from PIL import Image

from course_lib.kit.explorers.words import as_html
from course_lib.kit.i18n import _
from course_lib.kit.plots.dark import DARK_STYLE


@dataclass(frozen=True)
class Still:
    """A picture in base64, with its words. `dark` is its filter for a dark theme."""

    title: str
    png: str
    width: int
    alt: str
    text: str
    dark: str

    def html(self) -> str:
        note = _("This is a still picture. Run the cell in JupyterLab to move it.")
        style = escape(f"max-width:100%;--course-dark:{self.dark}").replace("&#x27;", "'")
        return (
            f'<div class="course-still"><p><b>{escape(self.title)}</b></p>'
            f'{DARK_STYLE}<img class="course-figure" src="data:image/png;base64,{self.png}" '
            f'width="{self.width}" alt="{escape(self.alt)}" style="{style}">'
            f"<p>{as_html(self.text)}</p><p><i>{escape(note)}</i></p></div>"
        )

    def data(self) -> dict[str, str]:
        plain = f"{self.title}\n{self.text}"
        return {"image/png": self.png, "text/html": self.html(), "text/plain": plain}

    def metadata(self) -> dict[str, object]:
        return {"image/png": {"alt": self.alt, "width": self.width}}


def packed(png: bytes) -> str:
    """In base64, and in 256 colours, which take a third of the room."""
    file = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").quantize().save(file, "png")
    return base64.b64encode(file.getvalue()).decode()

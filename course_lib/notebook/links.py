"""Markdown links to notebooks. A kit drops those to the assignments that it lacks."""

import posixpath
import re
from collections.abc import Callable, Container
from urllib.parse import unquote

from course_lib.notebook.cells import Cell, Notebook, text_of

# The lookahead is tried once for each link, so the time stays linear whatever a student types.
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\((?=[^()\s]*\.ipynb)(?=([^()#\s]*))[^()]*\)")


def unlinked(text: str, dropped: Callable[[str], bool] = lambda path: True) -> str:
    """The text with only the words of its links to notebooks: of all, or of those `dropped`."""
    return _LINK.sub(lambda link: link[1] if dropped(link[2]) else link[0], text)


def linked_from(name: str, notebook: Notebook) -> list[str]:
    """The notebooks that it links to. `name`, like them, is a path from the course's folder."""
    texts = (text_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return [_target(name, link[2]) for text in texts for link in _LINK.finditer(text)]


def among(name: str, notebook: Notebook, present: Container[str]) -> Notebook:
    """The notebook with no link to an assignment that is not there."""

    def absent(link: str) -> bool:
        target = _target(name, link)
        return bool(re.fullmatch(r"release/[^:]*\.ipynb", target)) and target not in present

    def shown(cell: Cell) -> Cell:
        is_text = cell["cell_type"] == "markdown"
        return cell | {"source": unlinked(text_of(cell), absent)} if is_text else cell

    return notebook | {"cells": [*map(shown, notebook["cells"])]}


def _target(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))

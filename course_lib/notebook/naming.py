"""The files of a folder that a notebook's code names or imports, or that its text links to."""

import ast
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from course_lib.kit.syntax import parse_cell

_LINKED = re.compile(
    r"""\]\(<?([^()<>\n]+?)(?:>|\s+"|\))|\b(?:src|href)=["']([^"'\n]+)|^\[.*\]: +(\S+)""",
    re.MULTILINE,
)
_RUN = re.compile(r"^[ \t]*%(?:run|load) +(?:-\w +)*(\S+)", re.MULTILINE)
_COMMAND = re.compile(r"^(?:[ \t]*|\w+ *= *)!(.*)", re.MULTILINE)
_TAKE_A_FOLDER = {"Path", "join", "listdir", "scandir", "walk"}
_WRITTEN = re.compile(
    r"""(?:\b(?:to_\w+|\w*save\w*|dump|imwrite)\((?:[^()"'\n]*, *)?["']([^"'\n]+)["']"""
    r"""|\bopen\(["']([^"'\n]+)["'], *(?:mode *= *)?["'][wx]|^%%(?:write)?file +(\S+)"""
    r"""|["']([^"'\n]+)["']\)\.write_)""",
    re.MULTILINE,
)
_ADDED_ENDINGS = ("", ".npy", ".npz", ".png")


def files_named(code: Iterable[str], texts: Iterable[str], folder: Path) -> set[Path]:
    """With all that the modules among them name in their turn. Some may be outside the folder."""
    links = (unquote("".join(groups)) for text in texts for groups in _LINKED.findall(text))
    names = [*map(glob.escape, links), *(name for source in code for name in _named_in(source))]
    found: set[Path] = set()
    for name in names:
        for path in _matching(name, folder) - found:
            found.add(path)
            if path.suffix == ".py" and path.is_relative_to(folder):
                names += _named_in(path.read_text("utf-8", "replace"))
    return found


def files_written(code: Iterable[str], folder: Path) -> set[Path]:
    """Those that this code makes, as far as it spells out their names."""
    names = ("".join(groups) for source in code for groups in _WRITTEN.findall(source))
    return {Path(os.path.normpath(folder / f"{n}{end}")) for n in names for end in _ADDED_ENDINGS}


def _named_in(code: str) -> Iterator[str]:
    """Patterns. A mere word that a folder also bears is not taken for it."""
    yield from map(glob.escape, _RUN.findall(code))
    yield from (glob.escape(word) for line in _COMMAND.findall(code) for word in line.split())
    for node in ast.walk(parse_cell(code) or ast.Pass()):
        match node:
            case ast.Constant(str(text)):
                yield "*".join(map(glob.escape, text.split("*")))
            case ast.JoinedStr(parts):
                texts = (
                    glob.escape(str(p.value)) if isinstance(p, ast.Constant) else "*" for p in parts
                )
                yield "".join(texts)
            case ast.Call(ast.Name(call) | ast.Attribute(attr=call), [ast.Constant(str(text)), *_]):
                yield from [f"{glob.escape(text)}/"] * (call in _TAKE_A_FOLDER and "." not in text)
            case ast.Import() | ast.ImportFrom():
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                yield from (m.split(".")[0] + end for m in modules for end in (".py", "/**/*.py"))


def _matching(pattern: str, folder: Path) -> set[Path]:
    if not re.fullmatch(r"(?:\.\.?/)*\w[^\0\n]{0,200}", pattern) or pattern.endswith("../"):
        return set()  # it would match anything, or is no path
    pattern += "**" * pattern.endswith("/")
    found = glob.glob(pattern, root_dir=folder, recursive=True)
    return {path for name in found if (path := Path(os.path.normpath(folder / name))).is_file()}

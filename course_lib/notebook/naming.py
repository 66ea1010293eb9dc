"""The files of a folder that a notebook's code names or imports, or that its text speaks of."""

import ast
import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import TypeGuard
from urllib.parse import unquote

from course_lib.kit.syntax import parse_cell

_LINKED = re.compile(
    r"""\]\(<?([^()<>\n]+?)(?:>|\s+"|\))|\b(?:src|href)=["']([^"'\n]+)|^\[.*\]: +(\S+)""",
    re.MULTILINE,
)
_RUN = re.compile(r"""^[ \t]*(?:%run|(?:# *)?%load) +(?:-\w +)*(?:["'](.+?)["']|(\S+))""", re.M)
_COMMAND = re.compile(r"^(?:[ \t]*|\w+ *= *)!(.*)", re.MULTILINE)
_WRITEFILE = re.compile(r"^%%(?:write)?file +(\S+)", re.MULTILINE)
_TAKE_A_FOLDER = {"Path", "listdir", "scandir", "walk"}
_WRITERS = re.compile(
    r"to_(?:csv|json|excel|pickle|parquet|feather|hdf|html|latex|markdown|netcdf|stata|xml)"
    r"|tofile|\w*save\w*|dump|imwrite"
)
_ADDED_ENDINGS = ("", ".npy", ".npz", ".png")
_FOLDER = "(?i:folder|directory|dossier|répertoire)"
_HOLE = "\0"  # stands for a part of a text that only a run would tell
_MOST_VALUES = 50
Values = Mapping[str, list[str]]  # the texts that a variable is given


@dataclass
class Named:
    """The files that some code may use, by how sure that is. Some may be outside the folder."""

    spelled: set[Path] = field(default_factory=set)
    listed: set[Path] = field(default_factory=set)  # with their folder, or by a `*`
    guessed: list[set[Path]] = field(default_factory=list)  # for each name that has a hole
    vague: set[Path] = field(default_factory=set)  # only the end of their name is known
    indirect: set[Path] = field(default_factory=set)  # by the modules among all these, in turn

    @property
    def likely(self) -> set[Path]:
        return self.spelled.union(self.listed, self.indirect, *self.guessed)


def named_by(code: Iterable[str], texts: Iterable[str], folder: Path) -> Named:
    """Of a text, only the links count."""
    links = [unquote("".join(groups)) for text in texts for groups in _LINKED.findall(text)]
    named, read = _sorted_out([*links, *_names_in([*code])], folder), set[Path]()
    while modules := {p for p in named.likely - read if p.suffix == ".py"}:
        read |= modules
        for path in (p for p in modules if p.is_relative_to(folder)):
            names = [*_names_in([path.read_text("utf-8", "replace")])]
            for more in (_sorted_out(names, start) for start in {folder, path.parent}):
                named.indirect |= more.likely
                named.vague |= more.vague
    return named


def files_named(code: Iterable[str], texts: Iterable[str], folder: Path) -> set[Path]:
    return named_by(code, texts, folder).likely


def files_mentioned(texts: Iterable[str], files: Mapping[str, Path]) -> set[Path]:
    """Those whose name stands in these texts, with or without its folders."""
    text = "\n".join(texts)
    names = {p: re.escape(p.name) for p in files.values() if p.suffix and p.name in text}
    return {p for p, name in names.items() if re.search(rf"(?<![\w.-]){name}(?!\.?[\w-])", text)}


def folders_mentioned(texts: Iterable[str], files: Mapping[str, Path]) -> set[Path]:
    """The files of the folders that these texts call one. A mere word is not taken for it."""
    text = re.sub(r"""[`*"'«»“”]""", "", "\n".join(texts))
    forms = rf"([\w./-]+)/(?![\w{{<])|([\w./-]+) +{_FOLDER}|{_FOLDER} +([\w./-]*\w)"
    said = {"".join(found).removeprefix("./") + "/" for found in re.findall(forms, text)}
    return {path for name, path in files.items() if name.startswith((*said,))}


def files_written(code: Iterable[str], folder: Path) -> tuple[set[Path], bool]:
    """Those that this code makes, and whether it makes others, whose names only a run tells."""
    sources = [*code]
    trees = [tree for tree in map(parse_cell, sources) if tree]
    values, nodes = _values(trees), (node for tree in trees for node in ast.walk(tree))
    names = [name for source in sources for name in _WRITEFILE.findall(source)]
    for places in filter(None, map(_written_by, nodes)):
        texts = [text for place in places for text in _texts(place, values)]
        names += [text for text in texts if text != _HOLE] or [_HOLE]
    made = _sorted_out([name + end for name in names for end in _ADDED_ENDINGS], folder)
    return made.spelled.union(*made.guessed), any(name.startswith(_HOLE) for name in names)


def _written_by(node: ast.AST) -> list[ast.expr]:
    """Where the name of the file may be, if this is a call that makes one."""
    match node:
        case ast.Call(ast.Attribute(path, "write_text" | "write_bytes")):
            return [path]
        case ast.Call(ast.Name(call) | ast.Attribute(attr=call) as function, given, keywords):
            words = (one.value for one in [*given, *(k.value for k in keywords)] if _is_text(one))
            if call == "open" and any(re.fullmatch(r"[wx][bt+]*", str(word)) for word in words):
                return [*given[:1], *([function.value] if hasattr(function, "value") else [])]
            if _WRITERS.fullmatch(call):
                return [*given[:2], *(k.value for k in keywords if k.arg and "path" in k.arg)]
    return []


def _is_text(node: ast.AST) -> TypeGuard[ast.Constant]:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _values(trees: list[ast.Module]) -> Values:
    values = defaultdict[str, list[str]](list)
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Assign([ast.Name(name)], value):
                values[name] = [*dict.fromkeys(values[name] + _texts(value, values))]
    return values


def _texts(node: ast.AST, values: Values) -> list[str]:
    """What an expression may be, as a text or a path."""

    def joined(parts: list[ast.expr], between: str) -> list[str]:
        choices = product(*(_texts(part, values) for part in parts))
        return [between.join(choice)[:300] for choice in islice(choices, _MOST_VALUES)]

    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.Name(name):
            return values.get(name) or [_HOLE]
        case ast.FormattedValue(value):
            return _texts(value, values)
        case ast.JoinedStr(parts):
            return joined(parts, "")
        case ast.BinOp(left, ast.Add() | ast.Div() as sign, right):
            return joined([left, right], "/" * isinstance(sign, ast.Div))
        case ast.BinOp(form, ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
            gaps = r"%(?:\(\w+\))?[\d.]*[a-z]|\{[^{}]*\}"
            return [re.sub(gaps, _HOLE, text) for text in _texts(form, values)]
        case ast.Call(ast.Name("Path" | "join") | ast.Attribute(attr="Path" | "join"), parts):
            return joined(parts, "/")
    return [_HOLE]


def _names_in(code: list[str]) -> Iterator[str]:
    trees = [tree for tree in map(parse_cell, code) if tree]
    for source in code:
        scripts = ("".join(groups) for groups in _RUN.findall(source))
        yield from (script + end for script in scripts for end in ("", ".py"))
        yield from (word for line in _COMMAND.findall(source) for word in line.split())
    values, parts = _values(trees), set[ast.AST]()
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Import() | ast.ImportFrom():
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                yield from (m.split(".")[0] + end for m in modules for end in (".py", "/**/*.py"))
            case ast.Call(ast.Name(call) | ast.Attribute(attr=call), [first, *_]) if (
                call in _TAKE_A_FOLDER and node not in parts
            ):
                yield from (f"{text}/" for text in _texts(first, values) if "." not in text)
        if (texts := _texts(node, values)) != [_HOLE]:
            parts.update(ast.iter_child_nodes(node))  # "cases/" is not named by f"cases/{n}.txt"
            yield from texts * (node not in parts)


def _sorted_out(names: list[str], folder: Path) -> Named:
    named = Named()
    for name in dict.fromkeys(re.sub(f"{_HOLE}+", _HOLE, name) for name in names):
        if name.startswith((_HOLE, "*")) and re.search(r"\w", name):
            named.vague |= _matching(name, folder)
        name = re.sub(f"^(?:{_HOLE}/?)+", "", name)  # it may be the folder's own path
        if not re.match(r"(?:\.\.?/)*\w", name) or name.endswith("../"):
            continue  # it would match anything, or is no path
        if _HOLE in name:
            named.guessed.append(_matching(name, folder))
        elif "*" in name or name.endswith("/"):
            named.listed |= _matching(name, folder)
        else:
            named.spelled |= _matching(name, folder)
    return named


def _matching(name: str, folder: Path) -> set[Path]:
    if "\n" in name or len(name) > 200:
        return set()
    name = re.sub(f"/{_HOLE}?$", "/**", name).replace(_HOLE, "*")
    pattern = "*".join(map(glob.escape, name.split("*")))
    found = glob.glob(pattern, root_dir=folder, recursive=True)
    return {path for one in found if (path := Path(os.path.normpath(folder / one))).is_file()}

"""Parse code in silence, from any thread."""

import ast
import re
import threading
import warnings
from contextlib import suppress

_MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[A-Za-z]|!(?!=)).*$", re.MULTILINE)
_CELL_MAGIC = re.compile(r"\s*(%%(?!(?:time|capture|prun|debug)\b)\w+)")
_PARSING = threading.Lock()  # some versions of Python 3.11 cannot parse in two threads at once


def parse(source: str) -> ast.Module | None:
    try:
        with _PARSING, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="<cell>")
            return ast.parse(source, "<cell>")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def without_magics(source: str) -> str:
    """With `pass` on each line that is IPython's."""
    return _MAGIC.sub(r"\1pass", source)


def isolating_magic(source: str) -> str:
    """Its cell magic, as `%%timeit`, unless that is known to keep what the cell defines."""
    return found[1] if (found := _CELL_MAGIC.match(source)) else ""


def without_comments(source: str) -> str:
    """Nor docstrings. For a look at its words: the result may not be code."""
    return re.sub(r'(?s)""".*?"""|#[^\n]*', "", source)


def parse_cell(source: str) -> ast.Module | None:
    return parse(source) or parse(without_magics(source))


def as_python(source: str) -> str:
    """The cell itself if it can be parsed, else what IPython makes of its prompts and its `f?`."""
    if parse_cell(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    blanks = len(source) - len(source.lstrip("\n"))
    with suppress(Exception):  # its tokenizer fails in several ways
        return "\n" * blanks + str(TransformerManager().transform_cell(source))
    return source


def names_in(node: ast.AST, context: type[ast.expr_context]) -> list[str]:
    """Those that it reads (`ast.Load`) or sets (`ast.Store`), once each."""
    found = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context))
    return list(dict.fromkeys(name.id for name in found))


def gist(part: object) -> str:
    """Of a tree, less its layout and docstrings. Unlike `ast.dump`, it is alike in each Python."""
    if isinstance(part, list):
        return f"[{','.join(map(gist, part))}]"
    if not isinstance(part, ast.AST):
        return ascii(part)
    fields = dict(ast.iter_fields(part))
    if isinstance(part, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(part):
        fields["body"] = part.body[1:]
    told = (f"{name}={gist(value)}" for name, value in fields.items() if value not in (None, []))
    with suppress(RecursionError):  # hundreds of terms in one sum
        return f"{type(part).__name__}({','.join(told)})"
    return "..."


def cell_gist(source: str) -> str:
    return gist(tree.body) if (tree := parse_cell(source)) else source

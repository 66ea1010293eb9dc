"""A cell's code without the lines that only set the notebook up."""

import ast
import re

from course_lib.kit.syntax import parse_cell

_SETTING = re.compile(r"\s*[%!](?:matplotlib|config|load_ext|reload_ext|autoreload|pip|conda)\b")


def worth_showing(source: str, moves: bool) -> str:
    """`moves` says that the cell shows a quiz or an explorer: a bare call is then of no interest.

    A cell that was only such lines, with their comments, leaves nothing.
    """
    lines = source.split("\n")
    tree = parse_cell(source)
    statements = tree.body if tree else []
    idle = [s for s in statements if _sets_up(s) or _SETTING.match(lines[s.lineno - 1])]
    rest = [s for s in statements if s not in idle]
    if statements and all(moves and _is_call(statement) for statement in rest):
        return ""
    dropped = {number for s in idle for number in _lines(s)} - {n for s in rest for n in _lines(s)}
    kept = "\n".join(line for number, line in enumerate(lines, 1) if number not in dropped)
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n").rstrip()


def _lines(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)


def _sets_up(statement: ast.stmt) -> bool:
    is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
    return is_import or (_is_call(statement) and ast.unparse(statement).startswith("sys.path."))


def _is_call(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)

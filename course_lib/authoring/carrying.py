"""Write out an instructor's predicate or picture, so that it runs where their file is not."""

import ast
import inspect
from pathlib import Path

from course_lib.kit.carried import CARRIED
from course_lib.kit.inspection import Function
from course_lib.kit.syntax import parse
from course_lib.notebook.borrowing import needs, touched_by
from course_lib.notebook.statements import statements


def carried_code(function: Function, file: Path) -> str:
    """Its source, after that of all that it uses in its file. Raises ValueError."""
    code = getattr(function, "__code__", None)
    if not code or code.co_filename != str(file) or code.co_freevars:
        raise ValueError(
            f"{getattr(function, '__name__', function)} goes out with the notebook, so it must be "
            "written in this file, and use no variable of a function around it"
        )
    text = file.read_text("utf-8-sig")
    node = next(node for node in ast.walk(parse(text) or ast.Pass()) if _is_of(node, function))
    if isinstance(node, ast.FunctionDef):
        own = f"{ast.unparse(node)}\n{CARRIED} = {node.name}"
    else:
        own = f"{CARRIED} = {ast.unparse(node)}"
    # The file's exercises bear the names of the student's functions, which are not there.
    every = [s for s in statements(text) if not s.source.startswith("@")]
    parameters = inspect.signature(function).parameters
    used = needs(statements(own)[0].reads - {*parameters}, every) - {function.__name__}
    above = [s for s in every if touched_by(s) & used and "course_lib.authoring" not in s.source]
    return "\n".join([*(statement.source for statement in above), own])


def _is_of(node: ast.AST, function: Function) -> bool:
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return False
    code = function.__code__
    if node.lineno != code.co_firstlineno or getattr(node, "name", "<lambda>") != code.co_name:
        return False
    starts = [(line, at) for line, _, at, end in code.co_positions() if line and at and end]
    first, last = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return all(first <= start <= last for start in starts)  # a line may have two lambdas

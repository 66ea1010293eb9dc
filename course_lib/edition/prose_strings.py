"""Tell the string literals that people read from those that code depends on."""

import ast
import re
from collections.abc import Collection, Iterator

from course_lib.edition.verbatim import has_words

Text = ast.Constant | ast.JoinedStr

# Calls whose positional arguments are names, keys or settings.
CODE_CALLS = {
    *("check", "ready", "score", "quiz", "recap", "exercise", "OneOf", "Steps"),
    *("getattr", "hasattr", "get", "Path", "open", "savefig", "imsave"),
    *("astype", "dtype", "finfo", "iinfo", "einsum", "simplefilter", "filterwarnings"),
    *("split", "strip", "replace", "startswith", "endswith"),
    *("plot", "semilogx", "semilogy", "loglog", "axis", "set_aspect"),
    *("xscale", "yscale", "set_xscale", "set_yscale"),
}
# Calls in which a single word is a variable's name or a letter to choose.
QUIZ_CALLS = {"TrueFalse", "Number", "Choice"}
# A single word given by keyword is a setting (`color="red"`), except with these.
PROSE_KEYWORD = re.compile("label|title|name|description|text|caption|legend|unit")
CODE_KEYWORDS = {"loc", "needs", "forbid"}
CHOOSES_WORDS = re.compile(r"\{'[^']*' if ")  # as in f"{'right' if good else 'wrong'}"


def is_text(node: ast.AST) -> bool:
    is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_string or isinstance(node, ast.JoinedStr)


def text_of(node: ast.AST) -> str:
    """A literal's value; for an f-string, what stands between its quotes."""
    if isinstance(node, ast.JoinedStr):
        return "".join(
            str(part.value).replace("{", "{{").replace("}", "}}")
            if isinstance(part, ast.Constant)
            else text_of(part)
            for part in node.values
        )
    if isinstance(node, ast.FormattedValue):
        conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
        style = f":{text_of(node.format_spec)}" if node.format_spec else ""
        return f"{{{ast.unparse(node.value)}{conversion}{style}}}"
    assert isinstance(node, ast.Constant)
    return str(node.value)


def keys_in(tree: ast.AST) -> set[str]:
    """The strings that this code looks up or compares with. They stay English wherever they are."""
    places: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            places.append(node.slice)
        elif isinstance(node, ast.Compare):
            for side in (node.left, *node.comparators):
                places += getattr(side, "elts", [side])
    return {text_of(place) for place in places if is_text(place)}


def prose_strings(node: ast.AST, keys: Collection[str], setting: bool = False) -> Iterator[Text]:
    """The literals under this node that are written for people, docstrings included."""
    if isinstance(node, Text):
        if is_text(node) and text_of(node) not in keys and _reads_as_prose(text_of(node), setting):
            yield node
        return
    if isinstance(node, ast.keyword):
        setting = not PROSE_KEYWORD.search(node.arg or "")
    elif isinstance(node, ast.Call):
        setting = _called(node) in QUIZ_CALLS
    for child in _children_with_prose(node):
        yield from prose_strings(child, keys, setting)


def _reads_as_prose(text: str, setting: bool) -> bool:
    if re.search(r"\s", text):
        return has_words(text) or bool(CHOOSES_WORDS.search(text))
    is_name = re.search(r"\w[_./:]\w|^#", re.sub(r"\{.*?\}", "0", text))
    return has_words(text) and not is_name and not setting


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", None) or getattr(function, "attr", "")


def _children_with_prose(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.FunctionDef) and "mistake" in map(_called, node.decorator_list):
        # A known mistake must behave as it does in English, down to what it raises.
        return [*node.decorator_list, *node.body[: ast.get_docstring(node) is not None]]
    if isinstance(node, ast.Call):
        keywords = [keyword for keyword in node.keywords if keyword.arg not in CODE_KEYWORDS]
        if _called(node) == "record":
            return []
        if _called(node) in CODE_CALLS or _called(node).startswith("explore_"):
            calls = [argument for argument in node.args if isinstance(argument, ast.Call)]
            return [node.func, *calls, *keywords]
        if _called(node) == "Case":
            return [*node.args[:1]]
        return [node.func, *node.args, *keywords]
    return list(ast.iter_child_nodes(node))

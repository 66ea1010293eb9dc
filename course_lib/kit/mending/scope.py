"""The words that an edit may use, which are the student's own."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from course_lib.kit.mending.program import Program, ends_of, text_of, tree_of
from course_lib.kit.syntax import names_in

Change = tuple[str, int, str]  # the sort, the rank, and the new text


class Setting(NamedTuple):
    """All that the edits know of an exercise."""

    needs: tuple[str, ...]
    arrays: bool
    truths: bool = False  # its results are True or False
    texts: bool = False  # it is given some
    tables: bool = False


class Scope(NamedTuple):
    """What an edit may draw on: the student's own names and numbers."""

    parameters: tuple[str, ...]
    variables: tuple[str, ...]  # the parameters too
    counters: tuple[str, ...]  # those that a loop sets
    constants: tuple[str, ...]
    functions: tuple[str, ...]  # those of the cell, and of the exercises that it builds on
    arrays: bool  # the function is given numpy arrays, or uses numpy
    truths: bool
    texts: bool = False
    tables: bool = False

    @property
    def usual(self) -> tuple[str, ...]:
        """The results of a special case."""
        plain = ("0", "1", "[]", "''", "()", "False", "True", *("{}", "None") * self.texts)
        return ("False", "True") if self.truths else plain


@lru_cache(maxsize=64)
def scopes_of(program: Program, setting: Setting) -> list[Scope]:
    """For each line, that of its function. A method's variables take in the class's `self.x`."""
    scopes: list[Scope] = []
    heads = (line.text for line in program if line.text.startswith("def "))
    own = [head[4:].partition("(")[0] for head in heads if "(self" not in head]
    members = dict.fromkeys(re.findall(r"\bself\.\w+\b(?!\()", text_of(program)))
    while (start := len(scopes)) < len(program):
        end = start + 1 if program[start].text.startswith("class ") else ends_of(program)[start]
        texts = [line.text for line in program[start:end]]
        scope = _scope(texts, (*own, *setting.needs), setting)
        if scope.parameters[:1] == ("self",):
            variables = (*scope.variables[1:], *[*members][:8])
            scope = scope._replace(parameters=scope.parameters[1:], variables=variables)
        scopes += [scope] * len(texts)
    return scopes


def _scope(texts: list[str], functions: tuple[str, ...], setting: Setting) -> Scope:
    parameters, variables, counters, constants = (
        tuple(dict.fromkeys(name for names in column for name in names))
        for column in zip(*map(_words, texts), strict=True)
    )
    return Scope(parameters, variables[:16], counters[:4], constants[:6], functions, *setting[1:])


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[list[str], ...]:
    """What a line adds to each list of a `Scope`."""
    if not (tree := tree_of(text)):
        return [], [], [], []
    nodes = list(ast.walk(tree))
    arguments = [node.arg for node in nodes if isinstance(node, ast.arg)]
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return (
        arguments if isinstance(tree, ast.FunctionDef) else [],
        [name for name in arguments + names_in(tree, ast.Store) if name != "_"],
        [name for loop in loops for name in names_in(loop, ast.Store) if name != "_"],
        [repr(value) for value in values if value not in (0, 1, None) and len(repr(value)) < 8],
    )

"""Run a program line by line, and count its steps.

Each line is compiled once, so trying an edit costs one line and trying a pair costs none. Counting
stops an endless candidate, and bounds the search, with no clock. Scopes are simpler here than in
Python, so what passes is then run by Python itself.
"""

import ast
import builtins
import re
from functools import cache, lru_cache
from types import CodeType
from typing import Any, NamedTuple

from course_lib.kit.inspection import Function, Names
from course_lib.kit.mending.bounds import EDITED, TOOLS, Checked, Overrun, room_after
from course_lib.kit.mending.program import Program, ends_of, keyword_of, text_of, tree_of
from course_lib.kit.syntax import names_in

_DEEPEST = 60  # calls within calls
_BREAK, _CONTINUE = ["break"], ["continue"]
_KEYWORDS = "class def if elif else while for with try except finally return break continue".split()


class Step(NamedTuple):
    word: str  # the line's keyword, or ""
    code: Any
    target: Any = None  # what a `for` or a definition sets: a name, or code that sets several


@lru_cache(maxsize=50_000)
def _step(text: str, arrays: bool) -> Step:
    def compiled(text: str, mode: str) -> CodeType:
        may_grow = "*" in text and not arrays  # numpy's products do not
        # Python 3.11 corrupts its memory on a `str.strip()` that has run often; not in this form.
        text = re.sub(r"(\.\w+)\(\)", r"\1(*())", text)
        if not may_grow:
            return compile(text, "<edit>", mode, dont_inherit=True)
        tree = ast.fix_missing_locations(Checked().visit(ast.parse(text, mode=mode)))
        return compile(tree, "<edit>", mode, dont_inherit=True)

    word = keyword_of(text)
    rest = text[len(word) :].strip().removesuffix(":")
    if word not in _KEYWORDS:
        return Step("", compiled(text, "exec"))
    if word == "def":
        return Step(word, compiled(f"{text} return locals()", "exec"), rest.partition("(")[0])
    if word == "class":
        name, _, bases = rest.partition("(")
        return Step(word, compiled(f"[{bases.removesuffix(')')}]", "eval"), name)
    if word == "for":
        target, _, items = rest.partition(" in ")
        setter = target if target.isidentifier() else compiled(f"{target} = _item", "exec")
        return Step(word, compiled(items, "eval"), setter)
    if word in ("with", "except"):
        rest, _, target = rest.partition(" as ")
        return Step(word, compiled(rest or "Exception", "eval"), target)
    return Step(word, compiled(rest or "None", "eval"))


def _sets(text: str, name: str) -> bool:
    return (
        name in text and (tree := tree_of(text)) is not None and name in names_in(tree, ast.Store)
    )


class Interpreter:
    """Runs one program at a time, among these global names."""

    def __init__(self, names: Names, program: Program, largest: int, arrays: bool) -> None:
        """For this program and its edits. No value may grow past `largest` items."""
        swells = re.search(r"\.(replace|join)\(", text_of(program))  # these can square a size
        self._largest, self._arrays = largest, arrays
        self._between_looks = 0 if swells else 8
        tools = vars(builtins) | TOOLS | {"print": lambda *_, **__: None}
        self._hiding = [n for n in {**tools, **names} if any(_sets(x.text, n) for x in program)]

        @cache
        def without(hidden: frozenset[str]) -> Names:
            own, python = ({n: v for n, v in d.items() if n not in hidden} for d in (names, tools))
            return own | {"__builtins__": python}

        self._without = without
        self.left = 0  # steps
        self.ran: list[int] = []  # the lines, as they come

    def load(self, program: Program) -> None:
        self._steps = [_step(line[1], self._arrays) for line in program]
        self._ends = ends_of(program)
        hidden = (name for name in self._hiding if any(_sets(x[1], name) for x in program))
        self.names = self._without(frozenset(hidden))

    def function(self, name: str, steps: int) -> Function:
        """Run the definitions. What is returned may take so many steps, in all its calls."""
        self.left, self.ran, self._depth, names = steps, [], 0, dict(self.names)
        self._look_at = steps - self._between_looks
        self._block(0, len(self._steps), names)
        self.globals = names
        return names[name]

    def _block(self, index: int, end: int, names: Names) -> list[Any] | None:
        """None at its end, `_BREAK`, `_CONTINUE`, or a list of the value that is returned."""
        steps, ends, note = self._steps, self._ends, self.ran.append
        otherwise = False  # an `elif` or an `else` would have its turn
        while index < end:
            word, code, target = steps[index]
            after, leaving = ends[index], None
            if not word:
                note(index)
                exec(code, names)
            elif word == "if" or (word == "elif" and otherwise):
                note(index)
                if not (otherwise := not eval(code, names)):
                    leaving = self._block(index + 1, after, names)
            elif word == "return":
                note(index)
                return [eval(code, names)]
            elif word in ("for", "while"):
                note(index)
                leaving = self._loop(index, names)
                otherwise, leaving = leaving is None, None if leaving is _BREAK else leaving
            elif word in ("break", "continue"):
                note(index)
                return _BREAK if word == "break" else _CONTINUE
            elif word == "def":
                note(index)
                exec(code, names)
                names[target] = self._defined(index, names[target], names)
            elif word == "class":
                names[target] = self._class(index, names)
            elif word == "finally" or (word == "else" and otherwise):
                leaving = self._block(index + 1, after, names)
            elif word == "with":
                with eval(code, names) as names[target]:
                    leaving = self._block(index + 1, after, names)
            elif word == "try":
                otherwise, leaving = self._try(index, names)
            if leaving:
                return leaving
            index = after
        return None

    def _loop(self, index: int, names: Names) -> list[Any] | None:
        (word, code, target), end = self._steps[index], self._ends[index]
        turns = eval(code, names) if word == "for" else iter(lambda: not eval(code, names), True)
        for item in turns:
            if type(target) is str:
                names[target] = item
            elif target:
                names["_item"] = item
                exec(target, names)
            self._count(names)
            leaving = self._block(index + 1, end, names)
            if self._arrays and self._has_a_knot(names):
                raise Overrun
            if leaving and leaving is not _CONTINUE:
                return leaving
        return None

    def _count(self, names: Names) -> None:
        """One turn of a loop, or one call. Few are needed to double a value out of all bounds."""
        self.left -= 1
        if self.left < self._look_at:
            self._look_at = max(self.left - self._between_looks, 0)
            own = [value for name, value in names.items() if name not in self.names]
            if self.left < 0 or room_after(own, self._largest) < 0:
                raise Overrun

    def _has_a_knot(self, names: Names) -> bool:
        """Numpy never returns from a list that holds itself twice."""
        return room_after([v for v in names.values() if type(v) is list], self._largest) < 0

    def _try(self, index: int, names: Names) -> tuple[bool, list[Any] | None]:
        try:
            return True, self._block(index + 1, self._ends[index], names)
        except Exception as error:
            while (index := self._ends[index]) < len(self._steps):
                word, code, target = self._steps[index]
                if word != "except":
                    break
                if isinstance(error, eval(code, names)):
                    names[target] = error
                    return False, self._block(index + 1, self._ends[index], names)
            raise

    def _class(self, index: int, names: Names) -> type:
        (_, bases, name), end, members = self._steps[index], self._ends[index], Names()
        index += 1
        while index < end:
            word, code, target = self._steps[index]
            if word not in ("", "def"):
                raise SyntaxError("only methods and values are followed in a class")
            self.ran.append(index)
            exec(code, names, members)
            if word:
                members[target] = self._defined(index, members[target], names)
            index = self._ends[index]
        return type(name, (*eval(bases, names),), members | {"__module__": EDITED})

    def _defined(self, index: int, bind: Function, outer: Names) -> Function:
        def function(*arguments: object, **keywords: object) -> object:
            if self._depth > _DEEPEST:
                raise Overrun
            self._count(names := {**outer, **bind(*arguments, **keywords)})
            self._depth += 1
            try:
                return (self._block(index + 1, self._ends[index], names) or [None])[0]
            finally:
                self._depth -= 1

        return function

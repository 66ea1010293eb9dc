"""Read a quiz's answers from the text of their cell, which need not be valid Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from symtable import symtable

from course_lib.kit import figures
from course_lib.kit.calls import Answers, Namespace
from course_lib.kit.cases import Item, Quiz
from course_lib.kit.i18n import _
from course_lib.kit.inspection import Names
from course_lib.kit.readings import Reading, read, style_of

_LONGEST_CELL = 20_000  # characters; a longer one is left to Python
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*(?:(?::[^=\n]*)?=(?!=)|[≈:])(.*)", re.DOTALL)
_NO_ANSWER = re.compile(r"#|(?:import|from \S+ import|raise) |pass$|check\(|%\w")
_BLOCK = re.compile(r"(?:if|for|while|with|try|def|class)\b|@")
_GOES_ON = re.compile(r"\s|(?:else|elif|except|finally)\b")
_TYPOGRAPHY = str.maketrans("“”„«»‘’`−–\xa0\u202f", '"""""\'\'\'--  ')


@dataclass(frozen=True)
class TypedLine:
    """One statement of the cell."""

    text: str  # as typed
    python: str
    name: str = ""  # the answer that it sets
    question: str = ""  # the comments above it
    reading: Reading | None = None  # None: only running it can tell
    fallback: Reading = Reading()  # should running it fail


@dataclass(frozen=True)
class TypedCell:
    """The answer cell of a quiz."""

    quiz: Quiz
    lines: tuple[TypedLine, ...]
    strays: tuple[str, ...] = ()  # what the student wrote there that no answer accounts for

    @property
    def python(self) -> str:
        return "\n".join(line.python for line in self.lines)

    def written(self, name: str) -> Reading | None:
        """The answer, if the text alone gives it."""
        last = next((line for line in self.lines[::-1] if _mentions(line.python, name)), None)
        return last.reading if last and last.name == name else None

    def readings(self, answers: Answers) -> dict[str, Reading]:
        """`answers` has just run `python`."""
        return {
            item.name: self._doubted(item, self.written(item.name) or self._computed(item, answers))
            for item in self.quiz.items
        }

    def _doubted(self, item: Item, reading: Reading) -> Reading:
        """Stray text may be the answer."""
        others = [read(item, text) for text in self.strays]
        guesses = (guess for other in others for guess in (other.value, *other.guesses))
        unsure = reading.unsure or (reading.value is None and any(one.unsure for one in others))
        return replace(reading, guesses=(*reading.guesses, *guesses), unsure=unsure)

    def _computed(self, item: Item, answers: Answers) -> Reading:
        line = next(
            (line for line in self.lines[::-1] if line.name == item.name), TypedLine("", "")
        )
        reading = read(item, answers.value(item.name), line.question)
        if line.reading:  # and lines further down use it, or change it
            return line.reading if reading.value in (None, line.reading.value) else reading
        if line.text and reading.blank:
            problem = _("Python cannot work this line out. Type the value itself.")
            reading = replace(line.fallback, value=None, problem=problem)
        steps = (other.text for other in self.lines if other is line or not other.name)
        comma = any(re.search(r"\d,\d", step) for step in steps if not step.startswith("#"))
        computed = re.search(r"=.*[a-z*/^]", line.text)
        unsure = reading.unsure or bool(reading.problem and comma and computed)
        return replace(reading, unsure=unsure)


def typed_cell(quiz: Quiz, source: str, released: str = "") -> TypedCell:
    """A `None` that is left beside an answer does not undo it."""
    if len(source) > _LONGEST_CELL:
        return TypedCell(quiz, (TypedLine(source, source),))
    items, question = {item.name: item for item in quiz.items}, ""
    lines: list[TypedLine] = []
    for text in _statements(source.replace("\r\n", "\n"), set(items)):
        found = _ASSIGNMENT.match(text)
        if text.startswith("#"):
            question += text
        elif found and found[1] in items:
            line = _line(items[found[1]], text, found[2], question, source)
            answered = any(other.name == line.name for other in lines)
            lines += [] if answered and line.reading == Reading() else [line]
            question = question if line.reading == Reading() and not answered else ""
        else:
            lines.append(TypedLine(text, text))
    if bare := _bare_answer(quiz, lines, source):
        lines.append(bare)
    return TypedCell(quiz, (*lines,), tuple(_strays(lines, set(items), released)))


def _bare_answer(quiz: Quiz, lines: list[TypedLine], source: str) -> TypedLine | None:
    """A value alone, in a cell that asks for one."""
    said = [one.text for one in lines if one.reading != Reading() and not one.text.startswith("#")]
    if len(quiz.items) != 1 or len(said) != 1 or _ASSIGNMENT.match(said[0]):
        return None
    item, question = quiz.items[0], "".join(re.findall("(?m)^#.*", source))
    line = _line(item, f"{item.name} = {said[0]}", said[0], question, source)
    return line if line.reading and line.reading.value is not None else None


def _strays(lines: list[TypedLine], names: set[str], released: str) -> Iterator[str]:
    """Each without the names that it begins with, so that `mes = 4` and `print(4)` are `4`."""
    answers = "\n".join(line.text for line in lines if line.name)
    used = set(re.findall(r"\b[^\W\d]\w*", answers)) - names
    given = {text.strip() for text in _statements(released, names)}
    idle = re.compile(rf"\b(?:print|{'|'.join(names)})\b")
    for line in reversed(lines):
        if line.name or line.text.strip() in given or _NO_ANSWER.match(line.text):
            continue
        if used.intersection(re.findall(r"(?<=def )\w+|\w+(?= *[-+*/]?=)", line.text)):
            used.update(set(re.findall(r"\b[^\W\d]\w*", line.text)) - names)
        else:
            found = _ASSIGNMENT.match(line.text)
            yield idle.sub("", found[2] if found else line.text).strip("= ")


def completed(quiz: Quiz, source: str, others: list[str]) -> str:
    """The cell, and for each answer that it leaves blank, the last that other cells give."""

    def answered(source: str) -> dict[str, str]:
        lines = typed_cell(quiz, source).lines
        return {line.name: line.text for line in lines if line.name and line.reading != Reading()}

    found = {n: t for cell in others if names_typed(quiz, cell) for n, t in answered(cell).items()}
    for line in typed_cell(quiz, source).lines if found else ():
        if line.reading != Reading() and not line.text.startswith("#"):
            found = {name: text for name, text in found.items() if not _mentions(line.text, name)}
    return "\n".join([source, *found.values()])


def names_typed(quiz: Quiz, source: str) -> set[str]:
    return {i.name for i in quiz.items if re.search(rf"(?m)^\s*{i.name}\s*[=≈:](?!=)", source)}


def read_here(quiz: Quiz, source: str, names: Names) -> dict[str, Reading]:
    """In the student's own kernel. What must be computed is, on a copy of their names."""
    typed, copy = typed_cell(quiz, source), Namespace(dict(names))
    if not all(typed.written(item.name) for item in quiz.items):
        for line in typed.lines:
            if copy.execute(line.python).failure == "slow":
                return typed.readings(Namespace(names))
    return typed.readings(copy)


def _line(item: Item, text: str, value: str, question: str, source: str) -> TypedLine:
    bare = " ".join(re.sub("#.*", "", value).translate(_TYPOGRAPHY).split()).rstrip("; ")
    *steps, result = re.split("(?<![<>=!])[=≈](?!=)", bare)
    if steps and result and not _is_python(f"{item.name} = {bare}"):  # `16/4 = 4`
        line, exact = _line(item, text, result, question, source), read(item, steps[0], question)
        if not line.reading:
            return replace(line, fallback=read(item, bare, question))
        guesses = (*line.reading.guesses, exact.value)  # `2/3 ≈ 0.7`
        return replace(line, reading=replace(line.reading, guesses=guesses))
    if item.form == "number" and not item.size and re.search(r"[*^×÷+]|[\d)] ?[-/x]", bare):
        value = figures.arithmetic(figures.plainly(bare), style_of(question))
    quoted = re.fullmatch(r"""["']+([^"']*)["']*|(?:None|\.\.\.)?""", bare)
    reading = read(item, quoted[1] if quoted else bare, question)
    is_variable = bare.isidentifier() and re.search(rf"(?m)^\s*{bare}\s*=", source)
    figures_alone = reading.guesses and re.fullmatch(r"[-\d.,\[\]() ]+", bare) and "," in bare
    code = f"{item.name} = {value.strip()}"
    if (is_variable or (reading.problem and not (quoted or figures_alone))) and _is_python(code):
        code = code if _mentions(value, item.name) else f"{item.name} = None\n{code}"
        return TypedLine(text, code, item.name, question, fallback=reading)
    return TypedLine(text, f"{item.name} = {_constant(reading)!r}", item.name, question, reading)


def _constant(reading: Reading) -> object:
    """A whole number stays one, for the cells that count or index with it."""
    if isinstance(reading.value, list):
        return [_constant(Reading(part)) for part in reading.value]
    value = reading.value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _mentions(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", code))


def _is_python(code: str) -> bool:
    try:
        return bool(symtable(code, "<cell>", "exec"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _statements(source: str, names: set[str]) -> Iterator[str]:
    """And the comments between them. A slip in one line does not reach the next answer."""
    parts: list[str] = []
    for line in source.split("\n"):
        last, found = parts[-1] if parts else "", _ASSIGNMENT.match(line)
        in_block = _BLOCK.match(last) and (_GOES_ON.match(line or " ") or line.startswith("#"))
        is_answer = found and found[1] in names
        in_string = last.count('"""') % 2 or last.count("'''") % 2
        begun = _ASSIGNMENT.match(last)
        awaited = begun and begun[1] in names and not re.sub("#.*", "", begun[2]).strip()
        is_value = awaited and not found and not _NO_ANSWER.match(line.strip())
        goes_on = is_value or (_open(last) and not is_answer)
        if in_block or (in_string and not last.startswith("#")) or goes_on:
            parts[-1] += f"\n{line}"
        elif begun and begun[1] in names and not found and line.strip() and _continues(last, line):
            parts[-1] = f"{re.sub('#.*', '', last)} {line.strip()}"
        elif line.strip():
            parts.append(line.strip())
    several = re.compile(rf";\s*(?=(?:{'|'.join(names)})\s*=)")
    for part in parts:
        whole = part.startswith("#") or _BLOCK.match(part)
        yield from [part] if whole else several.split(re.sub(r"""#[^"'\n]*$""", "", part))


def _continues(last: str, line: str) -> bool:
    """A calculation that is broken at an operator."""
    return bool(re.match(r"\s*[-+*/×÷=]", line) or re.search(r"^[^#]*[-+*/×÷]\s*(#.*)?$", last))


def _open(code: str) -> bool:
    code = re.sub("#.*", "", code).rstrip()
    return code.endswith("\\") or sum(map(code.count, "([{")) > sum(map(code.count, ")]}"))

"""Written answers and comments, as overlapping runs of a few words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

Run = tuple[str, ...]
_RUN = 4
_COMMENT = re.compile(r'''(?s)"""(.*?)"""|\'\'\'(.*?)\'\'\'|"[^"\n]*"|'[^'\n]*'|#([^\n]*)''')
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=\n\n)")
_WORD = re.compile(r"\\?\w+")  # a command of LaTeX keeps its backslash


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def sentences_of(text: str) -> list[str]:
    """Joined, they give the text back."""
    return _SENTENCE_END.split(text)


def runs_of_words(text: str) -> Iterator[Run]:
    """Within one sentence, so that putting sentences in another order changes nothing."""
    for words in map(words_of, sentences_of(text)):
        yield from zip(*(words[start:] for start in range(_RUN)), strict=False)


def comments_in(source: str) -> Iterator[tuple[str, range]]:
    """Docstrings too, each with its lines. Comments on consecutive lines of their own are one."""
    text, first, line, end = "", 1, 1, 0
    for found in _COMMENT.finditer(source):
        if words := found[1] or found[2] or found[3]:
            between = source[end : found.start()]
            if between.strip() or between.count("\n") > 1 or not text:
                yield from [(text, range(first, line + 1))] * bool(text)
                text, first = "", line + between.count("\n")
            line += between.count("\n") + words.count("\n")
            text, end = f"{text} {words}", found.end()
    yield from [(text, range(first, line + 1))] * bool(text)


def passages(runs: Iterable[Any]) -> list[list[Run]]:
    """Runs of words that follow on from one another."""
    found: list[list[Run]] = []
    for run in runs:
        if not found or found[-1][-1][1:] != run[:-1]:
            found.append([])
        found[-1].append(run)
    return found


def words_in(passage: list[Run]) -> list[str]:
    return [*passage[0][:-1], *(run[-1] for run in passage)]


def without_comments(source: str) -> str:
    """Nor the lines that held nothing else. Docstrings go too, and other strings are emptied."""
    marked = _COMMENT.sub(lambda found: "\0" if found.lastindex else '""', source)
    return re.sub(r"(?m)^[ \t]*\0[ \t]*\n|(?<![ \t])[ \t]*\0", "", marked)

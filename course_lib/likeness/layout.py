"""How code is typed: its spaces and blank lines, whatever its names and comments."""

import keyword
import re

from course_lib.likeness.prose import without_comments

Habit = tuple[str, str, str]  # two tokens in a row, and the gap between them
_TOKEN = re.compile(r"(\s*)(?:(\w+)|([-+*/<>=!]+|\S))")


def habits_in(source: str) -> frozenset[Habit]:
    """Of a gap between two lines, only the spaces and blank lines that end the first."""
    habits, before = set(), ""
    for gap, word, sign in _TOKEN.findall(without_comments(source).strip()):
        token = sign or (word if keyword.iskeyword(word) else "name")
        ending, is_new_line, _indent = gap.rpartition("\n")
        habits.add(("", "\n", ending) if is_new_line else (before, token, gap))
        before = token
    return frozenset(habits)

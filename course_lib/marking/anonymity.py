"""Who wrote an answer: said when the marker asks, and else taken out of what they see."""

import re
from collections.abc import Iterator
from html import escape

from course_lib.gradebook.people import Person
from course_lib.gradebook.status import Standing
from course_lib.marking.board import Board

_TAG = r"<[^<>]*>"
_GAP = rf"(?:[\s_.,'’*-]|&#39;|&#x27;|&nbsp;|{_TAG}){{0,5}}"
_LOGIN = r"(?:(?<=/home/)|(?<=/Users/)|(?<=\\Users\\))[^/\\<\s]+"
_SHORTEST = 5  # letters and digits: `x-2` may be an id, but is likelier a formula


def who(board: Board, work: Standing) -> str:
    names = dict.fromkeys(map(str, _people(board, work)))
    return f"{', '.join(names)} (submitted/{work.person.id}/)"


def unnamed(html: str, board: Board, work: Standing) -> str:
    signs = sorted((s for one in _people(board, work) for s in _signs(one)), key=len, reverse=True)
    name = rf"(?<![^\W_])(?:{'|'.join([*signs, _LOGIN])})(?![^\W_])"

    def hidden(found: re.Match[str]) -> str:
        if found["tag"]:
            return re.sub(r' alt="[^"]*">', ' alt="a picture from this notebook">', found[0])
        return "[name]" + "".join(re.findall(_TAG, found[0]))

    return re.sub(f"(?P<tag>{_TAG})|{name}", hidden, html, flags=re.IGNORECASE)


def _people(board: Board, work: Standing) -> list[Person]:
    ids = work.person.id, *(work.hand_in.people if work.hand_in else ())
    return [board.everyone[id].person for id in ids if id in board.everyone]


def _signs(person: Person) -> Iterator[str]:
    """Their full name, id and address. A first name alone may be a word: `max`."""
    for words in (re.findall(r"[^\W_]+", text) for text in (person.name, person.id)):
        joined = "".join(words)
        if len(joined) >= _SHORTEST and (len(words) > 1 or re.search(r"\d", joined)):
            for order in (words, words[-1:] + words[:-1], words[1:] + words[:1]):
                yield _GAP.join(order)
    if person.email:
        yield re.escape(escape(person.email))

"""Numbers as the edition writes them. What a student types, or Python prints, keeps its point."""

import re
from collections.abc import Iterable

from course_lib.kit.i18n import language

_SPACE = "\u00a0"
_NUMBER = r"[-+−]?\d+(?:\.\d+)?(?:e[-+−]?\d+)?(?:\s?%)?"
_LIST = re.compile(rf"(?<![\w.,])([(\[]?){_NUMBER}(?:(?:, |,(?=[-−]?\d+\.\d)){_NUMBER})+")
_DECIMAL = re.compile(r"(?<![\w.])((?:\\[a-z]+)?\d+)\.(?=\d+(?!\.?\d))")  # not 3.10.2, nor v1.2
_PER_CENT = re.compile(r"(?<=\d) ?(?=\\?%)")
_CODE = r"`[^`]*`"
_FORMULA = r"(?<!\\)\$(?:\\.|[^$\\])+\$"


def localised(text: str) -> str:
    """In French, `(0.5, 2) is 12.5%` is `(0,5 ; 2) is 12,5 %`. Code between backticks stays."""
    if not re.search(r"\d(?:\.\d| ?\\?%)", text) or language() != "fr":
        return text
    return "".join(
        _french(piece, ",", _SPACE)
        if place % 2 == 0
        else _french(piece, "{,}", r"\,")
        if piece[0] == "$"
        else piece
        for place, piece in enumerate(re.split(f"({_CODE}|{_FORMULA})", text))
    )


def apart(texts: Iterable[str]) -> str:
    """Parted by semicolons, since they may hold commas."""
    return (f"{_SPACE}; " if language() == "fr" else "; ").join(texts)


def _french(text: str, comma: str, space: str) -> str:
    def parted(found: re.Match[str]) -> str:
        """One decimal after a comma, with no bracket, is a sentence's: `at epoch 3, 0.5 is`."""
        is_list = found[0].count(".") > (not found[1])
        return re.sub(", ?", lambda _: f"{space}; ", found[0]) if is_list else found[0]

    text = _DECIMAL.sub(lambda found: found[1] + comma, _LIST.sub(parted, text))
    return _PER_CENT.sub(lambda _: space, text)

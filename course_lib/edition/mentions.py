"""Where a text names one of a class's students."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from anyascii import anyascii

_WORD = re.compile(r"[^\W_]+")


def _spelled(word: str) -> str:
    return (word if word.isascii() else anyascii(word)).lower()


class Mentions:
    """Names are found as whole words, whatever their case, accents and punctuation."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, set[tuple[str, ...]]] = {}  # by their first word
        for name in names:
            words = (*map(_spelled, _WORD.findall(name)),)
            if len("".join(words)) > 2:  # an id such as `al` or `1` would be found anywhere
                self._names.setdefault(words[0], set()).add(words)

    @cached_property
    def whole(self) -> "Mentions":
        """Those of several words. `iris` may well be a flower."""
        return Mentions(" ".join(one) for some in self._names.values() for one in some if one[1:])

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        found = [*_WORD.finditer(text)] if self._names else []
        words = (*(_spelled(word[0]) for word in found),)
        for n, word in enumerate(words):
            sizes = [
                len(one) for one in self._names.get(word, ()) if words[n : n + len(one)] == one
            ]
            if sizes:
                yield found[n].start(), found[n + max(sizes) - 1].end()

    def are_in(self, text: str) -> bool:
        return any(self._spans(text))

    def removed_from(self, text: str, capitalised: bool = False) -> str:
        """With `capitalised`, a word in lower case is only a word: `max` is not Max."""
        kept, at = [], 0
        for start, end in self._spans(text):
            if not (capitalised and text[start:end].islower()):
                kept += [text[at:start], "…"] * (start >= at)
                at = max(at, end)
        return "".join([*kept, text[at:]])

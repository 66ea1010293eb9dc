"""How surprising it is, in bits, that two hand-ins of this class share a feature.

A feature is rare if few hand-ins have it. Its surprise is then estimated from its parts, by what
the rest of the class and the instructor wrote: a new line of usual words counts for little.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from course_lib.likeness.outlines import Phrase, operations_in, steps_of
from course_lib.likeness.portraits import OWN_CELLS, Aspect, Portrait, Sign
from course_lib.likeness.usual import Usual

_FEW, _MOST_FEW = 0.04, 12  # a share of the class; and however large it is
_NEW_STEP, _MOST_STEP, _USUAL_STEP, _OWN_CONSTANT = 1.6, 3.0, 0.4, 7.0
_SYMBOL, _USUAL_WORD, _MOST_WORD = 0.5, 2.5, 7.0
_BROAD, _ANOTHER_WAY = 60, 7  # answers; operations that the solution does not use
_LETTER = 0.9  # short words are common in any language
_OWN_WAY = 0.15  # where fewer answers than this are like no other, answers repeat by nature
_VARIED = 0.25  # and where more are, a repeated one is worth a look


def few_of(size: int) -> int:
    return min(_MOST_FEW, max(2 + (size >= 15) + (size >= 30), round(_FEW * size)))


class Census:
    """Who has each feature of one aspect."""

    def __init__(self, aspect: Aspect, class_: list[Portrait], usual: Usual) -> None:
        self.usual, self.size = usual, len(class_)
        self.features = {
            n: one.features[aspect] for n, one in enumerate(class_) if aspect in one.features
        }
        self.holders: dict[Hashable, list[int]] = defaultdict(list)
        for number, features in self.features.items():
            for feature in features:
                self.holders[feature].append(number)
        self.of_phrase, self._mask = cache(self._of_phrase), cache(self._mask_of)
        self.few = self._few(*aspect)
        self._solution = usual.solutions.get(aspect[1].rpartition("/")[2], frozenset())

    def _few(self, sign: Sign, where: str) -> int:
        """The most hand-ins that something rare can be in, here."""
        if sign in (Sign.CELL_ID, Sign.RUN):  # never chance; but a file may have been handed out
            return max(few_of(self.size), min(_MOST_FEW, self.size // 3))
        if sign is Sign.OUTPUT:  # only the class can show that a cell's output differs at each run
            return 3 if self._sizes[0] <= 3 and self._alone >= 0.7 and self._sizes[7:] else 0
        is_asked = sign in (Sign.STRUCTURE, Sign.TEXT) and where != OWN_CELLS
        return few_of(len(self.features) if is_asked else self.size)

    @cached_property
    def wholes(self) -> dict[frozenset[Any], list[int]]:
        """Each answer as a whole, and who has just those features."""
        found = defaultdict(list)
        for number, features in self.features.items():
            found[frozenset(features)].append(number)
        return found

    @cached_property
    def _sizes(self) -> list[int]:
        """Of the groups of equal answers, from the largest."""
        return sorted(map(len, self.wholes.values()), reverse=True)

    @cached_property
    def _alone(self) -> float:
        return self._sizes.count(1) / len(self.features)

    @cached_property
    def least_ordinary(self) -> float:
        """The smallest group that is no surprise, where nearly every answer is also another's.

        Beside groups of 9, 6 and 4, one of 3 is one more way to answer. Beside 9 and 8 it is not.
        """
        least = math.inf
        for size in self._sizes if self._alone < _OWN_WAY else ():
            if size > self.few or size >= least / 2:
                least = size
        return least

    @property
    def variety(self) -> float:
        """From 0 to 1: how far students find ways of their own to answer."""
        return min(1.0, self._alone / _VARIED)

    @property
    def breadth(self) -> float:
        """From 0 to 1: how far this many answers can show which ways are the usual ones."""
        return min(1.0, len(self.features) / _BROAD)

    def departure(self, phrases: list[Phrase]) -> float:
        """From 0 to 1: how far these are from the instructor's solution in other words."""
        new = operations_in(phrases) - self._solution
        return min(1.0, len(new) / _ANOTHER_WAY + sum(map(self._own_constants, phrases)))

    def is_rare(self, feature: Hashable) -> bool:
        is_usual = feature in self.usual.phrases or feature in self.usual.quoted
        return len(self.holders[feature]) <= self.few and not is_usual

    def having_all(self, features: Iterable[Hashable]) -> int:
        """How many hand-ins do."""
        everyone = -1
        for feature in features:
            everyone &= self._mask(feature)
        return everyone.bit_count()

    def twins_of(self, number: int) -> int:
        """Those who have just the features that this one has, as a mask."""
        return self._twins[number]

    @cached_property
    def _twins(self) -> dict[int, int]:
        masks = ((group, sum(1 << number for number in group)) for group in self.wholes.values())
        return {number: mask for group, mask in masks for number in group}

    def _mask_of(self, feature: Hashable) -> int:
        return sum(1 << number for number in self.holders[feature])

    def _of_phrase(self, phrase: Phrase) -> float:
        count = len(self.holders[phrase])
        by_count = math.log2(len(self.features) / max(count - 2, 0.5))
        if not self.is_rare(phrase):
            return min(by_count, 2.0) if phrase in self.usual.phrases else by_count
        bits = sum(self._of_step(step, count) for step in steps_of(phrase))
        return max(bits, by_count / 2) + _OWN_CONSTANT * self._own_constants(phrase)

    def _of_step(self, step: Phrase, group: int) -> float:
        """Of a word after two others, leaving out the `group` that has the whole phrase."""
        if step in self.usual.steps:
            return _USUAL_STEP
        begun, ended = self._parts[step[:2]] - group, self._parts[step] - group
        return min(_MOST_STEP, math.log2((begun + 1) / (ended + 0.3))) if begun > 0 else _NEW_STEP

    def _own_constants(self, phrase: Phrase) -> int:
        constants = {word for word in phrase if word[0] == "=" and len(word.strip("=0.'")) > 1}
        own = constants - self.usual.constants
        return min(2, sum(self._parts[word] <= self.few for word in own))

    @cached_property
    def _parts(self) -> Counter[Hashable]:
        """In how many hand-ins each word is, each two in a row, and each three."""
        counts, parts_of = Counter[Hashable](), cache(_parts_of)
        for features in self.features.values():
            counts.update(frozenset().union(*map(parts_of, features)))
        return counts

    def of_word(self, word: str, group: int) -> float:
        """The letters and figures of a formula leave little choice."""
        if len(word) < 2 or not word.isalpha():
            return _SYMBOL
        if word in self.usual.words or len(word) < 3:
            return _USUAL_WORD
        others = max(self._parts[word] - group, 0)
        by_count = math.log2((self.size + 60) / (4 * others + 1))
        return min(_MOST_WORD, max(_USUAL_WORD, min(by_count, _LETTER * len(word))))


def _parts_of(phrase: Any) -> frozenset[Hashable]:
    return frozenset([*phrase, *pairwise(("", *phrase)), *steps_of(phrase)])

"""One whole answer in two hand-ins: of one structure, and perhaps with the same names and spacing.

A short answer has no rare statement. It can still be the only one twice over, in a class where
most answers are like no other; or one of many of its structure, and the only one letter for letter.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import combinations

from course_lib.likeness.layout import Habit, habits_in
from course_lib.likeness.rarity import Census

_LEAST_ANSWERS, _LEAST_WORDS, _MOST_TWINS = 20, 18, 3


@dataclass(frozen=True)
class Twins:
    bits: float  # above 0, a copy is about as likely as a coincidence
    manner: tuple[str, ...]  # what they have alike besides the structure
    others: int  # how many more hand-ins have all of that


def twins_in(structure: Census, names: Census | None) -> dict[tuple[int, int], Twins]:
    """Only where the class shows that there are many ways to write this answer."""
    if len(structure.features) < _LEAST_ANSWERS or structure.variety < 1:
        return {}
    manners, found = _Manners(structure, names), dict[tuple[int, int], Twins]()
    for group in _groups(structure):
        for manner in ((), ("names",), ("spacing",), ("names", "spacing")):
            for some in manners.alike(group, manner):
                chances = (len(group) - 1) * (len(some) - 1)
                bits = manners.surprise(some[0], manner) - math.log2(chances)
                for pair in combinations(some, 2):
                    if pair not in found or bits > found[pair].bits:
                        found[pair] = Twins(bits, manner, len(some) - 2)
    return found


def _groups(structure: Census) -> Iterator[list[int]]:
    """Of one structure, which is neither the instructor's nor too short to leave a choice."""
    for whole, group in structure.wholes.items():
        if group[1:] and sum(map(len, whole)) >= _LEAST_WORDS:
            yield from [group] * (not whole <= structure.usual.phrases)


class _Manners:
    """Each answer's own names and habits of spacing, and how common those are."""

    def __init__(self, structure: Census, names: Census | None) -> None:
        self.size, self.names, self.habits = len(structure.features), names, {}
        for number, features in structure.features.items():
            self.habits[number] = habits_in(next(iter(features.values())).cell)
        self.having = Counter(habit for one in self.habits.values() for habit in one)
        self.places = Counter(at for one in self.habits.values() for at in {h[:2] for h in one})

    def alike(self, group: list[int], manner: tuple[str, ...]) -> list[list[int]]:
        found = defaultdict(list)
        for number in group:
            found[self._of(number, manner)].append(number)
        return [some for some in found.values() if 1 < len(some) <= _MOST_TWINS]

    def _of(self, number: int, manner: tuple[str, ...]) -> tuple[Set[object], Set[Habit]]:
        names = self.names.features.get(number, ()) if self.names and "names" in manner else ()
        return frozenset(names), self.habits[number] if "spacing" in manner else frozenset()

    def surprise(self, number: int, manner: tuple[str, ...]) -> float:
        """Habits go together, so each one after the rarest counts for less."""
        names, habits = self._of(number, manner)
        holders = self.names.holders if self.names else {}
        of_names = sum(math.log2(self.size / (len(holders[name]) - 1)) for name in names)
        odds = sorted((self.having[one] - 1) / (self.places[one[:2]] - 1) for one in habits)
        return of_names - sum(math.log2(one) / 2**rank for rank, one in enumerate(odds, 1))

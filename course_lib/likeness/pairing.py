"""The pairs of a class that share more, and rarer things, than chance explains.

Only hand-ins that have a rare feature in common are compared, so the work grows with the class
and not with its square.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_
from typing import Any

from course_lib.likeness.portraits import OWN_CELLS, Aspect, Portrait, Sign
from course_lib.likeness.prose import Run, passages, words_in
from course_lib.likeness.rarity import Census
from course_lib.likeness.usual import Usual

# In bits. They were set on other seeds of benchmarks/copies.py than those that the docs report.
_EACH = {
    Sign.CELL_ID: 40,
    Sign.RUN: 40,
    Sign.OUTPUT: 40,
    Sign.MISTAKE: 10,
    Sign.TYPED: 7,
    Sign.NAMES: 2.5,
}
_MOST = {
    Sign.CELL_ID: 80,
    Sign.RUN: 80,
    Sign.OUTPUT: 40,
    Sign.MISTAKE: 10,
    Sign.TYPED: 21,
    Sign.NAMES: 12,
}
_ENOUGH, _PER_DOUBLING = 14.0, 0.5  # for a pair to be listed; more, as the class has more pairs
_BY_CHANCE = 6.0  # what any two answers to one question may well share, and so is not counted
_PHRASING = {Sign.COMMENT: 5.0, Sign.TEXT: 9.0}  # the same, of each passage
_WRITTEN = (Sign.STRUCTURE, Sign.NAMES, Sign.COMMENT, Sign.TEXT)
_REWORDED = 0.3  # the weight, in a small class, of the solution in other words
_IDIOM = 30.0  # and of statements in answers that are otherwise unlike
_WHOLE, _STEEP = 10.0, 8  # for a whole answer; and how fast that falls as two answers differ


@dataclass(frozen=True)
class Likeness:
    aspect: Aspect
    bits: float
    shared: tuple[Hashable, ...]  # the features, in the first hand-in's order
    others: int  # how many other hand-ins have them all


@dataclass(frozen=True)
class Couple:
    first: Portrait
    second: Portrait
    likenesses: tuple[Likeness, ...]  # the most telling first
    bits: float
    alike: tuple[str, ...]  # the answers that they have of one structure, rare or not


def likely_copies(class_: list[Portrait], usual: Usual) -> list[Couple]:
    """The most telling first."""
    aspects = sorted({aspect for one in class_ for aspect in one.features})
    censuses = {aspect: Census(aspect, class_, usual) for aspect in aspects}
    met: dict[tuple[int, int], list[Aspect]] = defaultdict(list)
    for aspect, census in censuses.items():
        for pair in _candidates(aspect[0], census):
            met[pair].append(aspect)
    enough, couples = _ENOUGH + _PER_DOUBLING * math.log2(max(len(class_), 1)), []
    for (first, second), shared in sorted(met.items()):
        accord = _Accord.of(censuses, first, second)
        found = (
            _likeness(
                aspect, censuses[aspect], first, second, accord, (Sign.MISTAKE, aspect[1]) in shared
            )
            for aspect in shared
        )
        told = _telling(likenesses := [*filter(None, found)])
        one, other, bits = class_[first], class_[second], sum(told.values()) + accord.bits
        if told and bits >= enough and not _are_a_team(one, other):
            kept = (likeness for likeness in likenesses if _question(likeness) in told)
            couples.append(
                Couple(one, other, (*sorted(kept, key=lambda x: -x.bits),), bits, accord.answers)
            )
    return sorted(couples, key=lambda couple: -couple.bits)


@dataclass(frozen=True)
class _Accord:
    """The answers that two hand-ins have alike, usual or not. It only supports what is rare."""

    group: int  # how many hand-ins have them all
    bits: float = 0.0
    answers: tuple[str, ...] = ()

    @classmethod
    def of(cls, censuses: dict[Aspect, Census], first: int, second: int) -> "_Accord":
        code = ((where, c) for (sign, where), c in censuses.items() if sign is Sign.STRUCTURE)
        answered = {where: c for where, c in code if first in c.features and second in c.features}
        masks = {where: census.twins_of(first) for where, census in answered.items()}
        twins = {where: mask for where, mask in masks.items() if mask >> second & 1}
        group = reduce(and_, twins.values(), -1).bit_count()
        if len(twins) < 2:
            return cls(group)
        bits = sum(
            answered[where].breadth * math.log2(answered[where].size / one.bit_count())
            for where, one in twins.items()
        )
        return cls(group, 2 * bits * (len(twins) / len(answered)) ** 2 / (group - 1), (*twins,))


def _question(likeness: Likeness) -> str:
    return likeness.aspect[1] or likeness.aspect[0]


def _telling(likenesses: list[Likeness]) -> dict[str, float]:
    """By question, beyond what chance gives. Many small coincidences must not add up to a copy."""
    totals: dict[str, float] = defaultdict(float)
    for likeness in likenesses:
        totals[_question(likeness)] += likeness.bits
    return {question: bits - _BY_CHANCE for question, bits in totals.items() if bits > _BY_CHANCE}


def _are_a_team(one: Portrait, other: Portrait) -> bool:
    """A member may have sent in the team's work under their own name."""
    ours, theirs = (p.standing.hand_in.people if p.standing.hand_in else () for p in (one, other))
    return not {*ours}.isdisjoint(theirs)


def _candidates(sign: Sign, census: Census) -> set[tuple[int, int]]:
    groups = {(*some,) for feature, some in census.holders.items() if census.is_rare(feature)}
    if sign is Sign.STRUCTURE:  # usual statements can make an unusual whole, with one to spare
        wholes = defaultdict(list)
        for number, features in census.features.items():
            whole = frozenset(features)
            for key in {whole, *(whole - {one} for one in whole if len(whole) <= 30)}:
                wholes[key].append(number)
        groups |= {(*some,) for some in wholes.values() if len(some) <= census.few}
    return {pair for group in groups for pair in combinations(group, 2)}


def _likeness(
    aspect: Aspect, census: Census, first: int, second: int, accord: _Accord, is_odd_mistake: bool
) -> Likeness | None:
    (sign, where), ours, theirs = aspect, census.features[first], census.features[second]
    shared: list[Any] = [feature for feature in ours if feature in theirs]
    rare = [feature for feature in shared if census.is_rare(feature)]
    if sign is Sign.STRUCTURE:
        overlap = len(shared) / (len(ours) + len(theirs) - len(shared))
        shared = shared if where != OWN_CELLS or overlap > 0.8 else rare
        bits = _of_structure(census, shared, rare, overlap)
        group = accord.group if overlap == 1 else census.having_all(shared)
        bits /= max(group - 1, 1)  # what several have, they may all have been shown
        if not is_odd_mistake:
            bits *= max(census.breadth, census.departure(shared), _REWORDED)
        bits *= 0.5 if where == OWN_CELLS else 1  # people try their functions in the same ways
    elif sign in (Sign.TEXT, Sign.COMMENT):
        each = (_of_passage(census, one) - _PHRASING[sign] for one in passages(rare))
        shared, bits = rare, sum(one for one in each if one > 0)
    else:
        shared = [one for one in rare if sign is not Sign.NAMES or _is_own_name(one, census)]
        bits = min(_EACH[sign] * len(shared), _MOST[sign])
    holders = census.having_all(shared)
    if sign in _WRITTEN and holders >= census.least_ordinary:
        bits /= 2
    return Likeness(aspect, bits, (*shared,), holders - 2) if bits >= _EACH[Sign.NAMES] else None


def _is_own_name(name: Any, census: Census) -> bool:
    return len(name) > 2 and name.casefold() not in census.usual.words


def _of_structure(census: Census, shared: list[Any], rare: list[Any], overlap: float) -> float:
    """As one answer twice over; or else as a part that one took from the other."""
    as_a_part = (sum(map(census.of_phrase, rare)) - _IDIOM) / 2
    is_usual = all(phrase in census.usual.phrases for phrase in shared)
    if is_usual or census.having_all(shared) > census.few:
        return as_a_part
    return max(as_a_part, (sum(map(census.of_phrase, shared)) + _WHOLE) * overlap**_STEEP)


def _of_passage(census: Census, passage: list[Run]) -> float:
    group = min(len(census.holders[run]) for run in passage)
    return sum(census.of_word(word, group) for word in words_in(passage)) / (group - 1) ** 0.5

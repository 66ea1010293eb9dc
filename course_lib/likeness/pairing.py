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
from course_lib.likeness.twins import Twins, twins_in
from course_lib.likeness.usual import Usual

Pair = tuple[int, int]  # places in the class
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
_ENOUGH, _PER_DOUBLING = 10.0, 1.5  # for a pair to be listed; more, as the class has more pairs
_SMALL = 12  # a smaller class has fewer pairs, but shows less of what is usual
_BY_CHANCE = 6.0  # what any two answers to one question may well share, and so is not counted
_PHRASING = {Sign.COMMENT: 5.0, Sign.TEXT: 9.0}  # the same, of each passage
_WRITTEN = (Sign.STRUCTURE, Sign.NAMES, Sign.COMMENT, Sign.TEXT)
_REWORDED = 0.3  # the weight, in a small class, of the solution in other words
_IDIOM = 30.0  # and of statements in answers that are otherwise unlike
_WHOLE, _STEEP = 10.0, 8  # for a whole answer; and how fast that falls as two answers differ
_PER_ANSWER = 0.5  # against twins whose other answers differ: they had more chances to meet
_ONE_SOURCE = 24.0  # past this, one answer adds little to a pair's strength


@dataclass(frozen=True)
class Likeness:
    aspect: Aspect
    bits: float
    shared: tuple[Hashable, ...]  # the features, in the first hand-in's order
    others: int  # how many other hand-ins have them all
    manner: tuple[str, ...] = ()  # what else is the same in an answer of one structure


@dataclass(frozen=True)
class Couple:
    first: Portrait
    second: Portrait
    likenesses: tuple[Likeness, ...]  # the most telling first
    bits: float
    alike: tuple[str, ...]  # the answers that they have of one structure, rare or not


def likely_copies(class_: list[Portrait], usual: Usual) -> list[Couple]:
    """The most telling first."""
    survey = _Survey(class_, usual)
    couples = filter(None, map(survey.couple, sorted(survey.met)))
    return sorted(couples, key=lambda couple: -couple.bits)


class _Survey:
    """A class's censuses, and the aspects in which each pair has something rare in common."""

    def __init__(self, class_: list[Portrait], usual: Usual) -> None:
        self.class_, self.doublings = class_, math.log2(max(len(class_), _SMALL))
        self.enough = _ENOUGH + _PER_DOUBLING * self.doublings
        aspects = sorted({aspect for one in class_ for aspect in one.features})
        self.censuses = {aspect: Census(aspect, class_, usual) for aspect in aspects}
        self.twins: dict[Aspect, dict[Pair, Twins]] = {
            (sign, where): twins_in(census, self.censuses.get((Sign.NAMES, where)))
            for (sign, where), census in self.censuses.items()
            if sign is Sign.STRUCTURE and where != OWN_CELLS
        }
        self.met: dict[Pair, list[Aspect]] = defaultdict(list)
        for aspect, census in self.censuses.items():
            for pair in _candidates(aspect[0], census).union(self.twins.get(aspect, ())):
                self.met[pair].append(aspect)

    def couple(self, pair: Pair) -> Couple | None:
        accord = _Accord.of(self.censuses, *pair)
        likenesses = [
            *filter(None, (self._best(aspect, pair, accord) for aspect in self.met[pair]))
        ]
        told, (one, other) = _telling(likenesses), (self.class_[number] for number in pair)
        if not told or sum(told.values()) + accord.bits < self.enough or _are_a_team(one, other):
            return None
        kept = sorted((x for x in likenesses if _question(x) in told), key=lambda x: -x.bits)
        return Couple(one, other, (*kept,), _strength(told, kept) + accord.bits, accord.answers)

    def _best(self, aspect: Aspect, pair: Pair, accord: "_Accord") -> Likeness | None:
        census, is_odd_mistake = self.censuses[aspect], (Sign.MISTAKE, aspect[1]) in self.met[pair]
        found = _likeness(aspect, census, *pair, accord, is_odd_mistake)
        twins = self.twins.get(aspect, {}).get(pair)
        doubt = _PER_ANSWER * self.doublings * math.log2(accord.unlike + 1)
        if not twins or (spare := twins.bits - doubt) < 0:
            return found
        bits = max(math.ceil(self.enough) + _BY_CHANCE + spare, found.bits if found else 0)
        return Likeness(aspect, bits, (*census.features[pair[0]],), twins.others, twins.manner)


@dataclass(frozen=True)
class _Accord:
    """The answers that two hand-ins have alike, usual or not. It only supports what is rare."""

    group: int  # how many hand-ins have them all
    unlike: int  # how many of their other answers differ
    bits: float = 0.0
    answers: tuple[str, ...] = ()

    @classmethod
    def of(cls, censuses: dict[Aspect, Census], first: int, second: int) -> "_Accord":
        code = ((where, c) for (sign, where), c in censuses.items() if sign is Sign.STRUCTURE)
        answered = {where: c for where, c in code if first in c.features and second in c.features}
        masks = {where: census.twins_of(first) for where, census in answered.items()}
        twins = {where: mask for where, mask in masks.items() if mask >> second & 1}
        group = reduce(and_, twins.values(), -1).bit_count()
        unlike = len(answered.keys() - twins.keys() - {OWN_CELLS})
        if len(twins) < 2:
            return cls(group, unlike)
        bits = sum(
            answered[where].breadth * math.log2(answered[where].size / one.bit_count())
            for where, one in twins.items()
        )
        bits *= 2 * (len(twins) / len(answered)) ** 2 / (group - 1)
        return cls(group, unlike, bits, (*twins,))


def _question(likeness: Likeness) -> str:
    return likeness.aspect[1] or likeness.aspect[0]


def _telling(likenesses: list[Likeness]) -> dict[str, float]:
    """By question, beyond what chance gives. Many small coincidences must not add up to a copy."""
    # Names only support: two who each renamed another's work may well have chosen the same.
    totals = {_question(one): -_BY_CHANCE for one in likenesses if one.aspect[0] is not Sign.NAMES}
    for likeness in (one for one in likenesses if _question(one) in totals):
        totals[_question(likeness)] += likeness.bits
    return {question: bits for question, bits in totals.items() if bits > 0}


def _strength(told: dict[str, float], likenesses: list[Likeness]) -> float:
    """Several answers come before one: however long that is, both may have found it elsewhere."""
    code = {one.aspect[1] for one in likenesses if one.aspect[0] is Sign.STRUCTURE}
    excess = (max(told[answer] - _ONE_SOURCE, 0) for answer in code)
    return sum(told.values()) - sum(bits - math.log2(1 + bits) for bits in excess if bits > 1)


def _are_a_team(one: Portrait, other: Portrait) -> bool:
    """A member may have sent in the team's work under their own name."""
    ours, theirs = (p.standing.hand_in.people if p.standing.hand_in else () for p in (one, other))
    return not {*ours}.isdisjoint(theirs)


def _candidates(sign: Sign, census: Census) -> set[Pair]:
    groups = {(*some,) for feature, some in census.holders.items() if census.is_rare(feature)}
    if sign is Sign.STRUCTURE:  # usual statements can make an unusual whole, with one to spare
        wholes = defaultdict[frozenset[Any], list[int]](list)
        for whole, group in census.wholes.items():
            for key in {whole, *(whole - {one} for one in whole if len(whole) <= 30)}:
                wholes[key] += group
        groups |= {(*sorted(some),) for some in wholes.values() if len(some) <= census.few}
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
        group: float = census.having_all(shared)
        if overlap == 1:  # their other answers may set the two apart from the rest
            group += census.variety * (accord.group - group)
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

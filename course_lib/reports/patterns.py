"""What a class's hand-ins have in common: mistakes, unknown wrong answers, success, spread."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from course_lib.assessment.records import Criterion, Evidence, Place, Reply
from course_lib.gradebook.people import Person
from course_lib.gradebook.status import Mark, Standing
from course_lib.reports.reasons import lacking, rubric_of

# Faults that are recognised in every exercise, with no definition.
GENERAL = {
    "printed": ("prints instead of returning", "The result is shown but never returned."),
    "signature": ("wrong signature", "The parameters are not those of the statement."),
    "changed": ("changes its arguments", "The caller's array is modified in place."),
    "type": ("returns another type", "The values are right, but not of the type asked for."),
    "library": ("hands the work to a library", "The statement asks for numpy only."),
    "forbidden": ("uses what is forbidden", "The statement rules that call out."),
    "too-slow": ("never ends, or is too slow", "A loop cannot end, or it met the time limit."),
}
_DOCSTRING = re.compile(r'(?<=:\n)[ \t]+r?"""[\s\S]*?"""[ \t]*\n')
OUTCOMES = ("full", "part", "none", "blank", "awaiting")


@dataclass
class Group:
    """The students who went wrong in one way on one exercise."""

    exercise: str
    title: str
    hint: str = ""
    students: list[Person] = field(default_factory=list)
    answers: list[Evidence] = field(default_factory=list)
    lost: float = 0.0

    @property
    def by_rule(self) -> dict[str, list[Person]]:
        """Its students, under the rule that gave them their share."""
        found = defaultdict(list)
        for student, answer in zip(self.students, self.answers, strict=True):
            found[answer.rule].append(student)
        return found

    @property
    def example(self) -> tuple[str, str]:
        """The shortest answer, docstring aside, and that answer mended; one with a mend if any."""
        pairs = [
            (e.source, (e.finding and e.finding.mended) or "") for e in self.answers if e.source
        ]
        bare = [(_DOCSTRING.sub("", code), _DOCSTRING.sub("", mended)) for code, mended in pairs]
        return min(bare, key=lambda pair: (not pair[1], len(pair[0])), default=("", ""))


@dataclass
class Success:
    """How the class did on one graded cell."""

    name: str
    maximum: float
    outcomes: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)

    @property
    def mean(self) -> float | None:
        """None until marking has begun: the blanks alone have their marks before that."""
        unbegun = self.outcomes["awaiting"] and len(self.scores) == self.outcomes["blank"]
        return None if unbegun else fmean(self.scores)


@dataclass
class ItemTally:
    """One quiz item, and every answer given to it."""

    quiz: str
    name: str
    expected: str
    explanation: str
    choices: Counter[tuple[str, bool]] = field(default_factory=Counter)  # (given, right)

    @property
    def right(self) -> int:
        return sum(number for (_, right), number in self.choices.items() if right)

    @property
    def wrong(self) -> int:
        """Blanks aside: they show no wrong idea."""
        return sum(n for (given, right), n in self.choices.items() if given and not right)


@dataclass
class CriterionTally:
    """One item of a rubric, among the answers that were judged on it."""

    criterion: Criterion
    judged: int = 0
    given: int = 0
    missed: int = 0  # by answers that are short of full marks


@dataclass
class RubricTally:
    """One question that was marked with a rubric."""

    name: str
    marked: int
    items: list[CriterionTally]


def mistakes(works: list[Standing]) -> tuple[list[Group], list[Group]]:
    """The recognised mistakes, then the other wrong answers by diagnosis; commonest first."""
    known: dict[tuple[str, str], Group] = {}
    unknown: dict[tuple[str, str], Group] = {}
    headings = _headings([mark for work in works for mark in work.marks])
    for work in works:
        for mark in work.marks:
            name, evidence = mark.question.name, mark.evidence
            if evidence.kind not in ("function", "test"):
                continue
            if evidence.state == "mistake":
                new = Group(name, evidence.mistake.replace("_", " "), evidence.hint)
                group = known.setdefault((name, evidence.mistake), new)
            elif evidence.state in GENERAL:
                group = known.setdefault(
                    (name, evidence.state), Group(name, *GENERAL[evidence.state])
                )
            elif evidence.state in ("wrong", "error"):
                heading = headings.get((name, evidence.behaviour), evidence.heading)
                key = name, heading or evidence.behaviour or evidence.summary
                group = unknown.setdefault(key, Group(name, heading or evidence.summary))
            else:
                continue
            group.students.append(work.person)
            group.answers.append(evidence)
            group.lost += max(0.0, mark.question.maximum - (mark.points or 0.0))
    return _ranked(known), _ranked(unknown)


def _headings(marks: list[Mark]) -> dict[tuple[str, str], str]:
    """Answers that give the same values have one fault: it goes by their commonest diagnosis."""
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for mark in marks:
        if mark.evidence.state == "wrong" and mark.evidence.heading:
            found[mark.question.name, mark.evidence.behaviour][mark.evidence.heading] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in found.items()}


def _ranked(groups: dict[tuple[str, str], Group]) -> list[Group]:
    return sorted(groups.values(), key=lambda group: (-len(group.students), -group.lost))


def successes(works: list[Standing]) -> list[Success]:
    """One for each graded cell, in the notebook's order."""
    cells: dict[Place, Success] = {}
    for work in works:
        for mark in work.marks:
            new = Success(mark.question.name, mark.question.maximum)
            success = cells.setdefault(mark.question.place, new)
            success.outcomes[_outcome(mark)] += 1
            if mark.points is not None:
                success.scores.append(mark.points)
    return [success for success in cells.values() if success.maximum]


def _outcome(mark: Mark) -> str:
    if mark.points is None:
        return "awaiting"
    if mark.points:
        return "full" if mark.points >= mark.question.maximum - 1e-9 else "part"
    return "blank" if mark.evidence.state in ("not-attempted", "blocked") else "none"


def quiz_items(works: list[Standing]) -> list[ItemTally]:
    replies: dict[tuple[str, str], list[Reply]] = defaultdict(list)
    for work in works:
        for mark in work.marks:
            for reply in mark.evidence.replies:
                replies[mark.question.name, reply.item].append(reply)
    items = []
    for key, some in replies.items():
        # The longer ones also tell one student why an answer could not be read.
        explanation = min((reply.explanation for reply in some), key=len)
        choices = Counter((reply.given, reply.right) for reply in some)
        items.append(ItemTally(*key, some[0].expected, explanation, choices))
    return items


def rubrics(works: list[Standing]) -> list[RubricTally]:
    """In the notebook's order."""
    marked: dict[Place, list[Mark]] = defaultdict(list)
    for work in works:
        for mark in work.marks:
            marked[mark.question.place] += [mark] if rubric_of(mark) else []
    return [RubricTally(m[0].question.name, len(m), _tallies(m)) for m in marked.values() if m]


def _tallies(marks: list[Mark]) -> list[CriterionTally]:
    """By their words, since two versions of a scheme may give one id to different items."""
    found: dict[tuple[float, str], CriterionTally] = {}
    for mark in marks:
        lacks = lacking(mark)
        for one in mark.criteria:
            tally = found.setdefault((one.points, one.comment), CriterionTally(one))
            tally.judged = tally.judged + 1 if one.points > 0 else len(marks)
            tally.given += one.is_given
            tally.missed += one in lacks
    return list(found.values())


def spread(totals: list[float], maximum: float) -> tuple[float, list[int]]:
    """A round width, and the count in each bin. The last bin holds the maximum and beyond."""
    widths = (step * 10**power for power in range(-1, 9) for step in (1, 2, 5))
    width = next(width for width in widths if maximum / width <= 15)
    bins = [0] * max(1, math.ceil(maximum / width - 1e-9))
    for total in totals:
        bins[min(int(total / width + 1e-9), len(bins) - 1)] += 1
    return width, bins

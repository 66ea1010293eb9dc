"""The mistakes that a class made most, in words that hold no name and no student's code."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.records import Evidence, Place
from course_lib.gradebook.status import Mark, Standing, Status
from course_lib.kit.cases import Exercise
from course_lib.kit.i18n import _
from course_lib.reports.patterns import GENERAL, quiz_items

_MOST = 3  # for each answer
_FEWEST = 2  # hand-ins: what one student did is theirs alone, and could point to them


@dataclass(frozen=True)
class Pitfall:
    text: str
    count: int
    among: int


def pitfalls(assignment: Assignment, works: list[Standing]) -> dict[Place, list[Pitfall]]:
    """By answer cell, the commonest first. A rubric's items are the mark scheme, and stay out."""
    told, judged = defaultdict[Place, Counter[str]](Counter), Counter[Place]()
    skeletons = {one.name: one for one in assignment.skeletons}
    for work in works:
        lessons = defaultdict[Place, list[str]](list)  # an answer may have several tests
        for mark in (mark for mark in work.marks if mark.status is not Status.OUT_OF_DATE):
            skeleton = skeletons[mark.question.place[0]]
            if answer := skeleton.answer_to(mark.question.place[1]):
                exercise = skeleton.exercises.get(mark.question.name)
                lessons[skeleton.name, answer.id] += _lessons(mark, exercise)
        for place, texts in lessons.items():
            judged[place] += 1
            told[place].update([*dict.fromkeys(filter(None, texts))])
    return {
        place: [Pitfall(t, n, judged[place]) for t, n in texts.most_common(_MOST) if n >= _FEWEST]
        for place, texts in told.items()
    }


def _lessons(mark: Mark, exercise: object) -> list[str]:
    """Two known mistakes in one answer count for each."""
    evidence = mark.evidence
    if mark.points is None or mark.points >= mark.question.maximum:
        return []
    if evidence.kind == "test" and evidence.state in ("wrong", "error"):
        return [_("The answer does not pass all of its tests.")]
    if evidence.kind != "function":
        return []
    if evidence.state == "mistake" and isinstance(exercise, Exercise):
        names = evidence.mistake.split(" and ")
        return [one.hint for one in exercise.mistakes if one.name in names] or [evidence.hint]
    return [_diagnosis(evidence)]


def _diagnosis(evidence: Evidence) -> str:
    """Only words of ours. The rest of a card quotes the student, or a case that may be hidden."""
    card, finding = evidence.card, evidence.finding
    if card and evidence.state in GENERAL:
        return f"{card.title}."
    if card and finding and finding.kind == "pattern" and finding.text in card.blocks:
        return finding.text
    if finding and finding.kind == "edit":
        advice = finding.text.partition(". ")[2]  # its first sentence gives a student's own lines
        return f"{_('A small slip in an answer that is otherwise right.')} {advice}".strip()
    return ""


def wrong_replies(works: list[Standing]) -> dict[tuple[str, str], Pitfall]:
    """By quiz and typed answer: its commonest wrong value."""
    found: dict[tuple[str, str], Pitfall] = {}
    for item in quiz_items(works):
        wrong = Counter({given: n for (given, right), n in item.choices.items() if not right})
        for given, count in wrong.most_common():
            if given not in ("", "?") and count >= _FEWEST:
                among = item.choices.total()
                found.setdefault((item.quiz, item.name), Pitfall(given, count, among))
    return found

"""The mistakes that a class made most, in words that hold no name and no student's code."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course_lib.assessment.records import Evidence
from course_lib.gradebook.status import Standing
from course_lib.reports.patterns import GENERAL, quiz_items

_MOST = 3  # for each exercise


@dataclass(frozen=True)
class Pitfall:
    text: str
    count: int
    among: int


def pitfalls(works: list[Standing]) -> dict[str, list[Pitfall]]:
    """By exercise, the commonest first."""
    told, judged = defaultdict[str, Counter[str]](Counter), Counter[str]()
    for mark in (mark for work in works for mark in work.marks if mark.evidence.kind == "function"):
        judged[name := mark.question.name] += 1
        if (mark.points or 0) < mark.question.maximum and (text := _lesson(mark.evidence)):
            told[name][text] += 1
    return {
        name: [Pitfall(text, count, judged[name]) for text, count in texts.most_common(_MOST)]
        for name, texts in told.items()
    }


def _lesson(evidence: Evidence) -> str:
    """The instructor's hint, or words of ours. A failing case may be a hidden one."""
    if evidence.state == "mistake":
        return evidence.hint
    if evidence.state in GENERAL and evidence.card:
        return f"{evidence.card.title}."
    is_pattern = (
        evidence.state == "wrong" and evidence.finding and evidence.finding.kind == "pattern"
    )
    return evidence.finding.text if is_pattern and evidence.finding else ""


def wrong_replies(works: list[Standing]) -> dict[str, Pitfall]:
    """By typed answer: its commonest wrong value, where more than one student gave it."""
    found: dict[str, Pitfall] = {}
    for item in quiz_items(works):
        wrong = Counter({given: n for (given, right), n in item.choices.items() if not right})
        for given, count in wrong.most_common():
            if given not in ("", "?") and count > 1:
                found.setdefault(item.name, Pitfall(given, count, item.choices.total()))
    return found

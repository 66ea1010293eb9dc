"""What is wrong with an answer, in the form that is recorded and that leaves the course."""

import keyword
import re
from difflib import SequenceMatcher

from course_lib.assessment.records import Evidence, Finding
from course_lib.kit import hints
from course_lib.kit.cards import Card
from course_lib.kit.diagnosis import Diagnosis
from course_lib.kit.i18n import speaking
from course_lib.kit.syntax import without_comments
from course_lib.kit.verdict import State, Verdict

# These are recognised in every exercise, with no definition.
GENERAL = (
    State.PRINTED,
    State.SIGNATURE,
    State.CHANGED,
    State.TYPE,
    State.LIBRARY,
    State.FORBIDDEN,
)
_WORD = re.compile(r"[\w.]+\(?|[-+*/<>=!]=|\*\*|//|\S")


def finding_for(
    verdict: Verdict, diagnosis: Diagnosis, card: Card, failing: tuple[int, ...]
) -> Finding:
    """The first kind that holds. `failing` are the lines that raised."""
    mend = diagnosis.mend
    where = (mend.lines, mend.cell) if mend else (failing, None)
    if named := hints.named(diagnosis):
        return Finding("mistake", "\n".join(named), *where)
    if verdict.state in GENERAL:
        return Finding("mistake", card.text(), *where)
    if mend:
        return Finding("edit", hints.located(mend, graded=True), *where)
    has_failed = verdict.outcome.failure or card.state == State.ERROR
    if diagnosis.pattern:
        return Finding("pattern", card.text() if has_failed else diagnosis.pattern.text(), *where)
    return Finding("error" if has_failed else "case", card.text(), *where)


def finding_of(evidence: Evidence) -> Finding | None:
    """None for a right answer, and for one that no test has judged."""
    if evidence.kind in ("", "written") or evidence.state in (State.RIGHT, "answered"):
        return None
    if evidence.finding:
        return evidence.finding
    if evidence.state == State.MISTAKE:
        return Finding("mistake", evidence.hint)
    wrong = [f"{r.item} = {r.given or None}" for r in evidence.replies if not r.right]
    text = evidence.card.text() if evidence.card else "\n".join(wrong) or evidence.summary
    return Finding("error" if evidence.state == State.ERROR else "case", text, evidence.lines)


def heading_for(diagnosis: Diagnosis) -> str:
    """In English, and equal for answers with the same diagnosis, whatever their variables."""
    pattern, mend = diagnosis.pattern, diagnosis.mend
    with speaking("en"):
        if pattern and (pattern.is_simple or not mend):
            return pattern.text()
    if not mend:
        return ""
    code = map(without_comments, (diagnosis.source, mend.cell))
    before, after = ([*map(_anonymous, _WORD.findall(text))] for text in code)
    changes = [
        _change(" ".join(before[i:j]), " ".join(after[k:m]))
        for tag, i, j, k, m in SequenceMatcher(None, before, after, False).get_opcodes()
        if tag != "equal" and not {"indentation", "place"} & set(mend.sorts)
    ]
    sorts = ", ".join(dict.fromkeys(mend.sorts))
    return f"Mended by an edit ({sorts})" + f": {'; '.join(changes[:3])}." * bool(changes)


def _anonymous(word: str) -> str:
    return "…" if word.isidentifier() and not keyword.iskeyword(word) else word


def _change(old: str, new: str) -> str:
    return (
        f"`{new}` for `{old}`" if old and new else f"`{new}` added" if new else f"`{old}` removed"
    )

"""The rubric that a mark scheme gives, and the points that its items add up to."""

import re
from collections.abc import Iterable

from course_lib.assessment.records import Criterion

_ITEM = re.compile(
    r"(?:^|(?<=[.;] ))(?:[-*] )?([-−+]?\d+(?:[.,]\d+)?)\s+points?\s*:\s*", re.MULTILINE
)


def criteria_in(scheme: str) -> tuple[Criterion, ...]:
    """One for each `0.5 point: ...`. Other paragraphs are advice to the marker."""
    found: list[Criterion] = []
    for paragraph in re.split(r"\n\s*\n", scheme):
        _advice, *parts = _ITEM.split(paragraph)
        for points, text in zip(parts[::2], parts[1::2], strict=True):
            worth = float(points.replace(",", ".").replace("−", "-"))
            found.append(Criterion(str(len(found) + 1), worth, " ".join(text.split())))
    return tuple(found)


def sum_of(criteria: Iterable[Criterion], maximum: float) -> float:
    return min(maximum, max(0.0, round(sum(one.points for one in criteria if one.is_given), 4)))

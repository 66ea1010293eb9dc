"""What a student may be told of a marker's rubric and comment, on any page or sheet."""

from dataclasses import dataclass
from math import isclose

from course_lib.assessment.records import Criterion
from course_lib.gradebook.status import Mark, Standing


@dataclass(frozen=True)
class Reasons:
    """Why one answer has its mark."""

    given: tuple[Criterion, ...] = ()
    missing: tuple[Criterion, ...] = ()  # they are a key, so there are none before closing
    has_more_to_come: bool = False  # at closing
    adds_up: bool = False  # the points of `given` make the mark, and so may be shown
    comment: str = ""


def reasons_for(standing: Standing, mark: Mark) -> Reasons:
    """None of a mark that is of another answer, or that is held back."""
    if standing.reason or mark.earlier or mark.is_held:
        return Reasons()
    given, lacks = tuple(one for one in mark.criteria if one.is_given), lacking(mark)
    return Reasons(
        given,
        missing=lacks if standing.closed else (),
        has_more_to_come=bool(lacks) and not standing.closed,
        adds_up=isclose(sum(one.points for one in given), mark.points or 0, abs_tol=1e-3),
        comment=mark.comment.strip(),
    )


def rubric_of(mark: Mark) -> tuple[Criterion, ...]:
    """The items that the answer was judged on. A free mark beside a mere remark judges none."""
    is_sum = mark.hand and mark.hand.evidence.is_sum
    earns = any(one.is_given and one.points > 0 for one in mark.criteria)
    return mark.criteria if mark.points is not None and (is_sum or earns) else ()


def lacking(mark: Mark) -> tuple[Criterion, ...]:
    """The earning items that it was not given; an answer with full marks lacks nothing."""
    if mark.points is None or mark.points >= mark.question.maximum:
        return ()
    return tuple(one for one in rubric_of(mark) if one.points > 0 and not one.is_given)

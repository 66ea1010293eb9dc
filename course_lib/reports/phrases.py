"""What the mark sheets and the report both say of a hand-in, or of a term."""

import shlex

from course_lib.gradebook.finals import Final, Role, TermRecord
from course_lib.gradebook.hand_ins import ALONE, TIMESTAMP, Hold
from course_lib.gradebook.status import (
    CORRECTED,
    HOLDS,
    NOT_YET,
    REPLACED,
    UNCOLLECTED,
    UNDATED,
    UNEXTENDED,
    UNTIMED,
    Standing,
)
from course_lib.wording import duration, points


def lateness(standing: Standing) -> str:
    """How late the work is and what that costs, with the LMS's view where it differs."""
    if not standing.hand_in:
        return ""
    late, receipt = standing.lateness, standing.hand_in.receipt
    cost = f"penalty {points(late.penalty)}" if late.penalty else "no penalty"
    if late.by_hand:
        return f"{cost}, set by hand"
    if not late.seconds:
        return f"late according to {receipt.sender.lms}, no penalty here" if receipt.late else ""
    doubt = f"; NOT late according to {receipt.sender.lms}: check the due date and the time zone"
    delay = "about " * (not standing.hand_in.time) + duration(late.seconds)
    return f"{delay} late, {cost}{doubt if receipt.late is False else ''}"


def points_so_far(standing: Standing) -> str:
    if standing.total is None:
        return "no mark"
    return f"{points(standing.total)} of {points(standing.maximum)}"


def next_step(standing: Standing, assignment: str) -> str:
    """What would settle a mark that is not."""
    if standing.reason in (NOT_YET, REPLACED, CORRECTED):
        return f"course grade {assignment}"
    if standing.reason == UNTIMED and standing.hand_in:
        return f"correct or remove submitted/{standing.hand_in.owner}/{assignment}/{TIMESTAMP}"
    owner = standing.hand_in.owner if standing.hand_in else ""
    again = f"download anew, then: course collect {assignment} ZIP --worksheet CSV"
    accept = f"course accept {assignment} {shlex.quote(owner)}"
    if standing.reason == UNDATED and standing.hand_in:
        receipt = standing.hand_in.receipt
        in_sheet = receipt.sender.lms == "Moodle" and receipt.origin != ALONE
        sheet = "collect with --worksheet, once c.Classroom.timezone is set; or " * in_sheet
        return f"{sheet}{accept} --at 'YYYY-MM-DD HH:MM', or without --at if it was on time"
    if standing.reason == UNEXTENDED:
        extend = f"course extend {assignment} {shlex.quote(standing.person.id)}"
        return f"Moodle no longer shows it. To remove it: {extend} --days 0; to keep it, its days"
    if standing.reason == HOLDS[Hold.PERHAPS_LATER]:
        return (
            f"with the same zip: course collect {assignment} ZIP --worksheet CSV; unless the two "
            "were downloaded together, first set c.Classroom.timezone"
        )
    if standing.reason == HOLDS[Hold.REMOVED]:
        return f"for the collected file to count: {accept}; or, once it is back in Moodle, {again}"
    if standing.reason == HOLDS[Hold.RIVAL]:
        return f"{accept}; or collect the other file alone, from collected/{owner}/{assignment}/"
    if standing.reason == HOLDS[Hold.INTERRUPTED]:
        return f"run it again: course collect {assignment} PATH"
    if standing.reason == UNCOLLECTED:
        return again
    if standing.reason in HOLDS.values():
        return f"{again}; or, for the collected file to count: {accept}"
    if standing.reason:
        return f"ask for the file again, then: course collect {assignment} FILE"
    return f"course mark {assignment}"


def unsettled(standing: Standing, assignment: str) -> str:
    """Why there is no mark, and the next step."""
    why = standing.reason or f"{points_so_far(standing)}, without {', '.join(standing.awaiting)}."
    return f"{standing.status}. {why} Next: {next_step(standing, assignment)}"


def why_no_final(final: Final) -> str:
    """With the next step. Empty if there is a mark."""
    if not final.counted:
        is_excused = any(r.role is Role.EXCUSED and r.standing.closed for r in final.results)
        return "Excused from all that counts." if is_excused else "Nothing that counts is closed."
    return " ".join(
        f"{one.assignment}: {one.doubt or unsettled(one.standing, one.assignment)}."
        for one in final.unsettled
    )


def rule_of_term(term: TermRecord) -> str:
    settings = term.settings
    closed = [name for name, some in term.standings.items() if any(s.closed for s in some.values())]
    worth = [name for name in closed if any(s.maximum for s in term.standings[name].values())]
    weights = {name: settings.weights.get(name, 1) for name in worth}
    is_even = len({*weights.values()} - {0}) < 2
    counted = ", ".join(n if is_even else f"{n} (weight {w:g})" for n, w in weights.items() if w)
    text = f"Final marks are out of {settings.scale:g}, from: {counted or 'nothing yet'}."
    if settings.drop_lowest:
        text += f" Each student drops their lowest {settings.drop_lowest}."
    waiting = ", ".join(name for name in term.standings if name not in closed)
    return text + f" Still open, and so not counted: {waiting}." * bool(waiting)

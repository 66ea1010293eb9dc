"""`course grade`: the whole class, and an account of how it went."""

from course_lib.folder import Course
from course_lib.gradebook.status import Standing
from course_lib.grading.sequence import Graded, Options, Progress, grade_hand_ins


def grade(
    course: Course,
    assignment: str,
    jobs: int | None = None,
    force: bool = False,
    confined: bool = True,
    progress: Progress | None = None,
) -> list[str]:
    """Grade what has changed, refresh everyone's feedback, and say how it went."""
    options = Options(force=force, confined=confined, jobs=jobs, progress=progress)
    graded = grade_hand_ins(course, assignment, options)
    works = [standing for standing in graded.standings.values() if standing.is_owner]
    lines, assessed = account(graded), graded.assessed
    refused = sum(work.total is None for work in works)
    lines.append(
        f"{assignment}: {len(works)} hand-ins ({assessed} examined now, {len(works) - assessed} "
        f"unchanged), {refused} not graded. Feedback is in {course.feedback}"
    )
    if awaiting := sum(bool(work.awaiting) for work in works):
        lines.append(f"{awaiting} await marking by hand: course mark {assignment}")
    return lines


def account(graded: Graded) -> list[str]:
    """Each hand-in's points, repairs and flags."""
    works = [standing for standing in graded.standings.values() if standing.is_owner]
    width = max(len(work.person.id) for work in works)
    lines = []
    for work in works:
        lines.append(f"{work.person.id:{width}}  {_figures(work)}")
        lines += [f"    repaired: {note}" for note in work.repairs]
        lines += [f"    FLAG: {note}" for note in work.flags]
        if failed := graded.spared.get(work.person.id):
            why = " ".join(str(note) for note in (failed.refusal, *failed.flags) if note)
            lines.append(f"    FLAG: This try failed, so the earlier marks stay. {why}")
    return lines


def _figures(work: Standing) -> str:
    if work.total is None:
        return f"{work.status}. {work.reason}"
    text = f"{work.total:5g} / {work.maximum:g}"
    text += f"  {len(work.awaiting)} to mark by hand" if work.awaiting else ""
    return text + (f"  late, penalty {work.lateness.penalty:g}" if work.lateness.seconds else "")

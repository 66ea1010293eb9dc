"""`course release`: prove what has changed, then publish it.

What a proof needs takes seconds to import, so it is imported only once something has changed.
"""

from collections.abc import Callable
from contextlib import suppress

from course_lib.assessment.assignment import stored_cases
from course_lib.authoring.proofs import Proofs
from course_lib.authoring.seed import new_seed, secret_seed
from course_lib.folder import Course, CourseError, Damaged
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import open_gradebook


def start_again(course: Course) -> None:
    """Make anew whichever of the gradebook and the seed was lost."""
    with open_gradebook(course, start_again=True):
        try:
            secret_seed(course)
        except CourseError:
            new_seed(course)


def release(
    course: Course,
    names: list[str],
    tell: Callable[[str], None],
    force: bool = False,
    confined: bool = True,
) -> list[str]:
    """Release all of these assignments (by default, all that there are), or none."""
    names = list(dict.fromkeys(map(course.assignment, names))) or course.assignments()
    with open_gradebook(course) as book:
        for name in names:
            with suppress(Damaged):  # only what a newer version wrote must not be written over
                stored_cases(course, name)
        proofs = Proofs(book)
        changed = [name for name in names if force or not proofs.holds(name)]
        unchanged = [name for name in names if name not in changed]
        if exposed := [name for name in unchanged if not proofs.holds_among_the_rest(name)]:
            from course_lib.authoring.check import check_leaks

            check_leaks(course, exposed)
        for name in unchanged:
            tell(f"ok   {name}: unchanged since its release.")
        if changed:
            _prove_and_publish(book, changed, tell, force, confined)
        proofs.keep(changed + exposed)
    for name in changed:
        if any(course.autograded.glob(f"*/{name}")):
            tell(f"To apply any correction to the marks, run: course grade {name}")
    return names


def _prove_and_publish(
    book: Gradebook, names: list[str], tell: Callable[[str], None], force: bool, confined: bool
) -> None:
    from course_lib.authoring.check import check_assignments
    from course_lib.authoring.publish import publish
    from course_lib.authoring.recorder import Recorder

    with Recorder(book.course, names, afresh=force) as recorder:
        passed = check_assignments(book.course, names, tell, confined)
        recordings = recorder.finish(passed, tell)
    for proved in passed:
        for line in publish(book, proved, recordings.get(proved.source.assignment)):
            tell(line)

"""One hand-in, from its files to its records."""

import json
from dataclasses import replace
from tempfile import gettempdir

from course_lib.assessment.assignment import Assignment, Question
from course_lib.assessment.choosing import NotGraded, check_size, choose, hand_in_digest
from course_lib.assessment.conduct import conduct_flags
from course_lib.assessment.evidence import shown_under, weigh
from course_lib.assessment.hindrances import Hindrance, is_passing
from course_lib.assessment.records import GRADER, Assessment, Record, answer_digest
from course_lib.assessment.support import support_digest
from course_lib.assessment.workplace import Workplace
from course_lib.files import Files
from course_lib.folder import CourseError
from course_lib.kit.i18n import N_, language
from course_lib.notebook.attachments import without_data
from course_lib.notebook.borrowing import complete_answers
from course_lib.notebook.notes import Note
from course_lib.notebook.repair import Entry, Repaired, repair
from course_lib.sandbox.processes import Launcher
from course_lib.settings import Limits


def assess(assignment: Assignment, files: Files, launcher: Launcher) -> Assessment:
    """Whatever one hand-in holds, it gets an assessment, and the others are not affected."""
    limits = launcher.limits
    empty = Assessment(hand_in_digest(files, limits), assignment.basis(limits, language()))
    try:
        return _assess(empty, assignment, files, launcher)
    except NotGraded as refusal:
        return replace(empty, refusal=refusal.note)
    except CourseError:
        raise
    except OSError as error:
        cause = Note(
            N_("A fault of the grading machine stopped this hand-in ({error})."),
            {"error": error.strerror or type(error).__name__},
        )
        step = "Check the rights on its files, the room in {folder} and ulimit, then grade again."
        return replace(
            empty, basis="", refusal=cause, flags=(Note(step, {"folder": gettempdir()}),)
        )
    except Exception as error:
        cause = Note(
            N_("The grader failed on this hand-in ({error})."), {"error": type(error).__name__}
        )
        detail = Note("{error}", {"error": repr(error)[:300]})
        return replace(empty, basis="", refusal=cause, flags=(detail,))


def _assess(
    empty: Assessment, assignment: Assignment, files: Files, launcher: Launcher
) -> Assessment:
    check_size(files, launcher.limits)
    works, flags = works_of(assignment, files, launcher.limits)
    beside = {name: path for name, path in files.items() if path.suffix != ".ipynb"}
    records: list[Record] = []
    with Workplace([work for work, _ in works], files, assignment.kept_back, launcher) as place:
        for work, handed_in in works:
            found, more = assess_notebook(work, assignment.questions, place, beside, empty.hand_in)
            records += found if handed_in else [replace(record, points=None) for record in found]
            flags += more
            place.is_incomplete |= bool(found) and not handed_in
    return replace(
        empty,
        basis="" if any(map(is_passing, flags)) else empty.basis,
        records=tuple(records),
        repairs=tuple(note for work, handed_in in works if handed_in for note in work.repairs),
        flags=tuple(flags),
        notebooks={w.skeleton.name: json.dumps(w.notebook(launcher.limits)) for w, _ in works},
        answered=frozenset((w.skeleton.name, cell) for w, _ in works for cell in w.answers()),
    )


def works_of(
    assignment: Assignment, files: Files, limits: Limits
) -> tuple[list[tuple[Repaired, bool]], list[Note]]:
    """Each notebook of the assignment, and whether it is the student's or a blank in its place."""
    works, flags, refusals = [], [], []
    asked = {question.place[0] for question in assignment.questions}
    asked = asked or {skeleton.name for skeleton in assignment.skeletons}
    for skeleton in assignment.skeletons:
        own = {n: p for n, p in files.items() if _meant_for(n, assignment) in (skeleton.name, "")}
        try:
            work, more = choose(skeleton, own, limits)
            works.append((work, True))
            flags += more
        except NotGraded as refusal:
            works.append((repair(skeleton, []), False))
            if skeleton.name in asked:  # any other is a handout
                refusals.append(refusal)
                details = {"name": skeleton.name, "cause": str(refusal)}
                flags.append(Note("{name} is left to you. {cause}", details))
    if len(refusals) == len(asked):
        raise refusals[0]
    return works, flags


def _meant_for(file: str, assignment: Assignment) -> str:
    """The notebook whose title is in a file's name, if there is one. Two may be much alike."""
    named = (one.name for one in assignment.skeletons if one.name.lower() in file.lower())
    return max(named, key=len, default="") * (".ipynb" in file.lower())


def assess_notebook(
    work: Repaired, questions: tuple[Question, ...], place: Workplace, beside: Files, hand_in: str
) -> tuple[list[Record], list[Note]]:
    """Run a notebook, and give a record for each of its graded cells, and flags."""
    work.repairs += complete_answers(work)
    run = place.run(work, {**beside, **work.skeleton.files})
    records, flags = [], []
    unmarked: dict[Hindrance, list[str]] = {}
    entries = {entry.slot.id: entry for entry in work.entries if entry.slot}
    for question in questions:
        notebook, cell = question.place
        if notebook != work.skeleton.name:
            continue
        entry, source = entries[cell], work.skeleton.answer_to(cell)
        answer = entries[source.id] if source else Entry("", True)
        points, evidence, doubt = weigh(entry, answer, run)
        if isinstance(doubt, Hindrance):
            unmarked.setdefault(doubt, []).append(question.name)
        elif doubt:
            flags.append(doubt)
        # Where no one cell is known to hold the answer, all of the hand-in does.
        text = answer_digest(evidence.source, answer.handed_in.get("attachments"))
        digest = hand_in if answer.unsure or not source else text
        evidence = replace(evidence, source=without_data(evidence.source))
        given = question.place, digest, question.digest, question.maximum
        records.append(
            Record(*given, points, GRADER, evidence, support_digest(work, answer, beside))
        )
        if entry.slot and entry.slot.exercise:
            entry.outputs = shown_under(evidence, points)
    work.repairs += run.repairs(at_a_cost=bool(unmarked))
    flags += [doubt.flag(names) for doubt, names in unmarked.items()]
    return records, flags + conduct_flags(work, run.tries)

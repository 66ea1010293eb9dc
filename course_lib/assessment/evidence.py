"""What the run of a notebook earns for one graded cell, and the evidence for it."""

import builtins
import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from course_lib.assessment.findings import finding_for, heading_for
from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.records import Evidence, Reply
from course_lib.assessment.running import NotebookRun, errors_of
from course_lib.assessment.tries import is_right, may_be_right
from course_lib.kit import hints
from course_lib.kit.cards import Card, Labelled
from course_lib.kit.cases import Outcome, Quiz
from course_lib.kit.causes import cause_of
from course_lib.kit.counterexample import describe
from course_lib.kit.diagnosis import Diagnosis
from course_lib.kit.explain import explain
from course_lib.kit.i18n import _, speaking
from course_lib.kit.showing import show
from course_lib.kit.syntax import without_magics
from course_lib.kit.verdict import State, Verdict
from course_lib.notebook.borrowing import needs
from course_lib.notebook.cells import Output
from course_lib.notebook.notes import Note
from course_lib.notebook.repair import Entry
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import names_set

ANSWERED = "answered"
_LONGEST_BORROWED = 5000


class Weighed(NamedTuple):
    points: float | None  # None: left to the instructor
    evidence: Evidence
    doubt: Note | Hindrance | None = None


def weigh(entry: Entry, answer: Entry, run: NotebookRun) -> Weighed:
    slot = entry.slot
    assert slot
    if not slot.is_test:
        weighed = _written(answer, slot)
    elif isinstance(quiz := run.tries.exercises.get(slot.exercise), Quiz) and (
        slot.exercise in run.tries.readings
    ):
        weighed = _quiz(quiz, answer, slot, run)
    elif slot.exercise in run.tries.verdicts:
        weighed = _function(answer, slot, run)
    elif slot.id in run.ran:
        weighed = _test(entry, answer, slot, run.work.skeleton.noise)
    else:
        weighed = Weighed(None, Evidence("test", ANSWERED, answer.source))
    if weighed.points == slot.points:
        return weighed
    if answer.unsure:
        source = "" if answer.blank else answer.source
        return Weighed(None, Evidence(weighed.evidence.kind, ANSWERED, source), answer.unsure)
    if slot.is_test and (doubt := run.hindrances.get(slot.exercise or slot.id, run.unfinished)):
        return Weighed(None, _unjudged(weighed.evidence, doubt), doubt)
    return weighed._replace(points=None) if answer.disputed else weighed


def _unjudged(evidence: Evidence, doubt: Hindrance) -> Evidence:
    """How it failed says nothing of the answer, so the student is not told that."""
    advice = _("Something kept it from being tried to the end. This is not a zero.")
    card = Card("waiting", _("This answer could not be marked automatically"), [advice])
    summary = f"No mark: {doubt.where} {doubt.what}."
    return Evidence(evidence.kind, ANSWERED, evidence.source, summary=summary, card=card)


def shown_under(evidence: Evidence, points: float | None) -> list[Output]:
    """What the formgrader shows under a scored cell: the grounds for its mark, then the mark."""
    lines = [evidence.state, evidence.mistake, evidence.heading, evidence.summary, evidence.rule]
    lines += [f"{r.item} = {r.given or 'None'} (key: {r.expected})" for r in evidence.replies]
    text = "".join(f"{line}\n" for line in lines if line)
    return [
        {"output_type": "stream", "name": "stdout", "text": text},
        {"output_type": "execute_result", "data": {"text/plain": str(points)}},
    ]


def _written(answer: Entry, slot: Slot) -> Weighed:
    evidence = Evidence("written", ANSWERED, answer.source)
    if answer.blank and slot.is_answer:  # a task has no cell of the student's
        return Weighed(0.0, Evidence("written", State.NOT_ATTEMPTED.value))
    return Weighed(None, evidence)


def _test(entry: Entry, answer: Entry, slot: Slot, noise: str) -> Weighed:
    """A plain nbgrader test gets nbgrader's own reading of its outputs, where that is sure."""
    from nbformat import from_dict
    from nbgrader.utils import determine_grade

    outputs = [
        output
        for output in entry.outputs
        if not (noise and output.get("name") == "stderr" and re.search(noise, output["text"]))
    ]
    points = None
    with suppress(ValueError, KeyError):
        points = determine_grade(from_dict({**slot.cell, "outputs": outputs}))[0]
    if points is None or (points and any(_may_be_a_mark(output, points) for output in outputs)):
        message = "{cell} gave a value that cannot be its mark: it is left to you."
        summary = "Its last line gives a value that cannot be its mark: use assert, or a float."
        evidence = Evidence("test", ANSWERED, answer.source, summary=summary)
        return Weighed(None, evidence, Note(message, {"cell": slot.id}))
    state = State.RIGHT if points == slot.points else State.WRONG
    error = _error_name([errors[0]["ename"]]) if (errors := errors_of(entry)) else ""
    evidence = Evidence("test", state.value, answer.source, summary=error, behaviour=error)
    return Weighed(points, evidence)


def _may_be_a_mark(output: Output, maximum: float) -> bool:
    """nbgrader gives full marks for `False`, and for a part of the points as numpy shows it."""
    text = output["data"]["text/plain"] if output["output_type"] == "execute_result" else ""
    number = re.fullmatch(r"np\.(?:float|u?int)\d+\((\d+\.?\d*)\)", text)
    return text in ("False", "np.False_") or bool(number and float(number[1]) < maximum)


def _quiz(quiz: Quiz, answer: Entry, slot: Slot, run: NotebookRun) -> Weighed:
    readings, replies = run.tries.readings[quiz.name], []
    for item in quiz.items:
        reading = readings[item.name]
        given = "" if reading.blank else "?" if reading.problem else show(reading.value)
        explanation = f"{reading.problem} {item.explanation}".strip()
        right = is_right(item, reading)
        replies.append(Reply(item.name, given, right, describe(item.answer), explanation))
    blanks = sum(reading.blank for reading in readings.values())
    state = State.RIGHT if all(reply.right for reply in replies) else State.WRONG
    if any(reading.problem for reading in readings.values()):
        state = State.MALFORMED
    elif blanks == len(readings):
        state = State.NOT_ATTEMPTED
    evidence = Evidence("quiz", state.value, answer.source)
    if _uses_an_experiment([name for name, r in readings.items() if r.value is None], run):
        advice = _("Grading does not run the experiments. Next time, type the value itself.")
        card = Card("waiting", _("This answer is computed from an experiment"), [advice])
        message = "{cell} is computed from an experiment, which grading skips: it is left to you."
        return Weighed(None, replace(evidence, card=card), Note(message, {"cell": quiz.name}))
    evidence = replace(evidence, replies=tuple(replies))
    if unclear := [item.name for item in quiz.items if may_be_right(item, readings[item.name])]:
        message = (
            "{names} cannot be read, or can be in several ways: "
            "{cell} is left to you, to mark by hand."
        )
        doubt = Note(message, {"names": ", ".join(unclear), "cell": quiz.name})
        return Weighed(None, replace(evidence, state=ANSWERED), doubt)
    return Weighed(run.tries.points(quiz.name, slot.points), evidence)


def _uses_an_experiment(names: list[str], run: NotebookRun) -> bool:
    """Do these typed answers rest on a name that only an experiment computes?"""
    if not names:
        return False
    runnable = [part.statement for part in run.plan.own + run.plan.scratch]
    lacking = needs(names, runnable).difference(vars(builtins), *(s.sets for s in runnable))
    return any(lacking & names_set(entry.source) for entry in run.work.entries if entry.skipped)


def _function(answer: Entry, slot: Slot, run: NotebookRun) -> Weighed:
    name, tries = slot.exercise, run.tries
    verdict, share = _told_safely(tries.verdicts[name], run), tries.share(name)
    diagnosis = tries.diagnoses.get(name, Diagnosis(share=share))
    card, line = explain(verdict, True, diagnosis), verdict.outcome.line
    summary = "" if verdict.state is State.RIGHT else _summary(verdict)
    is_unmade = not verdict.is_defined or verdict.exercise.is_variable
    if is_unmade and share < 1 and not tries.was_helped(name) and (errors := errors_of(answer)):
        summary = _error_name([errors[0]["ename"]])
        line = "".join(line for line in errors[0]["traceback"][-2:-1] if line in answer.source)
        rows = [
            row
            for row in (Labelled(_("Your line:"), line), Labelled(_("Error:"), summary))
            if row.text
        ]
        title = _("The cell of `{name}` could not run").format(name=name)
        card = Card("mend", title, [rows], State.ERROR.value)
        card.blocks += filter(None, [_cause_in(answer, errors[0])])
    elif tries.was_helped(name):
        text = _(
            "An earlier answer is at fault. An error costs only once, so `{name}` was "
            "marked with right versions of those that it builds on."
        ).format(name=name)
        if tries.best(name).share == verdict.share:
            text = _("It fails even with right versions of the answers that it builds on.")
        if share == 1:
            card = Card("good", _("`{name}` passes").format(name=name), state=State.RIGHT.value)
        card = replace(card, blocks=[text, *card.blocks])
        summary = "marked with the instructor's versions of what it needs"
    if oversight := run.review.oversights.get(name):
        told = _(oversight.message).format(**oversight.details)
        card.blocks.insert(0, f"{told} {_('It was graded as you meant it.')}")
    if borrowed := _borrowed(name, run):
        card.blocks.append([Labelled(_("Used from other cells:"), borrowed)])
    evidence = Evidence("function", card.state, answer.source, summary=summary, card=card)
    if share < 1:
        code = enumerate(answer.source.split("\n"), 1)
        failing = tuple(number for number, text in code if line and text.strip() == line)
        evidence = _diagnosed(evidence, card, tries.best(name), diagnosis, failing)
    if share < 1 and verdict.exercise.is_variable and verdict.case and not verdict.case.public:
        label = _("On the case: {label}").format(label=verdict.case.label)
        later = _("What was expected will be shown once the assignment is closed.")
        evidence = replace(
            evidence, keyless=replace(card, blocks=[*hints.named(diagnosis), label, later])
        )
    return Weighed(tries.points(name, slot.points), evidence)


def _cause_in(answer: Entry, error: Output) -> str:
    """In our words, or in Python's own on a cell that we read here: none can carry a case."""
    if error["ename"] in ("SyntaxError", "IndentationError", "TabError"):
        try:
            compile(without_magics(answer.source), "<cell>", "exec", dont_inherit=True)
        except SyntaxError as fault:
            return _("Python cannot read line {number}: {reason}").format(
                number=fault.lineno, reason=fault.msg
            )
        except (ValueError, RecursionError, MemoryError):
            return ""
    return cause_of(Outcome(errors=[error["ename"]], message=error["evalue"]), answer.source, [])


def _diagnosed(
    evidence: Evidence, card: Card, verdict: Verdict, diagnosis: Diagnosis, failing: tuple[int, ...]
) -> Evidence:
    finding, rule = finding_for(verdict, diagnosis, card, failing), ""
    if verdict.outcomes and verdict.state not in (State.NOT_ATTEMPTED, State.BLOCKED):
        card = replace(card, blocks=[*card.blocks, hints.rule_text(diagnosis)])
        with speaking("en"):
            rule = hints.rule_text(diagnosis)
    names = [mistake.name for mistake in diagnosis.mistakes] + ["a tiny guard"] * diagnosis.guard
    return replace(
        evidence,
        mistake=" and ".join(names),
        hint=" ".join(hints.named(diagnosis)),
        behaviour=verdict.behaviour,
        lines=finding.lines,
        card=card,
        finding=finding,
        heading=heading_for(diagnosis),
        rule=rule,
    )


def _borrowed(name: str, run: NotebookRun) -> str:
    """The rest of the code that was marked, as far as the student wrote it."""
    parts = run.plan.borrowed_by(run.plan.places[name])
    own = [part.statement.source for part in parts if run.work.entries[part.cell].own]
    return "\n".join(own)[:_LONGEST_BORROWED]


def _told_safely(verdict: Verdict, run: NotebookRun) -> Verdict:
    """Only names and lines that we know reach the feedback: others could carry hidden cases."""
    outcome, exercise = verdict.outcome, verdict.exercise
    in_hand_in = any(outcome.line in entry.source for entry in run.work.entries if entry.own)
    line, is_quotable = outcome.line if in_hand_in else "", exercise.name in run.review.quotable
    message = outcome.message if is_quotable else ""
    return replace(
        verdict,
        outcome=replace(outcome, errors=[_error_name(outcome.errors)], message=message, line=line),
        is_quotable=is_quotable,
        fix_first=verdict.fix_first if verdict.fix_first in exercise.needs else "",
        look=replace(verdict.look, library=verdict.look.library[:20], members=[]),
    )


def _error_name(names: list[str]) -> str:
    return next((name for name in names if hasattr(builtins, name)), "Exception")


def _summary(verdict: Verdict) -> str:
    """For the instructor, who can then defend the mark."""
    if not verdict.case or verdict.state is State.NOT_ATTEMPTED:
        return (
            f"uses {verdict.look.forbidden}"
            if verdict.state is State.FORBIDDEN
            else verdict.look.library
        )
    outcome = verdict.outcome
    got = {"": f"gives {show(outcome.value)[:80]}", "error": f"raises {outcome.errors[0]}"}
    what = " ".join(got.get(outcome.failure, "hangs or crashes").split())
    passed = f"{verdict.passed} of {len(verdict.outcomes)} cases pass"
    return f"{passed}; on '{verdict.case.label}' it {what}"

"""Put a verdict into words, for the self-check and for the feedback."""

from course_lib.kit import counterexample, hints
from course_lib.kit.cards import Card, listed
from course_lib.kit.cases import Accuracy, Call
from course_lib.kit.compare import accuracy_of, is_exact, untidiness
from course_lib.kit.diagnosis import Diagnosis
from course_lib.kit.i18n import N_, _, ngettext
from course_lib.kit.verdict import State, Verdict, changed_in

_TITLES = {
    State.RIGHT: N_("`{name}` passes"),
    State.NOT_ATTEMPTED: N_("`{name}` is not written yet"),
    State.BLOCKED: N_("`{name}` is waiting for another function"),
    State.MISTAKE: N_("`{name}`: this looks like a well-known mistake"),
    State.WRONG: N_("`{name}` does not give the expected result"),
    State.ERROR: N_("`{name}` stopped on an error"),
    State.PRINTED: N_("`{name}` prints its result instead of returning it"),
    State.SIGNATURE: N_("`{name}` does not take the expected arguments"),
    State.CHANGED: N_("`{name}` gives the right result, but changes its argument"),
    State.TYPE: N_("`{name}` gives the right values, but not in the right form"),
    State.TOO_SLOW: N_("`{name}` did not finish in time"),
    State.LIBRARY: N_("`{name}` hands the work to a library"),
    State.FORBIDDEN: N_("`{name}` uses something that this exercise forbids"),
}
_TWO = N_("`{name}`: this looks like two well-known mistakes at once")
_UNTIDY = {
    "floats": N_(
        "The contract asks for integers, and you return floats, which cannot serve as "
        "indices. `np.zeros` and `np.empty` make floats unless they are told otherwise."
    ),
    "sequence": N_("A list and a tuple are not equal. Which of them does the contract ask for?"),
    "columns": N_("The columns should be in this order: {columns}."),
    "numbering": N_(
        "The rows are right, but their numbers are not. Should they keep those that they had, "
        "or be numbered again from 0?"
    ),
}
_ON_FLOATS = N_("The contract asks for integers, and these are floats: `2.0` is not `2`.")


def explain(verdict: Verdict, graded: bool = False, diagnosis: Diagnosis | None = None) -> Card:
    """The card for a verdict. Once `graded`, its caller has left in it only what may be shown."""
    state = verdict.state
    diagnosis = diagnosis or Diagnosis(mistakes=(verdict.mistake,) if verdict.mistake else ())
    if state in (State.WRONG, State.ERROR, State.MISTAKE):
        unnamed = State.ERROR if verdict.outcome.failure else State.WRONG
        state = State.MISTAKE if hints.named(diagnosis) else unnamed
    tone = {State.RIGHT: "good", State.NOT_ATTEMPTED: "waiting", State.BLOCKED: "waiting"}
    title = _TWO if state is State.MISTAKE and diagnosis.mistakes[1:] else _TITLES[state]
    name, where = verdict.exercise.name, verdict.outcome.where
    if state is State.NOT_ATTEMPTED and where.startswith(f"{name}.") and not graded:
        name = where
    card = Card(tone.get(state, "mend"), _(title).format(name=name), [], state.value)
    if verdict.fix_first:
        advice = _("It calls `{other}`, which does not pass its own check yet. Start there.")
        if verdict.exercise.is_variable:
            advice = _("It rests on `{other}`, which does not pass its own check yet. Start there.")
        card.blocks.append(advice.format(other=verdict.fix_first))
    if advice := _advice(verdict, graded):
        card.blocks.append(advice)
    if verdict.keeps and verdict.keeps in diagnosis.source:
        advice = _(
            "`{name}` is made only once, and keeps what earlier calls put in it. Should each "
            "call not start afresh?"
        )
        card.blocks.append(advice.format(name=verdict.keeps))
    card.blocks += hints.blocks_for(diagnosis, graded)
    if verdict.case and state in (State.MISTAKE, State.WRONG, State.ERROR, State.TOO_SLOW):
        card.blocks += counterexample.blocks_for(verdict, verdict.case, graded, diagnosis.source)
        if graded:
            count = _("Cases passed: {passed} of {total}.")
            card.blocks.append(count.format(passed=verdict.passed, total=len(verdict.outcomes)))
    return card


def _advice(verdict: Verdict, graded: bool) -> str:
    exercise, look, total = verdict.exercise, verdict.look, len(verdict.exercise.cases)
    first = exercise.cases[0]
    match verdict.state:
        case State.RIGHT if isinstance(first.expected, Accuracy):
            share = accuracy_of(first.expected, verdict.outcomes[0].value) or 0.0
            return _("On {label}, it is {result}.").format(
                label=first.label, result=counterexample.accuracy_text(share)
            )
        case State.RIGHT if graded or not exercise.points:
            return ngettext("It passes {n} case.", "It passes all {n} cases.", total).format(
                n=total
            )
        case State.RIGHT:
            return ngettext(
                "It passes the public case. Grading tries others, within the contract.",
                "It passes the {n} public cases. Grading tries others, within the contract.",
                total,
            ).format(n=total)
        case State.NOT_ATTEMPTED if graded:
            return ""
        case State.NOT_ATTEMPTED if exercise.is_variable:
            return _("Compute it in its cell, under that name, then run that cell and this one.")
        case State.NOT_ATTEMPTED if look.callable:
            return _(
                "Replace the line `raise NotImplementedError()` with your code, "
                "then run that cell and this one."
            )
        case State.NOT_ATTEMPTED if look.exists:
            return _(
                "This name now holds a value, not a function. Rename that variable, "
                "then run the function's cell again."
            )
        case State.NOT_ATTEMPTED:
            return _("Run the cell that defines it, and keep the function's name as it was given.")
        case State.PRINTED:
            return _(
                "`print` shows a value, but the caller gets `None`. Hand it back with `return`."
            )
        case State.SIGNATURE:
            line = f"def {exercise.name}({exercise.head or ', '.join(exercise.parameters)}):"
            return _("Keep its first line as it was given: `{line}`").format(line=line)
        case State.CHANGED if verdict.case and is_exact(exercise, verdict.case):
            return _(
                "After the call, `{argument}` is no longer what it was. The caller's value is not "
                "yours to change: build a new one, or work on a copy."
            ).format(argument="`, `".join(changed_in(exercise, verdict.case, verdict.outcome)))
        case State.CHANGED if verdict.case:
            names = changed_in(exercise, verdict.case, verdict.outcome)
            return _(
                "After the call, `{argument}` is no longer what it was. `+=`, `-=` and "
                "`a[i] = ...` change the caller's array: build a new one, or work on a copy."
            ).format(argument="`, `".join(names))
        case State.TYPE if verdict.case:
            return _on_form(verdict, verdict.case)
        case State.TOO_SLOW if verdict.outcome.line:
            return _("This loop never ends: `{line}`").format(line=verdict.outcome.line)
        case State.TOO_SLOW:
            return _("Look for a loop whose condition never becomes false.")
        case State.LIBRARY:
            return _(
                "It relies on `{library}`. This exercise is to be written with numpy only, "
                "and such an answer earns no points."
            ).format(library=look.library)
        case State.FORBIDDEN:
            return _(
                "It uses `{word}`. This exercise forbids {words}, and such an answer earns no "
                "points."
            ).format(word=look.forbidden, words=listed(exercise.forbid))
    return ""


def _on_form(verdict: Verdict, case: Call) -> str:
    how = untidiness(verdict.exercise, case.expected, verdict.outcome.value)
    if how == "floats" and is_exact(verdict.exercise, case):
        return _(_ON_FLOATS)
    return _(_UNTIDY[how]).format(columns=listed(getattr(case.expected, "names", ())))

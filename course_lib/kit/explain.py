"""Put a verdict into words, for the self-check and for the feedback."""

import math

import numpy as np

from course_lib.kit import hints, pictures
from course_lib.kit.cards import Card, Labelled, Pair, show
from course_lib.kit.cases import Accuracy, Between, Call, Formula, OneOf, Raises, Seed, Uniform
from course_lib.kit.causes import cause_of
from course_lib.kit.compare import Difference
from course_lib.kit.diagnosis import Diagnosis
from course_lib.kit.i18n import N_, _, ngettext
from course_lib.kit.values import is_numeric
from course_lib.kit.verdict import State, Verdict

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
    State.TYPE: N_("`{name}` gives the right values, but not the right type"),
    State.TOO_SLOW: N_("`{name}` did not finish in time"),
    State.LIBRARY: N_("`{name}` hands the work to a library"),
}
_TWO = N_("`{name}`: this looks like two well-known mistakes at once")
_DIFFERENCES = {
    "type": N_("This is not the kind of value that the contract asks for."),
    "shape": N_("The shape should be {expected}, and yours is {obtained}."),
    "parts": N_("The result should be made of {expected} parts."),
    "raise": N_("This call should raise the exception."),
    "constant": N_("All the values are the same: each needs a draw of its own."),
    "unseeded": N_("The draws must come from the `rng` argument, and from nothing else."),
    "below": N_("Some values are below the range."),
    "above": N_("Some values are above the range."),
    "spread": N_("The values do not fill the range evenly."),
}


def explain(verdict: Verdict, graded: bool = False, diagnosis: Diagnosis | None = None) -> Card:
    """The card for a verdict. Once `graded`, its caller has left in it only what may be shown."""
    state = verdict.state
    diagnosis = diagnosis or Diagnosis(mistakes=(verdict.mistake,) if verdict.mistake else ())
    if state in (State.WRONG, State.ERROR, State.MISTAKE):
        unnamed = State.ERROR if verdict.outcome.failure else State.WRONG
        state = State.MISTAKE if hints.named(diagnosis) else unnamed
    tone = {State.RIGHT: "good", State.NOT_ATTEMPTED: "waiting", State.BLOCKED: "waiting"}
    title = _TWO if state is State.MISTAKE and diagnosis.mistakes[1:] else _TITLES[state]
    card = Card(
        tone.get(state, "mend"), _(title).format(name=verdict.exercise.name), [], state.value
    )
    if verdict.fix_first:
        advice = _("It calls `{other}`, which does not pass its own check yet. Start there.")
        card.blocks.append(advice.format(other=verdict.fix_first))
    if advice := _advice(verdict, graded):
        card.blocks.append(advice)
    card.blocks += hints.blocks_for(diagnosis, graded)
    if verdict.case and state in (State.MISTAKE, State.WRONG, State.ERROR, State.TOO_SLOW):
        _show_case(card, verdict, verdict.case, graded, diagnosis.source)
        if graded:
            count = _("Cases passed: {passed} of {total}.")
            card.blocks.append(count.format(passed=verdict.passed, total=len(verdict.outcomes)))
    return card


def _advice(verdict: Verdict, graded: bool) -> str:
    exercise, look, total = verdict.exercise, verdict.look, len(verdict.exercise.cases)
    first = exercise.cases[0]
    match verdict.state:
        case State.RIGHT if isinstance(first.expected, Accuracy):
            share = float(np.mean(first.expected.labels == verdict.outcomes[0].value))
            return _("On {label}, it is {result}.").format(
                label=first.label, result=_accuracy(share)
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
            line = f"def {exercise.name}({', '.join(exercise.parameters)}):"
            return _("Keep its first line as it was given: `{line}`").format(line=line)
        case State.CHANGED:
            names = [n for i, n in enumerate(exercise.parameters) if i in verdict.outcome.changed]
            return _(
                "After the call, `{argument}` is no longer what it was. `+=`, `-=` and "
                "`a[i] = ...` change the caller's array: build a new one, or work on a copy."
            ).format(argument="`, `".join(names))
        case State.TYPE if exercise.integers:
            return _(
                "The contract asks for integers, and you return floats, which cannot serve as "
                "indices. `np.zeros` and `np.empty` make floats unless they are told otherwise."
            )
        case State.TYPE:
            return _("A list and a tuple are not equal. Which of them does the contract ask for?")
        case State.TOO_SLOW if verdict.outcome.line:
            return _("This loop never ends: `{line}`").format(line=verdict.outcome.line)
        case State.TOO_SLOW:
            return _("Look for a loop whose condition never becomes false.")
        case State.LIBRARY:
            return _(
                "It relies on `{library}`. This exercise is to be written with numpy only, "
                "and such an answer earns no points."
            ).format(library=look.library)
    return ""


def _show_case(card: Card, verdict: Verdict, case: Call, graded: bool, source: str) -> None:
    outcome, found = verdict.outcome, verdict.difference
    arguments = dict(zip(verdict.exercise.parameters, case.arguments, strict=False))
    card.blocks.append(_("On the case: {label}").format(label=case.label))
    if not isinstance(case.expected, Accuracy):
        card.blocks.append([Labelled(f"`{name}` =", _argument(v)) for name, v in arguments.items()])
    if outcome.failure == "crash":
        card.blocks.append(_("Python itself stopped, or ran out of memory."))
    elif outcome.failure == "error":
        error = ": ".join(filter(None, (outcome.errors[0], outcome.message.partition("\n")[0])))
        rows = [Labelled(_("Your line:"), outcome.line), Labelled(_("Error:"), error)]
        card.blocks.append([row for row in rows if row.text])
        known = [*verdict.exercise.parameters, *verdict.exercise.needs]
        if cause := cause_of(outcome, source, known):
            card.blocks.append(cause)
        if isinstance(case.expected, Raises):
            card.blocks.append([Labelled(_("Expected:"), case.expected.error)])
    elif found and not outcome.failure:
        close = found.kind == "value" and show(found.expected) == show(found.obtained)
        digits = 12 if close else 6
        drawn = pictures.draw(verdict.exercise.picture, arguments, case.expected, outcome.value)
        obtained = show(outcome.value, digits)
        if found.kind == "accuracy" and isinstance(found.obtained, float):
            obtained = _accuracy(found.obtained)
        elif graded and not verdict.is_quotable and not is_numeric(outcome.value):
            obtained = _masked(outcome.value, case.expected)
        expected = Labelled(_("Expected:"), describe(case.expected, digits), drawn[0])
        card.blocks.append(Pair((expected, Labelled(_("Obtained:"), obtained, drawn[1]))))
        if remark := _remark(found, outcome.value):
            card.blocks.append(remark)


def _accuracy(share: float) -> str:
    """Rounded down, so that a near miss does not read as the target."""
    return _("{share:.1f} % right").format(share=math.floor(1000 * share + 1e-9) / 10)


def _argument(value: object) -> str:
    if isinstance(value, Formula):
        return value.source
    return f"np.random.default_rng({value.number})" if isinstance(value, Seed) else show(value)


def _masked(value: object, expected: object) -> str:
    """Text could smuggle hidden cases out: keep only the characters of the expected text."""
    if not (isinstance(value, str) and isinstance(expected, str)):
        return _("something other than numbers")
    return show(
        "".join(c if c in expected + " \n" else "?" for c in value[: 2 * len(expected) + 20])
    )


def describe(expected: object, digits: int = 6) -> str:
    """An expected value or property, in words."""
    match expected:
        case Raises(error):
            return str(error)
        case Between(low, high):
            return _("a number from {low} to {high}").format(low=show(low), high=show(high))
        case OneOf():
            return _(" or ").join(describe(value, digits) for value in expected.values)
        case Uniform(shape, low, high):
            text = _("shape {shape}, draws from {low} to {high}")
            return text.format(shape=shape, low=show(low), high=show(high))
        case Accuracy(at_least=at_least):
            return _("at least {share:g} % right").format(share=100 * at_least)
    return show(expected, digits)


def _remark(found: Difference, value: object) -> str:
    if value is None and found.kind != "raise":
        return _("Your function returned `None`: does every path end with a `return`?")
    remarks = []
    if found.part is not None:
        remarks.append(_("Look at part {part} of the result.").format(part=found.part + 1))
    if found.kind == "shape" and found.expected == ():
        remarks.append(_("A single number is expected, not an array."))
    elif found.kind in _DIFFERENCES:
        text = _(_DIFFERENCES[found.kind])
        remarks.append(text.format(expected=found.expected, obtained=found.obtained))
    elif isinstance(found.obtained, float) and not math.isfinite(found.obtained):
        remarks.append(
            _("`nan` and `inf` come from 0/0, from the logarithm of 0, or from an overflow.")
        )
    elif found.position:
        text = _("The first difference is at index {position}.")
        remarks.append(text.format(position=list(found.position)))
    return " ".join(remarks)

"""The failing case of a card: what was given, what was expected, and what came."""

import math
from dataclasses import replace
from functools import partial

from course_lib.kit import pictures, remarks
from course_lib.kit.cards import Block, Labelled, Pair
from course_lib.kit.cases import (
    Accepted,
    Accuracy,
    Between,
    Call,
    Formula,
    OneOf,
    Raises,
    Seed,
    Uniform,
)
from course_lib.kit.causes import cause_of
from course_lib.kit.compare import is_exact
from course_lib.kit.differences import Difference
from course_lib.kit.i18n import _
from course_lib.kit.showing import show
from course_lib.kit.tables import Table
from course_lib.kit.values import Opaque, Plain, Stored, is_numeric, leaves_of, rebuilt
from course_lib.kit.verdict import Verdict

_KNOWN_KINDS = (
    "function method builtin_function_or_method generator map filter zip enumerate reversed "
    "dict_keys dict_values dict_items list_reverseiterator bytes complex type deque"
).split()


def blocks_for(verdict: Verdict, case: Call, graded: bool, source: str) -> list[Block]:
    exercise, outcome, exact = verdict.exercise, verdict.outcome, is_exact(verdict.exercise, case)
    blocks: list[Block] = [_("On the case: {label}").format(label=case.label)]
    given = {} if isinstance(case.expected, Accuracy) else case.named(exercise.parameters)
    rows = [Labelled(f"`{name}` =", _argument(value, exact)) for name, value in given.items()]
    if case.steps not in ("", exercise.name):
        rows.append(Labelled(_("Code run:"), case.steps))
    blocks += [rows] if rows else []
    if outcome.failure == "crash":
        blocks.append(_("Python itself stopped, or ran out of memory."))
    elif outcome.failure == "error":
        blocks += _error(verdict, case, source)
    elif verdict.difference and not outcome.failure:
        hides = graded and not verdict.is_quotable
        blocks += _comparison(verdict, case, verdict.difference, hides)
    return blocks


def _argument(value: object, exact: bool) -> str:
    if isinstance(value, Formula):
        return value.source
    if isinstance(value, Seed):
        return f"np.random.default_rng({value.number})"
    return show(value, exact=exact)


def _error(verdict: Verdict, case: Call, source: str) -> list[Block]:
    outcome, exercise = verdict.outcome, verdict.exercise
    error = ": ".join(filter(None, (outcome.errors[0], outcome.message.partition("\n")[0])))
    rows = [Labelled(_("Your line:"), outcome.line), Labelled(_("Error:"), error)]
    blocks: list[Block] = [[row for row in rows if row.text]]
    if cause := cause_of(outcome, source, [*exercise.parameters, *exercise.needs]):
        blocks.append(cause)
    if isinstance(case.expected, Raises):
        blocks.append([Labelled(_("Expected:"), case.expected.error)])
    return blocks


def _comparison(verdict: Verdict, case: Call, found: Difference, hides: bool) -> list[Block]:
    """If it `hides`, the student's text is not shown as it is."""
    exercise, value, exact = (
        verdict.exercise,
        verdict.outcome.value,
        is_exact(verdict.exercise, case),
    )
    is_close = found.kind in ("value", "cell") and show(found.expected) == show(found.obtained)
    digits, safe = 12 if is_close else 6, partial(_masked, case) if hides else lambda one: one
    shown = partial(show, digits=digits, exact=exact)
    obtained = shown(safe(value))
    if found.kind == "accuracy":
        obtained = accuracy_text(found.obtained)
    elif isinstance(case.expected, Accuracy) and hides:  # its numbers could be all the hidden data
        obtained = obtained.partition("\n")[0][:60]
    named = case.named(exercise.parameters)
    drawn = pictures.draw(exercise.picture, named, case.example, safe(value))
    expected = Labelled(_("Expected:"), describe(case.expected, digits, exact), drawn[0])
    blocks: list[Block] = [Pair((expected, Labelled(_("Obtained:"), obtained, drawn[1])))]
    if value is None and found.kind != "raise" and not exercise.is_variable and not case.steps:
        remark = _("Your function returned `None`: does every path end with a `return`?")
    elif found.kind == "refused":  # the predicate's words may quote the student's
        remark = found.obtained * (not hides or shown(safe(value)) == shown(value))
    elif isinstance(case.expected, Stored) or (not exact and is_numeric(case.expected)):
        remark = remarks.on_numbers(found)
    else:
        whole = exercise.name if case.steps == exercise.name else _("result")
        remark = remarks.on_any_value(found, whole, shown, lambda one: shown(safe(one)))
    is_masked = hides and "?" in obtained and obtained != shown(value)
    masked = _("A `?` stands for a character that is not shown.") * is_masked
    return [*blocks, *filter(None, (remark, masked))]


def accuracy_text(share: float) -> str:
    """Rounded down, so that a near miss does not read as the target."""
    return _("{share:.1f} % right").format(share=math.floor(1000 * share + 1e-9) / 10)


def _masked(case: Call, value: object) -> Plain:
    """Text could smuggle hidden cases out: keep only what the case itself shows."""
    texts = [one for one in leaves_of([case.arguments, case.example]) if isinstance(one, str)]
    known, longest = "".join(texts), max(map(len, texts), default=0)
    letters = {*known, *known.swapcase(), *" \n"}

    def masked(leaf: Plain) -> Plain:
        if isinstance(leaf, str):
            return "".join(c if c in letters else "?" for c in leaf[: 2 * longest + 20])
        if isinstance(leaf, Table):
            columns, index = (
                [
                    replace(c, name=rebuilt(c.name, masked), values=rebuilt(c.values, masked))
                    for c in part
                ]
                for part in (leaf.columns, leaf.index)
            )
            return Table(columns, index, leaf.is_series)
        if isinstance(leaf, Opaque) and leaf.kind not in _KNOWN_KINDS:
            return Opaque("object")
        return leaf

    return rebuilt(value, masked)


def describe(expected: object, digits: int = 6, exact: bool = False) -> str:
    """An expected value or property, in words."""
    match expected:
        case Raises(error):
            return str(error)
        case Between(low, high):
            return _("a number from {low} to {high}").format(low=show(low), high=show(high))
        case OneOf():
            return _(" or ").join(describe(value, digits, exact) for value in expected.values)
        case Uniform(shape, low, high):
            text = _("shape {shape}, draws from {low} to {high}")
            return text.format(shape=shape, low=show(low), high=show(high))
        case Accuracy(at_least=at_least):
            return _("at least {share:g} % right").format(share=100 * at_least)
        case Accepted(example=example, description=description):
            lines = description, _("One right value:"), show(example, digits, exact)
            return "\n".join(filter(None, lines))
    return show(expected, digits, exact)

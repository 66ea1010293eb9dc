"""Put a diagnosis into words. They say where to look, and never what to write."""

import re

from course_lib.kit.cards import Block, Labelled
from course_lib.kit.diagnosis import Diagnosis, Rule
from course_lib.kit.i18n import N_, _, ngettext
from course_lib.kit.mending.mend import Mend

_SORTS = {
    "assignment": N_("Look at where the value is stored, and how."),
    "axis": N_("Look at the axis."),
    "bounds": N_("Look at where the loop or the range starts and ends."),
    "brackets": N_("Look at the brackets."),
    "case": N_("A special case is not dealt with."),
    "comparison": N_("Look at the comparison."),
    "constant": N_("Look at the constant."),
    "copy": N_("Something is changed in place, or shared, where a new value is needed."),
    "exception": N_("Look at what is done with the exception."),
    "extra": N_("Something there is not needed."),
    "flow": N_("Look at which statement runs next."),
    "function": N_("Look at which function is called."),
    "indentation": N_("Look at which block each statement is in."),
    "index": N_("Look at the indexing."),
    "missing": N_("A step of the calculation is missing."),
    "name": N_("Look at which variable is used."),
    "operator": N_("Look at the operators and the signs."),
    "order": N_("Something is the wrong way round."),
    "place": N_("Look at the order of the statements."),
    "progress": N_("Something should change as the loop goes on."),
    "result": N_("Look at what is returned."),
    "return": N_("A result is not handed back."),
    "shape": N_("Look at the shapes."),
    "sign": N_("Look at the operators and the signs."),
    "start": N_("A variable has no starting value."),
    "type": N_("Look at the type of the values."),
}
_GUARD = N_(
    "A tiny constant, added as a guard, shifts your results by more than rounding would. "
    "Which case is it there for, and could you deal with that case by itself?"
)
_RULES = {
    Rule.CASES: N_("It earns {share} % of the points, for the hidden cases that it passes."),
    Rule.GUARD: N_(
        "It earns {share} % of the points: only a tiny guard keeps it from being right."
    ),
    Rule.MISTAKE: N_("It earns {share} % of the points: that is the credit for this mistake."),
    Rule.TWO_MISTAKES: N_(
        "It earns {share} % of the points: the credits for its two mistakes, multiplied."
    ),
    Rule.ONE_EDIT: N_("It earns {share} % of the points: it is one small change from right."),
    Rule.RELATION: N_("It earns {share} % of the points: its results are one step from right."),
    Rule.TWO_EDITS: N_("It earns {share} % of the points: it is two small changes from right."),
}


def named(diagnosis: Diagnosis) -> list[str]:
    """The hints of the mistakes that it is known by."""
    return [mistake.hint for mistake in diagnosis.mistakes] + [_(_GUARD)] * diagnosis.guard


def located(mend: Mend, graded: bool) -> str:
    count, lines = len(mend.sorts), ", ".join(map(str, mend.lines))
    where = ngettext("line {lines}", "lines {lines}", len(mend.lines)).format(lines=lines)
    if graded:
        text = ngettext(
            "One small change would make it right: see {where}.",
            "{n} small changes would make it right: see {where}.",
            count,
        )
    else:
        text = ngettext(
            "One small change would make it pass these cases: see {where}.",
            "{n} small changes would make it pass these cases: see {where}.",
            count,
        )
    sorts = (_(_SORTS[sort]) for sort in dict.fromkeys(mend.sorts) if sort != "guard")
    return " ".join([text.format(n=count, where=where), *sorts])


def blocks_for(diagnosis: Diagnosis, graded: bool) -> list[Block]:
    blocks: list[Block] = [*named(diagnosis)]
    is_the_rule = graded and diagnosis.rule is Rule.RELATION  # beside a line, it would tell the fix
    if diagnosis.pattern and (is_the_rule or not (blocks or diagnosis.mend)):
        blocks.append(diagnosis.pattern.text())
    if mend := diagnosis.mend:
        code, label = re.split(r"\r\n?|\n", diagnosis.source), _("Line {number}:")
        rows = [Labelled(label.format(number=n), code[n - 1].strip()) for n in mend.lines[:6]]
        blocks += [located(mend, graded), rows]
    return blocks


def rule_text(diagnosis: Diagnosis) -> str:
    if not diagnosis.share:
        return _("It earns no points: no rule for partial credit applies.")
    return _(_RULES[diagnosis.rule]).format(share=round(100 * diagnosis.share))

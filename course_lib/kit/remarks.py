"""Say where a result first departs from the expected one."""

import math
from collections.abc import Callable

from course_lib.kit.differences import Difference
from course_lib.kit.i18n import N_, _
from course_lib.kit.tables import Table
from course_lib.kit.values import Opaque

Shown = Callable[[object], str]

_OF_THE_WHOLE = {
    "type": N_("This is not the kind of value that the contract asks for."),
    "shape": N_("The shape should be {expected}, and yours is {obtained}."),
    "parts": N_("The result should be made of {expected} parts."),
    "labels": N_("One label is expected for each of the {expected} items."),
    "label-kind": N_("Your labels are not of the expected kind, such as `{expected}`."),
    "raise": N_("This call should raise the exception."),
    "constant": N_("All the values are the same: each needs a draw of its own."),
    "unseeded": N_("The draws must come from the `rng` argument, and from nothing else."),
    "below": N_("Some values are below the range."),
    "above": N_("Some values are above the range."),
    "spread": N_("The values do not fill the range evenly."),
}
_OF_SIZES = {
    "length": N_("The length of `{place}` should be {expected}, and is {obtained}."),
    "rows": N_("The number of rows of `{place}` should be {expected}, and is {obtained}."),
    "shape": N_("The shape of `{place}` should be {expected}, and is {obtained}."),
    "order": N_("`{place}` has the right labels, but its rows are in another order."),
}
_OF_MEMBERS = {  # what is lacking, and what is not wanted
    "key": (N_("`{place}` lacks the key `{one}`."), N_("`{place}` should have no key `{one}`.")),
    "item": (N_("`{place}` lacks `{one}`."), N_("`{place}` should not hold `{one}`.")),
    "column": (
        N_("`{place}` lacks the column `{one}`."),
        N_("`{place}` should have no column `{one}`."),
    ),
    "label": (
        N_("`{place}` has no row with the label `{one}`."),
        N_("`{place}` should have no row with the label `{one}`."),
    ),
}


def on_numbers(found: Difference) -> str:
    """Of a number, an array, or a tuple of them; and of what has no one expected value."""
    remarks = []
    if found.part is not None:
        remarks.append(_("Look at part {part} of the result.").format(part=found.part + 1))
    if found.kind == "shape" and found.expected == ():
        remarks.append(_("A single number is expected, not an array."))
    elif found.kind in _OF_THE_WHOLE:
        text = _(_OF_THE_WHOLE[found.kind])
        remarks.append(text.format(expected=found.expected, obtained=found.obtained))
    elif isinstance(found.obtained, float) and not math.isfinite(found.obtained):
        remarks.append(
            _("`nan` and `inf` come from 0/0, from the logarithm of 0, or from an overflow.")
        )
    elif found.position:
        text = _("The first difference is at index {position}.")
        remarks.append(text.format(position=list(found.position)))
    return " ".join(remarks)


def on_any_value(found: Difference, whole: str, ours: Shown, theirs: Shown) -> str:
    """`whole` is a name for the result. `theirs` shows a part of it, and `ours` of what is due."""
    place, expected, obtained = whole + found.path, found.expected, found.obtained
    if found.kind in _OF_MEMBERS:
        rows = zip(_OF_MEMBERS[found.kind], (expected, obtained), (ours, theirs), strict=True)
        return " ".join(
            _(text).format(place=place, one=shown(one[0])) for text, one, shown in rows if one
        )
    if found.kind in _OF_SIZES:
        text = _(_OF_SIZES[found.kind]).format(place=place, expected=expected, obtained=obtained)
        first = _("The first difference is at index {position}.").format(position=[*found.position])
        return f"{text} {first}" if found.position else text
    if found.kind == "type" and obtained is None:
        text = _("`{place}` should be of type `{expected}`, and is `None`.")
        return text.format(place=place, expected=_type(expected))
    if found.kind == "type" and _type(expected) != _type(obtained):
        text = _("`{place}` should be of type `{expected}`, and is of type `{obtained}`.")
        kind = theirs(obtained).strip("<>") if isinstance(obtained, Opaque) else _type(obtained)
        return text.format(place=place, expected=_type(expected), obtained=kind)
    if isinstance(expected, str) and isinstance(obtained, str) and found.position:
        at = found.position[0]
        if found.path and max(len(expected), len(obtained)) < 30:
            at = 0
        place += f"[{at}:]" * bool(at)
        expected, obtained = (text[at : at + 30] for text in (expected, obtained))
    elif found.position:
        place += str([*found.position])
    if place == whole or found.kind == "parts":
        return on_numbers(found) if found.kind == "parts" else ""
    text = _("They first differ at `{place}`: it should be `{expected}`, and is `{obtained}`.")
    if found.kind == "cell":
        expected, obtained = (math.nan if one is None else one for one in (expected, obtained))
    return text.format(place=place, expected=ours(expected), obtained=theirs(obtained))


def _type(value: object) -> str:
    if isinstance(value, Table):
        return value.kind
    return "None" if value is None else type(value).__name__

"""One card for the functions of earlier assignments that a recap still lacks."""

from course_lib.kit.cards import Card, listed
from course_lib.kit.history import origin_of
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.stand_ins import Examiner
from course_lib.kit.verdict import State


def is_missed(name: str, card: Card, examiner: Examiner) -> bool:
    """Is that the card of a recap's function, which is blank or absent?"""
    exercise, names = examiner.exercises.get(name), examiner.names
    if not exercise or exercise.points or card.state != State.NOT_ATTEMPTED:
        return False
    if name in names and not callable(names[name]):  # its own card tells how to free the name
        return False
    origin = origin_of(name, names)
    in_recap = bool(origin and origin.id and origin.id.startswith("recap"))
    return in_recap or name in examiner.recorded.recaps


def missed_card(missed: list[str], examiner: Examiner) -> Card:
    title = ngettext(
        "From earlier work, {names} is not here yet",
        "From earlier work, {names} are not here yet",
        len(missed),
    )
    going_on = _("You can go on: this costs you no points.")
    if any(name in one.functions for one in examiner.recorded.replays for name in missed):
        experiments = _("Experiments can use recorded results instead, and say so when they do.")
    else:
        experiments = _("An experiment that needs a missing function will wait for it.")
    filling = _(
        "The cell above fills itself when you run it, once a function is written and saved in its "
        "earlier notebook, under its own name and with no syntax error. "
        "You can also write it in that cell, or paste it in."
    )
    blocks = [f"{going_on} {experiments}", filling]
    return Card("waiting", title.format(names=listed(missed)), [*blocks], State.NOT_ATTEMPTED.value)

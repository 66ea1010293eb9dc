"""`check` and `ready`: what a student calls in a notebook. Neither ever raises."""

import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from course_lib.kit import cases, typed
from course_lib.kit.calls import Namespace
from course_lib.kit.cards import Card, Labelled, show
from course_lib.kit.cases import Exercise, Frozen, Quiz
from course_lib.kit.diagnosis import Diagnosis, diagnose
from course_lib.kit.explain import explain
from course_lib.kit.history import answer_cell, function_cell, is_autograding
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.inspection import Names
from course_lib.kit.mending.mend import Here
from course_lib.kit.oversights import RAISE, oversight_in
from course_lib.kit.substance import is_lazy
from course_lib.kit.validating import tell_validator
from course_lib.kit.verdict import State, Verdict, judge

_ONLY_VALUES_DIFFER = {"value", "other", "accuracy", "raise", "below", "above", "spread"}
_MAY_BE_ANOTHERS = (State.MISTAKE, State.WRONG, State.ERROR, State.CHANGED)
_PACE, _SEARCH_SECONDS = 0.5, 0.7  # no mark rests on this search, so the clock may end it


def check(*exercises: object) -> None:
    """Try your answers on the public cases, as in `check("mse")`, and show how they fare."""
    names, frozen = sys._getframe(1).f_globals, _public()
    if frozen is None:
        return
    for exercise in exercises:
        name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", "?")
        display(card := card_for(name, names, frozen))
        tell_validator(card)


def ready(*needed: str) -> bool:
    """Can an experiment that uses these functions and variables run? If not, say why."""
    names, frozen = sys._getframe(1).f_globals, _public()
    if frozen is None:
        return False
    missing: list[str] = []
    doubtful: list[str] = []
    for name in needed:
        exercise = frozen.get(name)
        if isinstance(exercise, Exercise):
            verdict = judge(exercise, Namespace(names))
            if verdict.state is not State.RIGHT:
                (doubtful if _usable(verdict) else missing).append(f"`{name}`")
        elif names.get(name) is None:
            missing.append(f"`{name}`")
    if missing:
        text = _("It needs {names}. Finish and run the cells above, then run this one again.")
        advice = text.format(names=", ".join(missing))
        display(Card("waiting", _("This experiment cannot run yet"), [advice], "waiting"))
    elif doubtful:
        text = _("The self-check does not pass yet for {names}.")
        advice = text.format(names=", ".join(doubtful))
        display(Card("mend", _("These results may mislead you"), [advice], "doubtful"))
    return not missing


def display(card: Card) -> None:
    """Every command imports the kit, and none should wait for IPython."""
    import IPython.display

    IPython.display.display(card)


def _usable(verdict: Verdict) -> bool:
    """Wrong numbers still make a plot. An exception or another shape would stop Run All."""
    return bool(verdict.outcomes) and verdict.kinds <= _ONLY_VALUES_DIFFER


def card_for(name: str, names: Names, frozen: Frozen) -> Card:
    """The self-check of one exercise, on the answers that `names` holds."""
    exercise = frozen.get(name)
    if isinstance(exercise, Quiz):
        return _quiz_card(exercise, names)
    if exercise is not None:
        return _function_card(exercise, Namespace(names), frozen)
    if frozen:
        advice = _("This notebook checks: {names}.").format(names=", ".join(frozen))
    elif Path.cwd().parent.name == "source":
        advice = _("Self-checks come with the release: run `course release` first.")
    else:
        advice = _(
            "Keep the notebook in its folder, beside the file `checks.json` that came with it."
        )
    title = _("No self-check was found for `{name}`").format(name=name)
    return Card("waiting", title, [advice], "unknown")


def _function_card(exercise: Exercise, answers: Namespace, frozen: Frozen) -> Card:
    verdict, bench = judge(exercise, answers), Here(answers, _PACE, _SEARCH_SECONDS)
    if verdict.state is State.RIGHT or is_autograding():  # when nobody waits for a hint
        return explain(verdict)
    source = function_cell(exercise.name, answers.names)
    if verdict.is_hidden and (card := _oversight_card(exercise, source, bench)):
        return card
    for name, other in frozen.items() if verdict.state in _MAY_BE_ANOTHERS else ():
        used = name in exercise.needs and name in verdict.look.uses
        if used and isinstance(other, Exercise) and judge(other, answers).share < 1:
            verdict.fix_first = name  # any hint may belong to the other function
            verdict.state = verdict.state if verdict.difference else State.CHANGED
            return explain(verdict, diagnosis=Diagnosis(source))
    with suppress(Exception):  # whatever the search meets, the student gets a failing case
        return explain(verdict, diagnosis=diagnose(verdict, source, bench))
    return explain(verdict)


def _oversight_card(exercise: Exercise, source: str, bench: Here) -> Card | None:
    """Code that was given with the blank is not taken for an attempt: it gives nothing yet."""
    if not (found := oversight_in(exercise, source)):
        return None
    if found.message == RAISE:
        verdict = bench.judge(exercise, found.program)
        if is_lazy(exercise, verdict.outcomes) or all(
            outcome.failure for outcome in verdict.outcomes
        ):
            return None
    title = _("`{name}` is written, but cannot be tried yet").format(name=exercise.name)
    advice = _("Put that right, then run its cell and this one.")
    return Card("mend", title, [_(found.message).format(**found.details), advice], "oversight")


def _quiz_card(quiz: Quiz, names: Names) -> Card:
    readings = typed.read_here(quiz, answer_cell(quiz, names), names)
    if all(reading.blank for reading in readings.values()):
        advice = _("Replace each `None` with your answer, then run that cell and this one.")
        return Card("waiting", _("Not answered yet"), [advice], State.NOT_ATTEMPTED.value)
    title = ngettext("Your answer is well formed", "Your answers are well formed", len(readings))
    card = Card("good", title, state="answered")
    if rows := [
        Labelled(f"`{n}` =", show(r.value)) for n, r in readings.items() if r.value is not None
    ]:
        card.blocks.append(rows)
    if blank := [f"`{name}`" for name, reading in readings.items() if reading.blank]:
        card.tone, card.title, card.state = "waiting", _("Some answers are missing"), "partial"
        card.blocks.append(_("Still to answer: {names}.").format(names=", ".join(blank)))
    for name, reading in readings.items():
        if reading.problem:
            card.tone, card.state = "mend", State.MALFORMED.value
            card.title = _("An answer cannot be read")
            card.blocks.append(_("`{name}`: {problem}").format(name=name, problem=reading.problem))
    card.blocks.append(
        ngettext(
            "Only its form is checked here. Your feedback will say whether it is right.",
            "Only their form is checked here. Your feedback will say which are right.",
            len(readings),
        )
    )
    return card


def _public() -> Frozen | None:
    """The cases beside the notebook or, in `source/` or `submitted/`, those of its last release.

    None, once the student has been told so, if they are too new for this kit.
    """
    here = Path.cwd()
    for folder in (here, *(root / "release" / here.name for root in here.parents[1:3])):
        path = folder / cases.PUBLIC_FILE
        try:
            return _load(path, path.stat().st_mtime_ns)
        except cases.NewerFormat:
            advice = _("Download the latest kit of the course, and open this notebook from there.")
            display(Card("waiting", _("This notebook needs the newer kit"), [advice], "old-kit"))
            return None
        except (OSError, ValueError):
            continue
    return {}


@lru_cache(maxsize=1)
def _load(path: Path, _version: int) -> Frozen:
    return cases.load(path)

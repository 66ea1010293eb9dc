"""`check` and `ready`: what a student calls in a notebook. Neither ever raises."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from course_lib.kit import cases
from course_lib.kit.cards import Block, Card, Labelled, listed
from course_lib.kit.cases import Exercise, Frozen, Quiz, Raises
from course_lib.kit.diagnosis import Diagnosis, diagnose
from course_lib.kit.explain import explain
from course_lib.kit.history import function_cell, is_autograding
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.inspection import Names
from course_lib.kit.lapses import first_lapse, outrun
from course_lib.kit.mending.mend import Here
from course_lib.kit.missed import is_missed, missed_card
from course_lib.kit.oversights import RAISE, oversight_in
from course_lib.kit.place import assignment_folder
from course_lib.kit.plots.outputs import metadata_of
from course_lib.kit.provenance import maker_of
from course_lib.kit.reach import reach
from course_lib.kit.readiness import Readiness
from course_lib.kit.retyping import QuizCell
from course_lib.kit.showing import show
from course_lib.kit.stand_ins import Examiner, Hearing
from course_lib.kit.substance import is_lazy
from course_lib.kit.validating import tell_validator
from course_lib.kit.verdict import State, Verdict

_MAY_BE_ANOTHERS = (State.MISTAKE, State.WRONG, State.ERROR, State.CHANGED)
_PACE, _SEARCH_SECONDS = 0.5, 0.7  # no mark rests on this search, so the clock may end it


def check(*exercises: object) -> None:
    """Try your answers on the public cases, as in `check("mse")`, and show how they fare."""
    names = sys._getframe(1).f_globals
    with interruptible(names):
        if (frozen := _public()) is None:
            return
        for card in _cards([*map(_name_of, exercises)], names, frozen):
            display(card)
            tell_validator(card)


def ready(*needed: str) -> bool:
    """Can an experiment that uses these functions and variables run? If not, say why."""
    caller = sys._getframe(1)
    names, line = caller.f_globals, caller.f_lineno * caller.f_code.co_name.startswith("<")
    with interruptible(names):
        if (frozen := _public()) is None:
            return False
        decision = Readiness([*map(_name_of, needed)], names, frozen, line).decide()
        for card in decision.cards:
            display(card)
        for output in decision.outputs:
            _show_again(output)
        return decision.may_run
    return False


def display(card: Card) -> None:
    """Every command imports the kit, and none should wait for IPython."""
    import IPython.display

    IPython.display.display(card)


def _show_again(output: dict[str, str]) -> None:
    import IPython.display

    if "stdout" in output:
        print(output["stdout"], end="", flush=True)
    else:
        IPython.display.display(output, raw=True, metadata=metadata_of(output))


def _name_of(given: object) -> str:
    return given if isinstance(given, str) else getattr(given, "__name__", "?")


@contextmanager
def interruptible(names: Names) -> Iterator[None]:
    before = dict(names)
    try:
        yield
    except KeyboardInterrupt:
        for name in names.keys() - before.keys():
            del names[name]
        names.update(before)
        title = _("Interrupted. Run this cell again when you are ready.")
        display(Card("waiting", title, state="interrupted"))


def _cards(asked: list[str], names: Names, frozen: Frozen) -> Iterator[Card]:
    """One for each exercise, but a single one, the last, for all that a recap lacks."""
    examiner, missed = Examiner(names, frozen), []
    for name in asked:
        if is_missed(name, card := card_for(name, names, frozen), examiner):
            missed.append(name)
        else:
            yield card
    if missed:
        yield missed_card(missed, examiner)


def card_for(name: str, names: Names, frozen: Frozen) -> Card:
    """The self-check of one exercise, on the answers that `names` holds."""
    exercise = frozen.get(name)
    if isinstance(exercise, Quiz):
        return _quiz_card(QuizCell(exercise, names, frozen))
    if exercise is not None:
        examiner = Examiner(names, frozen)
        return _lapse_card(exercise, examiner) or _function_card(exercise, examiner)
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


def _lapse_card(exercise: Exercise, examiner: Examiner) -> Card | None:
    name, names = exercise.name, examiner.names
    used = [one for one in reach([name], names) if not maker_of(one, names)]
    lapse = first_lapse(used, names, [name] if exercise.points else [])
    if not (lapse := lapse or (outrun(name, names) if exercise.is_variable else None)):
        return None
    if lapse.name != name and lapse.name in examiner.hear(name).lacking:
        return None
    return lapse.card(_("`{name}` was not checked").format(name=name))


def _function_card(exercise: Exercise, examiner: Examiner) -> Card:
    hearing = examiner.hear(exercise.name)
    others = listed(hearing.lacking)
    if hearing.is_partial and hearing.has_no_fault:
        title = _("`{name}` cannot be tried without {others}")
        advice = _(
            "It calls code from an earlier assignment that is missing here, or does not pass its "
            "check. Grading will lend it a right version, and the experiments stay open."
        )
        return Card("note", title.format(name=exercise.name, others=others), [advice], "untried")
    card = _verdict_card(exercise, hearing, examiner)
    if hearing.lacking:
        text = _(
            "Recorded results stood in for {others}, from earlier work, which is missing here or "
            "does not pass its check. That costs you no points."
        )
        card.blocks.append(text.format(others=others))
    return card


def _verdict_card(exercise: Exercise, hearing: Hearing, examiner: Examiner) -> Card:
    verdict, bench = hearing.verdict, Here(examiner.answers, _PACE, _SEARCH_SECONDS)
    if hearing.has_no_fault or hearing.is_partial or is_autograding():
        return explain(verdict)
    source = function_cell(exercise.name, examiner.names)
    if verdict.is_hidden and (card := _oversight_card(exercise, source, bench)):
        return card
    for name in examiner.exercises if verdict.state in _MAY_BE_ANOTHERS else ():
        is_used = exercise.is_variable or name in (*verdict.look.uses, *exercise.words_in_steps)
        used = name in exercise.needs and is_used and name not in hearing.lacking
        if used and _may_mislead(examiner.hear(name).verdict):
            verdict.fix_first = name  # any hint may belong to the other function
            verdict.state = verdict.state if verdict.difference else State.CHANGED
            return explain(verdict, diagnosis=Diagnosis(source))
    # Whatever the search meets, the student gets a failing case.
    with suppress(Exception), examiner.standing_in(hearing.lacking):
        return explain(verdict, diagnosis=diagnose(verdict, source, bench))
    return explain(verdict)


def _may_mislead(verdict: Verdict) -> bool:
    """One that only lets bad input through gives its callers the right results."""
    failed = [verdict.exercise.cases[number] for number in verdict.failed]
    is_only_lax = failed and all(isinstance(case.expected, Raises) for case in failed)
    return verdict.share < 1 and not is_only_lax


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


def _quiz_card(cell: QuizCell) -> Card:
    if cell.is_retyped:
        advice = _("You have changed them since their cell last ran. Run that cell, then this one.")
        return Card("mend", _("Your answers were not checked"), [advice], "outdated")
    readings = cell.readings()
    lost: list[Block] = []
    if unnamed := [name for name in cell.unnamed if readings[name].blank]:
        text = _(
            "No line of cell {cell} sets {names}. Keep each name as it was given, "
            "then run that cell and this one."
        )
        lost.append(text.format(cell=cell.margin, names=listed(unnamed)))
    if all(reading.blank for reading in readings.values()):
        advice = _("Replace each `None` with your answer, then run that cell and this one.")
        return Card("waiting", _("Not answered yet"), lost or [advice], State.NOT_ATTEMPTED.value)
    title = ngettext("Your answer is well formed", "Your answers are well formed", len(readings))
    card = Card("good", title, state="answered")
    if rows := [
        Labelled(f"`{n}` =", show(r.value)) for n, r in readings.items() if r.value is not None
    ]:
        card.blocks.append(rows)
    if blank := [f"`{name}`" for name, reading in readings.items() if reading.blank]:
        card.tone, card.title, card.state = "waiting", _("Some answers are missing"), "partial"
        card.blocks.append(_("Still to answer: {names}.").format(names=", ".join(blank)))
        card.blocks += lost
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
    """The assignment's cases. None, once the student has been told so, if this kit is too old."""
    try:
        path = (assignment_folder() or Path()) / cases.PUBLIC_FILE
        return _load(path, path.stat().st_mtime_ns)
    except cases.NewerFormat:
        advice = _("Download the latest kit of the course, and open this notebook from there.")
        display(Card("waiting", _("This notebook needs the newer kit"), [advice], "old-kit"))
        return None
    except (OSError, ValueError):
        return {}


@lru_cache(maxsize=1)
def _load(path: Path, _version: int) -> Frozen:
    return cases.load(path)

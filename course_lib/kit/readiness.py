"""Whether an experiment runs, waits, or shows what was recorded at release."""

from dataclasses import dataclass, field

from course_lib.kit.cards import Block, Card, listed
from course_lib.kit.cases import Frozen, Quiz
from course_lib.kit.guarded import guarded_at
from course_lib.kit.history import CellRun, origin_of, running_cell
from course_lib.kit.i18n import _, ngettext
from course_lib.kit.imprints import imprint
from course_lib.kit.inspection import Names
from course_lib.kit.lapses import Lapse, definition_in, first_lapse
from course_lib.kit.provenance import Borrowed, Experiment, Staleness, grounds_of, maker_of
from course_lib.kit.reach import functions_in, reach
from course_lib.kit.replays import Replay, Unkept
from course_lib.kit.retyping import QuizCell, typed_in
from course_lib.kit.stand_ins import Examiner
from course_lib.kit.syntax import cell_gist
from course_lib.kit.values import decode
from course_lib.kit.verdict import State, Verdict

_ONLY_VALUES_DIFFER = {
    "value",
    "other",
    "cell",
    "refused",
    "accuracy",
    "raise",
    "below",
    "above",
    "spread",
}
_THIS_CELL = ""  # among the names of what was altered


@dataclass
class Decision:
    may_run: bool
    cards: list[Card]
    outputs: list[dict[str, str]] = field(default_factory=list)  # recorded, to show after them


class Readiness:
    """One call of `ready`, from this line of the running cell, or with line 0 from a function."""

    def __init__(self, needed: list[str], names: Names, frozen: Frozen, line: int) -> None:
        self.needed, self.names, self.examiner = needed, names, Examiner(names, frozen)
        self.exercises, self.run = self.examiner.exercises, running_cell(names) if line else None
        self.frozen, self.typed = frozen, typed_in(frozen)
        if self.run and self.run.at_end:  # an earlier block of this cell
            self.run.at_end()
        self.guarded = guarded_at(self.run.source, line) if self.run else None
        self.used = reach(needed, names)
        if self.guarded:
            self.used += [name for name in self.guarded.reads(names) if name not in self.used]
        self.makers = {name: one for name in self.used if (one := maker_of(name, names))}
        self.borrowed = Borrowed()
        for maker in self.makers.values():
            self.borrowed |= maker.borrowed

    def decide(self) -> Decision:
        lacking, replay = self.examiner.lacking(self.used), self._replay()
        if replay and (unwritten := self._unwritten(replay, lacking)):
            return _waiting(unwritten)
        if replay and not (lacking or self._must_follow_recording()):
            replay = None
        if missing := self._missing(replay, lacking):
            return _waiting(missing)
        lapse, stale = self._lapse(lacking if replay else []), Staleness(self._inputs, self.names)
        if lapse and lapse.is_sure:
            return Decision(False, [lapse.card(_("This experiment would use an earlier version"))])
        if stale.again:
            return Decision(False, [stale.card()])
        if replay and self.run:
            return self._play(replay, self.run, lacking)
        if experiment := self._experiment(self.used, self.borrowed):
            experiment.watch(self.names)
        return Decision(True, self._remarks([lapse.advice if lapse else "", stale.doubt]))

    def _replay(self) -> Replay | None:
        if self.run and self.guarded and self.guarded.block:
            return self.examiner.recorded.replay_of(self.run, self.guarded)
        return None

    def _unwritten(self, replay: Replay, lacking: list[str]) -> list[str]:
        """Today's functions come first: a recording must not do the student's work."""
        if not (lacking or self.borrowed or self.examiner.lacking(replay.functions)):
            return []
        is_live = not lacking and not self._must_follow_recording() and not self._absent()
        todays = [n for n in self.exercises if n not in self.examiner.recorded.recaps]
        wanted = (n for n in todays if not is_live and n in (*replay.functions, *self.needed))
        return [name for name in wanted if not self.examiner.hear(name).has_no_fault]

    def _must_follow_recording(self) -> bool:
        """Recorded variables go with today's functions alone: anything else may not match them."""
        is_mixed = not all(maker.borrowed for maker in self.makers.values())
        has_recap = any(name in self.used for name in self.examiner.recorded.recaps)
        return bool(self.borrowed) and (is_mixed or has_recap or bool(self._unkept()))

    def _unkept(self) -> list[str]:
        return [name for name in self.used if isinstance(self.names.get(name), Unkept)]

    def _absent(self) -> list[str]:
        return [n for n in self.needed if n not in self.exercises and self.names.get(n) is None]

    def _missing(self, replay: Replay | None, lacking: list[str]) -> list[str]:
        if replay:
            chosen = [name for name in replay.settings if name in self.used]
            return list(
                dict.fromkeys(self._absent() + [n for n in chosen if self.names.get(n) is None])
            )
        functions = [name for name in (*self.needed, *lacking) if name in self.exercises]
        unusable = [name for name in functions if not _usable(self.examiner.verdict(name))]
        missing = [name for name in (*self.needed, *lacking) if name in unusable + self._absent()]
        return list(dict.fromkeys(missing + [*self.borrowed.in_place_of] * bool(self._unkept())))

    @property
    def _inputs(self) -> list[str]:
        """A cell that goes on from its own last run cannot be told to run itself first."""
        run, guarded = self.run, self.guarded
        return [
            name
            for name, maker in self.makers.items()
            if maker.run is run or not (run and guarded and maker.is_like(run, guarded))
        ]

    def _lapse(self, unused: list[str]) -> Lapse | None:
        answers = reach([n for n in self.used if n in self.exercises], self.names, stop=unused)
        code = [name for name in self.used if functions_in(self.names.get(name), self.names)]
        chosen = [name for name in self.used if name in self.needed or name in self.typed]
        every = dict.fromkeys(answers + code + chosen)
        marked = [name for name, exercise in self.exercises.items() if exercise.points]
        used = [name for name in every if name not in unused and name not in self.makers]
        quizzes = (quiz for quiz in self.frozen.values() if isinstance(quiz, Quiz))
        asked = (quiz for quiz in quizzes if any(item.name in used for item in quiz.items))
        lost = (QuizCell(quiz, self.names, self.frozen).lapse(used) for quiz in asked)
        return first_lapse(used, self.names, marked) or next(filter(None, lost), None)

    def _experiment(self, used: list[str], borrowed: Borrowed) -> Experiment | None:
        if not (self.run and self.guarded):
            return None
        used = [*used, *reach(borrowed.in_place_of, self.names)]
        grounds = grounds_of(used, self.guarded, self.names, [*self.exercises, *self.typed])
        return Experiment(self.run, self.guarded, grounds, borrowed)

    def _remarks(self, doubts: list[str]) -> list[Card]:
        """On an experiment that runs."""
        cards = []
        functions = [name for name in self.needed if name in self.exercises]
        functions += [name for name in self.examiner.lacking(self.used) if name not in functions]
        if wrong := [n for n in functions if self.examiner.verdict(n).state is not State.RIGHT]:
            text = _("The self-check does not pass yet for {names}.")
            doubts = [text.format(names=listed(wrong)), *doubts]
        if any(doubts):
            title = _("These results may mislead you")
            cards.append(Card("mend", title, [doubt for doubt in doubts if doubt], "doubtful"))
        if self.borrowed:
            title = _("Your code runs here, on recorded results")
            cards.append(Card("note", title, _account(self.borrowed), "on-recorded"))
        return cards

    def _play(self, replay: Replay, run: CellRun, lacking: list[str]) -> Decision:
        settings = tuple(f"{name} = {value}" for name, value in replay.settings.items())
        wanting = (*lacking, *self.borrowed.in_place_of)
        in_order = tuple(name for name in self.examiner.recorded.recaps if name in wanting)
        borrowed = Borrowed(in_order, settings, self._altered(replay, run)) | self.borrowed
        experiment = self._experiment(list(self.makers), borrowed)
        made: Names = {name: decode(value) for name, value in replay.variables.items()}
        made |= {name: Unkept(name) for name in replay.unkept}
        self.names.update(made)
        if experiment:
            experiment.claim(made, self.names)
        card = Card("note", _("These are recorded results"), _account(borrowed), "recorded")
        return Decision(False, [card], replay.outputs)

    def _altered(self, replay: Replay, run: CellRun) -> tuple[str, ...]:
        names = self.names
        altered = [n for n, was in replay.given.items() if imprint(names.get(n)) != was]
        for name, given in replay.helpers.items():
            origin = origin_of(name, names)
            if origin and definition_in(origin.source, name) != definition_in(given, name):
                altered.append(name)
        return (*altered, *[_THIS_CELL] * (cell_gist(run.source) != cell_gist(replay.source)))


def _account(borrowed: Borrowed) -> list[Block]:
    text = ngettext(
        "{names}, from an earlier assignment, is missing or does not pass its check. "
        "The course's own version gave these results, so you can go on.",
        "{names}, from earlier assignments, are missing or do not pass their checks. "
        "The course's own versions gave these results, so you can go on.",
        len(borrowed.in_place_of),
    )
    blocks: list[Block] = [text.format(names=listed(borrowed.in_place_of))]
    if borrowed.settings:
        text = _(
            "They were recorded with {settings}, whatever you chose. "
            "That is only an example, and need not be the best choice."
        )
        blocks.append(text.format(settings=listed(borrowed.settings)))
    if named := [name for name in borrowed.altered if name != _THIS_CELL]:
        text = _(
            "The recording is of the cells as they were given, without your change to {names}."
        )
        blocks.append(text.format(names=listed(named)))
    elif borrowed.altered:
        blocks.append(_("The recording is of the cells as they were given, without your changes."))
    return blocks


def _waiting(missing: list[str]) -> Decision:
    text = _("It needs {names}. Finish and run the cells above, then run this one again.")
    advice = text.format(names=listed(missing))
    return Decision(
        False, [Card("waiting", _("This experiment cannot run yet"), [advice], "waiting")]
    )


def _usable(verdict: Verdict) -> bool:
    """Wrong numbers still make a plot. An exception or another shape would stop Run All."""
    is_plottable = bool(verdict.outcomes) and verdict.kinds <= _ONLY_VALUES_DIFFER
    return verdict.state is State.RIGHT or is_plottable

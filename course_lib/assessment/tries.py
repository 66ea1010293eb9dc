"""The best that a student's answers have done, over the tries that fairness gives them."""

from dataclasses import dataclass, field

from course_lib.kit.calls import Answers
from course_lib.kit.cases import Exercise, Frozen, Item, OneOf, Quiz
from course_lib.kit.diagnosis import Bench, Diagnosis, diagnose
from course_lib.kit.differences import compare
from course_lib.kit.readings import Reading
from course_lib.kit.values import Plain, as_numbers
from course_lib.kit.verdict import State, Verdict, judge


@dataclass
class Tries:
    """`course grade` makes them in confined processes, and `score()` in nbgrader's kernel."""

    exercises: Frozen
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    readings: dict[str, dict[str, Reading]] = field(default_factory=dict)
    lent: dict[str, Verdict] = field(default_factory=dict)  # with the instructor's code
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)

    def note(self, name: str, readings: dict[str, Reading]) -> None:
        """Keep what a quiz's cell says. A later run of that cell can only add to it."""
        quiz, kept = self.exercises[name], self.readings.setdefault(name, readings)
        assert isinstance(quiz, Quiz)
        for item in quiz.items:
            if kept[item.name].value is None or is_right(item, readings[item.name]):
                kept[item.name] = readings[item.name]

    def make(self, name: str, answers: Answers) -> bool:
        """Try a function, and say whether that bettered an earlier try."""
        exercise = self.exercises[name]
        assert isinstance(exercise, Exercise)
        verdict = judge(exercise, answers)
        improved = _rank(verdict) > _rank(self.verdicts.setdefault(name, verdict))
        if improved:
            self.verdicts[name] = verdict
        return improved

    def may_be_helped(self, name: str) -> bool:
        verdict = self.verdicts[name]
        is_written = verdict.state is not State.NOT_ATTEMPTED
        is_written |= verdict.exercise.form != "function"  # its needs may have made its cell fail
        return bool(verdict.exercise.needs) and is_written and self.share(name) < 1

    def note_help(self, name: str, verdict: Verdict) -> bool:
        """An error costs once: keep how a function fared on the instructor's versions of its needs.

        Says whether this is now the try to diagnose, as it is when it does no worse than its own.
        """
        best = self.best(name)
        if is_best := verdict.share > best.share or (
            verdict.share == best.share and name not in self.lent
        ):
            self.lent[name] = verdict
        return is_best

    def best(self, name: str) -> Verdict:
        return self.lent.get(name, self.verdicts[name])

    def was_helped(self, name: str) -> bool:
        """Did the instructor's functions change how it fares?"""
        own, best = self.verdicts[name], self.best(name)
        return best.share > own.share or best.behaviour != own.behaviour

    def diagnose(self, name: str, source: str, bench: Bench) -> None:
        """The last step: it can raise the share, but never to the whole."""
        self.diagnoses[name] = diagnose(self.best(name), source, bench)

    def is_open(self, name: str) -> bool:
        """Could another run of the notebook change its mark?"""
        outcomes = self.verdicts[name].outcomes if name in self.verdicts else []
        return self.share(name) < 1 and not any(o.failure in ("slow", "crash") for o in outcomes)

    def is_slow(self, name: str) -> bool:
        outcomes = self.verdicts[name].outcomes if name in self.verdicts else []
        return self.share(name) < 1 and any(outcome.failure == "slow" for outcome in outcomes)

    def share(self, name: str) -> float:
        quiz = self.exercises[name]
        if not isinstance(quiz, Quiz):
            return (self.diagnoses.get(name) or self.best(name)).share
        return sum(is_right(i, self.readings[name][i.name]) for i in quiz.items) / len(quiz.items)

    def points(self, name: str, maximum: float) -> float:
        share = self.share(name)
        return min(float(maximum), round(share * maximum, 2)) if share < 1 else float(maximum)


def _rank(verdict: Verdict) -> tuple[float, bool]:
    return verdict.share, not verdict.is_hidden


def may_be_right(item: Item, reading: Reading) -> bool:
    """It is not right as it was read, but would be if it were read otherwise."""
    guessed = reading.unsure or any(is_right(item, Reading(guess)) for guess in reading.guesses)
    return guessed and not is_right(item, reading)


def is_right(item: Item, reading: Reading) -> bool:
    if reading.value is None:
        return False
    keys = item.answer.values if isinstance(item.answer, OneOf) else [item.answer]
    return any(_agrees(key, reading.value, item.tolerance) for key in keys)


def _agrees(key: Plain, value: Plain, tolerance: float) -> bool:
    wanted, given = as_numbers(key), as_numbers(value)
    if wanted is None or given is None:
        return compare(key, value) is None
    return bool(abs(wanted - given).max() <= tolerance + 1e-12)

"""Look for the fewest edits that make a program pass every case.

Single edits are tried first, then pairs, then more, starting from the programs that came nearest.
The work is counted, never timed, so the same answer always gives the same result.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from course_lib.kit.mending.closeness import NOTHING
from course_lib.kit.mending.edits import edits_at
from course_lib.kit.mending.program import NEW, Edit, Program
from course_lib.kit.mending.scope import Setting
from course_lib.kit.mending.trials import Trial, Trials

MOST_LINES, MOST_EDITS = 3, 5
# Of two mends, one that takes a fault out is clearer than one that makes up for it further on.
_CLARITY = {
    "extra": 1,
    "axis": 1,
    "function": 1,
    "return": 1,
    "indentation": 1,
    "sign": -1,
    "missing": -1,
}
Route = list[tuple[int, int, int]]  # for each edit: its line, its rank, and its number there

# The work allowed, in the units of `Trials`: on single edits, then on several. A program on arrays
# gains little from more, since its results seldom get nearer step by step.
_ON_SINGLES, _ON_ARRAYS, _ON_OTHERS = 400_000, 110_000, 1_500_000
_ON_PAIRS, _ON_TYPOS = 0.35, 0.35  # the shares of that for promising pairs, and for two typos
_TYPOS = ("operator", "sign", "comparison", "axis", "function", "constant", "brackets", "bounds")
_ALIKE = 2  # how many edits with the same result are followed
# What a candidate's promise loses: by its edits' ranks, by edit, by the rank that it tries next.
_BY_RANK, _BY_EDIT, _BY_NEXT_RANK = 0.03, 0.05, 0.06
_BY_NEW_FAILURE = 0.05


@dataclass
class Candidate:
    program: Program
    route: Route
    trials: list[Trial] = field(default_factory=list)  # on each case, once it has been weighed
    focus: int = 0  # the failing case on which its edits are tried

    @property
    def closeness(self) -> float:
        return sum(trial.closeness for trial in self.trials) / len(self.trials)


class Search:
    def __init__(self, trials: Trials, program: Program, setting: Setting) -> None:
        self.trials, self.setting, self.root = trials, setting, Candidate(program, [])
        self._seen = {program}
        self._queue: list[tuple[float, int, int, Candidate]] = []
        self._order = count()
        self._typos: list[Candidate] = []
        by_size = sorted(range(len(trials.sizes)), key=trials.sizes.__getitem__)
        self._by_size, self._sternest = by_size, by_size.copy()

    def passing(self, pace: float, effort: float) -> Iterator[Candidate]:
        """The programs that seem to pass, those with fewer edits first.

        `pace` scales all the work, and `effort` the work on more than one edit.
        """
        if self.trials.stalls or not self._weigh(self.root):
            return
        for rank in (1, 2, 3):
            yield from self._expand(self.root, rank, pace * _ON_SINGLES)
        work = pace * effort * (_ON_ARRAYS if self.setting.arrays else _ON_OTHERS)
        yield from self._follow(2, self.trials.work + work * _ON_PAIRS)
        end = self.trials.work + work * _ON_TYPOS
        for typo in self._typos:  # two of these often get no nearer one at a time
            if self.trials.work < end:
                stand_in = replace(self.root, program=typo.program, route=typo.route)
                yield from self._expand(stand_in, 1, end, _TYPOS)
        yield from self._follow(MOST_EDITS, self.trials.work + work * (1 - _ON_PAIRS - _ON_TYPOS))

    def _follow(self, most: int, end: float) -> Iterator[Candidate]:
        """Edit the most promising candidates, up to so many edits in all."""
        later = []
        while self._queue and self.trials.work < end:
            _, _, rank, candidate = entry = heapq.heappop(self._queue)
            if len(candidate.route) >= most:
                later.append(entry)
            elif not candidate.trials:
                if self._weigh(candidate):
                    self._push(candidate, candidate.closeness, 1)
            else:
                yield from self._expand(candidate, rank, end)
                if rank < 3:
                    self._push(candidate, candidate.closeness, rank + 1)
        self._queue += later
        heapq.heapify(self._queue)

    def _push(self, candidate: Candidate, closeness: float, rank: int) -> None:
        promise = (
            closeness
            - _BY_RANK * sum(rank for _, rank, _ in candidate.route)
            - _BY_NEXT_RANK * rank
        )
        promise -= _BY_EDIT * len(candidate.route)
        heapq.heappush(self._queue, (-promise, next(self._order), rank, candidate))

    def _weigh(self, candidate: Candidate) -> bool:
        """Run it on every case, and say whether one fails."""
        self.trials.load(candidate.program)
        candidate.trials = [self.trials.run(n) for n in range(len(self._by_size))]
        failing = [n for n in self._by_size if candidate.trials[n].closeness < 1]
        candidate.focus = failing[len(failing) // 2] if failing else 0
        return bool(failing)

    def _edits(self, candidate: Candidate, rank: int) -> list[tuple[int, int, Edit]]:
        """Of the lines that the failing case runs, the last first; of the others, only moves."""
        program = candidate.program
        self.trials.load(program)
        self.trials.run(candidate.focus)
        ran = dict.fromkeys(reversed(self.trials.machine.ran))
        edits = [
            (index, number, edit)
            for index in (*ran, *(n for n in range(len(program)) if n not in ran))
            for number, edit in enumerate(edits_at(program, index, rank, self.setting))
            if index in ran or edit.sort in ("indentation", "place", "flow")
        ]
        self.trials.work += 3 * len(edits) + 40 * len(program)
        return sorted(edits, key=lambda found: _CLARITY.get(found[2].sort, 0), reverse=True)

    def _expand(
        self, parent: Candidate, rank: int, end: float, sorts: tuple[str, ...] = ()
    ) -> Iterator[Candidate]:
        trials, before = self.trials, parent.trials[parent.focus]
        alike: Counter[object] = Counter()
        for index, number, edit in self._edits(parent, rank):
            if (sorts and edit.sort not in sorts) or (
                program := edit.made(parent.program)
            ) in self._seen:
                continue
            if trials.work >= end:
                return
            self._seen.add(program)
            is_small = edit.stop - edit.start <= 1 and len(edit.lines) == 1 and not parent.route
            if not is_small and lines_changed(self.root.program, program) > MOST_LINES:
                continue
            try:
                trials.load(program)
            except SyntaxError:
                continue
            now = trials.run(parent.focus)
            child = Candidate(program, [*parent.route, (index, rank, number)])
            if not parent.route and rank == 1 and edit.sort in _TYPOS:
                self._typos.append(child)
            if now.result == before.result:
                continue
            hope = parent.closeness + now.closeness - before.closeness
            if now.closeness == 1:
                if (other := self._first_failure(parent.focus)) is None:
                    yield child
                    continue
                if parent.trials[other[0]].closeness == 1:
                    hope = parent.closeness - _BY_NEW_FAILURE
            elif now.closeness < min(before.closeness, NOTHING):
                continue
            else:
                alike[now.result] += 1
                if alike[now.result] > _ALIKE:
                    continue
            if len(child.route) < MOST_EDITS:
                self._push(child, min(hope, 1), 1)

    def _first_failure(self, passed: int) -> tuple[int, Trial] | None:
        """The case that fails is tried first next time."""
        for place, number in enumerate(self._sternest):
            if number != passed and (trial := self.trials.run(number)).closeness < 1:
                self._sternest.insert(0, self._sternest.pop(place))
                return number, trial
        return None


def lines_changed(before: Program, after: Program) -> int:
    """As a diff would count them. A new `if` is written on one line with its body."""
    changed, last, kept = 0, -1, 0
    for line in after:
        origin = line[2]
        if origin == NEW:
            changed += not line[1].endswith(":")
        else:
            changed += 2 if origin < last else line != before[origin]
            last, kept = origin, kept + 1
    return changed + len(before) - kept

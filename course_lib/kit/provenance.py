"""What the variables of each experiment rest on, and which of them that has left behind."""

from __future__ import annotations

import inspect
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from course_lib.kit.cards import Block, Card, Labelled, listed
from course_lib.kit.guarded import Guarded, guarded_in
from course_lib.kit.history import CellRun, margin_of, origin_of, rebound, section_of
from course_lib.kit.i18n import _
from course_lib.kit.imprints import imprint
from course_lib.kit.inspection import Names
from course_lib.kit.reach import version_of

_MAKERS = "_made_by"  # among the notebook's names


@dataclass(frozen=True)
class Ground:
    """A name that an experiment read, as it was then."""

    version: str
    origin: CellRun | None
    is_answer: bool = False  # a change in it counts, whichever cell made it
    maker: Experiment | None = None


@dataclass(frozen=True)
class Borrowed:
    """How far an experiment's results are those recorded at release."""

    in_place_of: tuple[str, ...] = ()  # functions of earlier assignments
    settings: tuple[str, ...] = ()  # as in `eta = 0.1`
    altered: tuple[str, ...] = ()  # what the student has changed, and the recording ignores

    def __bool__(self) -> bool:
        return bool(self.in_place_of)

    def __or__(self, other: Borrowed) -> Borrowed:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Borrowed(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs))


@dataclass(eq=False)
class Experiment:
    """One run of the code that `ready` guards."""

    run: CellRun
    guarded: Guarded
    grounds: dict[str, Ground]
    borrowed: Borrowed = Borrowed()
    is_finished: bool = True
    versions: dict[str, str] = field(default_factory=dict)

    def version(self, name: str, names: Names) -> str:
        """Of a variable that it made, as first read: later cells may add to it."""
        if name not in self.versions:
            grounds = [ground.version for ground in self.grounds.values()]
            self.versions[name] = imprint(names.get(name)) or imprint(grounds)
        return self.versions[name]

    def is_like(self, run: CellRun, guarded: Guarded) -> bool:
        """Is that the same experiment, perhaps edited?"""
        is_alike = (guarded.needed, guarded.sets) == (self.guarded.needed, self.guarded.sets)
        return run.is_of_same_cell(self.run) or (is_alike and not (run.id and self.run.id))

    def watch(self, names: Names) -> None:
        """It is about to run. What it has set when its cell ends is of its making."""
        before = dict(names)

        def end() -> None:
            self.run.at_end, self.is_finished = None, not self.run.failed
            changed = rebound(before, names).intersection(self.guarded.sets)
            if self.is_finished and (changed or self.guarded.surely_runs):
                self.claim(self.guarded.sets, names)
            elif not self.is_finished:
                self.claim(changed | self.guarded.changes.intersection(self.guarded.sets), names)

        self.run.at_end = end

    def claim(self, made: Iterable[str], names: Names) -> None:
        for name in made:
            if name in names and not inspect.ismodule(names[name]):
                names.setdefault(_MAKERS, {})[name] = self
                self.run.bound.add(name)


def maker_of(name: str, names: Names) -> Experiment | None:
    """The experiment that gave a variable its present value."""
    maker = names.get(_MAKERS, {}).get(name)
    return maker if maker and name in names and origin_of(name, names) is maker.run else None


def grounds_of(
    used: Iterable[str], guarded: Guarded, names: Names, answers: Container[str]
) -> dict[str, Ground]:
    grounds = {}
    for name in used:
        origin = origin_of(name, names)
        if maker := maker_of(name, names):
            grounds[name] = Ground(maker.version(name, names), origin, maker=maker)
        elif name in answers or (origin and name not in (*guarded.sets, *guarded.changes)):
            grounds[name] = Ground(version_of(names.get(name), names), origin, name in answers)
    return grounds


class Staleness:
    """The experiments to run again before these variables can be trusted, and why."""

    def __init__(self, used: Iterable[str], names: Names) -> None:
        self.names = names
        self.again: dict[Experiment, dict[str, None]] = {}  # in order, with what is used of each
        self.changed: dict[str, None] = {}
        self.doubted: dict[str, None] = {}  # set anew by another cell, perhaps for its own ends
        self._known: dict[Experiment, bool] = {}
        self._versions: dict[str, str] = {}
        for name in used:
            if maker := maker_of(name, names):
                self._is_stale(name, maker)

    def _is_stale(self, name: str, maker: Experiment) -> bool:
        if maker not in self._known:
            self._known[maker] = False
            moved = [self._has_moved(n, ground, maker) for n, ground in maker.grounds.items()]
            self._known[maker] = any(moved) or not maker.is_finished
        if self._known[maker]:
            self.again.setdefault(maker, {})[name] = None
        return self._known[maker]

    def _has_moved(self, name: str, ground: Ground, reader: Experiment) -> bool:
        if not ground.maker:
            return self._is_changed(name, ground, reader)
        then, now = ground.maker, maker_of(name, self.names)
        if now in (None, then, reader) or not (now and then.is_like(now.run, now.guarded)):
            return self._is_stale(name, then)
        if is_other := now.version(name, self.names) != ground.version:
            self.changed[name] = None
        return self._is_stale(name, now) or is_other

    def _is_changed(self, name: str, ground: Ground, reader: Experiment) -> bool:
        if name not in self._versions:
            self._versions[name] = version_of(self.names.get(name), self.names)
        origin = origin_of(name, self.names)
        if self._versions[name] == ground.version or origin is None:
            return False
        is_new = origin is not ground.origin and origin is not reader.run
        if ground.is_answer or (is_new and ground.origin and origin.is_of_same_cell(ground.origin)):
            self.changed[name] = None
            return True
        if origin is ground.origin or not guarded_in(origin.source):
            self.doubted[name] = None
        return False

    @property
    def doubt(self) -> str:
        text = _("It uses results that were computed before you changed {names}.")
        return text.format(names=listed(self.doubted)) if self.doubted else ""

    def card(self) -> Card:
        blocks: list[Block] = []
        if self.changed:
            text = _("They were computed before a change in {names}.")
            blocks.append(text.format(names=listed(self.changed)))
        rows = []
        for maker, made in self.again.items():
            text = ", ".join(made)
            if section := section_of(maker.run, self.names):
                text = _("{names}, under “{section}”").format(names=text, section=section)
            rows.append(Labelled(margin_of(maker.run, self.names), text))
            if not maker.is_finished:
                blocks.append(_("Cell {cell} did not run to its end.").format(cell=rows[-1].label))
        advice = _(
            "Run these cells again, in order, then this one. Each is given with the number "
            "in its margin and the variables that it makes:"
        )
        title = _("This experiment would use out-of-date results")
        return Card("mend", title, [*blocks, advice, rows], "stale")

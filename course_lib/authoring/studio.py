"""The process that runs a script, and writes a line of JSON for each step of its recording."""

import inspect
import json
import sys
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field

from course_lib.authoring.script import Script, ScriptCell, small_enough
from course_lib.kit.guarded import Guarded, guarded_in
from course_lib.kit.history import rebound
from course_lib.kit.i18n import speaking
from course_lib.kit.imprints import imprint
from course_lib.kit.reach import functions_in, reach
from course_lib.kit.replays import Replay
from course_lib.kit.showing import show
from course_lib.kit.timing import time_limit
from course_lib.kit.values import decode, encode
from course_lib.notebook.stills import is_moving, still_of
from course_lib.sandbox.shell import Outputs, Shell
from course_lib.settings import Limits

Step = Mapping[str, object]
_KEPT = ("text/plain", "text/html", "text/markdown", "text/latex", "image/png", "image/svg+xml")


class Tape(Outputs):
    """What a block shows, without its progress bars."""

    def __init__(self, keeps_explorers: bool = False) -> None:
        super().__init__(Limits())
        self.keeps_explorers = keeps_explorers

    def show(self, kind: str, data: Mapping[str, object]) -> None:
        if not is_moving(data):
            texts = {media: _as_text(data[media]) for media in _KEPT if media in data}
            self.items.append({"output_type": kind, "data": texts})
        elif self.keeps_explorers and (still := still_of(data)):
            self.show(kind, {"image/png": still})
            self.write("stdout", f"{data['text/plain']}\n")

    @property
    def outputs(self) -> list[dict[str, str]]:
        shown = (item for item in self.items if item.get("data") or item.get("name") == "stdout")
        return [item.get("data") or {"stdout": item["text"]} for item in shown]


def _as_text(content: object) -> str:
    return b64encode(content).decode() if isinstance(content, bytes) else str(content)


@dataclass
class Basis:
    """What a variable rests on."""

    functions: set[str] = field(default_factory=set)  # the exercises, as the solution calls them
    choices: set[str] = field(default_factory=set)
    hole: str = ""  # why it could not be computed


class Studio:
    def __init__(self, script: Script, seconds: float) -> None:
        self.script, self.seconds = script, seconds
        self.shell = Shell.start(Limits(), programs_run=True)
        self.shell.enable_matplotlib()
        self.names = self.shell.user_ns
        self.bases: dict[str, Basis] = {}
        self.givers: dict[str, str] = {}  # for a name that a given cell set, that cell

    def steps(self) -> Iterator[Step]:
        for cell in self.script.cells:
            yield {"running": cell.id}
            yield from self._cell(cell)
            for name in cell.choices:
                self.names[name] = decode(self.script.settings.get(name))
                hole = f"it needs a value for {name}: add record({name}=...) to its exercises"
                self.bases[name] = Basis(set(), {name}, hole * (self.names[name] is None))

    def _cell(self, cell: ScriptCell) -> Iterator[Step]:
        """Each block is run apart, so that its figures are told from the cell's others."""
        lines, start = cell.source.split("\n"), 0
        for guarded in guarded_in(cell.source) if cell.is_given else ():
            if guarded.block:
                first, last = guarded.statement.lineno - 1, guarded.statement.end_lineno or 0
                yield from self._unguarded(cell, "\n".join(lines[start:first]))
                yield from self._block(cell, guarded, "\n".join(lines[first:last]))
                start = last
        yield from self._unguarded(cell, "\n".join(lines[start:]))

    def _unguarded(self, cell: ScriptCell, source: str) -> Iterator[Step]:
        before = dict(self.names)
        if (fault := self._run(source, Tape())) and cell.is_given:
            yield {"omitted": cell.id, "why": fault}
        for name in rebound(before, self.names):
            self.bases.pop(name, None)
            self.givers[name] = cell.source * cell.is_given

    def _block(self, cell: ScriptCell, guarded: Guarded, source: str) -> Iterator[Step]:
        used = guarded.reads(self.names, stop=self.script.needs)
        basis, replay = self._basis(used), self._begun(cell, guarded, used)
        tape = Tape(keeps_explorers=not getattr(guarded.statement, "orelse", ()))
        absent = [f"{name} has no value" for name in guarded.needed if self.names.get(name) is None]
        basis.hole = basis.hole or "".join(absent[:1]) or self._run(source, tape)
        if self._may_call_recap(basis.functions):
            omission: Step = {"omitted": cell.id, "why": basis.hole}
            yield omission if basis.hole else self._ended(replay, guarded, basis, tape)
        self.bases |= dict.fromkeys(guarded.sets, basis)

    def _basis(self, used: list[str]) -> Basis:
        basis = Basis({name for name in reach(used, self.names) if name in self.script.needs})
        for earlier in (self.bases[name] for name in used if name in self.bases):
            basis.functions |= earlier.functions
            basis.choices |= earlier.choices
            basis.hole = basis.hole or earlier.hole
        return basis

    def _may_call_recap(self, functions: set[str]) -> bool:
        """A student's answer may call more of its `needs` than the solution does."""
        found = list(functions)
        for name in found:
            found += [need for need in self.script.needs.get(name, ()) if need not in found]
        return any(name in self.script.recaps for name in found)

    def _begun(self, cell: ScriptCell, guarded: Guarded, used: list[str]) -> Replay:
        index = guarded_in(cell.source).index(guarded)
        replay = Replay(cell.id, cell.source, index, guarded.needed)
        for name in (name for name in used if self.givers.get(name) and name not in self.bases):
            if functions_in(self.names.get(name), self.names):
                replay.helpers[name] = self.givers[name]
            elif name not in guarded.sets and (found := imprint(self.names.get(name))):
                replay.given[name] = found
        return replay

    def _ended(self, replay: Replay, guarded: Guarded, basis: Basis, tape: Tape) -> Step:
        replay.functions, replay.outputs = sorted(basis.functions), tape.outputs
        settings = {name: decode(self.script.settings[name]) for name in sorted(basis.choices)}
        replay.settings = {name: show(value) for name, value in settings.items()}
        for name in (name for name in guarded.sets if name in self.names):
            if small_enough(value := self.names[name]):
                replay.variables[name] = encode(value)
            elif not inspect.ismodule(value):
                replay.unkept.append(name)
        return {"replay": asdict(replay)}

    def _run(self, source: str, tape: Tape) -> str:
        """What went wrong, if anything did."""
        with time_limit(self.seconds):
            errors = [item for item in self.shell.run(source, tape) if "ename" in item]
        if errors and errors[0]["ename"] == "TooSlow":
            return f"it takes more than {self.seconds:g} s"
        return "".join(
            f"it raises {error['traceback'][-1].splitlines()[0]}" for error in errors[:1]
        )


def main(steps: str, seconds: str) -> None:
    stored = json.load(sys.stdin)
    script = Script(**stored | {"cells": [ScriptCell(**cell) for cell in stored["cells"]]})
    with speaking(script.language), open(steps, "w", encoding="utf-8") as file:
        for step in Studio(script, float(seconds)).steps():
            print(json.dumps(step), file=file, flush=True)

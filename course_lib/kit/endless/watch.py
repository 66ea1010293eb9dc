"""Follow a student's running loops for a few turns."""

import ast
import copy
import linecache
import re
import sys
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from course_lib.kit.effects import OUTSIDE, effects_of
from course_lib.kit.endless.drift import Drift
from course_lib.kit.endless.forms import Kind, Scope
from course_lib.kit.endless.loops import Loop, around, has, line_of, names_in, need
from course_lib.kit.endless.state import Snapshot, picture, sharing
from course_lib.kit.inspection import Names

_IDLE = re.compile(r"while (True|1):\s+(pass|continue|\.\.\.)")  # which no tracer hears of


class Suspect:
    """One running loop. Any exception from here means that there is no proof."""

    def __init__(self, frame: FrameType, loop: Loop, caught: bool, turns: int) -> None:
        self.frame, self.turns = frame, turns
        self.caught = caught or has(loop, ast.Try)  # an error might not end the call
        self.loop = loop = copy.copy(loop)
        loop.orelse = []
        need(not has(loop, ast.Yield, ast.YieldFrom, ast.Await, ast.With))
        head = loop.test if isinstance(loop, ast.While) else loop.iter
        self.header = range(loop.lineno, (head.end_lineno or 0) + 1)
        self.body = range(loop.body[0].lineno, (loop.body[-1].end_lineno or 0) + 1)
        if self.body.start in self.header:  # on one line, a comprehension's turns look like ours
            need(len(self.header) == len(self.body) == 1 and not has(loop, ast.comprehension))
        self.text = linecache.getline(frame.f_code.co_filename, loop.lineno).strip()
        self.idle = bool(_IDLE.fullmatch(ast.unparse(loop)))
        always = isinstance(head, ast.Constant) and bool(head.value) and isinstance(loop, ast.While)
        leaves = has(loop, ast.Break, ast.Return, ast.Raise, ast.Assert)
        self.hopeless = always and not leaves and not self.caught  # only an error could end it
        wrapper = ast.parse("def _(): pass")
        wrapper.body[0].body = [loop]  # type: ignore[attr-defined]
        self.code = compile(wrapper, "", "exec").co_consts[0]
        self.names = names_in(loop)
        self.words = {node.attr for node in ast.walk(loop) if isinstance(node, ast.Attribute)}
        self.lines: set[int] = set()
        self.line = self.turn = 0
        self.start = -1  # the instruction at which pictures are taken
        self.earlier: dict[str, Snapshot] = {}
        self.earlier_scope: Scope = {}
        self.tried: set[frozenset[str]] = set()

    def step(self) -> bool:
        """Note that a line is about to run. Whether the loop is now proved endless."""
        before, self.line = self.line, self.frame.f_lineno
        need(self.line in self.header or self.line in self.body)
        self.lines.add(self.line)
        if before not in self.header or self.line not in self.body:
            return False
        own = ChainMap(self.frame.f_locals, self.frame.f_globals)
        now = {name: picture(own[name], self.frame.f_globals) for name in self.names if name in own}
        if not self.turn:
            need(not effects_of(self.code, dict.fromkeys(now)))
        elif self.start == self.frame.f_lasti:
            with suppress(Exception):
                self._compare(now, ChainMap(own, self.frame.f_builtins))
                return True
        self.turn += 1
        need(self.turn < self.turns)
        if self.turn & (self.turn - 1) == 0:  # Brent's search for a cycle
            self.earlier, self.start, self.tried = now, self.frame.f_lasti, set()
            self.earlier_scope = {name: own[name] for name in now}
        return False

    def _compare(self, now: dict[str, Snapshot], scope: Scope) -> None:
        earlier = self.earlier
        need(now.keys() == earlier.keys())
        changed = {name for name in now if now[name].content != earlier[name].content}
        need(frozenset(changed) not in self.tried)
        self.tried.add(frozenset(changed))
        shared = {word for one in now.values() for word in one.words}
        if any(one.sets for one in now.values()):  # a set remembers where it lost an item
            need(not {"pop", "remove", "discard"} & (self.words | shared))
        in_place: set[str] = set()
        if changed or isinstance(self.loop, ast.For):
            need(all(now[name].form == earlier[name].form for name in changed))
            drift = Drift(self.loop, scope, self.earlier_scope, changed, shared, self.lines)
            changed, in_place = drift.names, drift.in_place
            if self.caught:
                need(all(kind is Kind.NUMBER for kind in drift.kinds.values()))
        steady = [name for name in now if name not in changed]
        need(sharing([now[name] for name in steady]) == sharing([earlier[name] for name in steady]))
        places = {place for name in steady for place in now[name].places}
        need(not any(places.intersection(now[name].places[:1]) for name in in_place))


class Watch:
    """Traces the loops around a frame, and calls `proved` from the head of an endless one."""

    def __init__(self, proved: Callable[[str], None], done: Callable[[], None]) -> None:
        self.proved = proved
        self.done = done  # called once no loop is left to follow
        self.tracer = sys.gettrace()
        self.suspects: list[Suspect] = []
        self.tracers: dict[FrameType, Any] = {}

    def start(self, frame: FrameType | None, names: Names, turns: int, late: bool = False) -> bool:
        """Whether there is a loop to follow. Once it is `late`, an error is not waited for."""
        with suppress(Exception):
            self.suspects = list(_suspects(frame, names, turns))
        for one in self.suspects:
            if (one.idle or (late and one.hopeless)) and line_of(one.frame) <= one.body[-1]:
                self.proved(one.text)
        self.tracers = {one.frame: one.frame.f_trace for one in self.suspects}
        for traced in self.tracers:
            traced.f_trace = self.trace
        if self.tracers:
            sys.settrace(lambda *_: None)
        return bool(self.tracers)

    def stop(self) -> None:
        tracers, self.tracers, self.suspects = self.tracers, {}, []
        if tracers:
            sys.settrace(self.tracer)
        for frame, tracer in tracers.items():
            frame.f_trace = tracer

    def trace(self, frame: FrameType, event: str, _: object) -> None:
        for one in self.suspects:
            if one.frame is not frame or event not in ("line", "return"):
                continue
            try:
                need(event == "line")
                endless = one.step()
            except Exception:
                self.suspects = [other for other in self.suspects if other is not one]
                continue
            if endless:
                self.proved(one.text)
        if self.tracers and not self.suspects:
            self.done()


def _suspects(frame: FrameType | None, names: Names, turns: int) -> Iterator[Suspect]:
    frames = _frames(frame, names)
    # A thread or a signal of the student's could end any loop.
    need(not any(OUTSIDE in effects_of(code, names) for code in {one.f_code for one in frames}))
    need(sum(bool(_frames(top, names)) for top in sys._current_frames().values()) == 1)
    caught = False
    for one in reversed(frames):
        try:
            statements = around(one.f_code, line_of(one))
        except Exception:  # no source
            caught |= bool(getattr(one.f_code, "co_exceptiontable", True))
            continue
        caught |= any(hasattr(node, "handlers") or hasattr(node, "items") for node in statements)
        for node in statements:
            if isinstance(node, Loop) and _is_own(node, one, statements):
                with suppress(Exception):
                    yield Suspect(one, node, caught, turns)


def _is_own(loop: Loop, frame: FrameType, statements: list[ast.stmt]) -> bool:
    """The loop is this frame's own, and not one around its definition."""
    name = frame.f_code.co_name
    inside = statements[statements.index(loop) :]
    defined = any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in inside)
    return not defined and (name == "<module>" or not name.startswith("<"))


def _frames(frame: FrameType | None, names: Names) -> list[FrameType]:
    """The student's frames, innermost first."""
    frames = []
    while frame:
        if frame.f_globals is names:
            frames.append(frame)
        frame = frame.f_back
    return frames

"""The student's process, and the warm parent that it is forked from.

Requests and replies are lines of JSON. Only a process that is asked to `seek` ever holds an
expected value, and nothing else is asked of it.
"""

import builtins
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO

import numpy as np

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import IN_A_CASE, IN_A_FILE, Call, Exercise, Order
from course_lib.kit.chance import chance_set_aside, fix_chance
from course_lib.kit.i18n import speaking
from course_lib.kit.mending.mend import Here
from course_lib.kit.timing import TooSlow
from course_lib.kit.values import decode, encode
from course_lib.kit.verdict import judge
from course_lib.notebook.cells import Output
from course_lib.sandbox import confine
from course_lib.sandbox.imports import ANYTHING
from course_lib.sandbox.processes import Inspect, Invoke, Lend, Read, Run, Seek, Tell
from course_lib.sandbox.shell import Shell
from course_lib.sandbox.watching import FileWatch
from course_lib.settings import MB, Limits

_WARM_UP = """
import numpy.random, numpy.ma
print(numpy.arange(4.0), numpy.eye(2, dtype=int))
"""
_FIRST_USES = {
    ANYTHING: "import numpy.testing, matplotlib.pyplot\nmatplotlib.pyplot.plot([0, 1])",
    "pandas": """
import io, pandas
table = pandas.read_csv(io.StringIO("a,b\\nx,1\\n,2"))
print(table.groupby("a").mean(), table.dropna().drop_duplicates()["a"].str.lower().value_counts())
table
""",
}
_REHEARSED = """
import numpy as np
def rehearsed(x):
    for i in range(len(x)):
        if x[i] > 1:
            return np.mean(x[:i] * 2) - x
"""


class Worker:
    """Ready to become a student's process."""

    def __init__(self, limits: Limits, confined: bool, course: Path) -> None:
        self.limits, self.confined = limits, confined
        self._calls: ExitStack | None = None  # those since the last cell
        self._loaded: set[str] = set()
        self._watch = FileWatch()
        if confined:
            confine.obstacle()  # loads the two libraries
            self.readable = confine.readable_paths(course)
            confine.prepare(self.readable, limits)
        self.shell = Shell.start(limits, programs_run=limits.subprocesses or not confined)
        self.shell.run(_WARM_UP)
        self._rehearse()
        self.shell.reset(new_session=False)

    def load(self, libraries: Iterable[str]) -> None:
        """Each may double a process, and the time to fork it, so it waits until it is asked for."""
        for name in sorted({*libraries} - self._loaded):
            self._loaded.add(name)
            if name == ANYTHING:
                self.shell.enable_matplotlib()
            self.shell.run(_FIRST_USES.get(name, f"import {name}"))
            self.shell.reset(new_session=False)
            gc.freeze()

    def _rehearse(self) -> None:
        """What Python sets up at first use is then not set up again in each process."""
        given = np.arange(4.0)
        exercise = Exercise("rehearsed", ["x"], [Call("", [given], given[::-1] + 7)])
        self.shell.run(_REHEARSED)
        with chance_set_aside():
            judge(exercise, self._answers)
            Here(self._answers, 0.01).search(exercise, _REHEARSED, 1)

    def serve(self, scratch: str, requests: IO[bytes], replies: IO[bytes]) -> None:
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        sys.path.insert(0, "")
        nowhere = os.open(os.devnull, os.O_RDWR)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # it comes from outside: no error of the code
        fix_chance(0)
        has_memory = confine.limit_resources(self.limits)
        if self.confined:
            confine.confine(self.readable, scratch, self.limits)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        self.shell.listen_to_programs()
        answers: Iterable[object] = [has_memory]
        while True:
            for reply in answers:
                text = json.dumps(reply)
                if len(text) >= self.limits.result_mb * MB:
                    text = json.dumps({"value": {"opaque": "too large"}})
                replies.write(text.encode() + b"\n")
                replies.flush()
            if not (line := requests.readline()):
                return
            request = json.loads(line)
            answers = self._call(request) if request["do"] == "call" else [self._reply(request)]

    @property
    def _answers(self) -> Namespace:
        return Namespace(self.shell.user_ns, self.limits.case_seconds, graded=True)

    def _call(self, request: Invoke) -> Iterator[object]:
        if not self._calls:  # once for them all, as it takes longer than a call
            self._calls = ExitStack()
            self._calls.enter_context(chance_set_aside())
        for sent in map(json.loads, request["cases"]):
            order = Order(*decode(sent, IN_A_CASE))  # type: ignore[misc]
            outcome = self._answers.run(request["name"], order)
            yield vars(outcome) | {"value": encode(outcome.value)}
            if outcome.failure == "slow":
                return

    def _reply(self, request: Run | Read | Inspect | Lend | Seek | Tell) -> object:
        answers = self._answers
        if request["do"] == "run":
            if self._calls:
                self._calls.close()
                self._calls = None
            return self._run(request["source"], request["guard"], request["spare"], request["own"])
        if request["do"] == "files":
            return self._watch.report(request["closely"])
        if request["do"] == "look":
            return asdict(answers.look(request["name"], request["forbid"], request["needs"]))
        if request["do"] == "seek":
            exercise = decode(request["exercise"], IN_A_FILE)
            assert isinstance(exercise, Exercise)
            gc.disable()  # this is the last thing that the process does
            try:
                return Here(answers).search(exercise, request["source"], request["effort"])
            except TooSlow:
                return None
        if request["do"] == "lend":
            answers.lend(request["code"], request["needs"], request["again"])
            return None
        return {"value": encode(answers.value(request["name"]))}

    def _run(self, source: str, guard: bool, spare: list[str], own: bool) -> list[Output]:
        """Run a cell, then undo what it did to the names to `spare`.

        With `guard`, also undo `np = 3`, `len = 5` and the like.
        """
        names = self.shell.user_ns
        before = dict(names)
        self._watch.begin(source)
        outputs = self.shell.run(source, own=own, in_history=True)
        for name in spare:
            names.pop(name, None)
        names.update({name: before[name] for name in spare if name in before})
        if guard:
            for name, old in before.items():
                lost = callable(old) and not callable(names.get(name))
                if lost or isinstance(old, ModuleType):
                    names[name] = old
            for name in (names.keys() - before.keys()) & vars(builtins).keys():
                if not callable(names[name]):
                    del names[name]
        return outputs


def fork_on_request(worker: Worker, control: socket.socket, workspace: str) -> None:
    """Start and end students' processes until the grader is gone, however it went."""
    children: set[int] = set()
    gc.freeze()
    try:
        while True:
            message, pipes, _, _ = socket.recv_fds(control, 2**16, 2)
            if not message:
                return
            request = json.loads(message)
            worker.load(request.get("libraries", ()))
            if "end" in request:
                children.remove(request["end"])
                reply = _end(request["end"])
            elif reply := os.fork():
                children.add(reply)
            else:
                try:
                    control.close()
                    os.setsid()
                    worker.serve(request["scratch"], open(pipes[0], "rb"), open(pipes[1], "wb"))  # noqa: SIM115
                except BaseException:
                    sys.excepthook(*sys.exc_info())
                finally:
                    os._exit(0)
            for pipe in pipes:
                os.close(pipe)
            control.send(str(reply).encode())
    except ConnectionError:
        return
    finally:
        for pid in children:
            _end(pid)
        shutil.rmtree(workspace, ignore_errors=True)


def _end(pid: int) -> int:
    """Its exit code, as `subprocess` gives it."""
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(
    limits: dict, confined: bool, course: str, language: str, workspace: str, post: int | str
) -> None:
    """`post` is the warm parent's socket, or the scratch folder of a process that was spawned."""
    prepare = partial(Worker, Limits(**limits), confined, Path(course))
    with speaking(language):
        if isinstance(post, int):
            fork_on_request(prepare(), socket.socket(fileno=post), workspace)
        else:
            with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
                os.dup2(2, 1)
                (worker := prepare()).load([ANYTHING])
                worker.serve(post, requests, replies)
    os._exit(0)

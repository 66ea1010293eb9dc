"""Start students' processes, talk to them, and end them at a limit."""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any, Literal, TypedDict, TypeVar

from course_lib.folder import Course, CourseError
from course_lib.kit.values import Json
from course_lib.sandbox import confine
from course_lib.sandbox.imports import Libraries
from course_lib.sandbox.meter import TICK, Budget, Meter, Stop, Turn
from course_lib.settings import MB, Limits

T = TypeVar("T")
CAN_FORK = sys.platform == "linux"
NO_SHELL = "[shell commands are not run during grading]"
WARNING = re.compile(r"(?m)^\[\w*Warning\] .*")  # as a cell's output shows one
_PASSED_ON = (
    "HOME",
    "XDG_CACHE_HOME",
    "MPLCONFIGDIR",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "USERPROFILE",
)
_SET = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
    "NBGRADER_EXECUTION": "autograde",
    "LOGNAME": "student",  # for `getpass.getuser`, as the list of users cannot be read
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then runs in this one process
    "LOKY_MAX_CPU_COUNT": "1",
}
_START = (
    "import json, sys; sys.path.append(sys.argv.pop()); "
    "from course_lib.sandbox.worker import main; main(**json.loads(sys.argv.pop()))"
)
_START_SECONDS = 300
_MOST_FILES = 2000
_SENT = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGXCPU")  # no fault raises these
_KILLED = {-number for number in signal.Signals if number.name in _SENT}


class Run(TypedDict):
    do: Literal["run"]
    source: str
    guard: bool
    spare: list[str]
    own: bool  # the student wrote it


class Read(TypedDict):
    do: Literal["value"]
    name: str


class Inspect(TypedDict):
    do: Literal["look"]
    name: str
    forbid: list[str]
    needs: list[str]


class Invoke(TypedDict):
    """It has a reply for each case, up to the first that is slow."""

    do: Literal["call"]
    name: str
    cases: list[str]


class Lend(TypedDict):
    do: Literal["lend"]
    code: str
    needs: list[str]
    again: str


class Seek(TypedDict):
    do: Literal["seek"]
    exercise: Json
    source: str
    effort: float


class Tell(TypedDict):
    do: Literal["files"]
    closely: bool


# A reply is mere `Json` until it is checked.
Request = Run | Read | Inspect | Invoke | Lend | Seek | Tell


class Stopped(Exception):
    """The process is gone."""

    def __init__(self, why: Stop) -> None:
        self.why = why


class Launcher(AbstractContextManager["Launcher"]):
    """The source of students' processes. They are forked from a warm parent, or else spawned."""

    def __init__(self, course: Course, confined: bool = True) -> None:
        if confined and (obstacle := confine.obstacle()):
            raise CourseError(
                f"Students' code cannot be confined here ({obstacle}). "
                "To let it run with all your rights, use: course grade --unconfined"
            )
        self.limits = Limits.of(course)
        self._workspace = Path(tempfile.mkdtemp(prefix="course-grading-")).resolve()
        self._settings: dict[str, Json] = {
            "limits": asdict(self.limits),
            "confined": confined,
            "course": str(course.root),
            "language": course.language,
            "workspace": str(self._workspace),
        }
        self._complaints = self._workspace / "stderr"  # ours alone: students' code cannot write it
        self._lock = threading.Lock()
        self._done: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}
        self.running: set[Process] = set()
        self.closed = threading.Event()
        self._parent = None
        if CAN_FORK:
            self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            with theirs:
                self._parent = self._python(theirs.fileno(), subprocess.DEVNULL)
        threading.Thread(target=self._watch, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        for process in list(self.running):
            process.kill(Stop.CRASH)
        if self._parent:
            with self._lock:
                self._control.close()
            self._parent.wait()
        shutil.rmtree(self._workspace, ignore_errors=True)

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` gave for this key, in any thread. Work that raises is not remembered."""
        lock, kept = self._done.setdefault(key, (threading.Lock(), []))
        with lock:
            if not kept:
                kept.append(work())
        return kept[0]

    def _python(self, post: int | str, pipes: int) -> subprocess.Popen[bytes]:
        """A new interpreter, which has seen neither our memory nor our environment."""
        settings, home = json.dumps(self._settings | {"post": post}), str(Path(__file__).parents[2])
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        with self._complaints.open("ab") as complaints:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", _START, settings, home],
                stdin=pipes,
                stdout=pipes,
                stderr=complaints,
                pass_fds=[post] if isinstance(post, int) else [],
                cwd=self._workspace,
                env=environment | _SET | {"IPYTHONDIR": str(self._workspace)},
                start_new_session=True,
            )

    def _ask_parent(self, request: Json, fds: list[int]) -> int:
        try:
            with self._lock:
                socket.send_fds(self._control, [json.dumps(request).encode()], fds)
                return int(self._control.recv(32))
        except (OSError, ValueError) as error:
            raise self._failure("The process that runs students' code has stopped") from error

    def _failure(self, what: str) -> CourseError:
        said = self._complaints.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        return CourseError(
            f"{what} ({said or 'it was killed, or the machine ran out of memory'}). "
            "Earlier marks stay. Put that right, and run this again."
        )

    def start(self, files: dict[str, Path], libraries: Libraries = frozenset()) -> Process:
        """A new process, in a new scratch folder that holds copies of `files`.

        These `libraries` are imported before it is forked.
        """
        scratch = tempfile.TemporaryDirectory(dir=self._workspace, ignore_cleanup_errors=True)
        for name, path in files.items():
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                Path(scratch.name, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(scratch.name, name))
        process = self._fork(scratch, libraries) if self._parent else self._spawn(scratch)
        self.running.add(process)
        try:
            process.has_memory = process.ask(None, Turn(_START_SECONDS, Budget(math.inf))) is True
        except Stopped as stop:  # no student's code has run: this must not cost a mark
            if stop.why is Stop.KILLED:
                raise
            raise self._failure("A process for students' code could not be started") from stop
        return process

    def _fork(self, scratch: tempfile.TemporaryDirectory[str], libraries: Libraries) -> Process:
        (theirs_in, requests), (replies, theirs_out) = os.pipe(), os.pipe()
        pid = self._ask_parent(
            {"scratch": scratch.name, "libraries": sorted(libraries)}, [theirs_in, theirs_out]
        )
        os.close(theirs_in)
        os.close(theirs_out)
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Process(self, pid, *pipes, scratch, lambda: self._ask_parent({"end": pid}, []))

    def _spawn(self, scratch: tempfile.TemporaryDirectory[str]) -> Process:
        child = self._python(scratch.name, subprocess.PIPE)
        assert child.stdin and child.stdout
        return Process(self, child.pid, child.stdin, child.stdout, scratch, child.wait)

    def _watch(self) -> None:
        while not self.closed.wait(TICK):
            for process in list(self.running):
                process.watch()


class Process:
    """A student's process. Whatever it sends may be a lie, and is read as such."""

    def __init__(
        self,
        launcher: Launcher,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        scratch: tempfile.TemporaryDirectory[str],
        reap: Callable[[], int],
    ) -> None:
        self._launcher, self._pid, self._reap = launcher, pid, reap
        self._requests, self._replies = requests, replies
        self._killing = threading.Lock()
        self._killed_for: Stop | None = None
        self._meter = Meter(pid)
        self._turn: Turn | None = None
        self._exit_code = 0
        self.scratch = scratch
        self.has_memory = True  # the machine can give it all of `memory_mb`

    def ask(self, request: Request | None, turn: Turn) -> Json:
        self._turn, line, most = turn, b"", int(self._launcher.limits.result_mb * MB)
        try:
            if request:
                self._requests.write(json.dumps(request).encode() + b"\n")
                self._requests.flush()
            return json.loads(line := self._replies.readline(most + 1))
        except (OSError, ValueError, RecursionError):
            ours = self._killed_for
            self.close()
            if self._launcher.closed.is_set():
                raise CourseError("Grading was stopped.") from None
            garbled = line.endswith(b"\n") or len(line) > most
            killed = self._exit_code in _KILLED and not garbled
            raise Stopped(ours or (Stop.KILLED if killed else Stop.CRASH)) from None
        finally:
            self._turn = None

    def watch(self) -> None:
        """End it, if it is past a limit."""
        turn = self._turn
        if (stop := self._meter.look(turn)) and turn is self._turn:
            self.kill(stop)
        elif _overflows(self.scratch.name, self._launcher.limits.scratch_mb * MB):
            self.kill(Stop.FULL)

    def kill(self, reason: Stop) -> None:
        with self._killing, suppress(OSError):
            if not self._killed_for:
                self._killed_for = reason
                if sys.platform == "win32":
                    os.kill(self._pid, signal.SIGTERM)
                else:
                    os.killpg(self._pid, signal.SIGKILL)

    def close(self) -> None:
        if self._replies.closed:
            return
        self.kill(Stop.CRASH)
        self._launcher.running.discard(self)
        for pipe in (self._replies, self._requests):
            with suppress(OSError):
                pipe.close()
        self._exit_code = self._reap()
        with suppress(RecursionError):
            self.scratch.cleanup()


def _overflows(folder: str, most_bytes: float) -> bool:
    """Is the folder too full? One that cannot be measured is."""
    size, count, folders = 0, 0, [folder]
    try:
        while folders:
            with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if size > most_bytes or count > _MOST_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    except OSError:
        return True
    return False

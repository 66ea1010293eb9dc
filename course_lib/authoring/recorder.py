"""Record, while the assignments are proved, what a student who missed a lab will be shown."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from course_lib.authoring.check import Proved
from course_lib.authoring.definitions import load_definitions
from course_lib.authoring.script import Script, script_of, small_enough
from course_lib.authoring.side_files import side_files
from course_lib.authoring.source import Source
from course_lib.files import write_whole
from course_lib.folder import Course, CourseError
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Exercise
from course_lib.kit.guarded import guarded_in
from course_lib.kit.inspection import Function, Names
from course_lib.kit.place import FOLDER_VARIABLE, working_in
from course_lib.kit.replays import Recorded, Replay, recorded_in
from course_lib.kit.silence import silence
from course_lib.kit.stand_ins import call_key
from course_lib.kit.values import Json, encode
from course_lib.kit.verdict import run_cases

BLOCK_SECONDS = 120.0  # of processor time, for one experiment
WHOLE_SECONDS = 900.0  # by the clock, for one assignment
_AT_ONCE = max(4, os.cpu_count() or 1)
_START = (
    "import sys; sys.path += [*sys.argv[3:], '']; "
    "from course_lib.authoring.studio import main; main(*sys.argv[1:3])"
)
_NOT_PASSED_ON = ("MPLBACKEND", "NBGRADER_EXECUTION", FOLDER_VARIABLE)
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Recorder(AbstractContextManager["Recorder"]):
    """It starts at once on those that have a recap, and whose last recording no longer holds."""

    def __init__(self, course: Course, names: Iterable[str], afresh: bool = False) -> None:
        self.course, self._pool = course, ThreadPoolExecutor(_AT_ONCE)
        self._kept: dict[str, Recorded] = {}
        self._started: dict[str, Future[Recorded]] = {}
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock, self._is_closed = threading.Lock(), False
        for name in names:
            with suppress(CourseError, ValueError):  # its proof will say what is wrong
                self._start(name, afresh)

    def _start(self, name: str, afresh: bool) -> None:
        source = Source(self.course, name)
        with working_in(source.folder):
            script = script_of(source, load_definitions(self.course, name), self.course.language)
        if not script.recaps:
            return
        empty = Recorded(script.recaps, script.digest(source))
        last = recorded_in(self.course.release / name)
        if not any(guarded_in(cell.source) for cell in script.cells):
            self._kept[name] = empty
        elif last.inputs == empty.inputs and not afresh:
            self._kept[name] = last
        else:
            self._started[name] = self._pool.submit(self._record, source, script, empty)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._processes:
                process.kill()
        self._pool.shutdown(cancel_futures=True)

    def finish(self, passed: list[Proved], tell: Callable[[str], None]) -> dict[str, Recorded]:
        if waited := [name for name, future in self._started.items() if not future.done()]:
            tell(f"Recording experiments, for students who miss a lab: {', '.join(waited)}...")
        found = self._kept | {name: future.result() for name, future in self._started.items()}
        for proved in (one for one in passed if one.source.assignment in found):
            recorded = found[name := proved.source.assignment]
            found[name] = replace(recorded, calls=_calls(proved, recorded.recaps))
            for omission in recorded.omissions:
                tell(f"{name}: {omission}")
        return found

    def _record(self, source: Source, script: Script, empty: Recorded) -> Recorded:
        with tempfile.TemporaryDirectory(
            prefix="course-recording-", ignore_cleanup_errors=True
        ) as at:
            steps = Path(at, "steps")
            try:
                fault = self._run(script, _laid_out(source, Path(at)), steps)
            except OSError as error:
                fault = f"its process could not start ({error.strerror})"
            lines = steps.read_text("utf-8").split("\n")[:-1] if steps.exists() else []
        return _gathered(empty, [json.loads(line) for line in lines], fault)

    def _run(self, script: Script, folder: Path, steps: Path) -> str:
        """Why the process did not reach its end, if it did not."""
        given = [steps, BLOCK_SECONDS, Path(__file__).parents[2], self.course.root]
        with self._lock:
            if self._is_closed:
                return "it was stopped"
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, given)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=_environment(steps.parent),
            )
            self._processes.append(process)
        try:
            process.communicate(json.dumps(asdict(script)).encode(), WHOLE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            return f"the notebook takes more than {WHOLE_SECONDS:g} s"
        return f"Python stopped, with status {process.returncode}" if process.returncode else ""


def _laid_out(source: Source, scratch: Path) -> Path:
    """Experiments may write files, and look two folders up for the toolbox."""
    (folder := scratch / "notebook" / source.assignment).mkdir(parents=True)
    for name, path in side_files(source).items():
        write_whole(folder / name, path.read_bytes())
    return folder


def _environment(scratch: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
    return kept | _ONE_THREAD | {"IPYTHONDIR": str(scratch), "PYTHONUTF8": "1"}


def _gathered(empty: Recorded, steps: list[dict], fault: str) -> Recorded:
    replays = [Replay(**step["replay"]) for step in steps if "replay" in step]
    omissions = [
        f"the experiment in cell {step['omitted']} is not recorded: {step['why']}."
        for step in steps
        if "omitted" in step
    ]
    if fault:
        last = next((step["running"] for step in steps[::-1] if "running" in step), "1")
        omissions.append(f"nothing is recorded from cell {last} on: {fault}.")
    # A process that was cut short may do better next time.
    return Recorded(empty.recaps, "" if fault else empty.inputs, omissions, replays)


def _calls(proved: Proved, recaps: list[str]) -> dict[str, Json]:
    """What the recap functions give, whenever today's solutions call them on a public case."""
    exercises = {name: one for name, one in proved.public.items() if isinstance(one, Exercise)}
    names: Names = {}
    calls: dict[str, Json] = {}

    def noting(exercise: Exercise, function: Function) -> Function:
        def noted(*given: object, **named: object) -> object:
            key = call_key(exercise, given, named)
            result = function(*given, **named)
            if key and small_enough(result):
                calls[key] = encode(result)
            return result

        return noted

    with working_in(proved.source.folder), silence(), suppress(Exception):  # it refuses no release
        exec(proved.source.code_for(list(exercises)), names)
        names |= {name: noting(exercises[name], names[name]) for name in recaps}
        for name in (name for name in exercises if name not in recaps):
            run_cases(Namespace(names), exercises[name])
    return calls

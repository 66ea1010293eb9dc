"""IPython without a kernel: it runs a cell, magics and plots included, and returns its outputs."""

from __future__ import annotations

import base64
import errno
import io
import linecache
import os
import re
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import IO, Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from course_lib.kit.calls import own_lines
from course_lib.kit.inspection import Names
from course_lib.notebook.cells import Output
from course_lib.sandbox.processes import NO_SHELL
from course_lib.settings import MB, Limits

_MOST_OUTPUTS = 100
_TRACEBACK = b"Traceback (most recent call last)"
_WIDGETS = ("tqdm.", "ipywidgets.")
# An escape, a request for help, a pasted prompt, an indented first line, or an odd line end.
_MAYBE_IPYTHONS = re.compile(
    r"(?m)(?:^|=)[ \t\\\n]*[%!?/,;]|\?\s*$|^\s*(?:>>>|\.\.\.|In \[)|\A\s*[ \t]\S|[^\S \n\t]"
)


class Outputs:
    """One cell's outputs, cut at the limits."""

    def __init__(self, limits: Limits) -> None:
        self.items: list[Output] = []
        self.room = dict.fromkeys(("stdout", "stderr", "text"), int(limits.output_characters))
        self.room["image"] = int(limits.result_mb * MB // 2)
        self._most, self._is_stale = self.room["stderr"], False

    def clear(self, wait: bool) -> None:
        """Now, or at the next output. Only stderr goes: the rest may tell why a cell failed."""
        self._is_stale = wait
        if not wait:
            self.items[:] = [item for item in self.items if item.get("name") != "stderr"]
            self.room["stderr"] = self._most

    def _fit(self, kind: str, text: str) -> str:
        if self._is_stale and text:
            self.clear(wait=False)
        room = self.room[kind]
        self.room[kind] = room - len(text)
        if len(text) <= room:
            return text
        return text[:room] + "\n[output cut]\n" if room >= 0 else ""

    def write(self, name: str, text: str) -> None:
        if not (text := self._fit(name, text)):
            return
        if self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += text
        else:
            self.items.append({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, data: Mapping[str, object]) -> None:
        if len(self.items) >= _MOST_OUTPUTS and kind != "execute_result":
            return
        text = str(data.get("text/plain", ""))
        kept = {"text/plain": self._fit("text", text) or text[:100]}
        image = data.get("image/png")
        image = base64.b64encode(image).decode() if isinstance(image, bytes) else image
        if image and isinstance(image, str) and self._fit("image", image) == image:
            kept["image/png"] = image
        self.items.append({"output_type": kind, "data": kept})


class _Stream(io.TextIOBase):
    """It writes to the running cell, even if a logger has kept it from an earlier one."""

    encoding = "utf-8"

    def __init__(self, shell: Shell, name: str) -> None:
        self.shell, self.stream = shell, name

    def write(self, text: str) -> int:
        """nbgrader fails a test that writes to stderr, so noise goes to stdout."""
        is_noise = self.stream == "stderr" and self.shell.is_noise()
        self.shell.outputs.write("stdout" if is_noise else self.stream, text)
        return len(text)


class _Result(DisplayHook):
    def write_output_prompt(self) -> None:
        """There is no prompt, and nothing else around a result."""

    start_displayhook = finish_displayhook = write_output_prompt

    def write_format_data(self, format_dict: Mapping[str, object], md_dict: object = None) -> None:
        self.shell.outputs.show("execute_result", format_dict)  # type: ignore[union-attr]


class _Display(DisplayPublisher):
    def publish(self, data: Mapping[str, object], *_: object, **options: object) -> None:
        if not options.get("update"):
            self.shell.outputs.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        if not self.shell.is_noise():
            self.shell.outputs.clear(wait)


class Shell(InteractiveShell):
    """The shell of a student's process."""

    limits: Limits
    outputs: Outputs
    programs_run: bool
    students_cells: set[str]  # as their code names its file
    _uses_asyncio = False
    _complaints: IO[bytes] | None = None  # the stderr of the programs that cells start

    @classmethod
    def start(cls, limits: Limits, programs_run: bool) -> Shell:
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, displayhook_class=_Result, display_pub_class=_Display)
        shell.limits, shell.outputs, shell.programs_run = limits, Outputs(limits), programs_run
        shell.db = {}  # %cd and %store would write outside the scratch folder
        shell.students_cells = set()
        if not programs_run:
            os.system = _refuse_command  # type: ignore[assignment]
        return shell

    def listen_to_programs(self) -> None:
        """A kernel shows their stderr, so a test may count on one's traceback to fail it."""
        if self.programs_run:
            self._complaints = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            os.dup2(self._complaints.fileno(), 2)

    def run(
        self,
        source: str,
        outputs: Outputs | None = None,
        own: bool = False,
        in_history: bool = False,
    ) -> list[Output]:
        """It is the student's `own`, or else the instructor's."""
        self.outputs = outputs = outputs or Outputs(self.limits)
        known = set(linecache.cache)
        warnings.showwarning = self._show_warning  # type: ignore[assignment]
        with redirect_stdout(_Stream(self, "stdout")), redirect_stderr(_Stream(self, "stderr")):
            result = self.run_cell(source, store_history=in_history)
        if self._complaints and self._complaints.tell():
            self._complaints.seek(0)
            said = self._complaints.read(int(self.limits.output_characters))
            self._complaints.truncate(self._complaints.seek(0))
            outputs.write(
                "stderr" if _TRACEBACK in said else "stdout", said.decode(errors="replace")
            )
        self.students_cells |= linecache.cache.keys() - known if own else set()
        # The code may have replaced `showtraceback`, or set a handler of its own.
        error = result.error_before_exec or result.error_in_exec
        if error is not None and not any("ename" in item for item in outputs.items):
            outputs.items.append(_described(error, self.user_ns))
        return outputs.items

    async def run_cell_async(
        self, raw_cell: str, store_history: bool = False, *more: Any, **options: Any
    ) -> ExecutionResult:
        """With `In`, which a last `;` also needs, but not IPython's slow record of errors."""
        if store_history and self.history_manager and raw_cell.strip():
            code = options["transformed_cell"]
            self.history_manager.store_inputs(self.execution_count, code, raw_cell)
            self.execution_count += 1
            self._uses_asyncio |= "asyncio" in raw_cell
        with _in_the_loop() if self._uses_asyncio else nullcontext():
            return await super().run_cell_async(raw_cell, False, *more, **options)

    def is_noise(self) -> bool:
        """Is the student's code running, or a library whose output a kernel puts in a widget?"""
        return any(
            frame.f_code.co_filename in self.students_cells
            if frame.f_globals is self.user_ns
            else str(frame.f_globals.get("__name__")).startswith(_WIDGETS)
            for frame, _line in traceback.walk_stack(sys._getframe())
        )

    def _show_warning(self, message: Warning | str, category: type[Warning], *_: object) -> None:
        """As `WARNING` knows it, and on stderr only if a cell of the instructor's calls `warn`."""
        frames = traceback.walk_stack(sys._getframe(1))
        frame, line = next(
            one for one in frames if not one[0].f_code.co_filename.endswith("warnings.py")
        )
        code = linecache.getline(frame.f_code.co_filename, line)
        is_meant = frame.f_globals is self.user_ns and "warn(" in code and not self.is_noise()
        name = category.__name__.removesuffix("Warning")
        self.outputs.write(
            "stderr" if is_meant else "stdout",
            f"[{name}Warning] {' '.join(str(message).split())}\n",
        )

    def transform_cell(self, raw_cell: str) -> str:
        """Looking for magics takes longer than running most cells, so not where none can be."""
        is_plain = "\n" in raw_cell.strip() and not _MAYBE_IPYTHONS.search(raw_cell)
        if is_plain and not self.input_transformers_post:
            return raw_cell.lstrip("\n").removesuffix("\n") + "\n"
        return str(super().transform_cell(raw_cell))

    def enable_gui(self, gui: str | None = None) -> None:
        """There are no windows."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str, str]:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, command: str) -> None:
        """IPython's own needs a terminal, which the confinement refuses."""
        if not self.programs_run:
            print(NO_SHELL)
            return
        command = self.var_expand(command, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        print(said := done.stdout.decode(errors="replace"), end="")
        if (
            done.returncode and os.strerror(errno.EACCES) in said
        ):  # with its number, it is a hindrance
            print(OSError(errno.EACCES, os.strerror(errno.EACCES)))
        self.user_ns["_exit_code"] = done.returncode

    def showtraceback(self, *_: object, **__: object) -> None:
        """Name the error and its line. IPython's own report takes a tenth of a second."""
        self.outputs.items.append(_described(sys.exception(), self.user_ns))

    showsyntaxerror = showindentationerror = showtraceback


@contextmanager
def _in_the_loop() -> Iterator[None]:
    """A kernel's event loop is running in every cell, so a task can be made in any."""
    import asyncio

    running = asyncio._get_running_loop()
    asyncio._set_running_loop(get_asyncio_loop())
    try:
        yield
    finally:
        asyncio._set_running_loop(running)


def _described(error: BaseException | None, names: Names) -> Output:
    lines = [line for line, _function in own_lines(error, names)]
    if isinstance(error, SyntaxError) and error.text:
        lines.append(error.text.strip())
    name, message = type(error).__name__, str(error)[:500]
    report = [line[:500] for line in lines[-5:]] + [f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": report}


def _refuse_command(command: str) -> int:
    """The confinement would make `os.system` fail without a word."""
    print(NO_SHELL)
    return 127 << 8

"""Why an answer that did not pass may still be right, and what the instructor can do about it."""

import errno
import re
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import strerror

from course_lib.files import NO_ROOM
from course_lib.notebook.notes import Note
from course_lib.sandbox.meter import Stop
from course_lib.sandbox.processes import NO_SHELL
from course_lib.settings import Limits

_LASTING = "No mark for {names}, which is left to you: {where} {what}. {step}, or mark by hand."
_PASSING = f"{_LASTING} The next course grade tries again."
_REFUSALS = (errno.EPERM, errno.EACCES)
_SHORTAGES = (*NO_ROOM, errno.ENOMEM, errno.ENFILE, errno.EIO)


@dataclass(frozen=True)
class Hindrance:
    what: str
    step: str
    passing: bool = False  # another try could go otherwise, with nothing changed in the course
    where: str = "its code"

    def at(self, where: str) -> "Hindrance":
        return replace(self, where=where)

    def flag(self, names: list[str]) -> Note:
        details = {"where": self.where, "what": self.what, "step": self.step}
        return Note(_PASSING if self.passing else _LASTING, {"names": ", ".join(names), **details})


REFUSED = Hindrance(
    "was refused a file, a connection or a process by the confinement",
    "Put its files in data/ or set c.Limits.subprocesses, and grade again",
)
OUTSIDE = Hindrance(
    "looks for a file outside the assignment's folder, and grading has only that folder",
    "Put the file in the assignment's data/, read it from there, release and grade again",
)
NOT_WRITTEN = Hindrance(
    "lacks a file that an earlier notebook, which did not run to its end, may be meant to write",
    "See to that notebook and grade again",
)


def left_out(file: str) -> Hindrance:
    return Hindrance(
        f"looks for {file}, which is in source/ but was left out",
        "Unless it is a solution, name it in a visible cell or a hidden test, and release again",
    )


def no_folder(folder: str) -> Hindrance:
    return Hindrance(
        f"writes in {folder}/, which was left out with all that it holds in source/",
        "Make that folder in a read-only cell, and release again",
    )


def is_passing(flag: Note) -> bool:
    return flag.message == _PASSING


def past(limit: str, limits: Limits, what: str = "did not finish within") -> Hindrance:
    setting = f"c.Limits.{limit}"
    step = f"Raise {setting} in nbgrader_config.py and grade again"
    return Hindrance(f"{what} {setting} = {getattr(limits, limit):g}", step)


def of_stop(stop: Stop, limit: str, limits: Limits) -> Hindrance:
    """`limit` is the one on the time of what was running."""
    match stop:
        case Stop.SLOW:
            return past(limit, limits)
        case Stop.CLOCK | Stop.SPENT:
            return replace(past(limit, limits, "was still waiting at the end of"), passing=True)
        case Stop.FULL:
            return past("scratch_mb", limits, "wrote more than")
        case Stop.KILLED:
            what = "was killed from outside, as happens when the machine runs out of memory"
            return Hindrance(what, "Free some memory or grade with --jobs 1", passing=True)
    return Hindrance("crashed Python", "Look at that code in autograded/ and grade again")


def of_search(stop: Stop) -> Hindrance:
    """The credit for a slip is not known, as the search for one did not come to its end."""
    what = "was cut short by a limit" if stop in (Stop.SLOW, Stop.SPENT) else "was stopped"
    passing = stop in (Stop.KILLED, Stop.CLOCK, Stop.SPENT)
    return Hindrance(what, "Grade again with --force", passing, "the search for a slip in it")


def of_memory(has_memory: bool, limits: Limits) -> Hindrance:
    if has_memory:
        return past("memory_mb", limits, "needed more than")
    what = f"ran out of memory: this machine lacks c.Limits.memory_mb = {limits.memory_mb}"
    return Hindrance(what, "Grade where there is more memory (see ulimit -v)", passing=True)


def of_message(text: str) -> Hindrance | None:
    """What the system refused, if an error or a warning tells of that. None of `text` is kept."""
    numbers = {int(number) for number in re.findall(r"\[Errno (\d{1,3})\]", text)}
    if re.search(r"\d requested and \d+ written", text):  # as numpy words it
        numbers.add(errno.ENOSPC)
    for number in numbers.intersection(_SHORTAGES):
        what = f"met a fault of the machine ({errno.errorcode[number]}: {strerror(number)})"
        step = "Make room in the temporary folder (see also ulimit -f and c.Limits.scratch_mb)"
        return Hindrance(what, step, passing=True)
    hidden = any(map(find_spec, re.findall(r"No module named '(\w+)'", text)[:5]))
    is_outside = re.search(r"(?:No such file.*|^)(?<![\w.])\.\./(?:.*'|.* not found)", text, re.M)
    is_refused = numbers.intersection(_REFUSALS) or NO_SHELL in text or hidden
    return REFUSED if is_refused else OUTSIDE if is_outside else None

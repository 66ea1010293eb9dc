"""Which of one sender's files are the hand-in."""

import shutil
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from course_lib.files import litter
from course_lib.folder import CourseError
from course_lib.gradebook.hand_ins import TIMESTAMP
from course_lib.lms.archives import Capacity, Packed, open_archive
from course_lib.lms.download import Delivery, Wanted, is_archive, is_notebook, stem
from course_lib.lms.systems import is_download
from course_lib.names import file_name

OWN_ZIP = Capacity(files=2_000, megabytes=200)
_LISTED = 3  # files of a student's own zip that are left for one reason; more are counted


@dataclass
class Unpacked:
    """The files taken from a delivery, in a folder of their own."""

    folder: Path
    taken: list[str] = field(default_factory=list)
    left: list[tuple[str, str]] = field(default_factory=list)  # path and reason
    notebooks: list[str] = field(default_factory=list)  # their titles, as handed in


@dataclass
class _File:
    path: PurePosixPath
    entry: Packed
    zip: str = ""  # the student's own zip that holds it
    remark: str = ""
    whole_class: bool = False

    @property
    def origin(self) -> str:
        return f"{self.zip} > {self.entry.path}" if self.zip else self.entry.path


def unpack(delivery: Delivery, asked: Wanted, folder: Path) -> Unpacked:
    """Copy a delivery's notebooks, and the files beside them, into a new folder."""
    folder.mkdir()
    unpacked = Unpacked(folder)
    with ExitStack() as stack:
        files = _open_zips(delivery, stack, folder.with_suffix(".zips"))
        reasons = _reasons_to_leave(files, asked)
        kept = [file for file, reason in zip(files, reasons, strict=True) if not reason]
        unpacked.notebooks = [stem(file.path.name) for file in kept if is_notebook(file.path.name)]
        names: set[str] = set()
        for file in kept:
            name = file.path.name
            if is_notebook(name):
                is_the_one = len(unpacked.notebooks) == len(asked.notebooks) == 1
                name = f"{asked.notebooks[0] if is_the_one else stem(name)}.ipynb"
            name = _unused(_module(file, asked) or file_name(name), names)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.entry.copy_to(folder / name)
            renamed = f", as {name}" if name != file.path.name else ""
            unpacked.taken.append(file.origin + renamed + file.remark)

    left = [(file, reason) for file, reason in zip(files, reasons, strict=True) if reason]
    alike = Counter((file.zip, reason) for file, reason in left if file.zip)
    unpacked.left = [(f.origin, reason) for f, reason in left if alike[f.zip, reason] <= _LISTED]
    unpacked.left += [(f"{z} > {n} files", why) for (z, why), n in alike.items() if n > _LISTED]
    return unpacked


def _open_zips(delivery: Delivery, stack: ExitStack, scratch: Path) -> list[_File]:
    """A zip that cannot be opened stays a file: one student's zip never stops the class."""
    files = []
    room = OWN_ZIP  # for all the zips of one student
    for number, (path, entry) in enumerate(delivery.files):
        if not is_archive(path.name):
            files.append(_File(path, entry))
            continue
        scratch.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        entry.copy_to(scratch / str(number))
        try:
            opened = open_archive(scratch / str(number), room, scratch / f"{number}.in", path.name)
            inside = stack.enter_context(opened)
            for member in inside:  # Find damage now, while the zip itself can still be kept.
                member.copy_to(scratch / "trial")
        except CourseError as error:
            files.append(_File(path, entry, remark=f", unopened: {error}"))
            continue
        if not delivery.sender.lms and is_download(inside):
            files.append(_File(path, entry, whole_class=True))
            continue
        megabytes = sum(member.size for member in inside) // 1_000_000
        room = Capacity(room.files - len(inside), room.megabytes - megabytes)
        files += [_File(path.joinpath(*e.parts), e, entry.path) for e in inside]
        if not inside:
            files.append(_File(path, entry, remark=", an empty zip"))
    return files


def _module(file: _File, asked: Wanted) -> str:
    """Where it belongs, if it is one that was asked for: it may have come without its folder."""
    fitting = (path for path in asked.modules if f"/{file.path}".endswith(f"/{path}"))
    named = [path for path in asked.modules if PurePosixPath(path).name == file.path.name]
    return next(fitting, named[0] if len(named) == 1 else "")


def _reasons_to_leave(files: list[_File], asked: Wanted) -> list[str]:
    notebooks = [f.path for f in files if is_notebook(f.path.name) and not litter(f.path.parts)]
    wanted = [path for path in notebooks if stem(path.name) not in asked.others] or notebooks
    places = {path.parent for path in wanted}

    def reason(file: _File) -> str:
        if file.whole_class:
            return "the download of a whole class: collect that zip itself"
        if why := litter(file.path.parts):
            return why
        if file_name(file.path.name).lower() == TIMESTAMP:
            return "a hand-in cannot state its own time"
        if is_notebook(file.path.name):
            return "" if file.path in wanted else "another notebook of the course"
        if wanted and file.path.parent not in places and not (file.remark or _module(file, asked)):
            return "not beside the notebook"
        return ""

    return [reason(file) for file in files]


def _unused(name: str, names: set[str]) -> str:
    path = PurePosixPath(name)
    for number in count(2):
        if name.casefold() not in names:
            break
        name = f"{path.stem} ({number}){path.suffix}"
    names.add(name.casefold())
    return name

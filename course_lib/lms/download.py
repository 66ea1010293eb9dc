"""A download's files, shared out among those who sent them."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from course_lib.gradebook.hand_ins import Sender
from course_lib.lms.archives import Packed

_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # as browsers save it, too
_ARCHIVE = re.compile(r"\.(zip|7z|rar|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)


@dataclass
class Delivery:
    """What one sender handed in: each file, with the path that the student gave it."""

    sender: Sender
    files: list[tuple[PurePosixPath, Packed]] = field(default_factory=list)
    late: bool = False  # as Canvas says
    folder: str = ""  # as Moodle named it


@dataclass
class Download:
    deliveries: dict[Sender, Delivery] = field(default_factory=dict)
    left: list[tuple[str, str]] = field(default_factory=list)  # path and reason

    def add(self, sender: Sender, entry: Packed, *path: str) -> Delivery:
        delivery = self.deliveries.setdefault(sender, Delivery(sender))
        delivery.files.append((PurePosixPath(*path), entry))
        return delivery


@dataclass(frozen=True)
class Wanted:
    """What students were to hand in."""

    assignment: str = ""
    notebooks: tuple[str, ...] = ()  # their titles
    modules: tuple[str, ...] = ()  # the paths of other files, from the notebooks' folder
    others: frozenset[str] = frozenset()  # the titles of the course's other notebooks


def is_notebook(name: str) -> bool:
    return bool(_NOTEBOOK.search(name))


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def stem(name: str) -> str:
    ending = _NOTEBOOK.search(name) or _ARCHIVE.search(name)
    return name[: ending.start()] if ending else PurePosixPath(name).stem

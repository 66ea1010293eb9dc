"""What the cells that a release adds to a notebook call."""

import os
import sys
from itertools import count
from pathlib import Path

from course_lib.files import content_of, files_in, write_whole
from course_lib.kit.cards import Card
from course_lib.kit.history import is_autograding
from course_lib.kit.i18n import _
from course_lib.kit.place import FOLDER_VARIABLE, OURS, assignment_folder, notebook_file
from course_lib.kit.selfcheck import display, interruptible
from course_lib.work.here import NAME_VARIABLE, Running
from course_lib.work.journal import Journal
from course_lib.work.last_check import last_card
from course_lib.work.manifest import STATE
from course_lib.work.refilling import watch_recaps
from course_lib.work.shelf import Shelf
from course_lib.work.start_page import TermTable
from course_lib.work.surveyor import Surveyor

_TERM_SECONDS = 60


def open_notebook(name: str, kit: Path | None = None) -> bool:
    """Let this notebook find its files, in `kit` if they are not beside it. Does it have them?"""
    os.environ[NAME_VARIABLE] = name
    folder = (kit / name).parent if kit else Path.cwd()
    if kit and (kit == Path.cwd() or _is_at_work(name, kit)):
        os.chdir(folder)  # some editors start in the folder that they were opened on
    elif kit and folder != Path.cwd():
        os.environ[FOLDER_VARIABLE] = str(folder)
        _copy_data(name, kit)
    if (
        kit
        and Path.cwd().is_relative_to(kit)
        and name.startswith("release/")
        and not (kit / STATE).is_dir()
    ):
        _warn_of_kit()
    watch_recaps()
    return not name.startswith("release/") or assignment_folder() is not None


def _is_at_work(name: str, kit: Path) -> bool:
    """Is the notebook in this work folder, wherever its kernel has started?"""
    from IPython import get_ipython

    told = notebook_file(shell.user_ns) if (shell := get_ipython()) else None
    is_here = (Path.cwd() / Path(name).name).exists()
    return (kit / STATE).is_dir() and (told.resolve().is_relative_to(kit) if told else not is_here)


def _warn_of_kit() -> None:
    advice = _(
        "A later kit that is unzipped here would replace it. Run `python start.py` in the kit: "
        "it brings your work into your work folder. Then go on there."
    )
    display(
        Card(
            "waiting", _("This notebook is in the kit, not in your work folder"), [advice], "in-kit"
        )
    )


def _copy_data(name: str, kit: Path) -> None:
    """Code names them from the notebook's folder. A file of that name is set aside, not lost."""
    for file, path in files_in((kit / name).parent).items():
        if (
            not file.endswith(OURS)
            and (there := content_of(target := Path(file))) != path.read_bytes()
        ):
            if there is not None:
                copies = (Path(f"{file}.bak{number or ''}") for number in count())
                write_whole(next(c for c in copies if content_of(c) in (None, there)), there)
            write_whole(target, path.read_bytes())


def check_notebook() -> None:
    """Say what is unanswered, unreadable or not saved yet, and which file to hand in."""
    if not is_autograding():
        with interruptible(names := sys._getframe(1).f_globals):
            display(last_card(Running(names)))


def show_term() -> None:
    """Show each lesson and assignment, with what is left to do in the saved files."""
    import IPython.display

    with interruptible(names := sys._getframe(1).f_globals):
        if (here := Running(names)).manifest:
            surveyor = Surveyor(here.root, _TERM_SECONDS)
            term = TermTable(Shelf(here.root, here.manifest), surveyor, Journal.of(here.root).news)
            IPython.display.display(term.bundle(), raw=True)
            surveyor.remember()

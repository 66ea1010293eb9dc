"""`python start.py`, once that script has found the packages."""

import argparse
import re
import sys
from pathlib import Path

from course_lib.kit.i18n import _, language_of, speaking
from course_lib.kit.lab import launch
from course_lib.work.journal import Refusal
from course_lib.work.preparing import prepare


def main(kit: Path, arguments: list[str]) -> int:
    with speaking(language_of(kit)):
        given, more = _parser().parse_known_args(arguments)
        try:
            if given.prepare and more:
                raise Refusal(_("{option} is not an option: see --help.").format(option=more[0]))
            root = _prepare(kit, given)
        except Refusal as refusal:
            print(refusal, _("Nothing was changed."), file=sys.stderr)
            return 1
        return 0 if given.prepare else launch(root, student=True, extra_args=more)


def _parser() -> argparse.ArgumentParser:
    about = _("Lay out or update your work folder for this course, and open it in JupyterLab.")
    parser = argparse.ArgumentParser("python start.py", description=about, allow_abbrev=False)
    parser.add_argument("--prepare", action="store_true", help=_("do not open JupyterLab"))
    parser.add_argument("--folder", type=Path, help=_("work there, and not under your home"))
    taken = _("also bring along your work from this kit or this notebook")
    parser.add_argument(
        "--from", type=Path, action="append", dest="sources", metavar="PATH", help=taken
    )
    return parser


def _prepare(kit: Path, given: argparse.Namespace) -> Path:
    try:
        sources = [path.expanduser().resolve() for path in given.sources or ()]
        folder = given.folder and given.folder.expanduser()
        root, news = prepare(kit, Path.home().resolve(), folder, sources)
    except OSError as error:
        text = _(
            "Cannot use {file} ({cause}). Put that right, or name another place with --folder."
        )
        raise Refusal(text.format(file=error.filename, cause=error.strerror)) from None
    except KeyboardInterrupt:
        raise Refusal(_("Interrupted: run this again.")) from None
    for one in news:
        lines = "\n  ".join([one.text, *one.details])
        print(re.sub("`([^`]*)`", lambda code: _('"{text}"').format(text=code[1]), lines))
    print(_("Your work folder is {folder}").format(folder=root), flush=True)
    return root

"""The files beside an assignment that students get: those that it needs, and no others.

The solved notebooks are run as a student has them, then with their hidden tests. What the code
and the text name fills in for what no run shows. Any other file may be a secret.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

from course_lib.assessment.kept_back import Observed, students_own
from course_lib.authoring.rehearsal import Rehearsal
from course_lib.authoring.source import Source
from course_lib.authoring.trial import DryRun, try_out
from course_lib.files import files_in
from course_lib.kit.syntax import parse_cell
from course_lib.notebook.cells import read
from course_lib.notebook.markers import Region, split_regions
from course_lib.notebook.naming import (
    files_mentioned,
    files_named,
    files_written,
    folders_mentioned,
    named_by,
)
from course_lib.notebook.skeleton import Slot
from course_lib.sandbox.processes import Launcher


def side_files(source: Source) -> dict[str, Path]:
    """All that may go with its notebooks. One with nbgrader's cells is a draft of theirs."""
    own = {notebook.path for notebook in source.notebooks}
    return {
        name: path
        for name, path in files_in(source.folder).items()
        if path.suffix != ".ipynb" or (path not in own and _is_handout(path))
    }


def _is_handout(path: Path) -> bool:
    with suppress(ValueError):
        return not any(Slot(cell, "").id for cell in read(path)["cells"])
    return False


class SideFiles:
    def __init__(self, source: Source, rehearsals: list[Rehearsal], launcher: Launcher) -> None:
        self.source, self.files, folder = source, side_files(source), source.folder
        slots = [slot for one in rehearsals for slot in one.skeleton.slots] * bool(self.files)
        code, texts = ([s.released for s in slots if s.is_code is kind] for kind in (True, False))
        self.shown = named_by(code, texts, folder)
        self.mentioned = files_mentioned([*code, *texts], self.files)
        self.in_folders = folders_mentioned(texts, self.files)
        answers = (slot.released for slot in source.slots if slot.is_answer and slot.is_code)
        self.solutions = named_by(answers, (), folder)
        tests = [slot.master for slot in slots if slot.is_test and slot.master != slot.released]
        definitions = source.course.exercises.glob(f"{source.assignment}.py")
        secrets = [*map(_hidden_part, tests), *(p.read_text("utf-8") for p in definitions)]
        self.hidden = named_by(secrets, (), folder)
        self.seen = self.tested = DryRun()
        if self.files:
            named = files_named([*source.code, *code], texts, folder) | self.mentioned
            order = sorted(
                self.files.items(), key=lambda f: (f[1] not in named, f[1].stat().st_size)
            )
            works = [one.work(is_solved=True) for one in rehearsals]
            self.seen = self.tested = try_out(works, dict(order), folder, launcher, False)
            if tests:
                self.tested = try_out(works, dict(order), folder, launcher, True)
        self.made = self.seen.made | self.tested.made
        self.written = self.made | (files_written(source.code, folder)[0] - self.seen.changed)
        self.handed_out = self._handed_out()

    def _handed_out(self) -> dict[str, Path]:
        shown, seen, solutions = self.shown, self.seen, self.solutions
        # A name with a hole stands for the files that were seen to fill it, if any were.
        guessed = set[Path]().union(*(one & seen.read or one for one in shown.guessed))
        hinted = guessed | shown.listed | shown.indirect
        spoken_of = self.mentioned | self.in_folders
        solved_with = seen.read | solutions.spelled | solutions.listed
        needed = shown.spelled | (seen.asked_for - solutions.spelled - self._of_solutions_modules())
        needed |= (hinted & seen.read) | (spoken_of & solved_with)
        hidden = self.hidden.likely - self.hidden.listed | self.hidden.spelled
        needed |= shown.listed - hidden
        hidden |= self.hidden.listed | self.tested.read
        needed |= (hinted | {path for path in spoken_of if path.suffix != ".py"}) - hidden
        own = students_own(self.source.course, self.source.assignment)
        return {
            name: path
            for name, path in self.files.items()
            if name in own
            or (name.startswith("data/") and path not in self.made)
            or path in needed - self.written
        }

    def _of_solutions_modules(self) -> set[Path]:
        """A solution's function may import the answer, when a test calls it."""
        return {path for path in self.solutions.likely if path.suffix == ".py"}

    @property
    def observed(self) -> Observed:
        tested = (self.tested.read - self.seen.read) | (self.tested.read & self.hidden.likely)
        kept = {name: path for name, path in self.files.items() if name not in self.handed_out}
        return Observed(
            [name for name, path in kept.items() if path in tested - self.written],
            [name for name, path in kept.items() if path in self.made],
        )

    def faults(self) -> Iterator[str]:
        """A file that a visible cell only comes upon, and a hidden test names, may be either's."""
        hidden = self.hidden.spelled.union(*self.hidden.guessed) - self.written
        found = (self.seen.read | self.shown.listed) - self.shown.spelled - self.mentioned
        unclear = [
            name
            for name, path in self.files.items()
            if path in hidden & found
            and path.parent in self.seen.listed
            and not name.startswith("data/")
        ]
        if unclear:
            yield (
                f"{self.source.label}: a visible cell lists the folder of "
                f"{', '.join(unclear[:5])}, which only a hidden test names. If it is a secret, "
                "move it to another folder. If students are to get it, name it in a visible cell "
                "or move it to data/."
            )


def _hidden_part(test: str) -> str:
    """All of the cell, if that part cannot be read alone."""
    regions = [part.lines for part in split_regions(test) if isinstance(part, Region)]
    part = "\n".join(dedent("\n".join(lines)) for lines in regions)
    return part if parse_cell(part) else test

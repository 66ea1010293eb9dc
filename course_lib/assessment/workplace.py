"""The folder that a hand-in's notebooks share, in turn, and what their tests did not find in it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from course_lib.assessment import hindrances
from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.kept_back import KeptBack
from course_lib.assessment.running import NotebookRun, errors_of
from course_lib.files import Files
from course_lib.notebook.borrowing import needs, touched_by
from course_lib.notebook.cells import written
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.statements import Statement, statements
from course_lib.sandbox.processes import Launcher
from course_lib.sandbox.session import Session
from course_lib.sandbox.traces import Relay, Trace
from course_lib.sandbox.watching import Use, key_of

_MOST_WORDS = 20
_IN_VAIN = (Use.MISSED, Use.NOT_LISTED, Use.NO_FOLDER)
_NOT_ON_FILES = ("AssertionError", "AttributeError", "TypeError", "CellStopped")


class Workplace(AbstractContextManager["Workplace"]):
    def __init__(
        self,
        works: list[Repaired],
        handed_in: Files,
        kept_back: KeptBack | None,
        launcher: Launcher,
        closely: bool = False,
    ) -> None:
        self.works, self.handed_in, self.kept_back = works, handed_in, kept_back
        self.launcher, self.relay = launcher, Relay(closely)
        self.is_incomplete = False  # an earlier notebook may not have written all that it would

    def __exit__(self, *_: object) -> None:
        self.relay.__exit__()

    def run(self, work: Repaired, files: dict[str, Path]) -> NotebookRun:
        around, self.relay.traces = self.around(work), []
        if (run := NotebookRun(work, self.launcher, files, around).run()).was_killed:
            run = NotebookRun(work, self.launcher, files, around).run()
        self._doubt(run)
        errors = {error["ename"] for entry in work.entries for error in errors_of(entry)}
        was_whole = (run.ran or not run.plan.places) and "CellStopped" not in errors
        self.is_incomplete |= bool(run.hindrances or run.unfinished or not was_whole)
        return run

    def around(self, work: Repaired) -> Callable[[Session], AbstractContextManager[None]]:
        files = {**self.relay.left, **self._notebooks}
        return partial(self.relay.watching, files=files, keep=work is not self.works[-1])

    @cached_property
    def _notebooks(self) -> Files:
        """The student's, for code that reads or runs one. They hold no hidden test."""
        code = [e.source for w in self.works for e in w.entries if e.is_code and not e.skipped]
        files = {**self.handed_in, **self.works[0].skeleton.files}
        code += [p.read_text("utf-8", "replace") for p in files.values() if p.suffix == ".py"]
        if not any("ipynb" in source for source in code):
            return {}
        contents = {}
        for work in self.works:
            shown = [
                replace(entry, source=entry.slot.released)
                if entry.slot and not entry.own
                else entry
                for entry in work.entries
            ]
            notebook = replace(work, entries=shown).notebook(self.launcher.limits)
            contents[f"{work.skeleton.name}.ipynb"] = written(notebook)
        own = {name: path for name, path in self.handed_in.items() if path.suffix == ".ipynb"}
        return {**own, **self.relay.stored(contents)}

    def _doubt(self, run: NotebookRun) -> None:
        """A test that rests on a cell which lacked a file proves nothing by failing."""
        above, lacks = list[Statement](), list[tuple[Hindrance, set[str]]]()
        for entry in (entry for entry in run.work.entries if entry.is_code):
            lack, parts = self.lack_of(entry), statements(entry.source)
            if entry.slot and entry.slot.id in run.ran and (lack or lacks):
                used = needs({name for part in parts for name in part.reads}, above)
                is_unset = any(error["ename"] == "NameError" for error in errors_of(entry))
                is_unset |= self._failed_for_a_file(entry)
                earlier = (one for one, names in lacks if is_unset or names & used)
                found = lack.at("the test") if lack else next(earlier, None)
                if found and run.hindrances.get(entry.slot.id) in (None, hindrances.OUTSIDE):
                    run.hindrances[entry.slot.id] = found
                if lack and any(t.use is Use.NOT_LISTED for t, _ in self._lacks(entry)):
                    run.ran.remove(entry.slot.id)  # nor by passing: it may have had no case
            above += parts
            if lack:
                names = {name for part in parts for name in touched_by(part)}
                lacks.append((lack.at("a cell above"), names))

    def lack_of(self, entry: Entry) -> Hindrance | None:
        """Of a cell of the last notebook that ran."""
        return next((lack for _, lack in self._lacks(entry)), None)

    def _lacks(self, entry: Entry) -> Iterator[tuple[Trace, Hindrance]]:
        for trace in (misses := self._misses(entry)):
            if kept_back := self.kept_back:
                look = kept_back.lack_of_folder if trace.use is Use.NO_FOLDER else kept_back.lack
                if lack := look(posixpath.normpath(trace.path)):
                    yield trace, lack
        if self.is_incomplete and self._failed_for_a_file(entry):
            yield misses[0], hindrances.NOT_WRITTEN

    def _failed_for_a_file(self, entry: Entry) -> bool:
        """Libraries look for hidden ones, which they can do without."""
        return bool(errors_of(entry)) and any(t.path[:1] != "." for t in self._misses(entry))

    def _misses(self, entry: Entry) -> list[Trace]:
        """Imports, and libraries that are not in Python, look unseen, but their errors tell."""
        key = key_of(entry.source)
        said = "\n".join(e["evalue"] for e in errors_of(entry) if e["ename"] not in _NOT_ON_FILES)
        paths = re.findall(r"(?<![\w./-])\w[\w/-]*\.[A-Za-z]\w*", said)[:_MOST_WORDS]
        for module in re.findall(r"No module named '(?:\w+\.)*(\w+)'", said)[:_MOST_WORDS]:
            paths += [f"{module}.py", *(self.kept_back.modules(module) if self.kept_back else ())]
        folders = re.findall(r"non-existent directory: '(.+)'", said)[:1]  # as pandas words it
        return [
            *(trace for trace in self.relay.traces if trace.cell == key and trace.use in _IN_VAIN),
            *(Trace(key, Use.MISSED, path) for path in paths),
            *(Trace(key, Use.NO_FOLDER, folder) for folder in folders),
        ]

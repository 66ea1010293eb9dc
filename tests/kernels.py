"""IPython in this process, for tests of what cards say as cells are run and run again."""

import json
import os
import time
from contextlib import contextmanager

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.kit import history, selfcheck


class Kernel:
    def __init__(self, shell, shown, gives_ids):
        self.shell, self.names, self.shown, self.gives_ids = shell, shell.user_ns, shown, gives_ids

    def run(self, source, id="scratch"):
        """The cards that the cell shows. It may fail."""
        self.shown.clear()
        self.result = self.shell.run_cell(source, True, cell_id=id if self.gives_ids else None)
        return list(self.shown)

    def card(self, source, id="scratch"):
        (card,) = self.run(source, id)
        assert self.result.success
        return card

    def states(self, source, id="scratch"):
        cards = self.run(source, id)
        assert self.result.success
        return [card.state for card in cards]

    @property
    def margin(self):
        return f"[{self.result.execution_count}]"

    def save(self, path, answers, **others):
        """As an editor does, after all that has run so far. Ids in `text` are Markdown."""
        cells = [
            {"id": id, "source": source.splitlines(True), "metadata": {}}
            for id, source in (answers | others).items()
        ]
        for cell in cells[: len(answers)]:
            cell["metadata"]["nbgrader"] = {"solution": True, "grade_id": cell["id"]}
        for cell in cells:
            cell["cell_type"] = "markdown" if cell["id"].startswith("text") else "code"
        path.write_text(json.dumps({"cells": cells}))
        os.utime(path, ns=(time.time_ns(),) * 2)
        self.names["__vsc_ipynb_file__"] = str(path)


@contextmanager
def kernel_in(folder, monkeypatch, gives_ids=True):
    shown = []
    monkeypatch.chdir(folder)
    monkeypatch.setattr(selfcheck, "display", shown.append)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.showtraceback = lambda *given, **options: None  # which takes a tenth of a second
    try:
        history.follow_kernel()
        kernel = Kernel(shell, shown, gives_ids)
        kernel.run("import numpy as np\nfrom course_lib.kit import check, ready", "setup")
        yield kernel
    finally:
        InteractiveShell.clear_instance()

"""What a course's nbgrader settings ask of a release: header, footer, markers, stubs, autotests."""

import contextlib
import copy
import re
from pathlib import Path

from nbformat import NotebookNode

from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import _
from course_lib.notebook.markers import HIDDEN, SCHEME, SOLUTION

_DELIMITERS = {
    SOLUTION: ("ClearSolutions", "solution"),
    HIDDEN: ("ClearHiddenTests", "test"),
    SCHEME: ("ClearMarkScheme", "mark_scheme"),
}


def margins(course: Course) -> dict[str, Path]:
    """The notebooks that go before and after each one, by "header" and "footer"."""
    chosen = course.config.get("IncludeHeaderFooter", {})
    return {end: course.root / chosen[end] for end in ("header", "footer") if chosen.get(end)}


def with_usual_markers(course: Course, source: str, is_plain: bool) -> str:
    """For nbgrader, any line that holds a marker's words is one, and a course may choose others."""
    for kind, (section, word) in _DELIMITERS.items():
        for edge in ("BEGIN", "END"):
            usual = f"{edge} {kind}"
            own = course.config.get(section, {}).get(f"{edge.lower()}_{word}_delimeter", usual)
            if is_plain or own != usual:
                line = rf"(?m)^([ \t]*).*{re.escape(own)}.*$"
                source = re.sub(line, rf"\1### {usual}", source)
    return source


def cleared(course: Course, notebook: NotebookNode) -> NotebookNode:
    """With the stubs that nbgrader puts in the place of solutions."""
    from nbgrader.preprocessors import ClearSolutions

    chosen = course.config.get("ClearSolutions", {})
    code = chosen.get("code_stub", {})
    usual = f"# {_('YOUR CODE HERE')}\nraise NotImplementedError()"
    clearing = ClearSolutions(
        code_stub={"python": code if isinstance(code, str) else code.get("python", usual)},
        text_stub=chosen.get("text_stub", _("YOUR ANSWER HERE")),
    )
    return clearing.preprocess(notebook, {})[0]


def has_autotests(notebook: NotebookNode) -> bool:
    code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    return any(re.search(r"(?m)^\s*#.*\bAUTOTEST\b", source) for source in code)


def with_autotests(course: Course, notebook: NotebookNode, folder: Path) -> NotebookNode:
    """nbgrader writes these tests out, by running the solution in a kernel."""
    from nbgrader.preprocessors import InstantiateTests

    run = copy.deepcopy(notebook)
    run.metadata.kernelspec = {"name": "python3", "language": "python"}
    try:
        with contextlib.chdir(course.root):
            writer = InstantiateTests(config=course.config)
            run, _resources = writer.preprocess(run, {"metadata": {"path": str(folder)}})
    except Exception as error:  # nbgrader raises several kinds
        cause = str(error).strip().rpartition("\n")[2]
        raise CourseError(f"nbgrader cannot write its AUTOTEST lines out: {cause}") from error
    run.metadata = notebook.metadata
    return run

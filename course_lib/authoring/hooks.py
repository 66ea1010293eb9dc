"""`course release` under `nbgrader generate_assignment` and the formgrader's Generate button."""

from __future__ import annotations

from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from traitlets import Bool

from course_lib.authoring.release import release
from course_lib.authoring.source import read_notebook
from course_lib.folder import CourseError
from course_lib.grading.hooks import course_of


class Release(Preprocessor):
    """nbgrader alone would hand out every side file, and whatever a mistyped marker leaves."""

    enabled = Bool(True)

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, Any]:
        course, where = course_of(self), resources["nbgrader"]
        name = where["assignment"]
        if where["notebook"] != name:
            raise CourseError(f"source/{name} may hold one notebook only, {name}.ipynb.")
        with course.lock():
            release(course, [name], self.log.info)
        return read_notebook(course.release / name / f"{name}.ipynb"), resources

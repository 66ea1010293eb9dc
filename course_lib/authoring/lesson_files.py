"""The files that lessons need: those that they use, and no others, since any may be a secret."""

import os
from contextlib import suppress
from pathlib import Path

from course_lib.files import files_in
from course_lib.folder import Course
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.naming import files_named

# A lesson's name starts with its number, which keeps `Untitled.ipynb` and other drafts out.
LESSONS = "[0-9]*.ipynb"


def lesson_files(course: Course) -> dict[str, Path]:
    """By their path in the course. `notebooks/data/` goes whole, like an assignment's."""
    allowed = {path for path in files_in(course.lessons).values() if path.suffix != ".ipynb"}
    found = allowed & {*files_in(course.lessons / "data").values(), *_used(course)}
    return {path.relative_to(course.root).as_posix(): path for path in sorted(found)}


def account_of_lessons(course: Course) -> list[str]:
    given, used = set(lesson_files(course).values()), _used(course)
    lessons = {*course.lessons.glob(LESSONS), *course.release.glob("*/*.ipynb")}
    present = {path for path in files_in(course.lessons).values() if path.suffix != ".ipynb"}
    lists = {
        "In the kit, for the lessons": given,
        "Not in the kit, as no lesson uses them": present - given,
        "Not in the kit, though a lesson uses them (a draft, a link, or outside notebooks/)": (
            used - given - lessons
        ),
    }
    return [
        f"{title}: {', '.join(sorted(os.path.relpath(path, course.root) for path in paths))}."
        for title, paths in lists.items()
        if paths
    ]


def _used(course: Course) -> set[Path]:
    code, texts = list[str](), list[str]()
    for lesson in course.lessons.glob(LESSONS):
        with suppress(ValueError):  # it is refused in its own turn
            for cell in read(lesson)["cells"]:
                (code if cell["cell_type"] == "code" else texts).append(text_of(cell))
    return files_named(code, texts, course.lessons)

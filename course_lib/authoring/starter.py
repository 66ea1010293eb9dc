"""`course new`: an assignment that releases and grades as it stands, to make one's own."""

import json
import re

from course_lib.files import all_or_nothing
from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import _, speaking
from course_lib.notebook.cells import Cell, Notebook, Tags, written

_SETUP = """\
import sys

sys.path.insert(0, "../..")  # {comment}

import numpy as np

from course_lib.kit import check, ready"""

_FUNCTION = '''\
def spread(values):
    """{docstring}"""
    ### BEGIN SOLUTION
    return np.max(values) - np.min(values)
    ### END SOLUTION'''

_TYPED = """\
# {comment}
### BEGIN SOLUTION
spread_when_doubled = 14
### END SOLUTION"""

_SCORED = """\
# {comment}
### BEGIN HIDDEN TESTS
from course_lib.grading import score

score("{name}")
### END HIDDEN TESTS"""

_EXERCISES = '''\
"""The cases, known mistakes and keys of source/{name}/. See "Writing an exercise" in the docs."""

import numpy as np

from course_lib.authoring import Case, Number, exercise, quiz


# Named after the student's function. For text, lists and dicts, write @exercise(arrays=False).
@exercise()
def spread(rng):
    yield Case({unsorted}, [4.0, 9.0, 2.0, 5.0], public=True)
    yield Case({single}, [3.0], public=True)
    yield Case({negative}, [-7.0, -2.5, -4.0])
    yield Case({equal}, [6.0, 6.0, 6.0])
    for size in (2, 5, 9, 20):
        yield Case({random}, rng.normal(size=size))


@spread.mistake({hint}, credit=0.25)
def takes_the_ends(values):
    return abs(values[-1] - values[0])


@spread.right
def by_sorting(values):
    return np.sort(values)[-1] - np.sort(values)[0]


quiz(
    "spread_facts",
    Number("spread_when_doubled", 14, {explanation}),
)
'''


def new_assignment(course: Course, name: str) -> list[str]:
    name = name.rstrip("/")
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise CourseError(
            f"'{name}' cannot name an assignment: use up to 60 plain letters, digits, - and _."
        )
    notebook, exercises = course.source / name / f"{name}.ipynb", course.exercises / f"{name}.py"
    there = [*course.source.iterdir(), *course.exercises.glob("*.py")]
    if taken := [path for path in there if path.name.removesuffix(".py").lower() == name.lower()]:
        raise CourseError(
            f"{taken[0].relative_to(course.root)} already exists: choose another name."
        )
    with speaking(course.language), all_or_nothing() as put:
        put(notebook, written(_notebook(name)))
        put(exercises, _exercises(name).encode())
    return [
        f"Wrote source/{name}/{name}.ipynb and exercises/{name}.py, with a function, a typed "
        "answer and a written one.",
        f"Make them yours (course lab opens the notebook), then run: course check {name}",
    ]


def _exercises(name: str) -> str:
    texts = {
        "unsorted": _("values in no order"),
        "single": _("a single value"),
        "negative": _("negative values"),
        "equal": _("equal values"),
        "random": _("random values"),
        "hint": _("The values are not sorted. Where can the largest one be?"),
        "explanation": _("The largest and the smallest value both double, and so does their gap."),
    }
    literals = {key: json.dumps(text, ensure_ascii=False) for key, text in texts.items()}
    return _EXERCISES.format(name=name, **literals)


def _notebook(name: str) -> Notebook:
    docstring = _("Return the gap between the largest and the smallest value.")
    scheme = [
        _("1 point: The spread depends on the two extreme values alone."),
        _("1 point: So one faulty measurement can make it as large as it likes."),
    ]
    question = _(
        "## Question 3: One bad measurement (2 points)\n\n"
        "Among a thousand measurements, one is faulty. Why may the spread then mislead you?"
    )
    cells = [
        _cell(
            "title",
            _("# {name}\n\nRun each cell in turn, with Shift + Enter.").format(name=name),
        ),
        _code("setup", _SETUP.format(comment=_("where the course's toolbox is"))),
        _cell(
            "about_spread",
            _(
                "## Question 1: How far apart? (3 points)\n\n"
                "Write `spread(values)`, which returns the largest value minus the smallest. "
                "`values` is a vector of at least one number, in any order."
            ),
        ),
        _code("spread", _FUNCTION.format(docstring=docstring), solution=True),
        *_checked("spread", 3),
        _cell(
            "about_spread_facts",
            _(
                "## Question 2: A change of scale (1 point)\n\n"
                "Some values have a spread of 7. Each of them is doubled. What is their spread now?"
            ),
        ),
        _code("spread_facts", _TYPED.format(comment=_("A number.")), solution=True),
        *_checked("spread_facts", 1),
        _cell(
            "ask_why_fragile",
            "\n\n".join(
                [question, "=== BEGIN MARK SCHEME ===", *scheme, "=== END MARK SCHEME ==="]
            ),
            _tags("ask_why_fragile"),
        ),
        _cell(
            "why_fragile",
            _(
                "Only the largest and the smallest value count. If the faulty measurement is far "
                "from the others, it sets the spread all by itself."
            ),
            _tags("why_fragile", solution=True, points=2),
        ),
    ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def _checked(name: str, points: float) -> list[Cell]:
    comment = _("Graded here after you hand in. There is nothing to write in this cell.")
    scored = _SCORED.format(comment=comment, name=name)
    return [
        _code(f"check_{name}", f'check("{name}")'),
        _code(f"test_{name}", scored, points=points),
    ]


def _tags(id: str, solution: bool = False, points: float = 0) -> Tags:
    tags = {"grade_id": id, "solution": solution, "locked": not solution, "grade": bool(points)}
    more = {"schema_version": 3, "task": False} | ({"points": points} if points else {})
    return tags | more  # type: ignore[return-value]


def _cell(id: str, source: str, tags: Tags | None = None) -> Cell:
    cell: Cell = {"cell_type": "markdown", "id": id, "metadata": {}, "source": source}
    return cell | {"metadata": {"nbgrader": tags}} if tags else cell


def _code(id: str, source: str, solution: bool = False, points: float = 0) -> Cell:
    cell = _cell(id, source, _tags(id, solution, points))
    return cell | {"cell_type": "code", "outputs": [], "execution_count": None}

"""What a lesson's kernel does first, so that its outputs suit a page."""

import os
import sys

from IPython import get_ipython
from IPython.display import display
from matplotlib import rcParams

from course_lib.kit import quiz
from course_lib.kit.explorers import frame
from course_lib.kit.readings import style_of
from course_lib.site import QUIZ

_SHARP = 2  # pixels of a picture for each of the page's: it will be projected


def prepare(secrets: list[str], uses_kit: bool) -> None:
    """Like a student's kernel, it has neither the reference code nor the folders of `secrets`."""
    closed = tuple(os.path.join(os.path.realpath(folder), "") for folder in secrets)

    def guard(event: str, given: tuple) -> None:
        is_named = event == "open" and isinstance(given[0], (str, bytes, os.PathLike))
        if is_named and os.path.realpath(name := os.fsdecode(given[0])).startswith(closed):
            raise PermissionError(f"{name} is not for students")

    sys.addaudithook(guard)
    if not uses_kit:  # its curves are not dashed in its notebook either
        rcParams["figure.hooks"] = []
    quiz.practice = _practice
    frame.DPI = _SHARP * frame.PAGE_DPI
    get_ipython().config.InlineBackend.figure_formats = {"retina"}


def _practice(*questions: quiz.PracticeQuestion) -> None:
    display({QUIZ: {"questions": [*map(described, questions)]}}, raw=True)


def described(question: quiz.PracticeQuestion) -> dict[str, object]:
    """A kind of the instructor's own has only its key."""
    options = [vars(option) for option in question.options]
    about = {"kind": "other", "text": question.text, "options": options, "key": question.key()}
    if isinstance(question, quiz.Number):
        rule = {
            "answer": float(question.answer),
            "tolerance": float(question.tolerance),
            "why": question.why,
            "hint": question.hint,
            "traps": [[float(trap), why] for trap, why in question.traps.items()],
            **vars(style_of(question.text)),
        }
        return about | {"kind": "number", "rule": rule}
    kinds = {quiz.TrueFalse: "truth", quiz.OneChoice: "one", quiz.Several: "several"}
    return about | {"kind": next((kinds[k] for k in kinds if isinstance(question, k)), "other")}

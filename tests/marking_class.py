"""A small simulated class to mark, and the live page's requests without a browser."""

import base64
import io
import json
import re

from courses import cell, copy_of, grade, hand_in, insert, mark_of, standings
from matplotlib.image import imsave

from course_lib.assessment.records import Criterion
from course_lib.gradebook.by_hand import Marking
from course_lib.marking.marker import Asked, MarkChange, Marker, RubricChange

WHY = "losses/why_dice"
BACKGROUND = "Most pixels are background, $\\frac{752}{768}$ of them."
ANSWERS = {
    "ada-lovelace": BACKGROUND,
    "bob-kahn": BACKGROUND.replace(" are ", "\n  are ") + "\n",
    "cy-twombly": "Dice counts only the overlap. Signed: Twombly, Cy",
    "di-prima": "Most pixels are background, and Dice ignores them: ![](attachment:di-prima.png)",
    "eve-arden": None,
    "flo-kennedy": None,
    "gus-grissom": "Accuracy is silly.",
}
HOSTILE = [
    "<script>alert(1)</script><img src=x onerror=alert(1)><svg onload=alert(1)><image href='//x'/></svg>",
    "[a](javascript:alert(1)) ![b](http://127.0.0.1:9/b.png) <style>*{background:url(//x)}</style>",
    "$\\href{javascript:alert(1)}{x}$ $\\style{background:url(//x)}{y}$ $\\text{<img src=x onerror=alert(1)>}$",
    "![c](data:image/svg+xml;base64,PHN2ZyBvbmxvYWQ9YWxlcnQoMSk+) </div></template><button data-ref=1>",
]


def png(shade):
    imsave(file := io.BytesIO(), [[shade, 0], [0, 1]], format="png")
    return base64.b64encode(file.getvalue()).decode()


PHOTO, PLOT, OTHER_PLOT = png(0.2), png(0.5), png(0.8)


def work_of(simulator, why, **others):
    notebook = simulator.notebook({"why_dice": why, **others})
    if "attachment:" in (why or ""):
        cell(notebook, "why_dice")["attachments"] = {"di-prima.png": {"image/png": PHOTO}}
    for id, picture in {"rare-experiment": PLOT, "pace-experiment": OTHER_PLOT}.items():
        shown = {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
        cell(notebook, id)["outputs"] = [shown]
    return notebook


def graded_class(template, simulator, folder):
    """Gus also has a doubt and a wrong function; Flo, a flag."""
    course = copy_of(template, folder)
    odd = {
        "mse_by_hand": "mse_on_paper = four-ish maybe",
        "softmax": "def softmax(x):\n    return np.exp(x)",
    }
    for student, why in ANSWERS.items():
        notebook = work_of(simulator, why, **(odd if student == "gus-grissom" else {}))
        if student == "flo-kennedy":
            insert(notebook, "mse", "note = 'course_lib.reference'")
        hand_in(course, student, notebook)
    grade(course)
    return course


def marks(course, name="why_dice"):
    """By first name."""
    return {
        id.split("-")[0]: mark_of(one, name).points
        for id, one in standings(course).items()
        if one.marks
    }


def marked(*items, points=None, comment=""):
    return Marking("marked", items, points, comment)


def pack_in(path):
    return json.loads(re.search(r'id="pack">(.*?)</script>', path.read_text("utf-8"))[1])


class View:
    """What one tab has been shown of one question."""

    def __init__(self, course, key=WHY, marker=None):
        self.marker, self.key = marker or Marker(course, "losses"), key
        self.overview = self.marker.overview(Asked())
        self.question = self.marker.question(Asked(key))
        self.piles = self.question["piles"]
        for pile in self.piles:
            pile["html"] = self.marker.answer(Asked(key, pile["refs"]))["html"]
            pile["marking"] = Marking(**pile["marking"])

    def pile(self, text):
        (found,) = [pile for pile in self.piles if text in pile["html"]]
        return found

    def give(self, text, marking):
        pile = self.pile(text) if isinstance(text, str) else text
        self.marker.mark(MarkChange(self.key, pile["refs"], pile["marking"], marking))
        pile["marking"] = marking

    @property
    def rubric(self):
        return tuple(Criterion(c["id"], c["points"], c["comment"]) for c in self.question["rubric"])

    def change_rubric(self, *rubric):
        self.question |= self.marker.rubric(RubricChange(self.key, self.rubric, rubric))

    @property
    def waiting(self):
        return {
            one["key"].split("/")[-1]: one["waiting"]
            for one in self.overview["questions"]
            if one["waiting"]
        }

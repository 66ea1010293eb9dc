import json
import re

import pytest
from courses import cell, copy_of, grade, hand_in, insert, new_cell, page

from course_lib.grading.calendar import close
from course_lib.notebook.sanitise import inert_markdown
from course_lib.reports.markup import markdown

HOSTILE = "<script>alert(1)</script> <img src=x onerror=alert(1)> [a](javascript:alert(1)) $\\text{<script>}$ $a<b$"
PNG = "iVBORw0KGgo="


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("feedback") / "course")
    notebook = simulator.notebook(
        {
            "mse": simulator.mistakes["mse"]["sum_of_squares"] + "  # <script>",
            "dice": "def dice(reference, estimate):\n    return reference.max() + 0.125",
            "softmax": "def softmax(logits):\n    return logits[99]",
            "proof_range": HOSTILE,
            "proof_total": "so 2*p*q",
            "softmax_facts": "plus_ten = False",
        }
    )
    active = {
        "text/html": "<script>alert(1)</script>",
        "application/javascript": "alert(1)",
        "image/svg+xml": "<svg/>",
    }
    shown = {"output_type": "display_data", "metadata": {}, "data": active | {"image/png": PNG}}
    cell(notebook, "pace-experiment")["outputs"] = [shown]
    insert(notebook, "setup", f"display({active!r}, raw=True)", new_cell(HOSTILE, "raw"))
    hand_in(course, "ada", notebook)
    close(course, "losses")
    grade(course, "losses")
    return page(course, "ada"), json.loads(
        (course.autograded / "ada/losses/losses.ipynb").read_text()
    )


def test_a_question_has_the_notebooks_heading_in_the_summary_and_above_its_text(graded):
    assert graded[0].count("Question 7: the outputs sum to 1") == 2


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2*(p - t)*p*(1 - p)", "2*(p - t)*p*(1 - p)"),
        ("x**2 + y**2", "x**2 + y**2"),
        ("**So** it is *small*", "<strong>So</strong> it is <em>small</em>"),
        ("`a*b*c`", "<code>a*b*c</code>"),
    ],
)
def test_the_marker_sees_the_stars_of_a_product(typed, shown):
    assert shown in markdown(inert_markdown(typed, []))


def test_the_student_sees_them_too(graded):
    assert "so 2*p*q" in graded[0]


def test_it_shows_the_mistake_the_case_the_line_and_the_explanations(graded):
    for text in (
        "What is the M for?",
        "1.125",
        "return logits[99]",
        "IndexError",
        "plus_ten = False",
    ):
        assert text in graded[0]
    assert "The differences are 2, -2, -2 and 2." in graded[0]


def test_it_holds_no_test_solution_or_mark_scheme(graded):
    plain = re.sub(r"<[^>]+>", "", graded[0])
    for secret in (
        "score(",
        "course_lib",
        "HIDDEN",
        "MARK SCHEME",
        "0.5 point",
        "np.exp(",
    ):
        assert secret not in plain


def test_it_needs_no_network_and_runs_nothing(graded):
    assert not re.search(r"<(script|img|link)\b|(src|href)=\"(?!#)|url\(", graded[0])
    assert "<math" in graded[0]


def test_the_formgrader_gets_the_plots_and_the_mark_scheme_but_nothing_active(graded):
    cells = graded[1]["cells"]
    kinds = {
        kind for c in cells for output in c.get("outputs", []) for kind in output.get("data", {})
    }
    assert kinds == {"text/plain", "image/png"}
    assert PNG in json.dumps(cells) and "BEGIN MARK SCHEME" in json.dumps(cells)
    assert not any(re.search("<[a-z]", c["source"]) for c in cells if c["cell_type"] != "code")


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (r"$\frac{a_1}{b_2}$ and *so*", "<mfrac>"),
        (r"so $$\sum_i x_i$$ holds", 'display="block"'),
        (r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$", "<mtable"),
        (r"$\left( \frac{$", "<code>"),
        ("repeat:\n  update", "<br />"),
        ("`$a$`", "<code>$a$</code>"),
    ],
)
def test_formulas(text, part):
    assert part in markdown(text)

"""`course solutions`: what the page shows, what it never does, and when it may be written."""

import re
import shutil
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from courses import copy_of, edit, grade, hand_in, nbgraders, released, tagged
from matplotlib.image import imsave
from nbformat.v4 import new_code_cell, new_markdown_cell
from own import filled, graded, released_lines, solution, write, write_notebook

from course_lib.assessment.rubric import criteria_in
from course_lib.authoring.source import Source
from course_lib.edition.original import ORIGINAL
from course_lib.folder import Course, CourseError
from course_lib.gradebook.closing import now
from course_lib.grading.calendar import close, extend
from course_lib.kit import cases
from course_lib.notebook.markers import SCHEME, Region, split_regions
from course_lib.reports.markup import statement
from course_lib.worked.solutions_page import write_solutions

MSE = "def mse(predictions, targets):\n    # the remark of a student\n    return {}"


def written(course, name):
    said = write_solutions(course, name, out := course.root / "page.html", lambda line: None)
    return BeautifulSoup(out.read_text("utf-8"), "html.parser"), "\n".join(said)


def words(text):
    return " ".join(re.findall(r"\w+", text))


def check_is_safe_and_offline(course, name, page):
    text = words(page.get_text(" "))
    parts = (part for slot in Source(course, name).slots for part in split_regions(slot.released))
    schemes = ["\n".join(p.lines) for p in parts if isinstance(p, Region) and p.kind == SCHEME]
    assert schemes
    for scheme in schemes:
        assert words(scheme) not in text
        assert not [one for one in criteria_in(scheme) if f"point {words(one.comment)}" in text]
    assert not re.search(r"BEGIN |course_lib\.grading", page.get_text())
    assert (course.private / "seed").read_text().strip() not in str(page)
    assert not page.select("script, link, iframe, [href]:not([href^='#'])")
    assert all(one["src"].startswith("data:image/") for one in page.select("[src]"))


@pytest.fixture(scope="module")
def losses(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("solutions") / "course")
    shutil.copytree(ORIGINAL / "source/tp7-gradients", course.source / "tp7-gradients")
    common, rare = [*simulator.mistakes["mse"].values()][:2]
    class_ = {
        "ada-quill": {"mse": common, "mse_by_hand": "mse_on_paper = 31"},
        "bob-quill": {"mse": common, "mse_by_hand": "mse_on_paper = 31"},
        "cy-quill": {"mse": rare, "mse_by_hand": "mse_on_paper = 4711"},
        "di-quill": {"mse": MSE.format("0.4712"), "why_dice": "The prose of a student."},
    }
    for student, answers in class_.items():
        hand_in(course, student, simulator.notebook(answers))
    grade(course)
    close(course, "losses")
    return course, *written(course, "losses")


def test_it_has_the_solution_run_and_each_key_explained(losses):
    course, page, _ = losses
    assert page.select("img[alt^='Estimated masks']")
    assert "def dice_loss(" in page.get_text() and len(page.select("math")) > 10
    assert len(page.select("img.figure")) > 1
    quizzes = [e for e in cases.load(course.hidden_file("losses")).values() if hasattr(e, "items")]
    explanations = [item.explanation for quiz in quizzes for item in quiz.items]
    assert explanations and all(words(one) in words(page.get_text(" ")) for one in explanations)
    assert all(page.select_one(link["href"]) for link in page.select("nav a"))


def test_it_has_no_scheme_and_nothing_of_any_one_student(losses):
    course, page, _ = losses
    check_is_safe_and_offline(course, "losses", page)
    assert not re.search("quill|4711|4712|of a student", page.get_text())


def test_it_has_the_mistakes_that_several_made(losses, simulator):
    course, page, _ = losses
    name = next(iter(simulator.mistakes["mse"]))
    known = cases.load(course.hidden_file("losses"))["mse"].mistakes
    hint = next(one.hint for one in known if one.name == name)
    assert [words(row.get_text(" ")) for row in page.select(".counts tr")] == [
        f"2 of 4 {words(hint)}"
    ]
    assert re.search(r"commonest wrong answer was 31(\.0)? \(2 of 4\)", page.get_text())


def test_it_says_which_open_assignments_it_would_help_with(losses):
    assert losses[2].endswith("still open:\n  tp7-gradients: dice, dice_loss, mse")


def test_it_waits_for_the_due_date_and_every_extension(course):
    def refusal():
        with pytest.raises(CourseError, match="still open") as error:
            written(course, "losses")
        assert not (course.root / "page.html").exists()
        return str(error.value)

    assert "course close losses" in refusal()
    for days, said in ((1, "It is due on"), (-1, "The last extension ends on")):
        with nbgraders(course) as gradebook:
            gradebook.update_or_create_student("ada")
            gradebook.update_or_create_assignment("losses", duedate=now() + timedelta(days=days))
        extend(course, "losses", "ada", 3 * (days < 0))
        assert said in refusal()
    close(course, "losses")
    assert "course extend losses ada --days 0" in refusal()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("BEGIN MARK SCHEME", "BEGIN MARK SHEME", "mistyped marker"),
        ('"grade_id": "why_dice"', '"grade_id": "next_year"', "no longer has the questions"),
    ],
)
def test_a_source_that_was_edited_since_its_release(course, old, new, said):
    close(course, "losses")
    edit(course.source / "losses/losses.ipynb", old, new)
    with pytest.raises(CourseError, match=said):
        written(course, "losses")


@pytest.mark.slow
def test_two_mistakes_at_once_count_for_each_and_a_slip_is_told_without_its_code(tmp_path):
    (course := Course(tmp_path)).source.mkdir()
    course.exercises.mkdir()
    head, body = "def total(xs):", "return sum(2 * x for x in xs if x > 3)"
    definitions = f"""
def right(xs):
    {body}

@exercise(reference=right)
def total(rng):
    for n in range(8):
        yield Case(f"secret {{n}}", [3, 4, 1, *rng.integers(0, 9, 5).tolist()], public=n < 3)

@total.mistake("Keep only some.")
def keeps_all(xs):
    return sum(2 * x for x in xs)

@total.mistake("Double them.")
def single(xs):
    return sum(x for x in xs if x > 3)
"""
    write(course, {"total": solution(head, body)}, definitions)
    released_lines(course)
    slip, both = "sum(2 * own for own in xs if own >= 3)", "sum(x for x in xs)"
    sums = {"a": slip, "b": f"({slip})", "c": both, "d": "sum(2 * x for x in xs)"}
    graded(course, {id: {"total": f"{head}\n    return {code}"} for id, code in sums.items()})
    close(course, "mine")
    page, _ = written(course, "mine")
    assert [words(row.get_text(" ")) for row in page.select(".counts tr")] == [
        "2 of 4 A small slip in an answer that is otherwise right Look at the comparison",
        "2 of 4 Keep only some",
    ]
    assert not re.search(r"secret|\bown\b", page.get_text())


@pytest.mark.slow
def test_a_plain_nbgrader_assignment_of_two_notebooks(tmp_path):
    (course := Course(tmp_path)).source.mkdir()
    (tmp_path / "nbgrader_config.py").write_text("")
    hidden = "### BEGIN HIDDEN TESTS\nassert f(9173) > 9173\n### END HIDDEN TESTS"
    test = f"assert f(0) == 0\nseen = 7\n{hidden}"
    text = '<!-- a note --><div class="alert"><b>Mind</b> `<b>` and $a<b>c$</div>\n\n![](plan.png)'
    svg = "from IPython.display import SVG\nSVG('<svg xmlns=\"http://www.w3.org/2000/svg\"/>')"
    for name, factor in (("one", 2), ("two", 3)):
        cells = [
            new_markdown_cell(text),
            tagged(new_code_cell, "f", solution("def f(x):", f"return {factor} * x"), True),
            tagged(new_code_cell, "test_f", test, points=1),
            new_code_cell("print('\\x1b[1m<script>', f(seen))"),
            new_code_cell(svg),
        ]
        write_notebook(course, cells, name)
    imsave(course.source / "mine/plan.png", [[0]])
    released_lines(course)
    for student in "ab":
        answers = {"one": "def f(x):\n    return 2 * x", "two": "def f(x):\n    return x"}
        work = {f"{n}.ipynb": filled(course, {"f": code}, n) for n, code in answers.items()}
        hand_in(course, student, work, "mine")
    grade(course, "mine")
    close(course, "mine")
    page, said = written(course, "mine")
    assert said.startswith("Wrote") and said.endswith("no answer of any open assignment.")
    assert [one.get_text() for one in page.select(".output")] == ["<script> 14\n", "<script> 21\n"]
    assert [one["src"][11:14] for one in page.select("img")] == ["png", "svg"] * 2
    assert not re.search("9173|a note|alert", page.get_text()) and not page.select("script")
    assert page.select_one(".text code").get_text() == "<b>"
    (box,) = page.select(".counts")
    assert box.find_previous(class_="notebook").get_text() == "two.ipynb"


@pytest.mark.slow
def test_in_french_and_without_the_functions_of_earlier_labs(tmp_path):
    course = released(tmp_path / "cours", "tp3-binary", language="fr")
    shutil.copytree(ORIGINAL / "source/tp2-perceptron", course.source / "tp2-perceptron")
    close(course, "tp3-binary")
    page, said = written(course, "tp3-binary")
    check_is_safe_and_offline(course, "tp3-binary", page)
    assert page.html["lang"] == "fr" and "Worked solution" not in page.get_text()
    assert "def update(" not in page.get_text() and page.select("img.figure")
    assert said.startswith("Wrote") and "tp2-perceptron" not in said


def test_a_formula_keeps_its_decimal_commas_and_spaces_its_functions():
    formula = BeautifulSoup(statement(r"$[0{,}2 ; 0 \ln 0]$"), "html.parser")
    assert [one.get_text() for one in formula.select("mn")] == ["0,2", "0", "0"]
    assert formula.select_one("mo[lspace]").get_text() == "ln"

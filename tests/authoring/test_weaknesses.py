"""What `course check` points out without refusing, and the assignment that `course new` makes."""

import pytest
from courses import course_of, evidence, mark_of, tagged
from environments import CHECKOUT
from nbformat.v4 import new_markdown_cell
from own import cells_for, graded, released_lines, solution, write, write_notebook

from course_lib.authoring.check import check_assignments
from course_lib.authoring.mutants import weaknesses
from course_lib.authoring.starter import new_assignment
from course_lib.edition.init import init_course
from course_lib.files import write_whole
from course_lib.folder import Course, CourseError

ANSWERS = {
    "is_adult": solution("def is_adult(age):", "return age >= 18"),
    "initials": solution("def initials(name):", "return [word[0].upper() for word in name.split()]"),
    "Tank": "class Tank:\n    def __init__(self, size):\n        self.size, self.level = size, 0\n\n"
    + solution("    def fill(self, amount):", "self.level = min(self.level + amount, self.size)", indent=" " * 8),
}  # fmt: skip
DEFINITIONS = """
@exercise()
def is_adult(rng):
    yield Case("a child", 5, public=True)
    for age in (3, 10, 12, 30, 45, 70): #1
        yield Case("an age", age)

@exercise(arrays=False)
def initials(rng):
    yield Case("two words", "Ada Lovelace", public=True)
    for name in ("Alan M Turing", "Emmy", "Grace Hopper"): #2
        yield Case("a name", name)

@exercise()
def Tank(rng):
    for public, amounts in ((True, [2]), (False, [3]), (False, [15]), (False, [7])): #3
        steps = Steps("t = Tank(10)", "for a in amounts: t.fill(a)", "t.level")
        yield Case("filled", steps, amounts=amounts, public=public)
"""


def checked(course, *names):
    lines = []
    check_assignments(course, names, lines.append, review=weaknesses)
    return "\n".join(lines)


@pytest.fixture
def course(tmp_path):
    return course_of(tmp_path / "course")


def test_mutants_that_pass_are_listed_with_an_input_until_a_case_stops_them(course):
    write(course, ANSWERS, DEFINITIONS)
    said = checked(course, "mine")
    assert "`return age > 18` for `return age >= 18`" in said and "fails on age=18" in said
    assert "fails on name='emmy'" in said and "Weak: wrong mutants of Tank" in said
    stronger = DEFINITIONS.replace("): #1", ", 0, 1, 17, 18, 19, 35, 36):")
    stronger = stronger.replace("): #2", ', "ada  de la", " x y ", "E", ""):')
    stronger = stronger.replace("): #3", ", (False, [4, 4]), (False, [9, 9, 1]), (False, [0])):")
    write(course, ANSWERS, stronger)
    assert "Weak" not in checked(course, "mine")


@pytest.mark.slow
@pytest.mark.parametrize("name", Course(CHECKOUT).assignments())
def test_the_courses_own_exercises_are_not_weak(tmp_path, name):
    course = init_course(tmp_path / "course")
    write_whole(course.private / "seed", "1")
    said = checked(course, name)
    assert not any(word in said for word in ("Weak", "Note", "no mutant was tried")), said


def test_headings_are_compared_with_the_cells_under_them(course):
    write(course, {"is_adult": ANSWERS["is_adult"]}, DEFINITIONS.split("\n\n")[0])
    setup, *exercise = cells_for({"is_adult": ANSWERS["is_adult"]})
    texts = [
        "# All (6 points)\n## Age (3 pts, 10 min)",
        "## Why [0,5 mark]\n### Fit 3 points",
        "## Extra: 2 points",
    ]
    first, second, third = map(new_markdown_cell, texts)
    why = tagged(new_markdown_cell, "why", "# Mine (9 points)", True, 0.5)
    write_notebook(course, [setup, first, *exercise, second, why, third])
    notes = [line.partition("says ")[2] for line in released_lines(course).split("\n")[1:]]
    assert notes == [
        "'All (6 points)', but its cells are worth 4.5",
        "'Age (3 pts, 10 min)', but its cells are worth 4",
        "'Extra: 2 points', but its cells are worth 0",
    ]


@pytest.mark.parametrize(("language", "hint"), [("en", "not sorted"), ("fr", "pas triées")])
def test_a_new_assignment_releases_and_grades_as_it_stands(tmp_path, language, hint):
    course = course_of(tmp_path / "course", language=language)
    for name in ("week-1", "week_2"):
        new_assignment(course, name)
    assert (
        checked(course, "week-1") == "ok   week-1: 6 points, 1 exercise, 8 cases, 1 known mistake."
    )
    released_lines(course, "week-1")
    answers = {
        "spread": "def spread(v):\n    return np.ptp(v)",
        "spread_facts": "spread_when_doubled = 14",
    }
    ends = {"spread": "def spread(v):\n    return np.abs(v[0] - v[len(v) - 1])"}
    class_ = graded(course, {"ada": answers | {"why_fragile": "One."}, "bo": ends}, "week-1")
    assert class_["ada"].total == 4 and mark_of(class_["ada"], "why_fragile").points is None
    assert hint in evidence(class_["bo"], "spread").hint


@pytest.mark.parametrize("name", ["Losses", "entropy", "../up", "two words", "", "é"])
def test_a_name_that_is_taken_or_unfit_is_refused(tmp_path, name):
    course = course_of(tmp_path / "course", "losses")
    with pytest.raises(CourseError, match="already exists|cannot name"):
        new_assignment(course, name)
    assert course.assignments() == ["losses"]


@pytest.mark.parametrize(("tie", "is_weak"), [("0.1, 0.2, 0.3", True), ("0.25, 0.5, 0.75", False)])
def test_a_case_that_rounding_decides_is_pointed_out(course, tie, is_weak):
    fits = {"fits": solution("def fits(a, b, room):", "return a + b <= room")}
    others = "".join(f"    yield Case('clear', {n}, 1.0, 3.5, public={n == 0})\n" for n in range(5))
    write(course, fits, f"@exercise()\ndef fits(rng):\n    yield Case('a tie', {tie})\n{others}")
    assert ("rounding decides the case 'a tie'" in checked(course, "mine")) == is_weak

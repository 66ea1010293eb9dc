"""`course check` and `course release`, on a small assignment written as the docs say."""

import json

import nbformat
import pytest
from courses import cell, course_of, evidence, grade, hand_in, scored, scores, standings, tagged
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.authoring.check import prove, trusted_launcher
from course_lib.authoring.publish import publish
from course_lib.authoring.release import release
from course_lib.folder import CourseError
from course_lib.gradebook.opening import open_gradebook
from course_lib.kit import cases

ANSWER = """def mae(reference, estimate):
    ### BEGIN SOLUTION
    return np.mean(np.abs(reference - estimate))
    ### END SOLUTION"""
QUESTION = (
    "Why?\n\n=== BEGIN MARK SCHEME ===\nOne point for each absolute value.\n=== END MARK SCHEME ==="
)
DEFINITIONS = """
import numpy as np
from course_lib.authoring import *

@exercise()
def mae(rng):
    yield Case("errors of both signs", [1.0, 2.0, 3.0], [2.0, 0.0, 3.0], public=True)
    yield Case("a perfect estimate", [4.0, 5.0], [4.0, 5.0])
    for size in (3, 8, 20):
        yield Case("random values", rng.normal(size=size), rng.normal(size=size))

@mae.mistake("Errors cancel out.")
def signs_cancel(reference, estimate):
    return abs(np.mean(reference - estimate))

@mae.right
def with_a_loop(reference, estimate):
    return sum(abs(r - e) for r, e in zip(reference, estimate)) / len(reference)

quiz("facts", TrueFalse("negative", False, "It is a mean of absolute values."))
"""


def write(course, definitions=DEFINITIONS, **sources):
    cells = [
        tagged(new_code_cell, "setup", "import numpy as np\nfrom course_lib.kit import check"),
        new_code_cell("1 + 1", id="example"),
        tagged(new_code_cell, "mae", ANSWER, solution=True),
        tagged(new_code_cell, "check_mae", 'check("mae")'),
        scored("mae", 2),
        tagged(
            new_code_cell, "facts", "### BEGIN SOLUTION\nnegative = False\n### END SOLUTION", True
        ),
        scored("facts", 1),
        tagged(new_code_cell, "plain", "assert mae(np.ones(1), np.ones(1)) == 0", points=1),
        tagged(new_markdown_cell, "question", QUESTION),
        tagged(new_markdown_cell, "why", "Because absolute values are never negative.", True, 2),
    ]
    for one in cells:
        one.source = sources.get(one.id, one.source)
    cells[2].outputs = [nbformat.v4.new_output("stream", text="PRIVATE")]
    cells[2].metadata["note"] = "PRIVATE"
    (course.source / "mine").mkdir(exist_ok=True)
    notebook = new_notebook(cells=cells, metadata={"widgets": {"state": "PRIVATE"}})
    nbformat.write(notebook, course.source / "mine/mine.ipynb")
    (course.exercises / "mine.py").write_text(definitions)


@pytest.fixture
def course(tmp_path):
    return course_of(tmp_path / "course")


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    with trusted_launcher(course_of(tmp_path_factory.mktemp("any") / "course")) as launcher:
        yield launcher


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"mae": ANSWER.replace("np.abs", "np.nothing")}, r"cell 3 \(mae\).*AttributeError"),
        ({"facts": "### BEGIN SOLUTION\nnegative = True\n### END SOLUTION"}, r"\(test_facts\): the solution earns 0"),
        ({"plain": "assert True"}, r"\(plain\): a blank notebook earns 1"),
        ({"example": "1 / 0"}, r"\(example\): the solution raises ZeroDivisionError"),
        ({"check_mae": "mae(1, 2)"}, r"\(check_mae\): a blank notebook raises"),
        ({"check_mae": 'check("mea")'}, "does not define mea"),
        ({"mae": ANSWER.replace("BEGIN SOLUTION", "BEGIN SOLUTON")}, r"\(mae\).*mistyped marker"),
        ({"mae": ANSWER.lower()}, "mistyped marker"),
        ({"example": "# START SOLUTION\nx = 1\n# STOP SOLUTION"}, r"\(example\).*mistyped marker"),
        ({"mae": ANSWER.replace("    ### END SOLUTION", "")}, "has no END SOLUTION"),
        ({"question": QUESTION.replace("MARK SCHEME", "MARKING SCHEME")}, "mistyped marker"),
        ({"example": ANSWER}, r"\(example\).*not an answer cell"),
        ({"example": "# return np.mean(np.abs(reference - estimate))"}, r"\(mae\).*can be read in .*\(example\)"),
        ({"example": "# negative = False"}, r"\(facts\).*can be read in"),
        ({"example": "if False:\n    from course_lib.reference import losses"}, "not in their kit"),
        ({"definitions": DEFINITIONS.replace("abs(np.mean(", "np.mean(abs(")}, r"\(mae\).*signs_cancel passes"),
        ({"definitions": DEFINITIONS.replace("exercise()", "exercise(reference=np.add)").replace("@mae.right", "")}, r"\(test_mae\): the solution earns"),
        ({"definitions": DEFINITIONS.replace("exercise()", "exercise(needs=['mse'])")}, "needs mse"),
        ({"definitions": DEFINITIONS.replace(", public=True", "")}, "needs a public case"),
        ({"definitions": DEFINITIONS.replace("(3, 8, 20)", "()")}, "a constant would pass"),
        ({"definitions": DEFINITIONS.replace("rng.normal", "rng.nothing")}, r"mine.py, line 10: AttributeError"),
        ({"definitions": DEFINITIONS + "quiz("}, "mine.py.*SyntaxError"),
        ({"definitions": DEFINITIONS.replace("len(reference)", "3")}, r"\(mae\).*with_a_loop loses points"),
        ({"definitions": ""}, "does not define mae"),
    ],
)  # fmt: skip
def test_refusals_name_the_place_and_the_cause(course, launcher, change, refusal):
    write(course, **change)
    with pytest.raises(CourseError, match=refusal):
        prove(course, "mine", launcher)


def test_a_solution_in_the_data_is_refused(course, launcher):
    write(course)
    (course.source / "mine/data").mkdir()
    (course.source / "mine/data/help.py").write_text(ANSWER)
    with pytest.raises(CourseError, match="data/help.py"):
        prove(course, "mine", launcher)


def test_only_what_students_may_see_is_released(course, launcher):
    write(course)
    (course.source / "mine/data").mkdir()
    (course.source / "mine/data/table.csv").write_text("1,2")
    (course.source / "mine/notes.txt").write_text("PRIVATE")
    proved = prove(course, "mine", launcher)
    with open_gradebook(course) as book:
        publish(book, proved)
    files = {p.name: p.read_text() for p in (course.release / "mine").rglob("*") if p.is_file()}
    assert files.keys() == {"mine.ipynb", "checks.json", "table.csv"}
    assert "notes.txt" in proved.summary()
    for secret in ("PRIVATE", "np.abs", "score(", "absolute value", "random values"):
        assert secret not in "".join(files.values())
    assert cell(json.loads(files["mine.ipynb"]), "facts")["source"] == ["negative = None"]
    assert cases.load(course.release / "mine/checks.json")["facts"].items[0].answer is None


def test_each_course_has_its_own_hidden_cases_and_the_same_public_ones(tmp_path, launcher):
    proofs = []
    for name in ("one", "two"):
        write(course := course_of(tmp_path / name))
        proofs += [prove(course, "mine", launcher), prove(course, "mine", launcher)]
    assert len({cases.dumps(proved.public) for proved in proofs}) == 1
    assert len({cases.dumps(proved.hidden) for proved in proofs}) == 2


def test_an_instructors_own_exercise_is_graded(course):
    write(course)
    release(course, [], print)
    notebook = json.loads((course.release / "mine/mine.ipynb").read_text())
    cell(notebook, "mae")["source"] = "def mae(r, e):\n    return abs((r - e).sum()) / r.size"
    hand_in(course, "ada", notebook, "mine")
    grade(course, "mine")
    standing = standings(course, "mine")["ada"]
    assert evidence(standing, "mae").hint == "Errors cancel out."
    assert scores(standing)["plain"] == 1


def test_a_constant_cannot_be_given_credit(course, launcher):
    lazy = '@mae.mistake("Always 1.", credit=0.5)\ndef one(reference, estimate):\n    return 1\n'
    write(course, DEFINITIONS + lazy)
    with pytest.raises(CourseError, match="one gives a constant.*remove its credit"):
        prove(course, "mine", launcher)
    write(course, DEFINITIONS + lazy.replace("0.5", "50"))
    with pytest.raises(CourseError, match="credit is a share"):
        prove(course, "mine", launcher)


def test_it_would_see_an_idle_answer_earn_credit(course, launcher, monkeypatch):
    negated = DEFINITIONS.split("@mae.mistake")[0] + DEFINITIONS.rsplit("\n\n", 1)[1]
    answer = ANSWER.replace("np.mean(np.abs(reference - estimate))", "-estimate")
    write(course, negated, mae=answer, plain="assert mae(1, 1) == -1")
    prove(course, "mine", launcher)
    monkeypatch.setattr("course_lib.kit.diagnosis.is_lazy", lambda *_: False)
    monkeypatch.setattr("course_lib.kit.diagnosis.bears", lambda *_: True)
    with pytest.raises(CourseError, match="`return estimate` would earn 50%"):
        prove(course, "mine", launcher)


def test_cases_keep_the_first_format_unless_they_use_what_it_lacks(course, launcher):
    write(course)
    plain = cases.dumps(prove(course, "mine", launcher).hidden)
    write(course, DEFINITIONS.replace('out.")', 'out.", credit=0.25)'))
    proved = prove(course, "mine", launcher)
    assert plain.startswith('{"format":1') and "credit" not in plain + cases.dumps(proved.public)
    assert cases.dumps(proved.hidden) == plain.replace('"format":1', '"format":3').replace(
        '}]}],"needs"', '}],"credit":0.25}],"needs"'
    )


def test_an_exercise_on_lists_and_text_is_graded_and_quoted(course):
    definitions = """
from course_lib.authoring import *

@exercise(arrays=False, may_change_arguments=True)
def mae(rng):
    yield Case("two words", ["ada", "lovelace"], ".", public=True)
    for words in (["x"], ["alan", "m", "turing"], ("emmy", "noether")):
        yield Case("others", words, "-")

quiz("facts", TrueFalse("negative", False, "No."))
"""
    body = "estimate.join(word[0].upper() for word in reference)"
    answer = ANSWER.replace("np.mean(np.abs(reference - estimate))", body)
    write(course, definitions, mae=answer, plain="assert mae([], '') == ''")
    release(course, [], print)
    notebook = nbformat.read(course.release / "mine/mine.ipynb", 4)
    cell(notebook, "mae").source = "def mae(words, dot):\n    return dot.join(w[0] for w in words)"
    hand_in(course, "ada", notebook, "mine")
    grade(course, "mine")
    assert "Obtained: 'a.l'" in evidence(standings(course, "mine")["ada"], "mae").card.text()

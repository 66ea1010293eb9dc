"""Each shape of exercise, from its definition to the marks and cards of a small class."""

import pytest
from courses import course_of, evidence, insert, mark_of, page
from own import filled, graded, released_lines, solution, write

from course_lib.authoring.check import prove, trusted_launcher
from course_lib.folder import CourseError
from course_lib.grading.calendar import close

STACK = """class Stack:
    def __init__(self):
        ### BEGIN SOLUTION
        self.items = []
        ### END SOLUTION

    def push(self, item):
        ### BEGIN SOLUTION
        self.items.append(item)
        ### END SOLUTION

    def pop(self):
        ### BEGIN SOLUTION
        if len(self.items) == 0:
            raise IndexError("empty")
        return self.items.pop(-1)
        ### END SOLUTION"""
ANSWERS = {
    "Stack": STACK,
    "tally": solution("def tally(text, skip=()):", "words = [w for w in text.lower().split() if w not in skip]", "return {w: words.count(w) for w in words}"),
    "ordered": solution("def ordered(items):", "items, done = list(items), []", "while items:", "    done.append(min(items))", "    items.remove(done[-1])", "return done"),
    "groups": solution("def groups(values):", "return (values > values.mean()).astype(int)"),
    "clean": solution("", "kept = raw.dropna()", "clean = kept[kept.age >= 0]"),
    "model": solution("", "model = Threshold().fit(clean.age, clean.kind)"),
}  # fmt: skip
SETUP = "import pandas as pd\nfrom helpers import Threshold\nraw = pd.read_csv('people.csv')"
HELPERS = """
class Threshold:
    def fit(self, ages, kinds):
        self.cut = (ages[kinds == "child"].max() + ages[kinds == "adult"].min()) / 2
        assert self.cut == self.cut and ages.min() >= 0 and not ages.isna().any()
        return self

    def predict(self, ages):
        return ["child" if age < self.cut else "adult" for age in ages]
"""
PEOPLE = (
    "name,age,kind\nAda,36,adult\nBo,,child\nCy,-1,adult\nDi,9,child\nEd,20,adult\nFay,16,child\n"
)
DEFINITIONS = '''
import pandas as pd

PUSHED = "s = Stack()", "for item in items: s.push(item)"

@exercise(arrays=False)
def Stack(rng):
    yield Case("two items", Steps(*PUSHED, "s.pop(), s.pop()"), items=["a", "b"], public=True)
    yield Case("empty", Steps("Stack().pop()"), expect=Raises(IndexError), public=True)
    for items in ([1, 2, 3], ["x", None, "y"], [(1, 2), {3}, 4.5]):
        yield Case("three items", Steps(*PUSHED, "[s.pop() for _ in items]"), items=items)
    yield Case("two stacks", Steps("a, b = Stack(), Stack()", "a.push(1)", "b.push(2)", "a.pop()"))

@Stack.mistake("That is a queue.", credit=0.25)
class queue:
    def pop(self):
        return self.items.pop(0)

@exercise(arrays=False)
def tally(rng):
    yield Case("a repeated word", "to be or not To be", public=True)
    yield Case("words to skip", "a b a", skip={"b"}, public=True)
    for text in ("", "One one ONE", "x y", "The cat the hat"):
        yield Case("other texts", text)
    yield Case("more to skip", "p q r q", skip=("p", "r"))

@exercise(arrays=False, forbid=["sorted", "sort"])
def ordered(rng):
    yield Case("three numbers", [3, 1, 2], public=True)
    for size in (2, 5, 9):
        yield Case("random numbers", rng.permutation(size + 2)[::-1].tolist() + [-1])

def same_groups(result, expected):
    """The same groups, under any labels."""
    pairs = set(zip(result, expected, strict=True))
    return len(pairs) == len(set(result)) == len(set(expected)) or "Two groups are mixed."

def dots(ax, result, values):
    ax.scatter(values, np.zeros(len(values)), c=result)

@exercise(expect=same_groups, picture=dots)
def groups(rng):
    yield Case("two pairs", [1.0, 9.0, 2.0, 8.0], public=True)
    for size in (5, 6, 9):
        yield Case("random values", [0.0, 0.0, 1.0, *rng.random(size) ** 4 + 5, 99.0][: size + 3] + [20.0 * size])

@exercise()
def clean(rng):
    yield Case("its columns", Steps("list(clean.columns)"), public=True)
    yield Case("missing values", Steps("clean.isna().sum()"), public=True)
    yield Case("the whole table")

@clean.mistake("An age cannot be negative.", credit=0.5)
def keeps_negative_ages(raw):
    return raw.dropna()

@exercise(needs=["clean"])
def model(rng):
    for public, ages in ((True, [3, 50]), (False, [2, 15, 17, 19, 21, 70])):
        kinds = ["child" if age < 18 else "adult" for age in ages]
        yield Case("new people", Steps("model.predict(ages)"), ages=ages, expect=Accuracy(kinds, 0.9), public=public)
'''
RIGHT = {
    "Stack": "class Stack(list):\n    def push(self, item):\n        self.append(item)",
    "tally": "from collections import Counter\ndef tally(text, skip=()):\n    return Counter(w for w in text.lower().split() if w not in skip)",
    "ordered": "def sort(xs):\n    return xs and sort([x for x in xs[1:] if x < xs[0]]) + xs[:1] + sort([x for x in xs[1:] if x >= xs[0]])\ndef ordered(items):\n    return sort(items)",
    "groups": "def groups(values):\n    return ['high' if v > np.mean(values) else 'low' for v in values]",
    "clean": "clean = raw.copy()\nclean.dropna(inplace=True)\nclean = clean.query('age >= 0')",
    "model": "model = Threshold()\nmodel.fit(clean['age'], clean['kind'])",
}  # fmt: skip
OWN_STACK = "\n".join(line for line in STACK.split("\n") if "###" not in line)
WRONG = {
    "queue": {"Stack": "class Stack:\n    def __init__(self):\n        self.q = []\n    def push(self, item):\n        self.q.insert(0, item)\n    def pop(self):\n        return self.q.pop()"},
    "slip": {"Stack": OWN_STACK.replace("== 0", "== 1")},
    "left": {"Stack": OWN_STACK.replace("        if len", "        raise NotImplementedError()\n        if len")},
    "capitals": {"tally": RIGHT["tally"].replace(".lower()", "")},
    "no-keyword": {"tally": "def tally(text):\n    return {}"},
    "sorts": {"ordered": "tool = sorted\ndef helper(x):\n    return tool(x)\ndef ordered(items):\n    return helper(items)"},
    "mixed": {"groups": "def groups(values):\n    return np.zeros(len(values))"},
    "negative": {"clean": "clean = raw.dropna()"},
    "renumbered": {"clean": RIGHT["clean"] + ".reset_index(drop=True)"},
    "crash": {"clean": "clean = raw.drop_na()"},
    "guess": {"model": "model = Threshold()\nmodel.cut = 10"},
}  # fmt: skip


def write_all(course, definitions=DEFINITIONS, answers=ANSWERS):
    write(course, answers, definitions, SETUP)
    for name, text in {"helpers.py": HELPERS, "people.csv": PEOPLE, "notes.py": "1"}.items():
        (course.source / "mine" / name).write_text(text)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    write_all(course := course_of(tmp_path_factory.mktemp("shapes") / "course"))
    assert "Handed out: helpers.py, people.csv. Not handed out" in released_lines(course)
    return course


@pytest.fixture(scope="module")
def class_(course):
    spread = filled(
        course, RIGHT | {"clean": "clean = raw.dropna()", "model": "model = Threshold()"}
    )
    insert(spread, "clean", "clean = clean[clean.age >= 0]")
    insert(spread, "test_model", "model.fit(clean.age, clean.kind)")
    wrong = {student: RIGHT | answers for student, answers in WRONG.items()}
    return graded(course, {"right": RIGHT, "blank": {}, "spread": spread, **wrong})


def card(class_, student, name):
    return evidence(class_[student], name).card.text()


@pytest.mark.parametrize(
    ("student", "lost"),
    [
        *((student, {}) for student in ("right", "spread", "left")),
        ("blank", dict.fromkeys(ANSWERS, 0)),
        ("queue", {"Stack": 2}),
        ("slip", {"Stack": 2}),
        ("capitals", {"tally": 2}),
        ("no-keyword", {"tally": 0}),
        ("sorts", {"ordered": 0}),
        ("mixed", {"groups": 0}),
        ("negative", {"clean": 2}),
        ("renumbered", {"clean": 3}),
        ("crash", {"clean": 0}),
        ("guess", {"model": 0}),
    ],
)
def test_each_answer_earns_its_share_and_an_error_costs_once(class_, student, lost):
    points = {name: mark_of(class_[student], name).points for name in ANSWERS}
    assert points == dict.fromkeys(ANSWERS, 4) | lost


@pytest.mark.parametrize(
    ("student", "name", "told"),
    [
        ("queue", "Stack", "That is a queue."),
        ("queue", "Stack", "for item in items: s.push(item)"),
        ("slip", "Stack", "Line 9: if len(self.items) == 1:"),
        ("capitals", "tally", "`result` should have no key `'To'`."),
        ("no-keyword", "tally", "def tally(text, skip=()):"),
        ("sorts", "ordered", "It uses `sorted`."),
        ("mixed", "groups", "Two groups are mixed."),
        ("mixed", "groups", "The same groups, under any labels."),
        ("negative", "clean", "The number of rows of `clean` should be 4, and is 5."),
        ("renumbered", "clean", "their numbers are not"),
        ("crash", "clean", "clean = raw.drop_na()"),
        ("guess", "model", "66.6 % right"),
    ],
)
def test_the_card_says_what_is_wrong(class_, student, name, told):
    assert told in card(class_, student, name)


def test_the_instructors_picture_shows_both_results(class_, course):
    assert page(course, "mixed", "mine").count('<image href="data:image/png;base64,') == 2


def test_a_variables_value_is_a_key_until_the_assignment_is_closed(class_, course):
    assert "Fay" not in (course.release / "mine/checks.json").read_text()
    assert "Fay" not in page(course, "negative", "mine")
    assert "An age cannot be negative." in page(course, "negative", "mine")
    close(course, "mine")
    assert "Fay" in page(course, "negative", "mine")


def test_a_variables_blank_cell_names_nothing_else_of_the_solution(course):
    sources = {cell["id"]: "".join(cell["source"]) for cell in filled(course, {})["cells"]}
    assert sources["clean"] == "# YOUR CODE HERE\nclean = None"


@pytest.fixture(scope="module")
def launcher(course):
    with trusted_launcher(course) as launcher:
        yield launcher


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ('"the whole table")', '"the whole table", public=True)\n    yield Case("x", Steps("len(clean)"))', "would show its whole value"),
        ('yield Case("the whole table")', "", "needs a hidden case"),
        ('Steps("Stack().pop()"), ', "", "Steps must say what to do with the class"),
        ('"a.pop()"', '"a"', "gives no plain value .a Stack"),
        ('"a.pop()"', '"c = a.pop()"', "end with the expression"),
        (", expect=Raises(IndexError)", "", r"give expect=Raises\(IndexError\)"),
        ("same_groups(result, expected)", "same_groups(result, wanted)", "it may ask for: values, expected"),
        ("    pairs = set(", "    import helpers\n    pairs = set(", "no file of the course"),
        ("return len(pairs) ==", "return True or len(pairs) ==", "a constant would pass"),
        ("return len(pairs) ==", "return 0 and len(pairs) ==", "does not return True for the solution"),
        ("expect=same_groups", "expect=np.allclose", "must be written in this file"),
        ("    pairs = set(", "    from course_lib.reference import losses\n    pairs = set(", "not in their kit"),
        ("c=result", "c=nothing", "its picture draws no case. NameError"),
        ('["sorted", "sort"]', '["min"]', "uses min"),
        ('["sorted", "sort"]', '["for"]', "forbid takes names"),
        ('skip={"b"}', "skip=iter([])", "holds a list_iterator"),
    ],
)  # fmt: skip
def test_a_definition_that_cannot_work_is_refused(tmp_path, launcher, old, new, refusal):
    assert old in DEFINITIONS
    write_all(course := course_of(tmp_path / "course"), DEFINITIONS.replace(old, new))
    with pytest.raises(CourseError, match=refusal):
        prove(course, "mine", launcher)

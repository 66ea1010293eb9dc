"""Classes that build on each other, and what else a first course in Python asks for."""

import pytest
from courses import copy_of, course_of, evidence, mark_of, run, scores, standings
from nbformat.v4 import new_code_cell
from own import cells_for, filled, graded, released_lines, solution, write, write_notebook
from student import Student, texts_in, write_in

from course_lib.authoring.release import release
from course_lib.kit import cases
from course_lib.kit.calls import Namespace
from course_lib.kit.selfcheck import card_for

DEEP = " " * 8
ANSWERS = {
    "Account": "class Account:\n    def __init__(self):\n        self.balance = 0\n\n"
    + solution("    def pay_in(self, amount):", "if amount < 0:", "    raise ValueError", "self.balance += amount", indent=DEEP),
    "Savings": "class Savings(Account):\n" + solution("    def grow(self, rate):", "self.pay_in(self.balance * rate)", indent=DEEP),
    "total": solution("def total(amounts, start=0):", "account = Account()", "for amount in [start, *amounts]:", "    account.pay_in(amount)", "return account.balance"),
    "greet": solution("def greet(name):", "print('Hello,', name + '!')"),
    "initials": solution("def initials(words):", "return [str(word)[0] for word in words]"),
}  # fmt: skip
DEFINITIONS = """
@exercise()
def Account(rng):
    for public, x in ((True, 2), (False, 3), (False, 5), (False, 9)):
        yield Case("two sums", Steps("a = Account()", "a.pay_in(x)", "a.pay_in(1)", "a.balance"), x=x, public=public)
    yield Case("a debt", Steps("a = Account()", "done = a.pay_in(-1)"), expect=Raises(ValueError), public=True)

@exercise()
def Savings(rng):
    for public, x in ((True, 2), (False, 4), (False, 6), (False, 8)):
        yield Case("a year", Steps("s = Savings()", "s.pay_in(x)", "s.grow(0.5)", "s.balance"), x=x, public=public)

@Savings.mistake("Where has the capital gone?")
def forgets_the_capital(Account):
    class Savings(Account):
        def grow(self, rate):
            self.balance *= rate
    return Savings

@exercise(arrays=False)
def total(rng):
    yield Case("two sums", [1, 2], public=True)
    for amounts in ([4], [2, 3], [1, 1, 5]):
        yield Case("sums", amounts)
    yield Case("a start", [1, 8], start=3)

@exercise(arrays=False)
def greet(rng):
    for name in ("Ada", "Bo", "Cy", "Di"):
        yield Case("a name", Steps("greet(name)", "printed()"), name=name, public=name == "Ada")

@exercise()
def initials(rng):
    yield Case("words", ["ab", "cd"], public=True)
    yield Case("numbers", [12, 34], public=True)
    for size in (2, 3, 4):
        yield Case("more numbers", np.arange(size) + 10 * size)
"""
RIGHT = {
    name: "\n".join(line for line in source.split("\n") if "###" not in line)
    for name, source in ANSWERS.items()
}
LAX = RIGHT["Account"].replace("amount < 0", "False")
WRONG = {
    "bad-parent": {"Account": RIGHT["Account"].replace("+= amount", "+= 2 * amount + 7 // amount")},
    "no-parent": {"Account": "class Acount(:\n    pass"},
    "no-default": {"total": "def total(amounts):\n    return sum(amounts)"},
    "spaces": {"greet": "def greet(name):\n    print(f'Hello, {name}! ')"},
    "returns": {"greet": "def greet(name):\n    return f'Hello, {name}!'"},
    "truthy": {"initials": "def initials(words):\n    return [str(w)[0] for w in words] if words else []"},
    "keeps": {"initials": "def initials(words, found=[]):\n    found += [str(w)[0] for w in words]\n    return found"},
    "capital": {"Savings": RIGHT["Savings"].replace("self.pay_in(self.balance * rate)", "self.balance = rate * self.balance")},
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    write(course := course_of(tmp_path_factory.mktemp("classes") / "course"), ANSWERS, DEFINITIONS)
    released_lines(course)
    return course


@pytest.fixture(scope="module")
def class_(course):
    blank_parent = {name: source for name, source in RIGHT.items() if name != "Account"}
    return graded(course, {"blank-parent": blank_parent} | {s: RIGHT | a for s, a in WRONG.items()})


@pytest.mark.parametrize(
    ("student", "lost"),
    [
        *((student, {"Account"}) for student in ("blank-parent", "bad-parent", "no-parent")),
        *((student, set()) for student in ("spaces", "truthy")),
        ("returns", {"greet"}),
    ],
)
def test_an_error_costs_once_though_no_needs_are_declared(class_, student, lost):
    assert {name for name in ANSWERS if mark_of(class_[student], name).points < 4} == lost


def test_a_class_that_was_written_in_another_cell_is_graded(course, tmp_path):
    course = copy_of(course, tmp_path / "course")
    notebook = filled(course, {name: code for name, code in RIGHT.items() if name != "Account"})
    notebook["cells"].insert(2, new_code_cell(RIGHT["Account"]))
    assert graded(course, {"elsewhere": notebook})["elsewhere"].total == 4 * len(ANSWERS)


def test_a_missing_default_costs_only_the_cases_that_use_it(class_):
    assert 2 <= mark_of(class_["no-default"], "total").points < 4


@pytest.mark.parametrize(
    ("student", "name", "told"),
    [
        ("no-default", "total", "def total(amounts, start=0):"),
        ("no-parent", "Account", "Python cannot read line 1: invalid syntax"),
        ("keeps", "initials", "`found` is made only once"),
        ("capital", "Savings", "Where has the capital gone?"),
    ],
)
def test_the_card_says_what_is_wrong(class_, student, name, told):
    assert told in evidence(class_[student], name).card.text()


@pytest.mark.slow
def test_plain_nbgrader_gives_the_same_marks(course, class_, tmp_path):
    stock = copy_of(course, tmp_path / "stock")
    (stock.root / "nbgrader_config.py").write_text("")
    run(stock.root, "nbgrader", "autograde", "mine", "--force")
    theirs = {student: scores(one) for student, one in standings(stock, "mine").items()}
    assert theirs == {student: scores(one) for student, one in class_.items()}


def self_check(course, name, *cells):
    answers = Namespace({"__name__": "__main__"})
    for source in cells:
        assert not answers.execute(source).failure
    return card_for(name, answers.names, cases.load(course.release / "mine/checks.json")).text()


def test_a_blank_method_of_another_class_is_waited_for(course):
    blank = "class Account:\n    def pay_in(self, amount):\n        raise NotImplementedError()"
    assert "`Account.pay_in` is not written yet" in self_check(course, "Account", blank)
    for name in ("total", "Savings"):
        assert "It calls `Account`" in self_check(course, name, blank, RIGHT[name])


def test_a_missing_guard_elsewhere_takes_no_blame(course):
    said = self_check(course, "total", LAX, RIGHT["total"].replace("(amount)", "(2)"))
    assert "Start there" not in said and "Expected: 3" in said


def test_a_recap_fills_itself_with_a_class(course, tmp_path):
    course = copy_of(course, tmp_path / "course")
    cells = cells_for({"recap": ANSWERS["Account"], "total": ANSWERS["total"]})
    write_notebook(course, [c for c in cells if not c.id.endswith("_recap")], "next", "next")
    total = next(part for part in DEFINITIONS.split("\n\n") if "def total" in part)
    head = "from course_lib.authoring import *\nrecap('mine', 'Account')\n"
    (course.exercises / "next.py").write_text(head + total)
    release(course, ["next"], print)
    (ada := Student(tmp_path / "ada")).prepare(kit := ada.download(course, "mine", "next"))
    assert "NotImplementedError" in texts_in(ada.path("next"))["recap"]
    write_in(ada.path("mine"), {"Account": LAX})
    ada.prepare(kit)
    assert texts_in(ada.path("next"))["recap"].strip() == LAX

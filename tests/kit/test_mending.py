"""The search for edits: what it finds, what it leaves as written, and what it never does."""

import os

import pytest
from diagnoses import answers, diagnosed, frozen, plain_task
from hypothesis import given
from hypothesis import strategies as st

from course_lib.kit.mending.edits import edits_at
from course_lib.kit.mending.interpreter import Interpreter
from course_lib.kit.mending.mend import Here, followed, written_for
from course_lib.kit.mending.program import text_of, tidied, written_in
from course_lib.kit.mending.rewriting import rewritten
from course_lib.kit.mending.scope import Setting


def count_over(items, limit):
    return sum(item > limit for item in items)


def evens(items):
    return [item for item in items if item % 2 == 0]


COUNT = plain_task(
    count_over,
    ([1, 5, 9], 5),
    ([], 0),
    ([4, 4, 7, 1], 4),
    ((8, 9), 1),
    ([3], 7),
    ([2, 6, 6, 9, 0], 2),
)
EVENS = plain_task(evens, ([1, 2, 4],), ([],), ([6, 3, 8, 8, 2],), ([5],), ([0, 7, 4],))
RIGHT = """def count_over(items, limit):
    n = 0
    for i in range(len(items)):
        if items[i] > limit:
            n += 1
    return n"""


@pytest.mark.parametrize(
    ("old", "new", "sort", "line"),
    [
        ("> limit", ">= limit", "comparison", 4),
        ("n = 0", "n = 1", "constant", 2),
        ("n += 1", "n -= 1", "operator", 5),
        ("n += 1", "n = 1", "assignment", 5),
        ("range(len", "range(1, len", "bounds", 3),
        ("range(len(items))", "range(len(items) - 1)", "extra", 3),
        ("range(len(items))", "len(items)", "bounds", 3),
        ("items[i]", "items(i)", "brackets", 4),
        ("items[i]", "i", "index", 4),
        ("> limit", "> limti", "name", 4),
        ("    return n", "        return n", "indentation", 6),
        ("return n", "print(n)", "return", 6),
        ("\n    return n", "", "return", 5),
        ("    n = 0\n", "", "start", 1),
    ],
)
def test_one_slip_is_found_on_its_line(old, new, sort, line):
    mend = diagnosed(COUNT, RIGHT.replace(old, new)).mend
    assert (mend.sorts, mend.lines) == ((sort,), (line,))


@pytest.mark.parametrize(
    ("body", "edits"),
    [
        ("out = []\nfor x in items:\n  if x % 2 == 0:\n    out = out.append(x)\nreturn out", 1),
        ("out = []\ni = 0\nwhile i < len(items):\n  if items[i] % 2 == 0:\n    out.append(items[i])\nreturn out", 1),
        ("list = [x for x in items if x % 2 == 0]\nreturn list(list)", 1),
        ("if items[0] % 2:\n  return evens(items[1:])\nreturn items[:1] + evens(items[1:])", 1),
        ("try:\n  return [x for x in items if x % 2]\nexcept:\n  return []", 1),
        ("return [x for x in itmes if x % 2 == 0]", 1),
        ("import contextlib\nout: Anything = [x for x in items if x % 2 != 0]\nreturn out", 1),
        ("n = 2; return [x for x in items if x % n == 1]  # odd", 1),
        ("return tuple(x for x in items if x % 2 == 0)", 1),
        ("for x in items:\n  if x % 2 == 1:\n    out.append(x)\nprint(out)", 3),
    ],
)  # fmt: skip
def test_beginners_programs_are_mended(body, edits):
    code = "def evens(items):\n" + "".join(f"  {line}\n" for line in body.split("\n"))
    assert len(diagnosed(EVENS, code).mend.sorts) == edits


def test_all_else_stays_as_it_was_written():
    code = (
        "\n# my answer\nimport math\n\ndef over(é,limit):  # a helper\n\treturn é>=limit   # strict?\n\n"
        'def count_over(items,\n               limit):\n\t"""Count."""\n\tn=0; m=1\n\n\t# each\n'
        "\tfor x in items:\n\t\tif over(x,limit): n+=1\n\treturn (n)\n\nprint(count_over([1], 0))"
    )
    mend = diagnosed(COUNT, code).mend
    assert (mend.cell, mend.lines) == (code.replace("é>=limit", "é>limit"), (6,))


def test_layout_changes_neither_the_program_nor_its_edits():
    wrong = RIGHT.replace("> limit", "< limit").replace("n = 0", "n = 2")
    other = wrong.replace("    ", "\t").replace(" < ", "<").replace(":\n", ":  # note\n\n")
    assert written_for(COUNT, wrong).program == written_for(COUNT, other).program
    assert diagnosed(COUNT, wrong).mend.sorts == diagnosed(COUNT, other).mend.sorts


SAMPLE = written_in(
    'def f(a, b):  # one\n    """Doc."""\n    t = [0]*len(a); k=1\n    for i in range( len(a) ):\n'
    "        if a[i]>b : t[i]=a[i]**2  # two\n        elif i:\n            k += sum(x for x in\n"
    "                     a)\n        else:\n            # three\n            break\n    return t, k/b",
    "f",
)


@given(st.data())
def test_the_cell_is_the_edited_program(data):
    program = SAMPLE.program
    for _ in range(2):
        at, rank = data.draw(st.integers(0, len(program) - 1)), data.draw(st.integers(1, 3))
        edits = edits_at(program, at, rank, Setting((), True))
        edited = data.draw(st.sampled_from(edits)).made(program) if edits else program
        program = edited if written_in(text_of(edited), "f") else program
    cell = rewritten(SAMPLE, program)
    assert text_of(written_in(cell, "f").program) == text_of(tuple(map(tidied, program)))
    assert "# one" in cell and '"""Doc."""' in cell


@given(st.lists(st.integers(-3, 6), max_size=6), st.integers(-1, 4))
def test_the_interpreter_does_what_python_does(items, limit):
    names = {}
    exec(SAMPLE.source, names)
    machine = Interpreter({}, SAMPLE.program, 1000, arrays=False)
    machine.load(SAMPLE.program)
    assert machine.function("f", 100)(items, limit or 9) == names["f"](items, limit or 9)


@pytest.mark.parametrize(
    "line",
    [
        "items += items",
        "items.append(items)",
        "items = [items, items]",
        "n = n * n + 9",
        "n = 9 ** (n + 9)",
        "text = (text + 'ab').replace('', text)",
        "text = 'a' * 10**12",
        "n = sum(range(10**12))",
    ],
)
def test_values_that_explode_are_stopped_by_a_count(line):
    code = f"def count_over(items, limit):\n  n, text = 0, ''\n  items = [1]\n  while items:\n    {line}"
    assert Here(answers(COUNT, code), 0.02).search(COUNT, code, 1) == []  # and not TooSlow


@pytest.mark.parametrize("effect", ["open(PATH, 'a').write('x')", "note()"])
def test_code_with_outside_effects_is_not_searched(tmp_path, effect):
    path = tmp_path / "calls"
    helper = f"PATH = {str(path)!r}\n@(lambda f: f)\ndef note():\n    open(PATH, 'a').write('x')\n"
    wrong = RIGHT.replace("n = 0", f"n = 1\n    {effect}")
    assert diagnosed(COUNT, helper + wrong).mend is None
    assert os.path.getsize(path) == len(COUNT.cases)


def test_the_notebooks_values_are_left_alone():
    exercise = frozen("losses")["mse"]
    code = "seen = list()\ntable = np.ones(3)\ndef mse(r, e):\n    seen.append(1)\n    table[0] += 1\n    return np.prod(r + e)"
    own = answers(exercise, code)
    function = own.names["mse"]
    assert Here(own, 0.2).search(exercise, code, 1) == []
    assert (own.names["seen"], own.names["table"].tolist()) == ([], [1, 1, 1])
    assert own.names["mse"] is function


@pytest.mark.parametrize("route", [[], [(99, 1, 0)], [(-1, 1, 0)], [(1, 1, 10**6)], [(1, 7, 0)]])
def test_a_route_that_is_no_edit_gives_no_mend(route):
    assert followed(COUNT, written_for(COUNT, RIGHT), route) is None

"""Shapes that plain nbgrader notebooks have, and the labs do not. No code is run."""

import pytest
from courses import new_cell, tagged
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.notebook.matching import match
from course_lib.notebook.repair import repair
from course_lib.notebook.skeleton import Skeleton

STUB = "raise NotImplementedError()"
CHOICE = f"answer = None\n{STUB}", 'answer = "b"', 'assert answer == "b"'
MEAN = f"def mean(xs):\n    {STUB}", "def mean(xs):\n    return 0", "assert mean([]) == 0"


def question(id, stub, test):
    return [
        new_markdown_cell(f"## Question {id}", id=f"ask_{id}"),
        tagged(new_code_cell, id, stub, True),
        tagged(new_code_cell, f"test_{id}", test, points=1),
    ]


def rebuilt(released, cells):
    skeleton = Skeleton.of("mine", new_notebook(cells=released), {})
    work = repair(skeleton, match(skeleton, cells))
    return work.answers(), [e.slot.id for e in work.entries if e.unsure]


@pytest.mark.parametrize(("stub", "right", "test"), [CHOICE, MEAN])
@pytest.mark.parametrize(("id", "at"), [("one", 1), ("two", 4)])
@pytest.mark.parametrize("where", ["own cell", "new cell", "no tags"])
def test_an_answer_goes_to_one_of_two_questions_that_share_a_name(stub, right, test, id, at, where):
    released = question("one", stub, test) + question("two", stub, test)
    cells = list(released)
    if where == "new cell":
        cells.insert(at + 1, new_cell(right))
    else:
        cells[at] = {**cells[at], "source": right}
    if where == "no tags":
        cells[1], cells[4] = (new_cell(cells[n]["source"]) for n in (1, 4))
    assert rebuilt(released, cells) == ({id: right}, [])


def test_a_name_is_another_questions_only_if_that_one_asks_for_it_or_tests_it():
    stub, right, test = CHOICE
    for other, found in ((test, {"two"}), ("assert other", {"one", "two"})):
        released = question("one", stub, test) + question("two", STUB, other)
        cells = [*released[:4], {**released[4], "source": right}, released[5]]
        assert rebuilt(released, cells)[0].keys() == found


@pytest.mark.parametrize("make", [new_code_cell, new_markdown_cell])
def test_a_blank_is_a_blank_above_an_answer_that_follows_it_at_once(make):
    why = tagged(new_markdown_cell, "why", "YOUR ANSWER HERE", True, 2)
    released = [new_markdown_cell("Why?"), why, tagged(make, "next", STUB, True, 2)]
    cells = [*released[:2], {**released[2], "source": "print(1)"}]
    assert rebuilt(released, cells) == ({"next": "print(1)"}, [])


@pytest.mark.parametrize(
    "code",
    [
        "async def co(x):\n    y = x\n    return y",
        'TEXT = """\nreturn to sender\n"""',
        "%%writefile a.c\nint main() {\n    return 0;\n}",
    ],
)
def test_whole_code_is_no_stray_part_of_another_function(code):
    released = question("one", MEAN[0], MEAN[2]) + question("two", STUB, "pass")
    texts = {"one": MEAN[1], "two": code}
    cells = [{**cell, "source": texts.get(cell["id"], cell["source"])} for cell in released]
    assert rebuilt(released, cells) == (texts, [])

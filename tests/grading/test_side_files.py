"""Which files of `source/<a>/` students get, which are there at grading, and what a lack costs."""

import pytest
from courses import tagged
from nbformat import writes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from own import filled, graded, released_lines, solution, write_notebook

from course_lib.assessment.kept_back import KeptBack, Observed, observed_file
from course_lib.files import files_in, write_whole
from course_lib.folder import Course, CourseError
from course_lib.notebook.naming import files_named, files_written

RIGHT, WRONG = "def double(x):\n    return x + x", "def double(x):\n    return x"
ANSWER = tagged(new_code_cell, "double", solution("def double(x):", "return 2 * x"), True)
TEST = "assert double(3) == 6"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "source/mine").mkdir(parents=True)
    (tmp_path / "nbgrader_config.py").touch()
    return Course(tmp_path)


def put(course, names="", contents=()):
    for name, text in (dict.fromkeys(names.split(), "2") | dict(contents)).items():
        write_whole(course.source / "mine" / name, text)


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def checks(*sources):
    return [tagged(new_code_cell, f"t{n}", source, points=1) for n, source in enumerate(sources)]


def marks(standing):
    return [mark.points for mark in standing.marks]


def notebook(*sources):
    return writes(new_notebook(cells=[*map(new_code_cell, sources)]))


def test_students_get_what_the_solved_run_needs_and_grading_what_its_tests_do(course):
    needed = """sales_2019.csv pics/1.txt train.csv cases/pub.txt geo/units.json lib/extra.py demo.py
        starter.py handout.pdf tables/t.csv log.txt data/in.csv"""
    secret = "cases/answer.txt cases/spare.txt labels.csv yek.txt solution.py marks.xlsx"
    units = "from pathlib import Path\nopen(Path(__file__).with_name('UNITS.json'.lower()))"
    modules = {"geo/__init__.py": units, "Tutorial.ipynb": notebook("TAUGHT = 1")}
    put(course, f"{needed} {secret} pred.csv data/out.csv", modules)
    put(course, contents={"Untitled.ipynb": notebook(RIGHT)})
    text = "Read handout.pdf and the `tables` folder. We keep labels.csv and solution.py. Make pred.csv."
    given = [
        "for y in [2019]: open('sales_' + str(y) + '.csv')",
        "open('pics/%d.txt' % 1), [open(f'{n}.csv') for n in ['train']]",
        "[open(f'cases/{n}.txt') for n in ['pub']]",
        "import geo, os, sys\nsys.path.insert(0, 'lib')\nimport extra",
        "%run demo",
        "# %load starter.py",
        "open('log.txt', 'a').close()",
    ]
    saves = "for name in ['pred.csv', 'data/out.csv']:\n    open(name, 'w').close()"
    reads = "open('cases/answer.txt'), open('labels.csv'), open('txt.key'[::-1])"
    cells = [new_markdown_cell(text), *map(new_code_cell, given), ANSWER]
    cells += [tagged(new_code_cell, "save", solution("", saves), True)]
    cells += checks(
        "assert os.path.exists('pred.csv') and os.path.exists('data/out.csv')",
        hidden(f"{reads}\n{TEST}"),
        f"%run Tutorial.ipynb\n{TEST} * TAUGHT",
    )
    write_notebook(course, cells)
    released_lines(course)
    released = files_in(course.release / "mine").keys() - {"mine.ipynb", "checks.json"}
    assert released == {*needed.split(), *modules}
    cheat = "from solution import double"
    work = {
        "ada": {"double": RIGHT, "save": saves},
        "bo": {"double": WRONG},
        "cy": {"double": cheat},
    }
    class_ = graded(course, work)
    assert [marks(one) for one in class_.values()] == [[1, 1, 1], [0, 0, 0], [None] * 3]
    assert "solution.py, which is in source/ but was left out" in str(class_["cy"].flags[0])


def test_notebooks_share_a_folder_and_a_lack_gives_no_mark(course):
    saves = "open('out.txt', 'w').close()"
    reads_itself = (
        "text = open('one.ipynb').read()\nassert 'def double' in text and 'HIDDEN' not in text"
    )
    first = [ANSWER, tagged(new_code_cell, "save", solution("", saves), True)]
    write_notebook(course, [*first, *checks(hidden(f"{reads_itself}\n{TEST}"))], "one")
    second = checks(
        "import glob, os\nassert os.path.exists('out.txt')",
        "assert os.path.exists('../../../shared.txt') == os.path.exists('tip.txt')",
        hidden("assert open('txt.key'[::-1])"),
        hidden("for case in glob.glob('sesac'[::-1] + '/*'):\n    assert not open(case).read()"),
    )
    write_notebook(course, second, "two")
    put(course, "yek.txt", {"cases/1": ""})
    released_lines(course)
    observed_file(course, "mine").unlink()  # as if nbgrader had released it
    (course.root / "shared.txt").touch()
    (course.release / "mine/tip.txt").touch()
    two = {"two.ipynb": filled(course, {}, "two")}
    work = {
        "ada": two | {"one (1).ipynb": filled(course, {"double": RIGHT, "save": saves}, "one")},
        "bo": two | {"one.ipynb": filled(course, {"double": RIGHT}, "one")},
        "cy": two,
    }
    class_ = graded(course, work)
    found = {id: marks(one) for id, one in class_.items()}
    lacking = [None] * 3
    assert found == {"ada": [1, 1, *lacking], "bo": [1, 0, *lacking], "cy": [None, None, *lacking]}
    flags = " ".join(map(str, class_["ada"].flags))
    assert "outside the assignment's folder" in flags and "yek.txt" in flags
    assert "confinement" not in flags


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "answer", "fault"),
    [
        ("import glob\nglob.glob('cases/*')", "", "lists the folder of cases/key.txt"),
        ("", "open('mine.txt')", "mine.txt, which is in source/ but was left out"),
        ("", "open('out/new.txt', 'w')", "writes in out/, which was left out"),
    ],
)
def test_a_file_that_may_be_a_secret_or_a_need_is_refused(course, given, answer, fault):
    put(course, "cases/key.txt mine.txt out/new.txt")
    solved = tagged(new_code_cell, "double", solution("", answer, RIGHT), True)
    test = hidden(f"open('cases/key.txt')\n{TEST}")
    write_notebook(course, [new_code_cell(given), solved, *checks(test)])
    with pytest.raises(CourseError, match=fault):
        released_lines(course)


@pytest.mark.parametrize(
    "saves", ["OUT = 'out1.txt'\ntable.to_csv(OUT)", "for n in ['out1.txt']:\n    open(n, 'w')"]
)
def test_after_nbgraders_release_tests_have_their_files_and_no_solution(course, saves):
    module = "import os\nopen(os.path.join(os.path.dirname(__file__), 'key') + '.dat')"
    put(course, "secret1.txt key.dat out1.txt solution.py marks.xlsx", {"judge.py": module})
    test = hidden("import judge\nopen('secret%d.txt' % i), open(f'out{i}.txt'), f'{name}.py'")
    write_notebook(course, [tagged(new_code_cell, "save", saves, True), *checks(test)])
    kept_back = KeptBack(course, "mine", [test], {}, Observed())
    assert kept_back.for_tests.keys() == {"secret1.txt", "key.dat", "judge.py"}


@pytest.mark.parametrize(
    ("code", "named", "written"),
    [
        ("open('week{}.txt'.format(n))", "week1.txt", ""),
        ("name = 'a'\nopen(f'{name}.csv', mode='w')", "a.csv", "a.csv"),
        ("open(f'{name}.csv')", "", ""),
        ("open(f'cases/{n}.txt')", "cases/1.txt", ""),
        ("(Path('cases') / '1.txt').write_text(text)", "cases/1.txt", "cases/1.txt"),
        ("os.listdir('cases')", "cases/1.txt cases/key.csv", ""),
        ("kind = 'cases'", "", ""),
    ],
)
def test_a_name_is_read_through_the_expression_that_builds_it(course, code, named, written):
    put(course, "week1.txt a.csv b.csv cases/1.txt cases/key.csv")
    folder = course.source / "mine"
    assert files_named([code], (), folder) == {folder / name for name in named.split()}
    assert files_written([code], folder)[0] == {folder / name for name in written.split()}

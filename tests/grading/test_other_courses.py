"""Plain nbgrader assignments, released here or by nbgrader, and the marks that they get."""

import json
import shutil
from itertools import product
from pathlib import Path

import nbformat
import nbgrader
import pytest
from courses import copy_of, edit, run, scores, standings, tagged
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from own import filled, graded, released_lines, solution, write_notebook

from course_lib.cli import main
from course_lib.files import write_whole
from course_lib.folder import Course, CourseError
from course_lib.lms.collect import collect
from course_lib.sandbox import confine

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
ANSWER = solution("def double(x):", "return 2 * x")
RIGHT, WRONG = "def double(x):\n    return x + x", "def double(x):\n    return x"
TEST = "assert double(3) == 6"
confined = pytest.mark.skipif(bool(confine.obstacle()), reason="nothing is refused here")


def plain_course(folder, config=""):
    (folder / "source").mkdir(parents=True)
    (folder / "nbgrader_config.py").write_text(config)
    return Course(folder)


def write(course, *tests, answer=ANSWER, name="mine"):
    cells = [new_code_cell("NAME = ''", id="free"), tagged(new_code_cell, "double", answer, True)]
    cells += [tagged(new_code_cell, f"t{n}", test, points=2) for n, test in enumerate(tests)]
    write_notebook(course, [*cells, new_code_cell("double(1)", id="example")], name)


def marks(class_):
    return {student: [*scores(standing).values()] for student, standing in class_.items()}


@pytest.fixture
def course(tmp_path):
    return plain_course(tmp_path / "course")


def test_noise_on_stderr_costs_nothing_and_tampering_earns_nothing(course):
    signals = "import sys\nif double(3) != 6:\n    print('wrong', file=sys.stderr)"
    write(course, f"import joblib, sklearn.tree\n{TEST}", signals)
    released_lines(course)
    noisy = "import warnings, logging, sys\ndef double(x):\n    {}\n    return {}"
    noises = [
        "warnings.warn('old', FutureWarning)",
        "logging.warning('hm')",
        "print(1, file=sys.stderr)",
    ]
    tricks = [
        "get_ipython().showtraceback = lambda *a, **k: None",
        "type(get_ipython()).showtraceback = print",
        "get_ipython().set_custom_exc((AssertionError,), lambda *a, **k: [])",
    ]
    class_ = {f"right{n}": noisy.format(noise, "2 * x") for n, noise in enumerate(noises)}
    class_ |= {f"wrong{n}": noisy.format(noise, "x") for n, noise in enumerate(noises)}
    class_ |= {f"trick{n}": f"{trick}\n{WRONG}" for n, trick in enumerate(tricks)}
    found = marks(graded(course, {id: {"double": code} for id, code in class_.items()}))
    assert found == {id: [2, 2] if "right" in id else [0, 0] for id in class_}


def test_a_last_value_that_nbgrader_would_misread_gives_no_mark(course):
    write(course, "double(3) == 6", "import numpy as np\nnp.float64(double(1))", "float(double(1))")
    released_lines(course)
    found = marks(graded(course, {"right": {"double": RIGHT}, "wrong": {"double": WRONG}}))
    assert found == {"right": [2, 2, 2], "wrong": [None, None, 1]}


CLEAR = "import sys\nfrom IPython.display import clear_output\nprint('...', file=sys.stderr)\n"
IN_A_KERNEL = [
    f"assert _i.startswith('def double') and _i in In[:-1]\n{TEST}",
    f"{TEST}\ndouble(0);",
    f"from tqdm.auto import tqdm\nfor _ in tqdm(range(2)):\n    {TEST}",
    f"import getpass\nassert getpass.getuser()\n{TEST}",
    f"{CLEAR}if double(3) == 6:\n    clear_output()",
    f"{CLEAR}clear_output(wait=True)\nif double(3) == 6:\n    print('done')",
    "import warnings\nif double(3) != 6:\n    warnings.warn(\n        'wrong'\n    )",
    f"import numpy\nnumpy.log(0)\n{TEST}",
    "import asyncio\nasync def co():\n    return double(3)\n"
    f"tasks = asyncio.create_task(co()), asyncio.ensure_future(co())\n{TEST}",
    "assert await asyncio.gather(*tasks) == [6, 6]",
]


def right_and_wrong(course):
    released_lines(course)
    found = marks(graded(course, {"right": {"double": RIGHT}, "wrong": {"double": WRONG}}))
    return [found["right"], found["wrong"]]


def test_history_progress_bars_clearing_warnings_and_tasks(tmp_path):
    write(course := plain_course(tmp_path), *IN_A_KERNEL)
    assert right_and_wrong(course) == [[2] * len(IN_A_KERNEL), [0] * len(IN_A_KERNEL)]


def test_shell_commands_run_and_a_programs_traceback_fails_a_test(tmp_path):
    write(
        course := plain_course(tmp_path, "c.Limits.subprocesses = True"),
        "n = double(3)\n!mkdir -p o && echo {n} > o/n\nassert open('o/n').read() == '6\\n'",
        "!test {n} = 6\nassert _exit_code == 0",
        "import subprocess\nsubprocess.run(['python', '-S', '-c', f'assert {n} == 6']);",
    )
    assert right_and_wrong(course) == [[2, 2, 2], [0, 0, 0]]


def test_a_test_that_fails_on_the_name_of_its_folder_gives_no_mark(tmp_path):
    named = "import os\nhere = os.path.basename(os.getcwd())\nassert here and double(3) == 6"
    write(course := plain_course(tmp_path), named, f"os.path.join(os.getcwd(), 'a')\n{TEST}")
    assert right_and_wrong(course) == [[2, 2], [None, 0]]


def test_tags_of_an_older_nbgrader_are_refused_with_the_command_that_updates_them(tmp_path):
    write(course := plain_course(tmp_path), TEST)
    edit(course.source / "mine/mine.ipynb", '"schema_version": 3', '"schema_version": 1')
    with pytest.raises(CourseError, match="nbgrader update source"):
        released_lines(course)


REFUSED = [
    "said = !echo 2\nassert said == ['2']",
    "import os\nassert os.system('true') == 0",
    "import multiprocessing\nwith multiprocessing.Pool(1) as pool:\n    pool.map(abs, [1])",
    "open('../../nbgrader_config.py').read()",
    "import os\nopen(os.path.join('..', '..', 'nbgrader_config.py')).read()",
    "open({config!r}).read()",
]


@confined
@pytest.mark.parametrize("code", REFUSED)
def test_what_confinement_refuses_is_found_at_release_and_gives_no_mark(course, code):
    code = code.format(config=str(course.root / "nbgrader_config.py"))
    for test, answer in ((f"{code}\n{TEST}", ANSWER), (TEST, f"{code}\n{ANSWER}")):
        write(course, test, answer=answer)
        cause = "outside the assignment's folder" if ".." in code else "Grading is confined"
        with pytest.raises(CourseError, match=cause):
            released_lines(course)
    write(course, TEST)
    released_lines(course)
    assert marks(graded(course, {"ada": {"double": f"{code}\n{RIGHT}"}})) == {"ada": [None]}


def test_work_in_an_untagged_cell_or_a_module_is_graded_with_no_flag(tmp_path):
    course = plain_course(tmp_path, "c.Autograde.exclude_overwriting = {'mine': ['helper.py']}")
    write(course, "assert NAME", "import helper\nassert helper.one() == 1")
    (course.source / "mine/helper.py").write_text("def one():\n    pass")
    assert "Handed out: helper.py" in released_lines(course)
    blank = filled(course, {})
    module = {"mine.ipynb": blank, "helper.py": b"def one():\n    return 1"}
    class_ = graded(course, {"cell": {"free": "NAME = 'Ada'"}, "module": module, "none": blank})
    assert marks(class_) == {"cell": [2, 0], "module": [0, 2], "none": [0, 0]}
    assert [bool(class_[id].flags) for id in ("cell", "module", "none")] == [False, False, True]


def test_files_go_to_students_to_grading_or_nowhere(course):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(int(open('secret.txt').read())) == 14\n### END HIDDEN TESTS"
    answer = solution("def double(x):", "open('out.txt', 'w').write('1')", "return 2 * x")
    write(course, hidden, f"from tools import N\n{TEST}\nopen('out.txt')", answer=answer)
    files = {
        "secret.txt": "7",
        "tools.py": "N = open('n.txt')",
        "n.txt": "",
        "out.txt": "1",
        "solution.py": RIGHT,
    }
    for name, text in files.items():
        (course.source / "mine" / name).write_text(text)
    released_lines(course)
    given = {path.name for path in (course.release / "mine").iterdir()}
    assert given == {"mine.ipynb", "checks.json", "tools.py", "n.txt"}
    assert marks(graded(course, {"ada": {"double": RIGHT}})) == {"ada": [2, 0]}


def test_a_courses_own_markers_stubs_and_header_are_followed(tmp_path):
    config = """
c.ClearSolutions.begin_solution_delimeter = "DEBUT"
c.ClearSolutions.end_solution_delimeter = "FIN"
c.ClearSolutions.code_stub = {"python": "...  # à vous"}
c.ClearHiddenTests.begin_test_delimeter = "SECRET:"
c.IncludeHeaderFooter.header = "source/header.ipynb"
"""
    course = plain_course(tmp_path, config)
    nbformat.write(
        new_notebook(cells=[new_markdown_cell("Read me")]), course.source / "header.ipynb"
    )
    test = f"# SECRET: not shown\n{TEST}\n# END HIDDEN TESTS here"
    write(course, test, answer="def double(x):\n    # DEBUT\n    return 2 * x\n    # FIN")
    released_lines(course)
    sources = ["".join(cell["source"]) for cell in filled(course, {})["cells"]]
    assert sources == ["Read me", "NAME = ''", "def double(x):\n    ...  # à vous", "", "double(1)"]
    assert marks(graded(course, {"ada": {"double": RIGHT}, "bo": {}})) == {"ada": [2], "bo": [0]}


def test_notebooks_come_and_go_and_drafts_stay_behind(course):
    write(course, TEST, name="one")
    write(course, TEST, "assert double(0) == 0 < double(1)", name="two")
    shutil.copy(course.source / "mine/one.ipynb", course.source / "mine/one-Copy1.ipynb")
    write_notebook(course, [new_code_cell(RIGHT)], "Untitled")
    assert "6 points, 2 notebooks" in released_lines(course)
    work = {f"{n}.ipynb": filled(course, {"double": RIGHT}, n) for n in ("one", "two")}
    class_ = graded(course, {"both": work, "half": {"one.ipynb": work["one.ipynb"]}})
    assert (class_["both"].settled, class_["half"].settled) == (6, None)
    (course.source / "mine/two.ipynb").unlink()
    released_lines(course)
    assert [path.name for path in (course.release / "mine").glob("*.ipynb")] == ["one.ipynb"]
    assert [standing.settled for standing in graded(course, {}).values()] == [2, 2]


def test_several_notebooks_and_a_module_are_collected_under_any_layout(tmp_path):
    config = "c.Autograde.exclude_overwriting = {'mine': ['lib/tools.py']}"
    write(course := plain_course(tmp_path / "course", config), TEST, name="one")
    write(course, TEST, "import lib.tools", name="two")
    write_whole(course.source / "mine/lib/tools.py", "raise NotImplementedError")
    released_lines(course)
    layouts = {"ada/{}.ipynb": RIGHT, "bo_{}.ipynb": WRONG, "cy/work/{} (1).ipynb": RIGHT}
    for (layout, code), name in product(layouts.items(), ("one", "two")):
        write_whole(
            tmp_path / "in" / layout.format(name),
            json.dumps(filled(course, {"double": code}, name)),
        )
    write_whole(tmp_path / "in/ada/lib/tools.py", "")
    collect(course, "mine", tmp_path / "in")
    assert {id: one.settled for id, one in graded(course, {}).items()} == {
        "ada": 6,
        "bo": 0,
        "cy": 4,
    }


def test_a_renamed_folder_needs_a_link_which_the_error_spells_out(tmp_path):
    course = plain_course(tmp_path, "c.CourseDirectory.submitted_directory = 'rendus'")
    write(course, TEST)
    with pytest.raises(CourseError, match="ln -s rendus submitted"):
        released_lines(course)
    (tmp_path / "rendus").mkdir()
    (tmp_path / "submitted").symlink_to("rendus")
    released_lines(course)
    assert marks(graded(course, {"ada": {"double": RIGHT}})) == {"ada": [2]}


def guides_course(folder, name="ps1"):
    course = plain_course(folder, "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    shutil.copytree(GUIDE / "source" / name, course.source / name)
    shutil.copy(GUIDE / "source/header.ipynb", course.source)
    shutil.copy(GUIDE / "autotests.yml", folder)
    for student in ("bitdiddle", "hacker"):
        shutil.copytree(GUIDE / "submitted" / student / "ps1", course.submitted / student / name)
    return course


def all_marks(course, name):
    found = standings(course, name)
    return {id: {m.question.place: m.points for m in one.marks} for id, one in found.items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ps1", "ps1_autotest"])
def test_the_user_guides_course_is_released_and_gets_stocks_marks(tmp_path, name):
    stock, ours = (guides_course(tmp_path / one, name) for one in ("stock", "ours"))
    run(stock.root, "nbgrader", "generate_assignment", name)
    run(stock.root, "nbgrader", "autograde", name)
    run(ours.root, "course", "release", name)
    run(ours.root, "course", "grade", name)
    assert (ours.release / name / "jupyter.png").exists()
    theirs, own = all_marks(stock, name), all_marks(ours, name)
    for student in own if name == "ps1_autotest" else ():  # their copies lack its last question
        for marks_ in (theirs[student], own[student]):
            del marks_["problem1", "cell-6e9ff83aa5dfaf17"]
    assert own == theirs and own["hacker"] != own["bitdiddle"]


@pytest.mark.slow
def test_a_course_that_nbgrader_has_graded_goes_on_here(tmp_path, monkeypatch):
    stock = guides_course(tmp_path / "stock")
    run(stock.root, "nbgrader", "generate_assignment", "ps1")
    run(stock.root, "nbgrader", "autograde", "ps1")
    with nbgrader.api.Gradebook(f"sqlite:///{stock.root / 'gradebook.db'}") as book:
        grade = book.find_grade("part-a", "problem2", "ps1", "hacker")
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        book.db.commit()
    ours = copy_of(stock, tmp_path / "ours")
    before = all_marks(stock, "ps1")
    shutil.copytree(ours.submitted / "hacker/ps1", tmp_path / "in/lovelace")
    monkeypatch.chdir(ours.root)
    for command in (
        f"collect ps1 {tmp_path / 'in'}",
        "grade ps1" + " --unconfined" * bool(confine.obstacle()),
        f"mark ps1 --pack ann --out {tmp_path / 'packs'}",
        "export ps1 --out marks.csv --provisional",
    ):
        assert main(command.split()) == 0, command
    after = all_marks(ours, "ps1")
    assert before.items() <= after.items() and after["hacker"]["problem2", "part-a"] == 0.5
    assert "lovelace" in (ours.root / "marks.csv").read_text("utf-8-sig")
    run(ours.root, "nbgrader", "export")

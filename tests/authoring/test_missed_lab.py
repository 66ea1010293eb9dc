"""An instructor's own two assignments, and a student who missed the first."""

import json
import zlib

import nbformat
import numpy as np
import pytest
from courses import copy_of, course_of, edit, grade, hand_in, scored, scores, standings, tagged
from IPython.utils.capture import capture_output
from kernels import kernel_in
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.authoring import recorder
from course_lib.authoring.release import release
from course_lib.folder import Course, CourseError
from course_lib.kit.replays import recorded_in
from course_lib.notebook.markers import solved


def between_markers(head, body, indent=""):
    lines = ["### BEGIN SOLUTION", body, "### END SOLUTION"]
    return "\n".join([head, *(indent + line for line in lines)]).strip()


CENTRE = between_markers("def centre(values):", "return values - np.mean(values)", "    ")
SPREAD = between_markers("def spread(values):", "return np.mean(centre(values) ** 2)", "    ")
TOP = between_markers("def top(values):", "return np.max(values) + np.min(values)", "    ")
SETUP = "import numpy as np\nfrom course_lib.kit import check, ready"
EXPERIMENTS = {
    "prepare": """from course_lib.kit.progress import progress
count = 20_000
def load():
    return np.arange(count) + np.loadtxt("data/start.txt")
if ready("centre", "spread"):
    large = centre(load())
    for _ in progress(range(2)):
        small = large[:3]
    print("spread", round(spread(large)))""",
    "draw": """import matplotlib.pyplot as plt
from course_lib.kit.explorers.mse import explore_mse
if ready("large"):
    scaled = scale * small
    plt.plot(large[:9])
    explore_mse()""",
    "use": 'if ready("scaled", "top"):\n    print("top", top(scaled))',
    "apart": 'if ready("top"):\n    print(top(np.ones(2)))',
}
CASES = """
@exercise({})
def {}(rng):
    yield Case("three values", [1.0, 2.0, 6.0], public=True)
    yield Case("two values", [0.0, 8.0], public=True)
    for size in (3, 4, 5):
        yield Case("random values", rng.normal(size=size))
"""
WORDS = "from course_lib.authoring import *\n"
LATER = f"""{WORDS}recap("earlier", "centre")
record(scale=2)
quiz("choice", Number("scale", Between(731, 735), "THE EXPLANATION"))
{CASES.format('needs=["centre"]', "spread")}{CASES.format("", "top")}"""


def answer(id, source, check=None):
    cells = [tagged(new_code_cell, id, source, solution=True)]
    cells.append(tagged(new_code_cell, f"check_{id}", f'check("{check or id}")'))
    return cells if check else [*cells, scored(id, 1)]


def write(course, name, definitions, cells):
    (course.source / name / "data").mkdir(parents=True, exist_ok=True)
    (course.source / name / "data/start.txt").write_text("1")
    notebook = new_notebook(cells=[tagged(new_code_cell, "setup", SETUP), *cells])
    nbformat.write(notebook, course.source / name / f"{name}.ipynb")
    (course.exercises / f"{name}.py").write_text(definitions)


def write_later(course, definitions=LATER, **changed):
    cells = [*answer("recap", CENTRE, "centre"), *answer("spread", SPREAD), *answer("top", TOP)]
    cells += answer("choice", between_markers("", "scale = 733"))
    for id, source in (EXPERIMENTS | changed).items():
        cells.append(new_code_cell(source, id=id, metadata={"tags": ["skip-execution"]}))
    write(course, "later", definitions, cells)


def told_on_release(course, **options):
    told = []
    release(Course(course.root), ["later"], told.append, **options)
    return told


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    course = course_of(tmp_path_factory.mktemp("missed") / "course")
    write(course, "earlier", WORDS + CASES.format("", "centre"), answer("centre", CENTRE))
    write_later(course)
    assert not any("not recorded" in line for line in told_on_release(course))
    return course


@pytest.fixture
def course(original, tmp_path):
    return copy_of(original, tmp_path / "course")


@pytest.fixture(params=[True, False], ids=["ids", "no-ids"])
def kernel(request, original, monkeypatch):
    """Today's work is done, and the recap is blank."""
    with kernel_in(original.release / "later", monkeypatch, request.param) as kernel:
        kernel.run("def centre(values):\n    raise NotImplementedError()", "recap")
        for id, source in {"spread": SPREAD, "top": TOP, "choice": "scale = 5"}.items():
            kernel.run(solved(source), id)
        yield kernel


def experiments(kernel):
    return [kernel.states(source, id) for id, source in EXPERIMENTS.items()]


@pytest.mark.parametrize("recap", ["", "del centre", "def centre(values):\n    return values"])
def test_experiments_show_what_was_recorded_or_run_on_it(kernel, recap, capsys):
    kernel.run(recap or "pass")
    assert experiments(kernel) == [["recorded"], ["recorded"], ["on-recorded"], []]
    assert [line for line in capsys.readouterr().out.split("\n") if line[:3] in ("spr", "top")] == [
        "spread 33333333",
        "top -39994.0",
    ]
    text = kernel.card(EXPERIMENTS["use"], "use").text()
    assert "`centre`" in text and "`scale = 2`" in text and "as they were given" not in text
    kernel.run("large[0]")
    assert "does not hold it" in str(kernel.result.error_in_exec)


def test_a_recorded_figure_keeps_its_description(kernel):
    kernel.run(EXPERIMENTS["prepare"], "prepare")
    with capture_output() as shown:
        assert kernel.states(EXPERIMENTS["draw"], "draw") == ["recorded"]
    figure = shown.outputs[-1]
    alt = figure.metadata["image/png"]["alt"]
    assert alt != "A figure." and f'alt="{alt}"' in figure.data["text/html"]
    assert figure.data["image/png"].strip() in figure.data["text/html"]


def test_todays_work_comes_first_and_is_all_that_is_asked_for(kernel):
    kernel.run("def spread(values):\n    return np.mean(centre(values))", "spread")
    for id in ("prepare", "draw", "use"):
        assert "It needs `spread`. " in kernel.card(EXPERIMENTS[id], id).text()
    kernel.run(solved(SPREAD), "spread")
    kernel.run("scale = None", "choice")
    assert kernel.states(EXPERIMENTS["prepare"], "prepare") == ["recorded"]
    assert "It needs `scale`. " in kernel.card(EXPERIMENTS["draw"], "draw").text()


def test_once_the_earlier_function_is_mended_the_students_own_code_runs(kernel):
    experiments(kernel)
    kernel.run(solved(CENTRE), "recap")
    card = kernel.card(EXPERIMENTS["use"], "use")
    assert card.state == "stale" and "`centre`" in card.text()
    assert experiments(kernel) == [[]] * 4
    assert kernel.names["scaled"][0] == 5 * kernel.names["large"][0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("20_000", "30", "`count`"), ("arange", "ones", "`load`"), (":3", ":4", "your changes")],
)
def test_a_change_to_a_recorded_cell_is_said_to_have_no_effect(kernel, old, new, words):
    assert words in kernel.card(EXPERIMENTS["prepare"].replace(old, new), "prepare").text()
    assert words in kernel.card(EXPERIMENTS["draw"], "draw").text()


def test_a_students_own_experiment_is_never_given_a_recording(kernel):
    experiments(kernel)
    assert kernel.states("if ready('small'):\n    small.sum()") == ["on-recorded"]
    assert "It needs `centre`" in kernel.card("if ready('large'):\n    large.sum()").text()


@pytest.mark.parametrize(
    ("body", "state", "opens"),
    [
        ("return np.mean(centre(values=list(values)) ** 2)", "right", "recorded"),
        ("return np.sum(centre(values) ** 2)", "wrong", "waiting"),
        ("return np.mean(centre(2 * values) ** 2) / 4", "untried", "recorded"),
        (
            "try: return np.mean(centre(-values) ** 2)\n    except Exception: pass",
            "untried",
            "recorded",
        ),
        ("return centre(-values) if len(values) > 2 else 0", "wrong", "waiting"),
    ],
)
def test_a_function_is_checked_without_the_earlier_one_that_it_calls(kernel, body, state, opens):
    kernel.run(f"def spread(values):\n    {body}", "spread")
    blank, card = kernel.names["centre"], kernel.card("check('spread')")
    assert card.state == state and "`centre`" in card.text()
    assert kernel.states(EXPERIMENTS["prepare"], "prepare") == [opens]
    assert kernel.names["centre"] is blank


def test_nothing_stands_in_where_grading_would_not_lend(kernel):
    kernel.run(solved(TOP) + " + 0 * centre(values)[0]", "top")
    assert kernel.states("check('top')") == ["blocked"]


def test_nothing_recorded_is_used_while_nbgrader_marks(kernel, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert kernel.states("check('spread')\n" + EXPERIMENTS["prepare"]) == ["blocked", "waiting"]


def test_the_file_holds_figures_and_neither_solution_nor_key(original):
    with np.load(original.release / "later/recorded.npz", allow_pickle=False) as arrays:
        stored = json.loads(arrays["json"].tobytes())
    assert [one["cell"] for one in stored["replays"]] == ["prepare", "draw", "use"]
    still, readout, figure = stored["replays"][1]["outputs"]
    assert still.pop("image/png") and figure.pop("image/png") and "MSE" in readout["stdout"]
    for secret in ("np.mean", "np.max", "733", "EXPLANATION", "<progress"):
        assert secret not in json.dumps(stored)


@pytest.mark.parametrize("damage", [b"", b"PK\x03\x04", zlib.compress(b"{}")])
def test_a_damaged_file_is_as_none_and_is_written_again(course, monkeypatch, damage):
    (course.release / "later/recorded.npz").write_bytes(damage)
    with kernel_in(course.release / "later", monkeypatch) as kernel:
        assert kernel.states(EXPERIMENTS["prepare"], "prepare") == ["waiting"]
    monkeypatch.setattr(recorder.Recorder, "_run", lambda *_: "no time")
    assert "unchanged" not in told_on_release(course)[0]


def test_it_is_recorded_again_only_for_a_change_of_code_data_or_settings(course, monkeypatch):
    path = course.release / "later/recorded.npz"
    before, runs = path.read_bytes(), []
    monkeypatch.setattr(recorder.Recorder, "_run", lambda *_: runs.append(1) or "")
    edit(course.source / "later/later.ipynb", "count = 20_000", "count = 20000  # of values")
    edit(course.exercises / "later.py", "(3, 4, 5)", "(3, 4, 6)")
    told_on_release(course)
    assert (path.read_bytes(), runs) == (before, [])
    for file, old, new in [
        ("source/later/later.ipynb", "20000", "20001"),
        ("source/later/data/start.txt", "1", "2"),
        ("exercises/later.py", "scale=2", "scale=3"),
    ]:
        edit(course.root / file, old, new)
        told_on_release(course)
    assert len(runs) == 3


def test_no_mark_rests_on_it(course):
    notebook = nbformat.read(course.source / "later/later.ipynb", 4)
    hand_in(course, "ada", notebook, "later")
    grade(course, "later")
    (course.release / "later/recorded.npz").write_bytes(b"another")
    standing = standings(course, "later")["ada"]
    assert (standing.status.value, sum(scores(standing).values())) == ("graded", 3)
    assert not list(course.autograded.rglob("recorded.npz"))


@pytest.mark.parametrize("value", ["732", "'731,5'"])
def test_a_setting_that_would_earn_the_point_is_refused(course, value):
    write_later(course, LATER.replace("scale=2", f"scale={value}"))
    with pytest.raises(CourseError, match=r"record\(scale=.*right answer"):
        told_on_release(course)


def test_what_cannot_be_recorded_is_told_and_the_rest_is_released(course, monkeypatch):
    monkeypatch.setattr(recorder, "BLOCK_SECONDS", 1.5)
    faults = {
        "raises": "{}['key']",
        "slow": "while True: pass",
        "dies": "__import__('os')._exit(3)",
    }
    cells = {id: f"if ready('centre'):\n    {code}" for id, code in faults.items()}
    write_later(course, LATER.replace("record(scale=2)", ""), **cells)
    lines = [line for line in told_on_release(course) if line.startswith("later: ")]
    reasons = ["record(scale=", "record(scale=", "KeyError: 'key'", "more than 1.5 s", "status 3"]
    for line, id, reason in zip(lines, ["draw", "use", *faults], reasons, strict=True):
        assert f"cell {id} " in line and reason in line
    assert [one.cell for one in recorded_in(course.release / "later").replays] == ["prepare"]

"""Under nbgrader's own commands, a mark that leaves is right, and a refusal changes nothing."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from courses import (
    AUTOMATIC,
    contents,
    copy_of,
    edit,
    grade,
    hand_in,
    mark_by_hand,
    nbgraders,
    page,
    program,
    run,
    standings,
)
from through_nbgrader import (
    SETTINGS,
    WRONG_MSE,
    exported,
    first_config,
    mark_in_full,
    nbgrader,
    use_first_config,
)

from course_lib.edition.base import FIRST_BASES
from course_lib.edition.upgrade import upgrade
from course_lib.folder import Course
from course_lib.gradebook.hand_ins import Receipt, Sender, save_receipt
from course_lib.gradebook.opening import open_gradebook
from course_lib.grading.calendar import close, extend

slow = pytest.mark.slow
SCORES = ("raw_score", "late_submission_penalty", "score")
ODD = "zoé(1)[2]"


@pytest.fixture(scope="module")
def marked(template, simulator, tmp_path_factory):
    course = copy_of(template, tmp_path_factory.mktemp("marked") / "course", SETTINGS)
    for student in ("ada", "bob"):
        hand_in(course, student, simulator.notebook({}))
    grade(course)
    mark_in_full(course, "ada")
    grade(course)
    return course


@pytest.fixture
def course(marked, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    return copy_of(marked, tmp_path / "course")


def scores_of(rows):
    return {student: [row[name] for name in SCORES] for student, row in rows.items()}


@slow
def test_export_gives_settled_marks_only(course, simulator):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    right = simulator.notebook({})
    hand_in(course, "cut", {"losses.ipynb": b'{"cells": ['})
    hand_in(course, "changed", right)
    hand_in(course, "team", {"losses.ipynb": right, "timestamp.txt": b"2020-01-02 00:00:00 UTC"})
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment("losses", duedate="2020-01-01 00:00:00 UTC")
        for student in ("early", "late"):
            gradebook.add_student(student)
        gradebook.add_student("absent", last_name='=1+1,"x"', first_name="Zoé")
    with open_gradebook(course) as book:
        save_receipt(book, "losses", "team", Receipt(Sender("T"), members=("early", "late")))
    grade(course)
    extend(course, "losses", "early", 2)
    for student in ("team", "changed"):
        mark_in_full(course, student)
    hand_in(course, "changed", simulator.notebook({"mse": WRONG_MSE}))
    hand_in(course, "new", right)
    rows, said = exported(course)
    full, none = ["20.0", "0.0", "20.0"], ["", "", ""]
    assert scores_of(rows) == dict.fromkeys(("bob", "changed", "cut", "new"), none) | {
        "absent": ["0.0"] * 3,
        "ada": full,
        "early": full,
        "late": ["20.0", "20.0", "0.0"],
    }
    assert (rows["absent"]["last_name"], rows["absent"]["first_name"]) == ('\'=1+1,"x"', "Zoé")
    assert "changed in losses: out of date" in said and "Next: course grade losses" in said
    nbgrader(course.root, "export", "--exporter=nbgrader.plugins.CsvExportPlugin")
    assert (course.root / "grades.csv").read_text().split()[0] == ",".join(rows["ada"])
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment("losses", duedate="2999-01-01 00:00:00 UTC")
    assert scores_of(exported(course, "--student", "absent")[0]) == {"absent": none}
    assert "No student is called" in nbgrader(course.root, "export", "--student", "x", status=1)


@slow
@pytest.mark.parametrize("first", [False, True])
def test_a_refused_release_changes_nothing(course, first):
    if first:
        use_first_config(course)
    edit(course.source / "losses/losses.ipynb", "### END SOLUTION", "### END SOLUTON")
    before = contents(course)
    nbgrader(course.root, "generate_assignment", "losses", "--force", status=1)
    assert contents(course) == before


@slow
def test_a_refused_or_interrupted_autograde_changes_nothing(course, simulator):
    cases = course.hidden_file("losses").read_bytes()
    course.hidden_file("losses").write_text("")
    before = contents(course)
    assert "damaged" in nbgrader(course.root, "autograde", "losses", "--force", status=1)
    assert contents(course) == before
    course.hidden_file("losses").write_bytes(cases)
    before = contents(course)
    with course.lock():
        command = [program("nbgrader"), "autograde", "losses", "--force"]
        with subprocess.Popen(
            command,
            cwd=course.root,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        ) as job:
            next(line for line in job.stderr if "Waiting" in line)
            job.send_signal(signal.SIGINT)
            assert "Stopped" in job.stderr.read() and job.wait() == 130
    assert contents(course) == before


@slow
def test_under_the_first_configuration_a_refusal_costs_no_mark_and_spares_the_others(course):
    use_first_config(course)
    cases = course.hidden_file("losses").read_bytes()
    course.hidden_file("losses").write_text("")
    nbgrader(course.root, "autograde", "losses", "--force", status=1)
    assert (course.autograded / "bob/losses/losses.ipynb").exists()
    course.hidden_file("losses").write_bytes(cases)
    nbgrader(course.root, "autograde", "losses", "--force")
    assert [work.settled for work in standings(course).values()] == [20, None]
    assert "0 examined now" in "".join(grade(course))


@slow
@pytest.mark.parametrize("first", [False, True])
def test_autograde_and_generate_feedback_skip_nothing_that_changed(course, simulator, first):
    if first:
        use_first_config(course)
    hand_in(course, "abe", simulator.notebook({}))
    hand_in(course, "ada", simulator.notebook({"mse": WRONG_MSE}))
    hand_in(course, "cut", {"losses.ipynb": b'{"cells": ['})
    hand_in(course, ODD, {"mine.ipynb": simulator.notebook({})})
    assert "cut: not graded" in nbgrader(course.root, "autograde", "losses", status=1)
    totals = {student: work.total for student, work in standings(course).items()}
    assert totals.pop("ada") < 20
    assert totals == dict.fromkeys(("abe", "bob", ODD), AUTOMATIC) | {"cut": None}
    mark_by_hand(course, "bob", "why_dice", 0.5, "Half of it.")
    nbgrader(course.root, "generate_feedback", "losses")
    assert "Half of it." in page(course, "bob")


@slow
@pytest.mark.parametrize("first", [False, True])
def test_feedback_comes_back_through_the_exchange(template, simulator, tmp_path, first):
    (tmp_path / "exchange").mkdir()
    shared = f'c.CourseDirectory.course_id = "ml"\nc.Exchange.root = "{tmp_path}/exchange"\n'
    course = copy_of(template, tmp_path / "course", shared + SETTINGS)
    if first:
        use_first_config(course, shared)
    nbgrader(course.root, "release_assignment", "losses")
    handed_in = {"al": ["losses"], "ana": ["losses-ana", "losses-copy"]}
    for student, names in handed_in.items():
        hand_in(course, student, {f"{n}.ipynb": simulator.notebook({}) for n in names})
        home = shutil.move(course.submitted / student, tmp_path / student)
        own = f'c.CourseDirectory.student_id = "{student}"\nc.Exchange.cache = "{home}/cache"'
        (home / "nbgrader_config.py").write_text(shared + own)
        nbgrader(home, "submit", "losses")
    nbgrader(course.root, "collect", "losses")
    (course.submitted / "al/losses/timestamp.txt").unlink()
    if not first:
        hand_in(course, "abe", simulator.notebook({}))
    grade(course)
    close(course, "losses")
    mark_by_hand(course, "ana", "why_dice", 0.5, "Half of it.")
    if first:
        nbgrader(course.root, "generate_feedback", "losses")
    said = nbgrader(course.root, "release_feedback", "losses")
    assert first or ("abe: NOT SENT" in said and "al: the hand-in has no readable" in said)
    for student, names in handed_in.items():
        nbgrader(tmp_path / student, "fetch_feedback", "losses")
        pages = (tmp_path / student).glob("losses/feedback/*/*.html")
        fetched = {path.stem: path.read_text("utf-8") for path in pages}
        assert fetched == dict.fromkeys(names, page(course, student))
    assert "Half of it." in page(course, "ana")


@slow
def test_validate_says_what_the_self_check_says(course, simulator, tmp_path):
    run(course.root, "course", "release", "losses", "--kit", tmp_path / "kit.zip")
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    hand_in(course, "cy", simulator.notebook({"mse": WRONG_MSE, "dice_by_hand": None}))
    mine = "release/losses/losses.ipynb"
    shutil.copy(course.submitted / "cy/losses/losses.ipynb", tmp_path / "kit" / mine)
    said = nbgrader(tmp_path / "kit", "validate", mine)
    assert "FAILED ON 2 CELL" in said and "Success" not in said
    assert "This is the total of the squares" in said and "Not answered yet" in said
    assert "Success" in nbgrader(course.root, "validate", "submitted/ada/losses/losses.ipynb")


@slow
def test_a_folder_of_any_name_has_one_gradebook_even_when_moved(course, tmp_path):
    for number, name in enumerate(("what? ML%20course", "é #1 [x] {y}*")):
        course = Course(course.root.rename(tmp_path / name))
        nbgrader(course.root, "db", "student", "add", f"new{number}")
        nbgrader(course.root, "generate_assignment", "losses", "--force")
        nbgrader(course.root, "autograde", "losses", "--force")
        nbgrader(course.root, "generate_feedback", "losses")
        rows, _ = exported(course)
        assert rows["ada"]["score"] == "20.0" and f"new{number}" in rows
        assert {path.name for path in tmp_path.iterdir()} == {name, "runtime"}


@pytest.mark.parametrize("upgraded", [False, True])
def test_the_first_versions_stray_gradebook_is_brought_home(tmp_path, monkeypatch, upgraded):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    stored = Path(__file__).parents[1] / "gradebook/format_1/course.zip"
    for name in ("plain", "what? ML"):
        shutil.unpack_archive(stored, tmp_path / name)
    course = Course(tmp_path / "what? ML")
    (course.root / "gradebook.db").rename(tmp_path / "what")
    if upgraded:
        with (course.root / "nbgrader_config.py").open("a") as config:
            config.write("from course_lib.alias import use_alias\nuse_alias(c, __file__)\n")
    ours, plain = (
        {id: work.total for id, work in standings(one).items()}
        for one in (course, Course(tmp_path / "plain"))
    )
    assert ours == plain and any(ours.values())
    assert (tmp_path / "what").samefile(course.root / "gradebook.db")


@slow
def test_no_command_goes_on_without_the_gradebook(course):
    (course.root / "gradebook.db").unlink()
    before = contents(course)
    for command in ("generate_assignment", "autograde", "generate_feedback"):
        assert "--start-again" in nbgrader(course.root, command, "losses", "--force", status=1)
    assert contents(course) == before
    assert "--start-again" in nbgrader(course.root, "export", status=1)
    assert "--start-again" in nbgrader(course.root, "autograde", "losses", status=1)


def test_upgrading_keeps_the_instructors_settings(tmp_path):
    shutil.unpack_archive(FIRST_BASES / "en.zip", tmp_path)
    (tmp_path / "language.txt").write_text("en")
    mine = first_config().replace("# c.", "c.") + 'c.CourseDirectory.course_id = "ml"\n'
    (tmp_path / "nbgrader_config.py").write_text(mine)
    assert "Conflict" not in "".join(upgrade(Course(tmp_path), [], []))
    config = Course(tmp_path).config
    assert (config.Limits.cell_seconds, config.CourseDirectory.course_id) == (60, "ml")
    assert config.ExportApp.plugin_class.endswith("SettledMarks")

"""`course similar` as a command: whom it compares, what it writes, and what it leaves alone."""

import html
import zipfile
from json import dumps

import pytest
from courses import contents, grade, hand_in, insert, new_cell, tagged
from nbformat.v4 import new_code_cell
from own import filled, released_lines, solution, write_notebook
from usual_answers import DISGUISED, ODD, PROOF, REMARK

from course_lib.cli import main
from course_lib.folder import Course, CourseError
from course_lib.likeness import pairing
from course_lib.likeness.similar import similar
from course_lib.lms.collect import collect


@pytest.fixture
def copied(simulator):
    answers = {"ana": {"mse": ODD}, "bo": {"mse": DISGUISED}, "cy": {}}
    return {student: simulator.notebook(one) for student, one in answers.items()}


def test_it_changes_nothing_in_the_course(listed, course, copied, monkeypatch, capsys, tmp_path):
    assert [*listed(copied)] == [("ana", "bo")]  # before grading
    grade(course)
    assert "evidence for a conversation" in listed.page and "changes no mark" in listed.page
    before = contents(course)
    monkeypatch.chdir(course.root)
    assert not main(["similar", "losses", "--out", str(tmp_path / "again.csv")])
    assert "Among 3 hand-ins, 1 pair" in capsys.readouterr().out
    assert {name for name, _ in contents(course).items() ^ before.items()} <= {
        "private/exported.json"
    }


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.html"])
def test_it_replaces_its_own_files_and_no_others(listed, copied, tmp_path, name):
    assert listed(copied) == listed({})
    (tmp_path / name).write_text("my notes")
    with pytest.raises(CourseError, match="exists"):
        listed({})
    assert (tmp_path / name).read_text() == "my notes"


def test_what_it_refuses(course, tmp_path):
    with pytest.raises(CourseError, match=r"should end in \.csv"):
        similar(course, "losses", tmp_path / "pairs.html")
    with pytest.raises(CourseError, match="Nothing is collected"):
        similar(course, "losses", tmp_path / "pairs.csv")
    write_notebook(course, [new_code_cell("1")])
    with pytest.raises(CourseError, match="release"):
        similar(course, "mine", tmp_path / "pairs.csv")


def test_a_hand_in_that_cannot_be_read_stops_nothing(listed, simulator, copied):
    odd = {"id": [], "metadata": {"execution": 3, "outputId": {}}, "outputs": [None, {"text": 1}]}
    sources = ["(" * 5000, "x = " + "1 + " * 3000 + "1", "x = 0x" + "f" * 5000, "\0'\ud800", "if"]
    strange = insert(simulator.notebook({}), "check_mse", *(new_cell(s) | odd for s in sources))
    class_ = copied | {"cut": {"losses.ipynb": b'{"cells": ['}, "strange": strange}
    assert [*listed(class_)] == [("ana", "bo")]
    assert "no notebook could be read" in listed.said and "cut" in listed.said


def test_students_text_stays_text(listed, simulator):
    attack = "</pre><script>alert(1)</script><img src=x>"
    notebook = simulator.notebook(
        {"mse": f"# {REMARK} {attack}\n{ODD}", "proof_total": " ".join([*PROOF, attack])}
    )
    found = listed({"=1+1": notebook, "@<i>bo": notebook, "cy": simulator.notebook({})})
    assert [*found] == [("'=1+1", "'@<i>bo")]
    assert not any(tag in listed.page for tag in ("<script", "<img", "<i>"))
    assert listed.page.count(html.escape(attack)) == 6  # code, comment and proof, on each side


def test_a_team_is_one_hand_in(listed, course, copied, tmp_path):
    rows = [("Ana Abel", "Red"), ("Bo Yu", "Red"), ("Cy Ng", "Blue"), ("Di Oh", "Green")]
    (sheet := tmp_path / "sheet.csv").write_text(
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade\n"
        + "".join(
            f"Participant {n},{name},s{n}@example.com,Submitted for grading,{team},,20\n"
            for n, (name, team) in enumerate(rows, 1)
        )
    )

    def download(**teams):
        with zipfile.ZipFile(path := tmp_path / f"{len(teams)}.zip", "w") as archive:
            for n, (team, work) in enumerate(teams.items(), 1):
                archive.writestr(f"{team}_{n}_assignsubmission_file/losses.ipynb", dumps(work))
        collect(course, "losses", path, sheet)

    download(Red=copied["ana"], Blue=copied["cy"])
    assert listed({"bo-yu": copied["ana"]}) == {}  # a member has sent it in too
    download(Red=copied["ana"], Blue=copied["cy"], Green=copied["bo"])
    assert [*listed({})] == [("green", "red")]


def test_a_plain_nbgrader_assignment_of_two_notebooks(listed, tmp_path):
    (tmp_path / "plain/source").mkdir(parents=True)
    (tmp_path / "plain/nbgrader_config.py").touch()
    plain, ran = Course(tmp_path / "plain"), {"start_time": "2020-01-01T10:00:00.123Z"}
    for name in ("one", "two"):
        cells = [tagged(new_code_cell, "answer", solution("def mse(a, b):", "return 0"), True)]
        cells.append(tagged(new_code_cell, "test", "assert mse(1, 1) == 0", points=1))
        cells[1].metadata["ExecuteTime"] = ran
        write_notebook(plain, cells, name)
    released_lines(plain)
    usual = "def mse(a, b):\n    # return the mean of the squares\n    return (a - b) ** 2"
    class_ = {
        student: {"one.ipynb": filled(plain, {"answer": usual}, "one")} for student in ("ana", "bo")
    }
    assert listed(class_, "mine", plain) == {}
    for student, source in (("ana", ODD), ("cy", DISGUISED)):
        hand_in(plain, student, {"two.ipynb": filled(plain, {"answer": source}, "two")}, "mine")
    found = listed({}, "mine", plain)
    assert [*found] == [("ana", "cy")] and "In two/answer," in found["ana", "cy"]


def test_only_hand_ins_with_something_rare_in_common_are_compared(listed, simulator, monkeypatch):
    compared, likeness = [], pairing._likeness
    monkeypatch.setattr(pairing, "_likeness", lambda *a: compared.append(a[2:4]) or likeness(*a))
    answers = ({"mse": ODD.replace("= 0", f"= {n // 2}.125")} for n in range(60))
    found = listed({f"s{n:02}": simulator.notebook(one) for n, one in enumerate(answers)})
    assert {*compared} == {(n, n + 1) for n in range(0, 60, 2)} and len(found) == 30


def test_released_text_and_a_recap_are_not_this_weeks_work(listed, tmp_path):
    (tmp_path / "plain/source").mkdir(parents=True)
    (tmp_path / "plain/nbgrader_config.py").touch()
    plain, given = Course(tmp_path / "plain"), f"# {REMARK}\n{ODD}\n"
    cells = [
        tagged(new_code_cell, "recap_mse", solution("def mse(a, b):", "return 0"), True),
        tagged(new_code_cell, "answer", given + solution("def f(a):", "return 0"), True),
        tagged(new_code_cell, "test", "assert f(1) == 0", points=1),
    ]
    write_notebook(plain, cells)
    released_lines(plain)
    own = f"# {PROOF[0]}\n# {PROOF[1]}\ndef mse(a, b):\n    return 0\n"
    answers = {"recap_mse": own, "answer": f"{given}def f(a):\n    return 0"}
    assert listed(dict.fromkeys("ab", filled(plain, answers)), "mine", plain) == {}
    answers["answer"] += f"\n{own}"
    assert [*listed(dict.fromkeys("ab", filled(plain, answers)), "mine", plain)] == [("a", "b")]

"""Export, on marks that each test states. `test_week.py` takes them from real grading."""

import csv
import io
import zipfile

import pytest
from courses import nbgraders, page
from nbgrader.plugins import BasePlugin
from records import record_by_hand, release_by_hand

from course_lib.folder import CourseError
from course_lib.lms.collect import collect
from course_lib.lms.export import export

ENGLISH = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Zoé Lefèvre",z@example.org,"Submitted for grading",,20.00,Yes,\
"Wednesday, 10 June 2026, 2:14 PM",-,"See me;
""soon"", please "
"Participant 12","Al Li",al@example.org,"Submitted for grading",,20.00,Yes,-,-,
"Participant 13","Al Li",li@example.org,"No submission",,20.00,Yes,-,-,
"""
FRENCH = """\
\ufeffIdentifiant,"Nom complet","Adresse de courriel",Statut,Note,"Note maximale",\
"La note peut être modifiée","Dernière modification (travail remis)","Dernière modification (note)"
Participant11,"Zoé Lefèvre",z@example.org,"Remis pour évaluation",,"20,00",Oui,-,-
Participant12,"Al Li",al@example.org,"Remis pour évaluation",,"20,00",Oui,-,-
Participant13,"Al Li",li@example.org,"Pas de travail remis",,"20,00",Oui,-,-
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Lab 1: Losses (55012),entropy (55013),Current Score
,,,,Manual Posting,,
    Points Possible,,,,20.00,10.00,(read only)
"Lefèvre, Zoé",11,007,zlefevre,,EX,77.50
"Li, Al",12,008,ali,,N/A,
"Li, Al",13,009,ali2,,3.50,
"Student, Test",99,,4f2a,,,
"""
FROM_MOODLE = {
    "Zoé Lefèvre_11_assignsubmission_file/losses.ipynb": "",
    "Al Li_12_assignsubmission_file_losses.pdf": "",
}
FROM_CANVAS = {"lefèvrezoé_LATE_11_501_losses.ipynb": "", "lial_12_502_losses.pdf": ""}


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def saved_again(text, separator, ending="\r\n"):
    out = io.StringIO()
    table = cells(text.removeprefix("\ufeff"))
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(table)
    return out.getvalue()


@pytest.fixture
def marks(course):
    """Every notebook has 23.25 of 30, with 4 points awaiting; a PDF has no mark."""
    release_by_hand(course, "losses", test_mse=26, proof=4)
    return {"test_mse": 23.25, "proof": None}


@pytest.fixture
def run(course, marks, make_zip, make_sheet, tmp_path):
    """Collect and export; gives the text written, and what the command said."""

    def run(files, sheet=None, seen=False, feedback=None, provisional=True):
        worksheet = make_sheet(sheet) if isinstance(sheet, str) else sheet
        collect(course, "losses", make_zip(files), worksheet if seen else None)
        record_by_hand(course, "losses", marks)
        lines = export(
            course, "losses", tmp_path / "out.csv", worksheet, feedback, provisional=provisional
        )
        return (tmp_path / "out.csv").read_bytes().decode(), "\n".join(lines)

    return run


@pytest.mark.parametrize("seen", [True, False])
@pytest.mark.parametrize(
    "files, sheet, line, mark",
    [
        (FROM_MOODLE, ENGLISH, 1, "15.50"),
        (FROM_MOODLE, FRENCH, 1, "15,50"),
        (FROM_CANVAS, CANVAS, 3, "15.50"),
    ],
    ids=["English", "French", "Canvas"],
)
def test_one_cell_changes_and_the_rest_is_listed(run, files, sheet, line, mark, seen):
    text, said = run(files, sheet, seen)
    expected = cells(sheet)
    expected[line][4] = mark
    assert cells(text) == [row[:5] if sheet is CANVAS else row for row in expected]
    assert "Nothing handed in; no mark written (1):\n  Al Li (" in said
    assert "It is a PDF." in said
    assert "23.25 of 30, without proof" in said
    assert "1 of them not final" in said


@pytest.mark.parametrize(
    "files, sheet, separator, mark",
    [
        (FROM_MOODLE, saved_again(FRENCH, ";").replace("20,00", "20"), ";", "15,50"),
        (FROM_MOODLE, saved_again(ENGLISH, ";").replace("20.00", "20"), ";", "15.50"),
        (FROM_MOODLE, saved_again(ENGLISH, "\t", "\r").replace("20.00", "7"), "\t", "5.43"),
        (FROM_CANVAS, saved_again(CANVAS, ";").replace(".", ","), ";", "15,50"),
        (FROM_CANVAS, saved_again(CANVAS, ";").replace("20.00", "100"), ";", "77.50"),
        (
            FROM_MOODLE,
            "Marks\n\n" + saved_again(ENGLISH, ",") + ",,,\n\nTotal,,,,0\n",
            ",",
            "15.50",
        ),
        (FROM_MOODLE, saved_again(ENGLISH, ",").replace("20.00", "2.0E+01"), ",", "15.50"),
        (FROM_CANVAS, CANVAS.replace(",11,", ",11.0,"), ",", "15.50"),
        (FROM_CANVAS, CANVAS.replace("(55012)", "（55012）"), ",", "15.50"),
    ],
    ids=range(9),
)
def test_a_sheet_that_a_spreadsheet_saved(run, files, sheet, separator, mark):
    text, _ = run(files, sheet)
    table = cells(text, separator)
    assert table[0][0] in ("Identifier", "Identifiant", "Student")
    assert [row[4] for row in table if "Zoé" in str(row)] == [mark]


@pytest.mark.parametrize(
    "sheet, message",
    [
        ("name,mark\nZoé,3\n", "columns neither of"),
        ("", "columns neither of"),
        (ENGLISH.replace("20.00", "twenty"), "line 2: the maximum 'twenty'"),
        (ENGLISH.replace("20.00", "0"), "not a number above 0"),
        (ENGLISH.replace("20.00", '"1,000"'), "two ways"),
        (ENGLISH.replace("Maximum Grade", "Scale"), "not on a scale"),
        (ENGLISH.replace("Participant 13", "Participant 12"), "line 5: the student of line 4"),
        (ENGLISH.replace("Participant 1", "Participant 7"), "another assignment"),
        (ENGLISH[:-15], "line 5: the line is cut short"),
        (ENGLISH[:-20], "line 5: a quotation mark"),
        (FRENCH.replace('"20,00"', "20,00"), "line 2: there are more cells"),
        (CANVAS.replace("Losses", "Scores"), "no column is named after 'losses'"),
        (CANVAS.replace("entropy", "losses quiz"), "several columns"),
        (CANVAS.replace("Points Possible,,,,20.00", ",,,,"), "lost its line"),
        (CANVAS.replace(",11,", ",1.1E+01,"), "line 4: '1.1E.01' is not an identifier"),
    ],
    ids=lambda value: value[:20],
)
def test_a_sheet_that_cannot_be_trusted(run, tmp_path, sheet, message):
    with pytest.raises(CourseError, match=message):
        run(FROM_MOODLE, sheet)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read(run, make_sheet, encoding):
    text, _ = run(FROM_MOODLE, make_sheet(FRENCH.lstrip("\ufeff"), encoding))
    assert [(row[1], row[4]) for row in cells(text)[1:2]] == [("Zoé Lefèvre", "15,50")]


@pytest.mark.parametrize("kept", ["EX", "N/A"])
def test_canvas_keeps_excused_students_and_marks_given_there(run, kept):
    text, said = run(
        FROM_CANVAS, CANVAS.replace("zlefevre,", f"zlefevre,{kept}").replace("ali,", "ali,9")
    )
    assert [row[4] for row in cells(text)[3:5]] == [kept, "9"]
    assert "late according to Canvas" in said
    assert "Test" not in said


def test_extra_credit_is_cut_to_what_moodle_takes(course, run, marks):
    marks["proof"] = 4
    run(FROM_MOODLE)
    with nbgraders(course) as gradebook:
        gradebook.find_grade("proof", "losses", "losses", "zoe-lefevre").extra_credit = 6
        gradebook.db.commit()
    text, said = run(FROM_MOODLE, ENGLISH.replace("Yes", "No"))
    assert cells(text)[1][4] == "20.00"
    assert "Cut to the maximum" in said and "Locked in Moodle" in said


def test_a_penalty_that_moodle_does_not_see_is_questioned(course, run):
    class Flat(BasePlugin):
        def late_submission_penalty(self, student_id, score, total_seconds_late):
            return 2.25

    course.config.AssignLatePenalties.plugin_class = Flat
    with nbgraders(course) as gradebook:
        gradebook.update_or_create_assignment("losses", duedate="2026-06-10 13:14 Europe/Paris")
    text, said = run(FROM_MOODLE, ENGLISH, seen=True)
    assert cells(text)[1][4] == "14.00"
    assert "1 hour late, penalty 2.25; NOT late according to Moodle" in said


def test_plain_hand_ins_find_their_rows_but_never_a_namesakes(run):
    text, said = run({"lefevre_zoe.ipynb": "", "Al Li.ipynb": "", "li.ipynb": ""}, ENGLISH)
    assert [row[4] for row in cells(text)[1:]] == ["15.50", "", "15.50"]
    assert "not told from a namesake (1):\n  al-li: 23.25 of 30" in said


def test_a_login_that_fits_two_addresses_gets_neither(course, run):
    (course.submitted / "al/losses").mkdir(parents=True)
    (course.submitted / "al/losses/losses.ipynb").touch()
    text, _ = run({"z.ipynb": ""}, ENGLISH.replace("li@example.org", "al@example.net"))
    assert [row[4] for row in cells(text)[1:]] == ["15.50", "", ""]


def test_a_row_that_fits_two_hand_ins_gets_neither(run):
    text, _ = run({"z.ipynb": "", "Zoé Lefèvre.ipynb": "", "al.ipynb": ""}, ENGLISH)
    assert [row[4] for row in cells(text)[1:]] == ["", "15.50", ""]


@pytest.mark.parametrize("seen", [True, False])
def test_a_teams_mark_goes_to_its_members(run, moodle_sheet, tmp_path, seen):
    sheet = moodle_sheet(
        (1, "Al", "al@example.org", "Submitted", "-", "", "Team_A"),
        (2, "Bo", "bo@example.org", "Submitted", "-", "", "Team_A"),
        (
            87,
            "Cy",
            "cy@example.org",
            "No submission",
            "-",
            "",
            "Team B",
        ),  # the group's id, by chance
    )
    files = {"Team A_87_assignsubmission_file/losses.ipynb": ""}
    text, _ = run(files, sheet, seen, tmp_path / "back.zip")
    assert [row[5] for row in cells(text)[1:]] == ["15.50", "15.50", ""]
    pages = zipfile.ZipFile(tmp_path / "back.zip").namelist()
    assert [page.split("_")[1] for page in pages] == ["87"]
    assert [(row[0], row[4]) for row in cells(run(files)[0])[1:]] == [
        ("al", "23.25"),
        ("bo", "23.25"),
        ("cy", ""),
    ]


@pytest.mark.parametrize("sheet", [ENGLISH, None], ids=["with a sheet", "without"])
def test_the_feedback_zip_is_named_for_moodle(course, run, tmp_path, sheet):
    run(FROM_MOODLE, sheet, feedback=tmp_path / "back.zip")
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            "Zoé Lefèvre_11_assignsubmission_file/losses-feedback.html": page(
                course, "zoe-lefevre"
            ),
            "Al Li_12_assignsubmission_file_/losses-feedback.html": page(course, "al-li"),
        }


def test_the_plain_table(course, run, make_zip, make_sheet):
    collect(course, "losses", make_zip(FROM_MOODLE), make_sheet(ENGLISH))
    assert run(FROM_MOODLE)[0].splitlines() == [
        "\ufeffstudent,name,email,status,total,maximum,penalty,mse,proof,notes",
        "al-li,Al Li,al@example.org,not graded,,30,,,,"
        '"not graded. It is a PDF. Next: ask for the file again, then: course collect losses FILE"',
        "al-li-2,Al Li,li@example.org,nothing handed in,,30,,,,",
        "zoe-lefevre,Zoé Lefèvre,z@example.org,awaiting marking,23.25,30,0,23.25,,"
        '"awaiting marking. 23.25 of 30, without proof. Next: course mark losses"',
    ]


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@cmd"])
def test_a_name_that_looks_like_a_formula_stays_text(run, moodle_sheet, name):
    files = {f"{name}_1_assignsubmission_file/losses.ipynb": ""}
    for sheet in (moodle_sheet((1, name, "a@example.org")), None):
        assert cells(run(files, sheet)[0])[1][1] == f"'{name}"


def test_export_replaces_only_its_own_files(course, run, make_sheet, make_zip, tmp_path):
    sheet, download, out = make_sheet(ENGLISH), make_zip(FROM_MOODLE), tmp_path / "out.csv"
    run(FROM_MOODLE)
    assert "Identifier" in run(FROM_MOODLE, sheet)[0]
    out.write_text("edited by hand")
    before = [path.read_bytes() for path in (sheet, download, out)]
    for arguments, message in (
        ([sheet, sheet], "the worksheet itself"),
        ([sheet], "not as this course wrote it"),
        ([out], "not as this course wrote it"),
        ([tmp_path / "new.csv", sheet, download], "not as this course wrote it"),
        ([tmp_path / "new.csv", None, tmp_path / "new.csv"], "the same file"),
        ([tmp_path], "not a file"),
        ([sheet / "new.csv"], "cannot be written"),
        ([tmp_path / "new.csv", tmp_path / "missing.csv"], "cannot be read"),
    ):
        with pytest.raises(CourseError, match=message):
            export(course, "losses", *arguments)
    assert [path.read_bytes() for path in (sheet, download, out)] == before


@pytest.mark.parametrize(
    "files, sheet, line",
    [(FROM_MOODLE, ENGLISH, 1), (FROM_CANVAS, CANVAS, 3)],
    ids=["Moodle", "Canvas"],
)
def test_only_a_settled_mark_leaves(run, marks, files, sheet, line):
    text, said = run(files, sheet, provisional=False)
    assert cells(text)[line][4] == ""
    assert "awaiting marking. 23.25 of 30, without proof. Next: course mark" in said
    assert ("Allow updating records" in said) == (sheet is ENGLISH)
    marks["proof"] = 3.75
    assert cells(run(files, sheet, provisional=False)[0])[line][4] == "18.00"


def test_an_earlier_mark_is_not_sent_again_for_unsettled_work(run):
    text, said = run(FROM_MOODLE, ENGLISH.replace(",,20.00", ",9.00,20.00"), provisional=False)
    assert [row[4] for row in cells(text)[1:]] == ["", "9.00", "9.00"]
    assert "send the new one (1):\n  Zoé Lefèvre (z@example.org): 9.00" in said


def test_nothing_collected(course, tmp_path):
    with pytest.raises(CourseError, match="Run course collect first"):
        export(course, "losses", tmp_path / "out.csv")

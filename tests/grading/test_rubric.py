"""Rubrics from mark schemes: as instructors type them, as the course has them and as it had."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from course_lib.assessment.records import Criterion
from course_lib.assessment.rubric import criteria_in, sum_of
from course_lib.edition.catalogues import course_catalogues
from course_lib.edition.translate import translate_file
from course_lib.notebook.markers import SCHEME, Region, split_regions
from course_lib.reports.markup import markdown

ROOT = Path(__file__).parents[2]
LONG = "the score of the origin, which no weight but the bias can change, is always"


def read(scheme):
    return [(one.points, one.comment) for one in criteria_in(scheme)]


@pytest.mark.parametrize(
    ("scheme", "points"),
    [
        ("0.5 point: the sign", 0.5),
        ("0,5 point\u00a0: the sign", 0.5),
        ("0,5\u00a0pt : the sign", 0.5),
        ("2 Points: the sign", 2),
        ("1 mark: the sign", 1),
        (".5 points: the sign", 0.5),
        ("½ point: the sign", 0.5),
        ("1/2 point: the sign", 0.5),
        ("1½ points: the sign", 1.5),
        ("½: the sign", 0.5),
        ("0.5: the sign", 0.5),
        ("+1: the sign", 1),
        ("Half a point: the sign", 0.5),
        ("Un demi-point : the sign", 0.5),
        ("One point: the sign", 1),
        ("**1 point:** the sign", 1),
        ("**1 point**: the sign", 1),
        ("1 point - the sign", 1),
        ("1pt the sign", 1),
        ("(1 pt) the sign", 1),
        ("[2 pts] the sign", 2),
        ("(½) the sign", 0.5),
        ("the sign (1 pt)", 1),
        ("the sign (0,5 point).", 0.5),
        ("the sign (½)", 0.5),
        ("the sign : 1 point", 1),
        ("1 point for the sign", 1),
        ("- 0.5 point: the sign", 0.5),
        ("* (1 pt) the sign", 1),
        ("2. the sign (1 pt)", 1),
        ("a) 1 point: the sign", 1),
        ("0 points: the sign", 0),
        ("-0.5 point: the sign", -0.5),
        ("− 0,5 point : the sign", -0.5),
        ("-0.5: the sign", -0.5),
        ("- -0.5: the sign", -0.5),
        ("-0,5 pour the sign", -0.5),
        ("the sign (-1 pt)", -1),
    ],
)
def test_each_way_to_write_points(scheme, points):
    assert read(scheme) == [(points, "The sign")]


@pytest.mark.parametrize(
    "scheme",
    [
        "1 point: terms\n\n0.5 point: mean",
        "1 point: terms\r\n0.5 point: mean\r\n",
        "1 point: terms; 0.5 point: mean",
        "1 point : terms, 0,5 point : mean",
        "Look at the plot first. 1 point: terms; 0.5 point: mean",
        "Give:\n- 1 point: terms\n- 0.5 point: mean\n- anything else earns nothing",
        "(1 pt) terms\n(½ pt) mean",
        "(1 pt) terms; (½ pt) mean",
        "terms (1 pt)\nmean (0.5 pt)",
        "terms (1 pt), mean (0.5 pt).",
        "1. terms (1 pt)\n2. mean (0.5 pt)\n\nTotal: 1.5 points",
        "1.5 points: the proof\n- 1 point: terms\n- 0.5 point: mean",
        "- the proof (1.5 pts)\n  - terms (1 pt)\n  - mean (0.5 pt)",
        "Part 1 (1.5 points)\n\n1 point: terms\n\n0.5 point: mean",
        "1.5 points: 1 point for terms, 0.5 point for mean",
        "1 point for terms; half a point for mean",
        "1 point: terms\n0.5 point: mean\n1 point each for anything more",
        "1 point: terms\n\n0.5 point: mean\n\n0.5 point for a right method",
        "1 point: terms\n- 0.5 point: a slip of sign\n0.5 point: mean",
    ],
)
def test_each_way_to_list_items(scheme):
    assert read(scheme) == [(1, "Terms"), (0.5, "Mean")]


@pytest.mark.parametrize(
    "scheme",
    [
        "",
        "2 points define a line.",
        "The line goes through 2 points: A and B.",
        "One point for each absolute value.",
        "0,5 point par valeur absolue.",
        "1 point each: the sign, the factor.",
        "1 point, each: the sign, the factor.",
        "1 pt per step",
        "1: the sign\n2: the factor",
        "-1 is the prediction at the origin.",
        "The result alone, with no working, earns 0.5.",
        "Half a point for the result alone.",
        "The threshold is in the middle (0.5).",
        "At most 2 points: be strict.",
        "Total: 3 points",
        "1 point:",
        "Expect `x. 1 point: y`, or $a. 1 point: b$.",
        "```\n1 point: a comment in code\n\n2 points: another\n```",
    ],
)
def test_a_number_that_is_no_item(scheme):
    assert read(scheme) == []


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("each term\nis at least 0.", "Each term is at least 0."),
        (f"{LONG}\n0: it is rejected.", f"T{LONG[1:]} 0: it is rejected."),
        (f"{LONG}\n-1 for a blank.", f"T{LONG[1:]} -1 for a blank."),
        ("any of\n- holes\n- strokes", "Any of - holes - strokes"),
        ("it is 0. So is the mean.", "It is 0. So is the mean."),
        ("it is concave. Also accept: a table.", "It is concave."),
        ("elle est concave. La moitié pour un tableau.", "Elle est concave."),
        ("the value (half) and the ends (half).", "The value and the ends."),
        ("$a_1$ and `b`, then $a_1$", "$a_1$ and `b`, then $a_1$"),
        ("it is in the middle (0.5).", "It is in the middle (0.5)."),
        ("$p = 1/2$", "$p = 1/2$"),
        ("l’écart est nul", "L’écart est nul"),
        ("à droite", "À droite"),
        ("a mean", "A mean"),
        ("a = b", "a = b"),
        ("p is 1", "p is 1"),
        ("dL/dz is 0", "dL/dz is 0"),
        ("ln is increasing", "ln is increasing"),
        ("η only scales w", "η only scales w"),
        ("np.mean is used", "np.mean is used"),
    ],
)
def test_the_text_that_a_student_reads(typed, text):
    assert read(f"1 point: {typed}") == [(1, text)]


def test_a_label_stays_with_its_item():
    assert read("1 point, test_infer: the sum.") == [(1, "`test_infer`: the sum.")]


def test_a_sum_stays_between_0_and_the_maximum():
    def given(*points):
        return [Criterion("", one, "", is_given=True) for one in points] + [Criterion("", 9, "")]

    assert [sum_of(given(*some), 1) for some in [(0.1, 0.2), (1, 1), (0.5, -1)]] == [0.3, 1, 0]


def schemes_in(notebooks):
    """The scheme and the points of each written question."""
    found = {}
    for name, text in notebooks.items():
        cells = json.loads(text)["cells"]
        for cell, below in zip(cells, cells[1:], strict=False):
            for part in split_regions("".join(cell["source"])):
                if isinstance(part, Region) and part.kind == SCHEME:
                    tags = below["metadata"]["nbgrader"]
                    found[name, tags["grade_id"]] = "\n".join(part.lines), tags["points"]
    assert len(found) == 27
    return found


def points_in(schemes):
    return {place: [points for points, _ in read(text)] for place, (text, _) in schemes.items()}


@pytest.fixture(scope="module")
def editions():
    paths = {path.stem: path for path in ROOT.glob("source/*/*.ipynb")}
    french = {one.path.stem: one.translator() for one in course_catalogues()}
    return {
        "en": schemes_in({name: path.read_text("utf-8") for name, path in paths.items()}),
        "fr": schemes_in({name: translate_file(p, french[name]) for name, p in paths.items()}),
    }


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_question_has_a_rubric_that_adds_up(editions, language):
    for place, (scheme, maximum) in editions[language].items():
        earning = [points for points, _ in read(scheme) if points]
        assert len(earning) <= 4 and sum(earning) == maximum, place
        typed = re.findall(r"(?m)^[\d.,]+ points?\s?: (.*)", scheme)
        assert [text for _, text in read(scheme)] == typed, place
        for text in typed:
            assert not re.search(r"(?i)\b(accept(er)?|student|étudiant|half|moitié)\b", text)
            assert not re.search(r"[$\\]", markdown(text)), text


def test_both_languages_give_the_same_points(editions):
    assert points_in(editions["en"]) == points_in(editions["fr"])
    for place, (scheme, _) in editions["en"].items():
        assert not set(read(scheme)) & set(read(editions["fr"][place][0]))


def first_release(language):
    with zipfile.ZipFile(ROOT / "course_lib" / "edition" / "bases" / f"{language}.zip") as base:
        names = [name for name in base.namelist() if re.fullmatch(r"source/.*\.ipynb", name)]
        return schemes_in({Path(name).stem: base.read(name) for name in names})


def test_the_first_releases_schemes_give_a_whole_rubric_or_none():
    english, french = first_release("en"), first_release("fr")
    points = points_in(english)
    assert points == points_in(french)
    short = {place: some for place, some in points.items() if sum(some) != english[place][1]}
    assert short == {("tp1-images", "errors"): []}
    for scheme, _ in [*english.values(), *french.values()]:
        for _, text in read(scheme):
            assert not re.search(r"(?i)\b(accept(er)?|half|moitié|demi-point|refuser)\b", text)

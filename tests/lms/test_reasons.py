"""A marker's items and comments, on their way to the feedback, Moodle's sheet and the report."""

import csv
import html
import io
import re

import pytest
from bs4 import BeautifulSoup
from courses import page
from records import record_by_hand, release_by_hand

from course_lib.assessment.records import Criterion
from course_lib.gradebook.by_hand import Marking, give
from course_lib.gradebook.closing import set_closed
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import released
from course_lib.gradebook.status import standings
from course_lib.lms.collect import collect
from course_lib.lms.export import export
from course_lib.reports.class_report import class_page
from course_lib.reports.feedback import write_feedback

RUBRIC = (
    Criterion("1", 1.5, "Each term $x_i$ is **positive**."),
    Criterion("2", 0.5, "So is the mean."),
    Criterion("3", 0, "An example is no proof."),
    Criterion("4", -0.5, "A sign has slipped."),
)
FIRST, SECOND = "Each term x i is positive .", "So is the mean."
TO_COME = "once the assignment is closed"
ATTACK = '=1+1 <script>alert(1)</script> <img src=x> &lt;b&gt; a<b, "c";\n2*p*q'


class Marked:
    """Three hand-ins from a real Moodle, whose proof is worth 2 of 20."""

    def __init__(self, course, real, make_sheet, site="en"):
        self.course, self.real, self.make_sheet, self.site = course, real, make_sheet, site
        release_by_hand(course, "losses", test_all=18, proof=2)
        self.hand_in((11, 12, 13))
        self.owners = sorted(id for id, one in self.standings().items() if one.is_owner)
        self.first = self.owners[0]

    def hand_in(self, contents):
        archive = self.real.zip(self.site, contents)
        collect(self.course, "losses", archive, self.real.sheet(self.site))
        record_by_hand(self.course, "losses", {"test_all": 10, "proof": None})

    def standings(self):
        with open_gradebook(self.course) as book:
            return standings(book, released(book, "losses"))

    def give(self, items="", points=None, comment="", state="marked", who=0, rubric=RUBRIC):
        marking = Marking(state, tuple(items), points, comment)
        with open_gradebook(self.course) as book:
            place, owner = ("losses", "proof"), self.owners[who]
            give(book, released(book, "losses"), owner, place, marking, rubric, "Marguerite")

    def close(self):
        with open_gradebook(self.course) as book, book.transaction():
            set_closed(book, "losses", True)

    def feedback(self):
        with open_gradebook(self.course) as book:
            assignment = released(book, "losses")
            write_feedback(self.course, assignment, standings(book, assignment).values())
        return BeautifulSoup(page(self.course, self.first), "html.parser")

    def report(self):
        return BeautifulSoup(class_page("losses", [*self.standings().values()]), "html.parser")

    def table(self):
        return cells(self.real.sheet(self.site).read_text("utf-8-sig"))

    def exported(self, table, **options):
        text, out = io.StringIO(), self.course.root / "out.csv"
        csv.writer(text).writerows(table)
        sheet = self.make_sheet(text.getvalue())
        self.said = "\n".join(export(self.course, "losses", out, sheet, **options))
        return cells(out.read_text("utf-8-sig"))

    def cell(self, before="", **options):
        """The first student's comment, from a sheet in which it was `before`."""
        table, name = self.table(), self.standings()[self.first].person.name
        (line,) = (n for n, row in enumerate(table) if name in row)
        table[line][-1] = before
        return self.exported(table, **options)[line][-1]


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def texts(soup, selector):
    return [" ".join(element.get_text(" ").split()) for element in soup.select(selector)]


def downloaded(stored):
    """What Moodle's worksheet has for a comment that it stores."""
    return html.unescape(re.sub(r"<[^\s>][^>]*>", "", re.sub(r"</p>|\n|\r", "   ", stored)))


@pytest.fixture
def of_site(course, real, make_sheet):
    return lambda site: Marked(course, real, make_sheet, site)


@pytest.fixture
def marked(of_site):
    return of_site("en")


# The feedback


def test_what_an_answer_lacks_waits_for_closing(marked):
    marked.give("134", comment="See *lesson 2*.")
    given = [f"✓ {FIRST} +1.5", "• An example is no proof.", "✗ A sign has slipped. −0.5"]
    before = marked.feedback()
    assert texts(before, ".rubric li") == given
    assert before.select(".rubric math") and texts(before, ".rubric ~ .box em") == ["lesson 2"]
    assert TO_COME in before.text and SECOND not in str(before)
    marked.close()
    after = marked.feedback()
    assert texts(after, ".rubric li") == [*given, f"✗ Missing: {SECOND}"]
    assert TO_COME not in after.text and "Marguerite" not in str(after)


def test_an_answer_with_no_item_lacks_them_all(marked):
    marked.give()
    assert TO_COME in marked.feedback().text
    marked.close()
    assert texts(marked.feedback(), ".rubric li") == [f"✗ Missing: {t}" for t in (FIRST, SECOND)]


@pytest.mark.parametrize(
    ("items", "points", "shown"),
    [
        ("1", 2, [f"✓ {FIRST}"]),
        ("1", 1.75, [f"✓ {FIRST}", f"✗ Missing or incomplete: {SECOND}"]),
        ("1", 1.5, [f"✓ {FIRST} +1.5", f"✗ Missing: {SECOND}"]),
        ("3", 1, ["• An example is no proof."]),
        ("", 1, []),
    ],
)
def test_a_free_mark_is_never_contradicted(marked, items, points, shown):
    marked.give(items, points)
    marked.close()
    assert texts(marked.feedback(), ".rubric li") == shown
    assert ("+1.5" in marked.cell()) == (points == 1.5)


def test_a_sum_that_was_cut_at_0_shows_no_points(marked):
    marked.give("4")
    assert texts(marked.feedback(), ".rubric li") == ["✗ A sign has slipped."]


@pytest.mark.parametrize("then", ["flagged", "changed", "flagged and changed", "corrected"])
def test_nothing_shows_of_a_mark_that_does_not_count(marked, then):
    marked.give("1", comment="Copied?")
    marked.close()
    assert "Copied?" in marked.feedback().text and "Copied?" in marked.cell()
    if "flagged" in then:
        marked.give("1", comment="Copied?", state="flagged")
    if "changed" in then:
        marked.hand_in((21, 22, 23))
    if then == "corrected":
        release_by_hand(marked.course, "losses", test_all=17, proof=2)
    assert not re.search("Copied|positive|the mean", str(marked.feedback()))
    assert marked.cell(provisional=True) == ""
    assert not marked.report().select("#rubrics")


def test_a_markers_text_stays_text(marked):
    marked.give("1", comment=ATTACK, rubric=(Criterion("1", 2, ATTACK),))
    cell = marked.cell()
    assert cell.startswith("<p>")
    for soup in (marked.feedback(), marked.report(), BeautifulSoup(cell, "html.parser")):
        assert not soup.select("script, img")
        assert "<script>alert(1)</script>" in soup.text and "2*p*q" in soup.text


def test_in_french(course, of_site):
    (course.root / "language.txt").write_text("fr")
    marked = of_site("fr")
    marked.give("1")
    assert "une fois le TP clos" in marked.feedback().text
    marked.close()
    assert texts(marked.feedback(), ".rubric li") == [f"✓ {FIRST} +1,5", f"✗ Manquant : {SECOND}"]
    assert re.search(r"Commentaires sur vos réponses.*\(1,5 / 2\).*\(\+1,5\)", marked.cell())


# Moodle's comment column


def test_the_cell_has_what_was_given_and_never_what_was_not(marked):
    marked.give("13", comment="Why?\n\nSee `$a$`.")
    marked.close()
    assert re.sub("#[0-9a-f]{6}", "#", marked.cell()) == (
        "<p>[#] Comments on your answers</p><p><b>proof</b> (1.5 / 2)<br> "
        r"✓ Each term \(x_i\) is **positive**. (+1.5)<br> • An example is no proof.<br> "
        "Why?<br> See `$a$`.</p><p>[/#]</p>"
    )
    assert "Wrote 1 comment." in marked.said


@pytest.mark.parametrize("through", [downloaded, str])
def test_exporting_again_replaces_our_part_and_keeps_the_teachers(marked, through):
    marked.give("1", comment=ATTACK)
    first = marked.cell("See me: is x<y & y>z?")
    assert first.startswith("<p>See me: is x&lt;y &amp; y&gt;z?</p><p>[#")
    assert marked.cell(through(first)) == first
    marked.give("2")
    second = marked.cell(through(f"{first}<p>On Monday.</p>"))
    assert downloaded(second).startswith("See me: is x<y & y>z?   On Monday.   [#")
    assert second.count("[#") == 1 and SECOND in second and "positive" not in second
    marked.give(points=1)
    assert downloaded(marked.cell(through(second))) == "See me: is x<y & y>z?   On Monday.   "


@pytest.mark.parametrize("through", [downloaded, str])
def test_what_a_teacher_typed_inside_our_part_is_kept(marked, through):
    marked.give("2")
    edited = through(marked.cell().replace(SECOND, f"{SECOND} Браво"))
    assert marked.cell(edited) == edited
    marked.give("1")
    both = marked.cell(edited)
    assert "Браво" in both and "positive" in both and "edited in Moodle" in marked.said
    assert marked.cell(through(both)).count("[#") == 2


def test_other_cells_are_left_as_they_were(marked):
    for who, marking in enumerate([{"points": 1}, {"state": "none", "comment": "Hm."}]):
        marked.give(who=who, **marking)
    marked.give("1", who=2)
    table = marked.table()
    for row in table[1:]:
        row[-1] = " <b>Mine</b>\n& more "
    locked = marked.standings()[marked.owners[2]].person.name
    next(row for row in table if locked in row)[6] = "No"
    assert [row[-1] for row in marked.exported(table)] == [row[-1] for row in table]
    assert "comment" not in marked.said


def test_a_sheet_with_no_such_column_gets_none(marked):
    marked.give("1")
    table = [row[:-1] for row in marked.table()]
    assert {len(row) for row in marked.exported(table)} == {len(table[0])}
    assert "positive" not in (marked.course.root / "out.csv").read_text("utf-8")


def test_a_line_may_end_before_its_empty_comment(marked):
    marked.give("1")
    header, *rows = marked.table()
    (row,) = (r for r in marked.exported([header, *(r[:-1] for r in rows)]) if "positive" in r[-1])
    assert len(row) == len(header)


# The report


def test_the_report_counts_each_item_among_those_marked_with_the_rubric(marked):
    marked.give("13", who=0)
    marked.give("12", who=1)
    marked.give(points=1, who=2)
    report = marked.report()
    assert texts(report, "#rubric-1 > p") == ["Question proof · 2 hand-ins marked with the rubric"]
    assert texts(report, "#rubric-1 tr") == [
        f"+1.5 {FIRST} 2 of 2",
        f"+0.5 {SECOND} 1 of 2",
        "remark An example is no proof. 1 of 2",
        "−0.5 A sign has slipped. 0 of 2",
    ]
    assert texts(report, ".agenda li") == [f"33% proof : missing from answers {SECOND}"]


def test_a_team_counts_once_and_each_member_gets_its_comment(of_site):
    marked = of_site("team")
    marked.give("1")
    assert texts(marked.report(), "#rubric-1 tr")[0].endswith("1 of 1")
    told = [row[4] for row in marked.exported(marked.table()) if "positive" in row[-1]]
    assert told == ["R&D", "R&D"]

"""What a lesson's cells become."""

import pytest
from nbformat.v4 import new_output
from site_courses import code, coded, html_of, page_from, png, text, write_lesson

from course_lib.folder import CourseError
from course_lib.site.boilerplate import worth_showing
from course_lib.site.lesson_text import Reader
from course_lib.site.lessons import lessons_of


def showing(data, source="show()"):
    return code(source, outputs=[new_output("display_data", data)])


def test_lessons_go_by_number_under_safe_and_distinct_names(own):
    for name in ("10-b", "9 Forêts #1", "9 forets 1", "draft"):
        write_lesson(own, name, "Text.")
    assert [one.name for one in lessons_of(own)] == ["9-forets-1", "9-forets-1-2", "10-b"]


def test_a_lesson_with_no_title_is_named_after_its_file(own):
    page, _ = page_from(own, "## Roots", name="12-forêts_aléatoires")
    assert page.title == "Forêts aléatoires"


def test_no_lesson_and_a_broken_one_are_refused(own):
    with pytest.raises(CourseError, match="There is no lesson"):
        lessons_of(own)
    (own.lessons / "01-a.ipynb").write_text("{")
    with pytest.raises(CourseError, match="01-a.ipynb is not a readable notebook"):
        lessons_of(own)


@pytest.mark.parametrize(
    "cell",
    [
        code("def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"),
        text("=== BEGIN MARK SCHEME ===\nSay 1.\n=== END MARK SCHEME ==="),
        text("Because it is.", metadata={"nbgrader": {"solution": True}}),
    ],
)
def test_an_assignment_among_the_lessons_is_refused(own, cell):
    write_lesson(own, "01-copy", "# A lab", cell)
    with pytest.raises(CourseError, match="cell 2 .* is an assignment's answer"):
        lessons_of(own)


def test_links_lead_to_lessons_and_to_their_files_and_to_nothing_else(own):
    write_lesson(own, "02 été", "# Summer")
    (own.lessons / "data/a b.csv").write_text("1")
    (own.lessons / "leak.py").symlink_to(own.source / "lab/solution.py")
    page, addresses = page_from(
        own,
        "[next](02%20%C3%A9t%C3%A9.ipynb#The-End) [data](<data/a b.csv>) [web](https://example.org)"
        " [lab](../release/lab/lab.ipynb) [key](../source/lab/solution.py) [leak](leak.py)"
        f" [config](../nbgrader_config.py) ![p]({own.source}/lab/solution.py)",
    )
    links = [link["href"] for link in html_of(page).select("a")]
    assert links == ["02-ete.html#the-end", "files/data/a%20b.csv", "https://example.org"]
    assert "lab key leak config" in html_of(page).text
    assert addresses.files == {"files/data/a b.csv": b"1"}
    assert len(addresses.remarks) == 3


def test_pictures_are_copied_however_they_were_put_in(own):
    (own.lessons / "forêt.png").write_bytes(png(1, 1))
    source = (
        '![a](forêt.png) <img src="attachment:my%20pic.png" width="90"> '
        f"![c](data:image/png;base64,{coded(png(3, 3))}) <svg><circle r='1'/></svg>"
    )
    attached = {"my pic.png": {"image/png": coded(png(2, 2))}}
    page, addresses = page_from(own, text(source, attachments=attached))
    assert [picture["alt"] for picture in html_of(page)("img")] == ["a", "Figure", "c", "Figure"]
    assert [*addresses.files.values()][:3] == [png(1, 1), png(2, 2), png(3, 3)]


def test_nothing_in_a_page_runs_or_comes_from_the_web(own):
    page, addresses = page_from(
        own,
        '![cat](https://example.org/c.png) <iframe src="//example.org/v"></iframe>\n\n'
        '<link href="https://example.org/s.css"><script>alert(1)</script>'
        '<p style="background:url(https://example.org/b.png)" onclick="f()">Hello</p>',
    )
    assert html_of(page).select("img, iframe, link, script, [onclick]") == []
    assert "url(" not in str(html_of(page))
    assert [link.text for link in html_of(page)("a")] == ["cat", "//example.org/v"]
    assert len(addresses.remarks) == 2


@pytest.mark.parametrize(
    ("source", "formulas", "words"),
    [
        ("$a_1 * b_2$ and $c * d$", 2, "and"),
        ("`$a` and `$b`, \\$3 or \\$4", 0, "$a and $b, $3 or $4"),
        ("```sh\necho $A $B\n```", 0, "echo $A $B"),
        ("| x |\n|--|\n| $|w|$ |", 1, "x"),
        ('<div class="alert">$x < 1$ holds</div>', 1, "holds"),
        ("$$\na\n- b\n$$", 1, "a−b"),
        ("\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}", 1, "b=2"),
        ("$\\newcommand{\\R}{\\mathbb{R}}$ Let $x \\in \\R$", 1, "x∈ℝ"),
    ],
)
def test_formulas_are_found_as_jupyter_finds_them(source, formulas, words):
    page = Reader().read(source)
    assert len(page("math")) == formulas
    assert words in page.text


@pytest.mark.parametrize(
    ("source", "moves", "shown"),
    [
        ('import sys\n\nsys.path.insert(0, "..")  # the toolbox', False, ""),
        ("%matplotlib inline\nfrom a import (\n    b,\n)\n\n%time b(1)", False, "%time b(1)"),
        ("import a; a.f()", False, "import a; a.f()"),
        ("# Run me.\nfrom a import explore\n\nexplore()", True, ""),
        ("def f(x):\n    import a\n\ninteract(f)", True, "def f(x):\n    import a\n\ninteract(f)"),
    ],
)
def test_boilerplate_does_not_show(source, moves, shown):
    assert worth_showing(source, moves) == shown


def test_outputs_show_in_their_best_form_that_needs_no_script(own):
    page, _ = page_from(
        own,
        code("f()", outputs=[new_output("stream", name="stderr", text="Warning")]),
        code("g()", outputs=[new_output("stream", name="stdout", text="1 %\r<b>done</b>\n")]),
        showing({"text/plain": "[<matplotlib.lines.Line2D at 0x7f>]"}),
        showing({"text/html": "<div><style>a{}</style><table><tr><td>7</td></tr></table></div>"}),
        showing({"text/html": "<style></style><input>Trust me", "text/plain": "Tree()"}),
        showing({"text/latex": "$x^2$", "text/plain": "x**2"}),
        showing({"text/html": "<script>plot()</script>", "text/plain": "Figure()"}),
    )
    shown = [part.text.strip() for part in html_of(page).select(".output, .still")]
    where = "To move this figure, run 01-own.ipynb in JupyterLab."
    assert shown == ["<b>done</b>", "7", "Tree()", "x2", where]


def test_tags_remove_or_fold_a_cell(own):
    cells = [showing({"text/plain": f"out{n}"}, f"in{n}") for n in range(4)]
    for cell, tag in zip(
        cells, "remove-cell remove-input remove-output hide-input".split(), strict=True
    ):
        cell.metadata.tags = [tag]
    html = html_of(page_from(own, *cells)[0])
    assert [part.text for part in html("pre")] == ["out1", "in2", "in3", "out3"]
    assert [part.text for part in html.select("details pre")] == ["in3"]

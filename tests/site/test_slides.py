"""How a lesson is dealt out to slides."""

import pytest
from nbformat.v4 import new_output
from site_courses import code, marked, page_from, soup, text

from course_lib.site.cutting import fits, sentences
from course_lib.site.lesson_text import element
from course_lib.site.slides import slides_of

SENTENCE = "A tree asks one question at each node, and goes left or right. "


def slides(course, *cells):
    return slides_of(page_from(course, *cells)[0])


def html(slide):
    return soup("".join(map(str, slide.parts)))


def words(slide):
    return " ".join(html(slide).get_text(" ").split())


@pytest.mark.parametrize(
    ("paragraph", "count"),
    [
        ("It is 0.5 here. Is it <b>so</b>? <i>Yes</i>, it is.", 3),
        ("Take a tree, e.g. An oak. Then ask Dr. Smith about it.", 2),
        ('He said "Stop it now. Go home." Then he left us.', 2),
        ("Il dit «\u00a0c’est un chat.\u00a0» Est-ce bien vrai\u00a0? À vous de voir.", 3),
    ],
)
def test_a_paragraph_is_cut_between_its_sentences(paragraph, count):
    whole = element(f"<p>{paragraph}</p>")
    assert len(sentences(whole)) == count
    assert " ".join(one.text for one in sentences(whole)) == whole.text


def test_each_idea_has_a_slide_under_its_heading(own):
    made = slides(own, f"# Trees\n\n## Roots (4 min)\n\n{SENTENCE * 4}\n\nTwo kinds:\n\n- a\n- b")
    assert [(one.title, one.aside) for one in made] == [("Roots", "4 min"), ("Roots", "")]
    assert words(made[1]) == "Two kinds: a b"


@pytest.mark.parametrize(
    "cell",
    [
        text(" ".join(f"This is the sentence n{n}x." for n in range(60))),
        text(" ".join(f"a long n{n}x" for n in range(60)) + " word" * 400),
        text("\n".join(f"1. Item n{n}x" for n in range(60))),
        text("| head |\n|--|\n" + "\n".join(f"| n{n}x |" for n in range(60))),
        text("\n>\n".join(f"> Quoted n{n}x" for n in range(60))),
        code('"""\n' + "\n".join(f"n{n}x" for n in range(60)) + '\n"""'),
    ],
    ids="paragraph sentence list table quotation code".split(),
)
def test_what_is_long_is_cut_and_nothing_is_lost(own, cell):
    made = slides(own, cell)
    assert len(made) > 2
    assert all(fits(one.parts) for one in made)
    found = [word.strip(".") for one in made for word in words(one).split() if word[0] == "n"]
    assert found == [f"n{n}x" for n in range(60)]
    if html(made[0]).table:
        assert all(words(one).startswith("head") for one in made)
    if html(made[0]).ol:
        assert int(html(made[1]).ol["start"]) == len(html(made[0])("li")) + 1


def test_a_wide_table_is_cut_between_columns_and_keeps_its_first(own):
    row = "| name | " + " | ".join(f"column_{n}" for n in range(12)) + " |\n"
    (slide,) = slides(own, row + "|--" * 13 + "|\n" + row)
    first, second = (table.get_text(" ") for table in html(slide)("table"))
    assert first.split() == ["name", *(f"column_{n}" for n in range(6))] * 2
    assert second.split() == ["name", *(f"column_{n}" for n in range(6, 12))] * 2


def test_a_result_waits_for_a_key_and_stays_beside_what_is_said_of_it(own):
    cell = code("print(6 * 7)", outputs=[new_output("stream", name="stdout", text="42")])
    first, second = slides(own, "Predict.", cell, SENTENCE * 4)
    assert [part.text for part in html(first).select(".fragment")] == ["42"]
    assert words(second).startswith("42 A tree")
    assert not html(second).select(".fragment")


def test_numbered_questions_meet_their_folded_answers(own):
    answers = "<details><summary>See</summary>\n\n1. Four.\n2. Nine.\n\nSo it grows.\n\n</details>"
    made = slides(own, "1. Two squared?\n2. Three squared?", answers)
    assert [*map(words, made)] == ["Two squared? Four.", "Three squared? Nine.", "So it grows."]
    assert html(made[0]).select_one(".fragment").text == "Four."


def test_jupyters_slide_types_are_honoured(own):
    made = slides(
        own,
        marked(text(f"## One\n\n{SENTENCE * 2}\n\n{SENTENCE * 2}"), "slide"),
        marked(text("Later."), "fragment"),
        marked(text("Not for the room."), "skip"),
        marked(text("Say this."), "notes"),
        marked(text("Below."), "subslide"),
        marked(text("## Same slide"), "-"),
    )
    assert [*map(words, made)] == [SENTENCE * 4 + "Later.", "Below. Same slide"]
    assert [part.text for part in html(made[0]).select(".fragment")] == ["Later."]
    assert [[part.text for part in one.notes] for one in made] == [["Say this."], []]

"""Every kind of practice question, answered in JupyterLab: wrongly, then rightly."""

from pathlib import Path

import pytest
from browser.explorers import suits_both_themes, tab_reaches_every_control
from lab import Lab
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
WAIT = 60_000


@pytest.fixture(scope="module")
def lab():
    with Lab(ROOT, theme="dark", patience=120) as lab:
        lab.open("notebooks/01-outputs-and-losses.ipynb", sidebar=True)
        lab.run("setup", "quiz")
        yield lab


def question(lab, text):
    return lab.page.locator(".course-question", has_text=text)


def says(block, *texts):
    for text in texts:
        expect(block.get_by_role("status")).to_contain_text(text, timeout=WAIT)


def test_the_key_is_out_of_sight(lab):
    expect(question(lab, "flooded pixel")).to_be_visible(timeout=WAIT)
    assert "right(" in lab.source("quiz")
    assert "right(" not in lab.cell("quiz").inner_text()


def test_one_choice(lab):
    block = question(lab, "flooded pixel")
    block.get_by_role("button", name="Detection").click()
    says(block, "Not quite", "not shaped like a box")
    block.get_by_role("button", name="Regression").click()
    says(block, "Not quite", "depth of the water")
    block.get_by_role("button", name="Segmentation").press("Space")
    says(block, "Right.", "a mask")


def test_a_number_with_a_point_or_a_comma(lab):
    block = question(lab, "off by 1 and by 2")
    field = block.get_by_label("Your answer")
    for typed, said in [("1.5", "Square each"), ("2,5", "Right."), ("two", "Type one number")]:
        field.fill(typed)
        field.press("Enter")
        says(block, said)
    field.fill("2.5")
    block.get_by_role("button", name="Check").click()
    says(block, "Right.")
    field.press("7")
    expect(block.get_by_text("Right.")).to_be_hidden()
    field.press("Backspace")
    expect(block.get_by_text("Right.")).to_be_visible()


def test_several(lab):
    block = question(lab, "covers half of an object")
    check = block.get_by_role("button", name="Check")
    block.get_by_label("some background").check()
    check.click()
    says(block, "Not quite", "the shared area does not", "not ticked yet")
    for label in ("some background", "more of the object", "all of the object"):
        block.get_by_label(label).press("Space")
    check.click()
    says(block, "Right.")
    block.get_by_label("some background").check()
    expect(block.get_by_role("status")).to_be_empty(timeout=WAIT)
    check.click()
    says(block, "Not quite")


def test_true_or_false_and_the_count(lab):
    block, score = question(lab, "very low loss"), lab.page.locator(".course-score")
    block.get_by_role("button", name="True").click()
    says(block, "Not quite")
    solved = lab.page.locator(".course-right").count()
    expect(score).to_contain_text(f"{solved} of 4")
    block.get_by_role("button", name="False").click()
    says(block, "Right.")
    expect(score).to_contain_text(f"{solved + 1} of 4", timeout=WAIT)
    expect(block.get_by_role("button", pressed=True)).to_have_text("False")


def test_the_answered_quiz_suits_everyone(lab):
    tab_reaches_every_control(lab.page.locator(".course-quiz"))
    suits_both_themes(lab)

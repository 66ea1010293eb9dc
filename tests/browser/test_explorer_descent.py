"""The explorer of gradient descent, moved in JupyterLab."""

import re
import shutil

import pytest
from browser.explorers import WAIT, Shown, run, suits_both_themes
from environments import CHECKOUT
from lab import PANEL, Lab
from playwright.sync_api import expect

UPHILL = """\
from course_lib.kit.explorers.descent import explore_descent

explore_descent(lambda targets, logits: 0.1 + 0 * logits)"""


FRENCH = """\
from course_lib.kit.explorers.descent import explore_descent
from course_lib.kit.i18n import speaking

with speaking("fr"):
    explore_descent()"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "notebooks").mkdir()
    shutil.copy(CHECKOUT / "notebooks/11-gradients.ipynb", root / "notebooks")
    (root / "course_lib").symlink_to(CHECKOUT / "course_lib")
    with Lab(root, patience=120) as lab:
        run(lab, "11-gradients")
        yield lab


def test_descent(lab):
    descent = Shown(lab, "descent")
    descent.says("Cross-entropy: bias -2.00, probability 0.119, slope -0.5808.")
    before = descent.pixels()
    descent.press("Steps", "ArrowRight")
    descent.says("Cross-entropy: bias -1.42")
    assert descent.pixels() != before
    descent.press("Learning rate", "ArrowRight")
    descent.says("Cross-entropy: bias -0.26")

    descent.button("Sure and wrong").click()
    descent.says("Cross-entropy: bias -8.00")
    descent.press("Steps", "ArrowRight", 2)
    descent.says("Cross-entropy: bias -6.60")
    descent.says("MSE: bias -8.00")
    descent.fits()
    suits_both_themes(lab)

    lab.set_source("descent-explorer", UPHILL)
    lab.run("descent-explorer")
    descent.says("slope -0.1220 (yours: 1.0000)")
    descent.press("Steps", "ArrowRight")
    descent.says("MSE: bias -3.00")

    lab.set_source("descent-explorer", UPHILL.replace("0 * logits", "typo"))
    lab.run("descent-explorer")
    expect(descent.box.get_by_role("alert")).to_contain_text("NameError", timeout=WAIT)
    assert lab.errors() == []


def test_a_french_slider_shows_and_reads_a_decimal_comma(lab):
    lab.set_source("descent-explorer", FRENCH)
    lab.run("descent-explorer")
    descent = Shown(lab, "descent")
    value = descent.box.get_by_role("textbox").nth(1)
    expect(value).to_have_text("−2,0", timeout=WAIT)
    for typed, key in [("2,5", "Enter"), ("1,5", "Tab")]:
        value.fill(typed)
        value.press(key)
        descent.says(re.compile(typed.replace(",", "[.,]") + "0"))
        expect(value).to_have_text(typed)
    handle = descent.box.get_by_role("slider").nth(1)
    handle.press("ArrowLeft")
    expect(value).to_have_text("1,0")
    expect(handle).to_have_attribute("aria-valuetext", "1,0")


def test_a_reopened_lesson_shows_stills_until_it_is_run(lab):
    lab.set_source("descent-explorer", UPHILL)
    lab.run("descent-explorer")
    lab.save()
    lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    lab.open("notebooks/11-gradients.ipynb")
    picture = lab.page.get_by_role("img", name="Steps made: 10")
    expect(picture).to_be_visible(timeout=WAIT)
    lost = lab.page.get_by_text("model not found")
    expect(lost).to_have_count(2, timeout=WAIT)
    assert not any(one.is_visible() for one in lost.all())
    assert "Run the cell" in lab.output("descent-explorer")
    expect(lab.cell("quiz").get_by_text("A weight is 2")).to_be_visible()
    suits_both_themes(lab, "[data-mime-type='application/javascript']")
    lab.run("setup", "descent-explorer")
    Shown(lab, "descent").says("bias -2.00")
    expect(picture).to_be_hidden()

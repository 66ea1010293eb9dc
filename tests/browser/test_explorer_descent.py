"""The explorer of gradient descent, moved in JupyterLab."""

from browser.explorers import WAIT, Shown, run
from environments import CHECKOUT
from lab import Lab
from playwright.sync_api import expect

UPHILL = """\
from course_lib.kit.explorers.descent import explore_descent

explore_descent(lambda targets, logits: 0.1 + 0 * logits)"""


def test_descent():
    with Lab(CHECKOUT, patience=120) as lab:
        run(lab, "11-gradients")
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

        lab.set_source("descent-explorer", UPHILL)
        lab.run("descent-explorer")
        descent.says("slope -0.1220 (yours: 1.0000)")
        descent.press("Steps", "ArrowRight")
        descent.says("MSE: bias -3.00")

        lab.set_source("descent-explorer", UPHILL.replace("0 * logits", "typo"))
        lab.run("descent-explorer")
        expect(descent.box.get_by_role("alert")).to_contain_text("NameError", timeout=WAIT)
        assert lab.errors() == []

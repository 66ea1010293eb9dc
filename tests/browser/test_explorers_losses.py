"""The explorers of lessons 1 to 4, moved in JupyterLab."""

import pytest
from browser.explorers import WAIT, Shown, run, suits_both_themes
from environments import CHECKOUT
from lab import Lab
from playwright.sync_api import expect

WATCH_HEIGHT = """box => {
    window.heights = new Set();
    const look = () => {
        window.heights.add(box.querySelector('.course-picture')?.offsetHeight);
        requestAnimationFrame(look);
    };
    look();
}"""


@pytest.fixture(scope="module")
def lab():
    with Lab(CHECKOUT, patience=120) as lab:
        yield lab


def test_mse_and_dice(lab):
    run(lab, "01-outputs-and-losses")
    mse = Shown(lab, "mse")
    mse.says("is 3.80")
    before = mse.pixels()
    mse.press("Estimate B", "ArrowLeft", 2)
    mse.says("4, 4, 9, 4, 1. Their mean, the MSE, is 4.40")
    assert mse.pixels() != before
    mse.button("One error of 10").press("Space")
    mse.says("is 20.00")
    expect(mse.slider("Estimate A")).to_have_attribute("aria-valuenow", "14.0")
    mse.fits()

    dice = Shown(lab, "dice")
    before = dice.pixels()
    dice.button("Rare object").click()
    dice.says("Dice is 1.000")
    dice.box.get_by_label("Masks").select_option(label="Both soft")
    dice.says("Dice is 0.6")
    dice.press("Estimate: radius", "ArrowLeft", 4)
    dice.says("Dice is 0.000, and pixel accuracy is 0.989")
    assert dice.pixels() != before
    dice.fits()
    suits_both_themes(lab)
    assert [url for url in lab.requests if url.startswith("http") and lab.url not in url] == []


def test_softmax_by_keyboard_alone(lab):
    run(lab, "02-softmax")
    softmax = Shown(lab, "softmax")
    softmax.says("cat 65.2 %")
    before = softmax.pixels()
    softmax.slider("Add to all").focus()
    for key in ["Tab", "Tab", *["ArrowLeft"] * 4]:  # Past the value that can be typed.
        lab.page.keyboard.press(key)
    softmax.says("cat 99.3 %")
    assert softmax.pixels() != before
    expect(softmax.slider("Temperature")).to_have_attribute("aria-valuetext", "0.2")
    expect(softmax.box.get_by_role("img", name="After softmax: cat 99.3 %")).to_be_visible()
    softmax.fits()
    suits_both_themes(lab)


def test_entropy_and_cross_entropy(lab):
    run(lab, "03-entropy")
    entropy = Shown(lab, "entropy")
    before = entropy.pixels()
    entropy.press("Orange marbles", "ArrowRight", 10)
    entropy.says("0.50, 0.50, 0.00. The entropy is 0.693")
    assert entropy.pixels() != before
    entropy.fits()

    cross = Shown(lab, "cross_entropy")
    before = cross.pixels()
    cross.box.evaluate(WATCH_HEIGHT)
    cross.slider("Estimate").hover()
    lab.page.mouse.down()
    lab.page.mouse.move(1270, cross.slider("Estimate").bounding_box()["y"], steps=40)
    lab.page.mouse.up()
    cross.says("The cross-entropy is 1.389")
    assert cross.pixels() != before
    (height,) = lab.page.evaluate("[...window.heights]")  # It never vanished during the drag.
    assert height > 200
    cross.fits()
    suits_both_themes(lab)


def test_floats(lab):
    run(lab, "04-stability")
    floats = Shown(lab, "floats")
    before = floats.pixels()
    floats.press("Add to all", "ArrowRight", 9)
    floats.says("Naive: probabilities nan, nan, nan")
    floats.says("Stable: probabilities 0.0351, 0.259, 0.705")
    assert floats.pixels() != before
    floats.box.get_by_label("Precision").select_option(label="float64")
    floats.says("The naive way gives finite numbers here")
    floats.fits()
    suits_both_themes(lab)


def test_a_function_that_fails_on_a_move_gives_a_message_then_recovers(lab):
    run(lab, "01-outputs-and-losses")
    lab.set_source(
        "mse-explorer",
        "def mse(reference, estimate):\n"
        "    while estimate[0] == 7:\n"
        "        pass\n"
        "    return 1 / float(estimate[0] - 6.5)\n"
        "explore_mse(mse)",
    )
    lab.run("mse-explorer")
    mse = Shown(lab, "mse")
    mse.says("Your mse returns -2.00")
    for message in ("ZeroDivisionError", "ran for too long"):
        mse.press("Estimate A", "ArrowRight")
        expect(mse.box.get_by_role("alert")).to_contain_text(message, timeout=WAIT)
    mse.press("Estimate A", "ArrowRight")
    mse.says("Your mse returns 1.00")
    expect(mse.box.get_by_role("alert")).to_be_empty()
    assert lab.errors() == []

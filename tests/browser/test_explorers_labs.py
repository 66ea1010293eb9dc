"""The explorers of lessons 5 to 9: moved, clicked and drawn on in JupyterLab."""

import pytest
from browser.explorers import WAIT, Shown, run, suits_both_themes
from environments import CHECKOUT
from lab import Lab
from playwright.sync_api import expect

# anywidget gives a widget two seconds to start. Here they are over at once.
SLOW_START = """() => {
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = ms => timeout(ms === 2000 ? 0 : ms);
}"""


@pytest.fixture(scope="module")
def lab():
    with Lab(CHECKOUT, patience=120) as lab:
        yield lab
        fetched = [url for url in lab.requests if url.startswith("http")]
        assert [url for url in fetched if not url.startswith(lab.url)] == []


def click(shown, column, row, cells):
    """Click the middle of one cell of the axes, counted from the top left."""
    area = shown.box.locator(".course-pointer")
    box = area.bounding_box()
    x, y = (column + 0.5) / cells * box["width"], (row + 0.5) / cells * box["height"]
    area.click(position={"x": x, "y": y})


def type_keys(area, *keys):
    for key in keys:
        area.press(key)


def test_digits(lab):
    run(lab, "05-images")
    digits = Shown(lab, "digits")
    digits.says("Image 7 has the label 3. Lit pixels: 143.")
    before = digits.pixels()
    digits.press("Threshold", "End")
    digits.says("Lit pixels: 0.")
    assert digits.pixels() != before
    click(digits, 20, 8, 28)
    digits.says("row 8, column 20 has the grey level 252.")
    type_keys(digits.box.locator(".course-pointer"), "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter")
    digits.says("row 7, column 18")
    digits.button("Same digit").click()
    digits.says("Image 10 has the label 3.")
    digits.press("Image number", "Home")
    digits.says("Image 0 has the label 5.")
    digits.fits()
    suits_both_themes(lab)


def test_perceptron(lab):
    run(lab, "06-perceptron")
    plane = Shown(lab, "perceptron")
    before = plane.pixels()
    plane.button("Step").click()
    plane.says("Update 1, in epoch 1, for the point (1.5, 0.5)")
    assert plane.pixels() != before
    plane.button("Play").click()
    expect(plane.button("Pause")).to_be_visible(timeout=WAIT)
    plane.says("Finished: epoch 3")
    expect(plane.button("Play")).to_be_visible(timeout=WAIT)
    plane.button("Back").click()
    plane.says("Update 8,")
    plane.button("Rewind").press("Enter")
    plane.says("Start: w = (0.5, -1, 1.5)")
    plane.fits()

    for preset, ending in [("AND", "epoch 10 "), ("OR", "epoch 7 "), ("XNOR", "Stopped")]:
        plane.box.get_by_role("combobox", name="Points").select_option(label=preset)
        plane.says("Start")
        plane.button("To the end").click()
        plane.says(ending)

    plane.button("Remove all points").click()
    click(plane, 8, 12, 13)
    plane.button("Step").click()
    plane.says("for the point (1, -1) of class +1")
    type_keys(plane.box.locator(".course-pointer"), *["ArrowUp"] * 8)
    for _ in ("a point of class +1", "then of class -1"):
        plane.box.locator(".course-pointer").press("Space")
        plane.says("Start")
        plane.press("Updates made", "ArrowRight")
        plane.says("Update 1,")
    plane.button("Step").click()
    plane.says("for the point (1, 1) of class -1")
    choice = plane.box.get_by_role("combobox", name="Points")
    choice.select_option(label="AND")
    plane.says("Start")
    click(plane, 0, 0, 13)
    expect(choice).to_have_value("Your own points (2)", timeout=WAIT)
    choice.select_option(label="Your own points")
    own = plane.box.get_by_role("img", name="+1 at (1, -1), and class −1 at (1, 1).")
    expect(own).to_be_visible(timeout=WAIT)
    suits_both_themes(lab)


def test_training(lab):
    run(lab, "07-validation")
    training = Shown(lab, "training")
    before = training.pixels()
    training.press("Epochs", "End")
    training.says("Validation errors: 55 of 1000")
    assert training.pixels() != before
    training.press("Training images Na", "ArrowLeft")
    training.says("Validation errors: 71 of 1000")
    training.press("Learning rate", "ArrowLeft")
    training.says("Validation errors: 150 of 1000")
    training.fits()
    suits_both_themes(lab)


def test_drawing_and_several_classes(lab):
    lab.open("notebooks/08-several-classes.ipynb", sidebar=True)
    lab.page.evaluate(SLOW_START)
    lab.run_all()
    assert lab.errors() == []
    drawing = Shown(lab, "drawing")
    drawing.says("The pad is empty")
    pad = drawing.box.locator(".course-pad")
    empty, before = pad.screenshot(), drawing.pixels()
    box = pad.bounding_box()
    for index, (x, y) in enumerate([(0.1, 0.1), (0.4, 0.1), (0.22, 0.5)]):
        lab.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=12)
        if index == 0:
            lab.page.mouse.down()
    lab.page.mouse.up()
    drawing.says("The model reads 7 (9")
    assert pad.screenshot() != empty and drawing.pixels() != before
    drawing.box.get_by_label("Centre and scale").uncheck()
    expect(drawing.box.get_by_role("status")).not_to_contain_text("reads 7 (9", timeout=WAIT)
    drawing.box.get_by_label("Centre and scale").check()
    drawing.button("Clear").click()
    drawing.says("The pad is empty")
    assert pad.screenshot() == empty
    type_keys(pad, "Space", *["ArrowDown"] * 6, "Space")
    drawing.says("The model reads 1")
    drawing.button("Try an MNIST digit").click()
    drawing.says("An MNIST digit, with the label 3.")
    drawing.fits()

    training = Shown(lab, "training")
    training.press("Epochs", "End")
    training.says("Validation errors: 123 of 1000")
    suits_both_themes(lab)


def test_confusion(lab):
    run(lab, "09-metrics")
    matrix = Shown(lab, "confusion")
    before = matrix.pixels()
    click(matrix, 4, 9, 10)
    matrix.says("Images of the digit 4 read as 9: 23.")
    assert matrix.pixels() != before
    matrix.press("Predicted", "Home")
    matrix.says("Images of the digit 4 read as 0: 0.")
    matrix.fits()
    suits_both_themes(lab)

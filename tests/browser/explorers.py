"""Run a lesson in JupyterLab, and work the explorers on its page."""

from browser.accessibility import violations
from playwright.sync_api import expect

WAIT = 60_000
OURS = ".course-explorer, .course-quiz"
# Where the focus is, and whether a ring shows it.
FOCUS = """box => box.contains(document.activeElement)
    && [getComputedStyle(document.activeElement).outlineStyle]"""


def run(lab, lesson):
    lab.open(f"notebooks/{lesson}.ipynb", sidebar=True)
    lab.run_all()
    assert lab.errors() == []


def suits_both_themes(lab, within=OURS):
    """axe finds nothing in this theme, nor in the other, which is left on."""
    assert violations(lab.page, within) == []
    is_light = lab.page.locator("body").get_attribute("data-jp-theme-light") == "true"
    lab.page.evaluate(
        "theme => window.jupyterapp.commands.execute('apputils:change-theme', {theme})",
        "JupyterLab Dark" if is_light else "JupyterLab Light",
    )
    expect(lab.page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(not is_light).lower(), timeout=WAIT
    )
    lab.page.wait_for_selector("#jupyterlab-splash", state="detached")
    assert violations(lab.page, within) == []


def tab_reaches_every_control(box):
    controls = box.locator(":is([tabindex='0'], button, input, select, [role=textbox]):visible")
    controls.first.focus()
    for key in ("Tab", "Shift+Tab"):
        box.page.keyboard.press(key)
    for _ in range(controls.count()):
        assert box.evaluate(FOCUS) == ["solid"]
        box.page.keyboard.press("Tab")
    assert not box.evaluate(FOCUS)


class Shown:
    """One explorer on the page."""

    def __init__(self, lab, name):
        self.page = lab.page
        self.box = lab.page.locator(f".course-explorer-{name}")
        expect(self.box).to_have_count(1, timeout=WAIT)
        self.picture = self.box.locator(".course-picture")

    def slider(self, label):
        return self.box.locator(".widget-slider", has_text=label).get_by_role("slider")

    def press(self, label, key, times=1):
        for _ in range(times):
            self.slider(label).press(key)

    def button(self, label):
        return self.box.get_by_role("button", name=label)

    def says(self, text):
        expect(self.box.get_by_role("status")).to_contain_text(text, timeout=WAIT)

    def pixels(self):
        return self.picture.screenshot()

    def fits(self):
        """Nothing sticks out, and no label is cut off, beside the file browser. Tab works."""
        box = self.box.bounding_box()
        assert box["x"] + box["width"] <= self.page.viewport_size["width"]
        for part in [self.box, *self.box.locator(".widget-label, button").all()]:
            assert part.evaluate("node => node.scrollWidth <= node.clientWidth + 1")
        tab_reaches_every_control(self.box)

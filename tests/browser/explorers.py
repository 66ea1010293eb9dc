"""Run a lesson in JupyterLab, and work the explorers on its page."""

from playwright.sync_api import expect

WAIT = 60_000


def run(lab, lesson):
    lab.open(f"notebooks/{lesson}.ipynb", sidebar=True)
    lab.run_all()
    assert lab.errors() == []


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
        """Nothing sticks out, and no label is cut off, beside the file browser."""
        box = self.box.bounding_box()
        assert box["x"] + box["width"] <= self.page.viewport_size["width"]
        for part in [self.box, *self.box.locator(".widget-label, button").all()]:
            assert part.evaluate("node => node.scrollWidth <= node.clientWidth + 1")

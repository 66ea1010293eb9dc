"""The explorer of k-means, clicked and stepped in JupyterLab."""

import re

from browser.explorers import WAIT, Shown, run, suits_both_themes
from environments import CHECKOUT
from lab import Lab
from playwright.sync_api import expect

STUCK = """\
from course_lib.kit.explorers.kmeans import explore_kmeans

explore_kmeans(lambda data, centres: [0] * len(data), lambda data, assignments, centres: centres)"""


def test_kmeans():
    with Lab(CHECKOUT, patience=120) as lab:
        run(lab, "10-clustering")
        plane = Shown(lab, "kmeans")
        before = plane.pixels()
        plane.button("Step").click()
        plane.says("Inertia: 1211.2.")
        assert plane.pixels() != before
        plane.button("To the end").click()
        plane.says("Inertia: 81.9.")

        plane.button("Remove all centres").click()
        plane.says("k = 0")
        area = plane.box.locator(".course-pointer")
        box = area.bounding_box()
        for count, (x, y) in enumerate([(2, 4), (2, 6), (8, 5)], 1):
            area.click(position={"x": x / 10 * box["width"], "y": (1 - y / 10) * box["height"]})
            plane.says(f"k = {count}")
        plane.button("To the end").click()
        plane.says("Inertia: 345.")
        area.press("ArrowUp")
        expect(plane.box.locator("[aria-live]")).to_contain_text(
            re.compile(r"x₁ [78].[27]5; x₂ 5.[27]5")
        )
        area.press("Enter")
        plane.says("k = 4")
        plane.fits()
        suits_both_themes(lab)

        lab.set_source("kmeans-explorer", STUCK)
        lab.run("kmeans-explorer")
        plane.button("To the end").click()
        plane.says("Step 3, assign: 0 points change cluster")

        lab.set_source("kmeans-explorer", STUCK.replace("[0]", "typo"))
        lab.run("kmeans-explorer")
        expect(plane.box.get_by_role("alert")).to_contain_text("NameError", timeout=WAIT)
        assert lab.errors() == []

"""Cards, figures and the course's pages pass axe, in a light theme and a dark one."""

import io

import nbformat
import numpy as np
from browser.accessibility import violations
from lab import Lab
from marking_class import graded_class
from marking_page import Server, Tab, browser
from matplotlib.image import imread
from nbformat.v4 import new_code_cell, new_notebook
from student import Student, committed_course

from course_lib.grading.calendar import close
from course_lib.reports.feedback import feedback_path
from course_lib.reports.report import report
from course_lib.worked.solutions_page import write_solutions

CHANGE_THEME = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
CELLS = {
    "setup": "from course_lib.kit import check, ready",
    "blank": "def update(w, x, y, eta): raise NotImplementedError\ncheck('update')",
    "wrong": "def update(w, x, y, eta): return w + 1\ncheck('update')",
    "tables": """
from course_lib.kit.progress import progress
from course_lib.kit.plots.evaluation import show_last_scores
for _ in progress([1], "Training"):
    show_last_scores({"a": {"eta = 0.1": [7.5]}}, {"a": {"eta = 0.1": [-0.25]}})""",
    "figure": """
import matplotlib.pyplot as plt
_, (left, right) = plt.subplots(1, 2, figsize=(6, 2))
left.bar(["cat"], [0.5], color="#D55E00")
right.imshow([[0, 1]], cmap="gray", aspect="auto");""",
}


def colours_along(picture):
    """The page's, the bar's, and those of the image's two pixels."""
    pixels = imread(io.BytesIO(picture.screenshot()))[..., :3] * 255
    height, width, _ = pixels.shape
    return pixels[height // 2, [2, width // 4, int(width * 0.66), int(width * 0.88)]]


def test_cards_and_figures_follow_jupyterlabs_theme(tmp_path):
    course, ada = committed_course(tmp_path / "ml"), Student(tmp_path / "ada")
    ada.prepare(ada.download(course, "tp2-perceptron"))
    start = nbformat.read(ada.work / "notebooks/00-start.ipynb", 4)
    cells = [new_code_cell(source, id=id) for id, source in CELLS.items()]
    cells += [cell for cell in start.cells if cell.id == "your-term"]
    path = "release/tp2-perceptron/cards.ipynb"
    nbformat.write(new_notebook(cells=cells, metadata=start.metadata), ada.work / path)
    with Lab(ada.work) as lab:
        lab.open(path)
        lab.run(*CELLS)
        assert lab.errors() == []
        (output,) = lab.cells()[len(CELLS) - 1]["outputs"]
        picture, alt = lab.cell("figure").get_by_role("img"), output["metadata"]["image/png"]["alt"]
        assert (
            picture.get_attribute("alt") == alt == "Bars of 0.5 at cat. An image of 1 by 2 pixels."
        )
        for theme, paper in (("Light", 255), ("Dark", 17)):
            lab.page.evaluate(CHANGE_THEME, name := f"JupyterLab {theme}")
            lab.page.wait_for_selector(f"body[data-jp-theme-name='{name}']", state="attached")
            lab.wait_for_notebook()
            assert violations(lab.page, ".jp-OutputArea-output") == []
            expected = [[paper] * 3, [0xD5, 0x5E, 0], [0] * 3, [255] * 3]
            np.testing.assert_allclose(colours_along(picture), expected, atol=3)


def test_the_pages_pass_axe(template, simulator, tmp_path):
    course = graded_class(template, simulator, tmp_path / "course")
    close(course, "losses")
    write_solutions(course, "losses", solutions := tmp_path / "solutions.html", lambda line: None)
    pages = [report(course, "losses"), report(course), solutions]
    pages.append(feedback_path(course, "losses", "gus-grissom"))
    found = []
    with browser() as context, Server(course) as server:
        page = context.new_page()
        for path in pages:
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            for scheme, width in (("light", 1366), ("dark", 380)):
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 768})
                found += [f"{path.name}, {scheme}: {fault}" for fault in violations(page)]
        marking = Tab(context, server.url)
        for scheme, key, shown in (("light", "b", "#notebook h2"), ("dark", "i", "#editor input")):
            marking.page.emulate_media(color_scheme=scheme)
            found += [f"marking, {scheme}: {fault}" for fault in violations(marking.page)]
            marking.press(key)
            marking.page.locator(shown).first.wait_for()
            found += [f"marking, {scheme}: {fault}" for fault in violations(marking.page)]
    assert not found, "\n".join(found)

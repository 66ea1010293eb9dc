"""Small courses of lessons alone, and their sites."""

import base64
import io

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from course_lib.folder import Course
from course_lib.site.addresses import Addresses
from course_lib.site.build import build_site
from course_lib.site.kernels import LessonRun
from course_lib.site.lessons import lessons_of
from course_lib.site.pages import page_of

text, code = new_markdown_cell, new_code_cell


def png(width=4, height=3):
    Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), "png")
    return file.getvalue()


def coded(content):
    return base64.b64encode(content).decode()


def marked(cell, slide_type):
    cell.metadata["slideshow"] = {"slide_type": slide_type}
    return cell


def write_lesson(course, name, *cells, **metadata):
    cells = [text(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), course.lessons / f"{name}.ipynb")


def empty_course(folder, language="en"):
    for name in ("notebooks/data", "source/lab"):
        (folder / name).mkdir(parents=True)
    (folder / "nbgrader_config.py").touch()
    (folder / "language.txt").write_text(language)
    (folder / "source/lab/solution.py").write_text("SECRET = 'the answer is 42'")
    return Course(folder)


def page_from(course, *cells, name="01-own"):
    """With no kernel: the outputs are those that the cells hold. Also gives its `Addresses`."""
    write_lesson(course, name, *cells)
    lessons = lessons_of(course)
    (lesson,) = (one for one in lessons if one.path.stem == name)
    run = LessonRun([cell["outputs"] for cell in lesson.code_cells.values()])
    return page_of(lesson, run, addresses := Addresses(course, lessons)), addresses


def built(course, folder):
    """All that the command says."""
    said = []
    last = build_site(course, folder, said.append)
    return said + last


def soup(html):
    return BeautifulSoup(html, "html.parser")


def html_of(page):
    return soup("".join(str(block.html) for block in page.blocks))

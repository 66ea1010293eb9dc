"""Lessons and assignments lead to each other, and every lesson has what a lesson needs."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import mistune
import nbformat
import pytest

ROOT = Path(__file__).parent.parent
START, *LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
ASSIGNMENTS = sorted(ROOT.glob("source/*/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def addresses(tokens):
    for token in tokens:
        if token["type"] in ("link", "image"):
            yield urlsplit(token["attrs"]["url"])
        yield from addresses(token.get("children", []))


def targets(path):
    """The files that a notebook's relative links name, from where a student opens it."""
    folder = ROOT / "release" / path.parent.name if path in ASSIGNMENTS else path.parent
    parse = mistune.create_markdown(renderer=None, plugins=["table", "math"])
    return {
        (folder / unquote(address.path)).resolve()
        for cell in cells(path, "markdown")
        for address in addresses(parse(cell.source))
        if address.path and not address.scheme
    }


def released(path):
    return ROOT / "release" / path.relative_to(ROOT / "source")


@each([START, *LESSONS, *ASSIGNMENTS])
def test_every_relative_link_names_a_file_of_the_kit(path):
    found = targets(path)
    assert found
    assert [target for target in found if not target.is_file()] == []
    assert {target.relative_to(ROOT).parts[0] for target in found} <= {"notebooks", "release"}


def test_the_start_page_links_to_everything():
    assert targets(START) == {*LESSONS, *map(released, ASSIGNMENTS)}


@each(LESSONS)
def test_a_lesson_and_its_assignment_link_to_each_other(path):
    linked = targets(path)
    assert any(released(a) in linked and path in targets(a) for a in ASSIGNMENTS)


@each(LESSONS)
def test_a_lesson_has_an_explorer_and_a_quiz_whose_key_is_folded(path):
    code = cells(path, "code")
    assert any("course_lib.kit.explorers" in cell.source for cell in code)
    quizzes = [cell for cell in code if "practice(" in cell.source]
    assert quizzes
    assert all(cell.metadata.get("jupyter", {}).get("source_hidden") for cell in quizzes)

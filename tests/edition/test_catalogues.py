"""Catalogues follow the English, and tell when they do not."""

import ast
import gettext

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.edition.catalogues import LibraryCatalogue, course_catalogues, orphans
from course_lib.edition.code_units import parse
from course_lib.edition.prose_strings import is_text
from course_lib.edition.translate import translate_file


def write_notebook(root, statement):
    (root / "source/mae").mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(statement), new_code_cell('check("mae")  # try it')]
    nbformat.write(new_notebook(cells=cells), root / "source/mae/mae.ipynb")


def fill(catalogue, french):
    catalog = catalogue.read()
    for english, translation in french.items():
        catalog[english].string = translation
    catalogue.write(catalog)


def kinds(catalogue):
    return [problem.split(": ")[2] for problem in catalogue.problems()]


@pytest.fixture
def catalogue(tmp_path):
    write_notebook(tmp_path, "Write the function `mae`.")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/mae.py").write_text('Case("no error", [1.0])\n')
    (catalogue,) = course_catalogues(tmp_path, tmp_path / "fr")
    assert kinds(catalogue) == ["missing"] * 3
    catalogue.update()
    french = {"Write the function `mae`.": "Écrivez `mae`.", "try it": "essai", "no error": "juste"}
    fill(catalogue, french)
    return catalogue


def test_one_catalogue_translates_an_assignment_and_its_exercises(catalogue):
    notebook, exercises = (translate_file(p, catalogue.translator()) for p in catalogue.sources)
    cells = nbformat.reads(notebook, 4).cells
    assert [cell.source for cell in cells] == ["Écrivez `mae`.", 'check("mae")  # essai']
    assert exercises == 'Case("juste", [1.0])\n'
    assert kinds(catalogue) == []


def test_an_update_with_nothing_new_changes_nothing(catalogue):
    before = catalogue.path.read_bytes()
    catalogue.update()
    assert catalogue.path.read_bytes() == before


def test_a_changed_text_is_stale_then_fuzzy_and_stays_english(catalogue, tmp_path):
    write_notebook(tmp_path, "Now write the function `mae`.")
    assert kinds(catalogue) == ["missing", "stale"]
    catalogue.update()
    assert kinds(catalogue) == ["fuzzy"]
    assert "Now write" in translate_file(catalogue.sources[0], catalogue.translator())


def test_an_unfaithful_entry_is_a_problem(catalogue):
    fill(catalogue, {"Write the function `mae`.": "Écrivez `eam`."})
    assert kinds(catalogue) == ["code spans differ"]


def test_a_catalogue_without_its_notebook_is_stale(catalogue, tmp_path):
    assert orphans([catalogue], tmp_path / "fr") == []
    assert "mae.po is stale" in orphans([], tmp_path / "fr")[0]


def test_library_messages_come_from_code_and_templates_and_are_compiled(tmp_path):
    (tmp_path / "a.py").write_text("f\"<b>{_('Right')}</b>\"\nngettext('A case', '{n} cases', n)")
    (tmp_path / "page.html").write_text('{{ _("Marks") }}')
    library = LibraryCatalogue(tmp_path / "messages.po", (tmp_path,))
    library.update()
    library.compile()
    fill(library, {"Right": "Juste", "A case": ("{n} essai", "{n} essais"), "Marks": "Notes"})
    assert list(library.problems()) == ["messages.mo is stale"]
    library.compile()
    assert list(library.problems()) == []
    with (tmp_path / "messages.mo").open("rb") as file:
        french = gettext.GNUTranslations(file)
    assert french.gettext("Marks") == "Notes"
    assert french.ngettext("A case", "{n} cases", 0) == "{n} essai"


def code_of(path, text):
    """All that is not prose: each cell's id, metadata, markers and tree, with strings blanked."""
    cells = (
        nbformat.reads(text, 4).cells if path.suffix == ".ipynb" else [new_code_cell(text, id="a")]
    )
    for cell in cells:
        tree = parse(cell.source if cell.cell_type == "code" else "")
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.JoinedStr):
                fields = [part for part in node.values if not is_text(part)]
                node.values = sorted(fields, key=ast.dump)
            elif is_text(node):
                node.value = ""
        markers = [line for line in cell.source.splitlines() if "BEGIN " in line or "END " in line]
        yield cell.id, cell.metadata, markers, ast.dump(tree)


@pytest.mark.slow
@pytest.mark.parametrize("real", course_catalogues(), ids=lambda catalogue: catalogue.path.stem)
def test_translating_the_course_changes_no_code(real):
    for path in real.sources:
        english = path.read_text("utf-8")
        wordy = translate_file(path, lambda unit: f'« é » "{unit.text}" ' + "bien plus long " * 5)
        assert wordy != english
        for edition in (wordy, translate_file(path, real.translator())):
            assert list(code_of(path, edition)) == list(code_of(path, english))

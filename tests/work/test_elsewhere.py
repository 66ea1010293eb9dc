"""A notebook in another editor, or alone: real kernels, with no package of the course installed."""

import shutil

import nbformat
import pytest
from environments import new_environment, oldest_python
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from student import name_of, solutions, write_in
from whole_runs import cards, complaints, outputs

from course_lib.authoring.kit_zip import write_kit

pytestmark = pytest.mark.slow
LAB = "tp6-clustering"  # it has a file of data


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    packages = "ipykernel<7", "numpy", "matplotlib", "ipywidgets"
    return new_environment(tmp_path_factory.mktemp("v") / "v", *packages, python=oldest_python())


@pytest.fixture
def execute(python, ada, tmp_path):
    def work(path, cwd=None, only=None):
        notebook = nbformat.read(path, 4)
        notebook.cells = [one for one in notebook.cells if not only or only(one)]
        manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
        manager._kernel_spec = KernelSpec(
            argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        )
        client = NotebookClient(notebook, manager, allow_errors=True, skip_cells_with_tag="")
        return client.execute(cwd=cwd or path.parent, env=ada.environment, cleanup_kc=True)

    return work


def is_quick(one):
    return "skip-execution" not in one.metadata.get("tags", [])


def said(notebook, id):
    return "\n".join(o["data"]["text/plain"] for place, o in outputs(notebook) if place == id)


@pytest.fixture
def alone(ada, course):
    """A solved notebook, in a folder that holds nothing else."""
    (folder := ada.home / "content").mkdir()
    path = shutil.copy(course.root / name_of(LAB), folder / "Copy of lab 6.ipynb")
    write_in(path, solutions(LAB))
    return path


def test_alone_its_first_cell_says_in_one_sentence_what_is_missing(alone, course, execute):
    write_kit(course, ["losses"], alone.with_name("another week.zip"))
    (course.root / "language.txt").write_text("fr\n")
    write_kit(course, [LAB], alone.with_name("another edition.zip"))
    alone.with_name("cut off.zip").write_bytes(b"PK")
    first = next(one for one in execute(alone, only=is_quick).cells if one.cell_type == "code")
    ((sentence,),) = [output.traceback for output in first.outputs]
    assert (
        sentence.startswith("This notebook's kit is missing: put the whole .zip file")
        and ". " not in sentence
    )


@pytest.mark.parametrize("is_unzipped", [False, True])
def test_with_the_kit_beside_it_it_works(alone, course, execute, is_unzipped):
    data = course.release / LAB / "data/mystery.csv"
    right = data.read_bytes()
    data.write_text("an earlier kit's")
    write_kit(course, [LAB], alone.with_name("z old.zip"))
    data.write_bytes(right)
    write_kit(course, [LAB], archive := alone.with_name("kit (1).zip"))
    if is_unzipped:
        shutil.unpack_archive(archive, alone.parent)
        archive.unlink()
    done = execute(alone)
    assert complaints(done) == []
    assert {state for id, state in cards(done) if id.startswith("check")} == {
        "right",
        "answered",
        "complete",
    }
    assert "Copy of lab 6.ipynb" in said(done, "check-notebook")


def test_where_the_kernel_sees_no_file_the_last_check_says_what_it_cannot(alone, course, execute):
    (machine := alone.parent / "machine").mkdir()
    write_kit(course, [LAB], machine / "kit.zip")
    write_in(alone, {"purity": "def purity(a, b):\n    return 0"})
    told = said(execute(alone, machine, is_quick), "check-notebook")
    assert "Not passing yet:\n  `purity`" in told and "Still blank" not in told
    assert "look at these yourself: Question" in told


@pytest.mark.parametrize("starts_in", ["release/tp6-clustering", ".", "notebooks", ".."])
def test_from_the_work_folder_it_works_wherever_the_editor_starts(ada, course, execute, starts_in):
    ada.prepare(ada.download(course, LAB))
    write_in(ada.path(LAB), solutions(LAB) | {"by_hand": "first_clusters = 'no idea what'"})
    done = execute(ada.path(LAB), ada.work / starts_in, is_quick)
    assert complaints(done) == [] and ("check_kmeans", "right") in cards(done)
    blank, unread = said(done, "check-notebook").partition("Cannot be read")[::2]
    assert "first_clusters" in unread and "Still blank" not in blank


def test_inside_a_kit_it_works_and_says_where_to_go_on(ada, course, execute):
    path = ada.download(course, LAB) / name_of(LAB)
    found = cards(execute(path, only=is_quick))
    assert found[0] == ("find-toolbox", "in-kit") and ("check_kmeans", "not-attempted") in found


def test_a_lesson_alone_finds_its_files_in_the_kit(ada, course, execute):
    code = "import course_lib.kit\nprint(open('data.csv').read())"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), course.lessons / "12-trees.ipynb")
    (course.lessons / "data.csv").write_text("1,2")
    kit = ada.download(course)
    (folder := ada.home / "content").mkdir()
    shutil.copy(course.root / "week1.zip", folder)
    (folder / "data.csv").write_text("mine")
    (folder / "data.csv.bak").write_text("older")
    done = execute(shutil.copy(kit / "notebooks/12-trees.ipynb", folder / "12-trees.ipynb"))
    assert done.cells[-1].outputs[0].text == "1,2\n"
    assert [path.read_text() for path in sorted(folder.glob("*.bak*"))] == ["older", "mine"]


def test_a_recap_fills_in_an_editor_that_gives_no_ids(ada, course, execute):
    ada.prepare(ada.download(course, "tp1-images", "tp3-binary"))
    write_in(ada.path("tp1-images"), solutions("tp1-images"))
    done = execute(
        ada.path("tp3-binary"),
        only=lambda one: one.id in ("find-toolbox", "setup", "recap", "check_recap"),
    )
    assert complaints(done) == []
    assert [state for _, state in cards(done)][:3] == ["recap", "right", "not-attempted"]

"""The cells that a release adds to a notebook. No grader runs them, and no mark rests on them."""

from course_lib.kit.i18n import _, language
from course_lib.notebook.cells import Cell, text_of
from course_lib.notebook.skeleton import KIT_TAG
from course_lib.work.manifest import MANIFEST
from course_lib.work.start_page import TERM_CELL

# It cannot use the toolbox until it has found it. Its names are local, to leave the student's be.
_FINDER = """\
# {comment}
def find_toolbox(notebook):
    import atexit, contextlib, json, os, pathlib, shutil, sys, tempfile, zipfile

    def date(kit):
        with contextlib.suppress(Exception):
            if (kit / os.path.dirname(notebook)).exists():
                about = json.loads((kit / "{manifest}").read_bytes())
                return about["language"] == "{language}" and about["parcels"][""]["made"]

    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return
    here = pathlib.Path.cwd()
    kits = [*filter(date, [here, *here.parents][:4])][:1]
    if not kits:
        zips = [zipfile.Path(file) for file in here.glob("*.zip") if zipfile.is_zipfile(file)]
        beside = [kit for folder in [here, *zips] for kit in folder.iterdir()]
        kits = sorted(filter(date, beside), key=date)[-1:]
    if kits and isinstance(kits[0], zipfile.Path):
        atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(), True)
        shutil.unpack_archive(kits[0].root.filename, folder)
        kits = [pathlib.Path(folder, kits[0].at).resolve()]
    sys.path[:0] = map(str, kits)
    try:
        from course_lib.work import open_notebook

        if open_notebook(notebook, *kits):
            return
    except ModuleNotFoundError as error:
        if not error.name.startswith("course_lib"):
            raise
    missing = FileNotFoundError({message!r})
    missing._render_traceback_ = lambda: [str(missing)]
    raise missing


find_toolbox({name!r})"""


def _cell(id: str, source: str, is_folded: bool = True) -> Cell:
    metadata = {"tags": [KIT_TAG]} | ({"jupyter": {"source_hidden": True}} if is_folded else {})
    cell = {"cell_type": "code", "id": id, "metadata": metadata, "source": source}
    return cell | {"outputs": [], "execution_count": None}  # type: ignore[return-value]


def _finder(name: str, comment: str) -> str:
    message = _(
        "This notebook's kit is missing: put the whole .zip file that it came in (such as "
        "kit.zip) in the same folder, or in Colab upload it to the Files panel, and run this cell "
        "again."
    )
    return _FINDER.format(
        comment=comment, manifest=MANIFEST, language=language(), message=message, name=name
    )


def with_opening(name: str, cells: list[Cell]) -> list[Cell]:
    """Before its first code, if it uses the toolbox or has files of its own to find."""
    code = [number for number, cell in enumerate(cells) if cell["cell_type"] == "code"]
    if not any("course_lib" in text_of(cells[number]) for number in code):
        return cells
    comment = _("Run this cell first: it finds the course's toolbox.")
    return [*cells[: code[0]], _cell("find-toolbox", _finder(name, comment)), *cells[code[0] :]]


def with_bookends(name: str, cells: list[Cell]) -> list[Cell]:
    """An assignment's. One that does not use the toolbox stays a plain nbgrader assignment."""
    if (opened := with_opening(name, cells)) is cells:
        return cells
    comment = _("The last check: save the notebook, then run this cell.")
    source = f"# {comment}\nfrom course_lib.work import check_notebook\n\ncheck_notebook()"
    return [*opened, _cell("check-notebook", source, is_folded=False)]


def with_term(name: str, cells: list[Cell]) -> list[Cell]:
    """The start page's, below its first cell."""
    finder = _finder(name, _("Run this cell to bring the table of your term up to date."))
    source = f"{finder}\n\nfrom course_lib.work import show_term\n\nshow_term()"
    return [*cells[:1], _cell(TERM_CELL, source), *cells[1:]]

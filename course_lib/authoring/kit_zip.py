"""The student's kit: a zip of the files that are allowed in it, and of no others."""

import json
import os
import posixpath
import re
import sys
import time
import zipfile
from collections.abc import Sequence
from importlib.metadata import distribution, packages_distributions, version
from pathlib import Path

import course_lib
from course_lib.authoring.bookends import with_opening, with_term
from course_lib.authoring.kit_manifest import manifest_of
from course_lib.authoring.lesson_files import LESSONS, account_of_lessons, lesson_files
from course_lib.files import files_in, writing
from course_lib.folder import Course, CourseError
from course_lib.kit.cases import PUBLIC_FILE
from course_lib.kit.i18n import LANGUAGE_FILE, _, speaking
from course_lib.kit.lab import START_PAGE
from course_lib.kit.place import RECORDED_FILE
from course_lib.notebook.cells import Cell, Notebook, read, text_of, written
from course_lib.notebook.links import among
from course_lib.work.correcting import with_cells
from course_lib.work.manifest import COMMON, MANIFEST, STAMP, STATE, digest_of

LIBRARY = Path(course_lib.__file__).resolve().parent  # an installer may have put links in its place
TOOLBOX = ("__init__.py", "files.py", "kit", "notebook", "work")  # what students get of it
LIBRARY_SUFFIXES = {".py", ".js", ".css", ".md", ".mo", ".gz", ".npz", ".json"}
LICENCES = ("LICENSE", "LICENSE-MATERIAL.md")
_MADE = (PUBLIC_FILE, RECORDED_FILE)
COMPRESSED = (".gz", ".npz")
# ipykernel 7.0 to 7.3 may never read a notebook's first request, and Python 3.10 gets no later one.
INSTALL = 'python -m pip install jupyterlab "ipykernel<7" numpy matplotlib ipywidgets anywidget'

# Python 2 must be able to read it, to say that it will not do.
START = '''\
# coding: utf-8
"""{purpose}"""

import sys

if sys.version_info < (3, 10):
    sys.exit({too_old})

from importlib.util import find_spec
from pathlib import Path

needed = ["numpy", "matplotlib", "IPython", "ipywidgets"]
for name in needed if "--prepare" in sys.argv else ["jupyterlab"] + needed:
    if find_spec(name) is None:
        sys.exit({missing}.format(name=name, command={install}))

kit = Path(__file__).resolve().parent
if not (kit / {manifest}).is_file():
    sys.exit({partial})
sys.path.insert(0, str(kit))
sys.dont_write_bytecode = not (kit / {state}).is_dir()  # a kit stays as it came
try:
    from course_lib.work.start import main
except (ImportError, SyntaxError, ValueError) as error:
    name = getattr(error, "name", None) or getattr(error, "filename", None) or "numpy"
    sys.exit({partial} if "course_lib" in name else {broken}.format(name=name, command={install}))

sys.exit(main(kit, sys.argv[1:]))
'''

PYPROJECT = """\
[project]
name = "course-kit"
version = "{version}"
requires-python = ">=3.10"
dependencies = ["anywidget", "ipython", "ipywidgets>=8", "matplotlib", "numpy"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[tool.hatch.build.targets.wheel]
packages = ["course_lib"]
"""


def check_kit_path(zip_path: Path) -> None:
    if zip_path.suffix.lower() != ".zip":
        raise CourseError(f"The kit is a zip file: '{zip_path}' should end in .zip.")
    folder = next(path for path in zip_path.absolute().parents if path.exists())
    if zip_path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise CourseError(f"Cannot write the kit to {zip_path}: name a file in a folder of yours.")


def write_kit(course: Course, assignments: Sequence[str], zip_path: Path) -> list[str]:
    """Zip the lessons, these released assignments and the toolbox, in a folder named as the zip.

    Returns what the instructor should know of the lessons' files.
    """
    check_kit_path(zip_path)
    with speaking(course.language):
        notebooks = _lessons(course) | _assignments(course, assignments)
        sides = _side_files(course, assignments)
        files = _own_files(course.language, _packages(notebooks, sides)) | _library() | sides
    manifest = manifest_of(course, notebooks, files)
    for name, notebook in notebooks.items():
        files[posixpath.join(manifest.blanks, name)] = written(among(name, notebook, notebooks))
    files[MANIFEST] = manifest.dumps()
    date = time.localtime(manifest.parcels[COMMON].made)[:6]
    try:
        with writing(zip_path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, content in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{zip_path.stem}/{name}", date)
                entry.external_attr = 0o100644 << 16
                method = zipfile.ZIP_STORED if name.endswith(COMPRESSED) else zipfile.ZIP_DEFLATED
                archive.writestr(entry, content, method)
    except OSError as error:
        raise CourseError(f"Cannot write the kit to {zip_path}: {error.strerror}.") from error
    return account_of_lessons(course)


def _library() -> dict[str, bytes]:
    tops = [LIBRARY / name for name in TOOLBOX]
    return {
        path.relative_to(LIBRARY.parent).as_posix(): path.read_bytes()
        for top in tops
        for path in (files_in(top).values() if top.is_dir() else [top])
        if path.suffix in LIBRARY_SUFFIXES
    }


def _side_files(course: Course, assignments: Sequence[str]) -> dict[str, bytes]:
    paths = [*lesson_files(course).values()]
    for name in assignments:
        for file, path in files_in(course.release / name).items():
            is_named = path.suffix != ".ipynb" and (course.source / name / file).exists()
            paths += [path] * (is_named or file.startswith("data/") or file in _MADE)
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}


def _lessons(course: Course) -> dict[str, Notebook]:
    """With a start page, even if the course has none."""
    empty: Notebook = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    lessons = {START_PAGE: empty} | dict(_read(course, p) for p in course.lessons.glob(LESSONS))
    return {
        name: _stamped(one, (with_term if name == START_PAGE else with_opening)(name, one["cells"]))
        for name, one in lessons.items()
    }


def _assignments(course: Course, assignments: Sequence[str]) -> dict[str, Notebook]:
    found: dict[str, Notebook] = {}
    for assignment in assignments:
        folder = course.release / assignment
        sources = (course.source / assignment).glob("*.ipynb")
        released = [folder / path.name for path in sources if (folder / path.name).is_file()]
        if not released:
            raise CourseError(f"'{assignment}' is not released. Run: course release {assignment}")
        found.update(_read(course, path) for path in released)
    return {name: _stamped(one, one["cells"]) for name, one in found.items()}


def _read(course: Course, path: Path) -> tuple[str, Notebook]:
    """Its name, and the notebook with no outputs."""
    name = path.relative_to(course.root).as_posix()
    try:
        notebook = read(path)
    except ValueError as error:
        raise CourseError(f"{name} is not a readable notebook.") from error
    for key in ("widgets", "signature", "orig_nbformat", "orig_nbformat_minor", STAMP):
        notebook["metadata"].pop(key, None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None
        cell["source"] = text_of(cell)
        cell["metadata"].pop("trusted", None)
    return name, notebook


def _stamped(notebook: Notebook, cells: list[Cell]) -> Notebook:
    notebook = with_cells(notebook, cells)
    notebook["metadata"][STAMP] = digest_of(json.dumps(cells, sort_keys=True).encode())
    return notebook


def _start() -> str:
    texts = {
        "too_old": _("This course needs Python 3.10 or later: install it from python.org."),
        "missing": _(
            "The package {name} is missing. Install what the course needs with: {command}"
        ),
        "broken": _("The package {name} does not load. In a new environment, run: {command}"),
        "partial": _("A part of the kit is missing. Unzip all of it, then run its start.py."),
        "install": INSTALL,
        "manifest": MANIFEST,
        "state": STATE,
    }
    literals = {key: json.dumps(text, ensure_ascii=False) for key, text in texts.items()}
    return START.format(purpose=_("Open the course in JupyterLab."), **literals)


def _packages(notebooks: dict[str, Notebook], files: dict[str, bytes]) -> list[str]:
    """Those that the course imports, beyond what every kit needs."""
    cells = (cell for notebook in notebooks.values() for cell in notebook["cells"])
    code = [text_of(cell) for cell in cells if cell["cell_type"] == "code"]
    code += [text.decode(errors="replace") for name, text in files.items() if name.endswith(".py")]
    modules = set(re.findall(r"(?m)^[ \t]*(?:from|import) +(\w+)", "\n".join(code)))
    modules -= {*sys.stdlib_module_names, *INSTALL.split(), "IPython", "course_lib"}
    known = packages_distributions() if modules else {}
    return sorted({known[module][0] for module in modules if module in known})


def _own_files(language: str, packages: list[str]) -> dict[str, bytes]:
    files = {
        "README.md": _readme(packages),
        "start.py": _start(),
        "pyproject.toml": PYPROJECT.format(version=version("course-lib")),
        **{
            name: (distribution("course-lib").read_text(f"licenses/{name}") or "")
            for name in LICENCES
        },
        LANGUAGE_FILE: f"{language}\n",
        f"course_lib/kit/{LANGUAGE_FILE}": f"{language}\n",
    }
    return {name: text.encode() for name, text in files.items()}


def _readme(packages: list[str]) -> str:
    paragraphs = [
        _("# Machine learning: your course kit"),
        _("Unzip the whole kit, open a terminal in this folder, and run:"),
        "    python start.py",
        _(
            "This makes your **work folder**, under your home, and opens it in JupyterLab, on a "
            "page that shows your term. Work there, not in the kit. Do the same with each new "
            "kit: it adds and corrects, and never replaces an answer."
        ),
        _(
            "With another editor, such as VS Code, run `python start.py --prepare` and open the "
            "folder that it names. In Colab, upload one notebook, then the kit's zip beside it."
        ),
        _("## What you need"),
        _("Python 3.10 or later, and a few packages. Once they are installed, all works offline."),
        "    " + " ".join([INSTALL, *packages]),
        _(
            "Only the explorers in which you draw or drag need `anywidget`. For JupyterLab's "
            "menus in French, add `jupyterlab-language-pack-fr-FR`."
        ),
        _("## Handing in"),
        _(
            "Restart the kernel and run all cells, then save. The notebook's last cell says what "
            "is left to do, and which file to hand in."
        ),
        _("Keep your work out of public repositories: a public repository means public solutions."),
        _("## On a JupyterHub"),
        _(
            "An administrator can install the toolbox for everyone, and the notebooks then run "
            "from any folder. In the students' environment, from this folder:"
        ),
        "    python -m pip install .",
    ]
    return "\n\n".join(paragraphs) + "\n"

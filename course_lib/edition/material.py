"""The files that the installed version gives a course folder, in one language."""

from collections.abc import Mapping

from course_lib.edition.catalogues import LOCALE, course_catalogues
from course_lib.edition.original import ORIGINAL, course_files
from course_lib.edition.translate import translate_file
from course_lib.folder import CONFIG_FILE, Course
from course_lib.kit.i18n import _, speaking

Material = Mapping[str, bytes]  # by their path inside a course folder

LICENCE_FILE = "LICENSE-MATERIAL.md"
GITIGNORE = """\
# Students' files can be dropped anywhere, so git takes only what is listed here.
# To keep other files of your own, add a line such as !/slides/** at the end.
*
!*/
/private/
/submitted/
/autograded/
/feedback/
/reports/
/collected/
!/.edition/*
!/.gitignore
!/LICENSE-MATERIAL.md
!/README.md
!/language.txt
!/nbgrader_config.py
!/exercises/*.py
!/exercises/data/**
!/notebooks/[0-9][!0-9]*.ipynb
!/notebooks/[0-9][0-9][!0-9]*.ipynb
!/source/*/*.ipynb
!/source/*/*.py
!/source/*/data/**
!/release/*/*.ipynb
!/release/*/*.py
!/release/*/checks.json
!/release/*/recorded.npz
!/release/*/data/**

# An assignment's folders hold one notebook.
{one_notebook_each}
__pycache__/
.ipynb_checkpoints/
"""
ONE_NOTEBOOK = "/*/{0}/*.ipynb\n!/source/{0}/{0}.ipynb\n!/release/{0}/{0}.ipynb\n"


def installed_material(language: str) -> Material:
    files = {name.as_posix(): (ORIGINAL / name).read_bytes() for name in course_files()}
    if language != "en":
        for catalogue in course_catalogues(folder=LOCALE / language):
            translate = catalogue.translator()
            for path in catalogue.sources:
                name = path.relative_to(ORIGINAL).as_posix()
                files[name] = translate_file(path, translate).encode()
    with speaking(language):
        files["README.md"] = _readme().encode()
    rules = "".join(map(ONE_NOTEBOOK.format, Course(ORIGINAL).assignments()))
    files[".gitignore"] = GITIGNORE.format(one_notebook_each=rules).encode()
    # The settings come last, since they are what makes a folder a course.
    return files | {name: (ORIGINAL / name).read_bytes() for name in (LICENCE_FILE, CONFIG_FILE)}


def _readme() -> str:
    paragraphs = [
        _("# Machine learning: the instructor's folder"),
        _(
            "This is an ordinary nbgrader course, yours to edit. Lessons are in `notebooks/`, "
            "assignments with their solutions in `source/`, and their cases and known mistakes "
            "in `exercises/`."
        ),
        _(
            "- `course lab` opens JupyterLab here.\n"
            "- `course release --kit kit.zip` checks the course and writes the students' kit.\n"
            "- `course collect losses hand-ins.zip` takes in their work.\n"
            "- `course grade losses` writes marks and feedback.\n"
            "- `course mark losses` opens the page where you mark the written answers.\n"
            "- `course export losses --out marks.csv` writes the mark sheet.\n"
            "- `course report losses` shows what to teach again.\n"
            "- `course status` shows what is settled, and what to do next."
        ),
        _("Give students the kit only: a public copy of this folder makes the solutions public."),
    ]
    return "\n\n".join(paragraphs) + "\n"

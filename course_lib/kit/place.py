"""Where the running notebook is, and the files that came with it."""

import os
from pathlib import Path

from course_lib.kit.cases import PUBLIC_FILE
from course_lib.kit.inspection import Names

FOLDER_VARIABLE = "COURSE_NOTEBOOK_FOLDER"  # its folder in a kit, for a notebook that is elsewhere


def assignment_folder() -> Path | None:
    """The notebook's own or, in `source/` or `submitted/`, that of its last release."""
    here = Path(os.environ.get(FOLDER_VARIABLE) or Path.cwd())
    folders = (here, *(root / "release" / here.name for root in here.parents[1:3]))
    return next((folder for folder in folders if (folder / PUBLIC_FILE).is_file()), None)


def notebook_file(names: Names) -> Path | None:
    """The file that the editor says it has open. Colab's is not on the kernel's machine."""
    told = names.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    path = Path(str(told or ""))
    return next((one for one in (path, Path.cwd() / path.name) if one.is_file()), None)

"""Where the running notebook is, and the files that came with it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from course_lib.kit.cases import PUBLIC_FILE
from course_lib.kit.inspection import Names

RECORDED_FILE = "recorded.npz"
OURS = (".ipynb", PUBLIC_FILE, RECORDED_FILE)  # an assignment's other files are its data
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


@contextmanager
def working_in(folder: Path, alone: bool = False) -> Iterator[None]:
    """As a notebook does. Its modules are then forgotten: another's may have the same names.

    If `alone`, those of the folder that this is called from cannot be imported.
    """
    was, path, folder = Path.cwd(), [*sys.path], folder.resolve()
    aside = _unloaded(was) if alone else {}
    sys.path[:] = [str(folder), *(one for one in path if not alone or one != str(was))]
    invalidate_caches()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(was)
        sys.path[:] = path
        _unloaded(folder)
        sys.modules.update(aside)


def _unloaded(folder: Path) -> dict[str, ModuleType]:
    """The folder's modules, taken out of `sys.modules`."""
    own = {path.stem for path in folder.iterdir()} if folder.is_dir() else set()
    modules = [(name, one) for name, one in sys.modules.items() if name.split(".")[0] in own]
    homes = {n: [getattr(m, "__file__", ""), *getattr(m, "__path__", ())] for n, m in modules}
    inside = (n for n, files in homes.items() if any(f"{f}".startswith(f"{folder}") for f in files))
    return {name: sys.modules.pop(name) for name in inside}

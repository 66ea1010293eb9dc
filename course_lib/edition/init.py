"""Make a new course folder."""

import shutil
from pathlib import Path

from course_lib.edition.base import BASE_FOLDER, Base
from course_lib.edition.material import Material, installed_material
from course_lib.edition.original import FOLDERS
from course_lib.folder import Course, CourseError
from course_lib.kit.i18n import LANGUAGE_FILE, LANGUAGES


def init_course(target: Path, language: str = "en") -> Course:
    """Write the course into a new or empty folder."""
    if language not in LANGUAGES:
        raise CourseError(f"There is no '{language}' edition. There are: {', '.join(LANGUAGES)}.")
    check_new_folder(target)
    material = installed_material(language)
    about = {LANGUAGE_FILE: f"{language}\n".encode(), **Base(language, material).stored()}
    write_course(target, {**about, **material})
    return Course(target)


def check_new_folder(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} already exists. Name a new or empty folder.")


def write_course(target: Path, files: Material) -> None:
    try:
        _write(target.resolve(), files)
    except OSError as error:
        raise CourseError(f"Cannot write the course in {target}: {error.strerror}.") from error


def _write(target: Path, files: Material) -> None:
    """Write all the files, or leave things as they were."""
    new_folders = [folder for folder in (target, *target.parents) if not folder.exists()]
    folders = [target / name for name in FOLDERS]
    try:
        for folder in folders:
            folder.mkdir(parents=True)
        target.chmod(0o700)  # it holds solutions, and will hold marks
        for name, content in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(content)
    except BaseException:
        for folder in new_folders + folders + [target / BASE_FOLDER]:
            shutil.rmtree(folder, ignore_errors=True)
        if target.is_dir():
            for name in files:
                (target / name).unlink(missing_ok=True)
        raise

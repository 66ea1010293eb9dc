"""Open a course's gradebook: make it if it is new, migrate it if older, refuse it if newer."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

from course_lib.folder import CONFIG_FILE, Course, CourseError, too_new
from course_lib.gradebook import format_1
from course_lib.gradebook.database import FORMAT, TABLES, Gradebook

FIRST_READER = (
    "0.2.0"  # of this format: an older version that meets it can then say what to install
)


def gradebook_path(course: Course) -> Path:
    url = course.config.get("CourseDirectory", {}).get("db_url") or "sqlite:///gradebook.db"
    if not url.startswith("sqlite:///"):
        raise CourseError(f"{CONFIG_FILE}: c.CourseDirectory.db_url must name an SQLite file.")
    return (course.root / _file_named(url)).resolve()


def _file_named(url: str) -> Path:
    """As SQLAlchemy reads a URL. It decodes `%20` from version 2.1."""
    name = url.removeprefix("sqlite:///").partition("?")[0]
    decodes = "%" in name and not version("sqlalchemy").startswith("2.0.")
    return Path(unquote(name) if decodes else name)


def _bring_home(course: Course, path: Path) -> None:
    """In a folder named `what? ML`, version 0.1.0 kept its gradebook in `../what`.

    A link stays there, for nbgrader's commands under that version's configuration.
    """
    stray = _file_named(f"sqlite:///{course.root}/gradebook.db")
    if path != course.root / "gradebook.db" or not stray.is_file() or stray.is_symlink():
        return
    with course.lock(), suppress(sqlite3.DatabaseError):  # it may be any file of that name
        with closing(sqlite3.connect(stray)) as connection:
            connection.row_factory = sqlite3.Row
            book = Gradebook(course, connection)
            is_ours = format_of(book, stray) == 1 and book.sql("SELECT 1 FROM notebook")
        if is_ours and not path.exists():
            shutil.move(stray, path)
            stray.symlink_to(path)


def is_new(course: Course) -> bool:
    """Has the course never had a gradebook?"""
    return not gradebook_path(course).exists() and not _has_had_one(course)


def _has_had_one(course: Course) -> bool:
    return any(course.private.glob("cases/*.json")) or any(course.autograded.glob("*/*"))


def _lost(path: Path) -> CourseError:
    return CourseError(
        f"{path} is missing or empty, yet this course has had marks or a release. Restore it from "
        "a backup. Or, to go on without its marks, comments, due dates and identities: "
        "course release --start-again"
    )


@contextmanager
def open_gradebook(course: Course, start_again: bool = False) -> Iterator[Gradebook]:
    """With `start_again`, one that was lost is made anew. One that is whole never is."""
    path, expected = gradebook_path(course), not start_again and _has_had_one(course)
    if not path.exists() and _has_had_one(course):
        _bring_home(course, path)
    if expected and not path.exists():
        raise _lost(path)
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            book = Gradebook(course, connection)
            if (found := format_of(book, path)) < FORMAT:
                # nbgrader's commands make an empty one where there is none.
                if expected and not (found and book.sql("SELECT 1 FROM notebook")):
                    raise _lost(path)
                with course.lock():
                    _bring_up(book, path)
            yield book
    except sqlite3.Error as error:
        raise CourseError(
            f"{path} cannot be used ({error}). If the disk is full, make room and run this again: "
            "the marks that were saved are safe. If the file is damaged, restore it from a backup; "
            "or move it away and go on without its marks: course release --start-again"
        ) from error


def format_of(book: Gradebook, path: Path) -> int:
    """0 for an empty file, and 1 for one that has nbgrader's tables alone."""
    tables = {row["name"] for row in book.sql("SELECT name FROM sqlite_master")}
    if "course_lib_format" not in tables:
        return int("alembic_version" in tables)
    number, needs = book.sql("SELECT number, needs FROM course_lib_format")[0]
    if number > FORMAT:
        raise too_new(path, number, FORMAT, needs)
    return int(number)


def _bring_up(book: Gradebook, path: Path) -> None:
    found = format_of(book, path)  # another command may have done it while we waited
    if found == FORMAT:
        return
    if found == 0:
        _make_nbgraders_tables(path)
    with format_1.backed_up(book) if found < 2 else nullcontext(), book.transaction():
        for table in TABLES:  # formats 3 and 4 only added some
            book.sql(f"CREATE TABLE IF NOT EXISTS {table}")
        book.sql("DELETE FROM course_lib_format")
        book.insert("course_lib_format", number=FORMAT, needs=FIRST_READER)
        if found < 2:
            format_1.migrate(book)


def _make_nbgraders_tables(path: Path) -> None:
    """nbgrader's own way runs `alembic` from the PATH, where it need not be."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import NullPool, create_engine

    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(path), poolclass=NullPool)
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")

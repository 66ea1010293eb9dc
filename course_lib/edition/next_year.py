"""`course next-year`: a new course with this one's material, and nothing about any student."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_lib.authoring import conventions
from course_lib.authoring.lesson_files import LESSONS, lesson_files
from course_lib.authoring.seed import new_seed
from course_lib.authoring.source import Source
from course_lib.edition.base import BASE_FOLDER
from course_lib.edition.init import check_new_folder, write_course
from course_lib.edition.material import LICENCE_FILE
from course_lib.edition.original import FOLDERS
from course_lib.files import files_in, litter
from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.gradebook.inheritance import Inheritance
from course_lib.gradebook.opening import gradebook_path
from course_lib.kit.i18n import LANGUAGE_FILE
from course_lib.notebook.naming import files_named
from course_lib.notebook.statements import statements
from course_lib.wording import count, listing

_OF_THE_COURSE = (LANGUAGE_FILE, LICENCE_FILE, "README.md", ".gitignore", "autotests.yml")
_OF_THE_YEAR = "release private submitted autograded feedback collected reports gradebook.db"
# Settings that name last year's people, dates or folders.
_STALE = re.compile(
    r"c\.\w+\.(?:root|db_url|db_students|db_assignments|student_id\w*|\w+_directory|course_directory)\b"
)
_TEXTS = (".py", ".md", ".txt", ".tex", ".bib", ".yml", ".yaml", ".toml", ".svg", ".css")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_LONGEST = 2**23


def next_year(old: Course, target: Path) -> list[str]:
    if target.resolve().is_relative_to(old.root):
        raise CourseError(f"{target} is inside this course. Name a folder beside it.")
    check_new_folder(target)
    inheritance = Inheritance.of(old)
    move = _Move(old, inheritance.students)
    config, dropped = move.settings()
    material = {name: path.read_bytes() for name, path in move.taken.items()}
    write_course(target, material | {CONFIG_FILE: config.encode()})
    try:
        if not gradebook_path(new := Course(target)).is_relative_to(new.root):
            raise CourseError(
                f"The settings put the gradebook in {gradebook_path(new)}: remove that."
            )
        with new.lock():
            inheritance.give_to(new)
            new_seed(new)
    except BaseException:
        for path in target.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
    naming = [name for name in (*material, CONFIG_FILE) if move.names_a_student(new.root / name)]
    has_exchange = old.config.get("CourseDirectory", {}).get("course_id")
    return [
        *listing("Left behind, as it is not known to be material: copy what is", [*move.left()]),
        *listing(f"Taken out of {CONFIG_FILE}", dropped),
        *listing("The course needs these, but they seem to name a student: look at them", naming),
        *["In the exchange, give the new course another course_id."] * bool(has_exchange),
        f"Made a course in {new.root}, with {count(len(inheritance.rubrics), 'stored rubric')} and "
        "a new secret seed. From there, run: course release",
    ]


@dataclass
class _Move:
    """Students' files can be dropped anywhere, so a file must have a reason to be taken."""

    course: Course
    students: set[str]

    @cached_property
    def taken(self) -> dict[str, Path]:
        root, needed = self.course.root, {*self._needed()}
        inside = {f"{f}/{n}": path for f in FOLDERS for n, path in files_in(root / f).items()}
        notes = {
            path
            for path in inside.values()
            if path.suffix.lower() in (*_TEXTS, *_PICTURES) and not self.names_a_student(path)
        }
        found = {path for path in needed | notes if path.is_file() and path.is_relative_to(root)}
        return {path.relative_to(root).as_posix(): path for path in sorted(found)}

    def _needed(self) -> Iterator[Path]:
        course, root = self.course, self.course.root
        yield from (root / name for name in _OF_THE_COURSE)
        yield from (*(root / BASE_FOLDER).glob("*"), *conventions.margins(course).values())
        yield from (*course.lessons.glob(LESSONS), *lesson_files(course).values())
        yield from files_in(course.exercises / "data").values()
        code = [path.read_text("utf-8", "replace") for path in root.glob(CONFIG_FILE)]
        for name in course.assignments():
            source, exercises = Source(course, name), [*course.exercises.glob(f"{name}.py")]
            own = [path.read_text("utf-8", "replace") for path in exercises]
            texts = [slot.released for slot in source.slots if not slot.is_code]
            yield from (*exercises, *(notebook.path for notebook in source.notebooks))
            yield from files_in(source.folder / "data").values()
            named = files_named([*source.code, *own], texts, source.folder)
            named |= files_named(own, (), course.exercises)
            yield from (path for path in named if self._may_be_material(path))
            code += [*source.code, *own]
        yield from (path for path in files_named(code, (), root) if path.suffix == ".py")

    def _may_be_material(self, path: Path) -> bool:
        years = (self.course.root / name for name in _OF_THE_YEAR.split())
        return path.suffix != ".ipynb" and not any(map(path.is_relative_to, years))

    def left(self) -> Iterator[str]:
        for path in sorted(self.course.root.iterdir()):
            if path.name in FOLDERS:
                names = (f"{path.name}/{name}" for name in files_in(path))
                yield from (name for name in names if name not in self.taken)
            elif not (
                path.name in (*_OF_THE_YEAR.split(), CONFIG_FILE, *self.taken)
                or litter([path.name])
            ):
                yield path.name + "/" * path.is_dir()

    def settings(self) -> tuple[str, list[str]]:
        """The file, and the names of the settings that were taken out of it."""
        path, dropped = self.course.root / CONFIG_FILE, []
        text = path.read_text("utf-8") if path.exists() else ""
        for statement in statements(text):
            is_stale = _STALE.match(statement.source) or self._mentions_one(statement.source)
            if is_stale and (setting := re.match(r"c\.[\w.]+", statement.source)):
                text = re.sub(rf"(?m)^{re.escape(statement.source)}.*\n?", "", text)
                dropped.append(setting[0])
        lines = text.splitlines(keepends=True)
        remarks = [line for line in lines if line.startswith("#") and self._mentions_one(line)]
        return "".join(line for line in lines if line not in remarks), dropped

    def names_a_student(self, path: Path) -> bool:
        with path.open("rb") as file:
            content = b"" if path.suffix.lower() in _PICTURES else file.read(_LONGEST)
        text = "" if path.parent.name == BASE_FOLDER else content.decode(errors="replace")
        return self._mentions_one(f"{path.stem}\n{text}")

    def _mentions_one(self, text: str) -> bool:
        words = re.findall(r"[^\W_]+", text.casefold())
        starts = (n for n, word in enumerate(words) if word in self._names)
        return any(
            words[n : n + len(name)] == name for n in starts for name in self._names[words[n]]
        )

    @cached_property
    def _names(self) -> dict[str, list[list[str]]]:
        """As words, by their first. An id such as `al` or `1` would be found anywhere."""
        found: dict[str, list[list[str]]] = {}
        for words in (re.findall(r"[^\W_]+", name.casefold()) for name in self.students):
            if len("".join(words)) > 2:
                found.setdefault(words[0], []).append(words)
        return found

"""`course next-year`: a new course with this one's material, and nothing about any student."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from course_lib.assessment.rubric import criteria_in
from course_lib.authoring.seed import new_seed
from course_lib.authoring.source import Source
from course_lib.edition.belongings import Belongings
from course_lib.edition.init import check_new_folder, write_course
from course_lib.edition.mentions import Mentions
from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.gradebook.by_hand import Rubric
from course_lib.gradebook.inheritance import Inheritance, Rubrics, hand_down
from course_lib.gradebook.opening import gradebook_path
from course_lib.notebook.markers import SCHEME, Region, split_regions
from course_lib.notebook.statements import statements
from course_lib.wording import count, listing

# Settings that name last year's people, dates or folders.
_STALE = re.compile(
    r"c\.\w+\.(?:root|db_url|db_students|db_assignments|student_id\w*|\w+_directory)\b"
)


def next_year(old: Course, target: Path) -> list[str]:
    if target.resolve().is_relative_to(old.root):
        raise CourseError(f"{target} is inside this course. Name a folder beside it.")
    check_new_folder(target)
    inheritance = Inheritance.of(old)
    belongings = Belongings(old, Mentions(inheritance.students))
    config, dropped = _settings(belongings)
    edited = _edited(old, inheritance.rubrics)
    rubrics = _nameless(edited, belongings.students, Mentions(inheritance.single_names))
    material = {**belongings.material, CONFIG_FILE: config.encode()}
    write_course(target, material)
    try:
        _start(new := Course(target), rubrics)
    except BaseException:
        for path in target.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
    naming = [name for name in material if belongings.names_a_student(name, material[name])]
    reworded = [f"{key[0]}: {key[1][1]}" for key in rubrics if rubrics[key] != edited[key]]
    has_exchange = old.config.get("CourseDirectory", {}).get("course_id")
    return [
        *listing("Left behind, since they may be about students", [*belongings.left()]),
        *listing(f"Taken out of {CONFIG_FILE}", dropped),
        *listing("Rubrics in which '…' now stands for a student's name", reworded),
        *listing("The course needs these, but they seem to name a student: look at them", naming),
        *["In the exchange, give the new course another course_id."] * bool(has_exchange),
        f"Made a course in {new.root}, with a new secret seed and "
        f"{count(len(rubrics), 'rubric')} edited while marking. From there, run: course release",
    ]


def _start(new: Course, rubrics: Rubrics) -> None:
    root = new.root / new.config.get("CourseDirectory", {}).get("root", "")
    for path in (gradebook_path(new), root.resolve()):
        if not path.is_relative_to(new.root):
            raise CourseError(f"The settings would make the new course use {path}: remove that.")
    with new.lock():
        hand_down(new, rubrics)
        new_seed(new)


def _settings(belongings: Belongings) -> tuple[str, list[str]]:
    """The file, and the names of the settings that were taken out of it."""
    path, dropped = belongings.course.root / CONFIG_FILE, []
    text = path.read_text("utf-8", "replace") if path.exists() else ""

    students = belongings.students

    def names_one(source: str) -> bool:
        """An id may be a common word, as in `penalty_method = "zero"`: it must be in a list."""
        listed = re.findall(r"""[\[({,]\s*["']([\w-]+)["']""", source)
        return students.whole.are_in(source) or any(map(students.are_in, listed))

    def nameless(remark: re.Match[str]) -> str:
        return "" if belongings.names_a_student(CONFIG_FILE, remark[0].encode()) else remark[0]

    for source in (statement.source for statement in statements(text)):
        setting = re.match(r"c\.[\w.]+", source)
        if setting and (_STALE.match(source) or names_one(source)):
            text = re.sub(rf"(?m)^{re.escape(source)}.*\n?", "", text)
            dropped.append(setting[0])
    return re.sub(r"""(?m)^[ \t]*#.*\n?|[ \t]+#[^"'\n]*$""", nameless, text), dropped


def _edited(course: Course, rubrics: Rubrics) -> Rubrics:
    """One that is still what its mark scheme gives is left to follow next year's scheme."""
    first = {name: [*_from_schemes(course, name)] for name in {name for name, _ in rubrics}}
    return {key: rubric for key, rubric in rubrics.items() if rubric not in first[key[0]]}


def _from_schemes(course: Course, name: str) -> Iterator[Rubric]:
    with suppress(CourseError, ValueError):
        for slot in Source(course, name).slots:
            for part in split_regions(slot.released):
                if isinstance(part, Region) and part.kind == SCHEME:
                    yield criteria_in("\n".join(part.lines))


def _nameless(rubrics: Rubrics, students: Mentions, single_names: Mentions) -> Rubrics:
    """A remark that was typed for one student may call them by one name."""

    def reworded(text: str) -> str:
        return single_names.removed_from(students.removed_from(text), capitalised=True)

    return {
        key: tuple(replace(one, comment=reworded(one.comment)) for one in rubric)
        for key, rubric in rubrics.items()
    }

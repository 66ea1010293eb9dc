"""What next year's course takes from a gradebook, which is read and never changed."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

from course_lib.assessment.records import Place
from course_lib.folder import Course, CourseError
from course_lib.gradebook.by_hand import Rubric
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import format_of, gradebook_path, open_gradebook
from course_lib.gradebook.rubrics import keep_rubric, stored_rubrics

Rubrics = dict[tuple[str, Place], Rubric]  # by assignment and question


@dataclass
class Inheritance:
    rubrics: Rubrics = field(default_factory=dict)
    # To be kept out:
    students: set[str] = field(default_factory=set)  # ids, whole names and addresses
    single_names: set[str] = field(default_factory=set)  # given names, and family names

    @classmethod
    def of(cls, course: Course) -> "Inheritance":
        found = cls(students={folder.name for folder in course.submitted.glob("[!.]*/")})
        if not (path := gradebook_path(course)).exists():
            return found
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
                connection.row_factory = sqlite3.Row
                found._read(book := Gradebook(course, connection), format_of(book, path))
        except sqlite3.Error as error:
            raise CourseError(
                f"{path} cannot be read ({error}), and it has the rubrics."
            ) from error
        return found

    def _read(self, book: Gradebook, format: int) -> None:
        for name in book.course.assignments() if format >= 3 else ():
            self.rubrics |= {(name, at): one for at, one in stored_rubrics(book, name).items()}
        people = book.sql("SELECT id, email, first_name, last_name FROM student") if format else []
        for id, email, first, last in people:
            names = (f"{first} {last}", f"{last} {first}") if first and last else ()
            self.students.update(filter(None, (id, email, *names)))
            self.single_names.update(filter(None, (first, last)))


def hand_down(course: Course, rubrics: Rubrics) -> None:
    with open_gradebook(course) as book, book.transaction():
        for (assignment, place), rubric in rubrics.items():
            keep_rubric(book, assignment, place, rubric)

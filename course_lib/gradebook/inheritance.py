"""What next year's course takes from a gradebook, which is read and never changed."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

from course_lib.folder import Course, CourseError
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.opening import format_of, gradebook_path, open_gradebook


@dataclass
class Inheritance:
    rubrics: list[dict[str, str]] = field(default_factory=list)
    students: set[str] = field(default_factory=set)  # ids, names and addresses, to be kept out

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
        if format >= 3:
            self.rubrics = [*map(dict, book.sql("SELECT * FROM course_lib_rubric"))]
        people = book.sql("SELECT id, email, first_name, last_name FROM student") if format else []
        for id, email, first, last in people:
            names = (f"{first} {last}", f"{last} {first}") if first and last else ()
            self.students.update(filter(None, (id, email, *names)))

    def give_to(self, course: Course) -> None:
        with open_gradebook(course) as book, book.transaction():
            for row in self.rubrics:
                book.insert("course_lib_rubric", **row)

"""`course release` under `nbgrader generate_assignment` and the formgrader's Generate button."""

from nbconvert.exporters.exporter import Exporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import BaseConverter

from course_lib.authoring.kit_zip import check_kit_path, write_kit
from course_lib.authoring.release import release
from course_lib.folder import Course
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.releases import masters
from course_lib.grading.converters import take_over


def generate_assignment(converter: BaseConverter, course: Course, name: str) -> None:
    with open_gradebook(course) as book:
        exists = masters(book, name) and (course.release / name).exists()
    if exists and not converter.force:
        converter.log.info("%s is already released. To release it again, add --force.", name)
        return
    check_kit_path(kit := course.root / "kit.zip")
    confined = not course.config.get("Grade", {}).get("unconfined")
    for line in write_kit(
        course, release(course, [name], converter.log.info, False, confined), kit
    ):
        converter.log.info(line)
    converter.set_permissions(name, ".")
    converter.log.info("Released to %s. Hand out %s", course.release, kit)


class Release(Preprocessor):
    """nbgrader alone would hand out every side file, and whatever a mistyped marker leaves."""

    def __init__(self, parent: Exporter, **options: object) -> None:
        super().__init__(parent=parent, **options)
        take_over(generate_assignment, parent.parent)

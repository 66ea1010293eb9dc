"""What `c.Classroom` can set in `nbgrader_config.py`."""

from __future__ import annotations

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from traitlets import Int, TraitError, Unicode
from traitlets.config import Configurable

from course_lib.folder import CONFIG_FILE, Course, CourseError


class Classroom(Configurable):
    timezone = Unicode("", help="The zone in which Moodle shows you times.").tag(config=True)
    max_files = Int(20_000, min=1, help="The most files in one download.").tag(config=True)
    max_megabytes = Int(4_000, min=1, help="The largest download, unpacked.").tag(config=True)

    @property
    def zone(self) -> ZoneInfo | None:
        if not self.timezone:
            return None
        try:
            return ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CourseError(
                f"{CONFIG_FILE}: c.Classroom.timezone is '{self.timezone}', which is not the name "
                "of a time zone, such as 'Europe/Paris'."
            ) from None


def settings_of(course: Course) -> Classroom:
    try:
        return Classroom(config=course.config)
    except TraitError as error:
        raise CourseError(f"{CONFIG_FILE}: {error}") from None

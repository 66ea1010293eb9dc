"""From hand-ins to marks: repair, run, confine, judge, record."""

from course_lib.grading.scoring import score

__all__ = ["score"]

"""A student's term: one work folder, which kits bring up to date, and what its notebooks call."""

from course_lib.work.in_notebook import check_notebook, open_notebook, show_term

__all__ = ["check_notebook", "open_notebook", "show_term"]

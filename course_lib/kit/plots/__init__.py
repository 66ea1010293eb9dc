"""Figures for lessons and experiments, one module a topic.

Every figure, a student's too, gets the edition's decimals, a text alternative and a dark look.
"""

from course_lib.kit.plots.defaults import await_matplotlib

await_matplotlib()

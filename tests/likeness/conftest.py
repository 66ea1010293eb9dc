import csv

import pytest
from courses import hand_in

from course_lib.likeness.similar import similar


@pytest.fixture
def listed(course, tmp_path):
    """Hands these in, and gives the evidence of each pair that is listed."""

    def run(class_, assignment="losses", course=course):
        for student, work in class_.items():
            hand_in(course, student, work, assignment)
        run.said = "\n".join(similar(course, assignment, out := tmp_path / "pairs.csv"))
        run.page = out.with_suffix(".html").read_text("utf-8")
        with out.open(encoding="utf-8-sig", newline="") as file:
            return {(row["first"], row["second"]): row["evidence"] for row in csv.DictReader(file)}

    return run

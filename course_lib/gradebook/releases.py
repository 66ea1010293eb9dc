"""The tagged cells of each released assignment, as nbgrader keeps them."""

import json
from dataclasses import dataclass

from course_lib.assessment.assignment import Assignment, Masters, load_assignment
from course_lib.assessment.records import Place
from course_lib.gradebook.database import Gradebook, Value
from course_lib.notebook.skeleton import Skeleton, Slot

_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}


@dataclass(frozen=True)
class CellRow:
    id: str
    notebook_id: str
    place: Place
    kind: str  # a key of `_TABLES`


def masters(book: Gradebook, assignment: str) -> Masters:
    """Empty for an assignment that was never released."""
    found: dict[str, dict[str, str]] = {}
    for notebook, cell, source in book.sql(
        """SELECT n.name, c.name, c.source FROM assignment a
        JOIN notebook n ON n.assignment_id = a.id LEFT JOIN source_cell c ON c.notebook_id = n.id
        WHERE a.name = ? ORDER BY n.name""",
        assignment,
    ):
        found.setdefault(notebook, {}).update({cell: source} if cell else {})
    return found


def has_scored_cells(book: Gradebook) -> bool:
    """Was any assignment released with exercises of ours, and not plain tests alone?"""
    return bool(book.sql("SELECT 1 FROM source_cell WHERE source LIKE '%course_lib.grading%'"))


def released(book: Gradebook, name: str) -> Assignment:
    """The assignment as it is now. One that was never released has no notebooks."""
    return load_assignment(book.course, name, masters(book, name))


def cell_rows(book: Gradebook, assignment: str) -> list[CellRow]:
    rows = book.sql(
        """SELECT c.id, n.id, n.name, c.name, c.type FROM assignment a
        JOIN notebook n ON n.assignment_id = a.id JOIN base_cell c ON c.notebook_id = n.id
        WHERE a.name = ?""",
        assignment,
    )
    return [CellRow(id, notebook, (title, cell), kind) for id, notebook, title, cell, kind in rows]


def save_notebooks(book: Gradebook, assignment: str, notebooks: list[Skeleton]) -> None:
    """Make the assignment's rows those of these masters."""
    for master in notebooks:
        _save_cells(book, assignment, master)
    for name in masters(book, assignment).keys() - {master.name for master in notebooks}:
        gone = _save_cells(book, assignment, Skeleton(name, [], {}))
        book.sql("DELETE FROM submitted_notebook WHERE notebook_id = ?", gone)
        book.sql("DELETE FROM notebook WHERE id = ?", gone)


def _save_cells(book: Gradebook, assignment: str, master: Skeleton) -> str:
    """The marks of the cells that stay, stay. Returns the id of the notebook's row."""
    course = book.course.config.get("CourseDirectory", {}).get("course_id") or "default_course"
    owner = book.ensure(
        "assignment", {"course_id": book.ensure("course", id=course)}, name=assignment
    )
    notebook = book.ensure("notebook", name=master.name, assignment_id=owner)
    book.update("notebook", notebook, kernelspec=json.dumps(master.metadata.get("kernelspec", {})))
    book.sql("DELETE FROM source_cell WHERE notebook_id = ?", notebook)
    kept = set()
    for slot in (slot for slot in master.slots if slot.id):
        cell_type, key = slot.cell["cell_type"], {"name": slot.id, "notebook_id": notebook}
        source = {"source": slot.master, "checksum": slot.tags.get("checksum")}
        book.ensure(
            "source_cell", {"cell_type": cell_type, "locked": slot.is_locked, **source}, **key
        )
        for kind in _kinds(slot):
            kept.add(id := book.ensure("base_cell", type=kind, **key))
            worth: dict[str, Value] = (
                {} if kind == "SolutionCell" else {"max_score": slot.points, "cell_type": cell_type}
            )
            book.insert(_TABLES[kind], "REPLACE", id=id, **worth)
    for row in cell_rows(book, assignment):
        if row.notebook_id == notebook and row.id not in kept:
            for table in ("grade", "comment"):
                book.sql(f"DELETE FROM {table} WHERE cell_id = ?", row.id)
            for table in (_TABLES[row.kind], "base_cell"):
                book.sql(f"DELETE FROM {table} WHERE id = ?", row.id)
    return notebook


def _kinds(slot: Slot) -> list[str]:
    tags = zip(_TABLES, ("grade", "solution", "task"), strict=True)
    return [kind for kind, tag in tags if slot.tags.get(tag)]

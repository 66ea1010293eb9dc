"""A notebook as its file holds it. A hand-in's cells may hold anything, and are not typed so."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from course_lib.kit.values import Json

Bundle = dict[str, str]  # by media type


class Output(TypedDict, total=False):
    output_type: str
    name: str  # of a stream, with its text
    text: str
    ename: str  # of an error, with its value and traceback
    evalue: str
    traceback: list[str]
    data: Bundle  # of a result or a display
    metadata: dict[str, Json]
    execution_count: None


class Tags(TypedDict, total=False):
    grade_id: str
    points: float
    solution: bool
    grade: bool
    task: bool
    locked: bool
    checksum: str
    schema_version: int


class Metadata(TypedDict, total=False):
    nbgrader: Tags
    tags: list[str]
    trusted: bool


class Cell(TypedDict, total=False):
    id: str
    cell_type: str
    metadata: Metadata
    source: str | list[str]
    attachments: dict[str, Bundle]
    outputs: list[Output]
    execution_count: int | None


class Notebook(TypedDict):
    cells: list[Cell]
    metadata: dict[str, Json]
    nbformat: int
    nbformat_minor: int


def read(path: Path) -> Notebook:
    """One of the course's notebooks, or ValueError. Importing nbformat would take a second."""
    match notebook := json.loads(path.read_bytes()):
        case {"nbformat": 4, "metadata": dict(), "cells": list(cells)}:
            parts = ((mapping(c).get("cell_type"), mapping(c).get("metadata")) for c in cells)
            if all(kind and isinstance(metadata, dict) for kind, metadata in parts):
                return notebook
    raise ValueError("it is not in Jupyter's format 4")


def written(notebook: Notebook) -> bytes:
    """As Jupyter would save it."""
    cells = [cell | {"source": text_of(cell).splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def joined(lines: object) -> str:
    """A text, which a notebook may hold as a list of lines."""
    if isinstance(lines, list):
        return "".join(line for line in lines if isinstance(line, str))
    return lines if isinstance(lines, str) else ""


def text_of(cell: Mapping[str, object]) -> str:
    return joined(cell.get("source"))


def mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}

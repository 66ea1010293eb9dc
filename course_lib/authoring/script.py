"""The solved notebook as it is run to be recorded: with its functions, and with no key."""

import json
import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from course_lib.authoring.definitions import Definitions, Recap
from course_lib.authoring.side_files import side_files
from course_lib.authoring.source import Source
from course_lib.files import digest
from course_lib.kit.cases import Quiz
from course_lib.kit.imprints import imprint
from course_lib.kit.replays import FORMAT
from course_lib.kit.syntax import cell_gist
from course_lib.kit.values import Json, encode
from course_lib.notebook.markers import solved, stub, without_secrets
from course_lib.notebook.skeleton import Slot
from course_lib.notebook.statements import names_set, statements

_LARGEST_VALUE = 100_000  # bytes
_DEEPEST = 8


@dataclass(frozen=True)
class ScriptCell:
    id: str
    source: str
    is_given: bool  # students get it as it is
    choices: list[str]  # the variables that the student is to set here


@dataclass(frozen=True)
class Script:
    cells: list[ScriptCell]
    needs: dict[str, list[str]]  # for each function exercise
    recaps: list[str]
    settings: dict[str, Json]  # encoded
    language: str

    def digest(self, source: Source) -> str:
        """Comments, statements and cases do not enter it."""
        cells = [replace(cell, source=cell_gist(cell.source)) for cell in self.cells]
        text = json.dumps([FORMAT, asdict(replace(self, cells=cells))])
        return digest(side_files(source), text)


def script_of(source: Source, definitions: Definitions, language: str) -> Script:
    functions = {name: one for name, one in definitions.items() if not isinstance(one, Quiz)}
    typed = {item.name for item in definitions.items_typed} | definitions.settings.keys()
    cells = [
        _cell(slot, set(functions), typed)
        for slot in source.slots
        if slot.is_code and not (slot.is_test or slot.is_check)
    ]
    return Script(
        cells,
        {name: [] if isinstance(one, Recap) else one.needs for name, one in functions.items()},
        [name for name, one in functions.items() if isinstance(one, Recap)],
        {name: encode(value) for name, value in definitions.settings.items()},
        language,
    )


def _cell(slot: Slot, functions: set[str], typed: set[str]) -> ScriptCell:
    """Of the answer cells, only those of function exercises are solved."""
    id = slot.cell["id"]
    if not slot.is_answer:
        return ScriptCell(id, without_secrets(slot.released), True, [])
    if slot.functions & functions and not slot.is_skipped:
        return ScriptCell(
            id, solved(slot.released), False, sorted(names_set(slot.released) & typed)
        )
    lines = (line for line in statements(stub(slot)) if not line.source.endswith("None"))
    given = {name for line in lines for name in line.sets} - typed
    return ScriptCell(id, stub(slot), False, sorted(names_set(slot.released) - given))


def small_enough(value: object) -> bool:
    """Is it plain data that a recording should hold?"""
    return _weight(value, 0) <= _LARGEST_VALUE and bool(imprint(value))


def _weight(value: object, depth: int) -> float:
    if depth > _DEEPEST:
        return math.inf
    if isinstance(value, dict | list | tuple):
        parts = value.items() if isinstance(value, dict) else value
        return sum(_weight(part, depth + 1) for part in parts)
    if isinstance(value, np.ndarray):
        return value.nbytes
    return len(value) if isinstance(value, str | range) else 8
